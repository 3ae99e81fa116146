"""One kind of record for all tools, and how it becomes a document."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from sys import intern
from typing import Any

from hardsplit.core.corpus import Original
from hardsplit.core.document import Document, GroupedSpan, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.core.overlaps import SPANS_KEY, first_overlap, longest
from hardsplit.core.tags import decode_tags, parse_tag
from hardsplit.formats.columns.conllu import UNIVERSAL_POS
from hardsplit.formats.found import NOTHING_MORE, Found, Reading
from hardsplit.formats.language import blank_pipeline
from hardsplit.formats.mentions import tidy_mentions
from hardsplit.formats.options import name_label
from hardsplit.formats.records.offsets import CUT_WORD, Bounds, place_spans
from hardsplit.formats.records.spans import TextSpan
from hardsplit.formats.text import MAX_DOCUMENT_CHARACTERS, File, check_document_size

WRITTEN_ATTRIBUTES = ("LEMMA", "MORPH", "TAG", "POS")


@dataclass(slots=True, kw_only=True)
class Record:
    """One annotation of one text, whichever tool wrote it."""

    where: str
    format: str = ""
    text: str | None = None
    tokens: list[Any] | None = None
    tags: list[Any] | None = None
    tag_names: Sequence[str] = ()  # of integer tags
    spans: list[TextSpan] = field(default_factory=list)
    token_spans: list[Mention] | None = None
    sentence_starts: Any = field(default_factory=list)  # in tokens
    sentence_offsets: Sequence[int] = ()  # or in characters
    sentence_lines: Sequence[int] = ()  # the line of each of those offsets
    spaces_known: bool = True
    attributes: Any = field(default_factory=dict)
    meta: dict[str, Any] = field(default_factory=dict)
    task: Hashable = None
    why_not_gold: str = ""  # ends "a text that"
    doubt: str = ""  # why, if it has no mentions, it may just be untouched
    original: Original = NOTHING_MORE


def to_documents(records: Iterable[Record], reading: Reading, file: File) -> Iterator[Found]:
    """Yield the documents for the records of one file."""
    cut_before, mentions = reading.repairs.counts[CUT_WORD], 0
    for record in records:
        if record.why_not_gold:
            record.spans, record.tags, record.token_spans = [], None, None
        document, links = _to_document(record, reading)
        mentions += len(document.mentions)
        original = NOTHING_MORE
        if reading.keeps_originals:
            attributes = {"ENT_KB_ID": _token_links(document, links)} if links else {}
            original = replace(record.original, attributes=attributes, cats=_cats(record.meta))
            if links and first_overlap(document.mentions):
                spans = tuple(GroupedSpan(*m, links.get(m, ""), "") for m in document.mentions)
                document = replace(document, span_groups={SPANS_KEY: spans})
        doubt = "" if document.mentions or record.why_not_gold else record.doubt
        yield Found(document, record.format, original, record.task, record.why_not_gold, doubt)
    cut = reading.repairs.counts[CUT_WORD] - cut_before
    if cut >= 5 and cut * 2 > mentions:
        raise HardsplitError(
            f"spans start or end inside a word {cut:,} times in {mentions:,} mentions, so the "
            "offsets look shifted. They must count characters from 0, with an exclusive end.",
            where=str(file),
        )


def _to_document(record: Record, reading: Reading) -> tuple[Document, dict[Mention, str]]:
    """The document, and the knowledge base ids of its mentions."""
    where, text, options, repairs = record.where, record.text, reading.options, reading.repairs
    check_document_size(len(text or ""), MAX_DOCUMENT_CHARACTERS, "characters", where)
    words = None if record.tokens is None else [_word(token, where) for token in record.tokens]
    on_tokens = _token_mentions(record, words or [], reading.options.scheme)
    mentions, links, spaces = on_tokens or [], {}, None
    starts = _sentence_starts(record)
    bounds = None if text is None or words is None else _locate(words, text)
    if text is not None and (on_tokens is None or bounds is not None):
        if bounds is None:
            tokens = blank_pipeline(options.lang).tokenizer(text)
            bounds = [(token.idx, token.idx + len(token)) for token in tokens]
        bounds, placed = place_spans(text, bounds, record.spans, repairs, where)
        if on_tokens is None:
            mentions = placed
        elif record.spans and (set(placed) != set(mentions) or len(bounds) != len(words or ())):
            raise HardsplitError("its spans and its tags disagree. Keep one of them.", where=where)
        links = {m: span.kb_id for m, span in zip(placed, record.spans, strict=True) if span.kb_id}
        words = [text[start:end] for start, end in bounds]
        next_starts = [start for start, _ in bounds[1:]] + [len(text)]
        spaces = bytes(end < start for (_, end), start in zip(bounds, next_starts, strict=False))
    elif on_tokens is None and record.spans:
        message = 'spans count characters, so they need a "text". Name its key with --text-key.'
        raise HardsplitError(message, where=where)
    words = words or []
    if any(start >= len(words) for start in starts):
        raise HardsplitError('"sentence_starts" must list token positions.', where=where)
    lines = _sentence_lines(record, bounds or [])
    document = Document(
        words=tuple(map(intern, words)),
        mentions=tidy_mentions(words, mentions, options, repairs, where),
        sentence_starts=tuple(sorted({0, *starts, *lines})),
        spaces=spaces if record.spaces_known else None,
        meta=record.meta,
        attributes=_attributes(record, len(words)),
        where=where,
        lines=tuple(lines.values()) if record.sentence_lines else (),
        annotated=not record.why_not_gold,
    )
    return document, links


def _word(token: Any, where: str) -> str:
    word = token.get("text") if isinstance(token, dict) else token
    if not isinstance(word, str | int | float):
        raise HardsplitError(f"{str(token)[:80]} is not a token. Write it as text.", where=where)
    return str(word) or " "


def _token_mentions(
    record: Record, words: Sequence[str], scheme: str | None
) -> list[Mention] | None:
    """The mentions, if the record gives them on its tokens."""
    tags, where = record.tags, record.where
    if tags is None:
        for start, end, _ in record.token_spans or ():
            if not start < end <= len(words):
                message = f"a span covers the tokens {start} to {end - 1} of {len(words)}. Mend it."
                raise HardsplitError(message, where=where)
        return record.token_spans
    if len(tags) != len(words):
        message = f"there are {len(words)} tokens but {len(tags)} tags. Give each token one tag."
        raise HardsplitError(message, where=where)
    names = [
        name_label(tag, record.tag_names, "ner_tags are integers", where)
        if isinstance(tag, int)
        else str("-" if tag is None else tag).strip()
        for tag in tags
    ]
    bare_labels = not any(map(parse_tag, record.tag_names or names))
    return decode_tags(names, lambda _: where, bare_labels=bare_labels, scheme=scheme)


def _locate(words: Sequence[str], text: str) -> Bounds | None:
    """Where each token stands in the text, or None if the tokens do not spell it."""
    bounds: Bounds = []
    position = 0
    for word in words:
        if bounds and text.startswith(" " + word, position):
            position += 1
        while not text.startswith(word, position):
            if not text[position : position + 1].isspace():
                return None
            position += 1
        bounds.append((position, position := position + len(word)))
    return None if text[position:].strip() else bounds


def _sentence_starts(record: Record) -> list[int]:
    starts = record.sentence_starts
    if not isinstance(starts, list) or not all(type(s) is int and s >= 0 for s in starts):
        raise HardsplitError('"sentence_starts" must list token positions.', where=record.where)
    return starts


def _sentence_lines(record: Record, bounds: Bounds) -> dict[int, int]:
    """The first token and the line of each sentence that is given by its offset."""
    if not record.sentence_offsets:
        return {}
    starts = [start for start, _ in bounds]
    lines = record.sentence_lines or [0] * len(record.sentence_offsets)
    tokens = [0, *(bisect_left(starts, offset) for offset in record.sentence_offsets[1:])]
    return {token: line for token, line in zip(tokens, lines, strict=True) if token < len(starts)}


def _attributes(record: Record, length: int) -> dict[str, tuple[str, ...]]:
    attributes = record.attributes
    if not isinstance(attributes, dict) or not all(
        name in WRITTEN_ATTRIBUTES and isinstance(values, list) and len(values) == length
        for name, values in attributes.items()
    ):
        message = f'"token_attributes" must give one of {WRITTEN_ATTRIBUTES} for each token.'
        raise HardsplitError(message, where=record.where)
    if not UNIVERSAL_POS.issuperset(filter(None, map(str, attributes.get("POS", ())))):
        raise HardsplitError("POS must be universal parts of speech.", where=record.where)
    return {name: tuple(map(str, values)) for name, values in attributes.items()}


def _token_links(document: Document, links: Mapping[Mention, str]) -> tuple[str, ...]:
    ids = [""] * len(document)
    for mention in longest(document.mentions):
        ids[mention.start : mention.end] = [links.get(mention, "")] * (mention.end - mention.start)
    return tuple(ids)


def _cats(meta: Mapping[str, Any]) -> dict[str, float] | None:
    cats = meta.get("cats")
    if isinstance(cats, dict) and all(isinstance(value, int | float) for value in cats.values()):
        return cats or None
    return None
