"""What a splitter returns, and the cut that turns a ranking into a share."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import HardsplitError
from hardsplit.core.split import Details


@dataclass(frozen=True, eq=False)
class Selection:
    """The test documents that a splitter chose. The rest is divided for it.

    :param test: Indices of the test documents, or a mask.
    :param details: What to report about the choice, such as a threshold.
    :param dev: Indices or a mask of the dev documents. By default they are drawn at random.
    :param dev_ranks: A rank for each document. Dev takes the lowest that are not in test.
    :param resample: Whether to draw train and dev with replacement.
    :param follows_size: False where an option, not the test size, set the size.
    :param is_stratified: Whether documents may be swapped so that train has every label.
    """

    test: ArrayLike
    details: Details = field(default_factory=dict)
    dev: ArrayLike | None = None
    dev_ranks: ArrayLike | None = None
    resample: bool = False
    follows_size: bool = True
    is_stratified: bool = False


def chosen_rows(chosen: ArrayLike, count: int, name: str) -> Indices:
    """Checked, sorted indices, from a splitter's indices or mask."""
    rows = np.asarray(chosen)
    if rows.dtype == bool and rows.shape == (count,):
        return np.flatnonzero(rows)
    if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= count):
        raise HardsplitError(f"the splitter {name} must return indices from 0 to {count - 1}.")
    return np.unique(rows).astype(np.intp)


def lowest(ranks: ArrayLike, sizes: ArrayLike, wanted: float, *, spare: int = 1) -> Indices:
    """The lowest-ranked rows whose sizes add up most nearly to `wanted`.

    Equal ranks stay together. The first rank is always taken, and the last `spare` ones are left
    if there are enough.
    """
    levels = np.unique(np.asarray(ranks), return_inverse=True)[1]
    totals = np.cumsum(np.bincount(levels, np.asarray(sizes)))
    last = np.abs(totals[: max(1, len(totals) - spare)] - wanted).argmin()
    return np.flatnonzero(levels <= last)


def lowest_share(corpus: Corpus, ranks: ArrayLike, share: float) -> Indices:
    """That share of the documents, leaving some for train and dev."""
    return lowest(ranks, corpus.sizes, share * corpus.sizes.sum(), spare=2)


def untied(scores: ArrayLike, rng: np.random.Generator) -> Indices:
    """Ranks by score, with ties broken at random."""
    values = np.asarray(scores)
    return np.lexsort((rng.permutation(len(values)), values)).argsort()
