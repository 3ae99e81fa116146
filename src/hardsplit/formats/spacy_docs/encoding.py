"""Documents to `Doc`s and `.spacy` files."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.attrs import IDS
from spacy.strings import StringStore
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from hardsplit.core.corpus import Corpus, number_values
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.overlaps import SPANS_KEY
from hardsplit.formats.columns.conllu import as_features
from hardsplit.formats.spacy_docs.span_groups import for_spacy

MISSING, INSIDE, OUTSIDE, BEGIN = range(4)  # the values of ENT_IOB
NUMERIC_ATTRIBUTES = ("HEAD", "SENT_START")
BARE_TOKENS = "hardsplit_bare_tokens"
_ALWAYS_WRITTEN = ("ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START")


def to_docs(
    documents: Sequence[Document], vocab: Vocab, *, as_spans: bool = False
) -> Iterator[Doc]:
    """A `Doc` for each document, with all its annotations.

    With `as_spans`, or if mentions overlap anywhere, each has its mentions in `doc.spans["sc"]`.
    """
    as_spans = as_spans or Corpus(documents).has_overlaps
    return _to_docs([for_spacy(document, as_spans=as_spans) for document in documents], vocab)


def _to_docs(documents: Sequence[Document], vocab: Vocab) -> Iterator[Doc]:
    names = _attribute_names(documents)
    for document, array in zip(documents, _arrays(documents, names, vocab.strings), strict=True):
        spaces = list(map(bool, document.trailing_spaces()))
        doc = Doc(vocab, words=list(document.words), spaces=spaces)
        doc.has_unknown_spaces = document.spaces is None
        doc.from_array(names, array)  # type: ignore[arg-type]
        doc.user_data.update({key: copy(value) for key, value in document.meta.items()})
        doc.cats = dict(document.cats or {})
        for name, spans in (document.span_groups or {}).items():
            doc.spans[name] = [
                Span(doc, span.start, span.end, span.label, kb_id=span.kb_id, span_id=span.id)
                for span in spans
            ]
        yield doc


def docbin_bytes(corpus: Corpus, *, metadata: bool = True) -> bytes:
    """A `.spacy` file. spaCy keeps the tokens of documents whose spacing is unknown.

    spaCy would also put a space after each of them. So a user's file, which has `metadata`, gives
    the spacing of a script without spaces as known, with a flag that only hardsplit reads.
    Without `metadata` the file is for training, so its "sc" can only be the mentions.
    """
    has_group = not metadata and any(SPANS_KEY in (d.span_groups or ()) for d in corpus)
    as_spans = corpus.has_overlaps or has_group
    documents = [for_spacy(d, as_spans=as_spans, own_ents=metadata) for d in corpus]
    docbin = DocBin(_attribute_names(documents), store_user_data=True)
    strings = StringStore()
    names = stored_attributes(docbin)
    docbin.tokens = _arrays(documents, names, strings)
    vocab, packer = Vocab(), srsly.msgpack.Packer(use_bin_type=True)
    for document in documents:
        spaces, flags = document.trailing_spaces(), {"has_unknown_spaces": document.spaces is None}
        if metadata and document.spaces is None and 0 in spaces:
            flags = {"has_unknown_spaces": False, BARE_TOKENS: True}
        docbin.spaces.append(np.frombuffer(spaces, bool)[:, None])
        docbin.flags.append(flags)
        docbin.cats.append(dict(document.cats or {}))
        docbin.user_data.append(_packed_meta(document, packer) if metadata else None)
        groups = next(_to_docs([document], vocab)).spans.to_bytes() if document.span_groups else b""
        docbin.span_groups.append(groups)
    docbin.strings = {*strings, *vocab.strings}
    return docbin.to_bytes()


def stored_attributes(docbin: DocBin) -> list[str]:
    """The names of a `DocBin`'s columns, in order."""
    names = {number: name for name, number in IDS.items()}
    return [names[attribute] for attribute in docbin.attrs]


def _packed_meta(document: Document, packer: Any) -> bytes | None:
    try:
        return bytes(packer.pack(document.meta)) if document.meta else None
    except (TypeError, ValueError, OverflowError) as error:
        message = f"its metadata cannot be stored in a .spacy file ({error}). Write it as text."
        raise HardsplitError(message, where=document.where) from None


def _attribute_names(documents: Sequence[Document]) -> list[str]:
    names = {name for document in documents for name in document.attributes}
    return [*_ALWAYS_WRITTEN, *sorted(names.difference(_ALWAYS_WRITTEN))]


def _arrays(
    documents: Sequence[Document], names: Sequence[str], strings: StringStore
) -> list[NDArray[np.uint64]]:
    """Each document's tokens × attributes array."""
    offsets = list(accumulate(map(len, documents), initial=0))
    table = np.zeros((offsets[-1], len(names)), np.uint64)
    column = dict(zip(names, table.T, strict=True))
    for name in names:
        if name in ("ENT_IOB", "ENT_TYPE", *NUMERIC_ATTRIBUTES):
            continue
        rows = (
            d.words if name == "ORTH" else d.attributes.get(name, [""] * len(d)) for d in documents
        )
        ids, values = number_values(chain.from_iterable(rows))
        values = [*map(as_features, values)] if name == "MORPH" else values
        column[name][:] = np.array([*map(strings.add, values)], np.uint64)[ids]
    column["ENT_IOB"][:] = OUTSIDE
    column["SENT_START"].view(np.int64)[:] = -1
    for offset, document in zip(offsets, documents, strict=False):
        if not (document.annotated or document.mentions):
            column["ENT_IOB"][offset : offset + len(document)] = MISSING
        for start, end, label in document.mentions:
            column["ENT_IOB"][offset + start : offset + end] = INSIDE
            column["ENT_IOB"][offset + start] = BEGIN
            column["ENT_TYPE"][offset + start : offset + end] = strings.add(label)
        for name in NUMERIC_ATTRIBUTES:
            if name in document.attributes:
                numbers = document.attributes[name]
                column[name].view(np.int64)[offset : offset + len(document)] = numbers
        for start in document.sentence_starts if document.words else ():
            column["SENT_START"][offset + start] = 1
    return [table[start:end] for start, end in pairwise(offsets)]
