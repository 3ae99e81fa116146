"""Whether the data can carry the conclusions: its size, and the notes that the run left."""

import re
from collections.abc import Iterator, Sequence

from hardsplit.engine.results import Row, StudyResults
from hardsplit.report.score_tables import baseline_row, by_model
from hardsplit.report.table import Table, counted

# Shared sentences without a mention, such as greetings, cannot raise a score.
_FAULTS = re.compile(r" leaks: | also stand in \w+, with [1-9]|labelled in more than one way")
_LIMITS = re.compile(r" is too small for |^The trial .* failed")
_MOST_WARNINGS = 2


def has_faults(notes: Sequence[str]) -> bool:
    """Whether a note tells of leaks or conflicting labels, which `inspect` lists."""
    return any(map(_FAULTS.search, notes))


def warnings_first(notes: Sequence[str]) -> list[str]:
    """The notes, with those that put a score in doubt at the top."""
    return sorted(notes, key=lambda note: not _is_warning(note))


def trust_sentences(results: StudyResults) -> Iterator[str]:
    """The first warnings, or else the size of the test set. Neither declares the data clean."""
    notes = results.notes
    warnings = [note for note in notes if _is_warning(note)][:_MOST_WARNINGS]
    yield from warnings or size_sentences(results)
    if rest := len(notes) - len(warnings):
        yield f"The run left {counted(rest, 'more note' if warnings else 'note')} for you to read."


def set_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """The size and the labels of each split's sets, which are the same for every config."""
    datasets: dict[str, dict[str, Row]] = {}
    for row in rows:
        if row.breakdown and row.kind != "perturbation":
            datasets.setdefault(row.dataset, {}).setdefault(row.condition, row)
    for dataset, own in datasets.items():
        sets = [
            (name, part, contents)
            for name, row in own.items()
            if row.breakdown
            for part, contents in row.breakdown.sets.items()
        ]
        labels = sorted({label for *_, contents in sets for label in contents["labels"]})
        body = [
            [
                name,
                part,
                *(f"{n:,}" for n in (found["documents"], found["tokens"], found["mentions"])),
                f"{found['length_quantiles'][2]:,.0f}",
                *(f"{found['labels'].get(n, 0) / max(1, found['mentions']):.0%}" for n in labels),
            ]
            for name, part, found in sets
        ]
        header = ["Condition", "Set", "Documents", "Tokens", "Mentions", "Median length", *labels]
        note = "These are the sets of the first run. A label's column is its share of the mentions."
        yield Table(f"Training and test sets: {dataset}", header, body, note, 2)


def _is_warning(note: str) -> bool:
    return bool(_FAULTS.search(note) or _LIMITS.search(note))


def size_sentences(results: StudyResults) -> Iterator[str]:
    """How much the usual test set holds."""
    if change := results.change:
        sizes = counted(change.mentions, "mention"), counted(change.documents, "document")
        yield "Both models are scored on the same {} in {}.".format(*sizes)
    datasets = {rows[0].dataset: rows for rows in by_model(results.rows).values()}
    for dataset, rows in datasets.items():
        base = baseline_row(rows) or rows[0]
        if base.breakdown and (test := base.breakdown.sets.get("test")):
            place = f"{base.condition} " * (base.kind == "split")
            yield (
                f"The {place}test set of {dataset} has {counted(test['mentions'], 'mention')} in "
                f"{counted(test['documents'], 'document')}."
            )
