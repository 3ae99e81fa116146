"""Turn a splitter's choice into a whole split: keep groups together and describe it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.hashing import seeded
from hardsplit.core.split import Split
from hardsplit.splitters.division import divide
from hardsplit.splitters.selection import Selection, chosen_rows
from hardsplit.splitters.spec import SplitSpec
from hardsplit.splitters.units import find_groups, group_rows

_SIZE_TOLERANCE = 0.025


def make_splits(
    corpus: Corpus, spec: SplitSpec, seed: int, *, annotated: Corpus | None = None
) -> list[Split]:
    """One split, or one for each fold. The splitter sees `annotated` in the corpus's place."""
    units, rows = _units(annotated or corpus, spec)
    grouping = {"groups": len(units)} if rows else {}
    needed = 4 if spec.tune else 3
    if len(units) < needed:
        kind = f"group(s) by {', '.join(spec.by) or 'near-duplicates'}" if rows else "document(s)"
        raise UnsuitableCorpusError(
            f"the corpus has only {len(units)} {kind}, so train, dev or test would be empty. "
            f"A split needs at least {needed}."
        )
    rng = seeded(seed)
    selections = list(_select(units, spec, rng))
    splits = []
    for fold, selection in enumerate(selections):
        parts = {p: _documents(i, rows) for p, i in divide(units, selection, spec, rng).items()}
        details = {**selection.details, **grouping, **_describe_sizes(corpus, parts)}
        if selection.follows_size and spec.method.takes("size"):
            details |= _size_difference(details["test_share"], spec.size)
        number = fold if len(selections) > 1 else None
        splits.append(
            Split(spec.method.name, spec.arguments(), seed, corpus.digest, parts, details, number)
        )
    return splits


def test_sets(
    corpus: Corpus, spec: SplitSpec, rng: np.random.Generator
) -> Iterator[tuple[Indices, bool]]:
    """Only each fold's test documents, and whether the rest is to be resampled."""
    units, rows = _units(corpus, spec)
    for selection in _select(units, spec, rng):
        test = chosen_rows(selection.test, len(units), spec.method.name)
        yield _documents(test, rows), selection.resample


def _units(corpus: Corpus, spec: SplitSpec) -> tuple[Corpus, list[Indices]]:
    if spec.by or spec.near_duplicates:
        groups = find_groups(corpus, spec.by, spec.near_duplicates)
        return group_rows(replace(corpus, grouped_by=spec.by), groups)
    return corpus, []


def _documents(chosen: Indices, rows: list[Indices]) -> Indices:
    return np.sort(np.concatenate([rows[row] for row in chosen])) if rows else chosen


def _select(units: Corpus, spec: SplitSpec, rng: np.random.Generator) -> Iterator[Selection]:
    """Call the splitter, whichever form of answer it gives."""
    answer = spec.method(units, size=spec.size, rng=rng)
    items = iter([answer] if isinstance(answer, Selection) else answer)
    first = next(items, None)
    if isinstance(first, Selection):
        yield from chain([first], items)
    else:
        yield Selection([] if first is None else [first, *items])


def _describe_sizes(corpus: Corpus, parts: dict[str, Indices]) -> dict[str, Any]:
    test, (labels, names) = parts["test"], corpus.label_counts
    shares = labels[test].sum(axis=0) / labels.sum(axis=0)
    return {
        "documents": {part: len(indices) for part, indices in parts.items()},
        "tokens": {part: int(corpus.lengths[indices].sum()) for part, indices in parts.items()},
        "test_share": {
            "documents": len(test) / len(corpus),
            "tokens": float(corpus.lengths[test].sum() / max(1, corpus.lengths.sum())),
            "labels": dict(sorted(zip(names, shares.tolist(), strict=True))),
        },
    }


def _size_difference(share: dict[str, Any], asked: float) -> dict[str, str]:
    if min(abs(share[unit] - asked) for unit in ("documents", "tokens")) <= _SIZE_TOLERANCE:
        return {}
    return {
        "note": f"test holds {share['documents']:.0%} of the documents and "
        f"{share['tokens']:.0%} of the tokens, not the {asked:.0%} asked for"
    }
