"""Ways to choose a test set, and the shared piece that turns a choice into a split."""

from hardsplit.splitters import methods
from hardsplit.splitters.annotation import split_corpus
from hardsplit.splitters.assembly import make_splits
from hardsplit.splitters.control import control_for
from hardsplit.splitters.selection import Selection
from hardsplit.splitters.spec import SplitSpec, split_spec

__all__ = [
    "Selection",
    "SplitSpec",
    "control_for",
    "make_splits",
    "methods",
    "split_corpus",
    "split_spec",
]
