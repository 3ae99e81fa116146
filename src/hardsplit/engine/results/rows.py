"""One row of the results, and its parts."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal, Self

from pydantic import model_serializer

from hardsplit.core.split import Details
from hardsplit.diagnostics.inspection import Contents
from hardsplit.diagnostics.novelty import KindRecall, RecallFall
from hardsplit.diagnostics.slices import SliceScores, WeakSlice
from hardsplit.engine.results.forecasts import Forecast
from hardsplit.engine.results.record import Rates, Record
from hardsplit.statistics.verdicts import Verdict

Kind = Literal["split", "untouched", "perturbation", "external", "forecast"]


class Run(Rates):
    """One evaluation. `trial` names its folder, and `test` its file."""

    seed: int
    trial: str | None
    test: str


class Scores(Rates):
    """Means over the repeats. Release 0.1.0 stored no interval."""

    f_low: float | None = None
    f_high: float | None = None
    repeats: int
    runs: list[Run]
    f_sd: float | None = None
    fold_f_sd: float | None = None
    train_tokens: int | None = None


class Drop(Record):
    """A control's F minus a condition's. The verdict is set once its whole family is known."""

    drop: float
    drop_low: float
    drop_high: float
    control_f: float
    p_value: float
    p_adjusted: float = 1.0
    verdict: Verdict = "unclear"


class LabelScores(Rates):
    """One label's mean scores, and its counts over all runs."""

    tp: int
    fp: int
    fn: int
    control_f: float | None = None


class Breakdown(Record):
    """A score taken apart. Counts are sums over all runs, and `sets` describes the first."""

    partial_f: float
    surface_f: float
    labels: dict[str, LabelScores]
    errors: dict[str, int]
    confusion: dict[str, dict[str, int]]
    sets: dict[str, Contents]


class Novelty(Record):
    """Recall on seen, partial and new mentions."""

    seen_share: float
    clean_f: float | None
    novelty: dict[str, KindRecall]
    control_novelty: dict[str, KindRecall] | None = None
    recall_fall: RecallFall | None = None


class OriginScores(Rates):
    """One origin's names, against the untouched text and against the corpus's own origin."""

    inline: ClassVar[Mapping[str, str]] = {"versus_untouched": ""}
    f_low: float | None = None
    f_high: float | None = None
    versus_untouched: Drop
    versus_home: Drop | None = None


class Origin(OriginScores):
    """An origin's scores on all labels, and on the `switched` ones."""

    origin: str
    home: bool
    switched: OriginScores


class Estimate(Record):
    """What a split promised, beside what its models score on a sample from elsewhere."""

    estimate: float
    f: float
    error: float


class CurvePoint(Record):
    """The mean F with some of the training data."""

    train_tokens: int
    f: float
    f_low: float
    f_high: float


class LearningCurve(Record):
    """F against the amount of training data, and the gain to expect from twice as much."""

    points: list[CurvePoint]
    doubled: CurvePoint
    gain: float
    gain_low: float
    gain_high: float


class Cost(Record):
    """The time that a row's trials took, each on one core or one GPU."""

    train_seconds: float
    tokens_per_second: float


class Row(Record):
    """One dataset, config and condition. It has no `scores` if none can be given."""

    inline: ClassVar[Mapping[str, str]] = {
        "scores": "",
        "control": "control_",
        "versus_control": "",
        "breakdown": "",
        "seen": "",
    }
    dataset: str
    config: str
    condition: str
    kind: Kind
    missing: bool
    scores: Scores | None = None
    versus_control: Drop | None = None
    control: Scores | None = None
    versus_standard: Drop | None = None
    breakdown: Breakdown | None = None
    seen: Novelty | None = None
    by: dict[str, dict[str, SliceScores]] | None = None
    weak_slices: list[WeakSlice] | None = None
    learning_curve: LearningCurve | None = None
    cost: Cost | None = None  # only where several configs are compared
    origins: list[Origin] | None = None
    external: dict[str, Estimate] | None = None
    published: Rates | None = None
    forecast: Forecast | None = None
    details: Details

    @model_serializer(mode="wrap")
    def _flatten(self, serialise: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        flat = super()._flatten(serialise)
        unknown = ("precision", "recall", "f", "f_low", "f_high") if self.scores is None else ()
        return flat | dict.fromkeys(unknown)
