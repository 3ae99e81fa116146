"""Work out from a column file's first lines which column holds what."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import OUTSIDE, is_tag, parse_tag
from hardsplit.formats.columns import conllu
from hardsplit.formats.columns.separator import find_separator
from hardsplit.formats.options import ReadOptions

CONLLU_WIDTH = 10
DOCUMENT_ID_KEYS = ("doc_id", "document_id")  # in comments; a new value opens a document
DOCUMENT_MARKER = re.compile(r'[\s"]*(\d+[\s,;]+)?-+DOCSTART-+', re.IGNORECASE)
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_CHUNK_LABELS = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ NC VC PC".split())
_METADATA_HEADINGS = ("date", "source", "annotator", "genre", "author")
_HEADINGS = {
    "token": re.compile(r"(token|word|form|text)s?"),
    "tag": re.compile(
        r"((ner?|bio|iob2?|entity|gold)[ _-]?)?(tag|label)s?|ner?|bio|iob2?|entity|ne-coarse-lit"
    ),
    "misc": re.compile("misc"),
    "sentence": re.compile(r"sent(ence)?[ _-]?(id|idx|no|number|#)?"),
    "id": re.compile(r"doc(ument)?[ _-]?(id|idx|no|number|#)?"),
} | {name: re.compile(name) for name in _METADATA_HEADINGS}

Column = Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How to split a file's lines, and what each column holds."""

    name: str  # of the format
    separator: str
    split: Callable[[str], list[str]]
    width: int
    token: int
    tag: int | None  # None: the tag is inside CoNLL-U's MISC column
    is_conllu: bool
    bare_labels: bool  # tags have no prefix
    integer_tags: bool
    tag_keys: tuple[str, ...] = ()  # in MISC
    tags_every_word: bool = False  # MISC has O for the words outside mentions
    misc: int | None = None  # HIPE's column of spacing and sentence ends
    has_more: bool = False  # some column is not read
    header_line: int = 0
    sentence: int | None = None  # a column whose value changes with each sentence
    fields: dict[str, int] = field(default_factory=dict)  # columns of document metadata


def find_layout(sample: Sequence[str], options: ReadOptions, path: str) -> Layout:
    """The layout that fits the `sample` of lines."""
    tag_column = options.tag_column
    lines = {
        number: line
        for number, line in enumerate(sample, 1)
        if line.strip(" \t") and not DOCUMENT_MARKER.match(line)
    }
    for comment in ("# ", ("#", '"#')):  # unless such lines are all that there is
        lines = {n: line for n, line in lines.items() if not line.startswith(comment)} or lines
    separator, split = find_separator(list(lines.values()))
    rows = {number: [cell.strip(" ") for cell in split(line)] for number, line in lines.items()}
    header_line, named = _find_header(rows)
    body = [row for number, row in rows.items() if number > header_line and any(row)]
    if not body:
        raise HardsplitError("there are no tokens in this file.", where=path)
    where = f"{path}:{min(rows)}"
    # A label can hold a space, so that only the rows outside mentions show the width.
    outside = [row for row in body if row[-1] in OUTSIDE] if separator == " " else []
    widths = Counter(map(len, outside if len(outside) * 10 > len(body) else body))
    width = max(widths, key=lambda width: (width > 1, widths[width], -width))
    if header_line:
        width = len(rows[header_line])
        body = [row + [""] * (width - len(row)) for row in body]
    columns = list(zip(*(row for row in body if len(row) == width), strict=True))
    if len(columns) < 2:
        raise HardsplitError(
            "no column holds tags. Write a token and its tag on each line, with a tab or a space "
            "between them, or name the file's format with --input-format.",
            where=where,
        )
    if tag_column is not None and tag_column < 0:
        if (tag_column := width + 1 + tag_column) < 2:
            message = "this file has too few columns for both a gold and a predicted tag."
            raise HardsplitError(f"{message} Give the predictions as a second file.", where=where)
    elif tag_column is not None and not 1 <= tag_column <= width:
        raise HardsplitError(f"--tag-column must be from 1 to {width}.", where=where)

    is_tag_first = not named and (tag_column == 1 or (not tag_column and _is_tag_first(columns)))
    token = named.pop("token") if named else 1 if is_tag_first else _find_token_column(columns)
    is_conllu = token == 1 and width >= CONLLU_WIDTH and not is_tag_first
    if options.input_format == "conllu" and not is_conllu:
        raise HardsplitError("CoNLL-U needs ten columns, the first with numbers.", where=where)
    tag = 0 if is_tag_first else named.pop("tag", None)
    is_hipe = bool(named) and "NE-COARSE-LIT" in map(str.upper, rows[header_line])
    misc = named.pop("misc", None)
    if tag_column or tag is None:
        tag = tag_column - 1 if tag_column else _find_tag_column(columns, token, where)
    if tag is None and not is_conllu:
        tag = _find_bare_column(columns, token, where)
    if is_conllu and tag == conllu.MISC:
        tag = None
    tags = set() if tag is None else set(columns[tag])
    cells = columns[conllu.MISC] if tag is None else ()
    tag_keys = conllu.find_tag_keys(cells, options.spans_key, where) if cells else ()
    is_label_studio = not is_conllu and not header_line and _is_label_studio(sample, columns)
    unread = set(range(width)) - {token, tag, *named.values()}
    return Layout(
        name="conllu" if is_conllu else "label-studio" if is_label_studio else "columns",
        separator=separator,
        split=split,
        width=width,
        token=token,
        tag=tag,
        is_conllu=is_conllu,
        bare_labels=bool(tags - OUTSIDE) and not any(map(parse_tag, tags)),
        integer_tags=bool(tags) and all(map(str.isdecimal, tags)),
        tag_keys=tag_keys,
        tags_every_word=conllu.read_tags(cells, tag_keys).count("O") * 2 > len(cells),
        misc=misc if is_hipe else None,
        has_more=not is_label_studio and any(column > token for column in unread),
        header_line=min(rows) - 1 if is_label_studio else header_line,
        sentence=named.pop("sentence", None),
        fields=named,
    )


