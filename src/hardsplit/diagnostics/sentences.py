"""A corpus's sentences, each with its place, for the checks that list what they find."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from typing_extensions import TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention

_CONTEXT = 25  # tokens shown on each side, in a long sentence


class Quote(TypedDict):
    """A sentence as the corpus labels it."""

    where: str
    part: str | None  # of the standard split
    text: str  # with each mention as [text|LABEL]


class Sentence(NamedTuple):
    """Its mentions count from its own first token."""

    words: tuple[str, ...]
    mentions: tuple[Mention, ...]
    document: Document
    number: int  # in the document
    row: int  # of the document in the corpus
    part: str | None

    def shown(self, start: int, end: int) -> str:
        """The text of some of its tokens."""
        offset = self.document.sentence_starts[self.number]
        return self.document.text(offset + start, offset + end).strip()

    def quote(self, focus: int = 0) -> Quote:
        """A long sentence is cut to the tokens around `focus`."""
        first = max(0, focus - _CONTEXT)
        last = min(len(self.words), first + 2 * _CONTEXT)
        offset = self.document.sentence_starts[self.number]
        spaces = self.document.trailing_spaces()[offset + first : offset + last]
        words = list(self.words[first:last])
        for start, end, label in reversed(self.mentions):  # an inner one closes first
            if first < end and start < last:
                words[max(start, first) - first] = "[" + words[max(start, first) - first]
                words[min(end, last) - first - 1] += f"|{label}]"
        text = "".join(word + " " * space for word, space in zip(words, spaces, strict=True))
        text = "… " * (first > 0) + " ".join(text.split()) + " …" * (last < len(self.words))
        return {"where": self.document.place(self.number), "part": self.part, "text": text}


def sentences_of(corpus: Corpus) -> Sequence[Sentence]:
    """Where a mention crosses a boundary, its two sentences count as one."""
    parts = {index: part for part, indices in corpus.standard.items() for index in indices}
    found = []
    for row, document in enumerate(corpus):
        if len(document.sentence_starts) == 1 and document.words:
            found.append(
                Sentence(document.words, document.mentions, document, 0, row, parts.get(row))
            )
            continue
        inside = {i for start, end, _ in document.mentions for i in range(start + 1, end)}
        numbers = {s: n for n, s in enumerate(document.sentence_starts) if s not in inside}
        starts = list(numbers)
        mentions: list[list[Mention]] = [[] for _ in starts]
        for start, end, label in document.mentions:
            index = bisect_right(starts, start) - 1
            mentions[index].append(Mention(start - starts[index], end - starts[index], label))
        for start, end, own in zip(starts, [*starts[1:], len(document)], mentions, strict=True):
            if words := document.words[start:end]:
                found.append(
                    Sentence(words, tuple(own), document, numbers[start], row, parts.get(row))
                )
    return found
