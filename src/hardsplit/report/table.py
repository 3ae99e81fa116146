"""A table as plain text cells, and numbers as they are printed: in points from 0 to 100."""

from collections.abc import Sequence
from dataclasses import dataclass

MISSING = "–"


class Marked(str):
    """A cell that stands out: a lower score, or a real drop."""


@dataclass(frozen=True)
class Table:
    """Each output format escapes the cells in its own way."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1  # the first ones; numbers follow
    wraps: bool = False  # its text can be long, so the page breaks it into lines


def points(value: float | None, *, signed: bool = False) -> str:
    """A score from 0 to 1 as points, such as 84.2."""
    if value is None:
        return MISSING
    rounded = round(100 * value, 1) + 0.0  # no "-0.0"
    return f"{rounded:+.1f}" if signed else f"{rounded:.1f}"


def interval(low: float | None, high: float | None) -> str:
    """Two scores as a range of points."""
    return MISSING if low is None else f"{points(low)} to {points(high)}"


def counted(count: int, noun: str) -> str:
    """Such as 1 error or 1,200 errors."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    """Items as in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
