"""What a corpus holds, and how much of its test set the training set gives away."""

from collections import Counter
from typing import NotRequired

import numpy as np
from typing_extensions import TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError
from hardsplit.core.overlaps import longest
from hardsplit.diagnostics.findings import Findings, find_problems
from hardsplit.diagnostics.novelty import Memory

MOST_LISTED = 1000
RARE_LABEL_MENTIONS = 30  # below this, recall is uncertain by up to 18 points


class Contents(TypedDict):
    """The counts of a corpus or of one of its parts."""

    documents: int
    sentences: int
    tokens: int
    mentions: int
    labels: dict[str, int]
    length_quantiles: list[float]


class Leakage(TypedDict, total=False):
    """A test set against its training set."""

    seen_mentions: int
    partial_mentions: int
    new_mentions: int
    seen_share: float
    duplicate_sentences: int
    near_duplicate_sentences: int
    label_shift: dict[str, dict[str, float]]
    length_shift: dict[str, float]
    rare_labels: list[str]


class Inspection(Contents, Leakage, Findings):
    """What `hardsplit inspect --json` prints. Parts and leakage need a standard split."""

    formats: dict[str, str]  # of each file
    fields: list[str]
    overlapping_mentions: int  # those beside the longest, which label errors are not sought in
    parts: NotRequired[dict[str, Contents]]


def describe(corpus: Corpus) -> Contents:
    """Count what a corpus holds."""
    labels = Counter(mention.label for document in corpus for mention in document.mentions)
    return {
        "documents": len(corpus),
        "sentences": sum(len(document.sentence_starts) for document in corpus),
        "tokens": int(corpus.lengths.sum()),
        "mentions": labels.total(),
        "labels": dict(sorted(labels.items())),
        "length_quantiles": np.percentile(corpus.lengths, [5, 25, 50, 75, 95]).tolist(),
    }


def count_overlapping(corpus: Corpus) -> int:
    """How many mentions are left over where only the longest of overlapping ones are kept."""
    return sum(len(d.mentions) - len(longest(d.mentions)) for d in corpus)


def inspect_corpus(
    corpus: Corpus, *, limit: int = MOST_LISTED, rank: bool | None = None
) -> Inspection:
    """Counts, up to `limit` findings of each kind, and what leaks from train into test."""
    if limit < 0:
        raise HardsplitError(f"the limit is {limit}. It must be 0 or more.")
    found: Inspection = {
        **describe(corpus),
        "formats": dict(corpus.formats),
        "fields": corpus.field_names,
        "overlapping_mentions": count_overlapping(corpus),
        **find_problems(corpus, limit, rank),  # type: ignore[typeddict-item]
    }
    if not corpus.standard:
        return found
    parts = {part: corpus.select(indices) for part, indices in corpus.standard.items()}
    found["parts"] = {part: describe(documents) for part, documents in parts.items()}
    return {**found, **_leakage(parts["train"], parts["test"])}


def _leakage(train: Corpus, test: Corpus) -> Leakage:
    from hardsplit.core.duplicates import near_duplicate_clusters

    memory = Memory(train)
    kinds = Counter(memory.kind(d, mention) for d in test for mention in d.mentions)
    known, tested = _sentences(train), _sentences(test)
    clusters = near_duplicate_clusters([*known, *tested])
    similar = int(np.isin(clusters[len(known) :], clusters[: len(known)]).sum())
    verbatim = sum(map(set(known).__contains__, tested))
    before, after = describe(train), describe(test)
    labels = sorted(before["labels"] | after["labels"])
    return {
        "seen_mentions": kinds["seen"],
        "partial_mentions": kinds["partial"],
        "new_mentions": kinds["new"],
        "seen_share": kinds["seen"] / max(1, kinds.total()),
        "duplicate_sentences": verbatim,
        "near_duplicate_sentences": similar - verbatim,
        "label_shift": {
            label: {
                part: counts["labels"].get(label, 0) / max(1, counts["mentions"])
                for part, counts in (("train", before), ("test", after))
            }
            for label in labels
        },
        "length_shift": {"train": float(train.lengths.mean()), "test": float(test.lengths.mean())},
        "rare_labels": [
            label for label in labels if after["labels"].get(label, 0) < RARE_LABEL_MENTIONS
        ],
    }


def _sentences(corpus: Corpus) -> list[tuple[str, ...]]:
    return [d.words[start:end] for d in corpus for start, end in d.sentences()]
