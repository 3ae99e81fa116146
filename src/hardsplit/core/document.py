"""A labelled document, light enough to keep ten million tokens in memory."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate, pairwise
from numbers import Number
from operator import add
from typing import Any, NamedTuple

from hardsplit.core.hashing import digest

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han and their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
    "\U00020000-\U0003ffff]"
)


def usual_spaces(words: Sequence[str]) -> bytes:
    """A space after each token, unless the tokens are in a script that is written without."""
    letters = "".join(words)
    if letters.isascii() or not _UNSPACED.search(letters):
        return b"\1" * len(words)
    unspaced = [_UNSPACED.search(word) is not None for word in words]
    foreign = [len(word) > 1 and not own for word, own in zip(words, unspaced, strict=True)]
    if sum(foreign) > sum(unspaced):
        return b"\1" * len(words)
    return bytes([*(left and right for left, right in pairwise(foreign)), False])


class Mention(NamedTuple):
    """A labelled span of tokens.

    :param start: The index of its first token.
    :param end: The index after its last token.
    :param label: Such as "PER".
    """

    start: int
    end: int
    label: str


class GroupedSpan(NamedTuple):
    """A member of a spaCy span group."""

    start: int
    end: int
    label: str
    kb_id: str
    id: str


@dataclass(frozen=True, slots=True)
class Document:
    """The smallest thing that a split moves.

    :param words: Its tokens.
    :param mentions: By their start, an outer one before those inside it. They may overlap.
    :param sentence_starts: The index of each sentence's first token.
    :param spaces: 1 for each token that a space follows, else 0. None if the text is unknown.
    :param meta: Its metadata, as in spaCy's `user_data`.
    :param attributes: A value for each token under names such as LEMMA and MORPH.
    :param span_groups: As in spaCy's `doc.spans`.
    :param cats: As in spaCy's `doc.cats`.
    :param where: Its file and line, for messages.
    :param lines: The line of each sentence, if they are known and there are several.
    :param annotated: False if nobody has labelled it, so that it is not gold.
    """

    words: tuple[str, ...]
    mentions: tuple[Mention, ...] = ()
    sentence_starts: tuple[int, ...] = (0,)
    spaces: bytes | None = None
    meta: Mapping[Any, Any] = field(default_factory=dict)
    attributes: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    span_groups: Mapping[str, tuple[GroupedSpan, ...]] | None = None
    cats: Mapping[str, float] | None = None
    where: str = field(default="", compare=False)
    lines: tuple[int, ...] = field(default=(), compare=False, repr=False)
    annotated: bool = field(default=True, compare=False, repr=False)
    _digest: str = field(default="", init=False, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def digest(self) -> str:
        """A hash of all that a model could learn from, computed once."""
        if not self._digest:
            tokens = self.words, self.spaces and self.spaces.hex(), self.attributes
            labels = self.mentions, self.sentence_starts, self.span_groups, self.cats
            object.__setattr__(self, "_digest", digest(*tokens, *labels))
        return self._digest

    def sentences(self) -> Iterator[tuple[int, int]]:
        """The start and end of each sentence."""
        return pairwise((*self.sentence_starts, len(self.words)))

    def place(self, sentence: int) -> str:
        """The file and line of a sentence, or of the document and the sentence's number.

        :param sentence: Which one, counted from 0.
        """
        if len(self.lines) == len(self.sentence_starts):
            return f"{self.where.rpartition(':')[0]}:{self.lines[sentence]}"
        return f"{self.where}, sentence {sentence + 1}" if sentence else self.where

    def surface(self, mention: Mention) -> str:
        """A mention's tokens with a space between each two.

        :param mention: One of this document's.
        """
        return " ".join(self.words[mention.start : mention.end])

    def names(self) -> list[str]:
        """The lower-cased text of each mention."""
        return [self.surface(m).lower() for m in self.mentions if m.start < m.end]

    def identity(self, mention: Mention) -> tuple[str, str]:
        """A mention's text and label. It is *seen* if a training mention has the same.

        :param mention: One of this document's.
        """
        return self.surface(mention), mention.label

    def trailing_spaces(self) -> bytes:
        """The spacing, or where it is unknown, the usual one for the tokens' script."""
        return usual_spaces(self.words) if self.spaces is None else self.spaces

    def offsets(self) -> list[int]:
        """Where each token starts in the text, and where the text ends."""
        widths = map(add, map(len, self.words), self.trailing_spaces())
        return list(accumulate(widths, initial=0))

    def text(self, start: int = 0, end: int | None = None) -> str:
        """The text of a stretch of tokens, with their spacing.

        :param start: The first token.
        :param end: The token after the last. By default, the end of the document.
        """
        tokens = zip(self.words[start:end], self.trailing_spaces()[start:end], strict=True)
        return "".join(word + " " * space for word, space in tokens)

    def named_meta(self) -> dict[str, Any]:
        """The metadata that has a name: plain keys, Doc extensions and a nested "meta"."""
        named: dict[str, Any] = {}
        for key, value in self.meta.items():
            if key == "meta" and isinstance(value, dict):
                named |= {str(name): member for name, member in value.items()}
            elif isinstance(key, str):
                named[key] = value
            elif isinstance(key, tuple) and key[:1] == ("._.",) and key[2:] == (None, None):
                named[key[1]] = value
        return named

    def fields(self) -> dict[str, str]:
        """The metadata that splitters can use, as text under lower-case names."""
        return {
            name.strip().casefold(): text
            for name, value in self.named_meta().items()
            if isinstance(value, str | Number | date) and (text := str(value).strip())
        }
