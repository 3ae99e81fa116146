"""Content hashes and seeds that are the same in every process."""

import hashlib
import json
from pathlib import Path

import numpy as np

from hardsplit.core.errors import HardsplitError

_encode = json.JSONEncoder(sort_keys=True, default=str, check_circular=False).encode


def digest(*values: object) -> str:
    """A hash of JSON-like values."""
    return hashlib.sha256(_encode(values).encode()).hexdigest()[:32]


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    """A hash of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def derive_seed(*values: object) -> int:
    """A seed that is independent of those derived from other values."""
    return int(digest(*values)[:7], 16)


def seeded(seed: int) -> np.random.Generator:
    """A generator for a seed that the user gave."""
    if seed < 0:
        raise HardsplitError(f"the seed is {seed}. It must be 0 or more.")
    return np.random.default_rng(seed)
