"""A linear-chain tagger on python-crfsuite (Okazaki 2007), as a spaCy component."""

import ctypes
import random
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import pycrfsuite
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from hardsplit.components.crf_features import token_features
from hardsplit.components.pieces import on_model_tokens, piece_bounds
from hardsplit.components.recognizer import NER_FACTORY, Recognizer
from hardsplit.core.document import Mention
from hardsplit.core.tags import decode_tags, encode_tags


class CrfRecognizer(Recognizer):
    """Tags whole documents. `algorithm` and `params` are crfsuite's own."""

    def __init__(
        self, name: str, *, algorithm: str, params: dict[str, Any], piece_length: int
    ) -> None:
        self.name = name
        self._algorithm, self._params, self._piece_length = algorithm, params, piece_length
        self.from_bytes(b"")

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that it has learnt."""
        tags = self._tagger.labels() if self._model else []
        return tuple(sorted({tag[2:] for tag in tags if tag != "O"}))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Learn from all the examples at once."""
        trainer = pycrfsuite.Trainer(self._algorithm, self._params, verbose=False)
        for example in get_examples():
            doc = on_model_tokens(example)
            if not doc.has_annotation("ENT_IOB"):
                continue
            features = token_features([token.text for token in doc])
            tags = encode_tags((Mention(s.start, s.end, s.label_) for s in doc.ents), len(doc))
            # Online training updates once a sequence, so short ones teach more in a pass.
            for start, end in piece_bounds(doc, self._piece_length):
                trainer.append(features[start:end], tags[start:end])
        # crfsuite shuffles with C's rand(), whose state would depend on earlier trainings.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(random.getrandbits(31))
        with TemporaryDirectory() as folder:
            trainer.train(str(Path(folder) / "model"))
            self.from_bytes((Path(folder) / "model").read_bytes())

    def find(self, doc: Doc) -> list[Span]:
        """The mentions in `doc`."""
        if not self._model:
            raise ValueError(f"The component '{self.name}' is untrained. Call nlp.initialize().")
        tags = self._tagger.tag(token_features([token.text for token in doc]))
        return [Span(doc, *mention) for mention in decode_tags(tags, lambda _: self.name)]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The trained model."""
        return self._model

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take over a model that `to_bytes` gave."""
        self._model, self._tagger = data, pycrfsuite.Tagger()  # the tagger reads `data` in place
        if data:
            self._tagger.open_inmemory(data)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tagger"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.from_bytes(self._model)


@Language.factory(
    "hardsplit_crf",
    default_config={"algorithm": "pa", "params": {"max_iterations": 6}, "piece_length": 20},
    **NER_FACTORY,
)
def make_crf(
    nlp: Language, name: str, algorithm: str, params: dict[str, Any], piece_length: int
) -> CrfRecognizer:
    """The factory of `hardsplit_crf`. It trains on pieces of at most `piece_length` tokens."""
    return CrfRecognizer(name, algorithm=algorithm, params=params, piece_length=piece_length)
