"""Formats with a line for each span or sentence: brat, PubTator and spaCy's .iob."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from hardsplit.core.corpus import Original
from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import is_tag
from hardsplit.formats.found import NOT_ANNOTATED
from hardsplit.formats.options import ReadOptions
from hardsplit.formats.records.documents import Record
from hardsplit.formats.records.spans import TextSpan
from hardsplit.formats.text import File, beside, read_lines

_BRAT_SPAN = re.compile(r"T\S*\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_PASSAGE = re.compile(r"([^|\s]+)\|[ta]\|(.*)")


def sibling(file: File, suffix: str) -> File:
    """The file of the same name with another extension."""
    return beside(file, file.stem + suffix)


def read_brat(file: File, options: ReadOptions) -> Iterator[Record]:
    """A .txt file and its .ann file are one document, with a sentence on each line."""
    source, standoff = sibling(file, ".txt"), sibling(file, ".ann")
    if not source.is_file():
        message = f"brat keeps the text in {source.name}, which is missing. Put it beside this."
        raise HardsplitError(message, where=str(file))
    lines = list(read_lines(source, options.encoding, keep_ends=True))
    starts = zip(accumulate(map(len, lines), initial=0), lines, strict=False)
    filled = {n: start for n, (start, line) in enumerate(starts, 1) if line.strip()}
    record = Record(where=f"{source}:1", format="brat", text="".join(lines), meta={"id": file.stem})
    record.sentence_offsets, record.sentence_lines = list(filled.values()), list(filled)
    record.doubt = "brat writes an untouched one alike (remove its .ann file if it is)"
    if not standoff.is_file():
        record.why_not_gold = NOT_ANNOTATED
        yield record
        return
    for number, line in enumerate(read_lines(standoff, options.encoding), 1):
        if line.lstrip().startswith("T"):
            record.spans.append(_brat_span(line.strip(), record.text or "", f"{standoff}:{number}"))
        elif line.strip():
            record.original = Original(rest=("brat's relations, events, attributes and notes",))
    yield record


def _brat_span(line: str, text: str, where: str) -> TextSpan:
    match = _BRAT_SPAN.fullmatch(line)
    if match is None:
        message = "this is not a brat span. Write an id, a label with its offsets, and the text."
        raise HardsplitError(message, where=where)
    offsets = [int(offset) for offset in re.split("[ ;]", match[2])]
    gaps = zip(offsets[1:-1:2], offsets[2::2], strict=True)
    # brat also breaks a span at each line end. Those gaps are short, however CRLF is counted.
    if any(text[end:start].strip() and start - end > 1 for end, start in gaps):
        raise HardsplitError(
            "this mention is discontinuous, and NER needs each to be one stretch of text. Join "
            "its fragments or remove it.",
            where=where,
        )
    return TextSpan(offsets[0], offsets[-1], match[1], match[3])


def is_pubtator(lines: Sequence[str]) -> bool:
    """PubTator opens each article with its id and its title."""
    return re.match(r"[^|\s]+\|t\|(?![BI]-|O$)", lines[0]) is not None


def read_pubtator(file: File, options: ReadOptions) -> Iterator[Record]:
    """Offsets count the title, one space and the abstract."""
    articles: dict[str, Record] = {}
    for number, line in enumerate(read_lines(file, options.encoding), 1):
        where, cells = f"{file}:{number}", line.rstrip("\t").split("\t")
        if passage := _PASSAGE.fullmatch(line.rstrip("\t")):
            name, text = passage.groups()
            if line.startswith(f"{name}|t|") or name not in articles:
                yield from articles.values()
                record = Record(where=where, format="pubtator", text=text, meta={"id": name})
                articles = {name: record}
            elif text:
                record.sentence_offsets = [0, len(record.text or "") + 1]
                record.text = f"{record.text} {text}"
        elif line.strip() and (cells[0] not in articles or len(cells) < 4):
            message = "this line is not a title, an abstract or an annotation of the article above."
            raise HardsplitError(message, where=where)
        elif len(cells) >= 5 and re.fullmatch(r"\d{1,9} \d{1,9}", " ".join(cells[1:3])):
            kb_id = "".join(cells[5:6])
            record.spans.append(TextSpan(int(cells[1]), int(cells[2]), cells[4], cells[3], kb_id))
        elif line.strip() and cells[1].isdecimal():
            raise HardsplitError("this mention lacks an offset or its type.", where=where)
        elif line.strip():
            record.original = Original(rest=("PubTator's relations",))
    yield from articles.values()


def is_spacy_iob(lines: Sequence[str]) -> bool:
    """A line is a sentence, and each of its words ends in a bar and a tag."""
    rows = [line.split() for line in lines]
    tagged = [
        row for row in rows if all("|" in w and is_tag(w.rpartition("|")[2]) for w in row[:3])
    ]
    return len(tagged) * 2 > len(rows) and any(len(row) > 1 for row in tagged)


def read_spacy_iob(file: File, options: ReadOptions) -> Iterator[Record]:
    """Words are written as word|TAG, or as word|POS|TAG."""
    for number, line in enumerate(read_lines(file, options.encoding), 1):
        if not (words := line.split()):
            continue
        bars = min(2, *(word.count("|") for word in words))
        if not bars:
            message = "a word has no tag. Write each as word|TAG."
            raise HardsplitError(message, where=f"{file}:{number}")
        cells = [word.rsplit("|", bars) for word in words]
        yield Record(
            where=f"{file}:{number}",
            format="spacy-iob",
            tokens=[each[0] for each in cells],
            tags=[each[-1] for each in cells],
            attributes={"TAG": [each[1] for each in cells]} if bars == 2 else {},
            original=Original(texts=(line + "\n",), suffixes=(".iob",), layout="spacy-iob"),
        )
