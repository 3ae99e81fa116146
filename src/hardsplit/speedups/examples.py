"""Examples whose two sides have the same tokens need no alignment."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Alignment, Example


class SameTokens(Example):
    """Answers the components' questions by position instead of by aligning characters."""

    @property
    def alignment(self) -> Any:
        """Each token with itself."""
        return _identity(len(self.x)) if len(self.x) == len(self.y) else super().alignment

    def get_aligned_spans_x2y(self, x_spans: Iterable[Span], allow_overlap: bool = False) -> Any:
        """The same tokens, in the gold `Doc`."""
        spans = list(x_spans)
        if len(spans) != 1 or not len(spans[0]) or len(self.x) != len(self.y):
            return super().get_aligned_spans_x2y(spans, allow_overlap)
        return [Span(self.y, spans[0].start, spans[0].end, spans[0].label)]

    def get_aligned_spans_y2x(self, y_spans: Iterable[Span], allow_overlap: bool = False) -> Any:
        """The same tokens, in the predicted `Doc`."""
        if not allow_overlap or len(self.x) != len(self.y):
            return super().get_aligned_spans_y2x(y_spans, allow_overlap)
        return [Span(self.x, span.start, span.end, span.label) for span in y_spans if len(span)]

    def get_aligned_ents_and_ner(self) -> Any:
        """The gold mentions, and their BILUO tags."""
        iob = self.y.to_array("ENT_IOB")
        if len(self.x) != len(self.y) or not iob.all():  # retokenised since, or partly annotated
            return super().get_aligned_ents_and_ner()
        tags: list[str | None] = ["O" if value == 2 else None for value in iob.tolist()]
        mentions = self.y.ents
        for span in mentions:
            moves = "B" + "I" * (len(span) - 2) + "L" if len(span) > 1 else "U"
            tags[span.start : span.end] = [f"{move}-{span.label_}" for move in moves]
        return [Span(self.x, span.start, span.end, span.label) for span in mentions], tags


def copy_examples(examples: Iterable[Example]) -> list[Example]:
    """The copies that `Language.update` and `Language.evaluate` work on."""
    return [(SameTokens if _same(e.x, e.y) else Example)(e.x.copy(), e.y) for e in examples]


@lru_cache(maxsize=1024)
def _identity(length: int) -> Alignment:
    each = [[token] for token in range(length)]
    return Alignment.from_indices(each, each)


def _same(predicted: Doc, reference: Doc) -> bool:
    return np.array_equal(predicted.to_array("ORTH"), reference.to_array("ORTH"))
