"""How to read a corpus, where the file does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.core.tags import SCHEMES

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
    :param tag_column: The column with the tags, counted from 1, or from -1 for the last.
    :param scheme: Read tags strictly in "iob2", "ioe2", "iobes" or "bilou": a mention that breaks
        the scheme is none. By default, they are read as conlleval does.
    :param span_group: Read mentions from this group of `doc.spans`; "ents" names `doc.ents`.
    :param overlaps: For overlapping mentions: "keep" all, keep the "longest", or an "error".
    :param disagreement: Whether a task's differing annotations are an error, or which is kept.
    :param file_per_document: Whether each file is one document.
    :param input_format: The files' format. By default, each file's own marks tell it.
    :param spans_key: The key, question or layer that holds the gold spans or tags.
    :param text_key: The key that holds the text, or the tokens.
    :param meta_pattern: A regular expression for a document's id or its file's path. Each named
        group becomes a metadata field.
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
    scheme: str | None = None
    meta_pattern: str | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *get_args(InputFormat)):
            raise unknown_name("input format", str(self.input_format), get_args(InputFormat))
        if self.overlaps not in get_args(Overlaps):
            raise unknown_name("rule for overlaps", self.overlaps, get_args(Overlaps))
        if self.scheme is not None:
            object.__setattr__(self, "scheme", self.scheme.lower())
            if self.scheme not in SCHEMES:
                raise unknown_name("tag scheme", self.scheme, SCHEMES)
        try:
            has_groups = self.meta_pattern is None or re.compile(self.meta_pattern).groupindex
        except re.error as error:
            raise HardsplitError(f"--meta-pattern is no regular expression: {error}.") from None
        if not has_groups:
            raise HardsplitError("--meta-pattern names no field. Write one as (?P<genre>[a-z]+).")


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
