"""Train a config with the remedies that raise its score on new text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hardsplit.api.results import Results
from hardsplit.engine.forecast_study import improvement_study
from hardsplit.engine.study import Execution
from hardsplit.formats import ReadOptions, Source
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.pipeline import run_improvement


def improve(
    data: Source | None = None,
    *,
    output: str | Path,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    config: str | Path = "cnn",
    target: Source | None = None,
    labelled: Source | None = None,
    label_map: Mapping[str, str] | None = None,
    overrides: Mapping[str, object] | None = None,
    code: Sequence[str | Path] = (),
    seed: int = 0,
    reading: ReadOptions | None = None,
    execution: Execution | None = None,
) -> Results:
    """Train with the remedies and check them against the plain model, as `hardsplit improve` does.

    :param data: The labelled source: files, folders or `Doc`s to pool.
    :param output: A folder for `model-best`, its config and data, and the results.
    :param train: The training set, instead of `data`.
    :param dev: Its dev set, if it has one.
    :param test: Its test set, which is never trained on. By default, one is drawn for the check.
    :param config: The spaCy config, as a path or a shipped name.
    :param target: The new text. Its labels are never read.
    :param labelled: Sentences of the target with labels, such as those that `select` chose.
    :param label_map: From those sentences' labels to the source's. "O" drops a label.
    :param overrides: Config values to replace, such as `{"training.dropout": 0.2}`.
    :param code: Python files that register functions.
    :param seed: The same seed gives the same result.
    :param reading: How to read the files.
    :param execution: Where the trainings run.
    """
    study, request = improvement_study(
        data,
        train=train,
        dev=dev,
        test=test,
        target=target,
        labelled=labelled,
        choice=ConfigChoice(configs=[config], overrides=overrides, code=[*map(Path, code)]),
        label_map=label_map or {},
        reading=reading,
        workspace=Path(output),
        seed=seed,
        execution=execution or Execution(),
    )
    return Results(run_improvement(study, request))
