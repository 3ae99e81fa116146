"""Cutting documents into short training sequences without losing a mention."""

from collections.abc import Iterator

import numpy as np
from spacy.tokens import Doc

_INSIDE = 1  # ENT_IOB of a token that continues a mention


def piece_bounds(doc: Doc, length: int) -> Iterator[tuple[int, int]]:
    """Token ranges that cover `doc`, each of at most `length` tokens unless a mention is longer.

    A piece ends at a sentence start where it can, and never inside a mention, not even one that
    crosses a sentence boundary.
    """
    start = 0
    if len(doc) > length:
        iob, sentence_start = doc.to_array(["ENT_IOB", "SENT_START"]).T
        allowed = iob != _INSIDE
        while len(doc) - start > length:
            window = slice(start + 1, start + length + 1)
            cuts = np.flatnonzero(allowed[window] & (sentence_start[window] == 1))
            if not cuts.size:
                cuts = np.flatnonzero(allowed[window])
            if not cuts.size:
                cuts = np.flatnonzero(np.append(allowed[start + 1 :], True))[:1]
            end = start + 1 + int(cuts[-1])
            yield start, end
            start = end
    if start < len(doc):
        yield start, len(doc)
