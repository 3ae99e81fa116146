"""Turn a splitter's choice into a whole split: keep groups together and draw dev and tune."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError
from hardsplit.core.hashing import seeded
from hardsplit.core.split import Split
from hardsplit.splitters.selection import Selection, lowest
from hardsplit.splitters.spec import SplitSpec
from hardsplit.splitters.units import find_groups, group_rows

TUNE_SENTENCES = 750  # van der Goot (2021), for tune and for dev
_SIZE_TOLERANCE = 0.025
_DEV_SLACK = 2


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
        parts = {p: _documents(i, rows) for p, i in _divide(units, selection, spec, rng).items()}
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
        yield (
            _documents(_chosen_rows(selection.test, len(units), spec.method.name), rows),
            selection.resample,
        )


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


def _chosen_rows(chosen: ArrayLike, count: int, name: str) -> Indices:
    rows = np.asarray(chosen)
    if rows.dtype == bool and rows.shape == (count,):
        return np.flatnonzero(rows)
    if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= count):
        raise HardsplitError(f"the splitter {name} must return indices from 0 to {count - 1}.")
    return np.unique(rows).astype(np.intp)


def _divide(
    units: Corpus, selection: Selection, spec: SplitSpec, rng: np.random.Generator
) -> dict[str, Indices]:
    name, count = spec.method.name, len(units)
    parts = {"test": _chosen_rows(selection.test, count, name)}
    rest = np.setdiff1d(np.arange(count), parts["test"], assume_unique=True)
    ranks = (
        rng.permutation(count) if selection.dev_ranks is None else np.asarray(selection.dev_ranks)
    )
    sizes = units.sizes
    if spec.tune:
        sizes = np.array([len(unit.sentence_starts) for unit in units])
        wanted = dict.fromkeys(("dev", "tune"), min(TUNE_SENTENCES, sizes[rest].sum() / 4))
    elif spec.dev_tail:
        ranks, wanted = -np.arange(count), {"dev": spec.dev_tail * sizes[rest].sum()}
    elif selection.dev is not None:
        parts["dev"] = np.intersect1d(rest, _chosen_rows(selection.dev, count, name))
        rest, wanted = np.setdiff1d(rest, parts["dev"]), {}
    else:
        # Where test leaves under half of what was asked, dev shrinks with train.
        wanted = {
            "dev": spec.dev_size
            * min(sizes.sum(), sizes[rest].sum() / (1 - spec.size) * _DEV_SLACK)
        }
    for spare, part in zip(range(len(wanted), 0, -1), wanted, strict=True):
        taken = lowest(ranks[rest], sizes[rest], wanted[part], spare=spare) if len(rest) else rest
        parts[part], rest = rest[taken], np.delete(rest, taken)
    parts["train"] = rest
    for part in ("test", "train", *parts):
        if not len(parts[part]):
            raise UnsuitableCorpusError(
                f"{name} leaves the {part} set empty: test takes {len(parts['test'])} of {count}. "
                "Change the sizes or the split's options, or add documents."
            )
    if selection.resample:
        parts |= {p: np.sort(rng.choice(i, len(i))) for p, i in parts.items() if p != "test"}
    return {part: parts[part] for part in ("train", "tune", "dev", "test") if part in parts}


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
