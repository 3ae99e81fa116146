"""hardsplit's splitters as `cv=` in scikit-learn."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.splitters import split_spec
from hardsplit.splitters.assembly import train_test_splits

_TOKEN = re.compile(r"\w+|[^\w\s]")
_NEED_ANNOTATION = ("entity-disjoint", "morph", "lemma", "standard")
_NEED_COUNTS = ("length", "rare-words")
_MOST_CLASSES = 64


class CrossValidator:
    """Splits texts or the rows of a feature matrix into train and test, as `cv=` in scikit-learn.

    Classes in `y` take the place of labels, so they are stratified and balanced. `groups` stay
    whole; for `date`, they are the dates.

    :param method: The name of a splitter that needs no annotations.
    :param n_repeats: How often to split, each time with another seed.
    :param seed: The first of those seeds.
    :param options: The splitter's options, such as `test_size`.
    """

    def __init__(self, method: str, *, n_repeats: int = 1, seed: int = 0, **options: Any) -> None:
        self.method, self.n_repeats, self.seed, self.options = method, n_repeats, seed, options
        self._name = split_spec(method, {"dev_size": 1e-9, **options}).method.name
        if self._name in _NEED_ANNOTATION:
            raise HardsplitError(f"{method} needs annotated Docs. Use hardsplit.split() for it.")

    def __repr__(self) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self.options.items())
        return f"CrossValidator({self.method!r}, n_repeats={self.n_repeats}{options})"

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """How many pairs `split` yields.

        :param X: Texts, or a matrix with a row of features for each.
        :param y: Classes to stratify by.
        :param groups: A value for each row. Rows that share one stay together.
        """
        folds = (
            self.options.get("k", 5) if self._name == "kfold" else self.options.get("repeats", 1)
        )
        if isinstance(folds, int):
            return folds * self.n_repeats
        return sum(1 for _ in self.split(X, y, groups))

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Indices, Indices]]:
        """Yield the indices of train and of test for each fold.

        :param X: Texts, or a matrix with a row of features for each.
        :param y: Classes to stratify by.
        :param groups: A value for each row. Rows that share one stay together.
        """
        field = "date" if self._name == "date" else "group"
        options = {"dev_size": 1e-9, **self.options}
        if groups is not None and self._name != "date":
            options["field" if self._name == "group" else "by"] = field
        corpus, spec = self._corpus(X, y, groups, field), split_spec(self.method, options)
        for seed in range(self.seed, self.seed + self.n_repeats):
            yield from train_test_splits(corpus, spec, np.random.default_rng(seed))

    def _corpus(self, X: Any, y: Any, groups: Any, field: str) -> Corpus:
        matrix = None
        if not issparse(X) and isinstance(next(iter(np.asarray(X, object).flat)), str):
            rows = [tuple(_TOKEN.findall(text)) for text in np.asarray(X, object).ravel()]
        else:
            matrix = csr_array(X if issparse(X) else np.asarray(X), dtype=float)
            rows = [()] * matrix.shape[0]
            if self._name in _NEED_COUNTS or self.options.get("near_duplicates"):
                rows, matrix = _as_words(matrix, self.method), None
        classes = [None] * len(rows) if y is None or np.ndim(y) > 1 else np.asarray(y).tolist()
        is_class = y is not None and 1 < len(set(classes)) <= min(_MOST_CLASSES, len(rows) / 2)
        values = [None] * len(rows) if groups is None else list(groups)
        documents = [
            Document(
                words,
                mentions=(Mention(0, 0, str(label)),) if is_class else (),
                meta={} if groups is None else {field: str(value)},
            )
            for words, label, value in zip(rows, classes, values, strict=True)
        ]
        return Corpus(documents, vectors=matrix)


def _as_words(counts: csr_array, method: str) -> list[tuple[str, ...]]:
    if (counts.data < 0).any() or (counts.data % 1).any():
        raise HardsplitError(f"{method} needs texts or a matrix of word counts.")
    words = np.arange(counts.shape[1]).astype(str).astype(object)[counts.indices]
    bounds = zip(counts.indptr[:-1], counts.indptr[1:], strict=True)
    return [tuple(words[a:b].repeat(counts.data[a:b].astype(int))) for a, b in bounds]
