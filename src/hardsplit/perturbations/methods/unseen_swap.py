"""Swap mentions that training has seen for ones of the same label that it has not."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.perturbations.edits import Edit
from hardsplit.perturbations.switching.whole_names import replaceable, switch_whole_names
from hardsplit.registry import perturbation


@perturbation("unseen-swap")
def unseen_swap(
    corpus: Corpus, *, rng: np.random.Generator, train: Corpus | None
) -> Iterator[list[Edit]]:
    """The unseen mentions come from the corpus itself, so they are of its own kind."""
    if train is None:
        raise UnsuitableCorpusError("unseen-swap needs the training set. Give it with --train.")
    # A replacement takes the letter case of what it replaces, so it must be new in any case.
    known = {text.casefold() for text, _ in train.seen_mentions}
    unseen: dict[str, dict[str, tuple[str, ...]]] = {}
    for document in corpus:
        for mention in _swappable(document):
            if (text := document.surface(mention).casefold()) not in known:
                words = document.words[mention.start : mention.end]
                unseen.setdefault(mention.label, {}).setdefault(text, words)
    pools = {label: list(names.values()) for label, names in unseen.items()}
    random = Random(int(rng.integers(2**63)))
    for document in corpus:
        seen = {*map(document.identity, document.mentions)} & train.seen_mentions
        # A seen name's other spellings in the document follow it.
        swapped = {(text.casefold(), label) for text, label in seen if label in pools}
        mentions = [
            m for m in _swappable(document) if (document.surface(m).casefold(), m.label) in swapped
        ]
        yield switch_whole_names(document, mentions, pools, random, corpus.lang, keep_rest=True)


def _swappable(document: Document) -> list[Mention]:
    """A mention with another inside it, or with two labels, would lose or bring a label."""
    labels = Counter(mention[:2] for mention in document.mentions)
    return replaceable(document, [m for m in document.mentions if labels[m[:2]] == 1])
