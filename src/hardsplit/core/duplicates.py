"""Copies and near copies of documents, found in linear time with MinHash (Broder 1997)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from hardsplit.core.corpus import Corpus, Indices, number_values

SIMILARITY = 0.6  # the Jaccard similarity of two texts' lower-cased word pairs
_BANDS, _HASHES_PER_BAND = 20, 3  # finds 99% of the pairs at that similarity
_CELLS_PER_BATCH = 5_000_000
_MOST_VARIANTS = 10  # more similar texts than this come from a template
_LARGEST_CHAIN = 0.1  # of the distinct texts


@lru_cache(maxsize=2)
def copy_clusters(corpus: Corpus) -> Indices:
    """A number for each document, shared by its copies and near copies.

    Sentences from one template are similar without giving away each other's answers. So where
    many texts are similar, they are near copies only if they also have the same names.
    """
    texts = corpus.text_numbers
    distinct = corpus.select(np.unique(texts, return_index=True)[1])
    words = [document.words for document in distinct]
    clusters = near_duplicate_clusters(words)
    templated = np.flatnonzero(np.bincount(clusters)[clusters] > _MOST_VARIANTS)
    if len(templated):
        names = number_values(frozenset(distinct[row].names()) for row in templated.tolist())[0]
        finer = near_duplicate_clusters([words[row] for row in templated], within=names)
        is_chain = np.bincount(finer)[finer] > max(_MOST_VARIANTS, _LARGEST_CHAIN * len(words))
        clusters[templated] = len(words) + np.where(is_chain, len(words) + templated, finer)
    return renumbered(clusters[texts])


def count_copies(train: Corpus, test: Corpus) -> int:
    """How many test documents have a copy or a near copy in `train`."""
    clusters = copy_clusters(Corpus([*train, *test]))
    return int(np.isin(clusters[len(train) :], clusters[: len(train)]).sum())


def renumbered(clusters: Indices) -> Indices:
    """The same clusters, numbered from 0 in order of first appearance."""
    return number_values(clusters.tolist())[0]


def near_duplicate_clusters(
    texts: Sequence[Sequence[str]], *, within: Indices | None = None
) -> Indices:
    """A cluster number for each tokenised text. Texts must agree in `within` to be linked."""
    within = np.zeros(len(texts), np.intp) if within is None else within
    # Empty texts, such as the rows of a feature matrix, are not copies of each other.
    within = np.where([*map(bool, texts)], within, -1 - np.arange(len(texts)))
    pairs = _word_pairs(texts)
    first, second = _candidates(pairs, within)
    sizes = np.diff(pairs.indptr)
    cells = np.cumsum(sizes[first] + sizes[second])
    batches = np.split(np.arange(len(first)), np.flatnonzero(np.diff(cells // _CELLS_PER_BATCH)))
    shared = np.concatenate([(pairs[first[b]] * pairs[second[b]]).sum(axis=1) for b in batches])
    similar = shared >= SIMILARITY * (sizes[first] + sizes[second] - shared)
    links = (np.ones(similar.sum()), (first[similar], second[similar]))
    clusters = connected_components(coo_array(links, shape=(len(texts),) * 2))[1]
    return np.asarray(clusters, np.intp)


def _word_pairs(texts: Sequence[Sequence[str]]) -> csr_array:
    """Which pairs of adjacent words each text has, its two ends included."""
    ids, words = number_values(chain([""], *(chain(text, [""]) for text in texts)))
    ids = number_values(word.lower() for word in words)[0][ids]
    columns = np.unique(ids[:-1] * len(words) + ids[1:], return_inverse=True)[1]
    ends = np.cumsum([0, *(len(text) + 1 for text in texts)])
    pairs = csr_array((np.ones(len(columns), bool), columns, ends))
    pairs.sum_duplicates()
    return pairs


def _candidates(pairs: csr_array, within: Indices) -> tuple[Indices, Indices]:
    """Texts that agree on a band of hashes, each paired with its neighbour in that bucket."""
    rng = np.random.default_rng(0)
    count = pairs.shape[0]
    found = []
    for _ in range(_BANDS):
        band = within.astype(np.uint64)
        for _ in range(_HASHES_PER_BAND):
            hashes = rng.integers(2**32, size=pairs.shape[1], dtype=np.uint32)
            least = np.minimum.reduceat(hashes[pairs.indices], pairs.indptr[:-1])
            band = band * np.uint64(2654435761) + least
        order = rng.permutation(count)
        order = order[np.argsort(band[order], kind="stable")]
        same = band[order[1:]] == band[order[:-1]]
        neighbours = np.sort([order[:-1][same], order[1:][same]], axis=0)
        found.append(neighbours[0] * count + neighbours[1])
    return np.divmod(np.unique(np.concatenate(found)), count)
