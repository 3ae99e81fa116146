"""What can be known without labels about each prediction, and each place that lacks one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.corpus import Corpus, Floats, Indices
from hardsplit.forecasting.features import Tokens, feature_groups
from hardsplit.forecasting.tagger import Opinion, Tagger, encode
from hardsplit.scoring.counts import PredictedMentions

# The reference taggers: which features each sees, and how often training hides them.
_VIEWS = (
    {"word": 0.15, "letters": 0.05, "shape": 0.0, "context": 0.0},
    {"shape": 0.0, "context": 0.0},
    {"word": 0.15, "letters": 0.0},
)
_FOLDS = 5
_MOST_TAUGHT = 400_000  # tokens that a reference tagger learns from
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Evidence:
    """Features over the labelled test set followed by the target, counted in their tokens."""

    labels: Sequence[str]
    offsets: Indices  # of each document, and the end
    labelled_tokens: int
    predicted: Indices  # spans: start, end and label number
    gold: Indices  # spans of the test set
    of_predictions: Floats  # a row for each prediction
    of_tokens: Floats  # a row for each token
    start_labels: Floats  # for each token: if a mention starts there, each label's probability
    words: Indices  # a number for each token's word


def gather(
    train: Corpus | None, test: Corpus, target: Corpus, predictions: PredictedMentions
) -> Evidence:
    """`predictions` are the model's on `test` and then on `target`, whose mentions are not read.

    Without `train`, the reference taggers learn from parts of `test` in turn.
    """
    known = train.documents if train else []
    tokens = Tokens([*known, *test, *target])
    labelled = [document.mentions for document in (*known, *test)]
    labels = sorted({m.label for own in (*labelled, *predictions) for m in own})
    first, end = tokens.offsets[[len(known), len(labelled)]]
    gold, predicted = (
        tokens.spans(0, labelled, labels),
        tokens.spans(len(known), predictions, labels),
    )
    tags, groups = encode(gold, len(tokens)), feature_groups(tokens, tokens.capital_shares)
    count = len(tokens) - first
    views = [np.zeros((count, 1 + 4 * len(labels)), np.float32) for _ in _VIEWS]
    in_mention = np.zeros(count)
    is_known = np.zeros(count, bool)
    is_seen = np.zeros((len(predicted), 2), bool)
    for learnt, judged in _folds(tokens, len(known), len(labelled)):
        for view, dropouts in zip(views, _VIEWS, strict=True):
            columns = [(column, rate) for name, rate in dropouts.items() for column in groups[name]]
            features, rates = zip(*columns, strict=True)
            taught = learnt[:: 1 + len(learnt) // _MOST_TAUGHT]
            tagger = Tagger.fit([own[taught] for own in features], rates, tags[taught], len(labels))
            view[judged - first] = tagger.probabilities([own[judged] for own in features])
        is_learnt = np.isin(np.arange(len(tokens)), learnt)
        rate = tokens.share_of_word(tags > 0, is_learnt)[judged]
        is_known[judged - first], in_mention[judged - first] = ~np.isnan(rate), np.nan_to_num(rate)
        own = np.isin(predicted[:, 0], judged)
        is_seen[own] = _seen(tokens, gold[is_learnt[gold[:, 0]]], predicted[own])
    opinions = [Opinion(view, tokens.is_start[first:]) for view in views]
    predicted_tags = encode(predicted, len(tokens))
    agreement = np.full(len(tokens), np.nan)  # how often the model tags the word elsewhere
    for part in (np.arange(first, end), np.arange(end, len(tokens))):
        agreement[part] = tokens.share_of_word(
            predicted_tags > 0, np.isin(np.arange(len(tokens)), part)
        )[part]
    facts = np.column_stack(
        [
            is_known,
            in_mention,
            tokens.is_capitalised[first:],
            tokens.is_first[first:],
            np.isnan(agreement[first:]),
            np.nan_to_num(agreement[first:]),
        ]
    )
    origin = np.array([first, first, 0], np.intp)
    predicted, gold = predicted - origin, gold[gold[:, 0] >= first] - origin
    starts = np.sum([opinion.starts for opinion in opinions], axis=0) + 1e-9
    return Evidence(
        labels=labels,
        offsets=tokens.offsets[len(known) :] - first,
        labelled_tokens=int(end - first),
        predicted=predicted,
        gold=gold,
        of_predictions=_prediction_features(predicted, opinions, facts, is_seen, len(labels)),
        of_tokens=_token_features(opinions, facts),
        start_labels=starts / starts.sum(axis=1, keepdims=True),
        words=tokens.lower[first:],
    )


def log_odds(probabilities: Floats, floor: float = 1e-3) -> Floats:
    """The logit, kept finite."""
    within = np.clip(probabilities, 0, 1)
    return np.log((within + floor) / (1 - within + floor))


def _folds(tokens: Tokens, known: int, labelled: int) -> Iterator[tuple[Indices, Indices]]:
    """The tokens to learn from and those to judge, so that each is judged once."""
    first, end = tokens.offsets[[known, labelled]]
    if known:
        yield np.arange(first), np.arange(first, len(tokens))
        return
    target = np.arange(end, len(tokens))
    # Runs of documents, as neighbours share names.
    parts = np.array_split(np.arange(labelled), min(_FOLDS, labelled))
    for fold, part in enumerate(parts):
        held = np.arange(*tokens.offsets[[part[0], part[-1] + 1]])
        own = target[tokens.sentence[target] % len(parts) == fold]
        yield np.setdiff1d(np.arange(end), held), np.r_[held, own]


def _seen(tokens: Tokens, known: Indices, predicted: Indices) -> Flags:
    """Whether each prediction's words are a known mention with its label, and with any."""
    words = tokens.lower.tolist()
    labels: dict[tuple[int, ...], set[int]] = {}
    for start, end, label in known.tolist():
        labels.setdefault(tuple(words[start:end]), set()).add(label)
    found = [(labels.get(tuple(words[s:e]), set()), label) for s, e, label in predicted.tolist()]
    return np.array([(label in own, bool(own)) for own, label in found], bool).reshape(-1, 2)


def _prediction_features(
    spans: Indices, opinions: Sequence[Opinion], words: Floats, is_seen: Flags, labels: int
) -> Floats:
    start, end, label = spans.T
    columns = []
    for opinion in opinions:
        found = opinion.of_spans(spans)
        exact = found[np.arange(len(spans)), label]
        columns += [log_odds(exact), exact, log_odds(found.sum(axis=1))]
    sums = np.cumsum(np.vstack([np.zeros(words.shape[1]), words]), axis=0)
    means = (sums[end] - sums[start]) / (end - start)[:, None]
    length = [end - start == 1, np.log(end - start)]
    return np.column_stack([*columns, means, is_seen, *length, np.eye(labels)[label]])


def _token_features(opinions: Sequence[Opinion], words: Floats) -> Floats:
    starts = [opinion.starts.sum(axis=1) for opinion in opinions]
    inside = [1 - opinion.tags[:, 0] for opinion in opinions]
    return np.column_stack([*(log_odds(each, 1e-4) for each in starts + inside), words])
