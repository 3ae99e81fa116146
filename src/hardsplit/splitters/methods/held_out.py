"""Hold out every document that has some morphological feature values or some lemmas."""

from collections.abc import Sequence

import numpy as np

from hardsplit.core.corpus import Corpus, Counts, count_features, merge_columns
from hardsplit.core.errors import UnsuitableCorpusError, unknown_name
from hardsplit.formats.language import stop_words
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection

NEEDED_ATTRIBUTE = {"morph": "MORPH", "lemma": "LEMMA"}
_CONTENT_POS = {"NOUN", "VERB", "ADJ", "ADV"}
_OVERSHOOT = 1.1
_LARGEST_CHOSEN_SHARE = 0.6


@splitter("morph")
def morph(
    corpus: Corpus, *, size: float = 0.1, rng: np.random.Generator, values: Sequence[str] = ()
) -> Selection:
    """Feature values such as `Gender=Fem`, as in the blog."""
    bundles = count_features([document.attributes.get("MORPH", ()) for document in corpus])
    features = merge_columns(bundles, [_feature_values(bundle) for bundle in bundles.columns])
    return _hold_out(corpus, features, "feature value", values, size, rng)


@splitter("lemma")
def lemma(
    corpus: Corpus, *, size: float, rng: np.random.Generator, values: Sequence[str] = ()
) -> Selection:
    """Lemmas of content words (Goldman et al. 2022)."""
    cased = count_features([document.attributes.get("LEMMA", ()) for document in corpus])
    eligible = set(cased.columns) - {""} if values else _content_lemmas(corpus, cased.columns)
    kept = {word.lower() for word in eligible}
    counts = merge_columns(cased, [[w.lower()] if w.lower() in kept else [] for w in cased.columns])
    return _hold_out(corpus, counts, "lemma", values, size, rng)


def _content_lemmas(corpus: Corpus, lemmas: Sequence[str]) -> set[str]:
    """Lemmas that are no stop words and, where the corpus says, nouns, verbs or their modifiers."""
    tagged: set[tuple[str, str]] = set()
    for document in corpus:
        attributes = document.attributes
        tagged.update(zip(attributes.get("LEMMA", ()), attributes.get("POS", ()), strict=False))
    ignored = stop_words(corpus.lang)
    content = {word for word, pos in tagged if pos in _CONTENT_POS} or set(lemmas)
    return {word for word in content if word.isalpha() and word.lower() not in ignored}


def _feature_values(bundle: str) -> list[str]:
    features = (feature.partition("=") for feature in bundle.split("|") if "=" in feature)
    return [f"{name}={value}" for name, _, values in features for value in values.split(",")]


def _hold_out(
    corpus: Corpus,
    counts: Counts,
    kind: str,
    values: Sequence[str],
    size: float,
    rng: np.random.Generator,
) -> Selection:
    if not counts.columns:
        raise UnsuitableCorpusError(f"the corpus has no {kind}s. Annotate it: --set pipeline=NAME.")
    numbers = {name.lower(): number for number, name in enumerate(counts.columns)}
    for value in values:
        if value.lower() not in numbers:
            raise unknown_name(kind, value, counts.columns)
    held = [numbers[value.lower()] for value in values] or _choose(corpus, counts, size, rng)
    test = counts.matrix[:, held].sum(axis=1) > 0
    if test.all() or not held:
        subject = " or ".join(values) or f"each {kind}"
        raise UnsuitableCorpusError(
            f"{'every' if values else 'nearly every'} document has {subject}, so train would be "
            "empty. Hold out a rarer one, or use shorter documents."
        )
    details = {"values": sorted(counts.columns[column] for column in held)}
    return Selection(test, details, follows_size=not values)


def _choose(corpus: Corpus, counts: Counts, size: float, rng: np.random.Generator) -> list[int]:
    """Draw columns, common ones first by chance, until their documents fill the test set."""
    present = (counts.matrix > 0).tocsc()
    shares = corpus.sizes / corpus.sizes.sum()
    reach = shares @ present
    in_test = np.zeros(len(corpus), bool)
    held, reached = [], 0.0
    for column in np.argsort(rng.exponential(size=len(reach)) / reach).tolist():
        rows = present.indices[present.indptr[column] : present.indptr[column + 1]]
        gain = shares[rows[~in_test[rows]]].sum()
        if gain and reached + gain <= size * _OVERSHOOT:
            held.append(column)
            in_test[rows] = True
            reached += gain
            if reached >= size - 1e-9:
                return held
    # Every other value overshoots: take the one that overshoots least.
    gains = (shares * ~in_test) @ present
    least = int(np.where(gains > 0, gains, np.inf).argmin())
    return [*held, least] if 0 < gains[least] <= _LARGEST_CHOSEN_SHARE - reached else held
