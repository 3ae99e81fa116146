"""Results as the API hands them out: the content of `results.json`, to show and to save."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hardsplit.engine.results import StudyResults
from hardsplit.report.files import save_results
from hardsplit.report.markup import flat_rows
from hardsplit.report.summary import summarise

Json = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Results:
    """What `audit` and the other studies return. Its parts have the keys of `results.json`.

    :param typed: The same results as objects, for the rest of hardsplit.
    """

    typed: StudyResults

    @classmethod
    def load(cls, folder: str | Path) -> "Results":
        """Read results that any release saved.

        :param folder: Holds `results.json`, and perhaps `examples.json`.
        """
        return cls(StudyResults.read(Path(folder)))

    def save(self, folder: str | Path) -> None:
        """Write the results, the tables and the report.

        :param folder: Where to write. A file there that hardsplit did not write is never replaced.
        """
        save_results(self.typed, Path(folder))

    @cached_property
    def rows(self) -> list[Json]:
        """One for each dataset, config and condition."""
        return [row.to_json() for row in self.typed.rows]

    @cached_property
    def comparisons(self) -> list[Json]:
        """One for each pair of configs."""
        return [comparison.to_json() for comparison in self.typed.comparisons]

    @cached_property
    def change(self) -> Json | None:
        """What `compare` found: the dictionary of its `--json`."""
        return None if self.typed.change is None else asdict(self.typed.change)

    @cached_property
    def improvement(self) -> Json | None:
        """What `improve` applied and measured."""
        return None if self.typed.improvement is None else self.typed.improvement.to_json()

    @cached_property
    def examples(self) -> list[Json]:
        """The errors of each condition's first run. They quote the corpus."""
        return self.typed.stored_examples()

    @property
    def notes(self) -> list[str]:
        """What was grouped or left out, and what limits the answer."""
        return self.typed.notes

    @property
    def signature(self) -> Json:
        """How the numbers were made."""
        return self.typed.signature.to_json()

    def summary(self) -> list[str]:
        """The findings at the top of the report, as a plain sentence or two each."""
        return summarise(self.typed)

    def to_records(self) -> list[dict[str, object]]:
        """The rows' single values, ready for `pandas.DataFrame`."""
        return flat_rows(self.typed)

    def __repr__(self) -> str:
        return "\n".join(self.summary())

    def _repr_html_(self) -> str:
        from hardsplit.report.page import render_fragment

        return render_fragment(self.typed)
