"""Give the user's records back as they were, or say what another format cannot hold."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from hardsplit.core.corpus import Corpus, Original
from hardsplit.core.document import Document
from hardsplit.core.joining import join_documents
from hardsplit.core.overlaps import SPANS_KEY

_ATTRIBUTE_NAMES = {
    "LEMMA": "lemmas",
    "POS": "parts of speech",
    "TAG": "parts of speech",
    "MORPH": "morphological features",
    "HEAD": "the dependency parse",
    "DEP": "the dependency parse",
    "ENT_KB_ID": "kb_id",
    "ENT_ID": "the mentions' ids",
}


def join_originals(originals: Sequence[Original], documents: Sequence[Document]) -> Original:
    """The original of several documents that are put end to end."""
    if len(originals) == 1 or not any(each.texts or each.attributes for each in originals):
        return originals[0]
    pairs = zip(documents, originals, strict=True)
    joined = join_documents([Document(d.words, attributes=own.attributes) for d, own in pairs])
    return replace(
        originals[0],
        texts=tuple(chain.from_iterable(each.texts for each in originals)),
        attributes=joined.attributes,
        cats=None,
        rest=tuple(dict.fromkeys(chain.from_iterable(each.rest for each in originals))),
    )


def with_annotations(corpus: Corpus) -> Corpus:
    """The corpus with those annotations in its documents that were kept only to be written."""
    if not any(each.attributes or each.cats for each in corpus.as_read):
        return corpus
    documents = [
        replace(d, attributes={**d.attributes, **own.attributes}, cats=d.cats or own.cats)
        for d, own in zip(corpus, corpus.as_read, strict=True)
    ]
    as_read = [replace(own, attributes={}, cats=None) for own in corpus.as_read]
    return replace(corpus, documents=documents, as_read=as_read)


def can_give_back(corpus: Corpus, suffix: str) -> bool:
    """Whether all documents came in one format, and that is the one for such a file."""
    forms = {(suffix in own.suffixes, own.layout, own.frame) for own in corpus.as_read}
    if suffix == ".jsonl":  # a record a line, whatever stood around them
        forms = {(fits, layout, None) for fits, layout, _ in forms}
    return len(forms) == 1 and forms.pop()[0]


def original_bytes(corpus: Corpus, suffix: str) -> bytes:
    """A file of the records or lines that were read."""
    texts = [text for own in corpus.as_read for text in own.texts]
    frame = corpus.as_read[0].frame if texts else None
    if suffix == ".jsonl":
        return "".join(text + "\n" for text in texts).encode()
    if suffix == ".json":
        opening, closing = frame or ("[\n", "\n]\n")
        return (opening + ",\n".join(texts) + closing).encode()
    return "".join([frame[0] if frame else "", *texts]).encode()


def contents(corpus: Corpus) -> set[str]:
    """In words, all that the corpus holds beside its tokens and mentions."""
    held = {name for own in corpus.as_read for name in own.rest}
    for document in with_annotations(corpus):
        held.update(filter(None, map(_ATTRIBUTE_NAMES.get, document.attributes)))
        plain = len(document.fields()) if document.meta else 0
        values = [v for v in document.meta.values() if v not in (None, "", [], {}, ())]
        groups = dict(document.span_groups or {})
        is_mentions = {span[:3] for span in groups.get(SPANS_KEY, ())} == {*document.mentions}
        spans = groups.pop(SPANS_KEY, ()) if is_mentions else ()
        extras = {
            "kb_id": any(span.kb_id for span in spans),
            "the mentions' ids": any(span.id for span in spans),
            f'the other spans in doc.spans["{SPANS_KEY}"]': corpus.has_overlaps
            and SPANS_KEY in groups,
            "spacing": document.spaces is not None,
            "that a text was not annotated": not document.annotated,
            "cats": document.cats,
            "span groups": groups,
            "metadata": plain,
            "lists and objects in the metadata": any(
                isinstance(value, dict | list | tuple) for value in values
            ),
        }
        held.update(name for name, value in extras.items() if value)
    return held
