"""A spaCy pipeline as a model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from hardsplit.core.outputs import Outputs, outputs_of
from hardsplit.learners.backend import backend
from hardsplit.learners.protocols import Text, TextSpan
from hardsplit.learners.vectors import map_vectors
from hardsplit.speedups.pipeline import speed_up


@dataclass(frozen=True)
class SpacyModel:
    """Predicts as `spacy evaluate` does: with its own tokenizer, unless the corpus has no text."""

    nlp: Language

    @property
    def labels(self) -> set[str]:
        """The labels of the components whose mentions count."""
        components = outputs_of(self.nlp).components
        return {label for pipe in components for label in getattr(pipe, "labels", ())}

    @property
    def version(self) -> str:
        """The name and version in its `meta.json`."""
        return "{lang}_{name} {version}".format_map(self.nlp.meta)

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The mentions of each text."""
        nlp = self.nlp
        # spaCy's limit guards the memory of its parser; the readers have their own.
        nlp.max_length = max([nlp.max_length, *(len(each.text) for each in texts)])
        docs = (
            Doc(nlp.vocab, words=list(each.words)) if each.words else each.text for each in texts
        )
        outputs = outputs_of(nlp)
        return [_mentions(doc, outputs) for doc in nlp.pipe(docs)]


def _mentions(doc: Doc, outputs: Outputs) -> list[TextSpan]:
    """Each once, with the probability that a span categorizer gives it."""
    found: dict[tuple[int, int, str], float | None] = {}
    for group in (doc.spans[key] for key in outputs.keys if key in doc.spans):
        scores = np.ravel(group.attrs.get("scores", ())).tolist()
        for number, span in enumerate(group):
            if span.label_ and len(span):
                score = scores[number] if len(scores) == len(group) else None
                found[span.start_char, span.end_char, span.label_] = score
    for span in doc.ents if outputs.ents else ():
        found.setdefault((span.start_char, span.end_char, span.label_), None)
    return [TextSpan(*span, found[span]) for span in sorted(found)]


@contextmanager
def load_pipeline(
    name_or_path: str | Path, *, gpu: int = -1, speedups: bool = True, like: Language | None = None
) -> Iterator[Language]:
    """Load a pipeline for prediction on the backend that training uses.

    It takes over the vocabulary and the tokenizer of `like`, which must be the same as its own.
    """
    with backend(gpu, fastest=speedups):
        if like is not None:
            nlp = spacy.load(name_or_path, vocab=like.vocab, exclude=["vocab", "tokenizer"])
            nlp.tokenizer = like.tokenizer
        else:
            nlp = spacy.load(name_or_path, exclude=["vectors"] if speedups else [])
            if speedups and nlp.path is not None:
                map_vectors(nlp, nlp.path)
        if speedups and gpu < 0:
            speed_up(nlp)
        yield nlp