def _is_label_studio(sample: Sequence[str], columns: Sequence[Column]) -> bool:
    """One marker heads the file. It opens no document, since each block is a task."""
    markers = [line.split() for line in sample if DOCUMENT_MARKER.match(line)]
    fillers = [set(column) for column in columns[1:-1]]
    return markers == [["-DOCSTART-", "-X-", "O"]] and fillers == [{"-X-"}, {"_"}]


def _is_tag_first(columns: Sequence[Column]) -> bool:
    """As in the MIT movie and restaurant corpora."""
    first, *_, last = columns
    return all(map(is_tag, first)) and sum(map(is_tag, last)) * 2 < len(last)


def _find_header(rows: dict[int, list[str]]) -> tuple[int, dict[str, int]]:
    """The header's line and the columns that it names. Title rows may stand above it."""
    for number, row in list(rows.items())[:5]:
        if any(map(is_tag, row[1:])):
            break
        named = {
            role: column
            for column, heading in enumerate(row)
            for role, pattern in _HEADINGS.items()
            if pattern.fullmatch(heading.casefold())
        }
        if {"token", "tag"} <= named.keys():
            return number, named
    return 0, {}


def _find_token_column(columns: Sequence[Column]) -> int:
    """The first column after those that number the tokens."""
    last = 1 if len(columns) >= CONLLU_WIDTH else len(columns) - 2
    return next((i for i in range(last) if not all(map(_NUMBER.fullmatch, columns[i]))), last)


def _find_tag_column(columns: Sequence[Column], token: int, where: str) -> int | None:
    labels = {
        index: {parsed[1] for parsed in map(parse_tag, column) if parsed}
        for index, column in enumerate(columns)
        if index > token and sum(map(is_tag, column)) * 2 >= len(column)
    }
    last = len(columns) - 1
    candidates = [index for index in labels if index == last or not labels[index] & _CHUNK_LABELS]
    candidates = [index for index in candidates if labels[index]] or candidates
    if len({columns[index] for index in candidates}) > 1:
        raise HardsplitError(
            f"columns {' and '.join(str(index + 1) for index in candidates)} all hold tags. "
            "Choose one with --tag-column.",
            where=where,
        )
    return candidates[-1] if candidates else None


def _find_bare_column(columns: Sequence[Column], token: int, where: str) -> int:
    """The column of tags without prefixes, or of integer tags."""
    for index in reversed(range(token + 1, len(columns))):
        if any(map(is_tag, columns[index])):
            return index
    if all(map(str.isdecimal, columns[-1])):
        return len(columns) - 1
    message = "no column holds tags such as O and B-PER. Name it with --tag-column."
    raise HardsplitError(message, where=where)
