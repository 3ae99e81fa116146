"""Write documents as JSONL with both character spans and Hugging Face's tokens and tags."""

from typing import Any

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.tags import encode_tags
from hardsplit.formats.records.reader import WRITTEN_ATTRIBUTES
from hardsplit.store.atomic import json_bytes


def jsonl_bytes(corpus: Corpus) -> bytes:
    """A file with a line for each document."""
    return b"".join(json_bytes(_to_record(document)) for document in corpus)


def _to_record(document: Document) -> dict[str, Any]:
    words, offsets = document.words, document.offsets()
    record = {
        "text": " ".join(words) if document.spaces is None else document.text(),
        "spans": [
            {"start": offsets[start], "end": offsets[end - 1] + len(words[end - 1]), "label": label}
            for start, end, label in document.mentions
        ],
        "tokens": words,
        "ner_tags": encode_tags(document.mentions, len(document)),
        "sentence_starts": document.sentence_starts,
        "spaces_known": document.spaces is not None,
        "meta": document.named_meta(),
    }
    attributes = {n: values for n, values in document.attributes.items() if n in WRITTEN_ATTRIBUTES}
    return record | ({"token_attributes": attributes} if attributes else {})
