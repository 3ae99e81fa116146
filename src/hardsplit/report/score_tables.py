"""Tables of scores and drops: against controls, the standard split and published figures."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hardsplit.engine.results import Drop, Rates, Row
from hardsplit.report.table import MISSING, Marked, Table, interval, listed, points

_LOWER = "↓ marks a score below the one beside it."
_DEV_SETS = {
    "given": "the dev set that came with the split",
    "random": "a dev set drawn at random from what is not test",
    "ranked": "the documents just before test",
    "tail": "the last part of what is not test",
}


def by_model(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows of each dataset and config, under a title. Forecasts have tables of their own."""
    groups: dict[str, list[Row]] = {}
    for row in (row for row in rows if row.kind != "forecast"):
        groups.setdefault(f"{row.dataset}, {row.config}", []).append(row)
    return groups


def baseline_row(rows: Sequence[Row]) -> Row | None:
    """Of one dataset and config: the standard split's row, or else the random one's."""
    named = {row.condition: row for row in rows}
    return named.get("standard") or named.get("random")


def three_rates(rates: Rates | None) -> list[float | None]:
    """Precision, recall and F."""
    return [rates.precision, rates.recall, rates.f] if rates else [None] * 3


def rate_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each dataset and config: each condition's scores."""
    for title, group in by_model(rows).items():
        body = [
            [
                row.condition,
                *map(points, three_rates(row.scores)),
                interval(row.scores.f_low, row.scores.f_high) if row.scores else MISSING,
            ]
            for row in group
        ]
        header = ["Condition", "P", "R", "F", "95% interval"]
        yield Table(f"Scores: {title}", header, body)


def drop_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each dataset and config: every condition against its control."""
    for title, group in by_model(rows).items():
        yield Table(
            f"Drops: {title}",
            ["Condition", "F ± sd", "95% interval", "Control F", "Drop", "95% interval", "Verdict"],
            [[row.condition, *_score_cells(row), *_drop_cells(row)] for row in group],
            "A split's control is random splits with the same groups and as much training text; a "
            "perturbation's is the untouched test set. Verdicts allow for the number of "
            f"comparisons.{_dev_note(group)}",
        )


def _score_cells(row: Row) -> list[str]:
    if (scores := row.scores) is None:
        return [MISSING] * 2
    spread = scores.f_sd if scores.fold_f_sd is None else scores.fold_f_sd
    mean = points(scores.f) + ("" if spread is None else f" ± {points(spread)}")
    return [mean, interval(scores.f_low, scores.f_high)]


def _drop_cells(row: Row) -> list[str]:
    if (drop := row.versus_control) is None:
        return [*[MISSING] * 3, Marked("missing") if row.missing else MISSING]
    verdict = Marked(drop.verdict) if drop.verdict == "harder" else drop.verdict
    bounds = interval(drop.drop_low, drop.drop_high)
    return [points(drop.control_f), points(drop.drop), bounds, verdict]


def _dev_note(rows: Sequence[Row]) -> str:
    users: dict[str, list[str]] = {}
    for row in rows:
        if source := _DEV_SETS.get(row.details.get("dev", "")):
            users.setdefault(source, []).append(row.condition)
    sources = "; ".join(f"for {listed(names)}, {source}" for source, names in users.items())
    return f" Checkpoints are picked on dev: {sources}." if users else ""


def blog_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """As in the blog: one table for each condition, with the standard split beside it."""
    bodies: dict[tuple[str, str], list[list[str]]] = {}
    for title, group in by_model(rows).items():
        for name, row, cells in _beside_baseline(group):
            bodies.setdefault((row.condition, name), []).append([title, *cells])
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
            body = [[row.condition, *cells] for _, row, cells in found]
            yield Table(f"Beside {found[0][0]}: {title}", header, body, _LOWER)


def _beside_baseline(group: Sequence[Row]) -> Iterator[tuple[str, Row, list[str]]]:
    base = baseline_row(group)
    for row in group:
        if row is not base:
            # An external row's control is the baseline on the labels that the sample has.
            beside = three_rates(base.scores if base and row.kind != "external" else row.control)
            own = map(_marked_if_lower, three_rates(row.scores), beside)
            yield base.condition if base else "control", row, [*map(points, beside), *own]


def _marked_if_lower(value: float | None, other: float | None) -> str:
    is_lower = value is not None and other is not None and round(value, 3) < round(other, 3)
    return Marked(f"↓{points(value)}") if is_lower else points(value)


def published_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """Our scores beside a study's published figures."""
    for title, group in by_model(row for row in rows if row.published).items():
        body = [
            [
                row.condition,
                *beside_published(row.published, row.scores),
                points(row.scores.f - row.published.f if row.scores else None, signed=True),
            ]
            for row in group
            if row.published
        ]
        header = ["Condition", "Published P / R / F", "Ours P / R / F", "Difference in F"]
        yield Table(f"Beside the published figures: {title}", header, body)


def beside_published(published: Rates, ours: Rates | None) -> tuple[str, str]:
    """P / R / F of each. Published figures have no decimals."""
    return (
        " / ".join(f"{100 * (rate or 0):.0f}" for rate in three_rates(published)),
        " / ".join(map(points, three_rates(ours))),
    )


class _Gap(NamedTuple):
    """The standard split's F minus a condition's. Its three parts add up to it."""

    whole: Drop
    own: Drop  # the condition's drop from its control
    less_data: float  # the standard split's control minus the condition's
    standard: float  # how much easier the standard split is than its control

    def reading(self) -> str:
        if self.own.verdict == "harder":
            return Marked("real")
        if self.whole.verdict == "easier":
            return "reversed"
        if self.whole.verdict == "unclear":
            return "undecided" if self.own.drop_low > 0 else "noise"
        causes = {
            "undecided": self.own.drop,
            "less training data": self.less_data,
            "easy standard split": self.standard,
        }
        return max(causes, key=causes.__getitem__)

    def cells(self) -> list[str]:
        parts = map(points, (self.own.drop, self.less_data, self.standard))
        bounds = interval(self.whole.drop_low, self.whole.drop_high)
        return [points(self.whole.drop), bounds, *parts]


def gap_tables(rows: Sequence[Row], *, readings: bool = True) -> Iterator[Table]:
    """The gap between the standard split and each condition, taken apart with the two controls.

    `readings` adds a word on each gap, for where the table stands without the verdicts.
    """
    for title, group in by_model(rows).items():
        standard = next((row.versus_control for row in group if row.condition == "standard"), None)
        body = [
            [row.condition, *gap.cells(), *[gap.reading()] * readings]
            for row in group
            if standard and (gap := _gap(row, standard))
        ]
        if body:
            parts = ["From the condition", "From less data", "From standard"]
            yield Table(
                f"Below the standard split: {title}",
                ["Condition", "Gap in F", "95% interval", *parts, *["Reading"] * readings],
                body,
                "The gap is the standard split's F minus the condition's. Its three parts are the "
                "condition's own drop, the effect of another amount of training text, and how much "
                "easier the standard split is than its control. Only the first gets a verdict.",
            )


def _gap(row: Row, standard: Drop) -> _Gap | None:
    if (own := row.versus_control) is None:
        return None
    if row.kind == "perturbation":
        return _Gap(own, own, 0.0, 0.0)
    if row.versus_standard is None:
        return None
    return _Gap(row.versus_standard, own, standard.control_f - own.control_f, -standard.drop)
