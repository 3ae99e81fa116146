"""Tables of scores on parts of a test set."""

from collections.abc import Iterator, Mapping, Sequence

from hardsplit.diagnostics.slices import SliceScores, WeakSlice
from hardsplit.engine.results import Row
from hardsplit.report.table import Table, interval, points

_SCORES = ["Documents", "Mentions", "P", "R", "F", "95% interval"]


def field_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each dataset and config: the fields that the user named."""
    bodies: dict[tuple[str, str], list[list[str]]] = {}
    for row in rows:
        for field, values in (row.by or {}).items():
            body = bodies.setdefault((field, f"{row.dataset}, {row.config}"), [])
            body += ([row.condition, value, *_cells(own)] for value, own in values.items())
    for (field, title), body in bodies.items():
        header = ["Condition", field.capitalize(), *_SCORES]
        yield Table(f"Scores by {field}: {title}", header, body, text_columns=2)


def weak_sentences(rows: Sequence[Row]) -> Iterator[str]:
    """The first line of each table of weak slices."""
    for row in rows:
        for each in (row.weak_slices or [])[:1]:
            yield (
                f"On the {row.condition} test set, the model is weak on {each.description}: "
                f"{'F' if each.measure == 'f' else each.measure} is {points(each.score)} there, "
                f"and {points(each.rest)} on the rest."
            )


def weak_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each row that has any: the slices on which the model is clearly worse."""
    for row in rows:
        if row.weak_slices:
            yield weak_table(row.weak_slices, f": {row.dataset}, {row.config}, {row.condition}")


def field_table(field: str, values: Mapping[str, SliceScores]) -> Table:
    """The scores for each value of one field."""
    body = [[value, *_cells(own)] for value, own in values.items()]
    return Table(f"Scores by {field}", [field.capitalize(), *_SCORES], body)


def weak_table(slices: Sequence[WeakSlice], title: str = "") -> Table:
    """The slices on which a model is clearly worse."""
    body = [
        [
            each.description,
            "F" if each.measure == "f" else each.measure,
            f"{each.mentions:,}",
            *map(points, (each.score, each.rest)),
            interval(each.gap_low, each.gap_high),
        ]
        for each in slices
    ]
    return Table(
        f"Where the model is weak{title}",
        ["Slice", "Measure", "Mentions", "Score", "On the rest", "95% interval of the gap"],
        body,
        "Each gap stays clear after a correction for the number of slices that were tried.",
        text_columns=2,
        wraps=True,
    )


def _cells(own: SliceScores) -> list[str]:
    scores = map(points, (own.precision, own.recall, own.f))
    return [f"{own.documents:,}", f"{own.mentions:,}", *scores, interval(own.f_low, own.f_high)]
