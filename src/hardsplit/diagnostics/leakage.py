"""How much of a test set its training set gives away, and how the two differ."""

from collections import Counter
from typing import Any

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.duplicates import near_duplicate_clusters
from hardsplit.diagnostics.description import describe
from hardsplit.diagnostics.novelty import NOVELTY_KINDS, Memory

RARE_LABEL_MENTIONS = 30  # below this, recall is uncertain by up to 18 points


def find_leakage(train: Corpus, test: Corpus) -> dict[str, Any]:
    memory = Memory(train)
    kinds = Counter(
        memory.kind(d.words[m.start : m.end], m.label) for d in test for m in d.mentions
    )
    known, tested = _sentences(train), _sentences(test)
    clusters = near_duplicate_clusters([*known, *tested])
    verbatim = sum(map(set(known).__contains__, tested))
    before, after = describe(train), describe(test)
    labels = sorted(before["labels"] | after["labels"])
    return {
        **{f"{kind}_mentions": kinds[kind] for kind in NOVELTY_KINDS},
        "seen_share": kinds["seen"] / max(1, kinds.total()),
        "duplicate_sentences": verbatim,
        "near_duplicate_sentences": int(
            np.isin(clusters[len(known) :], clusters[: len(known)]).sum() - verbatim
        ),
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
