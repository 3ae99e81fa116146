"""Short quotations of a document, for the errors that a report shows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from operator import add

from hardsplit.core.document import Document, Mention
from hardsplit.engine.results import Excerpt, Span

_CONTEXT_TOKENS = 12

Quotation = tuple[str, list[Span], list[Span], tuple[int, int]]  # the fields of an `Excerpt`


def excerpt(document: Document, focus: Mention, predicted: Sequence[Mention]) -> Excerpt:
    """The words around `focus`, with the gold and predicted mentions among them."""
    return Quoter(document, predicted).excerpt(focus)


class Quoter:
    """One document with a model's mentions, prepared once for all of its excerpts."""

    __slots__ = "_gold", "_longest", "_offsets", "_predicted", "_sentences", "_spaces", "_text"

    def __init__(self, document: Document, predicted: Sequence[Mention]) -> None:
        words, spaces = document.words, document.trailing_spaces()
        self._text = document.text() if 0 in spaces[:-1] else " ".join(words)
        self._offsets = [0, *accumulate(map(add, map(len, words), spaces))]
        self._spaces, self._sentences = spaces, (*document.sentence_starts, len(words))
        self._gold, self._predicted = sorted(document.mentions), sorted(predicted)
        self._longest = max([m[1] - m[0] for m in self._gold + self._predicted], default=0)

    def excerpt(self, focus: Mention) -> Excerpt:
        """The words around `focus`, with the gold and predicted mentions among them."""
        text, gold, predicted, place = self.quote(focus)
        return Excerpt(text=text, gold=gold, predicted=predicted, focus=place)

    def quote(self, focus: Mention) -> Quotation:
        """The same as plain values."""
        first, last, _ = focus
        sentence = bisect_right(self._sentences, first)
        start = max(self._sentences[sentence - 1], first - _CONTEXT_TOKENS)
        end = min(max(self._sentences[sentence], last), last + _CONTEXT_TOKENS)
        while True:  # a mention at the edge widens the excerpt, which may then reach others
            before = start, end
            gold, predicted = self._near(self._gold, *before), self._near(self._predicted, *before)
            for own_start, own_end, _ in gold + predicted:
                if own_start < start or own_end > end:
                    start, end = min(start, own_start), max(end, own_end)
            if (start, end) == before:
                break
        offsets, spaces = self._offsets, self._spaces
        zero = offsets[start]
        return (
            self._text[zero : offsets[end] - spaces[end - 1]],
            [(offsets[a] - zero, offsets[b] - spaces[b - 1] - zero, c) for a, b, c in gold],
            [(offsets[a] - zero, offsets[b] - spaces[b - 1] - zero, c) for a, b, c in predicted],
            (offsets[first] - zero, offsets[last] - spaces[last - 1] - zero),
        )

    def _near(self, mentions: list[Mention], start: int, end: int) -> list[Mention]:
        low, high = bisect_left(mentions, (start - self._longest,)), bisect_left(mentions, (end,))
        return [mention for mention in mentions[low:high] if mention[1] > start]
