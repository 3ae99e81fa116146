"""Score predictions."""

from hardsplit.diagnostics.scorecard import Scorecard, score_corpus
from hardsplit.formats import ReadOptions, Source, read_corpus, read_predictions


def score(
    gold: Source,
    predicted: Source,
    *,
    train: Source | None = None,
    reading: ReadOptions | None = None,
) -> Scorecard:
    """Score predictions against gold mentions, as `hardsplit score --json` does.

    :param gold: The labelled documents.
    :param predicted: The same documents in the same order, with a model's mentions.
    :param train: The model's training set, to tell seen mentions from new ones.
    :param reading: How to read the files.
    """
    known = None if train is None else read_corpus(train, reading, purpose="gold")
    labelled = read_corpus(gold, reading, purpose="gold")
    return score_corpus(labelled, read_predictions(predicted, labelled, reading), known)
