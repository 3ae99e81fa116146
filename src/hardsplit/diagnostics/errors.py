"""Errors by kind, the confusion of labels, and partial matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Mention
from hardsplit.scoring.counts import PredictedMentions, Score

ERROR_KINDS = ("missed", "spurious", "wrong label", "wrong boundary")
NO_MENTION = "O"


class Error(NamedTuple):
    """One mistake of a model's."""

    kind: str
    document: int
    mention: Mention  # the gold one, unless the error is a spurious prediction


def find_errors(gold: Corpus, predictions: PredictedMentions) -> Iterator[Error]:
    """One error for each gold mention not found, and for each prediction that touches none."""
    for index, (document, predicted) in enumerate(zip(gold, predictions, strict=True)):
        labels = {mention[:2]: mention.label for mention in predicted}
        claimed, annotated = _tokens(predicted), _tokens(document.mentions)
        for mention in document.mentions:
            if mention[:2] not in labels:
                is_missed = claimed.isdisjoint(range(*mention[:2]))
                yield Error("missed" if is_missed else "wrong boundary", index, mention)
            elif labels[mention[:2]] != mention.label:
                yield Error("wrong label", index, mention)
        for mention in predicted:
            if annotated.isdisjoint(range(*mention[:2])):
                yield Error("spurious", index, mention)


def count_errors(runs: Iterable[tuple[Corpus, PredictedMentions]]) -> dict[str, int]:
    """How many errors of each kind all the runs have."""
    counts = Counter(error.kind for run in runs for error in find_errors(*run))
    return {kind: counts[kind] for kind in ERROR_KINDS}


def confusion(gold: Corpus, predictions: PredictedMentions) -> Counter[tuple[str, str]]:
    """Counts of (gold label, predicted label) for spans with the same boundaries."""
    pairs: Counter[tuple[str, str]] = Counter()
    for document, predicted in zip(gold, predictions, strict=True):
        guessed = {mention[:2]: mention.label for mention in predicted}
        for mention in document.mentions:
            pairs[mention.label, guessed.pop(mention[:2], NO_MENTION)] += 1
        for label in guessed.values():
            pairs[NO_MENTION, label] += 1
    return pairs


def partial_score(gold: Corpus, predictions: PredictedMentions) -> Score:
    """A prediction counts if it overlaps a gold mention of its label that no other has claimed."""
    found = 0
    for document, predicted in zip(gold, predictions, strict=True):
        owner = {token: m for m in document.mentions for token in range(m.start, m.end)}
        matched = set()
        for start, end, label in predicted:
            touched = (owner[token] for token in range(start, end) if token in owner)
            if match := next((m for m in touched if m.label == label and m not in matched), None):
                matched.add(match)
        found += len(matched)
    expected = sum(len(document.mentions) for document in gold)
    return Score(found, sum(map(len, predictions)) - found, expected - found)


def _tokens(mentions: Sequence[Mention]) -> set[int]:
    return {token for start, end, _ in mentions for token in range(start, end)}
