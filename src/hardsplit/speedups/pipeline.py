"""Applies the speed-ups to a pipeline. None changes its config or its weights."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any
from unittest.mock import patch

from confection import Config
from spacy import language
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model, NumpyOps

from hardsplit.speedups.examples import copy_examples

# Documents in a batch at prediction. spaCy's usual 1,000 fall out of the cache and fill memory.
CPU_BATCH_SIZE = 32
_READ_ONLY_FACTORIES = ("tok2vec", "ner", "hardsplit_crf", "hardsplit_lookup")


def leaves_examples_alone(config: Config) -> bool:
    """Whether training changes neither its examples nor the way in which their tokens are made."""
    settings = config.interpolate()
    training, nlp, corpora = settings["training"], settings["nlp"], settings["corpora"].values()
    hooks = [settings["initialize"].get(f"{when}_init") for when in ("before", "after")]
    hooks += [value for key, value in nlp.items() if key.endswith("_creation")]
    hooks += [training.get("annotating_components"), training.get("before_update")]
    hooks += [corpus.get("augmenter") for corpus in corpora]
    makers = [nlp["tokenizer"]["@tokenizers"], training["batcher"]["@batchers"]]
    makers += [corpus.get("@readers", "") for corpus in corpora]
    return (
        all(each.get("factory") in _READ_ONLY_FACTORIES for each in settings["components"].values())
        and all(name.startswith(("spacy.", "hardsplit.")) for name in makers)
        and not any(hooks)
    )


def speed_up(nlp: Language) -> None:
    """Swap the CPU layers and components that we have faster ones for."""
    nlp.batch_size = min(nlp.batch_size, CPU_BATCH_SIZE)
    for position, (name, pipe) in enumerate(nlp._components):
        if isinstance(model := getattr(pipe, "model", None), Model):
            from hardsplit.speedups.matching import faster_forward
            from hardsplit.speedups.ner import CompiledNer

            nlp._components[position] = name, CompiledNer.replacing(pipe)
            for layer in model.walk():
                if isinstance(layer.ops, NumpyOps):
                    layer._func = faster_forward(layer) or layer._func


@contextmanager
def lighter_examples(nlp: Language, *, in_place: bool) -> Iterator[None]:
    """Within this, gold tokens are not aligned, and `in_place` updates copy no example."""
    update, evaluate = nlp.update, nlp.evaluate

    def update_in_place(*arguments: Any, **options: Any) -> Any:
        with patch.object(language, "_copy_examples", list):
            return update(*arguments, **options)

    def evaluate_tokens(*arguments: Any, **options: Any) -> dict[str, Any]:
        with patch.object(nlp, "make_doc", str):  # spaCy tokenises the text again only to time that
            return evaluate(*arguments, **options)

    with ExitStack() as patches:
        patches.enter_context(patch.object(language, "_copy_examples", copy_examples))
        if in_place:
            patches.enter_context(patch.object(nlp, "update", update_in_place))
            patches.enter_context(patch.object(nlp, "evaluate", evaluate_tokens))
        yield


def read_once(
    corpus: Callable[[Language], Iterable[Example]],
) -> Callable[[Language], list[Example]]:
    """spaCy reads and parses the dev set anew for each evaluation."""
    return cache(lambda nlp: list(corpus(nlp)))
