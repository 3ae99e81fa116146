"""Building millions of objects quickly."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For hardsplit's own processes, in which nearly all objects live to the end."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the cycle collector, which would scan them again and again and double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if not gc.get_freeze_count():  # make the new objects old, without a scan of them
                gc.freeze()
                gc.unfreeze()
            gc.enable()
