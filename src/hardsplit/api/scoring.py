"""Score predictions, and compare two models."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hardsplit.api.results import Results
from hardsplit.comparing import run_comparison
from hardsplit.diagnostics.scorecard import Scorecard, score_sources
from hardsplit.engine.comparison import Contest, System
from hardsplit.formats import ReadOptions, Source, dataset_name, read_corpus
from hardsplit.registry import as_names


def score(
    gold: Source,
    predicted: Source | None = None,
    *,
    train: Source | None = None,
    by: Sequence[str] = (),
    label_map: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
) -> Scorecard:
    """Score predictions against gold mentions, as `hardsplit score --json` does.

    :param gold: The labelled documents.
    :param predicted: The same documents in the same order, with a model's mentions. Leave it out
        if `gold` is conlleval's file, whose last two columns are the gold and the predicted tag.
    :param train: The model's training set, to tell seen mentions from new ones.
    :param by: Metadata fields to score each value of.
    :param label_map: Labels to rename on both sides. "O" drops a label.
    :param reading: How to read the files.
    """
    return score_sources(gold, predicted, train, as_names(by) or (), label_map or {}, reading)


def compare(
    gold: Source,
    old: System,
    new: System,
    *,
    train: Source | None = None,
    by: Sequence[str] = (),
    label_map: Mapping[str, str] | None = None,
    gpu: int = -1,
    reading: ReadOptions | None = None,
    output: str | Path | None = None,
) -> Results:
    """Say whether a new model is better than an old one, as `hardsplit compare` does.

    :param gold: Labelled text that neither model has trained on.
    :param old: A model as `stress` takes it, or its predictions as a file or as `Doc`s.
    :param new: The same for the other model.
    :param train: The training set, to tell seen mentions from new ones.
    :param by: Metadata fields to compare each value of.
    :param label_map: Labels to rename on all sides. "O" drops a label.
    :param gpu: The GPU to use, or -1 for none.
    :param reading: How to read the files.
    :param output: A folder for the results, if they are to be saved.
    """
    contest = Contest(
        name=dataset_name(gold),
        gold=read_corpus(gold, reading, purpose="gold"),
        old=old,
        new=new,
        train=None if train is None else read_corpus(train, reading, purpose="gold"),
        by=as_names(by) or (),
        label_map=label_map or {},
        reading=reading,
        gpu=gpu,
    )
    return Results(run_comparison(contest, Path(output) if output else None))
