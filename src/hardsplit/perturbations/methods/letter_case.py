"""Text without capitals, as in chat and speech transcripts, and text in capitals only."""

from collections.abc import Iterator

from hardsplit.core.corpus import Corpus
from hardsplit.perturbations.casing import lower, upper
from hardsplit.perturbations.edits import Edit
from hardsplit.registry import perturbation


@perturbation("lowercase")
def lowercase(corpus: Corpus) -> Iterator[list[Edit]]:
    """All tokens in lower case."""
    return ([Edit(0, len(d), [lower(word, corpus.lang) for word in d.words])] for d in corpus)


@perturbation("uppercase")
def uppercase(corpus: Corpus) -> Iterator[list[Edit]]:
    """All tokens in capitals."""
    return ([Edit(0, len(d), [upper(word, corpus.lang) for word in d.words])] for d in corpus)
