"""Audit a corpus, or stress a trained model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hardsplit.api.results import Results
from hardsplit.engine.reruns import Rerun
from hardsplit.engine.study import (
    Dataset,
    Execution,
    Options,
    audit_study,
    read_external,
    stress_study,
)
from hardsplit.forecasting.targets import read_target
from hardsplit.formats import ReadOptions, Source, dataset_name, read_corpus, read_input
from hardsplit.learners.finished import ModelSource, open_model
from hardsplit.learners.functions import LearnerSource
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.pipeline import run_study
from hardsplit.registry import as_names


def audit(
    data: Source | None = None,
    *,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    config: LearnerSource | Sequence[LearnerSource] = "cnn",
    splits: Sequence[str] | None = None,
    perturbations: Sequence[str] | None = None,
    options: Options | None = None,
    repeats: int = 3,
    seed: int = 0,
    controls: bool = True,
    learning_curve: bool = False,
    external: Sequence[Source] = (),
    label_map: Mapping[str, str] | None = None,
    target: Source | None = None,
    by: Sequence[str] = (),
    overrides: Mapping[str, object] | None = None,
    code: Sequence[str | Path] = (),
    speedups: bool = True,
    reading: ReadOptions | None = None,
    execution: Execution | None = None,
    output: str | Path | None = None,
) -> Results:
    """Train on harder splits and measure how far the score falls, as `hardsplit audit` does.

    :param data: Files, folders or `Doc`s to pool.
    :param train: Instead of `data`, the training set of the corpus's standard split.
    :param dev: Its dev set, if it has one.
    :param test: Its test set.
    :param config: One or several learners: spaCy configs by path or shipped name, or functions.
    :param splits: The splits' names. By default, the usual ones that the corpus supports.
    :param perturbations: The perturbations' names, with the same default.
    :param options: Options of splits and perturbations, as `KEY` or `NAME.KEY`.
    :param repeats: Trainings for each split.
    :param seed: The same seed gives the same result.
    :param controls: Whether to train random splits of the same size. Verdicts need them.
    :param learning_curve: Whether to also train on less, and say what twice the data would give.
    :param external: Labelled samples from elsewhere, to score every split's models on.
    :param label_map: From those samples' labels to the corpus's. "O" drops a label.
    :param target: New text without labels, to forecast the score on.
    :param by: Metadata fields to score each value of.
    :param overrides: Config values to replace, such as `{"training.dropout": 0.2}`.
    :param code: Python files that register functions, splitters or perturbations.
    :param speedups: Whether to use hardsplit's faster versions of spaCy's and thinc's code.
    :param reading: How to read the files.
    :param execution: Where the trials run.
    :param output: A folder for the results and the trials. Without it, nothing is kept.
    """
    arguments = dict(locals())
    choice = ConfigChoice(
        configs=[config] if isinstance(config, str | Path) or callable(config) else config,
        overrides=overrides,
        code=[*map(Path, code)],
        speedups=speedups,
    )
    folder = Path(output) if output else None
    execution = execution or Execution()
    arguments["execution"] = execution.gpus, execution.scheduler
    sources = [each for each in (data, train, dev, test, *external, target) if each is not None]
    inputs = [item for s in sources for item in (s if isinstance(s, list | tuple) else [s])]
    rerun = Rerun(folder, arguments, inputs, choice)
    if stored := rerun.results():
        return Results(stored)
    with rerun.listening(), TemporaryDirectory() as scratch:
        corpus = read_input(data, train, dev, test, reading)
        study = audit_study(
            Dataset(
                dataset_name(train or data),
                corpus,
                read_external(external, reading),
                label_map or {},
                target=None
                if target is None
                else read_target(target, replace(reading or ReadOptions(), lang=corpus.lang)),
                by=as_names(by) or (),
            ),
            choice,
            splits,
            perturbations,
            options or {},
            workspace=folder or Path(scratch),
            repeats=repeats,
            seed=seed,
            controls=controls,
            learning_curve=learning_curve,
            execution=execution,
        )
        results = run_study(study, folder)
    rerun.remember(study, results)
    return Results(results)


def stress(
    model: ModelSource,
    test: Source,
    *,
    perturbations: Sequence[str] | None = None,
    options: Options | None = None,
    label_map: Mapping[str, str] | None = None,
    train: Source | None = None,
    by: Sequence[str] = (),
    repeats: int = 1,
    seed: int = 0,
    gpu: int = -1,
    speedups: bool = True,
    reading: ReadOptions | None = None,
    output: str | Path | None = None,
) -> Results:
    """Score a trained model on perturbed text, as `hardsplit stress` does.

    :param model: A spaCy pipeline, loaded or by name or folder, a Hugging Face model, or
        a function from a list of texts to each one's list of (start, end, label).
    :param test: Labelled text that the model has not trained on.
    :param perturbations: The perturbations' names. By default, all that the text supports.
    :param options: Their options, as `KEY` or `NAME.KEY`, and `by` to name the text's groups.
    :param label_map: From the model's labels to the test set's. "O" drops a label on both sides.
    :param train: The model's training set, to tell seen mentions from new ones.
    :param by: Metadata fields to score each value of.
    :param repeats: Draws of each perturbation.
    :param seed: The same seed gives the same result.
    :param gpu: The GPU to use, or -1 for none.
    :param speedups: Whether to load a spaCy pipeline with mapped vectors and the faster BLAS.
    :param reading: How to read the files.
    :param output: A folder for the results, if they are to be saved.
    """
    dataset = Dataset(
        dataset_name(test),
        read_corpus(test, reading, purpose="gold"),
        label_map=label_map or {},
        trained_on=None if train is None else read_corpus(train, reading, purpose="gold"),
        by=as_names(by) or (),
    )
    with open_model(
        model, lang=dataset.corpus.lang, gpu=gpu, speedups=speedups, label_map=dataset.label_map
    ) as (name, opened):
        study = stress_study(
            dataset, name, opened, perturbations, options or {}, repeats=repeats, seed=seed
        )
        return Results(run_study(study, Path(output) if output else None))
