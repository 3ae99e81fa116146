"""What the components that learn in `initialize`, without gradients, have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example

NER_FACTORY: dict[str, Any] = {
    "assigns": ["doc.ents", "token.ent_iob", "token.ent_type"],
    "default_score_weights": {"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
}


class Recognizer(ABC):
    """A pipeline component that sets `doc.ents` and is scored like spaCy's `ner`."""

    @abstractmethod
    def find(self, doc: Doc) -> list[Span]:
        """The mentions in `doc`, in order and without overlaps."""

    @abstractmethod
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The trained model."""

    @abstractmethod
    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take over a model that `to_bytes` gave."""

    def __call__(self, doc: Doc) -> Doc:
        """Set `doc.ents`."""
        # Like `ner`, leave in place what an earlier component found.
        earlier = list(doc.ents)
        taken = {token.i for mention in earlier for token in mention}
        found = [span for span in self.find(doc) if taken.isdisjoint(range(span.start, span.end))]
        doc.set_ents(earlier + found)
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Precision, recall and F, under the keys of spaCy's `ner`."""
        return get_ner_prf(examples)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model in the folder `path`."""
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "model").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_disk` saved."""
        return self.from_bytes((Path(path) / "model").read_bytes())
