"""A quick probabilistic tagger, which gives a second opinion on a model's predictions.

It is a softmax classifier of each token's BILOU tag. Its probabilities are then conditioned on the
tags forming whole mentions, which gives a probability for any span.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from hardsplit.core.corpus import Floats, Indices

_Array = NDArray[np.float32]
_BATCH, _STEP = 512, 0.12
_PASSES, _FEWEST_UPDATES = 3, 300
_LONGEST_PIECE = 250  # tokens; all pieces advance in step, so a longer sentence is cut
_BEGIN, _INSIDE, _LAST, _UNIT = range(4)


def encode(spans: Indices, tokens: int) -> Indices:
    """A tag for each token: 0 outside, and then four for each label."""
    tags = np.zeros(tokens, np.intp)
    for start, end, label in spans[np.argsort(spans[:, 1] - spans[:, 0])].tolist():
        tags[start:end] = 1 + 4 * label + _INSIDE
        tags[[start, end - 1]] = (
            1 + 4 * label + (_UNIT if end == start + 1 else np.r_[_BEGIN, _LAST])
        )
    return tags


@dataclass(frozen=True, eq=False)
class Tagger:
    """The values that each feature had in training, and a row of weights for each of them."""

    values: Sequence[Indices]
    weights: _Array  # row 0 stays 0, for unseen values

    @classmethod
    def fit(
        cls, features: Sequence[Indices], dropout: Sequence[float], tags: Indices, labels: int
    ) -> "Tagger":
        """Train on categorical columns. `dropout` says how often training hides each."""
        rows, values, size = np.empty((len(tags), len(features)), np.int32), [], 1
        for column, own in enumerate(features):
            known, numbers = np.unique(own, return_inverse=True)
            rows[:, column], size = size + numbers, size + len(known)
            values.append(known)
        return cls(values, _fit(rows, np.array(dropout), tags, (size, 1 + 4 * labels)))

    def probabilities(self, features: Sequence[Indices]) -> _Array:
        """For each token, the probability of each tag."""
        rows, size = np.empty((len(features[0]), len(features)), np.int32), 0
        for column, (own, known) in enumerate(zip(features, self.values, strict=True)):
            found = look_up(known, own)
            rows[:, column], size = np.where(found, size + found, 0), size + len(known)
        return _softmax(_incidence(rows, len(self.weights)) @ self.weights)


def look_up(known: Indices, values: Indices) -> Indices:
    """Each value's place among the sorted `known` ones, counted from 1, or 0 if it has none."""
    places = np.searchsorted(known, values)
    return (
        np.where(known.take(places, mode="clip") == values, places + 1, 0) if len(known) else places
    )


def _fit(rows: NDArray[np.int32], dropout: Floats, tags: Indices, shape: tuple[int, int]) -> _Array:
    """AdaGrad, on the rows of the weights that each batch uses."""
    rng = np.random.default_rng(0)
    weights, squares = np.zeros(shape, np.float32), np.full(shape, 0.01, np.float32)
    batches = -(-len(rows) // _BATCH)
    for _ in range(max(_PASSES, min(30, _FEWEST_UPDATES // batches))):
        for batch in np.array_split(rng.permutation(len(rows)), batches):
            shown = np.where(rng.random((len(batch), 1)) < dropout, 0, rows[batch])
            used, local = np.unique(shown, return_inverse=True)
            incidence = _incidence(local.reshape(shown.shape), len(used))
            own = weights[used]
            errors = _softmax(incidence @ own)
            errors[np.arange(len(batch)), tags[batch]] -= 1
            gradient = incidence.T @ errors
            squares[used] = seen = squares[used] + gradient**2
            weights[used] = own - _STEP * gradient / np.sqrt(seen)
            weights[0] = 0
    return weights


def _incidence(rows: NDArray[np.integer], width: int) -> csr_array:
    ends = np.arange(0, rows.size + 1, rows.shape[1])
    return csr_array((np.ones(rows.size, np.float32), rows.ravel(), ends), (len(rows), width))


def _softmax(scores: _Array) -> _Array:
    odds: _Array = np.exp(scores - scores.max(axis=1, keepdims=True)) + np.float32(1e-12)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@dataclass(frozen=True, eq=False)
class Opinion:
    """A tagger's probabilities for the mentions of some text."""

    tags: _Array  # tokens × tags, each token on its own
    is_start: NDArray[np.bool_]  # of a sentence

    def of_spans(self, spans: Indices) -> Floats:
        """For each span and each label: the probability of a mention with just those bounds."""
        before, after, _, scales = self._forward_backward
        start, end = spans[:, 0], spans[:, 1]
        begin, inside, last, unit = self._by_role
        found = np.where((end == start + 1)[:, None], unit[start], begin[start] * last[end - 1])
        logs = np.log(found, dtype=float)
        for row in np.flatnonzero(end - start > 2).tolist():
            logs[row] += np.log(inside[start[row] + 1 : end[row] - 1]).sum(axis=0)
        logs += (np.log(before[start] * after[end - 1] + 1e-300) - scales[end] + scales[start])[
            :, None
        ]
        return np.asarray(np.exp(logs.clip(max=0)))

    @property
    def starts(self) -> _Array:
        """For each token and label: the probability that such a mention starts there."""
        return self._forward_backward[2]

    @property
    def _by_role(self) -> list[_Array]:
        return [self.tags[:, 1 + role :: 4] for role in range(4)]

    @cached_property
    def _forward_backward(self) -> tuple[Floats, Floats, _Array, Floats]:
        """The weight of no mention being open before and after each token, scaled at each."""
        begin, inside, last, unit = self._by_role
        count = len(self.tags)
        places = np.arange(count)
        places -= np.maximum.accumulate(np.where(self.is_start, places, 0))
        firsts = np.flatnonzero(places % _LONGEST_PIECE == 0)
        lengths = np.diff(firsts, append=count)
        firsts, lengths = firsts[order := np.argsort(-lengths)], lengths[order]
        steps = [firsts[lengths > step] + step for step in range(lengths[0])]
        whole = self.tags[:, 0] + unit.sum(axis=1)
        before, after, scale = np.ones((3, count))
        closed, opened = np.ones(len(firsts)), np.zeros((len(firsts), unit.shape[1]))
        for at in steps:
            now, open_now = closed[: len(at)], opened[: len(at)]
            before[at] = now
            ended = now * whole[at] + (open_now * last[at]).sum(axis=1)
            going = now[:, None] * begin[at] + open_now * inside[at]
            going[lengths[: len(at)] == at - firsts[: len(at)] + 1] = 0  # none outlasts its piece
            scale[at] = ended + going.sum(axis=1)
            now[:], open_now[:] = ended / scale[at], going / scale[at, None]
        starts = np.empty_like(unit)
        closed[:], opened[:] = 1, 0
        for at in reversed(steps):
            now, open_now = closed[: len(at)], opened[: len(at)]
            after[at] = now
            opening = begin[at] * open_now
            starts[at] = (before[at] / scale[at])[:, None] * (unit[at] * now[:, None] + opening)
            open_now[:] = (inside[at] * open_now + last[at] * now[:, None]) / scale[at, None]
            now[:] = (whole[at] * now + opening.sum(axis=1)) / scale[at]
        return before, after, starts, np.cumsum([0, *np.log(scale)])
