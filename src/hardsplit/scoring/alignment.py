"""Lay a file of predictions over the gold file's documents and tokens."""

import logging
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.scoring.counts import PredictedMentions

logger = logging.getLogger(__name__)
_MOST_DIFFERING = 0.25  # of the tokens; beyond it the files are not about the same text


def align(gold: Corpus, predicted: Corpus) -> tuple[Corpus, PredictedMentions]:
    """Match by position, or by characters if only the tokens differ. Gold tokens may get cut."""
    ours, theirs = _words(gold), _words(predicted)
    mentions = list(_running_mentions(predicted))
    if ours != theirs and _letters(ours) == _letters(theirs):
        offsets = _offsets(theirs)
        spans = [Mention(offsets[start], offsets[end], label) for start, end, label in mentions]
        gold = Corpus(list(_recut(gold, {edge for s in spans for edge in s[:2]})), gold.lang)
        token_at = {offset: index for index, offset in enumerate(_offsets(_words(gold)))}
        mentions = [Mention(token_at[start], token_at[end], label) for start, end, label in spans]
    elif ours != theirs:
        _check_same_positions(gold, ours, theirs)
    starts = list(accumulate(map(len, gold), initial=0))
    predictions: list[list[Mention]] = [[] for _ in gold]
    for start, end, label in mentions:
        index = bisect_right(starts, start) - 1
        predictions[index].append(Mention(start - starts[index], end - starts[index], label))
    return gold, predictions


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


def _offsets(words: Sequence[str], start: int = 0) -> list[int]:
    return list(accumulate((len(_letters([word])) for word in words), initial=start))


def _running_mentions(corpus: Corpus) -> Iterator[Mention]:
    for offset, document in zip(accumulate(map(len, corpus), initial=0), corpus, strict=False):
        for start, end, label in document.mentions:
            yield Mention(start + offset, end + offset, label)


def _recut(gold: Corpus, cuts: set[int]) -> Iterator[Document]:
    """The documents without blank tokens, and with tokens cut at those character offsets."""
    position = 0
    for document in gold:
        offsets, text = _offsets(document.words, position), _letters(document.words)
        edges = sorted({*offsets, *cuts.intersection(range(position, offsets[-1]))})
        token_at = {edge: index for index, edge in enumerate(edges)}
        yield Document(
            tuple(text[start - position : end - position] for start, end in pairwise(edges)),
            tuple(
                Mention(token_at[offsets[start]], token_at[offsets[end]], label)
                for start, end, label in document.mentions
            ),
        )
        position = offsets[-1]
