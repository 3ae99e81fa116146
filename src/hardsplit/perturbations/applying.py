"""Run a perturbation over a corpus and count what it changed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.hashing import seeded
from hardsplit.perturbations.edits import apply_edits, effective_edits
from hardsplit.registry import Method, perturbation


@dataclass(frozen=True, eq=False)
class Perturbed:
    """A rewritten corpus, and how much of it changed."""

    corpus: Corpus
    changed_mentions: Counter[str]  # by label
    changed_documents: int


def perturbation_method(name: str, options: Mapping[str, Any]) -> Method:
    """Check a perturbation's name and options."""
    return perturbation.configure(name, {k.replace("-", "_"): v for k, v in options.items()})


def perturb_corpus(
    corpus: Corpus, method: Method, seed: int, *, train: Corpus | None = None
) -> Perturbed:
    """Apply a perturbation. One that changes nothing is an error."""
    proposed = method(corpus, rng=seeded(seed), train=train)
    documents, changed = [], 0
    mentions: Counter[str] = Counter()
    for document, edits in zip(corpus, proposed, strict=True):
        edited = apply_edits(document, effective_edits(document, edits))
        documents.append(edited)
        if edited is not document:
            changed += 1
            for old, new in zip(document.mentions, edited.mentions, strict=True):
                mentions[old.label] += document.surface(old) != edited.surface(new)
    if not changed:
        raise UnsuitableCorpusError(
            "the perturbation changes no mention and no other token of this corpus, so it would "
            "measure nothing. Choose another perturbation or other options."
        )
    rewritten = Corpus(documents, corpus.lang, from_overlapping=corpus.has_overlaps)
    return Perturbed(rewritten, +mentions, changed)
