"""Replace tokens in a document, and leave everything else as it was."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from hardsplit.core.document import Document, usual_spaces
from hardsplit.core.errors import HardsplitError


class Edit(NamedTuple):
    """New words for some tokens of a document.

    :param start: The first token to replace.
    :param end: The token after the last.
    :param words: What takes their place.
    """

    start: int
    end: int
    words: Sequence[str]


def effective_edits(document: Document, edits: Iterable[Edit]) -> list[Edit]:
    """The edits that change something, in order."""
    changing = sorted(
        Edit(start, end, tuple(words))
        for start, end, words in edits
        if tuple(words) != document.words[start:end]
    )
    position = 0
    for start, end, words in changing:
        if not position <= start < end <= len(document) or not words or not all(words):
            message = "edits must lie inside the document, not overlap, and have words."
            raise HardsplitError(message, where=document.where)
        position = end
    return changing


def apply_edits(document: Document, edits: Sequence[Edit]) -> Document:
    """The document with its tokens replaced and every annotation moved along."""
    if not edits:
        return document
    words = list(document.words)
    sources = list(range(len(words)))  # for each new token, the old one whose place it takes
    for start, end, new in reversed(edits):
        words[start:end] = new
        if len(new) != end - start:
            sources[start:end] = [*(min(start + i, end - 1) for i in range(len(new) - 1)), end - 1]
    edited = replace(document, words=tuple(words))
    if any(len(new) != end - start for start, end, new in edits):
        edited = _move_annotations(edited, edits, sources, _new_positions(len(document), edits))
    return replace(
        edited,
        attributes=_refresh_forms(edited, [document.words[source] for source in sources]),
        meta=_move_extensions(document, edited, edits),
    )


def _new_positions(length: int, edits: Sequence[Edit]) -> list[int]:
    """Where each old token boundary lies now."""
    widths = [1] * length
    for start, end, words in edits:
        kept = min(end - start, len(words))
        widths[start:end] = [1] * (kept - 1) + [0] * (end - start - kept) + [len(words) - kept + 1]
    return list(accumulate(widths, initial=0))


def _move_annotations(
    document: Document, edits: Sequence[Edit], sources: list[int], moved: list[int]
) -> Document:
    def move(span: Any) -> Any:
        start = moved[span.start]
        return span._replace(start=start, end=max(moved[span.end], start + (span.end > span.start)))

    spaces = None
    if document.spaces is not None:
        spaces = bytearray(document.spaces[source] for source in sources)
        for start, end, words in edits:
            if len(words) != end - start:
                spaces[moved[start] : moved[end] - 1] = usual_spaces(words)[:-1]
    attributes = {n: tuple(values[s] for s in sources) for n, values in document.attributes.items()}
    if heads := attributes.get("HEAD"):  # relative positions
        targets = (moved[source + head] for source, head in zip(sources, heads, strict=True))
        attributes["HEAD"] = tuple(target - index for index, target in enumerate(targets))
    if marks := attributes.get("SENT_START"):
        attributes["SENT_START"] = tuple(min(mark, 0) for mark in marks)
    groups = document.span_groups
    return replace(
        document,
        mentions=tuple(map(move, document.mentions)),
        sentence_starts=tuple(sorted({moved[start] for start in document.sentence_starts})),
        spaces=None if spaces is None else bytes(spaces),
        attributes=attributes,
        span_groups=groups and {name: tuple(map(move, spans)) for name, spans in groups.items()},
    )


def _refresh_forms(document: Document, old_words: Sequence[str]) -> dict[str, tuple[Any, ...]]:
    """A token that became another word must not keep the old one's lemma or norm."""
    attributes = dict(document.attributes)
    for name, form in (("LEMMA", str), ("NORM", str.lower)):
        if name in attributes:
            attributes[name] = tuple(
                value if new is old or not value or new.lower() == old.lower() else form(new)
                for value, new, old in zip(attributes[name], document.words, old_words, strict=True)
            )
    return attributes


def _move_extensions(before: Document, after: Document, edits: Sequence[Edit]) -> Any:
    """spaCy keys the extensions of tokens and spans by character offset."""

    def is_placed(key: Any) -> bool:
        return (
            isinstance(key, tuple) and key[:1] == ("._.",) and len(key) > 3 and key[2] is not None
        )

    if not any(map(is_placed, before.meta)):
        return before.meta
    moved = _new_positions(len(before), edits)
    old, new = _character_bounds(before), _character_bounds(after)
    starts = {start: new[moved[i]][0] for i, (start, _) in enumerate(old)}
    ends = {end: new[max(0, moved[i + 1] - 1)][1] for i, (_, end) in enumerate(old)}
    return {
        (*key[:2], starts.get(key[2]), ends.get(key[3]), *key[4:]) if is_placed(key) else key: value
        for key, value in before.meta.items()
    }


def _character_bounds(document: Document) -> list[tuple[int, int]]:
    starts = zip(document.offsets(), document.words, strict=False)
    return [(start, start + len(word)) for start, word in starts]
