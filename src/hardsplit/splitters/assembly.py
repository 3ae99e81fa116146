"""Turn a splitter's choice into a whole split: keep groups together and describe it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.groups import Groups, find_groups
from hardsplit.core.hashing import seeded
from hardsplit.core.split import Split
from hardsplit.splitters.description import describe_split
from hardsplit.splitters.division import divide
from hardsplit.splitters.selection import Selection, chosen_rows
from hardsplit.splitters.spec import SplitSpec


def make_splits(
    corpus: Corpus, spec: SplitSpec, seed: int, *, annotated: Corpus | None = None
) -> list[Split]:
    """One split, or one for each fold. The splitter sees `annotated` in the corpus's place."""
    groups = find_groups(corpus, spec.grouping)
    moving = groups.within_standard_parts() if spec.is_given else groups
    if annotated is not None:
        moving = replace(moving, corpus=annotated)
    units, needed = moving.units, 4 if spec.tune else 3
    if len(units) < needed:
        by = ", ".join(groups.fields) or "copies and neighbours"
        kind = f"group(s) by {by}" if units.members else "document(s)"
        raise UnsuitableCorpusError(
            f"the corpus has only {len(units)} {kind}, so train, dev or test would be empty. "
            f"A split needs at least {needed}."
        )
    rng = seeded(seed)
    selections = list(_select(units, spec, rng))
    splits = []
    for fold, selection in enumerate(selections):
        chosen = {p: moving.documents(i) for p, i in divide(units, selection, spec, rng).items()}
        parts = without_leaked_copies(chosen, moving)
        left_out = sum(map(len, chosen.values())) - sum(map(len, parts.values()))
        details = describe_split(parts, groups, selection, spec, left_out)
        number = fold if len(selections) > 1 else None
        splits.append(
            Split(spec.method.name, spec.arguments(), seed, corpus.digest, parts, details, number)
        )
    return splits


def train_test_splits(
    corpus: Corpus, spec: SplitSpec, rng: np.random.Generator
) -> Iterator[tuple[Indices, Indices]]:
    """Each fold's train and test documents, with no dev set."""
    groups = find_groups(corpus, spec.grouping)
    for selection in _select(groups.units, spec, rng):
        test = chosen_rows(selection.test, len(groups.units), spec.method.name)
        train = np.setdiff1d(np.arange(len(groups.units)), test)
        train = rng.choice(train, len(train)) if selection.resample else train
        chosen = {"train": groups.documents(train), "test": groups.documents(test)}
        parts = without_leaked_copies(chosen, groups)
        yield parts["train"], parts["test"]


def without_leaked_copies(parts: dict[str, Indices], groups: Groups) -> dict[str, Indices]:
    """Of copies with mentions whose groups could not be joined, keep those nearest to test."""
    has_mentions = groups.corpus.label_counts.matrix.sum(axis=1) > 0
    taken = np.zeros(len(groups.copies), bool)
    kept = {}
    for part, indices in reversed(parts.items()):
        kept[part] = indices[~(taken[groups.copies[indices]] & has_mentions[indices])]
        taken[groups.copies[indices]] = True
        if len(indices) and not len(kept[part]):
            raise UnsuitableCorpusError(
                f"every document of the {part} set is a copy of one in another set. Remove the "
                "copies, or group by another field."
            )
    return {part: kept[part] for part in parts}


def _select(units: Corpus, spec: SplitSpec, rng: np.random.Generator) -> Iterator[Selection]:
    """Call the splitter, whichever form of answer it gives."""
    answer = spec.method(units, size=spec.size, rng=rng)
    items = iter([answer] if isinstance(answer, Selection) else answer)
    first = next(items, None)
    if isinstance(first, Selection):
        yield from chain([first], items)
    else:
        yield Selection([] if first is None else [first, *items])
