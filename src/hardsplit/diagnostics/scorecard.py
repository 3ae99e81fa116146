"""All the scores of one file of predictions."""

from dataclasses import asdict
from typing import NotRequired, TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.core.groups import Grouping, find_groups
from hardsplit.diagnostics.errors import count_errors, partial_score
from hardsplit.diagnostics.novelty import Memory, clean_f, count_novelty, recall_by_kind
from hardsplit.scoring.alignment import align
from hardsplit.scoring.counts import Score, count_matches, surface_score
from hardsplit.statistics.intervals import Sample, f_interval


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
    labels: dict[str, CountedScore]
    errors: dict[str, int]
    seen_share: NotRequired[float]
    clean_f: NotRequired[float | None]
    novelty: NotRequired[dict[str, dict[str, float | None]]]


def score_corpus(gold: Corpus, predicted: Corpus, train: Corpus | None) -> Scorecard:
    """Score predictions that were read as a corpus. `train` tells seen mentions from new ones."""
    groups = find_groups(gold, Grouping()).numbers
    gold, predictions = align(gold, predicted)
    counts = count_matches(gold, predictions)
    low, high = f_interval([Sample(groups, counts.by_document())])
    found: Scorecard = {
        **_counted(counts.total()),  # type: ignore[typeddict-item]
        "f_low": low,
        "f_high": high,
        "surface_f": surface_score(gold, predictions).f,
        "partial_f": partial_score(gold, predictions).f,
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
