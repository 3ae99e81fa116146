"""What a corpus holds."""

from collections import Counter
from typing import Any

import numpy as np

from hardsplit.core.corpus import Corpus


def describe(corpus: Corpus) -> dict[str, Any]:
    labels = Counter(mention.label for document in corpus for mention in document.mentions)
    return {
        "documents": len(corpus),
        "sentences": sum(len(document.sentence_starts) for document in corpus),
        "tokens": int(corpus.lengths.sum()),
        "mentions": labels.total(),
        "labels": dict(sorted(labels.items())),
        "length_quantiles": np.percentile(corpus.lengths, [5, 25, 50, 75, 95]).tolist(),
    }
