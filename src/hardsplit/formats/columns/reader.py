"""Read a column file or CoNLL-U into documents."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from sys import intern
from typing import NamedTuple

from hardsplit.core.corpus import Original
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError, located
from hardsplit.core.joining import join_documents
from hardsplit.core.tags import decode_tags, is_tag
from hardsplit.formats.columns import conllu
from hardsplit.formats.columns.layout import DOCUMENT_ID_KEYS, Layout, find_layout
from hardsplit.formats.columns.regular import read_regular
from hardsplit.formats.columns.rows import MAX_COLUMN_LINE_CHARACTERS, Sentence, read_sentences
from hardsplit.formats.found import NOTHING_MORE, Found, Reading
from hardsplit.formats.mentions import tidy_mentions
from hardsplit.formats.options import ReadOptions, name_label
from hardsplit.formats.originals import join_originals
from hardsplit.formats.text import File, read_lines

_SAMPLE_LINES = 2000
_UNTOUCHED = "Label Studio's CONLL has an untouched one alike (its JSON tells them apart)"


class _Read(NamedTuple):
    """A sentence or a document, and the line that it starts on, with its comments."""

    document: Document
    original: Original
    first_line: int
    opens_document: bool = False


def read_columns(file: File, reading: Reading) -> list[Found]:
    """The documents of one column file."""
    lines = read_lines(file, reading.options.encoding, limit=MAX_COLUMN_LINE_CHARACTERS)
    sample = list(islice(lines, None if reading.keeps_originals else _SAMPLE_LINES))
    path = str(file)
    try:
        layout = find_layout(sample[:_SAMPLE_LINES], reading.options, path)
        is_long = len(sample) == _SAMPLE_LINES and not reading.keeps_originals
        if is_long and (regular := read_regular(file, layout, reading.options)):
            return [_found(document, NOTHING_MORE, layout) for document in regular]
        sentences = read_sentences(chain(sample, lines), layout, reading.repairs, path)
        to_document = _conllu_sentence if layout.is_conllu else _plain_sentence
        documents, is_marked = _group(
            _Read(*to_document(each, layout, reading, path), each.first_line, each.opens_document)
            for each in sentences
        )
    except csv.Error as error:
        raise HardsplitError(f"a cell cannot be read: {error}.", where=path) from None
    originals: Iterable[Original] = (each.original for each in documents)
    if reading.keeps_originals:
        originals = _with_lines(documents, sample, layout, is_marked, file.suffix.lower())
    pairs = zip(documents, originals, strict=True)
    return [_found(each.document, original, layout) for each, original in pairs]


def _found(document: Document, original: Original, layout: Layout) -> Found:
    is_doubtful = layout.name == "label-studio" and not document.mentions
    return Found(document, layout.name, original, doubt=_UNTOUCHED if is_doubtful else "")


def _group(sentences: Iterable[_Read]) -> tuple[list[_Read], bool]:
    """Join sentences into documents, and say if markers did. Otherwise each sentence is one."""
    documents: list[_Read] = []
    pending: list[_Read] = []
    is_marked, open_id = False, None
    for sentence in sentences:
        meta = sentence.document.meta
        document_id = next(filter(None, map(meta.get, DOCUMENT_ID_KEYS)), open_id)
        if sentence.opens_document or document_id != open_id:
            is_marked = True
            documents += [_join(pending)] if pending else []
            pending, open_id = [], document_id
        pending.append(sentence)
    return [*documents, _join(pending)] if is_marked else pending, is_marked


def _join(sentences: Sequence[_Read]) -> _Read:
    parts = [each.document for each in sentences]
    untouched = [part for part in parts if not part.annotated]
    if 0 < len(untouched) < len(parts):
        raise HardsplitError(
            "this sentence has no tags, while the rest of its document has. So the annotation is "
            "partial and cannot be gold. Label the sentence or remove it.",
            where=untouched[0].where,
        )
    original = join_originals([each.original for each in sentences], parts)
    return _Read(join_documents(parts), original, sentences[0].first_line)


def _with_lines(
    documents: Sequence[_Read], lines: Sequence[str], layout: Layout, is_marked: bool, suffix: str
) -> Iterator[Original]:
    is_usual = layout.token == 0 and layout.separator.isspace()
    suffixes = (".conllu",) if layout.is_conllu else (suffix, *[".conll"] * is_usual)
    head = "".join(line + "\n" for line in lines[: layout.header_line])
    form = layout.separator, layout.width, layout.token, layout.tag, layout.tag_keys, is_marked
    ending = "\n\n" if layout.sentence is None else "\n"
    edges = pairwise([*(each.first_line - 1 for each in documents), len(lines)])
    for each, (start, end) in zip(documents, edges, strict=True):
        while not lines[end - 1].strip(" \t" + layout.separator):
            end -= 1
        texts = ("\n".join(lines[start:end]) + ending,)
        yield replace(each.original, texts=texts, suffixes=suffixes, layout=form, frame=(head, ""))


def _plain_sentence(
    sentence: Sentence, layout: Layout, reading: Reading, path: str
) -> tuple[Document, Original]:
    lines, where = sentence.lines, f"{path}:{sentence.lines[0]}"
    columns = [sentence.cells[column :: layout.width] for column in range(layout.width)]
    words = _words(columns[layout.token])
    mentions = _decode(columns[layout.tag or 0], lines, layout, reading.options, path)
    fields = {name: columns[column][0] for name, column in layout.fields.items()}
    spaces, starts = None, [0]
    if layout.misc is not None:  # HIPE
        spaces = bytes("NoSpaceAfter" not in cell for cell in columns[layout.misc])
        starts += (i for i, c in enumerate(columns[layout.misc][:-1], 1) if "EndOfSentence" in c)
    document = Document(
        words=words,
        mentions=_tidy(words, mentions, reading, where),
        sentence_starts=tuple(starts),
        spaces=spaces,
        meta=sentence.meta | {name: value for name, value in fields.items() if value},
        where=where,
        lines=tuple(lines[start] for start in starts) if len(starts) > 1 else (),
    )
    return document, Original(rest=("the other columns",)) if layout.has_more else NOTHING_MORE


def _conllu_sentence(
    sentence: Sentence, layout: Layout, reading: Reading, path: str
) -> tuple[Document, Original]:
    all_rows, where = sentence.rows(layout.width), f"{path}:{sentence.lines[0]}"
    # Ranges (1-2) and empty nodes (1.1) are not words.
    kept = [i for i, row in enumerate(all_rows) if "-" not in row[0] and "." not in row[0]]
    rows, lines = [all_rows[i] for i in kept], [sentence.lines[i] for i in kept]
    if not rows:
        raise HardsplitError("this sentence has no tokens. Remove it.", where=where)
    ranges = [row for row in all_rows if "-" in row[0]]
    with located(where):
        tokens = conllu.read_tokens(rows, ranges)
    tags: list[str | None]
    if layout.tag is None:
        tags = _misc_tags(rows, ranges, layout.tag_keys)
    else:
        tags = [row[layout.tag] for row in rows]
    mentions = conllu.nametag_mentions(tags) if "ne" in layout.tag_keys else None
    if mentions is None:
        filled = [_prefixed(tag) if layout.tag is None else tag or "" for tag in tags]
        mentions = _decode(filled, lines, layout, reading.options, path)
    words = _words([row[1] for row in tokens.rows])
    placed = [
        Mention(tokens.of_word[start], tokens.of_word[end - 1] + 1, conllu.unescape(label))
        for start, end, label in mentions
    ]
    document = Document(
        words=words,
        mentions=_tidy(words, placed, reading, where),
        spaces=tokens.spaces,
        meta=sentence.meta,
        attributes=conllu.read_attributes(tokens.rows),
        where=where,
        annotated=any(tags) or not layout.tags_every_word,
    )
    rest = conllu.read_rest(all_rows, rows, tokens) if reading.keeps_originals else NOTHING_MORE
    return document, rest


def _misc_tags(
    rows: Sequence[conllu.Row], ranges: Sequence[conllu.Row], keys: Sequence[str]
) -> list[str | None]:
    """Each word's tag. Some tools tag a multiword token, and not its words."""
    tags = conllu.read_tags((row[conllu.MISC] for row in rows), keys)
    own = conllu.read_tags((row[conllu.MISC] for row in ranges), keys)
    for whole, tag in zip(ranges, own, strict=True):
        start, end = conllu.range_of(whole, rows)
        if tag and not any(tags[start:end]):
            inside = f"I-{tag[2:]}" if tag[1:2] == "-" else tag
            first = {"U": "B", "S": "B", "L": "I", "E": "I"}.get(tag[0], tag[0]) + tag[1:]
            tags[start:end] = [first if tag[1:2] == "-" else tag, *[inside] * (end - start - 1)]
    return tags


