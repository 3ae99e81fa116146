"""Controls: random splits with a condition's groups and as much distinct training text."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.groups import Grouping
from hardsplit.core.hashing import derive_seed
from hardsplit.core.split import Split
from hardsplit.registry import Method
from hardsplit.splitters.assembly import make_splits
from hardsplit.splitters.balance import stratified_parts
from hardsplit.splitters.selection import Selection
from hardsplit.splitters.spec import SplitSpec

TOLERANCE = 0.05
_USUAL_SHARE = 0.7
_STEP = 1.08  # between sizes, so that splits share controls and are at most 4% from one
_LARGEST_SHARE = 0.92
_DEV_SHARE = 0.1
_DRAWS = 6  # large groups make a size hard to meet


def control_for(corpus: Corpus, spec: SplitSpec, split: Split) -> Split:
    """The control of one split, which `spec` made.

    Its training set has as many distinct tokens, within `TOLERANCE` where the groups allow.
    """
    wanted = corpus.distinct_tokens(split.final_train)
    own = wanted / corpus.distinct_tokens(np.arange(len(corpus)))
    shared = _USUAL_SHARE * _STEP ** round(math.log(own / _USUAL_SHARE, _STEP))
    attempts, share = [], shared
    for draw in range(_DRAWS):
        share = round(min(share, _LARGEST_SHARE), 3) or share
        control = _control(corpus, spec.grouping, share, split.seed, max(0, draw - 1))
        ratio = corpus.distinct_tokens(control.indices["train"]) / wanted
        attempts.append((abs(ratio - 1), control))
        if abs(ratio - 1) <= TOLERANCE:
            break
        share = share / ratio if draw else own
    return min(attempts, key=lambda attempt: attempt[0])[1]


@lru_cache(maxsize=64)
def _control(corpus: Corpus, grouping: Grouping, train_share: float, seed: int, draw: int) -> Split:
    method = Method("control", "hardsplit.control.v1", _sized_random, {"train_share": train_share})
    spec = SplitSpec(method, **vars(grouping))
    # Its own random numbers, so that it never repeats the `random` split of that seed.
    own_seed = derive_seed("control", train_share, seed)
    (split,) = make_splits(corpus, spec, own_seed + draw)
    return replace(split, seed=seed)


def _sized_random(corpus: Corpus, *, rng: np.random.Generator, train_share: float) -> Selection:
    """A stratified random split. All that is not train or dev is test."""
    dev_share = min(_DEV_SHARE, (1 - train_share) / 2)
    parts = stratified_parts(corpus, [train_share, dev_share, 1 - train_share - dev_share], rng)
    return Selection(parts == 2, dev=parts == 1, is_stratified=True)
