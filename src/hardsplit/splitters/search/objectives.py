"""What makes a test set unlike the rest of its corpus."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from hardsplit.core.corpus import Corpus, Floats, Indices, number_values
from hardsplit.splitters.search.optimiser import Mask

_FAMILIAR_CONTEXT = 3  # uses outside test that halve a context's squared novelty


class UnseenMentions:
    """The share of test mentions that do not occur outside test.

    With `contexts`, one for each mention, a mention counts for less the more often its context
    occurs outside test.
    """

    steps = 600

    def __init__(self, corpus: Corpus, contexts: Iterable[Hashable] | None = None) -> None:
        self._counts = np.array([len(document.mentions) for document in corpus])
        rows = np.arange(len(corpus)).repeat(self._counts)
        self._names = number_values(
            (d.surface(m).lower(), m.label) for d in corpus for m in d.mentions
        )[0]
        self._has_name = _incidence(rows, self._names, len(corpus))
        self._has_name.data[:] = 1
        self._rows_of_name = self._has_name.T
        self._spread = self._has_name.sum(axis=0)[:, None]
        self._name_counts = np.bincount(self._names)[:, None]
        self._contexts = None if contexts is None else number_values(contexts)[0]
        if self._contexts is not None:
            self._uses = _incidence(rows, self._contexts, len(corpus))
            self._rows_of_context = self._uses.T
            self._contexts_of_name = _incidence(self._names, self._contexts, len(self._spread))
            self._names_of_context = self._contexts_of_name.T
        self.cells = len(rows) + len(corpus)

    def gradient(self, probabilities: Floats, progress: float) -> Floats:
        """See `Objective`."""
        # A name is unseen if all its rows are in test. That product is flat for common names, so
        # it starts out softened towards a geometric mean and sharpens as the search goes on.
        softening = np.minimum(1, 1.2 * 25**progress / self._spread)
        unseen = np.exp(softening * (self._rows_of_name @ np.log(probabilities)))
        if self._contexts is None:
            by_name, gradient = unseen * self._name_counts, 0.0
        else:
            outside = self._rows_of_context @ (1 - probabilities) + _FAMILIAR_CONTEXT
            novelty = np.sqrt(_FAMILIAR_CONTEXT / outside)
            by_name = unseen * (self._contexts_of_name @ novelty)
            gradient = self._uses @ (0.5 * novelty * (self._names_of_context @ unseen) / outside)
        gradient += self._has_name @ (softening * by_name) / probabilities
        share = (np.ones(len(by_name)) @ by_name) / (self._counts @ probabilities)
        scaled: Floats = (gradient / share - self._counts[:, None]) / len(self._names)
        return scaled

    def value(self, chosen: Mask) -> float:
        """See `Objective`."""
        worth = (self._rows_of_name @ ~chosen == 0)[self._names]
        if self._contexts is not None:
            outside = self._rows_of_context @ ~chosen + _FAMILIAR_CONTEXT
            worth = worth * np.sqrt(_FAMILIAR_CONTEXT / outside)[self._contexts]
        return float(worth.sum() / max(1, chosen @ self._counts))


class MeanDistance:
    """The distance between the mean feature vectors of test and corpus (a linear MMD)."""

    steps = 150

    def __init__(self, features: Any) -> None:
        self._features, self._mean = features, features.mean(axis=0)[:, None]
        self.cells = features.size + features.shape[0]

    def gradient(self, probabilities: Floats, progress: float) -> Floats:
        """See `Objective`."""
        along = self._features @ self._shift(probabilities)
        spread = along.std(axis=0)
        scaled: Floats = (along - along.mean(axis=0)) / np.where(spread, spread, 1) / len(along) / 5
        return scaled

    def value(self, chosen: Mask) -> float:
        """See `Objective`."""
        return float(np.linalg.norm(self._shift(chosen[:, None].astype(float))))

    def _shift(self, weights: Floats) -> Any:
        return self._features.T @ weights / weights.sum(axis=0) - self._mean


class UnseenAndDistant:
    """Both at once: one kind of text, and within it the documents with unseen mentions."""

    steps = 300
    _DISTANCE_WEIGHT = 4

    def __init__(self, unseen: UnseenMentions, distance: MeanDistance) -> None:
        self._unseen, self._distance = unseen, distance
        self.cells = unseen.cells

    def gradient(self, probabilities: Floats, progress: float) -> Floats:
        """See `Objective`."""
        away = self._distance.gradient(probabilities, progress)
        return self._unseen.gradient(probabilities, progress) + self._DISTANCE_WEIGHT * away

    def value(self, chosen: Mask) -> float:
        """See `Objective`."""
        return self._unseen.value(chosen) * self._distance.value(chosen)


def _incidence(rows: Indices, columns: Indices, row_count: int) -> Any:
    """Where rows have only a few cells, products are quickest over a plain list of the cells."""
    counts = coo_array((np.ones(len(rows)), (rows, columns)), shape=(row_count, columns.max() + 1))
    counts.sum_duplicates()
    return counts.tocsr() if counts.nnz > 8 * row_count else counts
