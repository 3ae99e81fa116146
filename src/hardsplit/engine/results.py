"""The results of a study as types, and the one place that reads and writes them.

In `results.json` a row is flat: the parts that `inline` names have their keys in the row itself.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, ValidationError, model_serializer, model_validator

from hardsplit.core.errors import HardsplitError
from hardsplit.core.split import Details
from hardsplit.diagnostics.change import Change, Shift
from hardsplit.diagnostics.inspection import Contents
from hardsplit.diagnostics.novelty import KindRecall, RecallFall
from hardsplit.diagnostics.slices import SliceScores, WeakSlice
from hardsplit.statistics.verdicts import Verdict
from hardsplit.store.atomic import json_bytes
from hardsplit.store.manifest import read_stored

RESULTS_FORMAT = 1
RESULTS_FILE, EXAMPLES_FILE = "results.json", "examples.json"
Kind = Literal["split", "untouched", "perturbation", "external", "forecast"]


class Record(BaseModel):
    """A part of the results. A field that is optional and None is left out of the file."""

    inline: ClassVar[Mapping[str, str]] = {}  # fields stored flat, with the prefix of their keys

    def to_json(self) -> dict[str, Any]:
        """This record as it is stored."""
        return self.model_dump(mode="json", fallback=str)

    @model_serializer(mode="wrap")
    def _flatten(self, serialise: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        flat: dict[str, Any] = {}
        for name, value in serialise(self).items():
            if name in self.inline:
                flat |= {self.inline[name] + key: each for key, each in (value or {}).items()}
            elif value is not None or type(self).model_fields[name].is_required():
                flat[name] = value
        return flat

    @model_validator(mode="before")
    @classmethod
    def _nest(cls, flat: Any) -> Any:
        if not isinstance(flat, dict) or cls.inline.keys() & flat.keys():
            return flat
        nested = dict(flat)
        for name, prefix in cls.inline.items():
            annotation = cls.model_fields[name].annotation
            part: Any = (*get_args(annotation), annotation)[0]
            keys = {key: prefix + key for key in part.model_fields}
            if flat.get(next(iter(keys.values()))) is not None:
                nested[name] = {key: flat[own] for key, own in keys.items() if own in flat}
        return nested


class Rates(Record):
    """Exact-match scores, from 0 to 1."""

    precision: float
    recall: float
    f: float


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

    inline = {"versus_untouched": ""}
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


class Forecasted(Rates):
    """A forecast for one part of a target, with each measure's 90% range."""

    precision_low: float
    precision_high: float
    recall_low: float
    recall_high: float
    f_low: float
    f_high: float
    predictions: int


class TextProfile(Record):
    """How unfamiliar some text is to a model. It needs no labels."""

    new_names: float
    new_words: float
    new_contexts: float
    capitalised: float
    sentence_length: float
    predictions_per_thousand_tokens: float


class Forecast(Record):
    """What a model is expected to score on the target. A part with too few predictions is None."""

    documents: int
    tokens: int
    sampled_from: int | None = None
    labelled_sentences: int
    knows_train: bool
    tested_f: float
    unknown: list[str]  # why no forecast can be made without labels
    overall: Forecasted | None = None
    labels: dict[str, Forecasted] = {}
    by: dict[str, dict[str, Forecasted | None]] = {}
    periods: dict[str, Forecasted | None] = {}
    test_profile: TextProfile
    target_profile: TextProfile
    nearest_split: str | None = None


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

    inline = {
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


class ConfigDifference(Record):
    """The first config's F minus the second's, on one condition."""

    condition: str
    difference: float
    low: float
    high: float
    p_value: float
    p_adjusted: float = 1.0
    better: str | None


class Comparison(Record):
    """Two configs against each other. `wins` counts the random splits that each wins."""

    dataset: str
    configs: tuple[str, str]
    conditions: list[ConfigDifference]
    random_splits: int
    wins: tuple[int, int]
    ranking_holds: bool = True


class MeasuredGains(Record):
    """The gains in F of the remedies that need no labels, on the benchmark's shifts."""

    shifts: int
    mean: float
    least: float
    most: float


class Improvement(Record):
    """What `improve` did, and the plain model's F against the remedied one's."""

    remedies: list[str]
    keeps_remedies: bool
    source: Shift
    target: Shift | None = None  # cross-validated on the labelled sentences
    labelled_sentences: int
    benchmark: MeasuredGains | None = None  # in place of `target`


class Signature(Record):
    """How the numbers were made."""

    corpora: dict[str, str]
    conditions: dict[str, Details]
    seeds: list[int]
    configs: dict[str, str | None]
    versions: dict[str, str]
    label_map: dict[str, str] | None = None
    command: str | None = None  # if the command line made them


class Excerpt(Record):
    """A piece of a document, with its mentions in characters."""

    text: str
    gold: list[tuple[int, int, str]]
    predicted: list[tuple[int, int, str]]


class Example(Excerpt):
    """One error. `before` is the same place in the untouched text, or under the old model."""

    dataset: str
    config: str
    condition: str
    kind: str
    label: str
    before: Excerpt | None = None
    probability: float | None = None  # on a target, where an error is only suspected


class StudyResults(Record):
    """All that a study found. `examples` quotes the corpus, so it has a file of its own."""

    rows: list[Row]
    comparisons: list[Comparison]
    change: Change | None = None  # of `compare`
    improvement: Improvement | None = None
    notes: list[str]
    signature: Signature
    examples: list[Example]

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Open the files that any release wrote into `folder`."""
        path, examples = folder / RESULTS_FILE, folder / EXAMPLES_FILE
        stored = read_stored(path, RESULTS_FILE, RESULTS_FORMAT)
        try:
            quoted = json.loads(examples.read_bytes()) if examples.is_file() else []
        except ValueError:
            raise HardsplitError("this file is damaged. Remove it.", where=str(examples)) from None
        try:
            return cls.model_validate(stored | {"examples": quoted})
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            message = f"these results are incomplete at {place}. Run the study again."
            raise HardsplitError(message, where=str(path)) from None

    def files(self, summary: list[str]) -> dict[str, bytes]:
        """The content of both files, by name. `summary` is stored for readers, and never read."""
        stored = {"format": RESULTS_FORMAT, "summary": summary, **self.to_json()}
        examples = json_bytes(stored.pop("examples"))
        return {RESULTS_FILE: json_bytes(stored, indent=1), EXAMPLES_FILE: examples}

    def trial_keys(self) -> set[str]:
        """The folders of the trials behind these results."""
        sides = [side for row in self.rows for side in (row.scores, row.control) if side]
        tuning = {key for row in self.rows for key in row.details.get("tuning_trials", ())}
        return {run.trial for side in sides for run in side.runs if run.trial} | tuning
