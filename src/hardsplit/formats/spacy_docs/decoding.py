"""`Doc`s and `.spacy` files to documents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import StringStore
from spacy.tokens import Doc, DocBin
from spacy.tokens.doc import DOCBIN_ALL_ATTRS
from spacy.vocab import Vocab

from hardsplit.core.document import Document, GroupedSpan, Mention
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.formats.mentions import Repairs, tidy_mentions
from hardsplit.formats.options import ReadOptions
from hardsplit.formats.spacy_docs.encoding import (
    BEGIN,
    INSIDE,
    NUMERIC_ATTRIBUTES,
    stored_attributes,
)

_EMPTY_MAP, _LONG_LIST = b"\x80", b"\xdd"  # in msgpack
_EMPTY_SPAN_GROUPS = (b"", srsly.msgpack_dumps([]))


def from_docs(docs: Iterable[Doc], options: ReadOptions, repairs: Repairs) -> list[Document]:
    """A document for each `Doc`."""
    documents = []
    text_of = cache(lambda vocab: cache(vocab.strings.__getitem__))
    for number, doc in enumerate(docs, 1):
        where = f"document {number}"
        if not isinstance(doc, Doc):
            raise HardsplitError(f"expected a spaCy Doc, not {type(doc).__name__}.", where=where)
        array = doc.to_array([*DOCBIN_ALL_ATTRS, "SPACY"])
        documents.append(
            _to_document(
                _columns(DOCBIN_ALL_ATTRS, array[:, :-1], text_of(doc.vocab)),
                spaces=None if doc.has_unknown_spaces else array[:, -1].astype(bool).tobytes(),
                meta=doc.user_data,
                span_groups=_span_groups(doc),
                cats=doc.cats or None,
                where=where,
            )
        )
    return _choose_mentions(documents, options, repairs, "the Docs")


def read_docbin(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    """The documents of one `.spacy` file."""
    content = path.read_bytes()
    try:
        documents = _from_docbin(DocBin().from_bytes(content), str(path))
    except (ValueError, KeyError, TypeError, IndexError, ZeroDivisionError):
        message = "this is not a whole .spacy file. Write it again with spaCy's DocBin."
        raise HardsplitError(message, where=str(path)) from None
    return _choose_mentions(documents, options, repairs, str(path))


def _from_docbin(docbin: DocBin, path: str) -> list[Document]:
    strings = StringStore(docbin.strings)
    text_of = cache(lambda key: intern(str(strings[key])))
    names = stored_attributes(docbin)
    # One call for all documents: each has a fixed cost that is larger than reading a sentence.
    packed = b"".join(each or _EMPTY_MAP for each in docbin.user_data)
    header = _LONG_LIST + len(docbin.user_data).to_bytes(4)
    metadata = srsly.msgpack_loads(header + packed, use_list=False)
    has_groups = any(groups not in _EMPTY_SPAN_GROUPS for groups in docbin.span_groups)
    docs = docbin.get_docs(Vocab()) if has_groups else None
    return [
        _to_document(
            _columns(names, array, text_of),
            spaces=None
            if docbin.flags[i].get("has_unknown_spaces")
            else docbin.spaces[i].tobytes(),
            meta=metadata[i],
            span_groups=_span_groups(next(docs)) if docs else None,
            cats=docbin.cats[i] or None,
            where=f"{path}, document {i + 1}",
        )
        for i, array in enumerate(docbin.tokens)
    ]


def _columns(
    names: Sequence[str], array: NDArray[Any], text_of: Callable[[int], str]
) -> dict[str, tuple[Any, ...]]:
    """The attributes that are set on some token."""
    return {
        name: tuple(column.view("int64").tolist())
        if name in ("ENT_IOB", *NUMERIC_ATTRIBUTES)
        else tuple(map(text_of, column.tolist()))
        for name, column, is_set in zip(
            names, array.T, np.atleast_1d(array.any(axis=0)), strict=True
        )
        if is_set and name in DOCBIN_ALL_ATTRS
    }


def _to_document(columns: dict[str, tuple[Any, ...]], **details: Any) -> Document:
    words = columns.pop("ORTH", ())
    mentions: list[Mention] = []
    marks = zip(columns.pop("ENT_IOB", ()), columns.pop("ENT_TYPE", ()), strict=False)
    for position, (mark, label) in enumerate(marks):
        if mark == INSIDE and mentions and mentions[-1][1:] == (position, label):
            mentions[-1] = mentions[-1]._replace(end=position + 1)
        elif mark in (BEGIN, INSIDE) and label:
            mentions.append(Mention(position, position + 1, label))
    starts = columns.get("SENT_START", ())
    if 0 not in starts:  # kept only where spaCy does not know some boundaries
        columns.pop("SENT_START", None)
    return Document(
        words=words,
        mentions=tuple(mentions),
        sentence_starts=(0, *(i for i, mark in enumerate(starts) if mark == 1 and i)),
        attributes=columns,
        **details,
    )


def _span_groups(doc: Doc) -> Mapping[str, tuple[GroupedSpan, ...]] | None:
    return {
        name: tuple(GroupedSpan(s.start, s.end, s.label_, s.kb_id_, s.id_) for s in spans)
        for name, spans in doc.spans.items()
    } or None


def _choose_mentions(
    documents: list[Document], options: ReadOptions, repairs: Repairs, where: str
) -> list[Document]:
    groups = {name for document in documents for name in document.span_groups or ()}
    if options.span_group is not None and options.span_group not in groups:
        raise unknown_name("span group", options.span_group, groups, where=where)
    if options.span_group is None and groups and not any(d.mentions for d in documents):
        raise HardsplitError(
            "there are no mentions in doc.ents. To read them from doc.spans, name one of "
            f"{', '.join(sorted(groups))} with --span-group.",
            where=where,
        )
    chosen = []
    for document in documents:
        mentions = document.mentions
        if options.span_group is not None:
            spans = (document.span_groups or {}).get(options.span_group, ())
            mentions = tuple(Mention(*span[:3]) for span in spans)
        mentions = tidy_mentions(document.words, mentions, options, repairs, document.where)
        is_same = mentions == document.mentions
        chosen.append(document if is_same else replace(document, mentions=mentions))
    return chosen
