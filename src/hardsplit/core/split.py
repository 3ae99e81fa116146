"""Which documents of a corpus go where."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hardsplit.core.corpus import Indices


@dataclass(frozen=True, eq=False)
class Split:
    """Disjoint document indices, and how they were chosen."""

    method: str
    arguments: Mapping[str, Any]
    seed: int
    corpus_hash: str
    indices: Mapping[str, Indices]  # train, dev, test and perhaps tune
    details: Mapping[str, Any] = field(default_factory=dict)
    fold: int | None = None
