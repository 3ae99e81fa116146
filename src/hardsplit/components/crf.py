"""A linear-chain tagger as a spaCy component, with the algorithms of crfsuite (Okazaki 2007)."""

import ctypes
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from zlib import crc32

import numpy as np
import pycrfsuite
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from hardsplit.components.crf_features import token_features
from hardsplit.components.pieces import on_model_tokens, piece_bounds
from hardsplit.components.recognizer import NER_FACTORY, Recognizer
from hardsplit.core.document import Mention
from hardsplit.core.tags import decode_tags, encode_tags

_CRFSUITE_MARK = b"lCRF"  # at the start of its models
# The trials of an audit share most documents, so the features of training text are kept.
_known_features: dict[bytes, Any] = {}
_KEPT_TRAINING_SETS = 5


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
        return tuple(sorted({tag[2:] for tag in self._tags if tag != "O"}))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Learn from all the examples at once."""
        docs = (doc for doc in map(on_model_tokens, get_examples()) if len(doc))
        annotated = (doc for doc in docs if doc.has_annotation("ENT_IOB"))
        is_plain_pa = self._algorithm == "pa" and [*self._params] == ["max_iterations"]
        is_plain_pa = is_plain_pa and int(self._params["max_iterations"]) > 0
        train = self._train_compiled if is_plain_pa else self._train_crfsuite
        self.from_bytes(train(annotated))

    def _train_compiled(self, docs: Iterator[Doc]) -> bytes:
        from hardsplit.components.linear_chain import Features, LinearChain

        features, tags, ends = [], list[str](), list[int]()
        for doc in docs:
            features.append(_hashed_features(doc, keep=True))
            ends += (len(tags) + end for _, end in piece_bounds(doc, self._piece_length))
            tags += _gold_tags(doc)
        if sum(len(own.counts) for own in _known_features.values()) > _KEPT_TRAINING_SETS * len(
            tags
        ):
            _known_features.clear()
        if not tags:
            return b""
        joined = Features(*map(np.concatenate, zip(*features, strict=True)))
        passes, seed = int(self._params["max_iterations"]), random.getrandbits(31)
        return LinearChain.fit(joined, tags, np.array(ends), passes, seed).to_bytes()

    def _train_crfsuite(self, docs: Iterator[Doc]) -> bytes:
        trainer = pycrfsuite.Trainer(self._algorithm, self._params, verbose=False)
        for doc in docs:
            features, tags = _named_features(doc), _gold_tags(doc)
            for start, end in piece_bounds(doc, self._piece_length):
                trainer.append(features[start:end], tags[start:end])
        # crfsuite shuffles with C's rand(), whose state would depend on earlier trainings.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(random.getrandbits(31))
        with TemporaryDirectory() as folder:
            trainer.train(str(Path(folder) / "model"))
            return (Path(folder) / "model").read_bytes()

    def find(self, doc: Doc) -> list[Span]:
        """The mentions in `doc`."""
        if not self._model:
            raise ValueError(f"The component '{self.name}' is untrained. Call nlp.initialize().")
        tags = self._tagger.tag(self._features(doc))
        return [Span(doc, *mention) for mention in decode_tags(tags, lambda _: self.name)]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The trained model."""
        return self._model

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take over a model that `to_bytes` gave."""
        self._model, self._tags = data, list[str]()
        self._features: Callable[[Doc], Any]
        if data.startswith(_CRFSUITE_MARK):
            self._tagger, self._features = pycrfsuite.Tagger(), _named_features
            self._tagger.open_inmemory(data)  # which reads `data` in place
            self._tags = self._tagger.labels()
        elif data:
            from hardsplit.components.linear_chain import LinearChain

            self._tagger, self._features = LinearChain.from_bytes(data), _hashed_features
            self._tags = list(self._tagger.tags)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tagger"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.from_bytes(self._model)


def _gold_tags(doc: Doc) -> list[str]:
    return encode_tags((Mention(s.start, s.end, s.label_) for s in doc.ents), len(doc))


def _named_features(doc: Doc) -> list[list[bytes]]:
    return token_features([token.text for token in doc])


def _hashed_features(doc: Doc, *, keep: bool = False) -> Any:
    from hardsplit.components.linear_chain import Features

    words = doc.to_array("ORTH").tobytes()
    if (features := _known_features.get(words)) is None:
        names = _named_features(doc)
        keys = np.fromiter(map(crc32, chain.from_iterable(names)), np.uint32)
        features = Features(keys, np.fromiter(map(len, names), np.uint8))
        if keep:
            _known_features[words] = features
    return features


@Language.factory(
    "hardsplit_crf",
    default_config={"algorithm": "pa", "params": {"max_iterations": 6}, "piece_length": 20},
    **NER_FACTORY,
)
def make_crf(
    nlp: Language, name: str, algorithm: str, params: dict[str, Any], piece_length: int
) -> CrfRecognizer:
    """The factory of `hardsplit_crf`. It trains on pieces of at most `piece_length` tokens.

    Online training updates once a sequence, so short ones teach more in a pass.
    """
    return CrfRecognizer(name, algorithm=algorithm, params=params, piece_length=piece_length)
