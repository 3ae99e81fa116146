"""Random splits: a share, folds and the bootstrap."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError
from hardsplit.registry import splitter
from hardsplit.splitters.balance import cover_labels, random_parts, stratified_parts
from hardsplit.splitters.selection import Selection, lowest_share

MAX_FOLDS = 2000


@splitter("random")
def random(
    corpus: Corpus,
    *,
    size: float,
    rng: np.random.Generator,
    stratify: bool = True,
    repeats: int = 1,
) -> Iterator[Selection]:
    """A shuffled share in which each label keeps its share (Gorman and Bedrick 2019)."""
    if not 1 <= repeats <= MAX_FOLDS:
        raise HardsplitError(f"repeats is {repeats}. It must be from 1 to {MAX_FOLDS}.")
    divide = stratified_parts if stratify else random_parts
    for _ in range(repeats):
        yield Selection(divide(corpus, [size, 1 - size], rng) == 0, is_stratified=stratify)


@splitter("kfold")
def kfold(
    corpus: Corpus, *, rng: np.random.Generator, k: int | Literal["all"] = 5, stratify: bool = True
) -> Iterator[Selection]:
    """Each document is tested once. `k=all` leaves out one document or group at a time."""
    folds = len(corpus) if k == "all" else k
    if not 2 <= folds <= min(len(corpus), MAX_FOLDS):
        raise UnsuitableCorpusError(
            f"{folds} folds cannot be made of {len(corpus)} "
            f"{'groups' if corpus.members else 'documents'}. "
            f"Set k from 2 to {min(len(corpus), MAX_FOLDS)}."
        )
    divide = stratified_parts if stratify else random_parts
    parts = divide(corpus, [1 / folds] * folds, rng)
    for fold in range(folds) if stratify else ():
        cover_labels(corpus, parts, [*range(fold), *range(fold + 1, folds)], [fold], fewest=2)
    for fold in range(folds):
        yield Selection(np.flatnonzero(parts == fold))


@splitter("bootstrap")
def bootstrap(corpus: Corpus, *, size: float, rng: np.random.Generator) -> Selection:
    """Test is drawn without replacement, train and dev with it (Søgaard et al. 2021)."""
    return Selection(lowest_share(corpus, rng.permutation(len(corpus)), size), resample=True)
