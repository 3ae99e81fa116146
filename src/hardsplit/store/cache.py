"""A cache on the user's machine for lists that are slow to take out of a library."""

import json
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from platformdirs import user_cache_path

from hardsplit.store.atomic import json_bytes, write_atomically


def cached_extract(name: str, package: str, extract: Callable[[], Any]) -> Any:
    """What `extract` returns, computed once for each version of `package`."""
    path = user_cache_path("hardsplit") / f"{name}-{version(package)}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    extracted = extract()
    with suppress(OSError):  # a read-only home costs time, not the result
        write_atomically(path, json_bytes(extracted))
    return extracted
