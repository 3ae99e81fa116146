"""Which documents of a corpus go where."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from hardsplit.core.corpus import Indices

# What a method reports about itself, such as a threshold. Users' methods choose their own keys.
Details: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Split:
    """Disjoint document indices, and how they were chosen."""

    method: str
    arguments: Mapping[str, Any]
    seed: int
    corpus_hash: str
    indices: Mapping[str, Indices]  # train, dev, test and perhaps tune
    details: Details = field(default_factory=dict)
    fold: int | None = None

    @property
    def final_train(self) -> Indices:
        """What the model that sees test is trained on: train, and tune if there is one."""
        parts = [self.indices[part] for part in ("train", "tune") if part in self.indices]
        return np.sort(np.concatenate(parts))
