"""The runs behind one score: their predictions, pooled into one sample for each repeat."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.diagnostics.slices import Tested
from hardsplit.engine.plan import Evaluation
from hardsplit.engine.results import Rates
from hardsplit.engine.run import Predictions
from hardsplit.scoring.counts import MatchCounts, PredictedMentions, Score, Scored
from hardsplit.statistics.intervals import Sample


@dataclass(frozen=True, eq=False)
class Outcome:
    """One evaluation's gold documents, predictions and counts."""

    evaluation: Evaluation
    gold: Corpus
    mentions: PredictedMentions
    counts: MatchCounts

    def on(self, labels: Collection[str]) -> "Outcome":
        """As if neither the gold nor the model had any other label."""
        documents = [
            replace(d, mentions=tuple(m for m in d.mentions if m.label in labels))
            for d in self.gold
        ]
        mentions = [[m for m in found if m.label in labels] for found in self.mentions]
        gold = Corpus(documents, self.gold.lang)
        return Outcome(self.evaluation, gold, mentions, self.counts.on(labels))


@dataclass(frozen=True)
class Runs:
    """Outcomes that are scored together, and the groups that their documents fall into."""

    outcomes: Sequence[Outcome]
    groups: Indices

    @staticmethod
    def of(
        evaluations: Sequence[Evaluation], groups: Indices, predictions: Predictions
    ) -> "Runs | None":
        """None unless there are evaluations and all of them have run."""
        found: list[Scored] = [
            predictions.scored[each.key] for each in evaluations if each.key in predictions.scored
        ]
        if not found or len(found) < len(evaluations):
            return None
        pairs = zip(evaluations, found, strict=True)
        return Runs(
            [Outcome(each, each.test.corpus, own.mentions, own.counts) for each, own in pairs],
            groups,
        )

    @cached_property
    def repeats(self) -> list[list[Outcome]]:
        """The folds of a repeat are scored together."""
        by_seed: dict[int, list[Outcome]] = {}
        for outcome in self.outcomes:
            by_seed.setdefault(outcome.evaluation.trial.seed, []).append(outcome)
        return list(by_seed.values())

    def samples(self, labels: Collection[str] | None = None) -> list[Sample]:
        """What the statistics take, on all labels or on some."""
        return [self._sample(folds, labels) for folds in self.repeats]

    def scores(self, labels: Collection[str] | None = None) -> list[Score]:
        """Each repeat's counts."""
        return [Score.sum(o.counts.total(labels) for o in folds) for folds in self.repeats]

    def means(self, labels: Collection[str] | None = None) -> Rates:
        """The scores' means over the repeats."""
        rates = [score.rates() for score in self.scores(labels)]
        return Rates(**{name: fmean(each[name] for each in rates) for name in rates[0]})

    def on(self, labels: Collection[str]) -> "Runs":
        """As if neither the gold nor the model had any other label."""
        return Runs([outcome.on(labels) for outcome in self.outcomes], self.groups)

    def tested(self) -> list[Tested]:
        """Each outcome as the slices take it."""
        return [
            Tested(
                each.gold,
                Scored(each.mentions, each.counts),
                self.groups[each.evaluation.test.numbers],
                each.evaluation.trial.partition.train.corpus,
            )
            for each in self.outcomes
        ]

    def _sample(self, folds: Sequence[Outcome], labels: Collection[str] | None) -> Sample:
        first = folds[0].evaluation
        train_tokens = first.trial.partition.train.tokens
        return Sample(
            self.groups[np.concatenate([outcome.evaluation.test.numbers for outcome in folds])],
            np.concatenate([outcome.counts.by_document(labels) for outcome in folds]),
            first.test.tokens / train_tokens if train_tokens else 0.0,
        )
