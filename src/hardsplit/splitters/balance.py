"""Give each part its share of the tokens and of each label's mentions."""

from collections.abc import Sequence

import numpy as np

from hardsplit.core.corpus import Corpus, Floats, Indices

MAX_BALANCED_LABELS = 64  # the most frequent ones
_CLOSE_ENOUGH = 0.002
_SWAPS_TRIED_AT_ONCE = 512
_PATIENCE = 8


def share_matrix(corpus: Corpus) -> Floats:
    """Each row's share of the tokens (the first column) and of each label's mentions."""
    labels = corpus.label_counts.matrix
    frequent = np.argsort(-labels.sum(axis=0), kind="stable")[:MAX_BALANCED_LABELS]
    tokens = corpus.lengths if corpus.lengths.any() else corpus.sizes
    counts = np.column_stack([tokens, labels[:, frequent].toarray()])
    shares: Floats = counts / counts.sum(axis=0)
    return shares


def random_parts(corpus: Corpus, shares: Sequence[float], rng: np.random.Generator) -> Indices:
    """A part for each row, with those shares of the documents and no part empty."""
    order = rng.permutation(len(corpus))
    reached = np.cumsum(corpus.sizes[order]) - corpus.sizes[order] / 2
    cuts = np.searchsorted(reached, np.cumsum(shares)[:-1] * corpus.sizes.sum())
    steps = np.arange(1, len(shares))
    cuts = np.maximum.accumulate(np.clip(cuts - steps, 0, len(corpus) - len(shares))) + steps
    parts = np.empty(len(corpus), np.intp)
    parts[order] = np.searchsorted(cuts, np.arange(len(corpus)), side="right")
    return parts


def stratified_parts(corpus: Corpus, shares: Sequence[float], rng: np.random.Generator) -> Indices:
    """Random parts, with as few swaps between them as it takes to balance tokens and labels."""
    parts = random_parts(corpus, shares, rng)
    weights = np.column_stack([corpus.sizes / corpus.sizes.sum(), share_matrix(corpus)])
    excess = -np.array(shares)[:, None].repeat(weights.shape[1], axis=1)
    np.add.at(excess, parts, weights)
    # Rare labels cannot be met closely. They must not unbalance the others.
    coarseness = (weights**2).sum(axis=0)
    importance = 1 / np.maximum(coarseness, max(0.005, coarseness[:2].max()))
    importance[:2] *= 4
    carriers = [np.flatnonzero(column) for column in weights.T]
    failures = 0
    while np.abs(excess).max() > _CLOSE_ENOUGH and failures < _PATIENCE:
        column = rng.choice(len(carriers), p=(gaps := (excess**2).sum(axis=0)) / gaps.sum())
        first = rng.choice(carriers[column], _SWAPS_TRIED_AT_ONCE)
        second = rng.integers(len(parts), size=_SWAPS_TRIED_AT_ONCE)
        moved = weights[first] - weights[second]
        change = (moved * (moved + excess[parts[second]] - excess[parts[first]])) @ importance
        best = change.argmin()
        if change[best] >= -1e-12:
            failures += 1
            continue
        failures = 0
        pair = [first[best], second[best]]
        excess[parts[pair]] += [-moved[best], moved[best]]
        parts[pair] = parts[pair[::-1]]
    return parts


def cover_labels(
    corpus: Corpus,
    parts: Indices,
    trained: Sequence[int],
    donors: Sequence[int],
    *,
    fewest: int = 1,
) -> None:
    """Swap rows between `parts` until the `trained` parts have every label that they can have.

    A row comes from the first of the `donors` that has one. Labels with under `fewest` rows stay.
    """
    present = corpus.label_counts.matrix > 0
    in_train = present[np.isin(parts, trained)].sum(axis=0)
    for label in np.flatnonzero((in_train == 0) & (present.sum(axis=0) >= fewest)):
        carriers = present[:, [label]].nonzero()[0]
        offered = [row for donor in donors for row in carriers[parts[carriers] == donor]]
        # A row that is the last in train with some label must stay there.
        spare = np.flatnonzero(np.isin(parts, trained) & (present @ (in_train == 1) == 0))
        if in_train[label] or not offered or not len(spare):
            continue
        row = offered[0]
        partner = spare[np.abs(corpus.lengths[spare] - corpus.lengths[row]).argmin()]
        parts[[row, partner]] = parts[[partner, row]]
        in_train += present[[row]].sum(axis=0) - present[[partner]].sum(axis=0)
