"""A tagger that is quick enough to cross-validate on every look at a corpus.

It is a logistic regression on each token. Beside the usual features, it is told how the same word
and word pairs are tagged elsewhere. A token's own tag never enters its features.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from hardsplit.core.corpus import Indices, number_values

Matrix = NDArray[np.float32]

_FOLDS, _EPOCHS, _BATCH = 5, 3, 256
_FEWEST_STEPS = 300  # a small corpus gets more epochs
_RATE, _DENSE_RATE = 0.1, 0.05


def held_out_log_probabilities(
    sentences: Sequence[Sequence[str]], documents: Indices, tags: Indices, classes: int
) -> Matrix:
    """Tokens × classes, each from a model that was not trained on the token's sentence.

    `documents` has a number for each sentence, and `tags` a class for each token.
    """
    sentence_of = np.repeat(np.arange(len(sentences)), [*map(len, sentences)])
    features = _Features(sentences, sentence_of)
    sparse = features.sparse()
    dense = np.hstack([*features.votes(documents[sentence_of], tags, classes)])
    rng = np.random.default_rng(0)
    folds = (rng.permutation(len(sentences)) % _FOLDS)[sentence_of]
    found = np.zeros((len(tags), classes), np.float32)
    for fold in range(_FOLDS):
        model = _Regression(int(sparse.max()) + 1, dense.shape[1], classes)
        known, new = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        steps = 1 + len(known) // _BATCH
        for _ in range(max(_EPOCHS, _FEWEST_STEPS // steps)):
            for batch in np.array_split(rng.permutation(known), steps):
                model.learn(sparse[batch], dense[batch], tags[batch])
        for batch in np.array_split(new, 1 + len(new) // _BATCH):
            found[batch] = log_softmax(model.scores(sparse[batch], dense[batch]), axis=1)
    return found


class _Regression:
    """Trained with AdaGrad, which touches only the weights of a batch's own features."""

    def __init__(self, sparse: int, dense: int, classes: int) -> None:
        self._weights, self._squares = np.zeros((2, sparse, classes), np.float32)
        self._dense, self._dense_squares = np.zeros((2, dense, classes), np.float32)

    def scores(self, sparse: Indices, dense: Matrix) -> Matrix:
        scores: Matrix = _indicators(sparse, len(self._weights)) @ self._weights
        return scores + dense @ self._dense

    def learn(self, sparse: Indices, dense: Matrix, tags: Indices) -> None:
        errors = softmax(self.scores(sparse, dense), axis=1)
        errors[np.arange(len(tags)), tags] -= 1
        used, local = np.unique(sparse, return_inverse=True)
        gradient = _indicators(local.reshape(sparse.shape), len(used)).T @ errors
        self._squares[used] = squares = self._squares[used] + gradient**2
        self._weights[used] -= _RATE * gradient / np.sqrt(squares + 0.01)
        gradient = dense.T @ errors
        self._dense_squares += gradient**2
        self._dense -= _DENSE_RATE * gradient / np.sqrt(self._dense_squares + 0.01)


def _indicators(columns: Indices, width: int) -> csr_array:
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    ones = np.ones(columns.size, np.float32)
    return csr_array((ones, columns.ravel(), starts), shape=(len(columns), width))


class _Features:
    """Each feature is an array with a number for each token."""

    def __init__(self, sentences: Sequence[Sequence[str]], sentence_of: Indices) -> None:
        self._sentence_of = sentence_of
        self._cased, self._types = number_values(chain.from_iterable(sentences))
        self._word = self._of_words([word.lower() for word in self._types])
        self._shape = self._of_words([*map(_shape, self._types)])

    def _of_words(self, values: Sequence[str]) -> Indices:
        numbers: Indices = number_values(values)[0][self._cased]
        return numbers

    def _at(self, values: Indices, offset: int) -> Indices:
        """The value of the token that many places on, and 0 past the sentence's edge."""
        is_inside = np.roll(self._sentence_of, -offset) == self._sentence_of
        return np.where(is_inside, np.roll(values, -offset) + 1, 0)

    def sparse(self) -> Indices:
        """Tokens × features. Values that occur once are one value."""
        word, shape, at = self._word, self._shape, self._at
        lower = [word.lower() for word in self._types]
        shapes = _joint(at(shape, -1), shape, at(shape, 1))
        columns = [
            self._cased,
            shapes,
            *(at(values, offset) for values in (word, shape) for offset in range(-2, 3)),
            *(self._of_words([each[-n:] for each in lower]) for n in (2, 3, 4)),
            self._of_words([each[:3] for each in lower]),
            *(_joint(at(word, offset), word) for offset in (-1, 1)),
            *(_joint(at(word, offset), shape) for offset in (-2, -1, 1, 2)),
            *(_joint(at(shape, offset), word) for offset in (-1, 1)),
            _joint(at(shape, -2), shapes, at(shape, 2)),
            _joint(at(word, -1), shape, at(word, 1)),
        ]
        kept = [_joint(np.where(np.bincount(c)[c] > 1, c + 1, 0)) for c in columns]
        starts = np.cumsum([0, *(column.max() + 1 for column in kept[:-1])])
        return np.asarray(np.stack(kept, axis=1) + starts, np.intp)

    def votes(self, documents: Indices, tags: Indices, classes: int) -> Iterator[Matrix]:
        """How the other tokens like each one are tagged."""
        word, shape, at = self._word, self._shape, self._at
        for key in (
            self._cased,
            word,
            _joint(word, documents),
            _joint(at(word, -1), word),
            _joint(word, at(word, 1)),
            _joint(at(word, -1), word, at(word, 1)),
            _joint(at(shape, -1), word, at(shape, 1)),
            _joint(at(word, -1), shape, at(word, 1), documents),
            _joint(at(shape, -1), shape, at(shape, 1), at(shape, 2), documents),
        ):
            counts = np.zeros((key.max() + 1, classes), np.float32)
            np.add.at(counts, (key, tags), 1)
            others = counts[key]
            others[np.arange(len(tags)), tags] -= 1
            yield 2 * others / (others.sum(axis=1, keepdims=True) + 1)


def _joint(*columns: Indices) -> Indices:
    """A number from 0 for each combination of values."""
    joint = np.zeros_like(columns[0])
    for column in columns:
        joint = np.unique(joint * (column.max() + 1) + column, return_inverse=True)[1]
    return joint


def _shape(word: str) -> str:
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return "".join(kind * min(2, len(list(run))) for kind, run in groupby(kinds))[:8]
