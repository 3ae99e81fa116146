"""A spaCy pipeline as a model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from hardsplit.learners.backend import backend
from hardsplit.learners.protocols import Text, TextSpan
from hardsplit.learners.speedups.pipeline import limit_batch_size
from hardsplit.learners.vectors import map_vectors


@dataclass(frozen=True)
class SpacyModel:
    """Predicts as `spacy evaluate` does: with its own tokenizer, unless the corpus has no text."""

    nlp: Language

    @property
    def labels(self) -> set[str]:
        """The labels of the components that set `doc.ents`."""
        return {
            label
            for name, pipe in self.nlp.pipeline
            if "doc.ents" in self.nlp.get_pipe_meta(name).assigns
            for label in getattr(pipe, "labels", ())
        }

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The mentions of each text."""
        nlp = self.nlp
        # spaCy's limit guards the memory of its parser; the readers have their own.
        nlp.max_length = max([nlp.max_length, *(len(each.text) for each in texts)])
        docs = (
            Doc(nlp.vocab, words=list(each.words)) if each.words else each.text for each in texts
        )
        return [
            [TextSpan(span.start_char, span.end_char, span.label_) for span in doc.ents]
            for doc in nlp.pipe(docs)
        ]


@contextmanager
def load_pipeline(
    name_or_path: str | Path, *, gpu: int = -1, speedups: bool = True
) -> Iterator[Language]:
    """Load a pipeline for prediction on the backend that training uses."""
    with backend(gpu, fastest=speedups):
        nlp = spacy.load(name_or_path, exclude=["vectors"] if speedups else [])
        if speedups and nlp.path is not None:
            map_vectors(nlp, nlp.path)
        if speedups and gpu < 0:
            limit_batch_size(nlp)
        yield nlp
