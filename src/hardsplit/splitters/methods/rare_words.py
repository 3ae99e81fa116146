"""Hold out the documents with the rarest words (Søgaard et al. 2021)."""

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection, lowest_share, untied


@splitter("rare-words")
def rare_words(corpus: Corpus, *, size: float, rng: np.random.Generator) -> Selection:
    """Go through the words from the rarest, and take their documents until test is full."""
    counts = corpus.word_counts.matrix
    frequencies = counts.sum(axis=0)
    rarity = len(frequencies) - untied(frequencies, rng)
    rarest = ((counts > 0) * rarity).max(axis=1).toarray()
    test = lowest_share(corpus, untied(-rarest, rng), size)
    reached = np.sort(frequencies)[len(frequencies) - max(1, rarest[test].min())]
    return Selection(test, {"frequency": int(reached)})
