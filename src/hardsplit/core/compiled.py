"""Loops that numba compiles. Import this late, as numba takes half a second to start."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast
from unittest.mock import patch

import numba
from platformdirs import user_cache_path

from hardsplit.core.hashing import file_digest

Array = Any  # a NumPy array; thinc's and numba's types do not mix with NumPy's
_Function = TypeVar("_Function", bound=Callable[..., Any])


def inner(function: _Function) -> _Function:
    """Compile as a part of the loops that call it, which must be in the same file."""
    options = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}, "nogil": True}
    return cast(_Function, cast(Any, numba.njit)(**options)(function))


def compiled(function: _Function) -> _Function:
    """Compile on the first call, and keep the machine code for later processes.

    Each version of a file gets its own folder. In a shared one, a worker that is killed while it
    saves could leave numba's index pointing at the code of the version before.
    """
    loop: Any = inner(function)
    version = file_digest(Path(function.__code__.co_filename))[:16]
    folder = user_cache_path("hardsplit") / "compiled" / version
    # If no folder is writable, that costs time and not the result.
    with suppress(RuntimeError), patch("numba.core.config.CACHE_DIR", str(folder)):
        loop.enable_caching()
    return cast(_Function, loop)
