"""Write documents as JSONL with both character spans and Hugging Face's tokens and tags."""

from typing import Any

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.overlaps import SPANS_KEY, longest
from hardsplit.core.tags import encode_tags
from hardsplit.formats.records.documents import WRITTEN_ATTRIBUTES
from hardsplit.store.atomic import json_bytes


def jsonl_bytes(corpus: Corpus) -> bytes:
    """A file with a line for each document. It has no tags if mentions overlap anywhere."""
    return b"".join(json_bytes(_to_record(d, with_tags=not corpus.has_overlaps)) for d in corpus)


def json_list_bytes(corpus: Corpus) -> bytes:
    """A file with one list of the same records."""
    return b"[\n" + b",\n".join(jsonl_bytes(corpus).splitlines()) + b"\n]\n"


def _to_record(document: Document, *, with_tags: bool) -> dict[str, Any]:
    words, offsets, text = document.words, document.offsets(), document.text()
    links = _links(document)
    spans = [
        {"start": offsets[start], "end": offsets[end - 1] + len(words[end - 1]), "label": label}
        | ({"kb_id": link} if (link := links.get((start, end, label))) else {})
        for start, end, label in document.mentions
    ]
    attributes = {n: values for n, values in document.attributes.items() if n in WRITTEN_ATTRIBUTES}
    is_labelled = document.annotated or bool(spans)
    record = {
        "text": text[: offsets[-2] + len(words[-1])] if document.spaces is None and words else text,
        "spans": spans if is_labelled else None,
        "tokens": words,
        "ner_tags": encode_tags(document.mentions, len(document))
        if is_labelled and with_tags
        else None,
        "sentence_starts": document.sentence_starts,
        "spaces_known": document.spaces is not None,
        "meta": document.named_meta(),
        "cats": document.cats,
        "token_attributes": attributes or None,
    }
    return {key: value for key, value in record.items() if value is not None}


def _links(document: Document) -> dict[tuple[int, int, str], str]:
    """The mentions' ids in a knowledge base. A token has room only for that of its longest."""
    spans = (document.span_groups or {}).get(SPANS_KEY, ())
    links = {span[:3]: span.kb_id for span in spans if span.kb_id}
    if of_tokens := document.attributes.get("ENT_KB_ID"):
        for mention in longest(document.mentions):
            links.setdefault(mention, of_tokens[mention.start])
    return links
