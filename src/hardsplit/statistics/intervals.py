"""Intervals for a mean F, and for the difference between two.

Two sources of variance add up. *Sampling of groups*: each group's influence on F (the
infinitesimal jackknife, which is the bootstrap's limit) is summed over all runs that test it, so a
group that is tested twice is not counted as new evidence, and one tested on both sides is paired.
*Spread between runs*: what is left of the runs' variance once their sampling is taken out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from hardsplit.core.corpus import Floats, Indices

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Sample:
    """One run's counts."""

    groups: Indices  # the group of each test document
    counts: NDArray[np.int64]  # TP, FP and FN for each test document
    test_to_train: float = 0.0  # the ratio of the two sets' sizes


@dataclass(frozen=True)
class Difference:
    """A difference in F, with its 95% interval and its two-sided p-value."""

    estimate: float
    low: float
    high: float
    p_value: float


class Spread(NamedTuple):
    """How much the scores of repeated runs vary."""

    total: float  # the variance of their scores
    sampling: float  # the part of it that their different test sets explain
    degrees: int  # of freedom

    @property
    def excess(self) -> float:
        """The variance that training adds."""
        return max(0.0, self.total - self.sampling)


UNKNOWN_SPREAD = Spread(0.0, 0.0, 0)


class _Part(NamedTuple):
    """One source of variance, and the variance of its estimate (halved)."""

    variance: float
    uncertainty: float


def pool_spread(repeated: Iterable[Sequence[Sample]]) -> Spread:
    """The common spread of several sets of repeats, with all their degrees of freedom."""
    spreads = [_spread(*_linearise(samples, _size(samples))) for samples in repeated]
    if not (degrees := sum(spread.degrees for spread in spreads)):
        return UNKNOWN_SPREAD
    total, sampling, _ = np.average(spreads, axis=0, weights=[s.degrees for s in spreads]).tolist()
    return Spread(total, sampling, degrees)


def f_interval(samples: Sequence[Sample], pooled: Spread = UNKNOWN_SPREAD) -> tuple[float, float]:
    """The 95% interval of the runs' mean F.

    It is Wilson's, at the sample size that has the same variance (Korn and Graubard 1998). So it
    stays between 0 and 1, and has a width even where every mention was found.
    """
    scores, influences = _linearise(samples, _size(samples))
    f = float(scores.mean())
    parts = [_sampling(influences.mean(axis=0)), _between(samples, scores, influences, pooled)]
    variance, degrees = _combined(parts)
    evidence = sum(np.bincount(s.groups, s.counts @ [2, 1, 1], _size(samples)) for s in samples)
    size = float(np.count_nonzero(evidence))
    if not size:
        return 0.0, 1.0
    if variance > 1e-20 and 0 < f < 1:
        size = min(f * (1 - f) / variance, float(np.sum(evidence)))
    else:
        degrees = np.inf
    pull = stdtrit(degrees, (1 + CONFIDENCE) / 2) ** 2 / size
    centre, margin = f + pull / 2, (pull * f * (1 - f) + pull**2 / 4) ** 0.5
    low, high = float((centre - margin) / (1 + pull)), float((centre + margin) / (1 + pull))
    return max(0.0, min(f, low)), min(1.0, max(f, high))


def difference(
    first: Sequence[Sample],
    second: Sequence[Sample],
    *,
    paired: bool,
    pooled: Spread = UNKNOWN_SPREAD,
) -> Difference:
    """`first`'s mean F minus `second`'s.

    :param paired: Whether the runs match one to one, as a perturbed test set and its original do.
    :param pooled: The spread between this learner's runs, from `pool_spread`. Three runs alone
        say too little about it.
    """
    size = _size([*first, *second])
    (scores, influences), (others, other_influences) = (
        _linearise(side, size) for side in (first, second)
    )
    estimate = float(scores.mean() - others.mean())
    parts = [_sampling(influences.mean(axis=0) - other_influences.mean(axis=0))]
    if estimate:  # counts are whole, so a difference is never surer than one mention
        mentions = max(1, min(sample.counts[:, [0, 2]].sum() for sample in (*first, *second)))
        parts.append(_Part(0.25 / mentions**2, 0.25**2 / mentions**4 / (mentions + 1)))
    if paired:
        runs = first, scores - others, influences - other_influences
        # A difference varies no more than two unrelated runs do, which the pool knows better.
        unrelated = Spread(2 * pooled.total, 0.0, pooled.degrees)
        readings = [[_between(*runs, UNKNOWN_SPREAD)], [_between(*runs, unrelated)]]
    else:
        sides = (first, scores, influences), (second, others, other_influences)
        readings = [_both_sides([_between(*side, pooled) for side in sides], pooled)]
    margin, p_value = min(_test(estimate, [*parts, *reading]) for reading in readings)
    # Neither score can leave the range from 0 to 1.
    (low, high), (other_low, other_high) = (f_interval(side, pooled) for side in (first, second))
    least, most = max(low - 1, -other_high), min(high, 1 - other_low)
    return Difference(
        estimate, max(least, estimate - margin), min(most, estimate + margin), p_value
    )


