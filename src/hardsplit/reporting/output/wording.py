"""Rows in groups, and numbers as they are printed: in points from 0 to 100."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Row = Mapping[str, Any]
MISSING = "–"


def points(value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return MISSING
    rounded = round(100 * value, 1) + 0.0  # no "-0.0"
    return f"{rounded:+.1f}" if signed else f"{rounded:.1f}"


def interval(low: float | None, high: float | None) -> str:
    return MISSING if low is None else f"{points(low)} to {points(high)}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def by_model(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows of each dataset and config, under a title."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(f"{row['dataset']}, {row['config']}", []).append(row)
    return groups


def baseline_row(rows: Sequence[Row]) -> Row | None:
    """Of one dataset and config: the standard split's row, or else the random one's."""
    named = {row["condition"]: row for row in rows}
    return named.get("standard") or named.get("random")
