"""Hold out documents by their length (Søgaard et al. 2021)."""

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection, lowest_share


@splitter("length")
def length(
    corpus: Corpus,
    *,
    size: float = 0.1,
    rng: np.random.Generator,
    threshold: int | None = None,
    random_lengths: bool = False,
) -> Selection:
    """The longest documents, those of at least `threshold` tokens, or all of some lengths."""
    lengths = corpus.lengths // corpus.sizes
    distinct, levels = np.unique(lengths, return_inverse=True)
    if len(distinct) == 1:
        raise UnsuitableCorpusError(
            f"all documents have the same length, {distinct[0]} tokens. Choose another split."
        )
    if random_lengths:
        if threshold is not None:
            raise HardsplitError("threshold and random_lengths exclude each other. Set one.")
        test = lowest_share(corpus, rng.permutation(len(distinct))[levels], size)
        return Selection(test, {"lengths": np.unique(lengths[test]).tolist()})
    follows_size = threshold is None
    if threshold is None:
        percentile = int(np.percentile(lengths.repeat(corpus.sizes), 100 - 100 * size))
        threshold = max(percentile, int(distinct[0]) + 1)
    if not distinct[0] < threshold <= distinct[-1]:
        raise UnsuitableCorpusError(
            f"threshold {threshold} leaves train or test empty: lengths run from {distinct[0]} "
            f"to {distinct[-1]} tokens. Choose one in between."
        )
    return Selection(lengths >= threshold, {"threshold": threshold}, follows_size=follows_size)
