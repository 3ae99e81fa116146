"""How to read a corpus, where the file does not say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from hardsplit.core.errors import HardsplitError, unknown_name

InputFormat = Literal[
    "argilla",
    "brat",
    "cluener",
    "columns",
    "conllu",
    "doccano",
    "gliner",
    "hugging-face",
    "label-studio",
    "ner-annotator",
    "prodigy",
    "pubtator",
    "spacy",
    "spacy-iob",
    "spacy-json",
    "spans",
    "webanno",
]
Overlaps = Literal["keep", "longest", "error"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a corpus, where the file does not say.

    :param lang: A spaCy language code. It picks the tokenizer and the stop words.
    :param encoding: That of the text files.
    :param labels: Names for integer tags, in the order of their ids.
    :param tag_column: The column with the tags, counted from 1.
    :param span_group: Read mentions from this group of `doc.spans`; "ents" names `doc.ents`.
    :param overlaps: For overlapping mentions: "keep" all, keep the "longest", or an "error".
    :param disagreement: Whether a task's differing annotations are an error, or which is kept.
    :param file_per_document: Whether each file is one document.
    :param input_format: The files' format. By default, each file's own marks tell it.
    :param spans_key: The key, question or layer that holds the gold spans or tags.
    :param text_key: The key that holds the text, or the tokens.
    """

    lang: str = "en"
    encoding: str = "utf-8"
    labels: tuple[str, ...] = ()
    tag_column: int | None = None
    span_group: str | None = None
    overlaps: Overlaps = "keep"
    disagreement: Literal["error", "first", "last"] = "error"
    file_per_document: bool = False
    input_format: InputFormat | None = None
    spans_key: str | None = None
    text_key: str | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *get_args(InputFormat)):
            raise unknown_name("input format", str(self.input_format), get_args(InputFormat))
        if self.overlaps not in get_args(Overlaps):
            raise unknown_name("rule for overlaps", self.overlaps, get_args(Overlaps))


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
