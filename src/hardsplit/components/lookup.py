"""A baseline that finds only the mentions that it has seen in training."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from hardsplit.components.pieces import on_model_tokens
from hardsplit.components.recognizer import NER_FACTORY, Recognizer

Words = tuple[str, ...]


class LookupRecognizer(Recognizer):
    """Marks the longest training mention at each position, with its most frequent label."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._remember({})

    def _remember(self, mentions: dict[Words, str]) -> None:
        self._mentions = mentions
        self._longest: dict[str, int] = {}
        for words in mentions:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that it has learnt."""
        return tuple(sorted(set(self._mentions.values())))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Learn from all the examples at once."""
        counts: dict[Words, Counter[str]] = defaultdict(Counter)
        for example in get_examples():
            for mention in on_model_tokens(example).ents:
                counts[tuple(token.text for token in mention)][mention.label_] += 1
        # Sorting settles ties whatever the order of the documents.
        self._remember({w: max(sorted(c), key=c.__getitem__) for w, c in counts.items()})

    def find(self, doc: Doc) -> list[Span]:
        """The mentions in `doc`."""
        words = tuple(token.text for token in doc)
        found: list[Span] = []
        for start, word in enumerate(words):
            if found and start < found[-1].end:
                continue
            for end in range(min(start + self._longest.get(word, 0), len(words)), start, -1):
                if label := self._mentions.get(words[start:end]):
                    found.append(Span(doc, start, end, label))
                    break
        return found

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The trained model."""
        return bytes(srsly.msgpack_dumps(sorted(self._mentions.items())))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take over a model that `to_bytes` gave."""
        self._remember({tuple(words): label for words, label in srsly.msgpack_loads(data)})
        return self


@Language.factory("hardsplit_lookup", **NER_FACTORY)
def make_lookup(nlp: Language, name: str) -> LookupRecognizer:
    """The factory of `hardsplit_lookup`."""
    return LookupRecognizer(name)
