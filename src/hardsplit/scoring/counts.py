"""Exact-match counts, and the scores that derive from them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Mention

PredictedMentions: TypeAlias = Sequence[Sequence[Mention]]  # for each document


class Score(NamedTuple):
    """True positives, false positives and false negatives."""

    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float:
        """The share of the predictions that are right."""
        return self.tp / max(1, self.tp + self.fp)

    @property
    def recall(self) -> float:
        """The share of the gold mentions that are found."""
        return self.tp / max(1, self.tp + self.fn)

    @property
    def f(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.tp / max(1, 2 * self.tp + self.fp + self.fn)

    @staticmethod
    def sum(scores: Iterable["Score"]) -> "Score":
        """The counts of several test sets together."""
        return Score(*map(sum, zip(*scores, strict=True)))

    @staticmethod
    def of(counts: NDArray[np.int64]) -> "Score":
        """The total of a row of TP, FP and FN for each document."""
        return Score(*counts.sum(axis=0).tolist())

    def rates(self) -> dict[str, float]:
        """All three, by name."""
        return {"precision": self.precision, "recall": self.recall, "f": self.f}


@dataclass(frozen=True, eq=False)
class MatchCounts:
    """TP, FP and FN for each label and document."""

    by_label: dict[str, NDArray[np.int64]]  # documents × 3
    documents: int

    def by_document(self, labels: Iterable[str] | None = None) -> NDArray[np.int64]:
        """Each document's counts, on all labels or on some."""
        chosen = self.by_label.keys() if labels is None else self.by_label.keys() & set(labels)
        empty = np.zeros((self.documents, 3), np.int64)
        return sum((self.by_label[label] for label in chosen), empty)

    def total(self, labels: Iterable[str] | None = None) -> Score:
        """The counts of all documents, on all labels or on some."""
        return Score.of(self.by_document(labels))

    def on(self, labels: Collection[str]) -> "MatchCounts":
        """The counts of those labels alone."""
        kept = {label: counts for label, counts in self.by_label.items() if label in labels}
        return MatchCounts(kept, self.documents)


class Scored(NamedTuple):
    """A model's mentions on one test set, and their counts."""

    mentions: PredictedMentions
    counts: MatchCounts
    confidences: Sequence[float] | None = None  # the model's own, for each mention in turn
    seconds: float = 0.0  # that the model took


def count_matches(gold: Corpus, predictions: PredictedMentions) -> MatchCounts:
    """Count exact matches of span and label."""
    cells: dict[str, list[int]] = {}
    for index, (document, predicted) in enumerate(zip(gold, predictions, strict=True)):
        unfound = set(document.mentions)
        for mention in predicted:  # a second prediction of one mention is a false one
            cells.setdefault(mention.label, []).append(3 * index + (mention not in unfound))
            unfound.discard(mention)
        for mention in unfound:
            cells.setdefault(mention.label, []).append(3 * index + 2)
    by_label = {
        label: np.bincount(cells[label], minlength=3 * len(gold)).reshape(-1, 3)
        for label in sorted(cells)
    }
    return MatchCounts(by_label, len(gold))


def token_score(gold: Corpus, predictions: PredictedMentions) -> Score:
    """Each token of a mention counts with its label, whatever the mention's boundaries."""
    found = expected = guessed = 0
    for document, predicted in zip(gold, predictions, strict=True):
        true, own = (
            {(token, label) for start, end, label in mentions for token in range(start, end)}
            for mentions in (document.mentions, predicted)
        )
        found, expected, guessed = found + len(true & own), expected + len(true), guessed + len(own)
    return Score(found, guessed - found, expected - found)


def surface_score(gold: Corpus, predictions: PredictedMentions) -> Score:
    """WNUT17's surface-form score: each distinct text and label counts once."""
    expected, guessed, found = (set[tuple[str, str]]() for _ in range(3))
    for document, predicted in zip(gold, predictions, strict=True):
        forms = {
            mention: (document.surface(mention), mention.label) for mention in document.mentions
        }
        expected.update(forms.values())
        guessed.update((document.surface(mention), mention.label) for mention in predicted)
        found.update(forms[mention] for mention in predicted if mention in forms)
    return Score(len(found), len(guessed) - len(found), len(expected) - len(found))
