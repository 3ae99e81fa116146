"""spaCy's hash embeddings and maxout CNN, with less work for the same numbers.

Each distinct word of a batch is embedded once, and the backward pass takes only the tokens that
have a gradient.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, Ragged

from hardsplit.core.compiled import Array
from hardsplit.speedups import kernels

Layer = Model[Any, Any]
Result = tuple[Any, Callable[[Any], Any]]


class _MaxoutPass:
    """One batch's way through a maxout layer, its normalisation and its dropout, and back."""

    def __init__(self, layers: Sequence[Layer], is_train: bool) -> None:
        self._maxout, self._norm, dropout = layers
        is_dropping = is_train and dropout.attrs["is_enabled"]
        self._rate = float(dropout.attrs["dropout_rate"] or 0) if is_dropping else 0.0
        self._seed = int(np.random.randint(2**31)) if self._rate else 0  # follows [training] seed
        weights: Array = self._maxout.get_param("W")
        self._width, self._pieces, _ = weights.shape
        self.weights = weights.transpose(1, 0, 2).reshape(self._pieces * self._width, -1)

    def add_output(self, pieces: Array, of_token: Array, output: Array) -> None:
        """Add to each token's output what follows from its row of `pieces`."""
        self._of_token, shape = of_token, (len(pieces), self._width)
        self._kept = np.empty(shape, "f"), np.empty(shape, "u1"), np.empty(len(pieces), "f")
        kernels.normed_maxout(pieces, self._maxout.get_param("b").T.ravel(), *self._kept)
        scaled = self._kept[0] * self._norm.get_param("G")
        scaled += self._norm.get_param("b")
        tokens = np.arange(len(output))
        kernels.add_with_dropout(output, tokens, scaled, of_token, tokens, self._seed, self._rate)

    def backprop(self, d_output: Array, tokens: Array, inputs: Array) -> tuple[Array, Array]:
        """The rows of `inputs` that these tokens used, and their gradients."""
        rows, position = np.unique(self._of_token[tokens], return_inverse=True)
        d_rows = np.zeros((len(rows), self._width), "f")
        kernels.add_with_dropout(d_rows, position, d_output, tokens, tokens, self._seed, self._rate)
        ones: Array = np.ones(len(rows), "f")
        self._norm.inc_grad("b", ones @ d_rows)
        self._norm.inc_grad("G", ones @ (d_rows * self._kept[0][rows]))
        d_rows *= self._norm.get_param("G")
        d_pieces = np.empty((len(rows), len(self.weights)), "f")
        kernels.backprop_normed_maxout(d_rows, rows, *self._kept, d_pieces)
        shape = self._pieces, self._width
        self._maxout.inc_grad("b", (ones @ d_pieces).reshape(shape).T)
        d_weights = (d_pieces.T @ inputs[rows]).reshape(*shape, inputs.shape[1])
        self._maxout.inc_grad("W", d_weights.transpose(1, 0, 2))
        return rows, d_pieces @ self.weights


def linear(layer: Layer, inputs: Array, is_train: bool) -> Result:
    """thinc's `Linear`."""
    weights: Array = layer.get_param("W")
    outputs = inputs @ weights.T
    outputs += layer.get_param("b")

    def backprop(d_outputs: Array) -> Array:
        rows, d_inputs = _with_gradient(d_outputs), np.zeros_like(inputs)
        d_rows = d_outputs[rows]
        layer.inc_grad("b", np.ones(len(rows), "f") @ d_rows)
        layer.inc_grad("W", d_rows.T @ inputs[rows])
        d_inputs[rows] = d_rows @ weights
        return d_inputs

    return outputs, backprop


def encode(blocks: list[list[Layer]], pad: int, arrays: Sequence[Array], is_train: bool) -> Result:
    """The CNN. As in thinc, `pad` rows lie around each document, and zeros around them all."""
    lengths = np.array([len(each) for each in arrays], np.intp)
    if not lengths.any():
        return arrays, lambda gradients: gradients
    tokens = np.arange(lengths.sum()) + pad * np.cumsum(lengths > 0).repeat(lengths)
    count, width = tokens[-1] + 1 + pad, arrays[0].shape[1]
    edge = max(window.attrs["window_size"] for window, *_ in blocks)
    padded = np.zeros((count + 2 * edge, width), "f")
    padded[edge + tokens] = np.concatenate(arrays)
    passes, each_row = [], np.arange(count)
    for window, *layers in blocks:
        reach, layer = window.attrs["window_size"], _MaxoutPass(layers, is_train)
        span, flat = 2 * reach + 1, padded[edge - reach :].ravel()
        pieces = np.empty((count, len(layer.weights)), "f")
        # Every `span`th window lies right after the one before, so no window is copied.
        for first in range(min(span, count)):
            own = pieces[first::span]
            windows = flat[first * width :][: len(own) * span * width].reshape(len(own), -1)
            np.matmul(windows, layer.weights.T, out=own)
        padded = padded.copy()
        layer.add_output(pieces, each_row, padded[edge : edge + count])
        if is_train:
            windows = np.ndarray((count, span * width), "f", flat, strides=(4 * width, 4))
            passes.append((layer, reach, windows))

    def backprop(gradients: Sequence[Array]) -> list[Array]:
        d_padded = np.zeros_like(padded)
        d_padded[edge + tokens] = np.concatenate(gradients)
        d_rows = d_padded[edge : edge + count]
        for layer, reach, windows in reversed(passes):
            rows, d_windows = layer.backprop(d_rows, _with_gradient(d_rows), windows)
            size = windows.shape[1]
            to, starts = (edge - reach + rows) * width, np.arange(len(rows)) * size
            kernels.add_rows(d_padded.ravel(), to, d_windows.ravel(), starts, size)
        return _by_document(d_rows[tokens], lengths)

    return _by_document(padded[edge + tokens], lengths), backprop


