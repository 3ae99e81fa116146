"""`Doc`s and `.spacy` files to documents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from sys import intern
from typing import Any, NamedTuple

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import StringStore
from spacy.tokens import Doc, DocBin
from spacy.tokens.doc import DOCBIN_ALL_ATTRS
from spacy.vocab import Vocab

from hardsplit.core.document import Document, GroupedSpan, Mention
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.core.overlaps import SPANS_KEY
from hardsplit.formats.found import Found, Reading
from hardsplit.formats.mentions import tidy_mentions
from hardsplit.formats.spacy_docs.encoding import (
    BARE_TOKENS,
    BEGIN,
    INSIDE,
    MISSING,
    NUMERIC_ATTRIBUTES,
    stored_attributes,
)
from hardsplit.formats.spacy_docs.span_groups import (
    from_group,
    group_holds_ents,
    group_mentions,
    group_overlaps,
)
from hardsplit.formats.text import File

_EMPTY_MAP, _LONG_LIST = b"\x80", b"\xdd"  # in msgpack
_EMPTY_SPAN_GROUPS = (b"", srsly.msgpack_dumps([]))


class _Decoded(NamedTuple):
    document: Document
    unset: str | None  # the first token without entity annotation, where others have one


def from_docs(docs: Iterable[Doc], reading: Reading) -> list[Found]:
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
    return _choose_mentions(documents, reading, "the Docs")


def read_docbin(path: File, reading: Reading) -> list[Found]:
    """The documents of one `.spacy` file."""
    content = path.read_bytes()
    try:
        documents = _from_docbin(DocBin().from_bytes(content), str(path))
    except (ValueError, KeyError, TypeError, IndexError, ZeroDivisionError):
        message = "this is not a whole .spacy file. Write it again with spaCy's DocBin."
        raise HardsplitError(message, where=str(path)) from None
    return _choose_mentions(documents, reading, str(path))


def _from_docbin(docbin: DocBin, path: str) -> list[_Decoded]:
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
            if docbin.flags[i].get("has_unknown_spaces") or docbin.flags[i].get(BARE_TOKENS)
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


def _to_document(columns: dict[str, tuple[Any, ...]], **details: Any) -> _Decoded:
    words = columns.pop("ORTH", ())
    mentions: list[Mention] = []
    states = columns.pop("ENT_IOB", ())
    pairs = zip(words, states, strict=False) if MISSING in states else ()
    unset = next((word for word, state in pairs if state == MISSING and word.strip()), None)
    marks = zip(states, columns.pop("ENT_TYPE", ()), strict=False)
    for position, (mark, label) in enumerate(marks):
        if mark == INSIDE and mentions and mentions[-1][1:] == (position, label):
            mentions[-1] = mentions[-1]._replace(end=position + 1)
        elif mark in (BEGIN, INSIDE) and label:
            mentions.append(Mention(position, position + 1, label))
    starts = columns.get("SENT_START", ())
    if 0 not in starts:  # kept only where spaCy does not know some boundaries
        columns.pop("SENT_START", None)
    document = Document(
        words=words,
        mentions=tuple(mentions),
        sentence_starts=(0, *(i for i, mark in enumerate(starts) if mark == 1 and i)),
        attributes=columns,
        annotated=bool(states),
        **details,
    )
    return _Decoded(document, unset)


def _span_groups(doc: Doc) -> Mapping[str, tuple[GroupedSpan, ...]] | None:
    return {
        name: tuple(GroupedSpan(s.start, s.end, s.label_, s.kb_id_, s.id_) for s in spans)
        for name, spans in doc.spans.items()
    } or None


def _choose_group(documents: Sequence[Document], reading: Reading, where: str) -> str | None:
    """The span group that holds the mentions, or None for `doc.ents`."""
    options, group = reading.options, reading.options.span_group
    groups = {name for document in documents for name in document.span_groups or ()}
    if group is None and options.spans_key in groups:
        group = options.spans_key
    if group in groups:
        return group
    if group not in (None, "ents"):
        raise unknown_name("span group", str(group), groups, where=where)
    if group or not groups:
        return None
    if not any(document.mentions for document in documents):
        if SPANS_KEY in groups:
            return SPANS_KEY
        raise HardsplitError(
            "there are no mentions in doc.ents. To read them from doc.spans, name one of "
            f"{', '.join(sorted(groups))} with --span-group.",
            where=where,
        )
    if group_overlaps(documents) and group_holds_ents(documents):
        return SPANS_KEY
    if any({*group_mentions(d, SPANS_KEY)}.difference(d.mentions) for d in documents):
        message = f"read doc.ents, and not the other spans that --span-group {SPANS_KEY} would read"
        reading.repairs.add(message, where)
    return None


def _choose_mentions(decoded: list[_Decoded], reading: Reading, where: str) -> list[Found]:
    options, documents = reading.options, [document for document, _ in decoded]
    group = _choose_group(documents, reading, where)
    is_nested = group == SPANS_KEY and group_overlaps(documents)
    chosen = []
    for document, unset in decoded:
        mentions, annotated = document.mentions, document.annotated
        if group is not None:
            mentions = group_mentions(document, group)
            annotated = group in (document.span_groups or ())
        elif unset is not None and not reading.takes_predictions:
            raise HardsplitError(
                f"spaCy has the entity annotation of {unset!r} as missing, so the annotation is "
                "partial and cannot be gold. If it is whole, say so with doc.ents = doc.ents.",
                where=document.where,
            )
        mentions = tidy_mentions(document.words, mentions, options, reading.repairs, document.where)
        if is_nested:
            document = from_group(document, mentions)
        if (mentions, annotated) != (document.mentions, document.annotated):
            document = replace(document, mentions=mentions, annotated=annotated)
        chosen.append(Found(document, "spacy", why_not_gold="never had its entities set"))
    return chosen
