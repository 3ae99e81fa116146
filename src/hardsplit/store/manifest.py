"""`split.json`: a split that can be applied to its corpus again."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError
from hardsplit.core.split import Split

MANIFEST_FORMAT = 1


def to_manifest(split: Split) -> dict[str, Any]:
    """A split as `split.json` holds it."""
    return {
        "format": MANIFEST_FORMAT,
        "method": split.method,
        "arguments": split.arguments,
        "seed": split.seed,
        "fold": split.fold,
        "corpus_hash": split.corpus_hash,
        "details": split.details,
        "indices": {part: indices.tolist() for part, indices in split.indices.items()},
    }


def from_manifest(manifest: Mapping[str, Any]) -> Split:
    """The split that `to_manifest` gave."""
    return Split(
        **{
            key: manifest[key]
            for key in ("method", "arguments", "seed", "fold", "corpus_hash", "details")
        },
        indices={part: np.array(found, np.intp) for part, found in manifest["indices"].items()},
    )


def read_stored(path: Path, kind: str, newest_format: int) -> dict[str, Any]:
    """Read a JSON file that a release of hardsplit stored."""
    try:
        stored = dict(json.loads(path.read_bytes()))
        is_newer = stored["format"] > newest_format
    except (ValueError, TypeError, KeyError, RecursionError):
        raise HardsplitError(f"this is not a {kind} of hardsplit's.", where=str(path)) from None
    if is_newer:
        message = f"format {stored['format']} is from a later release. Upgrade hardsplit."
        raise HardsplitError(message, where=str(path))
    return stored


def read_manifest(path: Path, corpus: Corpus) -> Split:
    """Read a split, and refuse it unless it was made from this very corpus."""
    manifest = read_stored(path, "split.json", MANIFEST_FORMAT)
    try:
        split = from_manifest(manifest)
        distinct = np.concatenate([np.unique(indices) for indices in split.indices.values()])
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        raise HardsplitError("this split.json is incomplete.", where=str(path)) from None
    if split.corpus_hash != corpus.digest:
        raise HardsplitError(
            f"the corpus has changed since this split was made (its hash is {corpus.digest}, not "
            f"{split.corpus_hash}). Give the same files in the same order, or split again.",
            where=str(path),
        )
    if (
        set(split.indices) - {"tune"} != {"train", "dev", "test"}
        or len(np.intersect1d(distinct, np.arange(len(corpus)))) != len(distinct)
        or not all(map(len, split.indices.values()))
    ):
        message = "its parts are empty, overlap or lie outside the corpus. Split again."
        raise HardsplitError(message, where=str(path))
    return split
