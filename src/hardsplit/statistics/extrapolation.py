"""The F to expect from twice the training data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hardsplit.statistics.intervals import Sample, difference

# `scripts/benchmark_learning_curve.py` checks both.
_FADING = 0.9  # the next doubling gives this share of what each of the last two gave
_OWN_ERROR = 0.01  # half the width of a 95% interval for the rule's error, in F


class Gain(NamedTuple):
    """A rise in F, with its 95% interval."""

    estimate: float
    low: float
    high: float


def doubling_gain(quarter: Sequence[Sample], whole: Sequence[Sample]) -> Gain:
    """From runs on a quarter of the training data and on all of it, with the same test sets.

    The error, 1 - F, is taken to fall as a power of the data's size.
    """
    rise = difference(whole, quarter, paired=True)
    error = 1 - np.mean(
        [2 * s.counts[:, 0].sum() / max(1, (s.counts @ [2, 1, 1]).sum()) for s in whole]
    )

    def gain(last_two: float) -> float:
        last_two = max(0.0, last_two)
        return float(error * (1 - (error / (error + last_two + 1e-12)) ** (_FADING / 2)))

    estimate = gain(rise.estimate)
    margin = float(np.hypot((gain(rise.high) - gain(rise.low)) / 2, _OWN_ERROR))
    return Gain(estimate, estimate - margin, min(float(error), estimate + margin))