def _size(samples: Iterable[Sample]) -> int:
    return 1 + max(int(sample.groups.max()) for sample in samples)


def _linearise(samples: Sequence[Sample], size: int) -> tuple[Floats, Floats]:
    """Each run's F, and each group's influence on it."""
    scores, influences = np.zeros(len(samples)), np.zeros((len(samples), size))
    for run, sample in enumerate(samples):
        found, total = 2 * sample.counts[:, 0], sample.counts @ [2, 1, 1]
        scores[run] = found.sum() / max(1, total.sum())
        residuals = (found - scores[run] * total) / max(1, total.sum())
        influences[run] = np.bincount(sample.groups, residuals, size)
    return scores, influences


def _sampling(influences: Floats) -> _Part:
    """A sum of squares has fewer degrees of freedom the more a few groups dominate it."""
    squares = influences**2
    most = max(1, int(np.count_nonzero(squares)) - 1)
    effective_groups = squares.sum() ** 2 / max((squares**2).sum(), 1e-300)
    degrees = float(np.clip(2 * effective_groups - 1, 1, most))
    variance = float(squares.sum() * (1 + 1 / most))
    return _Part(variance, variance**2 / degrees)


def _spread(scores: Floats, influences: Floats) -> Spread:
    if len(scores) < 2:
        return UNKNOWN_SPREAD
    sampling = influences.var(axis=0, ddof=1).sum()
    return Spread(float(scores.var(ddof=1)), float(sampling), len(scores) - 1)


def _between(
    samples: Sequence[Sample], scores: Floats, influences: Floats, pooled: Spread
) -> _Part:
    """The runs' own spread, or the pooled one if that is larger, with the pool's certainty."""
    own = _spread(scores, influences)
    if not (degrees := max(own.degrees, pooled.degrees)):
        return _Part(0.0, 0.0)
    is_resampled = any(not np.array_equal(s.groups, samples[0].groups) for s in samples)
    # Nadeau and Bengio (2003): runs on overlapping training sets are not independent.
    overlap = np.mean([sample.test_to_train for sample in samples]) if is_resampled else 0
    training = pooled.excess if pooled.degrees else own.excess
    variance = float(max(own.excess, training) / len(samples) + training * overlap)
    return _Part(variance, variance**2 / degrees)


def _both_sides(sides: Sequence[_Part], pooled: Spread) -> list[_Part]:
    """Two sides that draw on one pool share its error."""
    if not pooled.degrees:
        return list(sides)
    errors = sum(side.uncertainty**0.5 for side in sides)
    return [_Part(sum(side.variance for side in sides), errors**2)]


def _combined(parts: Sequence[_Part]) -> tuple[float, float]:
    """The whole variance, and its degrees of freedom by Satterthwaite's rule."""
    variance, uncertainty = map(sum, zip(*parts, strict=True))
    return variance, variance**2 / uncertainty if uncertainty else np.inf


def _test(estimate: float, parts: Sequence[_Part]) -> tuple[float, float]:
    """Student's margin and p-value."""
    variance, degrees = _combined(parts)
    if not variance:
        return 0.0, 1.0
    error = variance**0.5
    margin = stdtrit(degrees, (1 + CONFIDENCE) / 2) * error
    return float(margin), float(2 * stdtr(degrees, -abs(estimate) / error))
