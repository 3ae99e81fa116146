"""Scores on parts of a test set: those that the user names, and those where the model is weak."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import unknown_name
from hardsplit.scoring.counts import Score, Scored
from hardsplit.statistics.intervals import Sample, difference, f_interval
from hardsplit.statistics.verdicts import ALPHA, holm

Flags = NDArray[np.bool_]
Measure = Literal["precision", "recall", "f"]
MOST_VALUES = 50  # of a field; the rarer ones are pooled
NO_VALUE, OTHER_VALUES = "(none)", "(others)"
_FEWEST_MENTIONS, _FEWEST_GROUPS = 20, 5  # on each side of a weak slice
_SMALLEST_GAP = 0.03
_MOST_WEAK_SLICES = 5
_SAME_SLICE = 0.7  # the share of their mentions that two descriptions of one slice have in common


@dataclass(frozen=True, kw_only=True)
class SliceScores:
    """The scores on the documents that share a field's value."""

    precision: float
    recall: float
    f: float
    f_low: float
    f_high: float
    documents: int
    mentions: int


@dataclass(frozen=True, kw_only=True)
class WeakSlice:
    """A part of the test set on which the model scores clearly lower than on the rest."""

    description: str
    measure: Measure  # F for a set of documents, recall for a set of gold mentions
    score: float
    rest: float
    gap_low: float
    gap_high: float
    p_adjusted: float
    mentions: int


@dataclass(frozen=True, eq=False)
class Tested:
    """One model's predictions on one test set."""

    gold: Corpus
    scored: Scored
    groups: Indices  # of each document
    train: Corpus | None = None

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Each document's TP, FP and FN."""
        return self.scored.counts.by_document()

    @cached_property
    def owners(self) -> Indices:
        """The document of each gold mention."""
        return np.arange(len(self.gold)).repeat([len(d.mentions) for d in self.gold])

    @cached_property
    def is_found(self) -> Flags:
        """Whether each gold mention was predicted."""
        pairs = zip(self.gold, map(set, self.scored.mentions), strict=True)
        return np.array([m in found for document, found in pairs for m in document.mentions], bool)

    @cached_property
    def identities(self) -> list[tuple[str, str]]:
        """The text and label of each gold mention."""
        return [d.identity(mention) for d in self.gold for mention in d.mentions]

    def seen_in(self, train: Corpus) -> Flags:
        """Whether each gold mention is seen."""
        return np.array([each in train.seen_mentions for each in self.identities], bool)

    def on_documents(self, chosen: Flags) -> Sample:
        """The counts of some documents."""
        return Sample(self.groups, self.counts * chosen[:, None])

    def on_mentions(self, chosen: Flags) -> Sample:
        """Counts whose F is the recall on some gold mentions."""
        found, missed = (
            np.bincount(self.owners[chosen & own], minlength=len(self.gold))
            for own in (self.is_found, ~self.is_found)
        )
        return Sample(self.groups, np.column_stack([found, missed, missed]))


def check_fields(corpus: Corpus, names: Sequence[str]) -> list[str]:
    """The fields' names in lower case, if the corpus has them all."""
    fields = list(dict.fromkeys(name.strip().casefold() for name in names))
    for name in fields:
        if name not in corpus.field_names:
            raise unknown_name("metadata field", name, corpus.field_names)
    return fields


def by_value(corpora: Sequence[Corpus], field: str) -> dict[str, list[Flags]]:
    """For each value of a field, the documents of each corpus that have it, in any letter case."""
    values = [[d.fields().get(field, NO_VALUE) for d in corpus] for corpus in corpora]
    spellings: dict[str, str] = {}
    every = [spellings.setdefault(value.casefold(), value) for value in chain(*values)]
    names, numbers, sizes = np.unique(np.array(every, object), False, True, True)
    commonest = np.sort(np.argsort(-sizes, kind="stable")[:MOST_VALUES])
    chosen = {str(names[number]): numbers == number for number in commonest}
    if len(names) > MOST_VALUES:
        chosen[OTHER_VALUES] = ~np.isin(numbers, commonest)
    ends = np.cumsum([len(corpus) for corpus in corpora])[:-1]
    return {name: np.split(flags, ends) for name, flags in chosen.items()}


