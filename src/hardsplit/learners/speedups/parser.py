"""The transition model's training pass, with one backward pass a batch instead of one a step."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from spacy.ml.parser_model import ParserStepModel
from spacy.ml.tb_framework import forward as spacy_transition_model

from hardsplit.learners.speedups.layers import Array, Layer, dropout_mask

_HIDDEN_DROPOUT = 0.1  # fixed in spaCy, whatever [training] dropout says


def transition_model(model: Layer, docs: Any, is_train: bool) -> Any:
    """The forward pass: `DeferredSteps` in training, else spaCy's own."""
    _, lower, upper = model.layers
    if not (is_train and upper.name == "linear" and lower.get_dim("nP") > 1):
        return spacy_transition_model(model, docs, is_train)
    steps = DeferredSteps(model, docs)
    return steps, steps.finish


class DeferredSteps:
    """Stands in for spaCy's `ParserStepModel` in greedy training, and gives the same gradients."""

    get_token_ids = ParserStepModel.get_token_ids

    def __init__(self, model: Layer, docs: Any) -> None:
        tok2vec, lower, self._upper = model.layers
        self._ops: Any = model.ops
        self._tokens, self._backprop_tokens = tok2vec(docs, is_train=True)
        features, self._backprop_features = lower(self._tokens, is_train=True)
        # Row 0 is the padding for id -1. Each state takes one row of the first feature.
        features[:, 0] += lower.get_param("b")
        count = lower.get_dim("nF")
        self._features = features.reshape(-1, *features.shape[2:])
        self._offsets = count + np.arange(count, dtype="i")[:, None]
        self.state2vec = SimpleNamespace(nF=count)  # read by get_token_ids
        self._weights = self._upper.get_param("W").T.copy()
        self._bias = self._upper.get_param("b")
        self._unseen = sorted(model.attrs["unseen_classes"])
        self._masks = np.empty((0, len(self._weights)), dtype="f")
        self._steps: list[tuple[Array, ...]] = []

    def begin_update(self, states: Any) -> tuple[Array, Callable[[Array], None]]:
        """Score one transition of each state, and keep what its backward pass needs."""
        ids = self.get_token_ids(states)
        rows = ids.T * len(self._offsets) + self._offsets
        hidden, which = self._ops.maxout(np.add.reduce(self._features.take(rows, axis=0)))
        mask = self._next_mask(len(ids))
        hidden *= mask
        scores = hidden @ self._weights
        scores += self._bias
        if self._unseen:
            scores[:, self._unseen] = np.nanmin(scores)
        return scores, lambda d_scores: self._steps.append((ids, which, mask, hidden, d_scores))

    def _next_mask(self, rows: int) -> Array:
        if len(self._masks) < rows:
            shape = (max(rows, len(self._tokens)), len(self._weights))
            self._masks = dropout_mask(shape, _HIDDEN_DROPOUT)
        mask, self._masks = self._masks[:rows], self._masks[rows:]
        return mask

    def finish(self, golds: Any) -> Array:
        """Do the backward pass of all the steps."""
        ids, which, mask, hidden, d_scores = map(np.concatenate, zip(*self._steps, strict=True))
        d_scores[:, self._unseen] = 0
        self._upper.inc_grad("b", d_scores.sum(axis=0))
        self._upper.inc_grad("W", d_scores.T @ hidden)
        d_hidden = (d_scores @ self._weights.T) * mask
        d_pieces = self._ops.backprop_maxout(d_hidden, which, self._features.shape[-1])
        d_features = self._backprop_features((d_pieces, ids))
        # The extra row takes the gradient of id -1.
        d_tokens = np.zeros((len(self._tokens) + 1, self._tokens.shape[1]), dtype="f")
        self._ops.scatter_add(d_tokens, ids.ravel(), d_features.reshape(ids.size, -1))
        self._backprop_tokens(d_tokens[:-1])
        return d_tokens

    def clear_memory(self) -> None:
        """Forget the steps."""
        self._steps.clear()
