"""The choice of device and of the library that multiplies matrices."""

from collections.abc import Iterator
from contextlib import contextmanager

from thinc.api import NumpyOps, get_current_ops, require_gpu, set_current_ops


@contextmanager
def backend(gpu: int = -1) -> Iterator[None]:
    previous = get_current_ops()
    try:
        if gpu >= 0:
            require_gpu(gpu)
        else:
            set_current_ops(NumpyOps(use_blis=False))
        yield
    finally:
        set_current_ops(previous)
