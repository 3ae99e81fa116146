"""Read JSON or JSONL into documents."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from sys import intern
from typing import Any

from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import decode_tags, parse_tag
from hardsplit.formats.language import blank_pipeline
from hardsplit.formats.mentions import Repairs, tidy_mentions
from hardsplit.formats.options import ReadOptions, name_label
from hardsplit.formats.records.offsets import CUT_WORD, Bounds, place_spans
from hardsplit.formats.records.parsing import read_values
from hardsplit.formats.records.schemas import Record, to_records
from hardsplit.formats.text import MAX_DOCUMENT_CHARACTERS, check_document_size

WRITTEN_ATTRIBUTES = ("LEMMA", "MORPH", "TAG")


def read_records(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    """The documents of one JSON or JSONL file."""
    documents: dict[Hashable, Document] = {}
    cut_before = repairs.counts[CUT_WORD]
    for value, where in read_values(path, options.encoding):
        for record in to_records(value, where, options.labels, repairs):
            document = _to_document(record, options, repairs)
            key = record.task or len(documents)
            earlier = documents.setdefault(key, document)
            if (earlier.words, earlier.mentions) != (document.words, document.mentions):
                _check_disagreement(options, repairs, where)
                if options.disagreement == "last":
                    documents[key] = document
    cut = repairs.counts[CUT_WORD] - cut_before
    mentions = sum(len(document.mentions) for document in documents.values())
    if cut >= 5 and cut * 2 > mentions:
        raise HardsplitError(
            f"spans start or end inside a word {cut:,} times in {mentions:,} mentions, so the "
            "offsets look shifted. They must count characters from 0, with an exclusive end.",
            where=str(path),
        )
    return list(documents.values())


def _check_disagreement(options: ReadOptions, repairs: Repairs, where: str) -> None:
    if options.disagreement == "error":
        raise HardsplitError(
            "this task has several annotations that disagree. Settle them in your tool, or keep "
            "one with --disagreement first or --disagreement last.",
            where=where,
        )
    repairs.add(f"kept the {options.disagreement} of annotations that disagree", where)


def _to_document(record: Record, options: ReadOptions, repairs: Repairs) -> Document:
    where, text = record.where, record.text
    check_document_size(len(text or ""), MAX_DOCUMENT_CHARACTERS, "characters", where)
    words = None if record.tokens is None else [_word(token, where) for token in record.tokens]
    mentions = [] if record.tags is None else _tagged(record.tags, words or [], options, where)
    bounds = None if text is None or words is None else _locate(words, text)
    spaces = None
    if text is not None and (record.tags is None or bounds is not None):
        if bounds is None:
            tokens = blank_pipeline(options.lang).tokenizer(text)
            bounds = [(token.idx, token.idx + len(token)) for token in tokens]
        bounds, placed = place_spans(text, bounds, record.spans, repairs, where)
        if record.tags is None:
            mentions = placed
        elif record.spans and (sorted(placed) != mentions or len(bounds) != len(record.tags)):
            raise HardsplitError("its spans and its tags disagree. Keep one of them.", where=where)
        words = [text[start:end] for start, end in bounds]
        next_starts = [start for start, _ in bounds[1:]] + [len(text)]
        spaces = bytes(end < start for (_, end), start in zip(bounds, next_starts, strict=False))
    elif record.tags is None and (words or record.spans):
        raise HardsplitError('tokens need "ner_tags", and spans need a "text".', where=where)
    words = words or []
    return Document(
        words=tuple(map(intern, words)),
        mentions=tidy_mentions(words, mentions, options, repairs, where),
        sentence_starts=_sentence_starts(record, len(words)),
        spaces=None if record.own.get("spaces_known") is False else spaces,
        meta=record.meta,
        attributes=_attributes(record, len(words)),
        where=where,
    )


def _word(token: Any, where: str) -> str:
    word = token.get("text") if isinstance(token, dict) else token
    if not isinstance(word, str | int | float):
        raise HardsplitError(f"{str(token)[:80]} is not a token. Write it as text.", where=where)
    return str(word) or " "


def _tagged(tags: list[Any], words: list[str], options: ReadOptions, where: str) -> list[Any]:
    if len(tags) != len(words):
        message = f"there are {len(words)} tokens but {len(tags)} tags. Give each token one tag."
        raise HardsplitError(message, where=where)
    names = [
        tag.strip()
        if isinstance(tag, str)
        else name_label(tag, options.labels, "ner_tags are integers", where)
        for tag in tags
    ]
    bare_labels = not any(map(parse_tag, options.labels or names))
    return decode_tags(names, lambda _: where, bare_labels=bare_labels)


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


def _sentence_starts(record: Record, length: int) -> tuple[int, ...]:
    starts = record.own.get("sentence_starts", [])
    if not isinstance(starts, list) or not all(type(s) is int and 0 <= s < length for s in starts):
        raise HardsplitError('"sentence_starts" must list token positions.', where=record.where)
    return tuple(sorted({0, *starts}))


def _attributes(record: Record, length: int) -> dict[str, tuple[str, ...]]:
    attributes = record.own.get("token_attributes", {})
    if not isinstance(attributes, dict) or not all(
        name in WRITTEN_ATTRIBUTES and isinstance(values, list) and len(values) == length
        for name, values in attributes.items()
    ):
        message = f'"token_attributes" must give one of {WRITTEN_ATTRIBUTES} for each token.'
        raise HardsplitError(message, where=record.where)
    return {name: tuple(map(str, values)) for name, values in attributes.items()}
