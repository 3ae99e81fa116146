"""Read a target: the user's new text. Whatever labels it has are left unread."""

import csv
import heapq
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, NamedTuple

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import is_tag
from hardsplit.formats import ReadOptions, Source, read_corpus
from hardsplit.formats.language import blank_pipeline
from hardsplit.formats.reading import with_pattern_fields
from hardsplit.formats.records.parsing import read_values
from hardsplit.formats.text import MAX_DOCUMENT_CHARACTERS, check_document_size, read_lines

MAX_TOKENS = 400_000  # a larger target is sampled, which moves a forecast by about half a point
_TEXT_KEYS = ("text", "content", "body", "sentence", "message")
_SAMPLE_LINES = 500
_WRAPPED_WIDTH = 120


class _Piece(NamedTuple):
    """One document, not yet tokenised."""

    content: str | tuple[str, ...]  # its text, or its tokens if it has no text
    meta: Mapping[Any, Any]
    where: str
    sentence_starts: Sequence[int] = (0,)  # in characters, or in tokens

    def size(self) -> int:
        if isinstance(self.content, tuple):
            return len(self.content)
        return max(self.content.count(" ") + 1, len(self.content.encode(errors="replace")) // 6)


def read_text(source: Source, options: ReadOptions) -> tuple[Corpus, int]:
    """Pool files, folders or `Doc`s. Gives at most `MAX_TOKENS` of them, and how many there were.

    Documents get the field `file` if there are several files.
    """
    items = [source] if isinstance(source, str | os.PathLike) else list(source)
    if all(isinstance(item, str | os.PathLike) for item in items):
        files = [file for item in items for file in _files(Path(str(item)))]
        pieces: Iterable[_Piece] = (
            piece._replace(meta={"file": name, **piece.meta}) if len(files) > 1 else piece
            for name, path in files
            for piece in _read_file(path, options)
        )
    else:
        pieces = _from_docs(items, "document")
    kept, count = _sample(piece for piece in pieces if "".join(piece.content).strip())
    if not kept:
        raise HardsplitError("the target has no text. Give it at least one document.")
    documents = with_pattern_fields([_document(piece, options.lang) for piece in kept], options)
    return Corpus(documents, options.lang), count


def as_target(document: Document, lang: str) -> Document:
    """A labelled document as a target would have it, with no trace of its mentions."""
    return _document(_piece_of(document), lang)


def _files(path: Path) -> list[tuple[str, Path]]:
    if not path.exists():
        raise HardsplitError("there is no such file or folder. Check the path.", where=str(path))
    if not path.is_dir():
        return [(str(path), path)]
    found = ((file.relative_to(path), file) for file in sorted(path.rglob("*")) if file.is_file())
    return [
        (name.as_posix(), file)
        for name, file in found
        if not any(part.startswith(".") for part in name.parts)
        and name.stem.lower() not in ("readme", "license", "licence")
        and name.suffix.lower() not in (".ann", ".conf")  # brat's labels, beside its texts
    ]


def _sample(pieces: Iterable[_Piece]) -> tuple[list[_Piece], int]:
    """In their order, random pieces of at most `MAX_TOKENS` together, and how many there were."""
    random, size, count = Random(0), 0, 0
    heap: list[tuple[float, int, _Piece]] = []
    bar = -1.0  # once a priority has been dropped, no lower one may enter, however short its text
    for count, piece in enumerate(pieces, 1):
        check_document_size(len(piece.content), MAX_DOCUMENT_CHARACTERS, "characters", piece.where)
        if (priority := random.random()) > bar:
            heapq.heappush(heap, (priority, count, piece))
            size += piece.size()
        while size > MAX_TOKENS and len(heap) > 1:
            bar, _, dropped = heapq.heappop(heap)
            size -= dropped.size()
    return [piece for *_, piece in sorted(heap, key=lambda entry: entry[1])], count


def _document(piece: _Piece, lang: str) -> Document:
    if isinstance(piece.content, tuple):
        starts = tuple(piece.sentence_starts)
        return Document(piece.content, sentence_starts=starts, meta=piece.meta, where=piece.where)
    tokens, marked = blank_pipeline(lang).tokenizer(piece.content), set(piece.sentence_starts)
    return Document(
        words=tuple(token.text for token in tokens),
        sentence_starts=tuple(sorted({0, *(token.i for token in tokens if token.idx in marked)})),
        spaces=tokens.to_array("SPACY").astype(bool).tobytes(),
        meta=piece.meta,
        where=piece.where,
    )


def _piece_of(document: Document) -> _Piece:
    if document.spaces is None:
        return _Piece(document.words, document.meta, document.where, document.sentence_starts)
    offsets = document.offsets()
    starts = [offsets[start] for start in document.sentence_starts]
    return _Piece(document.text(), document.meta, document.where, starts)


def _read_file(path: Path, options: ReadOptions) -> Iterator[_Piece]:
    suffix = path.suffix.lower()
    if suffix == ".spacy":
        return _read_docbin(path)
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _read_json(path, options)
    if suffix in (".zip", ".parquet"):
        return map(_piece_of, read_corpus(path, options, purpose="text"))
    lines = enumerate(read_lines(path, options.encoding), 1)
    first = list(islice(lines, _SAMPLE_LINES))
    sample = [line for _, line in first]
    if _has_tags(sample):
        return map(_piece_of, read_corpus(path, options, purpose="text"))
    if suffix in (".csv", ".tsv"):
        return _read_table(path, chain(sample, (line for _, line in lines)), options)
    return _read_text(path, chain(first, lines), sample)


def _has_tags(lines: Sequence[str]) -> bool:
    """Whether this is a column file, whose tags would otherwise be taken for words."""
    rows = [line for line in lines if line.strip(" \t,;") and not line.startswith("#")]
    cells = (row.translate(str.maketrans(',;|"', "    ")).split() for row in rows)
    tagged = sum(
        row.count("\t") >= 9 or (len(own) <= 12 and any(map(is_tag, own[1:] or own)))
        for row, own in zip(rows, cells, strict=True)
    )
    return tagged > 0.8 * len(rows)


def _read_text(
    path: Path, lines: Iterable[tuple[int, str]], sample: Sequence[str]
) -> Iterator[_Piece]:
    """A document for each line, unless blank lines part wrapped paragraphs or lists of tokens."""
    blocks = [[*own] for filled, own in groupby(map(str.strip, sample), bool) if filled]
    inner = [line for block in blocks for line in block[:-1]]
    unfinished = sum(line[-1].isalnum() or line[-1] == "," for line in inner)
    is_blocked = len(blocks) > 1 and unfinished > len(inner) / 2 and median(map(len, blocks)) > 1
    is_tokens = (
        is_blocked and all(" " not in line for line in inner) and median(map(len, inner)) < 9
    )
    widths = sorted(map(len, inner))
    # Wrapped lines all reach nearly to the margin.
    is_wrapped = (
        is_blocked and 0.75 * widths[-1] < widths[len(widths) // 4] and widths[-1] <= _WRAPPED_WIDTH
    )
    for _, own in groupby(lines, lambda item: bool(item[1].strip())):
        if not (is_tokens or is_wrapped):
            yield from (_Piece(line.strip(), {}, f"{path}:{number}") for number, line in own)
            continue
        numbers, texts = zip(*((number, line.strip()) for number, line in own), strict=True)
        yield _Piece(texts if is_tokens else " ".join(texts), {}, f"{path}:{numbers[0]}")


def _read_table(path: Path, lines: Iterable[str], options: ReadOptions) -> Iterator[_Piece]:
    keys = _text_keys(options)
    numbered = enumerate(lines, 1)
    # Title rows may stand above the header.
    for header_line, line in islice(numbered, 10):  # noqa: B007
        for separator in ",;\t|":
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = [name.strip() for name in names]
            if {*map(str.casefold, header)} & {*keys}:
                break
        else:
            continue
        break
    else:
        message = f"no column is called {' or '.join(keys)}. Name the text's with --text-key."
        raise HardsplitError(message, where=str(path))
    csv.field_size_limit(MAX_DOCUMENT_CHARACTERS)
    rest = (line + "\n" for _, line in numbered)
    is_one_column = len(header) == 1
    rows = csv.reader(rest, delimiter=separator, skipinitialspace=not is_one_column)
    try:
        for row in rows:
            where = f"{path}:{header_line + rows.line_num}"
            cells = [cell.strip() for cell in ([separator.join(row)] if is_one_column else row)]
            if any(cells[len(header) :]):
                message = (
                    f"this row has more than the header's {len(header)} cells. Quote its text."
                )
                raise HardsplitError(message, where=where)
            if any(cells):
                yield _from_record(dict(zip(header, cells, strict=False)), where, keys)
    except csv.Error as error:
        raise HardsplitError(f"a cell cannot be read: {error}.", where=str(path)) from None


def _read_json(path: Path, options: ReadOptions) -> Iterator[_Piece]:
    for value, where in read_values(path, options.encoding):
        if isinstance(value, list) and value and isinstance(value[0], str):  # spaCy 2's pairs
            value = value[0]
        record = {"text": value} if isinstance(value, str) else value
        if isinstance(record, dict) and isinstance(record.get("data"), dict):  # Label Studio
            record = {"id": record.get("id"), **record["data"]}
        yield _from_record(record if isinstance(record, dict) else {}, where, _text_keys(options))


def _text_keys(options: ReadOptions) -> tuple[str, ...]:
    return (options.text_key.casefold(),) if options.text_key else _TEXT_KEYS


def _from_record(record: Mapping[str, Any], where: str, keys: Sequence[str]) -> _Piece:
    fields = {key.strip().casefold(): value for key, value in record.items()}
    text = next((fields.pop(key) for key in keys if isinstance(fields.get(key), str)), None)
    listed = fields.get("tokens", fields.get("words", fields.get("tokenized_text")))
    tokens = listed if isinstance(listed, list) else []
    words = tuple(str(t.get("text", "") if isinstance(t, dict) else t) or " " for t in tokens)
    if text is None and not isinstance(listed, list):
        message = f'this record has no "{keys[0]}" and no "tokens". Name its text with --text-key.'
        raise HardsplitError(message, where=where)
    nested = fields.get("meta", fields.get("metadata"))
    fields |= nested if isinstance(nested, dict) else {}
    meta = {key: value for key, value in fields.items() if isinstance(value, str | int | float)}
    marked = fields.get("sentence_starts")
    known = (
        [start for start in marked if start in range(len(words))]
        if isinstance(marked, list)
        else []
    )
    starts = sorted({0, *map(int, known)})
    if text is None or (words and text == " ".join(words)):
        return _Piece(words, meta, where, starts)
    places = [0]  # of each token in the text, and then the end of the last
    for word in words if known else ():
        places[-1] = max(places[-1], text.find(word, places[-1]))
        places.append(places[-1] + len(word))
    return _Piece(text, meta, where, [places[start] for start in starts])


def _read_docbin(path: Path) -> Iterator[_Piece]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docbin = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError):
        message = "this is not a whole .spacy file. Write it again with spaCy's DocBin."
        raise HardsplitError(message, where=str(path)) from None
    return _from_docs(docbin.get_docs(Vocab()), f"{path}, document")


def _from_docs(docs: Iterable[Any], place: str) -> Iterator[_Piece]:
    from spacy.tokens import Doc

    for number, doc in enumerate(docs, 1):
        where = f"{place} {number}"
        if not isinstance(doc, Doc):
            raise HardsplitError(f"expected a spaCy Doc, not {type(doc).__name__}.", where=where)
        starts = [token for token in doc if token.is_sent_start]
        if doc.has_unknown_spaces:
            words = tuple(token.text for token in doc)
            yield _Piece(words, doc.user_data, where, sorted({0, *(t.i for t in starts)}))
        else:
            yield _Piece(doc.text, doc.user_data, where, [token.idx for token in starts])
