"""Ways to choose a test set, and the shared piece that turns a choice into a split."""

from hardsplit.splitters import methods
from hardsplit.splitters.assembly import make_splits
from hardsplit.splitters.selection import Selection
from hardsplit.splitters.spec import SplitSpec, split_spec

__all__ = ["Selection", "SplitSpec", "make_splits", "methods", "split_spec"]
