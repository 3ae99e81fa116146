"""Recover the articles of a corpus that lists their sentences in order without marking them."""

from collections.abc import Iterator, Sequence

import numpy as np

from hardsplit.core.corpus import Indices, number_values
from hardsplit.core.document import Document

_WINDOW = 10  # sentences between two mentions of a name that can link them
_COINCIDENCE = 0.02  # a link is ignored if the name recurs this closely by chance
_TIMES_CHANCE = 3
_FEWEST_LINKS, _LEAST_LINKED_SHARE = 10, 0.03  # of the names, beyond chance
_LONGEST_PASSAGE = 100


def find_passages(sentences: Sequence[Document]) -> Indices | None:
    """A passage number for each sentence, or None if neighbours share names only by chance.

    A passage is a run of sentences that is bridged by names which recur within it.
    """
    names = [sorted(set(sentence.names())) for sentence in sentences]
    ids = number_values(name for own in names for name in own)[0]
    if not len(ids):
        return None
    count = len(sentences)
    places = np.arange(count).repeat([*map(len, names)])
    starts, ends = _links(ids, places, count)
    by_chance = len(_links(ids, np.random.default_rng(0).permutation(count)[places], count)[0])
    needed = max(_FEWEST_LINKS, _LEAST_LINKED_SHARE * len(ids))
    if len(starts) < max(_TIMES_CHANCE * by_chance, by_chance + needed):
        return None
    # How many links cross the gap after each sentence.
    bridges = np.cumsum(np.bincount(starts, minlength=count) - np.bincount(ends, minlength=count))
    longest = int(np.clip(count // 25, _WINDOW, _LONGEST_PASSAGE))
    last = sorted(_last_sentences(bridges, longest))
    return np.searchsorted(last, np.arange(count))


def _links(ids: Indices, places: Indices, count: int) -> tuple[Indices, Indices]:
    """The pairs of sentences in which a name recurs too soon for a coincidence."""
    order = np.lexsort((places, ids))
    ids, places = ids[order], places[order]
    gaps, is_same = np.diff(places), ids[1:] == ids[:-1]
    uses = np.bincount(ids)
    returns = np.bincount(ids[1:][is_same & (gaps > _WINDOW)], minlength=len(uses))
    is_rare = uses <= max(2 * _WINDOW, count / (2 * _WINDOW))
    is_unlikely = gaps * returns[ids[1:]] <= _COINCIDENCE * count
    linked = is_same & (gaps <= _WINDOW) & is_rare[ids[1:]] & is_unlikely
    return places[:-1][linked], places[1:][linked]


def _last_sentences(bridges: Indices, longest: int) -> Iterator[int]:
    """End a passage where no link crosses, and a long one where the fewest do."""
    start = 0
    for end in np.flatnonzero(bridges == 0).tolist():
        while end - start >= longest:
            first = start + longest // 2
            start = first + int(bridges[first : start + longest].argmin()) + 1
            yield start - 1
        yield end
        start = end + 1