def slice_scores(runs: Sequence[Tested], field: str) -> dict[str, SliceScores]:
    """The scores for each value of a field, from the counts of all the runs."""
    found = {}
    for value, flags in by_value([run.gold for run in runs], field).items():
        sample = _pooled([run.on_documents(own) for run, own in zip(runs, flags, strict=True)])
        score, (low, high) = Score.of(sample.counts), f_interval([sample])
        found[value] = SliceScores(
            **score.rates(),
            f_low=low,
            f_high=high,
            documents=round(fmean(own.sum() for own in flags)),
            mentions=round((score.tp + score.fn) / len(runs)),
        )
    return found


class _Candidate(NamedTuple):
    description: str
    measure: Measure
    flags: Flags  # of documents for F, of gold mentions for recall


def weak_slices(run: Tested) -> list[WeakSlice]:
    """The few slices that cost most, of those that stay clearly worse after Holm's correction."""
    tests = []
    for each in _candidates(run):
        count = run.on_documents if each.measure == "f" else run.on_mentions
        sides = count(~each.flags), count(each.flags)
        if all(map(_is_enough, sides)):
            gap = difference(sides[:1], sides[1:], paired=False)
            tests.append((each, gap, Score.of(sides[0].counts), Score.of(sides[1].counts)))
    # Where a small slice is all wrong, its own counts show no variance. The binomial test does.
    p_values = [max(gap.p_value, _binomial_p(rest, own)) for _, gap, rest, own in tests]
    ranked = sorted(
        zip(tests, holm(p_values), strict=True),
        key=lambda test: -test[0][1].estimate * (test[0][3].tp + test[0][3].fn) ** 0.5,
    )
    found, covered = [], list[Flags]()
    for (each, gap, rest, own), adjusted in ranked:
        mentions = each.flags[run.owners] if each.measure == "f" else each.flags
        is_new = all((mentions & c).sum() < _SAME_SLICE * (mentions | c).sum() for c in covered)
        if adjusted < ALPHA and gap.estimate >= _SMALLEST_GAP and is_new:
            covered.append(mentions)
            found.append(
                WeakSlice(
                    description=each.description,
                    measure=each.measure,
                    score=own.f,
                    rest=rest.f,
                    gap_low=gap.low,
                    gap_high=gap.high,
                    p_adjusted=adjusted,
                    mentions=own.tp + own.fn,
                )
            )
    return found[:_MOST_WEAK_SLICES]


def _candidates(run: Tested) -> Iterator[_Candidate]:
    gold = run.gold
    for field in gold.field_names:
        for value, (flags,) in by_value([gold], field).items():
            if value != OTHER_VALUES:
                yield _Candidate(f"documents whose {field} is {value}", "f", flags)
    short, long = np.percentile(gold.lengths, [20, 80]).astype(int)
    yield _Candidate(f"documents of at most {short} tokens", "f", gold.lengths <= short)
    yield _Candidate(f"documents of more than {long} tokens", "f", gold.lengths > long)
    texts = ["".join(document.words) for document in gold]
    names = [text for text, _ in run.identities]
    for case, has_it in (("in lower case", str.islower), ("in capitals", str.isupper)):
        yield _Candidate(f"documents {case}", "f", np.fromiter(map(has_it, texts), bool))
        yield _Candidate(f"mentions {case}", "recall", np.fromiter(map(has_it, names), bool))
    lengths = np.array([m.end - m.start for document in gold for m in document.mentions])
    yield _Candidate("mentions of one token", "recall", lengths == 1)
    yield _Candidate("mentions of three tokens or more", "recall", lengths >= 3)
    if run.train:
        yield _Candidate("mentions not seen in training", "recall", ~run.seen_in(run.train))


def _pooled(samples: Sequence[Sample]) -> Sample:
    groups = np.concatenate([sample.groups for sample in samples])
    return Sample(groups, np.concatenate([sample.counts for sample in samples]))


def _is_enough(sample: Sample) -> bool:
    gold = np.bincount(sample.groups, sample.counts[:, 0] + sample.counts[:, 2])
    return bool(gold.sum() >= _FEWEST_MENTIONS and np.count_nonzero(gold) >= _FEWEST_GROUPS)


def _binomial_p(first: Score, second: Score) -> float:
    f = Score.sum([first, second]).f
    variance = f * (1 - f) * sum(1 / (side.tp + side.fn) for side in (first, second))
    return float(2 * ndtr(-abs(first.f - second.f) / variance**0.5)) if variance else 1.0
