"""Rank sentences by how much likelier a small correction is than the labels that they have.

The tagger gives each token one tag, so of overlapping mentions only the longest are judged.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hardsplit.core.corpus import Indices, count_features
from hardsplit.core.document import Mention
from hardsplit.core.overlaps import longest
from hardsplit.diagnostics.quick_tagger import Matrix, held_out_log_probabilities
from hardsplit.diagnostics.sentences import Sentence

# Class 0 is outside. Each label then has four, for a mention's only, first, inner and last token.
_ONLY, _FIRST, _INNER, _LAST = range(1, 5)
_LONGEST_MISSING = 6  # tokens
_MOST_LABELS = 20  # rarer ones share one class, which keeps the model small
# The log odds of an error against those of a missed mention. Set on CoNLL-2003's dev set.
_REMOVAL, _CHANGE = -3.0, -1.5
_FLOOR = 1e-5  # no probability counts as lower


class Correction(NamedTuple):
    """The likeliest change to one sentence."""

    score: float  # log odds, averaged over the tokens that change, as they repeat the evidence
    sentence: int
    old: Mention | None
    new: Mention | None


class Tagging(NamedTuple):
    """All tokens' given classes, and the held-out log probability of each class."""

    labels: Sequence[str]
    starts: Indices  # of each sentence, and the end of the last
    tags: Indices
    log_probabilities: Matrix


def cross_validate(sentences: Sequence[Sentence]) -> Tagging:
    """Tag each sentence with a model that has not seen it."""
    counts, names = count_features([[m.label for s in sentences for m in longest(s.mentions)]])
    labels = [names[index] for index in np.argsort(-counts.toarray()[0], kind="stable")]
    labels = labels if len(labels) <= _MOST_LABELS else [*labels[: _MOST_LABELS - 1], ""]
    starts = np.cumsum([0, *(len(each.words) for each in sentences)])
    tags = np.zeros(starts[-1], np.intp)
    for offset, sentence in zip(starts, sentences, strict=False):
        for start, end, label in longest(sentence.mentions):
            tags[offset + start : offset + end] = _classes(end - start, _number(label, labels))
    words, rows = [each.words for each in sentences], np.array([each.row for each in sentences])
    found = held_out_log_probabilities(words, rows, tags, 1 + 4 * len(labels))
    return Tagging(labels, starts, tags, found)


def rank_corrections(sentences: Sequence[Sentence], tagging: Tagging) -> list[Correction]:
    """The best correction of each sentence, the likeliest first."""
    floored = np.logaddexp(tagging.log_probabilities, np.log(_FLOOR))
    gains = floored - floored[np.arange(len(floored)), tagging.tags][:, None]
    best: dict[int, Correction] = {}
    for each in (*_additions(tagging, gains), *_changes(sentences, tagging, gains)):
        if each.new in sentences[each.sentence].mentions:
            continue  # the tagger prefers a mention that is there, beside a longer one
        if each.sentence not in best or each.score > best[each.sentence].score:
            best[each.sentence] = each
    return sorted(best.values(), key=lambda each: (-each.score, each.sentence))


def _number(label: str, labels: Sequence[str]) -> int:
    return labels.index(label) if label in labels else len(labels) - 1


def _classes(length: int, label: int) -> list[int]:
    roles = [_ONLY] if length == 1 else [_FIRST, *[_INNER] * (length - 2), _LAST]
    return [4 * label + role for role in roles]


def _additions(tagging: Tagging, gains: Matrix) -> Iterator[Correction]:
    """In each sentence, the likeliest mention among the tokens outside any."""
    count, starts = len(gains), tagging.starts
    sentence_of = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    free = np.where((tagging.tags == 0)[:, None], gains, -np.inf)
    scores = np.full(count, -np.inf)
    lengths, labels = np.zeros((2, count), np.intp)
    for length in range(1, min(_LONGEST_MISSING, count) + 1):
        size = count - length + 1
        roles = enumerate(_classes(length, 0))
        totals = np.sum([free[i : i + size, role::4] for i, role in roles], axis=0)
        totals[sentence_of[:size] != sentence_of[length - 1 :]] = -np.inf
        own = totals.max(axis=1) / length
        better = np.flatnonzero(own > scores[:size])
        scores[better], lengths[better] = own[better], length
        labels[better] = totals[better].argmax(axis=1)
    for index, token in enumerate(np.lexsort((-scores, sentence_of))[starts[:-1]].tolist()):
        if lengths[token]:
            start = int(token - starts[index])
            new = Mention(start, start + int(lengths[token]), tagging.labels[labels[token]])
            yield Correction(float(scores[token]), index, None, new)


def _changes(
    sentences: Sequence[Sentence], tagging: Tagging, gains: Matrix
) -> Iterator[Correction]:
    """Each mention's likeliest change: removed, relabelled, or with an edge moved."""
    for index, sentence in enumerate(sentences):
        window = slice(*tagging.starts[index : index + 2])
        tags, own = tagging.tags[window].tolist(), gains[window]
        for old in longest(sentence.mentions):
            scored = (
                (_score(old, new, tagging.labels, own), new)
                for new in _near(old, tags, tagging.labels)
            )
            score, new = max(scored, key=lambda pair: pair[0])
            yield Correction(score, index, old, new)


def _near(old: Mention, tags: Sequence[int], labels: Sequence[str]) -> Iterator[Mention | None]:
    yield None
    yield from (old._replace(label=label) for label in labels if label not in (old.label, ""))
    for step in (-2, -1, 1, 2):
        for start, end in ((old.start + step, old.end), (old.start, old.end + step)):
            taken = (*tags[max(0, start) : old.start], *tags[old.end : end])
            if 0 <= start < end <= len(tags) and not any(taken):
                yield Mention(start, end, old.label)


def _score(old: Mention, new: Mention | None, labels: Sequence[str], gains: Matrix) -> float:
    classes = dict.fromkeys(range(old.start, old.end), 0)
    if new is not None:
        own = _classes(new.end - new.start, _number(new.label, labels))
        classes.update(zip(range(new.start, new.end), own, strict=True))
    changed = [gain for place in classes.items() if (gain := gains.item(place))]
    return sum(changed) / max(1, len(changed)) + (_REMOVAL if new is None else _CHANGE)