@dataclass(frozen=True)
class _Words:
    """Distinct words, in the place of the `Doc` that spaCy's static vectors ask for."""

    vocab: Vocab
    keys: Array

    def __len__(self) -> int:
        return len(self.keys)

    def to_array(self, attribute: int) -> Array:
        return self.keys


@dataclass(frozen=True)
class Embedding:
    """The parts of a `MultiHashEmbed`."""

    attributes: Sequence[int | str]
    tables: Sequence[Layer]
    static: Layer | None
    mixing: Sequence[Layer]

    def __call__(self, docs: Sequence[Any], is_train: bool) -> Result:
        """The vectors of each `Doc` or `Span`."""
        layer, lengths = _MaxoutPass(self.mixing, is_train), [len(doc) for doc in docs]
        output = np.zeros((sum(lengths), self.mixing[0].get_dim("nO")), "f")
        if not len(output):
            return _by_document(output, lengths), lambda gradients: []
        vocab = docs[0].vocab
        attributes = [*self.attributes, getattr(vocab.vectors, "attr", ORTH)]
        words, of_token = _distinct_rows(np.concatenate([_features(d, attributes) for d in docs]))
        parts = [
            _look_up(table, ids, is_train) for table, ids in zip(self.tables, words.T, strict=False)
        ]
        if self.static:
            parts.append(_project(self.static, _Words(vocab, words[:, -1].copy()), is_train))
        inputs = np.hstack([vectors for vectors, _ in parts])
        layer.add_output(inputs @ layer.weights.T, of_token, output)

        def backprop(gradients: Sequence[Array]) -> list[Array]:
            d_output = np.concatenate(gradients)
            rows, d_inputs = layer.backprop(d_output, _with_gradient(d_output), inputs)
            ends = np.cumsum([0, *(vectors.shape[1] for vectors, _ in parts)])
            for (_, backprop_part), (start, end) in zip(parts, pairwise(ends), strict=True):
                backprop_part((rows, d_inputs[:, start:end]))
            return []

        return _by_document(output, lengths), backprop


def _features(doc: Any, attributes: list[Any]) -> Array:
    if isinstance(doc, Doc):
        return doc.to_array(attributes)
    return doc.doc.to_array(attributes)[doc.start : doc.end]


def _distinct_rows(features: Array) -> tuple[Array, Array]:
    """Like `np.unique` on rows, which it tells apart by a 64-bit hash, as spaCy does words."""
    keys = np.zeros(len(features), np.uint64)
    for column in features.T:
        keys = (keys ^ (keys >> np.uint64(29)) ^ column) * np.uint64(0x9E3779B97F4A7C15)
    distinct, position = np.unique(keys, return_inverse=True)
    example = np.empty(len(distinct), np.intp)
    example[position] = np.arange(len(position))
    return features[example], position


def _look_up(layer: Layer, ids: Array, is_train: bool) -> Result:
    """The sum of the rows that each id is hashed to. Gradients go straight to those rows."""
    ops: Any = layer.ops
    table: Array = layer.get_param("E")
    size, width = table.shape
    starts = (ops.hash(ids.copy(), layer.attrs["seed"]) % size).astype(np.intp) * width
    own = np.arange(len(ids)).repeat(starts.shape[1]) * width
    vectors = np.zeros((len(ids), width), "f")
    kernels.add_rows(vectors.ravel(), own, table.ravel(), starts.ravel(), width)
    mask = ops.get_dropout_mask((width,), layer.attrs.get("dropout_rate") if is_train else None)
    vectors *= mask

    def backprop(gradient: tuple[Array, Array]) -> None:
        rows, d_vectors = gradient
        if not layer.has_grad("E"):
            layer.set_grad("E", np.zeros_like(table))
        d_table, to = layer.get_grad("E").ravel(), starts[rows].ravel()
        kernels.add_rows(d_table, to, (d_vectors * mask).ravel(), own, width)

    return vectors, backprop


def _project(layer: Layer, words: _Words, is_train: bool) -> Result:
    projected, backprop_all = layer([words], is_train)

    def backprop(gradient: tuple[Array, Array]) -> None:
        d_projected = np.zeros_like(projected.data)
        d_projected[gradient[0]] = gradient[1]
        backprop_all(Ragged(d_projected, projected.lengths))

    return projected.data, backprop


def _with_gradient(d_rows: Array) -> Array:
    return np.flatnonzero(np.abs(d_rows) @ np.ones(d_rows.shape[1], "f"))


def _by_document(rows: Array, lengths: Any) -> list[Array]:
    return [rows[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]
