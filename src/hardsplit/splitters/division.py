"""Divide what a splitter left out of test into train, dev and perhaps tune."""

import numpy as np
from numpy.typing import ArrayLike

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.splitters.selection import Selection, chosen_rows, lowest
from hardsplit.splitters.spec import SplitSpec

TUNE_SENTENCES = 750  # van der Goot (2021), for tune and for dev


def divide(
    units: Corpus, selection: Selection, spec: SplitSpec, rng: np.random.Generator
) -> dict[str, Indices]:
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
    if selection.resample:
        parts = {part: np.sort(rng.choice(rows, len(rows))) for part, rows in parts.items()}
    return parts | {"test": test}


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
