"""Why a score is what it is: labels, kinds of error, novelty, and a sample of the errors."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest
from random import Random
from statistics import fmean
from typing import TypeVar

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.diagnostics.errors import Error, confusion, count_errors, find_errors, partial_score
from hardsplit.diagnostics.inspection import describe
from hardsplit.diagnostics.novelty import (
    KindRecall,
    Memory,
    clean_f,
    count_novelty,
    explain_fall,
    recall_by_kind,
)
from hardsplit.engine.excerpts import excerpt
from hardsplit.engine.plan import Cell
from hardsplit.engine.results import Breakdown, Example, LabelScores, Novelty
from hardsplit.engine.run import Predictions
from hardsplit.engine.runs import Outcome, Runs
from hardsplit.scoring.counts import PredictedMentions, Score, surface_score

_Item = TypeVar("_Item")
MAX_EXAMPLES = 1500
_MOST_PER_CELL = 64
_MAX_CHARACTERS = 1000
_memory = lru_cache(maxsize=8)(Memory)


def break_down(runs: Runs, control: Runs | None) -> Breakdown:
    """A row's scores by label, and its errors by kind."""
    scored = [(outcome.gold, outcome.mentions) for outcome in runs.outcomes]
    matrix: dict[str, dict[str, int]] = {}
    for (gold, predicted), count in sorted(sum((confusion(*r) for r in scored), Counter()).items()):
        matrix.setdefault(gold, {})[predicted] = count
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
        confusion=matrix,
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
    """From each cell's first run, spread evenly over labels and kinds of error."""
    per_cell = max(1, min(_MOST_PER_CELL, MAX_EXAMPLES // max(1, len(cells))))
    examples = []
    for cell in cells:
        sides = cell.evaluations, cell.controls
        runs, control = (Runs.of(side[:1], cell.groups, predictions) for side in sides)
        if runs:
            own = runs.outcomes[0]
            own = own.on(own.gold.labels) if cell.kind == "external" else own
            before = control.outcomes[0] if control and cell.kind == "perturbation" else None
            examples.append(list(islice(_examples(cell, own, before), per_cell)))
    return list(_in_turns(examples))


def _mean_f(runs: Runs, score: Callable[[Corpus, PredictedMentions], Score]) -> float:
    return fmean(Score.sum(score(o.gold, o.mentions) for o in folds).f for folds in runs.repeats)


def _recall_by_kind(runs: Runs) -> dict[str, KindRecall]:
    def count(outcome: Outcome) -> Counter[tuple[str, bool]]:
        memory = _memory(outcome.evaluation.trial.partition.train.corpus)
        return count_novelty(memory, outcome.gold, outcome.mentions)

    return recall_by_kind([sum(map(count, folds), Counter()) for folds in runs.repeats])


def _in_turns(groups: Sequence[Sequence[_Item]]) -> Iterator[_Item]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def _examples(cell: Cell, outcome: Outcome, before: Outcome | None) -> Iterator[Example]:
    strata: dict[tuple[str, str], list[Error]] = {}
    for error in find_errors(outcome.gold, outcome.mentions):
        if before is None or _is_new(error, outcome, before):
            strata.setdefault((error.kind, error.mention.label), []).append(error)
    random = Random(0)
    shuffled = [random.sample(errors, len(errors)) for _, errors in sorted(strata.items())]
    for kind, index, mention in _in_turns(shuffled):
        document = outcome.gold[index]
        example = Example(
            **dict(excerpt(document, mention, outcome.mentions[index])),
            dataset=cell.dataset,
            config=cell.config,
            condition=cell.condition,
            kind=kind,
            label=mention.label,
        )
        if before and (original := _original(mention, document, before.gold[index])):
            example.before = excerpt(before.gold[index], original, before.mentions[index])
        if len(example.text) <= _MAX_CHARACTERS:
            yield example


def _original(mention: Mention, document: Document, untouched: Document) -> Mention | None:
    if mention in document.mentions:
        return untouched.mentions[document.mentions.index(mention)]
    return mention if len(document) == len(untouched) else None


def _is_new(error: Error, outcome: Outcome, before: Outcome) -> bool:
    """Whether the model was right here until the perturbation."""
    index = error.document
    original = _original(error.mention, outcome.gold[index], before.gold[index])
    was_predicted = original in before.mentions[index]
    return original is not None and was_predicted != (error.kind == "spurious")
