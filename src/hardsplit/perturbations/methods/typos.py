"""Slips of the finger: a letter dropped, doubled, swapped or replaced by the key beside it."""

from collections.abc import Iterator

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError
from hardsplit.perturbations.edits import Edit
from hardsplit.registry import perturbation

_SHORTEST_WORD = 3
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {
    key: row[max(0, index - 1) : index] + row[index + 1 : index + 2]
    for row in (*_KEY_ROWS, *map(str.upper, _KEY_ROWS))
    for index, key in enumerate(row)
}


@perturbation("typos")
def typos(corpus: Corpus, *, rng: np.random.Generator, rate: float = 0.1) -> Iterator[list[Edit]]:
    """One slip in that share of the words of three letters or more. First letters stay."""
    if not 0 < rate <= 1:
        raise HardsplitError(f"rate is {rate:g}. It must be above 0 and at most 1.")
    places = [
        (index, position)
        for index, document in enumerate(corpus)
        for position, word in enumerate(document.words)
        if len(word) >= _SHORTEST_WORD and word.isalpha()
    ]
    edits: list[list[Edit]] = [[] for _ in corpus]
    for place in rng.choice(len(places), int(np.ceil(rate * len(places))), replace=False):
        index, position = places[place]
        word = _slip(corpus[index].words[position], *rng.random(2))
        edits[index].append(Edit(position, position + 1, [word]))
    return iter(edits)


def _slip(word: str, where: float, which: float) -> str:
    position = 1 + int(where * (len(word) - 1))
    head, letter, tail = word[:position], word[position], word[position + 1 :]
    beside = _BESIDE.get(letter, "")
    slips = [head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]]
    slips += [head + beside[position % len(beside)] + tail] if beside else []
    slips = [slip for slip in slips if slip != word]
    return slips[int(which * len(slips))]
