"""From the assessor's probabilities to precision, recall and F, each with a 90% range.

The assessor sees only that part of a drop which shows in its features, so it is too hopeful on
unfamiliar text. Every prediction's log-odds are therefore lowered, by more the more F is seen to
fall. How much, and how wide the ranges must be, was fitted on real shifts between corpora.

Those shifts' models have no confidences. A model's own show the assessor more of the drop, but how
much more is not known. Such a model gets half the correction, and a range that covers none to all.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from hardsplit.core.corpus import Floats
from hardsplit.forecasting.assessor import Assessment, has_label
from hardsplit.forecasting.evidence import Flags

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")
MEASURES = ("precision", "recall", "f")
QUANTILE = 1.895  # Student's 95%, at the 7 degrees of freedom that eight corpora leave
_CLUSTERING = 1.5  # mentions come in documents, so n of them count as n / 1.5


@dataclass(frozen=True)
class Calibration:
    """What `scripts/benchmark_forecast.py` fits."""

    caution: float  # log-odds taken off each prediction, for each unit of `Expected.shift`
    errors: Mapping[str, Sequence[float]]  # of a measure's log-odds: with no shift, and per unit


@cache
def fitted_calibration(knows_train: bool) -> Calibration:
    """The assessor knows less without the training set, so that case has its own constants."""
    stored = json.loads(CALIBRATION_FILE.read_bytes())
    return Calibration(**stored["with train" if knows_train else "without train"])


class Totals(NamedTuple):
    """Counts of mentions, which need not be whole."""

    right: float
    predicted: float
    gold: float

    def fraction(self, measure: str) -> tuple[float, float]:
        """A measure's value, and the number of mentions that it is a share of."""
        whole = {"precision": self.predicted, "recall": self.gold}
        size = whole.get(measure, (self.predicted + self.gold) / 2)
        return float(np.clip(self.right / size, 0, 1)) if size > 0 else 0.0, size


class Range(NamedTuple):
    """A forecast and its 90% range."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Expected:
    """What the model is expected to get right on a part of the target."""

    assessment: Assessment
    calibration: Calibration
    part: Flags  # its tokens
    shift: float  # how unfamiliar it is: the root of the assessed fall in F's log-odds
    right: Floats  # each prediction's probability, also outside the part

    @classmethod
    def on(cls, assessment: Assessment, part: Flags, calibration: Calibration) -> "Expected":
        """Assess the tokens that `part` marks."""
        hopeful = cls(assessment, calibration, part, 0.0, expit(assessment.right_log_odds))
        tested = assessment.tested()
        before = _log_odds(tested.f, tested.tp + (tested.fp + tested.fn) / 2)
        shift = max(0.0, before - _log_odds(*hopeful.totals().fraction("f"))) ** 0.5
        caution = calibration.caution / (2 if assessment.has_confidences else 1)
        right = expit(assessment.right_log_odds - caution * shift)
        return cls(assessment, calibration, part, shift, right)

    def totals(self, label: int | None = None, within: slice | None = None) -> Totals:
        """For one label or for all. `within` is a stretch of tokens to take in the part's place."""
        predicted, missed = self.assessment.evidence.predicted, self.assessment.missed
        starts = predicted[:, 0]
        inside = (within.start <= starts) & (starts < within.stop) if within else self.part[starts]
        own = inside & has_label(predicted, label)
        missed = missed[within or self.part]
        # A prediction that turns out wrong mostly stands on a gold mention all the same.
        gold = expit(self.assessment.right_log_odds[own]).sum()
        gold += (missed if label is None else missed[:, label]).sum()
        return Totals(float(self.right[own].sum()), float(own.sum()), float(gold))

    def log_odds(self, measure: str, label: int | None = None) -> tuple[float, float]:
        """A measure's log-odds, and their variance from sampling the test set and the part."""
        value, size = self.totals(label).fraction(measure)
        tp, fp, fn = self.assessment.tested(label)
        tested = Totals(tp, tp + fp, tp + fn).fraction(measure)[1]
        centre = _log_odds(value, size)
        spread = expit(centre) * expit(-centre)
        return centre, _CLUSTERING * (1 / max(0.5, size) + 1 / max(0.5, tested)) / spread

    def range(self, measure: str, label: int | None = None) -> Range:
        """The forecast of one measure, for one label or for all."""
        value, (centre, sampling) = (
            self.totals(label).fraction(measure)[0],
            self.log_odds(measure, label),
        )
        least, growth = self.calibration.errors[measure if label is None else f"label {measure}"]
        margin = QUANTILE * (sampling + (least + growth * self.shift) ** 2) ** 0.5
        if self.assessment.has_confidences:
            hopeful = replace(self, right=expit(self.assessment.right_log_odds))
            margin += abs(hopeful.log_odds(measure, label)[0] - centre)
        low, high = expit([centre - margin, centre + margin]).tolist()
        return Range(value, min(low, value), max(high, value))


def _log_odds(share: float, size: float) -> float:
    """With half a mention added to each side, so that they are finite."""
    return float(logit((share * size + 0.5) / (size + 1)))
