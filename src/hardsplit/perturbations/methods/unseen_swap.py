"""Swap mentions that training has seen for ones of the same label that it has not."""

from collections.abc import Iterator
from random import Random

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.perturbations.edits import Edit
from hardsplit.perturbations.switching.whole_names import switch_whole_names
from hardsplit.registry import perturbation


@perturbation("unseen-swap")
def unseen_swap(
    corpus: Corpus, *, rng: np.random.Generator, train: Corpus | None
) -> Iterator[list[Edit]]:
    """The unseen mentions come from the corpus itself, so they are of its own kind."""
    if train is None:
        raise UnsuitableCorpusError("unseen-swap needs the training set. Give it with --train.")
    seen = {document.surface(m).casefold() for document in train for m in document.mentions}
    unseen: dict[str, dict[str, tuple[str, ...]]] = {}
    for document in corpus:
        for mention in document.mentions:
            if (text := document.surface(mention).casefold()) not in seen:
                words = document.words[mention.start : mention.end]
                unseen.setdefault(mention.label, {}).setdefault(text, words)
    pools = {label: list(names.values()) for label, names in unseen.items()}
    random = Random(int(rng.integers(2**63)))
    for document in corpus:
        mentions = [
            mention
            for mention in document.mentions
            if mention.label in pools and document.surface(mention).casefold() in seen
        ]
        yield switch_whole_names(document, mentions, pools, random, keep_rest=True)
