"""From a model's predictions on its test set and on a target to the forecast, or to a selection."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.document import Mention
from hardsplit.core.hashing import seeded
from hardsplit.core.overlaps import in_order
from hardsplit.engine.excerpts import excerpt
from hardsplit.engine.plan import Cell, Evaluation
from hardsplit.engine.results import Example, Forecast, Forecasted, Scores, TextProfile
from hardsplit.engine.run import Predictions
from hardsplit.engine.study import Dataset
from hardsplit.forecasting import differences
from hardsplit.forecasting.assessor import Assessment, assess
from hardsplit.forecasting.estimation import MEASURES, Expected, fitted_calibration
from hardsplit.forecasting.evidence import Flags, gather
from hardsplit.forecasting.sampling import (
    LabelledSentence,
    corrected,
    cover_words,
    draw_sample,
)
from hardsplit.forecasting.sentences import Purpose, Sentence, in_letters, sentences_of
from hardsplit.forecasting.targets import Target
from hardsplit.scoring.counts import Scored

_EXAMPLES = 30  # of each kind
_FEWEST_LABELLED = 20  # sentences, for an estimate where the assessor cannot be trusted


@dataclass(frozen=True, eq=False)
class Forecaster:
    """One model, with what it predicted on its test set and on the target."""

    train: Corpus  # empty if it is not known
    test: Corpus
    target: Target
    on_test: Scored
    on_target: Scored

    @staticmethod
    def of(cell: Cell, dataset: Dataset, predictions: Predictions) -> "Forecaster | None":
        """None if the model's trial has not run."""
        found = [predictions.scored.get(each.key) for each in (*cell.controls, *cell.evaluations)]
        if dataset.target is None or len(found) < 2 or found[0] is None or found[1] is None:
            return None
        tested = cell.controls[0]
        train = tested.trial.partition.train.corpus
        return Forecaster(train, tested.test.corpus, dataset.target, found[0], found[1])

    def forecast(self, splits: Sequence[tuple[str, Evaluation, Scored]] = ()) -> Forecast:
        """The forecast. `splits` are test sets to say which of them the target resembles."""
        target, (tested, own) = self.target, self._profiles
        found = Forecast(
            documents=len(target.corpus),
            tokens=int(target.corpus.lengths.sum()),
            sampled_from=target.sampled_from,
            labelled_sentences=len(target.labelled),
            knows_train=bool(self.train),
            tested_f=self.on_test.counts.total().f,
            test_profile=TextProfile(**tested._asdict()),
            target_profile=TextProfile(**own._asdict()),
            unknown=self.obstacles,
        )
        distances = {
            name: differences.distance(own, self._profile(each, scored))
            for name, each, scored in (splits if len(splits) > 1 else ())
        }
        found.nearest_split = min(distances, key=distances.__getitem__, default=None)
        if found.unknown and len(target.labelled) < _FEWEST_LABELLED:
            return found
        found.overall = self._forecasted(self._expected)
        labels = enumerate(self.assessment.evidence.labels)
        found.labels = {name: self._forecasted(self._expected, number) for number, name in labels}
        found.by = {
            field: {value: self._on(documents) for value, documents in values.items()}
            for field, values in target.slices.items()
        }
        found.periods = {name: self._on(documents) for name, documents in target.periods.items()}
        return found

    def select(self, purpose: Purpose, tokens: int, seed: int) -> dict[Sentence, float]:
        """The sentences to label, each with the number that it stands for."""
        sentences = list(sentences_of(self.target.corpus))
        bounds = np.array([self.bounds(sentence) for sentence in sentences])
        if purpose == "training":
            return {sentences[row]: 1.0 for row in cover_words(self._expected, bounds, tokens)}
        drawn = draw_sample(self._expected, bounds, tokens, seeded(seed))
        return {sentences[row]: weight for row, weight in drawn.items()}

    def predicted_target(self) -> Corpus:
        """The target, with the model's mentions as its own."""
        documents = []
        for document, found in zip(self.target.corpus, self.on_target.mentions, strict=False):
            documents.append(replace(document, mentions=in_order(found), annotated=True))
        return Corpus(documents, self.target.corpus.lang)

    def examples(self, cell: Cell) -> Iterator[Example]:
        """The predictions most likely to be wrong, and the words most likely to be missed."""
        evidence, expected = self.assessment.evidence, self._expected
        spans, missed = evidence.predicted, self.assessment.missed
        is_free = expected.part.copy()
        for start, end, _ in spans.tolist():
            is_free[start:end] = False
        places = np.flatnonzero(is_free)
        in_part = expected.part[spans[:, 0]]
        candidates = {
            "likely wrong": (spans[in_part], 1 - expected.right[in_part]),
            "likely missed": (
                np.column_stack([places, places + 1, missed[places].argmax(axis=1)]),
                missed[places].sum(axis=1).clip(max=1),
            ),
        }
        for kind, (rows, probabilities) in candidates.items():
            # One example of each word, so that a frequent one does not fill the list.
            order = np.argsort(-probabilities, kind="stable")
            first = np.sort(np.unique(evidence.words[rows[order, 0]], return_index=True)[1])
            for row in order[first[:_EXAMPLES]].tolist():
                yield self._example(cell, kind, rows[row], float(probabilities[row]))

    @cached_property
    def obstacles(self) -> list[str]:
        """Why no forecast can be made without labels, if that is so."""
        tested, own = self._profiles
        right = self.on_test.counts.total().tp
        return differences.obstacles(self.target.corpus, own, self.test, tested, right)

    @cached_property
    def assessment(self) -> Assessment:
        """The assessor's probabilities for every prediction and token."""
        mentions = [*self.on_test.mentions, *self.on_target.mentions]
        text = self.target.text
        evidence = gather(self.train or None, self.test, text, mentions)
        own = self.on_test.confidences, self.on_target.confidences
        return assess(evidence, None if own[0] is None or own[1] is None else [*own[0], *own[1]])

    @cached_property
    def _profiles(self) -> tuple[differences.Profile, differences.Profile]:
        """Without the training set, half of the test set stands in for it."""
        first = 0 if self.train else len(self.test) // 2
        known = self.train or self.test.select(range(first))
        test = self.test.select(range(first, len(self.test)))
        own = self.on_target.mentions[: len(self.target.corpus)]
        return (
            differences.profile(test, self.on_test.mentions[first:], known),
            differences.profile(self.target.corpus, own, known),
        )

    @staticmethod
    def _profile(evaluation: Evaluation, scored: Scored) -> differences.Profile:
        train = evaluation.trial.partition.train.corpus
        return differences.profile(evaluation.test.corpus, scored.mentions, train)

    @cached_property
    def _expected(self) -> Expected:
        return self._expect(range(len(self.target.corpus)))

    def _expect(self, documents: Sequence[int]) -> Expected:
        offsets = self.assessment.evidence.offsets
        is_chosen = np.isin(np.arange(len(offsets) - 1) - len(self.test), documents)
        part: Flags = is_chosen.repeat(np.diff(offsets))
        return Expected.on(self.assessment, part, fitted_calibration(bool(self.train)))

    def _on(self, documents: Sequence[int]) -> Forecasted | None:
        predicted = sum(len(self.on_target.mentions[number]) for number in documents)
        is_enough = predicted >= differences.FEWEST_PREDICTIONS
        return self._forecasted(self._expect(documents)) if is_enough else None

    def _forecasted(self, expected: Expected, label: int | None = None) -> Forecasted:
        if self.target.labelled:
            is_whole = expected is self._expected
            sample = [s for s in self._sample if is_whole or expected.part[s.tokens.start]]
            ranges = corrected(expected, sample, label, trusted=not self.obstacles)
        else:
            ranges = {measure: expected.range(measure, label) for measure in MEASURES}
        fields = {
            measure + suffix: value
            for measure, own in ranges.items()
            for suffix, value in zip(("", "_low", "_high"), own, strict=True)
        }
        return Forecasted(**fields, predictions=round(expected.totals(label).predicted))

    @cached_property
    def _sample(self) -> list[LabelledSentence]:
        numbers = {label: n for n, label in enumerate(self.assessment.evidence.labels)}
        text, sample = self.target.text, []
        for gold, sentence, weight in self.target.labelled:
            words = text[sentence.document].words[sentence.start : sentence.end]
            predicted = in_letters(
                words, self.on_target.mentions[sentence.document], sentence.start
            )
            true = in_letters(gold.words, gold.mentions)
            right, own = (
                [numbers.get(m.label, -1) for m in ms] for ms in ({*true} & {*predicted}, true)
            )
            sample.append(LabelledSentence(slice(*self.bounds(sentence)), weight, right, own))
        return sample

    def bounds(self, sentence: Sentence) -> tuple[int, int]:
        """Where a sentence of the target lies among the assessment's tokens."""
        offset = int(self.assessment.evidence.offsets[len(self.test) + sentence.document])
        return offset + sentence.start, offset + sentence.end

    def _example(self, cell: Cell, kind: str, span: Indices, probability: float) -> Example:
        offsets = self.assessment.evidence.offsets[len(self.test) :]
        number = int(np.searchsorted(offsets, span[0], side="right")) - 1
        start, end = (span[:2] - offsets[number]).tolist()
        focus = Mention(start, end, self.assessment.evidence.labels[span[2]])
        return Example(
            **dict(excerpt(self.target.corpus[number], focus, [focus])),
            dataset=cell.dataset,
            config=cell.config,
            condition=cell.condition,
            kind=kind,
            label=focus.label,
            probability=probability,
        )


def forecast_scores(forecast: Forecast) -> Scores | None:
    """The overall forecast as a row's scores."""
    if (own := forecast.overall) is None:
        return None
    rates = {name: getattr(own, name) for name in (*MEASURES, "f_low", "f_high")}
    return Scores(**rates, repeats=1, runs=[])
