"""Choose a subset by gradient ascent on each row's probability of being in it.

Shares are held within a band by an augmented Lagrangian. Each step costs a few sparse products,
so the time grows linearly with the corpus. Several starts climb at once, each in a column.
"""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from hardsplit.core.corpus import Floats

Mask = NDArray[np.bool_]

BAND = 0.095  # of the size, either way: 18.1% to 21.9% for 20%
_AIM = 0.93  # of the band; rounding needs the rest
_STEP_SIZE = 0.4
_LOGIT_LIMIT = 9
_STIFFNESS = 0.8
_WORK = 500_000  # restarts × cells of the objective's matrices
_WORK_AT_ONCE = 60_000  # more would not stay in the CPU's cache
_MOST_RESTARTS = 20
_STEPS_WHEN_LARGE = 300
_MOST_REPAIRS = 300


class Objective(Protocol):
    """What a test set should maximise."""

    steps: int
    cells: int  # how much work a step is

    def gradient(self, probabilities: Floats, progress: float) -> Floats:
        """Each column's gradient. A typical row's is about its share of the corpus."""

    def value(self, chosen: Mask) -> float:
        """The objective of one choice of rows."""


def maximise(objective: Objective, shares: Floats, size: float, rng: np.random.Generator) -> Mask:
    """Rows whose sum is near `size` in each column of `shares`. The best of several starts."""
    # A column that a few rows fill cannot be met more closely than they allow.
    band = np.maximum(BAND * min(size, 1 - size), shares.max(axis=0) / 2)
    restarts = int(np.clip(_WORK // max(1, objective.cells), 1, _MOST_RESTARTS))
    at_once, candidates = max(1, _WORK_AT_ONCE // max(1, objective.cells)), list[Mask]()
    # Threads only slow products this small, and their number would change the rounding.
    with threadpool_limits(1):
        for done in range(0, restarts, at_once):
            noise = rng.normal(size=(min(at_once, restarts - done), len(shares))).T.copy()
            probabilities = _ascend(objective, shares, size, band[:, None] * _AIM, noise)
            ends = zip(probabilities.T, objective.gradient(probabilities, 1).T, strict=True)
            candidates += (_rounded(own, gradient, shares, size, band) for own, gradient in ends)
    return max(
        candidates,
        key=lambda chosen: (-_violation(chosen @ shares - size, band), objective.value(chosen)),
    )


def _ascend(
    objective: Objective, shares: Floats, size: float, band: Floats, noise: Floats
) -> Floats:
    logits = logit(size) + 1.5 * noise
    momentum, energy = np.zeros((2, *noise.shape))
    multipliers = np.zeros((shares.shape[1], noise.shape[1]))
    stiffness, weights = _STIFFNESS / min(size, 1 - size), shares.mean(axis=1, keepdims=True)
    steps = objective.steps if objective.cells < _WORK else min(objective.steps, _STEPS_WHEN_LARGE)
    for step in range(1, steps + 1):
        progress, probabilities = step / steps, expit(logits)
        excess = multipliers / stiffness + shares.T @ probabilities - size
        force = stiffness * (excess - excess.clip(-band, band))
        multipliers += 0.05 * (force - multipliers)
        # Towards the end, push rows that the objective does not care about to one side.
        deciding = max(0, progress - 0.6) * 0.1 * weights * logits
        gradient = objective.gradient(probabilities, progress) - shares @ force + deciding
        momentum += 0.2 * (gradient - momentum)  # Adam
        energy += 0.01 * (gradient**2 - energy)
        logits += _STEP_SIZE * momentum / (np.sqrt(energy / (1 - 0.99**step)) + 1e-15)
        logits.clip(-_LOGIT_LIMIT, _LOGIT_LIMIT, out=logits)
    return np.asarray(expit(logits))


def _rounded(
    probabilities: Floats, gradient: Floats, shares: Floats, size: float, band: Floats
) -> Mask:
    """Round, then move the cheapest rows until the shares are within their band."""
    chosen = probabilities > 0.5
    order = np.argsort(probabilities)
    chosen[order[-1]], chosen[order[:2]] = True, False
    worth = gradient - shares @ np.linalg.lstsq(shares, gradient)[0]
    for _ in range(_MOST_REPAIRS):
        excess = chosen @ shares - size
        if not (violation := _violation(excess, band)):
            break
        signs = np.where(chosen, -1, 1)
        gains = violation - _violation(excess + signs[:, None] * shares, band)
        gains[(chosen & (chosen.sum() <= 1)) | (~chosen & ((~chosen).sum() <= 2))] = 0
        if gains.max() <= 1e-12:
            break
        costs = np.abs(worth) * 0.1 + np.abs(probabilities - 0.5) * shares.mean(axis=1)
        row = (gains / (costs + 1e-15)).argmax()
        chosen[row] = not chosen[row]
    return chosen


def _violation(excess: Floats, band: Floats) -> Floats:
    violation: Floats = np.maximum(0, np.abs(excess) - band).sum(axis=-1)
    return violation
