"""How a target differs from the test set, and the cases in which no forecast can be made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hardsplit.core.corpus import Corpus, count_features
from hardsplit.formats.language import likelier_language
from hardsplit.scoring.counts import PredictedMentions

FEWEST_PREDICTIONS = 10
_FEWEST_TOKENS = 200
_LEAST_PREDICTION_RATE = 0.1  # of the rate on the test set
_LEAST_KNOWN_WORDS = 0.4  # of the share on the test set


class Profile(NamedTuple):
    """Some text against a training set. None of it needs the text's labels."""

    new_names: float  # the share of the predicted mentions that are not seen
    new_words: float
    new_contexts: float  # the share of the predictions between two words that no mention had
    capitalised: float
    sentence_length: float
    predictions_per_thousand_tokens: float


def profile(corpus: Corpus, predictions: PredictedMentions, train: Corpus) -> Profile:
    """Describe a corpus, and a model's predictions on it."""
    words, counts = _letter_words(corpus)
    known = {word.lower() for word in train.word_counts.columns}
    contexts = {_context(d.words, m.start, m.end) for d in train for m in d.mentions}
    found = [(d, m) for d, own in zip(corpus, predictions, strict=True) for m in own]
    tokens = corpus.lengths.sum()
    ends = sum(max(len(d.sentence_starts), sum(map(d.words.count, ".!?。"))) for d in corpus)
    return Profile(
        new_names=_share([d.identity(m) not in train.seen_mentions for d, m in found]),
        new_words=_share([word.lower() not in known for word in words], counts),
        new_contexts=_share([_context(d.words, m.start, m.end) not in contexts for d, m in found]),
        capitalised=_share([word[0].isupper() for word in words], counts),
        sentence_length=float(tokens / ends),
        predictions_per_thousand_tokens=float(1000 * len(found) / tokens),
    )


def distance(first: Profile, second: Profile) -> float:
    """How unlike two texts are in what is new to the model."""
    return float(np.abs(np.subtract(first[:3], second[:3])) @ [1, 2, 1])


def obstacles(
    target: Corpus, own: Profile, source: Corpus, tested: Profile, right_on_test: int
) -> list[str]:
    """Sentences on why this target lies outside what the forecast was measured on."""
    tokens = int(target.lengths.sum())
    predictions = round(own.predictions_per_thousand_tokens * tokens / 1000)
    language = likelier_language(target)
    if tokens >= _FEWEST_TOKENS and language and language != likelier_language(source):
        return [f"The target looks like another language ('{language}') than the labelled text."]
    if tokens >= _FEWEST_TOKENS and 1 - own.new_words < _LEAST_KNOWN_WORDS * (1 - tested.new_words):
        return [
            f"{own.new_words:.0%} of the target's words are new, against {tested.new_words:.0%} "
            "in the test set. It may be in another language."
        ]
    if right_on_test < FEWEST_PREDICTIONS:
        return [
            f"The model finds only {right_on_test} mentions of the test set: too few to learn from."
        ]
    usual = tested.predictions_per_thousand_tokens * tokens / 1000
    if usual >= 2 * FEWEST_PREDICTIONS and predictions < max(
        FEWEST_PREDICTIONS, _LEAST_PREDICTION_RATE * usual
    ):
        return [
            f"The model makes almost no predictions on the target: {predictions:,}, where as much "
            f"test text gets {usual:,.0f}. It may miss the mentions, or there may be none."
        ]
    if predictions < FEWEST_PREDICTIONS or tokens < _FEWEST_TOKENS:
        return [
            f"The target is too small: it has {tokens:,} tokens and {predictions} predictions, and "
            f"a forecast needs {_FEWEST_TOKENS} and {FEWEST_PREDICTIONS}."
        ]
    return []


def _letter_words(corpus: Corpus) -> tuple[list[str], list[int]]:
    matrix, words = count_features([document.words for document in corpus])
    pairs = zip(words, matrix.sum(axis=0).tolist(), strict=True)
    kept = {word: count for word, count in pairs if word[0].isalpha()}
    return list(kept), list(kept.values())


def _context(words: Sequence[str], start: int, end: int) -> tuple[str, str]:
    return "".join(words[max(0, start - 1) : start]).lower(), "".join(words[end : end + 1]).lower()


def _share(flags: Sequence[bool], weights: Sequence[int] | None = None) -> float:
    return float(np.average(flags, weights=weights)) if flags else 0.0
