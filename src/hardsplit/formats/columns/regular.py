"""Read a faultless column file with array operations, three times as fast as line by line.

A file with comments, nested tags or anything to mend or refuse is left to the usual reader.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.corpus import Indices, number_values
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import decode_tags
from hardsplit.formats.columns.layout import DOCUMENT_MARKER, Layout
from hardsplit.formats.columns.rows import MAX_COLUMN_LINE_CHARACTERS, is_comment
from hardsplit.formats.columns.separator import splits_plainly
from hardsplit.formats.options import ReadOptions
from hardsplit.formats.text import MAX_DOCUMENT_TOKENS, File

BLOCK_CHARACTERS = 500_000
_TOKEN, _BLANK, _MARKER = range(3)
_LINE_END = ord("\n")
_MARKER_WORD = re.compile(b"docstart")


class _IrregularError(Exception):
    pass


class _Block(NamedTuple):
    kinds: Indices  # of its lines
    words: list[str]
    is_tagged: NDArray[np.bool_]  # for each word, whether its tag is other than O
    tags: list[str]  # those tags


def read_regular(file: File, layout: Layout, options: ReadOptions) -> list[Document] | None:
    """The documents that the usual reader would give, or None if only that can tell."""
    has_extras = layout.fields or layout.misc is not None or layout.sentence is not None
    is_plain = splits_plainly(layout.split) and not (layout.is_conllu or layout.header_line)
    if has_extras or not is_plain or layout.tag is None or layout.integer_tags or options.scheme:
        return None
    try:
        blocks = [_block(text, layout, layout.tag) for text in _texts(file, options.encoding)]
        return _documents(blocks, layout, str(file))
    except (_IrregularError, HardsplitError, UnicodeError):
        return None


def _texts(file: File, encoding: str) -> Iterator[bytes]:
    """Whole lines in UTF-8, each with its end."""
    with file.open("r", encoding=encoding) as stream:
        text = stream.read(BLOCK_CHARACTERS).removeprefix("\ufeff")
        while text := text + stream.readline(MAX_COLUMN_LINE_CHARACTERS + 1):
            if "\ufeff" in text:
                raise _IrregularError
            yield (text.removesuffix("\n") + "\n").encode()
            text = stream.read(BLOCK_CHARACTERS)


def _block(text: bytes, layout: Layout, tag_column: int) -> _Block:
    characters = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(characters <= ord(" "))  # of the cells
    starts, marks = np.append(0, ends[:-1] + 1), characters[ends]
    last = np.flatnonzero(marks == _LINE_END)  # each line's last cell
    first = np.append(0, last[:-1] + 1)
    line_starts, line_ends = starts[first], ends[last]
    if (line_ends - line_starts).max() > MAX_COLUMN_LINE_CHARACTERS or not marks.all():
        raise _IrregularError
    is_odd = (starts == ends) | ((marks != _LINE_END) & (marks != ord(layout.separator)))
    is_row = last - first == layout.width - 1
    is_row[np.searchsorted(last, np.flatnonzero(is_odd))] = False
    kinds = np.where(is_row, _TOKEN, _BLANK)
    initials = characters[line_starts + (characters[line_starts] == ord('"'))]
    is_doubtful = (~is_row & (line_starts < line_ends)) | (initials == ord("#"))
    places = [match.start() for match in _MARKER_WORD.finditer(text.lower())]
    is_doubtful[np.searchsorted(line_ends, places)] = True
    for number in np.flatnonzero(is_doubtful).tolist():
        line = text[line_starts[number] : line_ends[number]].decode()
        kinds[number] = _kind(line, layout, is_row[number])
    cells = first[kinds == _TOKEN]
    words = _cells(characters, starts[cells + layout.token], ends[cells + layout.token])
    tag_starts, tag_ends = starts[cells + tag_column], ends[cells + tag_column]
    is_tagged = (tag_ends - tag_starts > 1) | (characters[tag_starts] != ord("O"))
    tags = _cells(characters, tag_starts[is_tagged], tag_ends[is_tagged])
    if not text.isascii() and any(map(str.isspace, words)):
        raise _IrregularError
    return _Block(kinds, [*map(intern, words)], is_tagged, [*map(intern, map(str.strip, tags))])


def _kind(line: str, layout: Layout, is_row: bool) -> int:
    row = layout.split(line)
    if not is_comment(line, row, layout):
        if DOCUMENT_MARKER.match(line):
            return _MARKER
        if is_row or not "".join(row).strip():
            return _TOKEN if is_row else _BLANK
    raise _IrregularError


def _cells(characters: NDArray[np.uint8], starts: Indices, ends: Indices) -> list[str]:
    sizes = ends - starts + 1
    joined_ends = np.cumsum(sizes)
    joined = characters[np.arange(sizes.sum()) + (ends + 1 - joined_ends).repeat(sizes)]
    joined[joined_ends - 1] = _LINE_END
    return bytes(joined.data).decode().split("\n")[:-1]


def _documents(blocks: list[_Block], layout: Layout, path: str) -> list[Document]:
    words = tuple(chain.from_iterable(block.words for block in blocks))
    if not words:
        raise _IrregularError
    kinds = np.concatenate([block.kinds for block in blocks])
    lines = np.flatnonzero(kinds == _TOKEN)
    opens_sentence = np.diff(lines, prepend=-2) > 1
    sentences = np.flatnonzero(opens_sentence)
    if np.diff(sentences, append=len(words)).max() > MAX_DOCUMENT_TOKENS:
        raise _IrregularError
    markers = np.cumsum(kinds == _MARKER)[lines[sentences]]
    # Without markers, each sentence is a document.
    firsts = np.flatnonzero(np.diff(markers if markers[-1] else sentences, prepend=-1))
    edges = np.append(sentences[firsts], len(words))
    mentions, owners = _mentions(blocks, opens_sentence, edges, layout)
    starts = (sentences - edges[:-1].repeat(np.diff(firsts, append=len(sentences)))).tolist()
    numbers = (lines[sentences] + 1).tolist()
    bounds = edges, np.append(firsts, len(sentences)), np.searchsorted(owners, range(len(edges)))
    return [
        Document(
            words[start:end],
            mentions[first_mention:last_mention],
            tuple(starts[first:last]),
            where=f"{path}:{numbers[first]}",
            lines=tuple(numbers[first:last]) if last - first > 1 else (),
        )
        for (start, end), (first, last), (first_mention, last_mention) in zip(
            *(pairwise(each.tolist()) for each in bounds), strict=True
        )
    ]


def _mentions(
    blocks: list[_Block], opens_sentence: NDArray[np.bool_], edges: Indices, layout: Layout
) -> tuple[tuple[Mention, ...], Indices]:
    """All mentions, and the document of each. Each distinct run of tags is decoded once."""
    tokens = np.flatnonzero(np.concatenate([block.is_tagged for block in blocks]))
    tags = tuple(chain.from_iterable(block.tags for block in blocks))
    if any("#" in tag or "|" in tag for tag in set(tags)):
        raise _IrregularError
    firsts = np.flatnonzero((np.diff(tokens, prepend=-2) > 1) | opens_sentence[tokens])
    numbers, runs = number_values(tags[a:b] for a, b in pairwise([*firsts.tolist(), len(tags)]))
    decoded = [decode_tags(run, str, bare_labels=layout.bare_labels) for run in runs]
    found = [mention for number in numbers.tolist() for mention in decoded[number]]
    places = tokens[firsts].repeat(np.array([*map(len, decoded)], np.intp)[numbers])
    owners = np.searchsorted(edges, places, "right") - 1
    placed = zip(found, (places - edges[owners]).tolist(), strict=True)
    make = partial(tuple.__new__, Mention)  # twice as fast as Mention's own constructor
    return tuple(map(make, [(a + at, b + at, label) for (a, b, label), at in placed])), owners
