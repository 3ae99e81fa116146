"""The Wasserstein split of Søgaard et al. (2021), in closed form.

SciPy's `wasserstein_distance` takes a count vector as a sample, so the distance between two is the
mean absolute difference of the sorted vectors. That needs no ball tree.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.corpus import Corpus, Floats, merge_columns
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection, lowest_share, untied

_TERM = re.compile(r"\b\w\w+\b")  # what scikit-learn's CountVectorizer counts


@splitter("wasserstein")
def wasserstein(
    corpus: Corpus, *, size: float, rng: np.random.Generator, min_df: float = 0.1
) -> Selection:
    """The documents nearest to a random centroid. A group has its documents' mean distance."""
    is_text = corpus.members and corpus.vectors is None
    documents = Corpus([d for row in corpus.originals() for d in row]) if is_text else corpus
    counts = term_counts(documents, min_df)
    centroid = rng.integers(0, max(0, int(counts.max())) + 1, size=counts.shape[1:])
    found = distances(counts, centroid)
    if is_text:
        found = np.bincount(np.arange(len(corpus)).repeat(corpus.sizes), found) / corpus.sizes
    test = lowest_share(corpus, untied(found, rng), size)
    return Selection(test, {"dimensions": counts.shape[1]})


def term_counts(corpus: Corpus, min_df: float) -> NDArray[Any]:
    """Counts of the terms that at least that share of the documents have."""
    terms = corpus.vectors
    if terms is None:
        words = corpus.word_counts
        terms = merge_columns(words, [_TERM.findall(word) for word in words.columns]).matrix
    common = np.flatnonzero((terms != 0).sum(axis=0) >= min_df * len(corpus))
    if not len(common):
        raise UnsuitableCorpusError(
            f"no word occurs in {min_df:.0%} of the documents. Lower it with --set min_df=0.01."
        )
    counts: NDArray[Any] = terms[:, common].toarray()
    return counts


def distances(counts: NDArray[Any], centroid: NDArray[Any]) -> Floats:
    """Each row's Wasserstein distance from the centroid."""
    found: Floats = np.abs(np.sort(counts, axis=1) - np.sort(centroid)).mean(axis=1)
    return found
