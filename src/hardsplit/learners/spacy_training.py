"""Training one spaCy pipeline."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any, TextIO
from unittest.mock import patch

from confection import Config
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Model, fix_random_seed

from hardsplit.core.errors import HardsplitError
from hardsplit.learners.backend import backend
from hardsplit.learners.protocols import MODEL
from hardsplit.learners.vectors import mapped_vectors
from hardsplit.speedups import pipeline as faster
from hardsplit.speedups.adam import faster_optimizer
from hardsplit.speedups.sharing import shared_examples

_Info = dict[str, Any]


def train_pipeline(
    config: Config,
    folder: Path,
    *,
    gpu: int = -1,
    speedups: bool = True,
    log: TextIO,
    on_progress: Callable[[float], None] | None = None,
) -> None:
    """Train as `spacy train` does, and leave the best checkpoint at `folder/model-best`.

    Unlike there, the first step is no candidate and the last step is always one.
    """
    # A HashEmbed without a seed takes its layer's id, which would count earlier trials' layers.
    with backend(gpu, fastest=speedups), patch.object(Model, "global_id", 0), ExitStack() as stack:
        filled = util.get_lang_class(config["nlp"]["lang"]).default_config.merge(config)
        if in_place := speedups and faster.leaves_examples_alone(filled):
            stack.enter_context(shared_examples(filled, Path(config["paths"]["train"])))
        with mapped_vectors() if speedups else nullcontext():
            nlp = init_nlp(config.copy(), use_gpu=gpu)
        if speedups and gpu < 0:
            faster.speed_up(nlp)
        if speedups:
            stack.enter_context(faster.lighter_examples(nlp, in_place=in_place))
        _train(nlp, folder / MODEL, log, on_progress or (lambda share: None), speedups)


def _train(
    nlp: Language, model: Path, log: TextIO, on_progress: Callable[[float], None], speedups: bool
) -> None:
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    if speedups:
        settings["optimizer"] = faster_optimizer(settings["optimizer"])
    before_to_disk = loop.create_before_to_disk_callback(settings["before_to_disk"])
    frozen = settings["frozen_components"]
    with nlp.select_pipes(disable=frozen):
        log_step, finish_log = settings["logger"](nlp, log, log)
    best = None
    try:
        for info in _checkpoints(nlp, config, settings, on_progress):
            if best is None or info["score"] >= best:
                best = info["score"]
                with nlp.select_pipes(disable=frozen):
                    loop.update_meta(settings, nlp, info)
                shutil.rmtree(model, ignore_errors=True)
                model.mkdir(parents=True)
                saved = before_to_disk(nlp)
                saved.to_disk(model, exclude=["vocab"])
            log_step(info)
    finally:
        finish_log()
    # The vocabulary only grows, so the last one serves every checkpoint.
    saved.vocab.to_disk(model / "vocab")
    on_progress(1.0)


def _checkpoints(
    nlp: Language, config: Config, settings: _Info, on_progress: Callable[[float], None]
) -> Iterator[_Info]:
    """Run spaCy's loop, and pause with the weights in place wherever they were scored."""
    train, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer = settings["optimizer"]
    evaluate = loop.create_evaluation_callback(
        nlp, faster.read_once(dev), settings["score_weights"]
    )
    info: _Info = {}
    steps = loop.train_while_improving(
        nlp,
        optimizer,
        loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"]),
        lambda: evaluate() if info else (0.0, {}),  # no dev pass at step 0
        dropout=settings["dropout"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=settings["patience"],
        max_steps=settings["max_steps"],
        eval_frequency=settings["eval_frequency"],
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
    )
    for _, info, _ in steps:
        on_progress(_share(info, settings))
        if info["step"] and info["score"] is not None:
            with nlp.use_params(optimizer.averages):
                yield info
    if not info:
        raise HardsplitError("[training.batcher] made no batch of the training set.")
    if not info["step"] or info["score"] is None:
        with nlp.use_params(optimizer.averages):
            score, other_scores = evaluate()
            yield {**info, "score": score, "other_scores": other_scores}


def _share(info: _Info, settings: _Info) -> float:
    """How much of the run is over, if dev does not improve any more."""
    limits = [(info["step"], settings["max_steps"]), (info["epoch"], settings["max_epochs"])]
    if settings["patience"]:
        _, best_step = max(info["checkpoints"], default=(0, 0))
        limits.append((info["step"], best_step + settings["patience"]))
    return float(max((done / limit for done, limit in limits if limit > 0), default=0.0))
