"""Verdicts that allow for how many comparisons were made."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from hardsplit.statistics.intervals import CONFIDENCE, Sample, difference

ALPHA = 1 - CONFIDENCE
Verdict = Literal["harder", "easier", "unclear"]


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjusted p-values."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.maximum.accumulate(scaled).clip(max=1)
    return [float(value) for value in adjusted]


def verdict(drop: float, adjusted_p: float) -> Verdict:
    """What a drop shows, once its p-value is corrected."""
    if adjusted_p >= ALPHA:
        return "unclear"
    return "harder" if drop > 0 else "easier"


def count_wins(first: Sequence[Sample], second: Sequence[Sample]) -> tuple[int, int]:
    """On how many splits each system is better, Bonferroni-corrected (Gorman and Bedrick 2019)."""
    found = [difference([a], [b], paired=True) for a, b in zip(first, second, strict=True)]
    clear = [each.estimate for each in found if each.p_value * len(found) < ALPHA]
    return sum(estimate > 0 for estimate in clear), sum(estimate < 0 for estimate in clear)
