"""A test set as unlike the rest as possible. It looks at the corpus only, never at a model."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from hardsplit.core.corpus import Corpus, count_features
from hardsplit.core.document import Document
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.registry import splitter
from hardsplit.splitters.balance import share_matrix
from hardsplit.splitters.search.objectives import MeanDistance, UnseenAndDistant, UnseenMentions
from hardsplit.splitters.search.optimiser import Objective, maximise
from hardsplit.splitters.selection import Selection

_NUMBER = re.compile(r"\d+")


@splitter("divergence")
def divergence(
    corpus: Corpus,
    *,
    size: float,
    rng: np.random.Generator,
    balance: bool = True,
    features: Literal["mentions", "words", "vectors"] | None = None,
) -> Selection:
    """Balanced, it seeks new names in new contexts. Otherwise it takes a whole kind of text."""
    has_mentions = any(start < end for d in corpus for start, end, _ in d.mentions)
    usual = "vectors" if corpus.vectors is not None else "mentions" if has_mentions else "words"
    chosen = features or usual
    if (chosen == "mentions" and not has_mentions) or (
        chosen == "vectors" and corpus.vectors is None
    ):
        raise UnsuitableCorpusError(f"the corpus has no {chosen}. Use --set features=words.")
    objective: Objective
    if chosen == "vectors":
        objective = MeanDistance(corpus.vectors / corpus.sizes[:, None])
    elif chosen == "words":
        objective = MeanDistance(_tf_idf(corpus.word_counts.matrix))
    elif balance:
        word = cache(_without_digits)
        objective = UnseenMentions(corpus, (c for d in corpus for c in _contexts(d, word)))
    else:
        kind = cache(_kind_of_word)
        contexts = [list(_contexts(document, kind)) for document in corpus]
        objective = UnseenAndDistant(
            UnseenMentions(corpus, chain.from_iterable(contexts)),
            MeanDistance(_tf_idf(count_features(contexts).matrix)),
        )
    shares = share_matrix(corpus) if balance else corpus.sizes[:, None] / corpus.sizes.sum()
    test = maximise(objective, shares, size, rng)
    return Selection(test, {"features": chosen}, is_stratified=balance)


def _contexts(document: Document, reduce: Callable[[str], str]) -> Iterator[tuple[str, str, str]]:
    """Each mention's label, with the words on either side of it."""
    words = ("", *document.words, "")
    for start, end, label in document.mentions:
        yield reduce(words[start]), label, reduce(words[end + 1])


def _without_digits(word: str) -> str:
    return _NUMBER.sub("0", word.lower())


def _kind_of_word(word: str) -> str:
    return "X" if word[:1].isupper() else "0" if _NUMBER.search(word) else word


def _tf_idf(counts: csr_array) -> Any:
    from sklearn.feature_extraction.text import TfidfTransformer

    return csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
