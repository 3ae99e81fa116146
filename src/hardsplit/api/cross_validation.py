"""hardsplit's splitters as `cv=` in scikit-learn."""

from collections.abc import Hashable, Iterator
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from hardsplit.api.rows import one_for_each_row, read_labels, read_rows
from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.splitters import split_spec
from hardsplit.splitters.assembly import train_test_splits

_NEED_ANNOTATION = ("entity-disjoint", "morph", "lemma", "standard")
_NEED_COUNTS = ("length", "rare-words")


class CrossValidator:
    """Splits texts, lists of tokens, a DataFrame or a feature matrix, as `cv=` in scikit-learn.

    Classes in `y` take the place of labels, so they are stratified and balanced. `groups` stay
    whole; for `date`, they are the dates. With metadata routing, it asks for `groups`.

    :param method: The name of a splitter that needs no annotations.
    :param n_repeats: How often to split, each time with another seed.
    :param seed: The first of those seeds.
    :param column: The DataFrame's column with the text. By default "text" or "tokens", or else all.
    :param options: The splitter's options, such as `test_size`.
    """

    def __init__(
        self,
        method: str,
        *,
        n_repeats: int = 1,
        seed: int = 0,
        column: Hashable = None,
        **options: Any,
    ) -> None:
        self.method, self.n_repeats, self.seed, self.options = method, n_repeats, seed, options
        self.column = column
        self._groups_request: bool | str | None = True
        self._name = split_spec(method, {"dev_size": 1e-9, **options}).method.name
        if self._name in _NEED_ANNOTATION:
            raise HardsplitError(f"{method} needs annotated Docs. Use hardsplit.split() for it.")

    def __repr__(self) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self.options.items())
        return f"CrossValidator({self.method!r}, n_repeats={self.n_repeats}{options})"

    def get_metadata_routing(self) -> Any:
        """Tell scikit-learn's metadata routing that `split` takes `groups`."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="groups", alias=self._groups_request)
        return request

    def set_split_request(self, *, groups: bool | str | None) -> Self:
        """Say whether metadata routing passes `groups`, as on scikit-learn's own splitters.

        :param groups: True, False, or the name under which they are given.
        """
        self._groups_request = groups
        return self

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """How many pairs `split` yields.

        :param X: Texts, lists of tokens, a DataFrame, or a matrix of features.
        :param y: Classes to stratify by, or a list of tags for each list of tokens.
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

        :param X: Texts, lists of tokens, a DataFrame, or a matrix of features.
        :param y: Classes to stratify by, or a list of tags for each list of tokens.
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
        rows, matrix = read_rows(X, self.column), None
        if not isinstance(rows, list):
            if self._name in _NEED_COUNTS or self.options.get("near_duplicates"):
                rows = _as_words(rows, self.method)
            else:
                rows, matrix = [()] * rows.shape[0], rows
        values = [None] * len(rows) if groups is None else groups
        documents = [
            Document(words, mentions, meta={} if groups is None else {field: str(value)})
            for words, mentions, value in zip(
                rows,
                read_labels(y, rows),
                one_for_each_row(values, "groups", len(rows)),
                strict=True,
            )
        ]
        return Corpus(documents, vectors=matrix)


def _as_words(counts: csr_array, method: str) -> list[tuple[str, ...]]:
    if (counts.data < 0).any() or (counts.data % 1).any():
        raise HardsplitError(f"{method} needs texts or a matrix of word counts.")
    words = np.arange(counts.shape[1]).astype(str).astype(object)[counts.indices]
    bounds = zip(counts.indptr[:-1], counts.indptr[1:], strict=True)
    return [tuple(words[a:b].repeat(counts.data[a:b].astype(int))) for a, b in bounds]
