"""A model for spaCy's `spancat` that is quick on a CPU and learns in few steps.

spaCy's own model multiplies a matrix for every span and pools over all its tokens. This one
multiplies once for each token, and a span only adds up four rows.
"""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, Ragged, chain, glorot_uniform_init, list2array

_Input = tuple[list[Doc], Ragged]
_Layer = Model[Any, Any]
_LENGTHS = 32  # longer spans share one row of the table of lengths
_PRIOR = -5.0  # log-odds; nearly every span is no mention
_BLOCK = 4096  # spans at a time in prediction, which keeps a long document's memory small


@registry.architectures("hardsplit.SpanScorer.v1")  # type: ignore[untyped-decorator]
def build_span_scorer(tok2vec: _Layer, hidden_width: int) -> _Layer:
    """Gives each span a probability for each label, and trains by cross-entropy.

    tok2vec: Encodes the tokens.
    hidden_width: That of a span's hidden layer.
    """
    tokens: _Layer = chain(
        tok2vec, list2array(), Linear(3 * hidden_width, init_W=glorot_uniform_init)
    )
    return Model(
        "span_scorer",
        _forward,
        init=_initialize,
        layers=[tokens, Linear(nI=hidden_width, init_W=glorot_uniform_init)],
        dims={"nO": None},
        params={"lengths": None},
        refs={"tok2vec": tok2vec},
    )


def _initialize(model: _Layer, X: _Input | None = None, Y: Any = None) -> None:
    tokens, output = model.layers
    if Y is not None:
        model.set_dim("nO", Y.shape[1])
    tokens.initialize(X=X and X[0])
    output.set_dim("nO", model.get_dim("nO"))
    output.initialize()
    output.set_param("b", output.get_param("b") + _PRIOR)
    model.set_param("lengths", model.ops.alloc2f(_LENGTHS, output.get_dim("nI")))


def _forward(model: _Layer, X: _Input, is_train: bool) -> tuple[Any, Callable[[Any], Any]]:
    (docs, spans), (tokens, output) = X, model.layers
    ops: Any = model.ops
    xp = ops.xp
    rows, backprop_rows = tokens(docs, is_train)
    as_first, as_last, as_inner = map(xp.ascontiguousarray, xp.split(rows, 3, axis=1))
    # In double precision, so that a document's scores do not depend on its batch.
    sums = xp.zeros((len(rows) + 1, as_inner.shape[1]), "d")
    xp.cumsum(as_inner, axis=0, dtype="d", out=sums[1:])
    offsets = xp.cumsum(ops.asarray1i([0, *map(len, docs[:-1])])).astype("i")
    starts, ends = xp.ascontiguousarray(spans.dataXd.T) + offsets.repeat(spans.lengths.tolist())
    lengths = xp.minimum(ends - starts, _LENGTHS) - 1
    scale = ((ends - starts)[:, None] ** -0.5).astype("f")

    def hidden_layer(part: slice) -> Any:
        hidden = (sums[ends[part]] - sums[starts[part]]).astype("f")
        hidden *= scale[part]
        hidden += as_first[starts[part]]
        hidden += as_last[ends[part] - 1]
        hidden += model.get_param("lengths")[lengths[part]]
        return xp.maximum(hidden, 0, out=hidden)

    blocks = (hidden_layer(slice(first, first + _BLOCK)) for first in range(0, len(ends), _BLOCK))
    if not is_train:
        return ops.sigmoid(xp.vstack([*map(output.predict, blocks)])), lambda d_scores: X
    hidden = xp.vstack([*blocks])
    logits, backprop_output = output(hidden, is_train)

    def summed(gradient: Any, indices: Any, count: int) -> Any:
        table = ops.alloc2f(count, gradient.shape[1])
        ops.scatter_add(table, indices, gradient)
        return table

    def backprop(d_scores: Any) -> Any:
        # spancat gives probability minus truth, which is the cross-entropy's gradient at the logit.
        d_hidden = backprop_output(d_scores)
        d_hidden *= hidden > 0
        model.inc_grad("lengths", summed(d_hidden, lengths, _LENGTHS))
        d_edges = [summed(d_hidden, edge, len(rows)) for edge in (starts, ends - 1)]
        d_hidden *= scale
        d_steps = summed(d_hidden, starts, len(sums)) - summed(d_hidden, ends, len(sums))
        return backprop_rows(xp.hstack([*d_edges, xp.cumsum(d_steps, axis=0)[:-1]])), spans

    return ops.sigmoid(logits), backprop
