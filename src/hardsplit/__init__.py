"""Harder splits and stress tests for NER. The names in `hardsplit.api` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardsplit.api import *  # noqa: F403
else:
    # Imported on first use, so that the command line and spaCy's plug-in loader start without it.

    def __getattr__(name: str) -> object:
        if name in __dir__() or name == "__all__":
            return getattr(import_module("hardsplit.api"), name)
        raise AttributeError(f"module 'hardsplit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(import_module("hardsplit.api").__all__)
