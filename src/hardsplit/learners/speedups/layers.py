"""Forward functions that compute what thinc's layers do, with fewer passes over memory."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model
from thinc.layers.dropout import forward as thinc_dropout
from thinc.layers.hashembed import forward as thinc_hash_embed
from thinc.layers.layernorm import forward as thinc_layer_norm

Array = Any  # a NumPy array; thinc's own array types do not mix with NumPy's
Layer = Model[Any, Any]
Result = tuple[Array, Callable[[Array], Any]]


def layer_norm(model: Layer, X: Array, is_train: bool) -> Result:
    """Layer normalisation, with its means as matrix products."""
    gain, width = model.get_param("G"), X.shape[1]
    mean = np.full(width, 1 / width, dtype="f")
    normed = X - (X @ mean)[:, None]
    scale = 1 / np.sqrt(np.vecdot(normed, normed) / width + 1e-8)[:, None]
    normed *= scale
    Y = normed * gain
    Y += model.get_param("b")

    def backprop(dY: Array) -> Array:
        model.inc_grad("b", column_sums(dY))
        product = dY * normed
        model.inc_grad("G", column_sums(product))
        weights = gain * mean
        np.multiply(normed, (product @ weights)[:, None], out=product)
        dX = dY * gain
        dX -= product
        dX -= (dY @ weights)[:, None]
        dX *= scale
        return dX

    return Y, backprop


def dropout(model: Layer, X: Array, is_train: bool) -> Result:
    """Dropout with a mask that is cheaper to draw."""
    rate = model.attrs["dropout_rate"]
    if not (is_train and model.attrs["is_enabled"] and isinstance(X, np.ndarray) and 0 < rate < 1):
        return thinc_dropout(model, X, is_train)
    mask = dropout_mask(X.shape, rate)
    return X * mask, lambda dY: dY * mask


def hash_embed(model: Layer, ids: Array, is_train: bool) -> Result:
    """Looks up each distinct id once, and adds gradients straight to the rows that it used."""
    if not len(ids):
        return thinc_hash_embed(model, ids, is_train)
    ops: Any = model.ops
    table: Array = model.get_param("E")
    distinct, position = np.unique(np.asarray(ids, dtype="uint64"), return_inverse=True)
    rows = (ops.hash(distinct, model.attrs["seed"]) % len(table)).astype("i")
    vectors = table[rows[:, 0]]
    for column in rows.T[1:]:
        vectors += table[column]
    rate = model.attrs.get("dropout_rate") if is_train else None
    mask = ops.get_dropout_mask(table.shape[1:], rate)
    vectors *= mask

    def backprop(dY: Array) -> Array:
        d_vectors = np.zeros_like(vectors)
        ops.scatter_add(d_vectors, position.astype("i"), np.ascontiguousarray(dY))
        d_vectors *= mask
        if not model.has_grad("E"):
            model.set_grad("E", np.zeros_like(table))
        for column in rows.T.copy():
            ops.scatter_add(model.get_grad("E"), column, d_vectors)
        return np.zeros(len(ids), dtype="i")

    return vectors[position], backprop


def column_sums(X: Array) -> Array:
    """Faster than `X.sum(axis=0)`."""
    return np.ones(len(X), dtype="f") @ X


def dropout_mask(shape: tuple[int, ...], rate: float) -> Array:
    """Spends 16 random bits on each value, where thinc spends 64 and a conversion."""
    size = math.prod(shape)
    # Drawn from NumPy's global generator, which [training] seed fixes.
    bits = np.random.randint(2**64, size=size // 4 + 1, dtype="uint64").view("uint16")
    mask = (bits[:size] >= int(rate * 2**16)).astype("f")
    mask *= 1 / (1 - rate)
    return mask.reshape(shape)


REPLACEMENTS: dict[Callable[..., Any], Callable[..., Any]] = {
    thinc_layer_norm: layer_norm,
    thinc_dropout: dropout,
    thinc_hash_embed: hash_embed,
}
