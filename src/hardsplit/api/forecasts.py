"""Forecast a score on new text, and choose which of that text to label."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hardsplit.api.results import Results
from hardsplit.core.errors import unknown_name
from hardsplit.engine.forecast_study import forecast_study
from hardsplit.engine.run import run
from hardsplit.engine.study import Execution, Options
from hardsplit.forecasting.sentences import Purpose, ToLabel
from hardsplit.formats import ReadOptions, Source
from hardsplit.learners.finished import ModelSource
from hardsplit.learners.functions import LearnerSource
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.pipeline import announced_plan, run_study, select_sentences


def forecast(
    target: Source,
    *,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    config: LearnerSource | None = None,
    model: ModelSource | None = None,
    labelled: Source | None = None,
    by: Sequence[str] = (),
    label_map: Mapping[str, str] | None = None,
    options: Options | None = None,
    code: Sequence[str | Path] = (),
    seed: int = 0,
    reading: ReadOptions | None = None,
    execution: Execution | None = None,
    output: str | Path | None = None,
) -> Results:
    """Forecast a model's score on text without labels, as `hardsplit forecast` does.

    :param target: The new text: files, folders or `Doc`s. Its labels are never read.
    :param train: The labelled training data.
    :param dev: A dev set, beside `test`.
    :param test: Labelled text that the model has not trained on. By default, a fifth of `train`.
    :param config: The spaCy config to train, as a path or a shipped name. By default, "cnn".
    :param model: A trained model, in place of `config`. It needs `test`.
    :param labelled: Sentences of the target with labels: those of `select`, or a random sample.
    :param by: Fields of the target to forecast each value of.
    :param label_map: From the model's labels to the test set's. "O" drops a label.
    :param options: Options of the split that gives the test set, such as `test_size`.
    :param code: Python files that register functions.
    :param seed: The same seed gives the same result.
    :param reading: How to read the files.
    :param execution: Where the training runs.
    :param output: A folder for the results. Give the one that `select` wrote to.
    """
    folder = Path(output) if output else None
    with (
        TemporaryDirectory() as scratch,
        forecast_study(
            target,
            train=train,
            dev=dev,
            test=test,
            model=model,
            choice=ConfigChoice(configs=[config] if config else [], code=[*map(Path, code)]),
            labelled=labelled,
            by=[by] if isinstance(by, str) else by,
            label_map=label_map or {},
            options=options or {},
            reading=reading,
            workspace=folder or Path(scratch),
            seed=seed,
            execution=execution or Execution(),
        ) as study,
    ):
        return Results(run_study(study, folder))


def select(
    target: Source,
    *,
    purpose: Purpose,
    tokens: int,
    output: str | Path,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    config: LearnerSource | None = None,
    model: ModelSource | None = None,
    label_map: Mapping[str, str] | None = None,
    options: Options | None = None,
    code: Sequence[str | Path] = (),
    seed: int = 0,
    reading: ReadOptions | None = None,
    execution: Execution | None = None,
) -> list[ToLabel]:
    """Choose the sentences most worth labelling, as `hardsplit select` does.

    :param target: The new text: files, folders or `Doc`s.
    :param purpose: "estimate" to narrow the forecast's range, or "training" to train on.
    :param tokens: How much text will be labelled.
    :param output: A folder for `to-label.jsonl`, which has the records that are returned.
    :param train: As for `forecast`, like all the rest.
    :param dev: A dev set, beside `test`.
    :param test: Labelled text that the model has not trained on.
    :param config: The spaCy config to train.
    :param model: A trained model, in place of `config`.
    :param label_map: From the model's labels to the test set's.
    :param options: Options of the split that gives the test set.
    :param code: Python files that register functions.
    :param seed: The same seed gives the same result.
    :param reading: How to read the files.
    :param execution: Where the training runs.
    """
    if purpose not in ("estimate", "training"):
        raise unknown_name("purpose", purpose, ["estimate", "training"])
    with forecast_study(
        target,
        train=train,
        dev=dev,
        test=test,
        model=model,
        choice=ConfigChoice(configs=[config] if config else [], code=[*map(Path, code)]),
        labelled=None,
        by=(),
        label_map=label_map or {},
        options=options or {},
        reading=reading,
        workspace=Path(output),
        seed=seed,
        execution=execution or Execution(),
    ) as study:
        plan = announced_plan(study, None)
        return select_sentences(plan, run(plan), purpose, tokens, Path(output))
