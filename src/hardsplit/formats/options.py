"""How to read a corpus, where the file does not say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hardsplit.core.errors import HardsplitError


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a corpus, where the file does not say.

    :param lang: A spaCy language code. It picks the tokenizer and the stop words.
    :param encoding: That of the text files.
    :param labels: Names for integer tags, in the order of their ids.
    :param tag_column: The column with the tags, counted from 1.
    :param span_group: Read mentions from this group of `doc.spans`, not from `doc.ents`.
    :param overlaps: Whether overlapping spans are an error, or the longest is kept.
    :param disagreement: Whether a task's differing annotations are an error, or which is kept.
    :param file_per_document: Whether each file is one document.
    :param text_key: The key that holds the text, or the tokens.
    """

    lang: str = "en"
    encoding: str = "utf-8"
    labels: tuple[str, ...] = ()
    tag_column: int | None = None
    span_group: str | None = None
    overlaps: Literal["error", "longest"] = "error"
    disagreement: Literal["error", "first", "last"] = "error"
    file_per_document: bool = False
    text_key: str | None = None


def name_label(number: int, names: Sequence[str], what: str, where: str) -> str:
    """The name that the user gave for an integer tag or label."""
    if not names:
        raise HardsplitError(
            f"{what}; label names are needed. List them in the order of their ids, from 0, "
            "with --labels (such as --labels O,B-PER,I-PER).",
            where=where,
        )
    if not 0 <= number < len(names):
        message = f"id {number} has no name: --labels names the ids 0 to {len(names) - 1}."
        raise HardsplitError(message, where=where)
    return names[number]
