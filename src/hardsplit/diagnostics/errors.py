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


class _Pairing(NamedTuple):
    """One document's mentions, paired one to one by their boundaries."""

    pairs: list[tuple[Mention, str | None]]  # each gold mention, and the label predicted for it
    extra: list[Mention]  # the predictions left over


def _pair(gold: Sequence[Mention], predicted: Sequence[Mention]) -> _Pairing:
    """Exact matches go first, as a span can have several labels."""
    exact = set(gold).intersection(predicted)
    others: dict[tuple[int, int], list[Mention]] = {}
    for mention in predicted:
        if mention not in exact:
            others.setdefault(mention[:2], []).append(mention)
    pairs: list[tuple[Mention, str | None]] = []
    for mention in gold:
        rivals = [mention] if mention in exact else others.get(mention[:2])
        pairs.append((mention, rivals.pop().label if rivals else None))
    return _Pairing(pairs, [mention for left in others.values() for mention in left])


def find_errors(gold: Corpus, predictions: PredictedMentions) -> Iterator[Error]:
    """One error for each gold mention not found, and for each prediction touching none of those.

    So a mention inside one that was found is missed, and has no wrong boundary.
    """
    for index, (document, predicted) in enumerate(zip(gold, predictions, strict=True)):
        pairs, extra = _pair(document.mentions, predicted)
        claimed, unfound = _tokens(extra), _tokens([m for m, label in pairs if label is None])
        for mention, label in pairs:
            if label is None:
                is_missed = claimed.isdisjoint(range(*mention[:2]))
                yield Error("missed" if is_missed else "wrong boundary", index, mention)
            elif label != mention.label:
                yield Error("wrong label", index, mention)
        for mention in extra:
            if unfound.isdisjoint(range(*mention[:2])):
                yield Error("spurious", index, mention)


def count_errors(runs: Iterable[tuple[Corpus, PredictedMentions]]) -> dict[str, int]:
    """How many errors of each kind all the runs have."""
    counts = Counter(error.kind for run in runs for error in find_errors(*run))
    return {kind: counts[kind] for kind in ERROR_KINDS}


def confusion(gold: Corpus, predictions: PredictedMentions) -> Counter[tuple[str, str]]:
    """Counts of (gold label, predicted label) for spans with the same boundaries."""
    counts: Counter[tuple[str, str]] = Counter()
    for document, predicted in zip(gold, predictions, strict=True):
        pairs, extra = _pair(document.mentions, predicted)
        for mention, label in pairs:
            counts[mention.label, label or NO_MENTION] += 1
        for mention in extra:
            counts[NO_MENTION, mention.label] += 1
    return counts


def confusion_matrix(runs: Iterable[tuple[Corpus, PredictedMentions]]) -> dict[str, dict[str, int]]:
    """The confusion of all the runs, by gold label and then by predicted label."""
    matrix: dict[str, dict[str, int]] = {}
    for (gold, predicted), count in sorted(sum((confusion(*r) for r in runs), Counter()).items()):
        matrix.setdefault(gold, {})[predicted] = count
    return matrix


def partial_score(gold: Corpus, predictions: PredictedMentions) -> Score:
    """A prediction counts if it overlaps a gold mention of its label that no other has claimed."""
    found = 0
    for document, predicted in zip(gold, predictions, strict=True):
        exact = set(document.mentions).intersection(predicted)
        owners: dict[int, list[Mention]] = {}
        for mention in (m for m in reversed(document.mentions) if m not in exact):  # inner first
            for token in range(mention.start, mention.end):
                owners.setdefault(token, []).append(mention)
        matched = set(exact)
        for start, end, label in (mention for mention in predicted if mention not in exact):
            touched = (m for token in range(start, end) for m in owners.get(token, ()))
            if match := next((m for m in touched if m.label == label and m not in matched), None):
                matched.add(match)
        found += len(matched)
    expected = sum(len(document.mentions) for document in gold)
    return Score(found, sum(map(len, predictions)) - found, expected - found)


def _tokens(mentions: Sequence[Mention]) -> set[int]:
    return {token for start, end, _ in mentions for token in range(start, end)}
