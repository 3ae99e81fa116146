"""Applies the speed-ups to a pipeline. None changes its config, its weights or what it computes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from spacy import language
from spacy.language import Language
from spacy.ml.tb_framework import forward as spacy_transition_model
from spacy.training import Example
from thinc.api import Model, NumpyOps

from hardsplit.learners.speedups.examples import copy_examples
from hardsplit.learners.speedups.layers import REPLACEMENTS
from hardsplit.learners.speedups.parser import transition_model

# Documents in a batch at prediction. spaCy's usual 1,000 fall out of the cache and fill memory.
CPU_BATCH_SIZE = 32


def limit_batch_size(nlp: Language) -> None:
    """Predict in batches that fit a CPU's cache."""
    nlp.batch_size = min(nlp.batch_size, CPU_BATCH_SIZE)


def replace_layers(nlp: Language) -> None:
    """Swap the forward functions of the CPU layers that we have faster ones for."""
    for _, pipe in nlp.pipeline:
        model = getattr(pipe, "model", None)
        if not isinstance(model, Model):
            continue
        replacements = dict(REPLACEMENTS)
        if getattr(pipe, "cfg", {}).get("beam_width") == 1:
            replacements[spacy_transition_model] = transition_model
        for layer in model.walk():
            if isinstance(layer.ops, NumpyOps):
                layer._func = replacements.get(layer._func, layer._func)


@contextmanager
def unaligned_examples() -> Iterator[None]:
    """Within this, updates skip the alignment of examples that have gold tokens."""
    with patch.object(language, "_copy_examples", copy_examples):
        yield


def read_once(
    corpus: Callable[[Language], Iterable[Example]],
) -> Callable[[Language], list[Example]]:
    """spaCy reads and parses the dev set anew for each evaluation."""
    return cache(lambda nlp: list(corpus(nlp)))
