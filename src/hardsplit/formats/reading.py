"""Pool files, folders and `Doc`s into one corpus."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.joining import join_documents
from hardsplit.core.memory import without_collection
from hardsplit.formats.columns.reader import read_columns
from hardsplit.formats.mentions import Repairs, unify_label_case
from hardsplit.formats.options import ReadOptions
from hardsplit.formats.records.reader import read_records
from hardsplit.formats.text import MAX_DOCUMENT_TOKENS, check_document_size

if TYPE_CHECKING:
    from spacy.tokens import Doc

Source: TypeAlias = str | Path | Iterable[str | Path] | Iterable["Doc"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PART_NAMES = {"train": "train", "test": "test"} | dict.fromkeys(
    ("dev", "val", "valid", "validation"), "dev"
)
_BESIDE_CORPORA = ("readme", "license", "licence", "split.json")


def read_corpus(source: Source, options: ReadOptions | None = None) -> Corpus:
    """Read and pool files and folders, or take `Doc`s."""
    corpus = _read_parts({"all": source}, options)
    return replace(corpus, standard=_parts_in_metadata(corpus))


def read_input(
    pooled: Source | None,
    train: Source | None,
    dev: Source | None,
    test: Source | None,
    options: ReadOptions | None = None,
    *,
    may_repeat: bool = False,
) -> Corpus:
    """Read a corpus that is given either whole or as the parts of its standard split.

    With `may_repeat`, one file can serve as several parts.
    """
    given = {"train": train, "dev": dev, "test": test}
    parts = {part: source for part, source in given.items() if source is not None and source != ()}
    is_pooled = pooled is not None and pooled != ()
    if pooled is not None and is_pooled and not parts:
        return read_corpus(pooled, options)
    if is_pooled or not {"train", "test"} <= parts.keys():
        raise HardsplitError(
            "give the corpus either as files to pool, or as its standard split with --train and "
            "--test (and --dev, if there is one)."
        )
    return _read_parts(parts, options, may_repeat)


def _read_parts(
    parts: Mapping[str, Source], options: ReadOptions | None, may_repeat: bool = False
) -> Corpus:
    options = options or ReadOptions()
    repairs = Repairs()
    documents: list[Document] = []
    standard, lang = {}, options.lang
    already_read: set[Path] = set()
    with without_collection():
        for part, source in parts.items():
            start = len(documents)
            items = [source] if isinstance(source, str | os.PathLike) else list(source)
            lang = next((getattr(item, "lang_", "") for item in items), "") or lang
            documents += _read_items(items, options, repairs, set() if may_repeat else already_read)
            standard[part] = range(start, len(documents))
            if not standard[part]:
                name = "corpus" if part == "all" else f"{part} set"
                raise HardsplitError(f"the {name} is empty. Give it at least one document.")
        documents = unify_label_case(documents, repairs)
    repairs.report()
    return Corpus(documents, lang, standard)


def _parts_in_metadata(corpus: Corpus) -> dict[str, list[int]]:
    """The standard split, if every document has a field that names its part."""
    parts: dict[str, list[int]] = {}
    for index, document in enumerate(corpus):
        part = _PART_NAMES.get(document.fields().get("split", "").lower())
        if part is None:
            return {}
        parts.setdefault(part, []).append(index)
    return parts if {"train", "test"} <= parts.keys() else {}


def _read_items(
    items: Sequence[Any], options: ReadOptions, repairs: Repairs, already_read: set[Path]
) -> list[Document]:
    paths = [Path(item) for item in items if isinstance(item, str | os.PathLike)]
    if len(paths) < len(items):
        from hardsplit.formats.spacy_docs.decoding import from_docs

        return from_docs(items, options, repairs)
    documents = []
    for path in paths:
        for file in _files_in(path):
            if file.resolve() in already_read:
                message = "it is given twice, which would put its text on both sides of a split."
                raise HardsplitError(message, where=str(file))
            already_read.add(file.resolve())
            found = _read_file(file, options, repairs)
            if path.is_dir():
                name = {"file": file.relative_to(path).as_posix()}
                found = [replace(document, meta={**name, **document.meta}) for document in found]
            documents += found
    return documents


def _files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise HardsplitError("there is no such file or folder. Check the path.", where=str(path))
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not file.name.lower().startswith(_BESIDE_CORPORA)
    )


def _read_file(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    if path.suffix.lower() == ".spacy":
        from hardsplit.formats.spacy_docs.decoding import read_docbin

        found = read_docbin(path, options, repairs)
    elif path.suffix.lower() in _JSON_SUFFIXES:
        found = read_records(path, options, repairs)
    else:
        found = read_columns(path, options, repairs)
    for document in found:
        if not document.words:
            repairs.add("left out a document that has no tokens", document.where)
    documents = [document for document in found if document.words]
    if not documents:
        raise HardsplitError("there are no usable documents in this file.", where=str(path))
    if options.file_per_document:
        documents = [join_documents(documents)]
    for document in documents:
        check_document_size(len(document), MAX_DOCUMENT_TOKENS, "tokens", document.where)
    return documents
