"""Documents as arrays over their tokens, and the features that the reference taggers see."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, groupby
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.corpus import Floats, Indices, number_values
from hardsplit.core.document import Document, Mention

_DIGIT = re.compile(r"\d")
_SENTENCE_ENDS = frozenset(".!?。")


class Tokens:
    """Documents end to end. A span of them is a row of start, end and label number."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._ids, self._words = number_values(chain.from_iterable(d.words for d in documents))
        self.offsets = np.cumsum([0, *map(len, documents)])
        self.is_start = np.zeros(len(self._ids), bool)  # of a sentence that the corpus marks
        placed = zip(self.offsets.tolist(), documents, strict=False)
        self.is_start[[offset + s for offset, d in placed for s in d.sentence_starts]] = True

    def __len__(self) -> int:
        return len(self._ids)

    def hashed(self, describe: Callable[[str], str]) -> Indices:
        """A number for each token's description, which is the same in every text."""
        hashes = (crc32(describe(word).encode(errors="replace")) for word in self._words)
        return 1 + np.fromiter(hashes, np.intp)[self._ids]

    def where(self, test: Callable[[str], bool]) -> NDArray[np.bool_]:
        """Which tokens pass a test."""
        return np.fromiter(map(test, self._words), bool)[self._ids]

    @cached_property
    def word(self) -> Indices:
        """Hashes of the lower-cased words, with all digits alike."""
        return self.hashed(lambda word: _DIGIT.sub("0", word.lower()))

    @cached_property
    def lower(self) -> Indices:
        """The same words, numbered from 0."""
        return np.unique(self.word, return_inverse=True)[1]

    @cached_property
    def capital_shares(self) -> Floats:
        """How often each token's word has a capital inside other sentences, or NaN."""
        return self.share_of_word(self.is_capitalised, ~self.is_first)

    @cached_property
    def is_capitalised(self) -> NDArray[np.bool_]:
        """Which tokens start with a capital."""
        return self.where(lambda word: word[0].isupper())

    @cached_property
    def is_first(self) -> NDArray[np.bool_]:
        """Which tokens seem to open a sentence, also where the corpus marks none."""
        return self.is_start | np.roll(self.where(_SENTENCE_ENDS.__contains__), 1)

    @cached_property
    def sentence(self) -> Indices:
        """The number of each token's sentence, by `is_first`."""
        return np.cumsum(self.is_first) - 1

    def shifted(self, values: Indices, by: int) -> Indices:
        """The value of the token so many places on, or 0 outside the sentence."""
        places = np.arange(len(self)) + by
        inside = places.clip(0, len(self) - 1)
        return np.where(
            (inside == places) & (self.sentence[inside] == self.sentence), values[inside], 0
        )

    def spans(
        self, first: int, mentions: Sequence[Sequence[Mention]], labels: Sequence[str]
    ) -> Indices:
        """The mentions of the documents from number `first` on, as spans."""
        numbers = {label: number for number, label in enumerate(labels)}
        rows = [
            (offset + start, offset + end, numbers[label])
            for offset, own in zip(self.offsets[first:].tolist(), mentions, strict=False)
            for start, end, label in own
        ]
        return np.array(rows, np.intp).reshape(-1, 3)

    def share_of_word(self, flags: NDArray[np.bool_], among: NDArray[np.bool_]) -> Floats:
        """For each token: how often its word's *other* uses `among` some have a flag; else NaN."""
        counts = (np.bincount(self.lower, own)[self.lower] - own for own in (flags & among, among))
        flagged, uses = counts
        return np.where(uses > 0, flagged / np.maximum(uses, 1), np.nan)


def feature_groups(tokens: Tokens, capitals: Floats) -> dict[str, list[Indices]]:
    """Categorical features of each token, by what they describe. `capitals` are shares."""
    word, at = tokens.word, tokens.shifted
    shape = tokens.hashed(_shape)
    # How the word is written elsewhere says much about a capital at the start of a sentence.
    habit = np.digitize(np.nan_to_num(capitals, nan=-1), [0, 0.05, 0.5, 0.95])
    counts = (np.bincount(tokens.sentence, own) for own in (tokens.is_capitalised, None))
    headline = np.digitize(np.divide(*counts), [0.01, 0.3, 0.6])[tokens.sentence]
    before, after = at(shape, -1), at(shape, 1)
    return {
        "word": [word, both(word, shape), both(at(word, -1), word), both(word, at(word, 1))],
        "letters": [
            *(tokens.hashed(lambda w, n=n: w.lower()[:n]) for n in (2, 3, 4)),  # type: ignore[misc]
            *(tokens.hashed(lambda w, n=n: w.lower()[-n:]) for n in (2, 3, 4)),  # type: ignore[misc]
        ],
        "shape": [
            shape,
            both(shape, headline),
            both(both(shape, habit), tokens.is_first),
            both(before, shape),
            both(shape, after),
            both(both(before, shape), after),
            both(both(at(shape, -2), before), shape),
            both(both(shape, after), at(shape, 2)),
            both(shape, at(habit + 1, -1)),
            both(shape, at(habit + 1, 1)),
        ],
        "context": [
            *(at(word, by) for by in (-2, -1, 1, 2)),
            both(at(word, -1), shape),
            both(at(word, 1), shape),
        ],
    }


def both(first: Indices, second: NDArray[np.intp] | NDArray[np.bool_]) -> Indices:
    """A hash of two features. The product may overflow, which does no harm."""
    return first * 0x5851F42D4C957F2D + second


def _shape(word: str) -> str:
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return "".join(kind * min(2, len([*run])) for kind, run in groupby(kinds))[:6]
