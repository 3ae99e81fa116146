"""Exact-match counts, and the scores that derive from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Mention

Predictions: TypeAlias = Sequence[Sequence[Mention]]  # for each document


class Score(NamedTuple):
    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float:
        return self.tp / max(1, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return self.tp / max(1, self.tp + self.fn)

    @property
    def f(self) -> float:
        return 2 * self.tp / max(1, 2 * self.tp + self.fp + self.fn)

    def rates(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f": self.f}


@dataclass(frozen=True, eq=False)
class MatchCounts:
    """TP, FP and FN for each label and document."""

    by_label: dict[str, NDArray[np.int64]]  # documents × 3
    documents: int

    def by_document(self, labels: Iterable[str] | None = None) -> NDArray[np.int64]:
        chosen = self.by_label.keys() if labels is None else self.by_label.keys() & set(labels)
        empty = np.zeros((self.documents, 3), np.int64)
        return sum((self.by_label[label] for label in chosen), empty)

    def total(self, labels: Iterable[str] | None = None) -> Score:
        return Score(*self.by_document(labels).sum(axis=0).tolist())


def count_matches(gold: Corpus, predictions: Predictions) -> MatchCounts:
    cells: dict[str, list[int]] = {}
    for index, (document, predicted) in enumerate(zip(gold, predictions, strict=True)):
        expected = set(document.mentions)
        for mention in predicted:
            cells.setdefault(mention.label, []).append(3 * index + (mention not in expected))
        for mention in expected.difference(predicted):
            cells.setdefault(mention.label, []).append(3 * index + 2)
    by_label = {
        label: np.bincount(cells[label], minlength=3 * len(gold)).reshape(-1, 3)
        for label in sorted(cells)
    }
    return MatchCounts(by_label, len(gold))


def surface_score(gold: Corpus, predictions: Predictions) -> Score:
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
