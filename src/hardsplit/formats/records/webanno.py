"""WebAnno TSV 3, which INCEpTION writes too. A file is one document."""

import re
from collections.abc import Iterator, Sequence

from hardsplit.core.corpus import Original
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.formats.found import NOT_ANNOTATED
from hardsplit.formats.options import ReadOptions
from hardsplit.formats.records.documents import Record
from hardsplit.formats.records.keys import only_key
from hardsplit.formats.records.spans import TextSpan
from hardsplit.formats.text import File, read_lines

_FIRST_LAYER = 3  # after the token's number, its offsets and its text
_TOKEN = re.compile(r"(\d+)-\d+(\.\d+)? (\d{1,9})-(\d{1,9})")
_STACKED = re.compile(r"((?:\\.|[^\\|[])*)(?:\[(\d+)\])?(?:\||$)")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}


def is_webanno(lines: Sequence[str]) -> bool:
    """The first line names the format."""
    return lines[0].lstrip('"').startswith("#FORMAT=WebAnno TSV")


def read_webanno(file: File, options: ReadOptions) -> Iterator[Record]:
    """A number in brackets joins the tokens of a mention. Offsets count UTF-16 units."""
    lines = list(read_lines(file, options.encoding))
    if any(line.startswith('"#FORMAT') for line in lines[:5]):  # a spreadsheet quoted every cell
        lines = ["\t".join(map(_unquoted, line.split("\t"))) for line in lines]
    column, others = _find_column(lines, options.spans_key, f"{file}:1")
    words: list[str] = []
    pieces: list[str] = []
    spans: dict[object, TextSpan] = {}
    sentences: dict[str, tuple[int, int]] = {}
    length = start = their_start = their_end = 0
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(("#", '"#')):
            continue
        cells, where = line.split("\t"), f"{file}:{number}"
        token = _TOKEN.fullmatch(" ".join(cells[:2]))
        if token is None or len(cells) <= (column or 2):
            message = "this is not a WebAnno token: a number such as 1-1, offsets, text and layers."
            raise HardsplitError(message, where=where)
        word = _token_text(cells[2], int(token[4]) - int(token[3]))
        if token[2] and words:  # a part of the token above
            before = words[-1].encode("utf-16-le")[: 2 * (int(token[3]) - their_start)]
            begin = start + len(before.decode("utf-16-le", errors="ignore"))
        else:
            gap = " " * (bool(words) and int(token[3]) > their_end)
            begin = start = length + len(gap)
            length, their_start, their_end = start + len(word), int(token[3]), int(token[4])
            pieces += gap, word
            words.append(word)
            sentences.setdefault(token[1], (start, number))
        for label, key in _labels(cells[column].strip() if column else "_", where):
            first = spans.setdefault(key or object(), TextSpan(begin, begin + len(word), label))
            if key:
                spans[key] = first._replace(end=max(first.end, begin + len(word)))
    text = "".join(pieces)
    yield Record(
        where=f"{file}:1",
        format="webanno",
        text=text,
        tokens=words,
        spans=[span._replace(text=text[span.start : span.end]) for span in spans.values()],
        sentence_offsets=[offset for offset, _ in sentences.values()],
        sentence_lines=[line for _, line in sentences.values()],
        task=("webanno", str(file.parent), text),  # an export has a folder for each document
        why_not_gold="" if column else NOT_ANNOTATED,
        doubt="WebAnno writes an untouched one alike",
        original=Original(rest=("WebAnno's other layers and features",) * others),
    )


def _find_column(lines: Sequence[str], key: str | None, where: str) -> tuple[int | None, bool]:
    """The column of the labels, and whether there are others."""
    columns = []
    for line in lines:
        if line.startswith("#T_SP="):
            layer, *features = line.strip().removeprefix("#T_SP=").split("|")
            columns += [(layer, feature) for feature in features or [""]]
    names = [f"{layer.rpartition('.')[2]}|{feature}" for layer, feature in columns]
    if key is not None:
        found = [n for n in names if key.lower() in (n.lower(), *n.lower().split("|"))]
        if names and not found:
            raise unknown_name("layer", key, names, where=where)
    else:
        found = [n for n in names if n == "NamedEntity|value"] or [
            name for name, (layer, _) in zip(names, columns, strict=True) if ".dkpro." not in layer
        ]
    name = only_key([n for n in found if n != "NamedEntity|identifier"] or found, where)
    has_others = len(names) > 2 or any(line.startswith(("#T_RL=", "#T_CH=")) for line in lines)
    return None if name is None else _FIRST_LAYER + names.index(name), has_others


def _labels(cell: str, where: str) -> Iterator[tuple[str, str]]:
    for label, key in _STACKED.findall(cell) if cell != "_" else ():
        if label == "*":
            raise HardsplitError("a mention has no label. Remove it or mend it.", where=where)
        if label:
            yield _unescaped(label), key


def _token_text(cell: str, width: int) -> str:
    cell = _unquoted(cell) if len(cell) > width + 1 else cell
    return (cell if len(cell) == width else _unescaped(cell)) or " "


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)
