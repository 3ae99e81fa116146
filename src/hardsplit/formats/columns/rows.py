"""Sort a column file's lines into sentences of rows, document markers and metadata."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice

from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import is_tag, parse_tag
from hardsplit.formats.columns.layout import DOCUMENT_MARKER, Layout
from hardsplit.formats.columns.separator import splits_plainly
from hardsplit.formats.mentions import Repairs
from hardsplit.formats.text import MAX_DOCUMENT_TOKENS, check_document_size

MAX_COLUMN_LINE_CHARACTERS = 100_000
_LONGEST_RUN = 1000  # lines that are split at once
_COMMENT = re.compile(r'"?#+(\s|$|[\w.]+( id)?\s*=)')
_METADATA = re.compile(r"#+\s*(?:meta::|hipe\d*:)?(?P<key>[^=]{1,200}?)\s*=\s*(?P<value>.*)")
_NEW_DOCUMENT = re.compile(r'"?#+\s*newdoc(\b|_)', re.IGNORECASE)
_LABEL_WORD = re.compile(r"(?:[^\W\d_]|[-&/()'])+")
_SENTENCE_KEYS = re.compile(r"sent_id|text(_\w+)?|newpar.*|global\..*|translit", re.IGNORECASE)


@dataclass(slots=True)
class Sentence:
    """The rows of one sentence, with their line numbers and the metadata above them."""

    cells: list[str] = field(default_factory=list)  # row after row
    lines: list[int] = field(default_factory=list)
    meta: dict[str, str] = field(default_factory=dict)
    opens_document: bool = False
    first_line: int = 0  # with its comments and markers

    def rows(self, width: int) -> list[list[str]]:
        """The cells of each line."""
        return [self.cells[start : start + width] for start in range(0, len(self.cells), width)]


def read_sentences(
    lines: Iterable[str], layout: Layout, repairs: Repairs, path: str
) -> Iterator[Sentence]:
    """Yield the sentences of a file's lines."""
    split, width = layout.split, layout.width
    id_columns = [c for c in (layout.sentence, layout.fields.get("id")) if c is not None]
    ids: dict[int, str] = {}
    sentence = Sentence()
    for number, line in _lines_and_runs(lines, layout, is_plain=not id_columns):
        if len(sentence.lines) > MAX_DOCUMENT_TOKENS:
            where = f"{path}:{sentence.lines[0]}"
            check_document_size(len(sentence.lines), MAX_DOCUMENT_TOKENS, "tokens", where)
        if isinstance(line, list):
            sentence.first_line = sentence.first_line or number
            sentence.cells += line
            sentence.lines += range(number, number + len(line) // width)
            continue
        if not line and layout.sentence is None:
            if sentence.lines:
                yield sentence
                sentence = Sentence()
            continue
        row = split(line)
        # Most lines are plain tokens; only the rest pay for a closer look.
        if len(row) != width or line[0] in '#-" \t' or "DOCSTART" in line:
            is_remark = is_comment(line, row, layout)
            is_marker = (_NEW_DOCUMENT if is_remark else DOCUMENT_MARKER).match(line) is not None
            is_blank = not "".join(row).strip()
            if sentence.lines and (is_marker or (is_blank and layout.sentence is None)):
                yield sentence
                sentence = Sentence()
            sentence.opens_document |= is_marker
            if is_remark or is_marker:
                sentence.first_line = sentence.first_line or number
            if is_remark:
                _read_metadata(line, sentence)
            if is_remark or is_marker or is_blank:
                continue
            row = _fit_row(row, line, layout, repairs, f"{path}:{number}")
        if id_columns and (
            new := {c: row[c] for c in id_columns if row[c] not in ("", ids.get(c))}
        ):
            ids |= new
            if sentence.lines:
                yield sentence
                sentence = Sentence()
            sentence.opens_document |= layout.fields.get("id") in new
        sentence.first_line = sentence.first_line or number
        sentence.cells += row
        sentence.lines.append(number)
    if sentence.lines:
        yield sentence


def _lines_and_runs(
    lines: Iterable[str], layout: Layout, *, is_plain: bool
) -> Iterator[tuple[int, str | list[str]]]:
    """Each line with its number, but for a run of faultless rows all their cells at once."""
    separator, number = layout.separator, layout.header_line + 1
    cell = r"[^ \t\n]++"
    rows = re.compile(
        rf'(?:(?!"?#){cell}(?:{re.escape(separator)}{cell}){{{layout.width - 1}}}\n)++'
    )
    is_plain = is_plain and splits_plainly(layout.split)
    for _, group in groupby(islice(lines, layout.header_line, None), bool):
        while run := list(islice(group, _LONGEST_RUN)):
            head = 0
            while head < len(run) - 1 and run[head].startswith("#"):
                head += 1
            text = "\n".join(run[head:])
            if is_plain and rows.fullmatch(text + "\n") and "docstart" not in text.lower():
                yield from enumerate(run[:head], number)
                yield number + head, text.replace("\n", separator).split(separator)
            else:
                yield from enumerate(run, number)
            number += len(run)


def is_comment(line: str, row: list[str], layout: Layout) -> bool:
    """`#` starts a comment only where the line cannot be a token with its tag."""
    if not _COMMENT.match(line):
        return False
    if layout.token > 0 or layout.tag is None:
        return True
    if len(row) != layout.width:
        return len(row) != 2 or not is_tag(row[1])
    if layout.separator == "\t" and "\t" not in line and len(row) > 2:
        return True
    tag = row[layout.tag].strip()
    return not (is_tag(tag) or layout.integer_tags or (layout.bare_labels and tag != "newdoc"))


def _read_metadata(comment: str, sentence: Sentence) -> None:
    match = _METADATA.fullmatch(comment.strip("\t ").removeprefix('"'))
    if match and not _SENTENCE_KEYS.fullmatch(key := match["key"]):
        value = match["value"].removesuffix('"') if comment.startswith('"') else match["value"]
        sentence.meta["id" if _NEW_DOCUMENT.match(comment) else key] = value


def _has_spaced_label(row: list[str], layout: Layout) -> bool:
    """Whether plain words follow a tag in the last column, as in B-Job Title."""
    if layout.separator != " " or layout.tag != layout.width - 1 or len(row) <= layout.width:
        return False
    tag, *rest = row[layout.tag :]
    are_words = all(_LABEL_WORD.fullmatch(cell) and not is_tag(cell) for cell in rest)
    return are_words and parse_tag(tag) is not None


def _fit_row(row: list[str], line: str, layout: Layout, repairs: Repairs, where: str) -> list[str]:
    """Mend a row with too few or too many cells, where there is only one way to read it."""
    excess, token = len(row) - layout.width, layout.token
    tags = [column for column, cell in enumerate(row) if column >= token and is_tag(cell.strip())]
    if excess == 0:
        return row
    if excess == -1 and layout.separator == " " and (line[0] == " " or "  " in line) and tags:
        return [*row[:token], " ", *row[token:]]  # a blank token
    if _has_spaced_label(row, layout):
        repairs.add("read a label that holds a space", where)
        return [*row[: layout.width - 1], " ".join(row[layout.width - 1 :])]
    if layout.tag in tags and tags[-1] == layout.tag:  # cells after the tag are missing or extra
        return (row + [""] * -excess)[: layout.width]
    if excess > 0 and len(cells := list(filter(None, row))) == layout.width and row[token]:
        return cells  # aligned with several separators
    if layout.tag == 0 and excess > 0 and layout.width == 2 and is_tag(row[0]):
        raise HardsplitError("put a tab between this tag and its token.", where=where)
    pieces = row[token : token + excess + 1]
    is_shifted = layout.tag is not None and excess > 0 and layout.tag + excess in tags
    if is_shifted and layout.separator != "\t" and not any(map(is_tag, pieces[1:])):
        repairs.add("read a token that holds the column separator", where)
        return [*row[:token], layout.separator.join(pieces), *row[token + excess + 1 :]]
    if excess < 0 and layout.header_line and layout.tag and len(row) > layout.tag:
        return row + [""] * -excess
    raise HardsplitError(
        f"this line has {len(row)} column(s) where the file has {layout.width}. Give each token "
        "its tag, leave a line blank between sentences, and start comments with '# '.",
        where=where,
    )
