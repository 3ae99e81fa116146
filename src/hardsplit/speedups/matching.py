"""Recognise spaCy's usual layers by their structure, and give them our forward passes."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.ml import featureextractor, staticvectors
from thinc.layers.with_array import forward as with_array

from hardsplit.speedups.tok2vec import Embedding, Layer, Result, encode, linear

_MAXOUT = ["maxout", "layernorm", "dropout"]
_FEATURES = [featureextractor.FeatureExtractor([]).name, "list2ragged", "with_array"]
_STATIC = staticvectors.StaticVectors().name


def faster_forward(layer: Layer) -> Callable[..., Result] | None:
    """Our forward pass, if the layer is a `MultiHashEmbed`, a `MaxoutWindowEncoder` or linear."""
    kind = _kind(layer)
    if kind == "with_array" and _blocks(layer):
        return _encode
    if kind == "chain" and _embedding(layer):
        return _embed
    return linear if kind == "linear" else None


# These two look the parts up on each call, as a copy of a layer has parts of its own.
def _encode(layer: Layer, inputs: Any, is_train: bool) -> Result:
    if not isinstance(inputs, list):
        return with_array(layer, inputs, is_train)
    return encode(_blocks(layer), layer.attrs["pad"], inputs, is_train)


def _embed(layer: Layer, docs: Any, is_train: bool) -> Result:
    embedding = _embedding(layer)
    assert embedding
    return embedding(docs, is_train)


def _blocks(layer: Layer) -> list[list[Layer]]:
    """The steps of each residual block, if all are a window and a maxout layer."""
    blocks = _steps(layer.layers)
    inner = [_steps(each.layers) if _kind(each) == "residual" else [] for each in blocks]
    return inner if all(_kinds(steps) == ["expand_window", *_MAXOUT] for steps in inner) else []


def _embedding(layer: Layer) -> Embedding | None:
    steps = _steps(layer.layers)
    if _kinds(steps[-2:]) != ["with_array", "ragged2list"]:
        return None
    lookup, mixing, static = steps[:-2], _steps(steps[-2].layers), None
    if _kinds(lookup) == ["concatenate"] and _kind(lookup[0].layers[-1]) == _STATIC:
        lookup, static = _steps(lookup[0].layers[:-1]), lookup[0].layers[-1]
    if _kinds(lookup) != _FEATURES or _kinds(mixing) != _MAXOUT:
        return None
    tables = _tables(lookup[-1].layers[0])
    return Embedding(lookup[0].attrs["columns"], tables, static, mixing) if tables else None


def _tables(layer: Layer) -> list[Layer]:
    """The hash embeddings that it concatenates, if each takes its own column of features."""
    parts = layer.layers if _kind(layer) == "concatenate" else [layer]
    columns = [_steps([each]) for each in parts]
    if any(_kinds(steps) != ["array_getitem", "hashembed"] for steps in columns):
        return []
    tables = [table for _, table in columns]
    return tables if [each.attrs["column"] for each in tables] == [*range(len(tables))] else []


def _steps(layers: Sequence[Layer]) -> list[Layer]:
    """The layers that these run one after another, with chains opened."""
    opened = (_steps(each.layers) if _kind(each) == "chain" else [each] for each in layers)
    return [step for steps in opened for step in steps]


def _kinds(layers: Sequence[Layer]) -> list[str]:
    return [*map(_kind, layers)]


def _kind(layer: Layer) -> str:
    """The thinc module that computes it, or its name if spaCy does."""
    path = str(getattr(layer._func, "__module__", "")).split(".")
    return {"thinc": path[-1], "spacy": layer.name}.get(path[0], "")
