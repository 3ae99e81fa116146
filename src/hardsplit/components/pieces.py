"""Training sequences: in the model's own tokens, and cut short without losing a mention."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

_INSIDE = 1  # ENT_IOB of a token that continues a mention


def on_model_tokens(example: Example) -> Doc:
    """The gold mentions and sentences, on the tokens that the pipeline's tokenizer makes.

    A mention that misses those tokens is left unannotated, as spaCy's `ner` leaves it.
    """
    gold, own = example.reference, example.predicted
    if np.array_equal(gold.to_array("ORTH"), own.to_array("ORTH")):
        return gold
    starts = {token.idx for token in gold if token.is_sent_start}
    doc = Doc(
        gold.vocab,
        words=[token.text for token in own],
        spaces=[bool(token.whitespace_) for token in own],
        sent_starts=[token.idx in starts for token in own],
    )
    mentions, tags = example.get_aligned_ents_and_ner()
    unknown = [doc[index : index + 1] for index, tag in enumerate(tags) if tag in (None, "-")]
    doc.set_ents([Span(doc, m.start, m.end, m.label) for m in mentions], missing=unknown)
    for key, group in gold.spans.items():
        aligned = example.get_aligned_spans_y2x(group, allow_overlap=True)
        doc.spans[key] = [Span(doc, span.start, span.end, span.label) for span in aligned]
    return doc


def piece_bounds(doc: Doc, length: int) -> Iterator[tuple[int, int]]:
    """Token ranges that cover `doc`, each of at most `length` tokens unless a mention is longer.

    A piece ends at a sentence start where it can, and never inside a mention, not even one that
    crosses a sentence boundary. Nor does it end inside a member of a span group that would fit.
    """
    start = 0
    if len(doc) > length:
        iob, sentence_start = doc.to_array(["ENT_IOB", "SENT_START"]).T
        allowed = iob != _INSIDE
        for span in (span for group in doc.spans.values() for span in group if len(span) <= length):
            allowed[span.start + 1 : span.end] = False
        cuts = [*np.flatnonzero(allowed).tolist(), len(doc)]
        sentences = np.flatnonzero(allowed & (sentence_start == 1)).tolist()
        while len(doc) - start > length:
            end = _last_until(sentences, start + length)
            end = end if end > start else _last_until(cuts, start + length)
            end = end if end > start else cuts[bisect_right(cuts, start)]
            yield start, end
            start = end
    if start < len(doc):
        yield start, len(doc)


def _last_until(positions: list[int], limit: int) -> int:
    count = bisect_right(positions, limit)
    return positions[count - 1] if count else 0
