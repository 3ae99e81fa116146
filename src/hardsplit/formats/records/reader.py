"""Read JSON, or the rows of a table, with the reader of the tool whose marks a record has."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.found import Found, Reading
from hardsplit.formats.records import argilla, flat, label_studio, spacy_json
from hardsplit.formats.records.documents import Record, to_documents
from hardsplit.formats.records.keys import Item, Keys, Rows, to_item
from hardsplit.formats.records.parsing import read_values
from hardsplit.formats.records.tables import names_beside
from hardsplit.formats.text import File

JSON_SUFFIXES = (".jsonl", ".json")


class _Tool(NamedTuple):
    name: str
    has_marks: Callable[[Item], bool]
    read: Callable[[Item, Keys, str], Iterator[Record]]


# In order, since a tool passes on the fields of the file that it imported.
_TOOLS = (
    _Tool("prodigy", flat.is_prodigy, flat.read_prodigy),
    _Tool("label-studio", label_studio.is_label_studio, label_studio.read_label_studio),
    _Tool("argilla", argilla.is_argilla, argilla.read_argilla),
    _Tool("spacy-json", spacy_json.is_spacy_json, spacy_json.read_spacy_json),
    _Tool("gliner", flat.is_gliner, flat.read_gliner),
    _Tool("cluener", flat.is_cluener, flat.read_cluener),
    _Tool("doccano", flat.is_doccano, flat.read_doccano),
    _Tool("hugging-face", flat.is_hugging_face, flat.read_plain),
    _Tool("spans", lambda item: True, flat.read_plain),
    _Tool("ner-annotator", lambda item: False, flat.read_plain),  # only its file has marks
)
TOOL_NAMES = tuple(tool.name for tool in _TOOLS)


def read_json(file: File, reading: Reading) -> Iterator[Found]:
    """The annotations in a JSON or JSONL file."""
    classes: list[Any] = []

    def values() -> Iterator[tuple[Any, str]]:
        for value, where in read_values(file, reading.options.encoding):
            if _is_ner_annotator(value):
                classes[:] = [value["classes"]]
                listed = enumerate(value["annotations"], 1)
                yield from ((pair, f"{where}, text {n}") for n, pair in listed if pair is not None)
            elif isinstance(value, dict) and spacy_json.has_paragraphs(value):
                # As in spaCy, each paragraph is a document.
                yield from ((value | {"paragraphs": [p]}, where) for p in value["paragraphs"])
            else:
                yield value, where

    def records() -> Iterator[Record]:
        keys = Keys(Rows(file, values, lambda key: names_beside(file, key)), reading)
        for value, where in values():
            for number, record in enumerate(_records(value, keys, where)):
                frame = None
                if classes:
                    record.format = "ner-annotator"
                    frame = f'{{"classes": {_dumped(classes[0])}, "annotations": [\n', "\n]}\n"
                if reading.keeps_originals:
                    record.original = replace(
                        record.original,
                        texts=() if number else (_dumped(value),),
                        suffixes=JSON_SUFFIXES,
                        frame=frame,
                    )
                yield record

    return to_documents(records(), reading, file)


def read_rows(rows: Rows, reading: Reading) -> Iterator[Found]:
    """The annotations in the rows of a table."""
    keys = Keys(rows, reading)
    records = (record for row, where in rows.values() for record in _records(row, keys, where))
    return to_documents(records, reading, rows.file)


def _records(value: Any, keys: Keys, where: str) -> Iterator[Record]:
    item = to_item(value)
    if item is None:
        message = 'expected an object with "text" and its spans, or "tokens" and "ner_tags".'
        raise HardsplitError(message, where=where)
    name = keys.reading.options.input_format
    is_named = name in TOOL_NAMES
    tool = next(t for t in _TOOLS if (t.name == name if is_named else t.has_marks(item)))
    for record in tool.read(item, keys, where):
        record.format = tool.name
        yield record


def _is_ner_annotator(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() & {"classes", "text"} == {"classes"}
        and isinstance(value.get("annotations"), list)
    )


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
