"""Tables of scores and drops."""

from collections.abc import Iterator, Sequence

from hardsplit.reporting.output.table import Marked, Table
from hardsplit.reporting.output.wording import (
    MISSING,
    Row,
    baseline_row,
    by_model,
    interval,
    points,
)

RATES = ("precision", "recall", "f")
_LOWER = "↓ marks a score below the one beside it."


def drop_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for title, group in by_model(rows).items():
        yield Table(
            f"Drops: {title}",
            ["Condition", "F ± sd", "Control F", "Drop", "95% interval", "Verdict"],
            [[row["condition"], _with_spread(row), *drop_cells(row)] for row in group],
            "A split's control is random splits with as much training text; a perturbation's is "
            "the untouched test set. Verdicts allow for the number of comparisons.",
        )


def drop_cells(row: Row) -> list[str]:
    verdict = "missing" if row.get("missing") else row.get("verdict", MISSING)
    return [
        points(row.get("control_f")),
        points(row.get("drop")),
        interval(row.get("drop_low"), row.get("drop_high")),
        Marked(verdict) if verdict in ("harder", "missing") else verdict,
    ]


def blog_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """As in the blog: one table for each condition, with the standard split beside it."""
    bodies: dict[tuple[str, str], list[list[str]]] = {}
    for title, group in by_model(rows).items():
        for name, row, cells in _beside_baseline(group):
            bodies.setdefault((row["condition"], name), []).append([title, *cells])
    for (condition, name), body in bodies.items():
        header = ["Dataset, config", f"{name} P", "R", "F", f"{condition} P", "R", "F"]
        yield Table(f"{name} and {condition}", header, body, _LOWER)


def beside_baseline_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """The blog's tables, joined into one if each would have a single line."""
    groups = by_model(rows)
    if len(groups) > 1:
        yield from blog_tables(rows)
        return
    for title, group in groups.items():
        if found := list(_beside_baseline(group)):
            header = ["Condition", f"{found[0][0]} P", "R", "F", "condition P", "R", "F"]
            body = [[row["condition"], *cells] for _, row, cells in found]
            yield Table(f"Scores: {title}", header, body, _LOWER)


def published_tables(rows: Sequence[Row]) -> Iterator[Table]:
    for title, group in by_model(row for row in rows if "published" in row).items():
        body = [
            [
                row["condition"],
                *beside_published(row["published"], row),
                MISSING
                if row["f"] is None
                else points(row["f"] - row["published"]["f"], signed=True),
            ]
            for row in group
        ]
        header = ["Condition", "Published P / R / F", "Ours P / R / F", "Difference in F"]
        yield Table(f"Beside the published figures: {title}", header, body)


def beside_published(published: Row, ours: Row) -> tuple[str, str]:
    """P / R / F of each. Published figures have no decimals."""
    return (
        " / ".join(f"{100 * published[rate]:.0f}" for rate in RATES),
        " / ".join(points(ours[rate]) for rate in RATES),
    )


def _beside_baseline(group: Sequence[Row]) -> Iterator[tuple[str, Row, list[str]]]:
    base = baseline_row(group)
    for row in group:
        if row is not base:
            beside = [base[rate] if base else row.get(f"control_{rate}") for rate in RATES]
            own = [
                _marked_if_lower(row[rate], other)
                for rate, other in zip(RATES, beside, strict=True)
            ]
            yield base["condition"] if base else "control", row, [*map(points, beside), *own]


def _marked_if_lower(value: float | None, other: float | None) -> str:
    is_lower = value is not None and other is not None and round(value, 3) < round(other, 3)
    return Marked(f"↓{points(value)}") if is_lower else points(value)


def _with_spread(row: Row) -> str:
    spread = row.get("fold_f_sd", row.get("f_sd"))
    return points(row["f"]) + (f" ± {points(spread)}" if spread is not None else "")
