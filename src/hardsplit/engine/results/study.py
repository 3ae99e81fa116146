"""All that a study found, and the one place that reads and writes its files."""

from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from hardsplit.core.errors import HardsplitError
from hardsplit.core.memory import without_collection
from hardsplit.core.split import Details
from hardsplit.diagnostics.change import Change, Shift
from hardsplit.engine.results.examples import Example
from hardsplit.engine.results.record import Record
from hardsplit.engine.results.rows import Row
from hardsplit.store.atomic import json_bytes
from hardsplit.store.manifest import read_stored

RESULTS_FORMAT = 1
RESULTS_FILE, EXAMPLES_FILE = "results.json", "examples.json"
_EXAMPLES = TypeAdapter(list[Example])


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
    """The remedies' gains in F on the benchmark's shifts, without labels unless named so."""

    shifts: int
    mean: float
    least: float
    most: float
    labelled_mean: float | None = None  # with 2,500 selected tokens labelled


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
            with without_collection():
                quoted = (
                    _EXAMPLES.validate_json(examples.read_bytes()) if examples.is_file() else []
                )
        except ValidationError:
            raise HardsplitError("this file is damaged. Remove it.", where=str(examples)) from None
        try:
            return cls.model_validate(stored | {"examples": quoted})
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            message = f"these results are incomplete at {place}. Run the study again."
            raise HardsplitError(message, where=str(path)) from None

    def files(self, summary: list[str]) -> dict[str, bytes]:
        """The content of both files, by name. `summary` is stored for readers, and never read."""
        numbers = self.model_copy(update={"examples": []}).to_json()
        del numbers["examples"]
        stored = {"format": RESULTS_FORMAT, "summary": summary, **numbers}
        examples = _EXAMPLES.dump_json(self.examples, exclude_none=True) + b"\n"
        return {RESULTS_FILE: json_bytes(stored, indent=1), EXAMPLES_FILE: examples}

    def stored_examples(self) -> list[dict[str, Any]]:
        """The examples as `examples.json` holds them."""
        return list(_EXAMPLES.dump_python(self.examples, mode="json", exclude_none=True))

    def trial_keys(self) -> set[str]:
        """The folders of the trials behind these results."""
        sides = [side for row in self.rows for side in (row.scores, row.control) if side]
        tuning = {key for row in self.rows for key in row.details.get("tuning_trials", ())}
        return {run.trial for side in sides for run in side.runs if run.trial} | tuning
