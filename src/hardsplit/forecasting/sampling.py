"""Which sentences of a target to label, and what their labels do to a forecast.

The labels correct the assessor's errors, not the forecast itself (prediction-powered inference,
Angelopoulos et al. 2023). So the sample can favour the sentences that the assessor is unsure of.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hardsplit.core.corpus import Floats, Indices
from hardsplit.forecasting.estimation import QUANTILE, Expected, Range, Totals

_DOUBT, _DOUBT_PER_TOKEN = 0.05, 0.002  # what other guidelines could change, however sure it is
# Before any label is seen, the guidelines are as likely to differ as not, and then by this much F.
_OTHER_GUIDELINES, _THEIR_EFFECT = 0.5, 0.15
_TAIL = 0.03  # a little under 5%, so that the range also holds at the worst size of that effect
_WORTH_AGAIN = 0.3  # what a word is still worth, once a chosen sentence has it
_GRID = np.linspace(0, 1, 2001)


@dataclass(frozen=True)
class LabelledSentence:
    """A stretch of the target's tokens whose true mentions are known."""

    tokens: slice
    weight: float  # how many such sentences it stands for
    right: Sequence[int]  # the label number of each prediction that is right
    gold: Sequence[int]  # and of each gold mention; -1 for a label that the source lacks


def draw_sample(
    expected: Expected, sentences: Indices, budget: int, rng: np.random.Generator
) -> dict[int, float]:
    """Sentences of at most `budget` tokens in all, in random order, each with its weight.

    `sentences` has rows of start and end. Each is drawn with a probability that grows with the
    root of its variance per token, which makes the estimate's variance least (Neyman allocation).
    """
    costs = sentences[:, 1] - sentences[:, 0]
    worth = np.sqrt(_variances(expected, sentences) / costs) * (costs <= budget)
    inclusion = (worth > 0) * 1.0
    if costs @ inclusion > budget:
        inclusion = np.zeros(len(costs))
        while (inclusion < 1).any() and budget - costs @ inclusion > 1e-6:
            is_open = inclusion < 1
            scale = (budget - costs[~is_open].sum()) / (costs * worth)[is_open].sum()
            inclusion[is_open] = np.minimum(1, scale * worth[is_open])
    # Systematic sampling by length keeps the cost close to the budget.
    order = np.lexsort((rng.random(len(costs)), costs))
    reached = np.floor(np.cumsum([rng.random(), *inclusion[order]]))
    drawn = rng.permutation(order[np.diff(reached) > 0])
    return {row: 1 / inclusion[row] for row in drawn[np.cumsum(costs[drawn]) <= budget].tolist()}


def cover_words(expected: Expected, sentences: Indices, budget: int) -> list[int]:
    """Sentences to train on: those with the most doubtful words per token.

    A word's doubt is summed over the target, so a frequent one comes first.
    """
    evidence = expected.assessment.evidence
    doubt = expected.assessment.missed.sum(axis=1)
    for (start, end, _), right in zip(evidence.predicted.tolist(), expected.right, strict=True):
        doubt[start:end] = 1 - right
    worth = np.bincount(evidence.words, doubt * expected.part).astype(float)

    def gain(row: int) -> float:
        start, end = sentences[row]
        return float(worth[np.unique(evidence.words[start:end])].sum() / (end - start))

    # A sentence's gain only falls, so the best one's is the only one to bring up to date.
    queue, chosen = sorted((-gain(row), row) for row in range(len(sentences))), []
    while queue and budget:
        _, row = heapq.heappop(queue)
        start, end = sentences[row].tolist()
        if end - start > budget:
            continue
        if queue and (now := gain(row)) < -queue[0][0]:
            heapq.heappush(queue, (-now, row))
            continue
        chosen.append(row)
        worth[evidence.words[start:end]] *= _WORTH_AGAIN
        budget -= end - start
    return chosen


