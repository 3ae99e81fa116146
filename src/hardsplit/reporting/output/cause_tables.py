"""Tables that explain a score: novelty, kinds of error, labels and their confusion."""

from collections.abc import Iterator, Sequence

from hardsplit.reporting.output.score_tables import RATES
from hardsplit.reporting.output.table import Table
from hardsplit.reporting.output.wording import Row, by_model, points

_LARGEST_MATRIX = 25


def novelty_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for title, group in by_model(row for row in rows if "novelty" in row).items():
        body = [
            [
                row["condition"],
                f"{row['seen_share']:.0%}",
                *(points(kind["recall"]) for kind in row["novelty"].values()),
                points(row["clean_f"]),
                *(
                    points(row.get("recall_fall", {}).get(p))
                    for p in ("total", "more_unseen", "same_kind")
                ),
            ]
            for row in group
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
    for title, group in by_model(row for row in rows if "errors" in row).items():
        body = [
            [
                row["condition"],
                *(f"{count:,}" for count in row["errors"].values()),
                *(points(row[score]) for score in ("f", "partial_f", "surface_f")),
            ]
            for row in group
        ]
        header = [
            "Condition",
            *map(str.capitalize, group[0]["errors"]),
            "F",
            "Partial F",
            "Surface F",
        ]
        yield Table(f"Errors: {title}", header, body, "Counts are sums over all runs.")


def label_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for title, group in by_model(row for row in rows if "labels" in row).items():
        body = [[row["condition"], *cells] for row in group for cells in label_table(row).rows]
        header = ["Condition", *label_table(group[0]).header]
        yield Table(f"Labels: {title}", header, body, "Counts are sums over all runs.", 2)


def label_table(row: Row, *, control: bool = True) -> Table:
    rates = (*RATES, "control_f") if control else RATES
    body = [
        [
            label,
            *(points(scores.get(rate)) for rate in rates),
            *(f"{scores[count]:,}" for count in ("tp", "fp", "fn")),
        ]
        for label, scores in row["labels"].items()
    ]
    return Table(
        "Labels", ["Label", "P", "R", "F", *["Control F"] * control, "TP", "FP", "FN"], body
    )


def confusion_table(row: Row) -> Table:
    matrix = row["confusion"]
    frequent = sorted(row["labels"], key=lambda label: -sum(matrix.get(label, {}).values()))
    labels = [*sorted(frequent[:_LARGEST_MATRIX]), "O"]
    body = [[gold, *(f"{matrix.get(gold, {}).get(p, 0):,}" for p in labels)] for gold in labels]
    note = "O: no mention with the same boundaries."
    return Table("Confusion", ["Gold ↓, predicted →", *labels], body, note)
