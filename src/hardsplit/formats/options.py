"""How to read a corpus, where the file does not say."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    lang: str = "en"
    encoding: str = "utf-8"
    labels: tuple[str, ...] = ()  # names for integer tags, in the order of their ids
    tag_column: int | None = None  # counted from 1
    span_group: str | None = None  # read mentions from doc.spans[...], not doc.ents
    overlaps: Literal["error", "longest"] = "error"
    disagreement: Literal["error", "first", "last"] = "error"
    file_per_document: bool = False
