"""Why a score is what it is: labels, kinds of error, novelty, and the errors themselves."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from statistics import fmean

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.memory import without_collection
from hardsplit.diagnostics.errors import confusion_matrix, count_errors, find_errors, partial_score
from hardsplit.diagnostics.inspection import describe
from hardsplit.diagnostics.novelty import (
    KindRecall,
    Memory,
    clean_f,
    count_novelty,
    explain_fall,
    recall_by_kind,
)
from hardsplit.engine.excerpts import Quoter
from hardsplit.engine.plan import Cell
from hardsplit.engine.results import Breakdown, Example, LabelScores, Novelty
from hardsplit.engine.run import Predictions
from hardsplit.engine.runs import Outcome, Runs
from hardsplit.scoring.counts import PredictedMentions, Score, surface_score

_memory = lru_cache(maxsize=8)(Memory)


def break_down(runs: Runs, control: Runs | None) -> Breakdown:
    """A row's scores by label, and its errors by kind."""
    scored = [(outcome.gold, outcome.mentions) for outcome in runs.outcomes]
    first = runs.outcomes[0]
    sets = {"train": first.evaluation.trial.partition.train.corpus, "test": first.gold}
    labels = sorted({label for outcome in runs.outcomes for label in outcome.counts.by_label})
    return Breakdown(
        partial_f=_mean_f(runs, partial_score),
        surface_f=_mean_f(runs, surface_score),
        labels={
            label: LabelScores(
                **dict(runs.means([label])),
                **Score.sum(runs.scores([label]))._asdict(),
                control_f=control.means([label]).f if control else None,
            )
            for label in labels
        },
        errors=count_errors(scored),
        confusion=confusion_matrix(scored),
        sets={part: describe(corpus) for part, corpus in sets.items() if corpus},
    )


def novelty(runs: Runs, control: Runs | None) -> Novelty | None:
    """Recall by how familiar a mention is. None if the training set is unknown."""
    if not runs.outcomes[0].evaluation.trial.partition.train.corpus:
        return None
    kinds, before = _recall_by_kind(runs), _recall_by_kind(control) if control else None
    return Novelty(
        seen_share=kinds["seen"].share,
        clean_f=clean_f(runs.means().precision, kinds),
        novelty=kinds,
        control_novelty=before,
        recall_fall=explain_fall(before, kinds) if before else None,
    )


def choose_examples(cells: Sequence[Cell], predictions: Predictions) -> list[Example]:
    """Every error of each cell's first run."""
    examples: list[Example] = []
    with without_collection():
        for cell in cells:
            sides = cell.evaluations, cell.controls
            runs, control = (Runs.of(side[:1], cell.groups, predictions) for side in sides)
            if runs:
                own = runs.outcomes[0]
                own = own.on(own.gold.labels) if cell.kind == "external" else own
                before = control.outcomes[0] if control and cell.kind == "perturbation" else None
                examples += _examples(cell, own, before)
    return examples


def _mean_f(runs: Runs, score: Callable[[Corpus, PredictedMentions], Score]) -> float:
    return fmean(Score.sum(score(o.gold, o.mentions) for o in folds).f for folds in runs.repeats)


def _recall_by_kind(runs: Runs) -> dict[str, KindRecall]:
    def count(outcome: Outcome) -> Counter[tuple[str, bool]]:
        memory = _memory(outcome.evaluation.trial.partition.train.corpus)
        return count_novelty(memory, outcome.gold, outcome.mentions)

    return recall_by_kind([sum(map(count, folds), Counter()) for folds in runs.repeats])


def _examples(cell: Cell, outcome: Outcome, before: Outcome | None) -> Iterator[Example]:
    faulty = np.flatnonzero(outcome.counts.by_document()[:, 1:].sum(axis=1)).tolist()
    gold = Corpus([outcome.gold[index] for index in faulty], outcome.gold.lang)
    found = find_errors(gold, [outcome.mentions[index] for index in faulty])
    for number, errors in groupby(found, attrgetter("document")):
        index, document = faulty[number], gold[number]
        quoter, untouched = Quoter(document, outcome.mentions[index]), None
        originals = _originals(document, before, index) if before else {}
        for kind, _, mention in errors:
            text, true, predicted, focus = quoter.quote(mention)
            example = Example(
                text=text,
                gold=true,
                predicted=predicted,
                focus=focus,
                dataset=cell.dataset,
                config=cell.config,
                condition=cell.condition,
                kind=kind,
                label=mention.label,
            )
            if before:
                original = originals.get(mention)
                if kind == "spurious" and len(document) == len(before.gold[index]):
                    original = None if mention in before.mentions[index] else mention
                if original:
                    untouched = untouched or Quoter(before.gold[index], before.mentions[index])
                    example.before = untouched.excerpt(original)
            yield example


def _originals(document: Document, before: Outcome, index: int) -> dict[Mention, Mention]:
    """Each gold mention as it was before the perturbation, if the model found it then."""
    found = set(before.mentions[index])
    pairs = zip(document.mentions, before.gold[index].mentions, strict=False)
    return {mention: original for mention, original in pairs if original in found}
