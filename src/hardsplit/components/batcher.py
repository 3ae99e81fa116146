"""A batcher that fits any corpus into a fixed number of steps, so that one schedule suits all."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from hardsplit.components.pieces import piece_bounds

REFERENCE_TOKENS = 200_000


@registry.batchers("hardsplit.scaled_batches.v1")
def configure_batcher(
    *, size: int, growth: float, piece_length: int, word_dropout: float
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Pass over the corpus again and again, until `[training] max_steps` ends the run.

    size: Tokens in a batch when the corpus has 200,000.
    growth: Batches grow with the corpus's size to this power.
    piece_length: Documents are cut into pieces of about this many gold tokens.
    word_dropout: A word that occurs n times looks unseen with the probability
        `word_dropout / (word_dropout + n)` (Kiperwasser and Goldberg 2016).
    """
    return partial(
        _batches,
        size=size,
        growth=growth,
        piece_length=piece_length,
        word_dropout=word_dropout,
    )


def _batches(
    examples: Iterable[Example],
    *,
    size: int,
    growth: float,
    piece_length: int,
    word_dropout: float,
) -> Iterator[list[Example]]:
    pieces = [piece for example in examples for piece in _cut(example.reference, piece_length)]
    if not pieces:
        return
    norms = [piece.predicted.to_array("NORM") for piece in pieces]
    counts = Counter(np.concatenate(norms).tolist())
    rates = [
        word_dropout / (word_dropout + np.array([counts[n] for n in ids.tolist()])) for ids in norms
    ]
    total = counts.total()
    target = size * (total / REFERENCE_TOKENS) ** growth
    rng = np.random.default_rng(np.random.randint(2**31))  # follows [training] seed
    order: list[int] = []
    while True:
        batch: dict[int, Example] = {}
        tokens = 0
        while tokens < min(target, total):
            order = order or rng.permutation(len(pieces)).tolist()
            index = order.pop()
            piece = batch[index] = pieces[index]
            tokens += len(piece)
            if word_dropout:
                # A new hash lands on arbitrary embedding rows, just as an unseen word does.
                dropped = rng.random(len(piece)) < rates[index]
                noise = rng.bit_generator.random_raw(len(piece))
                piece.predicted.from_array(["NORM"], np.where(dropped, noise, norms[index]))
        yield list(batch.values())


def _cut(doc: Doc, length: int) -> Iterator[Example]:
    words = [token.text for token in doc]
    spaces = doc.to_array("SPACY").astype(bool).tolist()
    tags = doc.to_array(["ENT_IOB", "ENT_TYPE"])
    for start, end in piece_bounds(doc, length):
        bare = Doc(doc.vocab, words=words[start:end], spaces=spaces[start:end])
        yield Example(bare, bare.copy().from_array(["ENT_IOB", "ENT_TYPE"], tags[start:end]))
