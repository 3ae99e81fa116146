"""What changed from an old model to a new one, on one test set. Every test is paired."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import ceil
from typing import Literal

import numpy as np
from scipy.special import ndtri

from hardsplit.diagnostics.slices import Flags, Measure, Tested, by_value
from hardsplit.scoring.counts import Score
from hardsplit.statistics.intervals import Sample, difference
from hardsplit.statistics.verdicts import ALPHA, holm

ChangeVerdict = Literal["better", "worse", "unclear"]
POWER = 0.8
_MOST_NAMES = 50
# Precision is the F of counts whose misses equal their false mentions, and recall the reverse.
_COLUMNS: dict[Measure, list[int]] = {"precision": [0, 1, 1], "recall": [0, 2, 2], "f": [0, 1, 2]}


@dataclass(frozen=True, kw_only=True)
class Shift:
    """One measure before and after, with the 95% interval of new minus old."""

    old: float
    new: float
    difference: float
    difference_low: float
    difference_high: float
    p_value: float
    verdict: ChangeVerdict


@dataclass(frozen=True, kw_only=True)
class PartChange:
    """The change on one part of the test set. A set of gold mentions has only a recall."""

    by: str  # "label", "novelty" or a field's name
    value: str
    mentions: int
    precision: Shift | None
    recall: Shift
    f: Shift | None


@dataclass(frozen=True)
class NameCount:
    """How often the mentions with one text and label changed."""

    text: str
    label: str
    count: int


@dataclass(frozen=True, kw_only=True)
class Need:
    """How many more documents like these it takes to show a difference in F of this size."""

    difference: float
    more_documents: int


@dataclass(frozen=True, kw_only=True)
class Change(Shift):
    """What `hardsplit compare --json` prints. The fields that it inherits are those of F."""

    old_name: str
    new_name: str
    documents: int
    mentions: int
    precision: Shift
    recall: Shift
    parts: list[PartChange]
    fixed: int
    broken: int
    fixed_mentions: list[NameCount]  # the most frequent
    broken_mentions: list[NameCount]
    detectable_difference: float | None  # None if the two never differ in their counts
    needs: list[Need]


def measure_change(old: Tested, new: Tested, names: Sequence[str], by: Sequence[str]) -> Change:
    """Compare two models on the same gold documents, as a whole and by each field in `by`."""
    gold, everything = old.gold, np.ones(len(old.gold), bool)
    sides = old.on_documents(everything), new.on_documents(everything)
    overall = shift(*sides, "f")
    fixed, broken = new.is_found & ~old.is_found, old.is_found & ~new.is_found
    margin = (overall.difference_high - overall.difference_low) / 2
    detectable = float(margin * (1 + ndtri(POWER) / ndtri(1 - ALPHA / 2)))
    sizes = {detectable / 2, 0.01, abs(overall.difference) * (overall.verdict == "unclear")}

    def commonest(chosen: Flags) -> list[NameCount]:
        counts = Counter(compress(old.identities, chosen.tolist()))
        return [NameCount(*name, count) for name, count in counts.most_common(_MOST_NAMES)]

    return Change(
        **vars(overall),
        old_name=names[0],
        new_name=names[1],
        documents=len(gold),
        mentions=len(old.owners),
        precision=shift(*sides, "precision"),
        recall=shift(*sides, "recall"),
        parts=_corrected(list(_parts(old, new, by))),
        fixed=int(fixed.sum()),
        broken=int(broken.sum()),
        fixed_mentions=commonest(fixed),
        broken_mentions=commonest(broken),
        detectable_difference=detectable or None,
        needs=[
            Need(difference=size, more_documents=ceil(len(gold) * ((detectable / size) ** 2 - 1)))
            for size in sorted(sizes, reverse=True)
            if 0.0005 <= size < detectable
        ],
    )


def shift(old: Sample, new: Sample, measure: Measure) -> Shift:
    """One measure on two sets of counts for the same documents."""
    before, after = (Sample(side.groups, side.counts[:, _COLUMNS[measure]]) for side in (old, new))
    found = difference([after], [before], paired=True)
    return Shift(
        old=Score.of(before.counts).f,
        new=Score.of(after.counts).f,
        difference=found.estimate,
        difference_low=found.low,
        difference_high=found.high,
        p_value=found.p_value,
        verdict=_verdict(found.estimate, found.p_value),
    )


def _verdict(difference: float, p_value: float) -> ChangeVerdict:
    return "unclear" if p_value >= ALPHA else "better" if difference > 0 else "worse"


def _parts(old: Tested, new: Tested, by: Sequence[str]) -> Iterator[PartChange]:
    def part(name: str, value: str, sides: Sequence[Sample], *, whole: bool = True) -> PartChange:
        return PartChange(
            by=name,
            value=value,
            mentions=int(sides[0].counts[:, [0, 2]].sum()),
            precision=shift(sides[0], sides[1], "precision") if whole else None,
            recall=shift(sides[0], sides[1], "recall"),
            f=shift(sides[0], sides[1], "f") if whole else None,
        )

    runs = old, new
    for label in sorted({label for run in runs for label in run.scored.counts.by_label}):
        sides = [Sample(run.groups, run.scored.counts.by_document([label])) for run in runs]
        yield part("label", label, sides)
    if old.train:
        seen = old.seen_in(old.train)
        for value, chosen in (("seen", seen), ("not seen", ~seen)):
            if chosen.any():
                yield part("novelty", value, [run.on_mentions(chosen) for run in runs], whole=False)
    for field in by:
        for value, (chosen,) in by_value([old.gold], field).items():
            yield part(field, value, [run.on_documents(chosen) for run in runs])


def _corrected(parts: Sequence[PartChange]) -> list[PartChange]:
    """Each measure's verdicts allow for the number of parts."""
    found = list(parts)
    for measure in _COLUMNS:
        family = {n: own for n, part in enumerate(parts) if (own := getattr(part, measure))}
        adjusted = holm([own.p_value for own in family.values()])
        for (n, own), p_value in zip(family.items(), adjusted, strict=True):
            judged = replace(own, verdict=_verdict(own.difference, p_value))
            found[n] = replace(found[n], **{measure: judged})
    return found
