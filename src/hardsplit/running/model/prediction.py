"""Predict with a spaCy pipeline, on gold tokens and nothing else."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from hardsplit.core.document import Document, Mention
from hardsplit.scoring.counts import Predictions


def predict_mentions(nlp: Language, documents: Sequence[Document]) -> Predictions:
    """A pipeline would hand gold mentions back as its own, so it gets bare words."""
    docs = (
        Doc(nlp.vocab, words=list(d.words), spaces=list(map(bool, d.trailing_spaces())))
        for d in documents
    )
    return [_mentions(doc, d) for doc, d in zip(nlp.pipe(docs), documents, strict=True)]


def _mentions(doc: Doc, document: Document) -> list[Mention]:
    if len(doc) == len(document):
        return [Mention(span.start, span.end, span.label_) for span in doc.ents]
    # A component has merged or split tokens.
    starts = document.offsets()
    return [
        Mention(bisect_right(starts, s.start_char) - 1, bisect_left(starts, s.end_char), s.label_)
        for s in doc.ents
    ]
