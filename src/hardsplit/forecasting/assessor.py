"""The assessor: how likely a prediction is to be right, and a token to start a missed mention.

Both are logistic regressions, fitted where the answer is known: on the model's labelled test set.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from hardsplit.core.corpus import Floats, Indices
from hardsplit.forecasting.evidence import Evidence, Flags, log_odds
from hardsplit.scoring.counts import Score

_PENALTY = 10.0
_SMALLEST_SCALE = 0.3  # a feature that hardly varies on the test set must not be blown up


@dataclass(frozen=True, eq=False)
class Assessment:
    """Probabilities over the test set and the target, which `evidence` holds end to end."""

    evidence: Evidence
    right_log_odds: Floats  # for each prediction
    missed: Floats  # tokens × labels: how many gold mentions start there and are not found
    is_right: Flags  # for each prediction; False throughout the target
    has_confidences: bool  # whether the model's own were among the evidence

    @cached_property
    def in_target(self) -> Flags:
        """Which tokens are the target's."""
        return np.arange(len(self.missed)) >= self.evidence.labelled_tokens

    def tested(self, label: int | None = None) -> Score:
        """The model's counts on the test set, for one label or for all."""
        predicted, gold = self.evidence.predicted, self.evidence.gold
        own = ~self.in_target[predicted[:, 0]] & has_label(predicted, label)
        found = int(self.is_right[own].sum())
        return Score(found, int(own.sum()) - found, int(has_label(gold, label).sum()) - found)


def assess(evidence: Evidence, confidences: Sequence[float] | None = None) -> Assessment:
    """Fit both regressions. `confidences` are the model's own, one for each prediction."""
    predicted, gold, tested = evidence.predicted, evidence.gold, evidence.labelled_tokens
    is_right, is_tested = _among(predicted, gold), predicted[:, 0] < tested
    features = evidence.of_predictions
    if confidences is not None:
        features = np.column_stack([features, log_odds(np.array(confidences), 1e-4)])
    right = _regress(features, is_right[is_tested])
    misses = gold[~_among(gold, predicted)]
    is_missed = np.isin(np.arange(tested), misses[:, 0])
    features = _with_predictions(evidence.of_tokens, predicted, right)
    # Overlapping mentions can start at one token, which then stands for several misses.
    per_start = max(1, len(misses)) / max(1, is_missed.sum())
    missed = expit(_regress(features, is_missed)) * per_start
    # The taggers say which label a miss has. They share the model's confusions, so rescale them.
    shares = evidence.start_labels
    counted = np.bincount(misses[:, 2], minlength=len(evidence.labels))
    shares = shares * (counted + 1) / (missed[:tested] @ shares[:tested] + 1)
    return Assessment(
        evidence,
        right,
        shares * (missed / shares.sum(axis=1))[:, None],
        is_right,
        confidences is not None,
    )


def has_label(spans: Indices, label: int | None) -> Flags:
    """Which spans have a label. All have None."""
    return np.full(len(spans), True) if label is None else spans[:, 2] == label


def _among(spans: Indices, others: Indices) -> Flags:
    """A span that is there twice is found once."""
    unfound, found = {*map(tuple, others.tolist())}, []
    for span in map(tuple, spans.tolist()):
        found.append(span in unfound)
        unfound.discard(span)
    return np.array(found, bool)


def _with_predictions(features: Floats, predicted: Indices, right: Floats) -> Floats:
    """A token's features mean one thing inside a prediction, and another outside."""
    opens, inside, doubt = np.zeros((3, len(features)))
    for (start, end, _), wrong in zip(predicted.tolist(), expit(-right).tolist(), strict=True):
        opens[start], inside[start + 1 : end], doubt[start:end] = 1, 1, np.log(wrong + 1e-3)
    outside = (opens + inside == 0) * 1.0
    beside = np.roll(opens, -1) * outside, np.roll(1 - outside, 1) * outside
    starts = features[:, :3]
    by_place = features * outside[:, None], starts * opens[:, None], starts * inside[:, None]
    return np.column_stack([*by_place, opens, inside, doubt * opens, doubt * inside, *beside])


def _regress(features: Floats, outcomes: Flags) -> Floats:
    """The log-odds of every row, by Newton's method on the first rows, which have `outcomes`."""
    known = features[: len(outcomes)]
    if not len(known):
        return np.zeros(len(features))
    mean, scale = known.mean(axis=0), np.maximum(known.std(axis=0), _SMALLEST_SCALE)
    if outcomes.all() or not outcomes.any():  # Laplace's rule: nothing tells the rows apart
        return np.full(len(features), np.log((outcomes.sum() + 1) / ((~outcomes).sum() + 1)))
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(C=1 / _PENALTY, solver="newton-cholesky")
    fitted.fit((known - mean) / scale, outcomes)
    weights = fitted.coef_[0] / scale
    return np.asarray(features @ weights + (fitted.intercept_[0] - mean @ weights))
