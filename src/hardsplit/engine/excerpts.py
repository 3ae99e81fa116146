"""Short quotations of a document, for the errors that a report shows."""

from collections.abc import Sequence

from hardsplit.core.document import Document, Mention
from hardsplit.engine.results import Excerpt

_CONTEXT_TOKENS = 12


def excerpt(document: Document, focus: Mention, predicted: Sequence[Mention]) -> Excerpt:
    """The words around `focus`, with the gold and predicted mentions among them."""
    first, last = next(bounds for bounds in document.sentences() if focus.start < bounds[1])
    start = max(first, focus.start - _CONTEXT_TOKENS)
    end = min(max(last, focus.end), focus.end + _CONTEXT_TOKENS)
    while True:  # a mention at the edge widens the excerpt, which may then reach others
        gold, guessed = (
            [mention for mention in mentions if mention.start < end and start < mention.end]
            for mentions in (document.mentions, predicted)
        )
        edges = [start, end, *(edge for mention in gold + guessed for edge in mention[:2])]
        if (start, end) == (min(edges), max(edges)):
            break
        start, end = min(edges), max(edges)

    def in_characters(mentions: Sequence[Mention]) -> list[tuple[int, int, str]]:
        return [
            (
                len(document.text(start, m.start)),
                len(document.text(start, m.end).rstrip(" ")),
                m.label,
            )
            for m in mentions
        ]

    text = document.text(start, end).rstrip(" ")
    return Excerpt(text=text, gold=in_characters(gold), predicted=in_characters(guessed))
