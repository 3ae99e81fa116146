"""The studies behind `forecast`, `select` and `improve`: one model, its test set and a target."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError
from hardsplit.engine.study import (
    Dataset,
    Execution,
    Options,
    Study,
    audit_study,
    baseline_of,
    stress_study,
)
from hardsplit.forecasting.reading import read_text
from hardsplit.forecasting.targets import read_labelled, read_target, with_labels
from hardsplit.formats import ReadOptions, Source, dataset_name, read_corpus, read_input
from hardsplit.learners.finished import ModelSource, open_model
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.registry import import_code

_SIZES = {"test_size": 0.2, "dev_size": 0.05}  # the assessor learns from the test set


def one_training(
    dataset: Dataset,
    choice: ConfigChoice,
    options: Options,
    *,
    workspace: Path,
    seed: int,
    execution: Execution,
) -> Study:
    """An audit of one config on the dataset's own split, or else on a random one."""
    if len(choice.configs) > 1:
        raise HardsplitError("give one --config. `audit` compares several.")
    study = audit_study(
        dataset,
        replace(choice, configs=choice.configs or ("cnn",)),
        [baseline_of(dataset.corpus)],
        [],
        {**_SIZES, **options},
        workspace=workspace,
        repeats=1,
        seed=seed,
        controls=False,
        execution=execution,
    )
    return replace(study, seeks_drops=False)


@contextmanager
def forecast_study(
    targets: Source,
    *,
    train: Source | None,
    dev: Source | None,
    test: Source | None,
    model: ModelSource | None,
    choice: ConfigChoice,
    labelled: Source | None,
    by: Sequence[str],
    label_map: Mapping[str, str],
    options: Options,
    reading: ReadOptions | None,
    workspace: Path,
    seed: int,
    execution: Execution,
) -> Iterator[Study]:
    """With a `model`, a stress test without perturbations. Otherwise an audit of one training."""
    if model is None and train is not None:
        corpus = (
            read_input(None, train, dev, test, reading)
            if test or dev
            else read_corpus(train, reading, purpose="gold")
        )
        dataset = Dataset(dataset_name(train), corpus)
    elif model is not None and test is not None and not choice.configs:
        known = None if train is None else read_corpus(train, reading, purpose="gold")
        corpus = read_corpus(test, reading, purpose="gold")
        dataset = Dataset(dataset_name(test), corpus, label_map=label_map, trained_on=known)
    else:
        raise HardsplitError(
            "give either --train and perhaps --config, or a trained --model with --test: labelled "
            "text that it has not trained on."
        )
    reading = replace(reading or ReadOptions(), lang=corpus.lang)
    target = read_target(targets, reading, by)
    if labelled is not None:
        target = with_labels(target, labelled, reading, workspace, corpus.labels, label_map)
    dataset = replace(dataset, target=target)
    if model is None:
        yield one_training(
            dataset, choice, options, workspace=workspace, seed=seed, execution=execution
        )
        return
    import_code(choice.code)
    gpu = next(iter(execution.gpus), -1)
    with open_model(
        model, lang=corpus.lang, gpu=gpu, speedups=choice.speedups, label_map=label_map
    ) as (name, opened):
        study = stress_study(dataset, name, opened, [], options, repeats=1, seed=seed)
        yield replace(study, seeks_drops=False)


@dataclass(frozen=True, kw_only=True)
class Request:
    """What `improve` needs beside the plan of the plain config's one training."""

    choice: ConfigChoice
    labelled: Corpus | None = None  # sentences of the target
    target: Corpus | None = None  # its text
    dev: Corpus | None = None  # if the user gave one without a test set


def improvement_study(
    data: Source | None,
    *,
    train: Source | None,
    dev: Source | None,
    test: Source | None,
    target: Source | None,
    labelled: Source | None,
    choice: ConfigChoice,
    label_map: Mapping[str, str],
    reading: ReadOptions | None,
    workspace: Path,
    seed: int,
    execution: Execution,
) -> tuple[Study, Request]:
    """Read the inputs. Without a test set, one is drawn from the training data."""
    own_dev = None
    if train is not None and data is None and test is None:
        corpus = replace(read_corpus(train, reading, purpose="gold"), standard={})
        own_dev = None if dev is None else read_corpus(dev, reading, purpose="gold")
    else:
        corpus = read_input(data, train, dev, test, reading)
    reading = replace(reading or ReadOptions(), lang=corpus.lang)
    request = Request(
        choice=choice,
        labelled=None
        if labelled is None
        else read_labelled(labelled, reading, corpus.labels, label_map),
        target=None if target is None else read_text(target, reading)[0],
        dev=own_dev,
    )
    dataset = Dataset(dataset_name(train or data), corpus)
    study = one_training(dataset, choice, {}, workspace=workspace, seed=seed, execution=execution)
    return study, request
