"""A batcher that fits any corpus into a fixed number of steps, so that one schedule suits all."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from hardsplit.components.pieces import on_model_tokens, piece_bounds
from hardsplit.core.errors import HardsplitError
from hardsplit.core.memory import without_collection

REFERENCE_TOKENS = 200_000


@dataclass(frozen=True)
class ScaledBatcher:
    """Passes over the corpus again and again, until `[training] max_steps` ends the run."""

    size: int
    growth: float
    piece_length: int
    keep_empty: float
    word_dropout: float

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        """Yield batches without end."""
        docs = map(on_model_tokens, examples)
        with without_collection():
            pieces = [piece for doc in docs for piece in _cut(doc, self.piece_length)]
        if not pieces:
            return
        norms = [piece.predicted.to_array("NORM") for piece in pieces]
        _, word, counts = np.unique(np.concatenate(norms), return_inverse=True, return_counts=True)
        ends = np.cumsum([len(piece) for piece in pieces])
        rates = np.split(self.word_dropout / (self.word_dropout + counts[word]), ends[:-1])
        target = min(self.size * (ends[-1] / REFERENCE_TOKENS) ** self.growth, ends[-1])
        rng = np.random.default_rng(np.random.randint(2**31))  # follows [training] seed
        order = self._order(pieces, rng)
        while True:
            batch: dict[int, Example] = {}
            tokens = 0
            while tokens < target:
                index = next(order)
                piece = batch[index] = pieces[index]
                tokens += len(piece)
                if self.word_dropout:
                    # A new hash lands on arbitrary embedding rows, just as an unseen word does.
                    noise = rng.bit_generator.random_raw(len(piece))
                    noisy: Any = np.where(
                        rng.random(len(piece)) < rates[index], noise, norms[index]
                    )
                    piece.predicted.from_array(["NORM"], noisy)
            yield list(batch.values())

    def _order(self, pieces: list[Example], rng: np.random.Generator) -> Iterator[int]:
        golds = (piece.reference for piece in pieces)
        has_mention = [bool(gold.ents) or any(gold.spans.values()) for gold in golds]
        probabilities = np.where(has_mention, 1.0, self.keep_empty)
        while True:
            yield from rng.permutation(
                np.flatnonzero(rng.random(len(pieces)) < probabilities)
            ).tolist()


@registry.batchers("hardsplit.scaled_batches.v1")  # type: ignore[untyped-decorator]
def configure_batcher(
    *, size: int, growth: float, piece_length: int, keep_empty: float, word_dropout: float
) -> ScaledBatcher:
    """Batches of short pieces of documents.

    size: Tokens in a batch when the corpus has 200,000.
    growth: Batches grow with the corpus's size to this power.
    piece_length: The most tokens in a piece, unless a mention is longer.
    keep_empty: The share of the pieces without a mention that each pass takes.
    word_dropout: A word that occurs n times looks unseen with the probability
        `word_dropout / (word_dropout + n)`.
    """
    if min(size, piece_length, keep_empty) <= 0 or word_dropout < 0:
        raise HardsplitError(
            "size, piece_length and keep_empty must be above 0, and word_dropout at least 0.",
            where="[training.batcher]",
        )
    return ScaledBatcher(size, growth, piece_length, keep_empty, word_dropout)


def _cut(doc: Doc, length: int) -> Iterator[Example]:
    words = doc.to_array("ORTH").tolist()
    spaces = doc.to_array("SPACY").astype(bool).tolist()
    tags: Any = doc.to_array(["ENT_IOB", "ENT_TYPE"])
    groups = {
        key: sorted((span.start, span.end, span.label) for span in group)
        for key, group in doc.spans.items()
    }
    for start, end in piece_bounds(doc, length):
        bare, gold = (Doc(doc.vocab, words[start:end], spaces[start:end]) for _ in range(2))
        gold.from_array(["ENT_IOB", "ENT_TYPE"], tags[start:end])
        for key, spans in groups.items():
            own = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
            gold.spans[key] = [Span(gold, a - start, b - start, x) for a, b, x in own if b <= end]
        yield Example(bare, gold)
