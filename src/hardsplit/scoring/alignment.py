"""Lay a file of predictions over the gold file's documents and tokens."""

import logging
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.scoring.counts import PredictedMentions

logger = logging.getLogger(__name__)
_MOST_DIFFERING = 0.25  # of the tokens; beyond it the files are not about the same text


def align(gold: Corpus, predicted: Corpus) -> PredictedMentions:
    """Match by position, or by characters if only the tokens differ."""
    if [document.words for document in gold] == [document.words for document in predicted]:
        return [document.mentions for document in predicted]
    ours, theirs = _words(gold), _words(predicted)
    spans = [(mention, True) for mention in _running_mentions(predicted)]
    if ours != theirs and _letters(ours) == _letters(theirs):
        edges, their_edges = _offsets(ours), _offsets(theirs)
        spans = [_on_tokens(their_edges[m.start], their_edges[m.end], m, edges) for m, _ in spans]
    elif ours != theirs:
        _check_same_positions(gold, ours, theirs)
    starts = list(accumulate(map(len, gold), initial=0))
    predictions: list[list[Mention]] = [[] for _ in gold]
    for (start, end, label), fits in spans:
        index = min(bisect_right(starts, start), len(gold)) - 1
        first, last = starts[index : index + 2]
        mention = Mention(start - first, min(end, last) - first, label)
        fits = fits and end <= last
        predictions[index].append(mention if fits else as_error(mention, gold[index]))
    return predictions


def as_error(mention: Mention, gold: Document) -> Mention:
    """For a span that misses the gold tokens: the nearest tokens that are no gold mention."""
    start, end, label = mention
    near = [(start, end), (start, end + 1), (start - 1, end), (start, end - 1)]
    taken = {own[:2] for own in gold.mentions}
    free = (span for span in near if 0 <= span[0] < span[1] <= len(gold) and span not in taken)
    return Mention(*next(free, (start, start)), label)


def _on_tokens(start: int, end: int, own: Mention, edges: Sequence[int]) -> tuple[Mention, bool]:
    """The tokens that a stretch of letters touches, and whether it fills them."""
    first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
    return Mention(first, last, own.label), (edges[first], edges[last]) == (start, end)


def _check_same_positions(gold: Corpus, ours: Sequence[str], theirs: Sequence[str]) -> None:
    differing = [i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
    changed = sum(ours[i].lower() != theirs[i].lower() for i in differing)
    if len(ours) != len(theirs) or changed > max(2, _MOST_DIFFERING * len(ours)):
        first = min(differing[0] if differing else len(theirs), len(ours) - 1)
        raise HardsplitError(
            f"the predictions part from the gold text here: they have {len(theirs):,} tokens, the "
            f"gold file {len(ours):,}, and {len(differing):,} differ. Predict on the same "
            "documents, in the same order.",
            where=gold[bisect_right(list(accumulate(map(len, gold))), first)].where,
        )
    logger.warning("The text of %s tokens differs; scoring by position.", f"{len(differing):,}")


def _words(corpus: Corpus) -> list[str]:
    return list(chain.from_iterable(document.words for document in corpus))


def _letters(words: Sequence[str]) -> str:
    return "".join("".join(words).split())


def _offsets(words: Sequence[str]) -> list[int]:
    return list(accumulate((len(_letters([word])) for word in words), initial=0))


def _running_mentions(corpus: Corpus) -> Iterator[Mention]:
    for offset, document in zip(accumulate(map(len, corpus), initial=0), corpus, strict=False):
        for start, end, label in document.mentions:
            yield Mention(start + offset, end + offset, label)
