"""A test set whose mentions training has not seen, with balanced labels and size."""

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.registry import splitter
from hardsplit.splitters.balance import share_matrix
from hardsplit.splitters.search.objectives import UnseenMentions
from hardsplit.splitters.search.optimiser import maximise
from hardsplit.splitters.selection import Selection


@splitter("entity-disjoint")
def entity_disjoint(corpus: Corpus, *, size: float, rng: np.random.Generator) -> Selection:
    """Babl et al. (2025) use a minimum cut for this, which leaves the labels unbalanced."""
    if not corpus.labels:
        raise UnsuitableCorpusError("the corpus has no mentions to keep apart.")
    test = maximise(UnseenMentions(corpus), share_matrix(corpus), size, rng)
    return Selection(test, is_stratified=True)