def _prefixed(tag: str | None) -> str:
    return "O" if tag is None else f"I-{tag}" if tag.isalpha() and not is_tag(tag) else tag


def _words(cells: Sequence[str]) -> tuple[str, ...]:
    if " " in "".join(cells) or "" in cells:
        cells = [cell.strip(" ") or " " for cell in cells]
    return tuple(map(intern, cells))


def _decode(
    cells: Sequence[str], lines: Sequence[int], layout: Layout, options: ReadOptions, path: str
) -> list[Mention]:
    if cells.count("O") == len(cells):
        return []
    tags = [*map(str.strip, cells)]
    if layout.integer_tags:
        tags = [_name_tag(tag, options, f"{path}:{n}") for tag, n in zip(tags, lines, strict=True)]
    return decode_tags(
        tags, lambda i: f"{path}:{lines[i]}", bare_labels=layout.bare_labels, scheme=options.scheme
    )


def _tidy(
    words: Sequence[str], mentions: Sequence[Mention], reading: Reading, where: str
) -> tuple[Mention, ...]:
    options, repairs = reading.options, reading.repairs
    return tidy_mentions(words, mentions, options, repairs, where) if mentions else ()


def _name_tag(tag: str, options: ReadOptions, where: str) -> str:
    if not tag.isdecimal() or len(tag) > 9:
        return tag
    return name_label(int(tag), options.labels, "tags are integers", where)
