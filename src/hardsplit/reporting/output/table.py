"""A table as plain text cells, which each output format escapes in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass


class Marked(str):
    """A cell that stands out: a lower score, or a real drop."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1  # the first ones; numbers follow