def corrected(
    expected: Expected,
    sample: Sequence[LabelledSentence],
    label: int | None = None,
    *,
    trusted: bool = True,
) -> dict[str, Range]:
    """Precision, recall and F once the sample's labels are weighed against the forecast.

    A forecast that is not `trusted` gets no weight.
    """
    prior = expected.totals(label)
    measured, errors = _measure(expected, sample, label)
    posteriors = {
        name: _posterior(
            expected.range(name, label) if trusted else None, measured.fraction(name)[0], error
        )
        for name, error in errors.items()
    }
    # All three come from one set of counts, which moves as far towards the sample's as F does.
    before, after = prior.fraction("f")[0], measured.fraction("f")[0]
    trust = (
        np.clip((posteriors["f"].value - before) / (after - before), 0, 1) if after != before else 1
    )
    totals = Totals(*(np.array(prior) + trust * (np.array(measured) - prior)).tolist())
    values = {name: totals.fraction(name)[0] for name in posteriors}
    return {
        name: Range(values[name], min(low, values[name]), max(high, values[name]))
        for name, (_, low, high) in posteriors.items()
    }


def _variances(expected: Expected, sentences: Indices) -> Floats:
    """How much each sentence's labels could move twice the right predictions, less the misses."""
    assessment = expected.assessment
    by_token = 0.5 * assessment.missed.sum(axis=1) + _DOUBT_PER_TOKEN
    unsure = 4 * (expected.right * (1 - expected.right) + _DOUBT)
    np.add.at(by_token, assessment.evidence.predicted[:, 0], unsure)
    reached = np.append(0, np.cumsum(by_token))
    return np.asarray(reached[sentences[:, 1]] - reached[sentences[:, 0]])


def _measure(
    expected: Expected, sample: Sequence[LabelledSentence], label: int | None
) -> tuple[Totals, dict[str, float]]:
    """The counts by the sample alone, and each measure's standard error."""
    prior = expected.totals(label)
    guessed = np.array([expected.totals(label, each.tokens) for each in sample]).reshape(-1, 3)
    found = [[sum(label in (None, n) for n in own) for own in (s.right, s.gold)] for s in sample]
    weights = np.array([each.weight for each in sample])
    # Sentences may have been skipped, so the weights are scaled to a size that is known for all.
    lengths = np.array([each.tokens.stop - each.tokens.start for each in sample])
    sizes = guessed[:, 1:].sum(axis=1) + 10 * _DOUBT_PER_TOKEN * lengths
    if len(sample) < 2:
        return prior, dict.fromkeys(("precision", "recall", "f"), np.inf)
    whole = prior.predicted + prior.gold + 10 * _DOUBT_PER_TOKEN * expected.part.sum()
    weights = weights * whole / (weights @ sizes)
    surprises = np.array(found) - guessed[:, [0, 2]]
    right, gold = np.array([prior.right, prior.gold]) + weights @ surprises
    right = float(np.clip(right, 0, prior.predicted))
    measured = Totals(right, prior.predicted, max(right, gold))
    errors = {}
    for name, gold_share in (("precision", 0.0), ("recall", 1.0), ("f", 0.5)):
        value, size = measured.fraction(name)
        residuals = surprises @ [1, -gold_share * value]
        residuals -= sizes * (weights @ residuals) / whole
        unlabelled = weights * np.maximum(0, weights - 1)
        variance = unlabelled @ residuals**2 * len(sample) / (len(sample) - 1)
        # A few sentences may all agree by chance, so allow for one mention that does not.
        errors[name] = (variance + unlabelled.mean()) ** 0.5 / size if size else np.inf
    return measured, errors


def _posterior(prior: Range | None, measured: float, error: float) -> Range:
    """The forecast is trusted only as far as the sample agrees with it."""
    if error < 1e-3:
        return Range(measured, max(0.0, measured - 2 * error), min(1.0, measured + 2 * error))
    density = np.ones(len(_GRID))
    if prior:
        distances, own = _GRID - prior.value, max(1e-3, (prior.high - prior.low) / 2 / QUANTILE)
        same = np.exp(-((distances / own) ** 2) / 2)
        # With Cauchy's tails, so that the forecast never outvotes the labels.
        other = 1 / (1 + (distances / np.hypot(own, _THEIR_EFFECT)) ** 2)
        density = (
            1 - _OTHER_GUIDELINES
        ) * same / same.sum() + _OTHER_GUIDELINES * other / other.sum()
    density *= np.exp(-(((_GRID - measured) / error) ** 2) / 2)
    density /= density.sum()
    low, high = _GRID[np.searchsorted(np.cumsum(density), [_TAIL, 1 - _TAIL])].tolist()
    return Range(float(_GRID @ density), low, high)
