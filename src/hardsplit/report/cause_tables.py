"""Tables that explain a score: novelty, kinds of error, labels and their confusion."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple

from hardsplit.engine.results import Breakdown, LabelScores, Row
from hardsplit.report.score_tables import by_model, three_rates
from hardsplit.report.table import Table, points

_LARGEST_MATRIX = 25
_SUMS = "Counts are sums over all runs."
_LABEL_HEADER = ("Label", "P", "R", "F", "Control F", "Drop", "TP", "FP", "FN")


def novelty_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """Recall on seen, partial and new mentions, and what they explain of a fall."""
    for title, group in by_model(row for row in rows if row.seen).items():
        body = [
            [
                row.condition,
                f"{seen.seen_share:.0%}",
                *(points(kind.recall) for kind in seen.novelty.values()),
                points(seen.clean_f),
                *map(points, astuple(seen.recall_fall) if seen.recall_fall else [None] * 3),
            ]
            for row in group
            if (seen := row.seen)
        ]
        header = ["Condition", "Seen", "R seen", "R partial", "R new", "Clean F", "Fall in R"]
        yield Table(
            f"Novelty: {title}",
            [*header, "from more unseen", "from the same kind"],
            body,
            "A mention is seen if train has its text and label, and partial if it shares a word "
            "with one of its label. Clean F uses the recall on mentions that are not seen.",
        )


def error_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """How many errors of each kind each condition has."""
    for title, group in by_model(row for row in rows if row.breakdown).items():
        found = [(r.condition, r.scores.f, r.breakdown) for r in group if r.scores and r.breakdown]
        body = [
            [
                condition,
                *(f"{count:,}" for count in own.errors.values()),
                *map(points, (f, own.partial_f, own.surface_f)),
            ]
            for condition, f, own in found
        ]
        kinds = map(str.capitalize, found[0][2].errors)
        header = ["Condition", *kinds, "F", "Partial F", "Surface F"]
        note = (
            f"{_SUMS} Partial F accepts an overlap with the right label. Surface F counts each "
            "distinct name once."
        )
        yield Table(f"Errors: {title}", header, body, note)


def label_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """Each label's scores under every condition."""
    for title, group in by_model(row for row in rows if row.breakdown).items():
        body = [
            [row.condition, *cells]
            for row in group
            if row.breakdown
            for cells in label_table(row.breakdown).rows
        ]
        yield Table(f"Labels: {title}", ["Condition", *_LABEL_HEADER], body, _SUMS, 2)


def labels_by_drop(breakdown: Breakdown) -> list[tuple[str, LabelScores]]:
    """The label that loses most comes first, and those that the test set lacks come last."""

    def order(own: LabelScores) -> tuple[bool, float]:
        return not own.tp + own.fn, own.f - (own.control_f or 0)

    return sorted(breakdown.labels.items(), key=lambda pair: order(pair[1]))


def label_table(breakdown: Breakdown) -> Table:
    """Each label's scores under one condition."""
    body = [
        [
            label,
            *map(points, (*three_rates(own), own.control_f)),
            points(
                own.control_f - own.f if own.control_f is not None and own.tp + own.fn else None
            ),
            *(f"{count:,}" for count in (own.tp, own.fp, own.fn)),
        ]
        for label, own in labels_by_drop(breakdown)
    ]
    note = f"TP counts right predictions, FP wrong ones, and FN mentions not found. {_SUMS}"
    return Table("Labels", _LABEL_HEADER, body, note)


def confusion_table(matrix: Mapping[str, Mapping[str, int]]) -> Table:
    """Gold against predicted labels, for the most frequent ones."""
    every = sorted({*matrix, *(label for row in matrix.values() for label in row)} - {"O"})
    frequent = sorted(every, key=lambda label: -sum(matrix.get(label, {}).values()))
    labels = [*sorted(frequent[:_LARGEST_MATRIX]), "O"]
    body = [[gold, *(f"{matrix.get(gold, {}).get(p, 0):,}" for p in labels)] for gold in labels]
    note = "O: no mention with the same boundaries."
    return Table("Confusion", ["Gold ↓, predicted →", *labels], body, note)
