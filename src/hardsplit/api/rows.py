"""scikit-learn's `X`, `y` and `groups` as a corpus."""

import re
from collections.abc import Hashable, Sequence
from numbers import Number
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from hardsplit.core.document import Mention
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.core.overlaps import in_order
from hardsplit.core.tags import decode_tags, is_tag

Words = tuple[str, ...]
_TOKEN = re.compile(r"\w+|[^\w\s]")
_TEXT_COLUMNS = ("text", "tokens")
_MOST_CLASSES = 64


def read_rows(X: Any, column: Hashable) -> list[Words] | csr_array:
    """The words of each row, or a matrix if there are only numbers."""
    if issparse(X):
        return csr_array(X, dtype=float)
    names = list(getattr(X, "columns", ()))
    if column is not None and column not in names:
        raise unknown_name("column of X", str(column), map(str, names))
    usual = (name for name in _TEXT_COLUMNS if name in names and _kind(X[name]) in "OUST")
    if (chosen := next(usual, None) if column is None else column) is not None:
        X, names = X[chosen], []
    if not len(X):
        raise HardsplitError("X has no rows.")
    if (matrix := _as_matrix(X)) is not None:
        return matrix
    if names:  # a table: its rows are copies only if all their cells are the same
        return [tuple(w for cell in row for w in _words(cell)) for row in np.asarray(X, object)]
    is_column = getattr(X, "ndim", 1) == 2 and X.shape[1] == 1
    return [*map(_words, X[:, 0] if is_column else X)]


def one_for_each_row(values: Any, name: str, rows: int) -> list[Any]:
    """A list, an array, a Series or a DataFrame, by position."""
    if getattr(values, "ndim", 1) == 2 or hasattr(values, "columns"):
        values = [row[0] if len(row) == 1 else row for row in np.asarray(values, object).tolist()]
    if len(values) != rows:
        raise HardsplitError(f"{name} has {len(values)} values, and X {rows} rows. Give one a row.")
    return list(values)


def read_labels(y: Any, rows: Sequence[Words]) -> list[tuple[Mention, ...]]:
    """A row's mentions if `y` has tags, or its class as an empty mention, or else nothing."""
    none: list[tuple[Mention, ...]] = [()] * len(rows)
    if y is None or issparse(y):
        return none
    values = one_for_each_row(y, "y", len(rows))
    if not any(map(_is_sequence, values)):
        classes = [*map(str, values)]
        is_class = 1 < len(set(classes)) <= min(_MOST_CLASSES, len(rows) / 2)
        return [(Mention(0, 0, name),) for name in classes] if is_class else none
    if all(
        _is_sequence(tags) and len(tags) == len(words) and all(is_tag(str(tag)) for tag in tags)
        for tags, words in zip(values, rows, strict=True)
    ):
        return [in_order(decode_tags([*map(str, tags)], lambda _: "y")) for tags in values]
    return none


def _as_matrix(X: Any) -> csr_array | None:
    first = np.asarray(X[:1] if hasattr(X, "columns") else next(iter(X)), object).ravel()
    if not all(isinstance(value, Number | np.bool_) for value in first):
        return None
    try:
        array = np.asarray(X, float)
    except (ValueError, TypeError):  # rows of several lengths, or text further on
        return None
    return csr_array(array.reshape(len(array), -1))


def _kind(values: Any) -> str:
    return np.asarray(values[:1]).dtype.kind


def _is_sequence(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def _words(value: Any) -> Words:
    if isinstance(value, dict):  # features, as for a DictVectorizer
        return tuple(f"{key}={member}" for key, member in value.items())
    if _is_sequence(value):
        return tuple(str(token) or " " for token in value)
    is_missing = value is None or str(value) in ("nan", "<NA>")
    return () if is_missing else tuple(_TOKEN.findall(str(value)))
