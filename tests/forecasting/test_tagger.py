"""The reference tagger's span probabilities, against a sum over every sequence of tags."""

import re
from itertools import product

import numpy as np
import pytest

from hardsplit.forecasting.tagger import Opinion, Tagger, encode

LETTERS = "ObiluBILU"  # outside, then the four tags of each of two labels
MENTION = "bi*l|u|BI*L|U"


@pytest.mark.parametrize("seed", range(3))
def test_span_probabilities_are_those_of_all_whole_sequences(seed):
    tags = np.random.default_rng(seed).dirichlet(np.ones(9), 7).astype(np.float32)
    opinion = Opinion(tags, np.isin(np.arange(7), [0, 3]))
    for first, length in ((0, 3), (3, 4)):
        spans, total = np.zeros((7, 8, 2)), 0
        for sequence in product(range(9), repeat=length):
            text = "".join(LETTERS[tag] for tag in sequence)
            if re.fullmatch(f"(O|{MENTION})*", text):
                total += (weight := tags[first + np.arange(length), sequence].prod())
                for m in re.finditer(MENTION, text):
                    spans[first + m.start(), first + m.end(), int(m[0].isupper())] += weight
        own = slice(first, first + length)
        bounds = np.argwhere(spans[..., 0] > 0)
        expected = spans[bounds[:, 0], bounds[:, 1]] / total
        assert opinion.of_spans(bounds) == pytest.approx(expected, rel=1e-3)
        assert opinion.starts[own] == pytest.approx(spans[own].sum(axis=1) / total, rel=1e-3)


def test_the_tagger_learns_known_values_and_doubts_a_new_one():
    words = np.array([0, 1, 2] * 200 + [0, 1, 2, 3])
    tags = encode(np.array([[start, start + 2, 0] for start in range(1, 600, 3)]), len(words))
    found = Tagger.fit([words[:600]], [0.1], tags[:600], 1).probabilities([words[600:]])
    assert found[:3].argmax(axis=1).tolist() == [0, 1, 3]
    assert found[3].max() < 0.5 < found[:3].max(axis=1).min()
