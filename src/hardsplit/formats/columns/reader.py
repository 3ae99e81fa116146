"""Read a column file or CoNLL-U into documents."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from sys import intern

from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.joining import join_documents
from hardsplit.core.tags import decode_tags
from hardsplit.formats.columns import conllu
from hardsplit.formats.columns.layout import DOCUMENT_ID_KEYS, Layout, find_layout
from hardsplit.formats.columns.rows import Sentence, read_sentences
from hardsplit.formats.mentions import Repairs, tidy_mentions
from hardsplit.formats.options import ReadOptions, name_label
from hardsplit.formats.text import read_lines

MAX_COLUMN_LINE_CHARACTERS = 100_000
_SAMPLE_LINES = 2000


def read_columns(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    """The documents of one column file."""
    lines = read_lines(path, options.encoding, limit=MAX_COLUMN_LINE_CHARACTERS)
    sample = list(islice(lines, _SAMPLE_LINES))
    try:
        layout = find_layout(sample, options.tag_column, str(path))
        return _group(
            (sentence.opens_document, _to_document(sentence, layout, options, repairs, str(path)))
            for sentence in read_sentences(chain(sample, lines), layout, repairs, str(path))
        )
    except csv.Error as error:
        raise HardsplitError(f"a cell cannot be read: {error}.", where=str(path)) from None


def _group(sentences: Iterable[tuple[bool, Document]]) -> list[Document]:
    """Join sentences into documents. Without markers, each sentence is one."""
    documents: list[Document] = []
    pending: list[Document] = []
    is_marked, open_id = False, None
    for opens_document, sentence in sentences:
        document_id = next(filter(None, map(sentence.meta.get, DOCUMENT_ID_KEYS)), open_id)
        if opens_document or document_id != open_id:
            is_marked = True
            documents += [join_documents(pending)] if pending else []
            pending, open_id = [], document_id
        pending.append(sentence)
    return [*documents, join_documents(pending)] if is_marked else pending


def _to_document(
    sentence: Sentence, layout: Layout, options: ReadOptions, repairs: Repairs, path: str
) -> Document:
    rows, lines = sentence.rows, sentence.lines
    where = f"{path}:{lines[0]}"
    if layout.is_conllu:  # ranges (1-2) and empty nodes (1.1) are not tokens
        kept = [i for i, row in enumerate(rows) if "-" not in row[0] and "." not in row[0]]
        rows, lines = [rows[i] for i in kept], [lines[i] for i in kept]
        if not rows:
            raise HardsplitError("this sentence has no tokens. Remove it.", where=where)
    columns = list(zip(*rows, strict=True))
    words = tuple([intern(cell.strip(" ") or " ") for cell in columns[layout.token]])
    tags: Sequence[str]
    tags = (
        conllu.read_tags(columns) if layout.tag is None else [*map(str.strip, columns[layout.tag])]
    )
    if layout.integer_tags:
        tags = [_name_tag(tag, options, f"{path}:{n}") for tag, n in zip(tags, lines, strict=True)]
    mentions = decode_tags(tags, lambda i: f"{path}:{lines[i]}", bare_labels=layout.bare_labels)
    fields = {name: columns[column][0] for name, column in layout.fields.items()}
    return Document(
        words=words,
        mentions=tidy_mentions(words, mentions, options, repairs, where) if mentions else (),
        spaces=conllu.read_spaces(columns) if layout.is_conllu else None,
        meta=sentence.meta | {name: value for name, value in fields.items() if value},
        attributes=conllu.read_attributes(columns) if layout.is_conllu else {},
        where=where,
    )


def _name_tag(tag: str, options: ReadOptions, where: str) -> str:
    if not tag.isdecimal() or len(tag) > 9:
        return tag
    return name_label(int(tag), options.labels, "tags are integers", where)
