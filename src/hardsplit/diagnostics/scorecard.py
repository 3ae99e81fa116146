"""All the scores of one file of predictions."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any, NotRequired, TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import unknown_name
from hardsplit.core.groups import Grouping, find_groups
from hardsplit.core.memory import without_collection
from hardsplit.diagnostics.errors import confusion_matrix, count_errors, partial_score
from hardsplit.diagnostics.novelty import Memory, clean_f, count_novelty, recall_by_kind
from hardsplit.diagnostics.slices import Tested, check_fields, slice_scores, weak_slices
from hardsplit.formats import ReadOptions, Source, read_corpus, read_predictions
from hardsplit.scoring.alignment import align
from hardsplit.scoring.counts import Score, Scored, count_matches, surface_score, token_score
from hardsplit.scoring.label_map import relabel_corpus, relabel_gold
from hardsplit.statistics.intervals import Sample, f_interval

logger = logging.getLogger(__name__)


class CountedScore(TypedDict):
    """Precision, recall and F, with the counts behind them."""

    precision: float
    recall: float
    f: float
    tp: int
    fp: int
    fn: int


class Scorecard(CountedScore):
    """What `hardsplit score --json` prints. The last three keys need the training set."""

    f_low: float
    f_high: float
    surface_f: float
    partial_f: float
    macro_f: float
    token_f: float
    confusion: dict[str, dict[str, int]]
    by: dict[str, dict[str, dict[str, Any]]]  # the keys of `SliceScores`, by field and value
    weak_slices: list[dict[str, Any]]  # the keys of `WeakSlice`
    labels: dict[str, CountedScore]
    errors: dict[str, int]
    seen_share: NotRequired[float]
    clean_f: NotRequired[float | None]
    novelty: NotRequired[dict[str, dict[str, float | None]]]


def score_sources(
    gold: Source,
    predicted: Source | None,
    train: Source | None,
    by: Sequence[str],
    label_map: Mapping[str, str],
    reading: ReadOptions | None,
) -> Scorecard:
    """Read and score. Without `predicted`, `gold` has both sides in its last two columns."""
    with without_collection():
        known = None if train is None else read_corpus(train, reading, purpose="gold")
        own = theirs = reading
        if predicted is None:
            own, theirs = (replace(reading or ReadOptions(), tag_column=n) for n in (-2, -1))
        labelled = read_corpus(gold, own, purpose="gold")
        guessed = read_predictions(gold if predicted is None else predicted, labelled, theirs)
        for label in label_map.keys() - {*labelled.labels, *guessed.labels}:
            raise unknown_name("label in the label map", label, {*labelled.labels, *guessed.labels})
        if label_map:
            labelled = relabel_gold(labelled, label_map)
            known = known and relabel_gold(known, label_map)
            guessed = relabel_corpus(guessed, label_map)
        if strange := [label for label in guessed.labels if label not in labelled.labels]:
            message = "The gold file has no %s, so those predictions are wrong. See --label-map."
            logger.warning(message, ", ".join(strange))
        return score_corpus(labelled, guessed, known, by)


def score_corpus(
    gold: Corpus, predicted: Corpus, train: Corpus | None, by: Sequence[str] = ()
) -> Scorecard:
    """Score predictions that were read as a corpus. `train` tells seen mentions from new ones."""
    predictions = align(gold, predicted)
    counts = count_matches(gold, predictions)
    run = Tested(gold, Scored(predictions, counts), find_groups(gold, Grouping()).numbers, train)
    low, high = f_interval([Sample(run.groups, run.counts)])
    found: Scorecard = {
        **_counted(counts.total()),  # type: ignore[typeddict-item]
        "f_low": low,
        "f_high": high,
        "surface_f": surface_score(gold, predictions).f,
        "partial_f": partial_score(gold, predictions).f,
        "macro_f": fmean([counts.total([label]).f for label in counts.by_label] or [0]),
        "token_f": token_score(gold, predictions).f,
        "confusion": confusion_matrix([(gold, predictions)]),
        "by": {
            field: {value: asdict(own) for value, own in slice_scores([run], field).items()}
            for field in check_fields(gold, by)
        },
        "weak_slices": [*map(asdict, weak_slices(run))],
        "labels": {label: _counted(counts.total([label])) for label in counts.by_label},
        "errors": count_errors([(gold, predictions)]),
    }
    if train is not None:
        kinds = recall_by_kind([count_novelty(Memory(train), gold, predictions)])
        found["seen_share"] = kinds["seen"].share
        found["clean_f"] = clean_f(found["precision"], kinds)
        found["novelty"] = {kind: asdict(recall) for kind, recall in kinds.items()}
    return found


def _counted(score: Score) -> CountedScore:
    tp, fp, fn = score
    precision, recall, f = score.precision, score.recall, score.f
    return CountedScore(precision=precision, recall=recall, f=f, tp=tp, fp=fp, fn=fn)
