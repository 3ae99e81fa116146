"""Place character spans on tokens.

Tools count characters in different ways: a browser counts an emoji as two, and some count CRLF as
one. The right way is the one under which the spans cover their text or meet token boundaries.
"""

import re
from collections.abc import Iterator, Sequence

from hardsplit.core.document import Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.formats.mentions import Repairs
from hardsplit.formats.records.spans import TextSpan

CUT_WORD = "split a word in two, as a span starts or ends inside it"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_COUNTINGS = {
    (True, False): "in UTF-16 units",
    (False, True): "with CRLF as one character",
    (True, True): "in UTF-16 units, with CRLF as one character",
}

Bounds = list[tuple[int, int]]


def place_spans(
    text: str, bounds: Bounds, spans: Sequence[TextSpan], repairs: Repairs, where: str
) -> tuple[Bounds, list[Mention]]:
    """Return the tokens' bounds, cut where a span needs it, and the spans as mentions."""
    if not spans:
        return bounds, []
    inside = {position for start, end in bounds for position in range(start + 1, end)}
    spans = _recount(text, spans, inside, repairs, where)
    placed = [_trimmed(text, span, where) for span in spans]
    cuts = sorted({edge for span in placed for edge in span[:2]} & inside)
    for cut in cuts:
        pair = text[cut - 1 : cut + 1]
        is_word = all(letter.lower() != letter.upper() for letter in pair)
        repairs.add(CUT_WORD if is_word else "split a token at the edge of a span", where)
    if cuts:
        starts, ends = zip(*bounds, strict=True)
        bounds = list(zip(sorted([*starts, *cuts]), sorted([*ends, *cuts]), strict=True))
    first = {start: index for index, (start, _) in enumerate(bounds)}
    after = {end: index + 1 for index, (_, end) in enumerate(bounds)}
    return bounds, [Mention(first[span.start], after[span.end], span.label) for span in placed]


def _recount(
    text: str, spans: Sequence[TextSpan], inside: set[int], repairs: Repairs, where: str
) -> Sequence[TextSpan]:
    """The spans in Python's offsets."""

    def covers(span: TextSpan) -> bool:
        said, found = span.text, text[span.start : span.end]
        return said is None or said.replace("\\n", " ").split() == found.replace("\\n", " ").split()

    def fits(span: TextSpan) -> bool:
        on_edges = span.end <= len(text) and inside.isdisjoint(span[:2])
        return on_edges if span.text is None else covers(span)

    others = {how: found for how, found in _other_countings(text, spans) if found != list(spans)}
    if all(map(fits, spans)):
        return spans
    for how, recounted in others.items():
        if all(map(fits, recounted)):
            repairs.add(f"read offsets as counted {how}", where)
            return recounted
    misfit = next(span for span in spans if not fits(span))
    if others or misfit.text is not None:
        raise HardsplitError(
            f"offsets {misfit.start}-{misfit.end} cover {text[misfit.start : misfit.end][:80]!r}, "
            + (f"not {misfit.text[:80]!r}" if misfit.text else "which misses token boundaries")
            + ", however emoji and line ends are counted. Mend the offsets.",
            where=where,
        )
    return spans


def _other_countings(text: str, spans: Sequence[TextSpan]) -> Iterator[tuple[str, list[TextSpan]]]:
    has_astral, has_crlf = _ASTRAL.search(text) is not None, "\r\n" in text
    for (utf16, crlf), how in _COUNTINGS.items():
        if (utf16 and not has_astral) or (crlf and not has_crlf):
            continue
        positions = []
        for position, character in enumerate(text):
            if not (crlf and character == "\n" and text[position - 1 : position] == "\r"):
                positions += [position] * (2 if utf16 and character > "\uffff" else 1)
        positions.append(len(text))
        if all(max(span[:2]) < len(positions) for span in spans):
            yield how, [s._replace(start=positions[s.start], end=positions[s.end]) for s in spans]


def _trimmed(text: str, span: TextSpan, where: str) -> TextSpan:
    covered = text[span.start : span.end]
    if span.end > len(text) or not covered.strip():
        raise HardsplitError(
            f"offsets {span.start}-{span.end} cover no text or pass its end "
            f"({len(text)} characters). Mend or remove the span.",
            where=where,
        )
    start = span.end - len(covered.lstrip())
    return span._replace(start=start, end=start + len(covered.strip()))
