"""Divide what a splitter left out of test into train, dev and perhaps tune."""

import numpy as np
from numpy.typing import ArrayLike

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.splitters.balance import cover_labels
from hardsplit.splitters.selection import Selection, chosen_rows, lowest
from hardsplit.splitters.spec import SplitSpec

TUNE_SENTENCES = 750  # van der Goot (2021), for tune and for dev


def divide(
    units: Corpus, selection: Selection, spec: SplitSpec, rng: np.random.Generator
) -> dict[str, Indices]:
    """The rows of `units` in each part: train first, and test last."""
    name, count = spec.method.name, len(units)
    test = chosen_rows(selection.test, count, name)
    rest = np.setdiff1d(np.arange(count), test, assume_unique=True)
    ranks = rng.permutation(count) if selection.dev_ranks is None else selection.dev_ranks
    if spec.tune:
        sentences = np.array([len(unit.sentence_starts) for unit in units])
        wanted = min(TUNE_SENTENCES, sentences[rest].sum() / 4)
        rest, dev = _take(rest, ranks, sentences, wanted, spare=2)
        train, tune = _take(rest, ranks, sentences, wanted)
        parts = {"train": train, "tune": tune, "dev": dev}
    else:
        train, dev = _train_and_dev(units, rest, ranks, selection, spec)
        parts = {"train": train, "dev": dev}
    for part, rows in {"test": test, **parts}.items():
        if not len(rows):
            raise UnsuitableCorpusError(
                f"{name} leaves the {part} set empty: test takes {len(test)} of {count}. "
                "Change the sizes or the split's options, or add documents."
            )
    parts = _with_every_label_in_train(units, parts | {"test": test}, selection, spec)
    for part in parts if selection.resample else ():
        if part != "test":
            parts[part] = np.sort(rng.choice(parts[part], len(parts[part])))
    return parts


def _with_every_label_in_train(
    units: Corpus, parts: dict[str, Indices], selection: Selection, spec: SplitSpec
) -> dict[str, Indices]:
    """Sets that were drawn at random must not take all the mentions of a rare label."""
    is_dev_random = selection.dev is None and selection.dev_ranks is None and not spec.dev_tail
    donors = [*range(1, len(parts) - 1)] if is_dev_random or selection.is_stratified else []
    donors += [len(parts) - 1] if selection.is_stratified else []
    numbers = np.empty(len(units), np.intp)
    for number, rows in enumerate(parts.values()):
        numbers[rows] = number
    cover_labels(units, numbers, [0], donors)
    return {part: np.flatnonzero(numbers == number) for number, part in enumerate(parts)}


def _train_and_dev(
    units: Corpus, rest: Indices, ranks: ArrayLike, selection: Selection, spec: SplitSpec
) -> tuple[Indices, Indices]:
    left = units.sizes[rest].sum()
    if spec.dev_tail:
        return _take(rest, -np.arange(len(units)), units.sizes, spec.dev_tail * left)
    if selection.dev is not None:
        dev = np.intersect1d(rest, chosen_rows(selection.dev, len(units), spec.method.name))
        return np.setdiff1d(rest, dev), dev
    # Where test leaves under half of what it should, dev shrinks with train.
    whole = min(units.sizes.sum(), 2 * left / (1 - spec.size))
    return _take(rest, ranks, units.sizes, spec.dev_size * whole)


def _take(
    rows: Indices, ranks: ArrayLike, sizes: Indices, wanted: float, *, spare: int = 1
) -> tuple[Indices, Indices]:
    """The rows that stay, and the lowest-ranked ones."""
    if not len(rows):
        return rows, rows
    taken = lowest(np.asarray(ranks)[rows], sizes[rows], wanted, spare=spare)
    return np.delete(rows, taken), rows[taken]
