"""Loops that numba compiles. Import this late, as numba takes half a second to start."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit

Array = Any  # a NumPy array; thinc's and numba's types do not mix with NumPy's
_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on the first call, and keep the machine code for later processes.

    That code is renewed when its own file changes, so a loop may only call loops of its file.
    """
    loop = njit(error_model="numpy", fastmath={"reassoc", "contract", "nsz"}, nogil=True)(function)
    with suppress(RuntimeError):  # no folder is writable, which costs time and not the result
        loop.enable_caching()
    return cast(_Function, loop)
