"""Pool files, folders and `Doc`s into one corpus."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.joining import join_documents
from hardsplit.core.memory import without_collection
from hardsplit.formats.files import opened, read_file
from hardsplit.formats.found import Found, Reading, merge_tasks
from hardsplit.formats.mentions import unify_label_case
from hardsplit.formats.options import ReadOptions
from hardsplit.formats.originals import join_originals
from hardsplit.formats.text import MAX_DOCUMENT_TOKENS, File, check_document_size

if TYPE_CHECKING:
    from spacy.tokens import Doc

Source: TypeAlias = str | Path | Iterable[str | Path] | Iterable["Doc"]
# What becomes of texts that nobody has annotated:
#   labelled  they are left out;
#   gold      they are left out, and each file, folder or zip that is named must give mentions;
#   any       they are left out, unless there are no others;
#   text      they stay, with `annotated` false, and a model's spans count as mentions.
Purpose: TypeAlias = Literal["labelled", "gold", "any", "text"]

_PART_NAMES = {"train": "train", "test": "test"} | dict.fromkeys(
    ("dev", "val", "valid", "validation"), "dev"
)
_PART_SUFFIX = re.compile(r"[-_.]?train(ing)?$|^(val|valid|dev|test)$", re.IGNORECASE)
_ID_KEYS = ("id", "doc_id", "document_id")
_NAME_THE_GOLD = (
    "If it has gold labels, name their place with --spans-key, --span-group or --tag-column, or "
    "its format with --input-format. A model's predictions and suggestions are not gold."
)


def read_corpus(
    source: Source,
    options: ReadOptions | None = None,
    *,
    purpose: Purpose = "labelled",
    keep_originals: bool = False,
) -> Corpus:
    """Read and pool files and folders, or take `Doc`s.

    With `keep_originals`, the corpus also has all that a writer needs to give the files back.
    """
    corpus = _read_parts({"all": source}, options, purpose, keep_originals)
    return replace(corpus, standard=_parts_in_metadata(corpus))


def read_input(
    pooled: Source | None,
    train: Source | None,
    dev: Source | None,
    test: Source | None,
    options: ReadOptions | None = None,
    *,
    may_repeat: bool = False,
    purpose: Purpose = "gold",
    keep_originals: bool = False,
) -> Corpus:
    """Read a corpus that is given either whole or as the parts of its standard split.

    With `may_repeat`, one file can serve as several parts.
    """
    given = {"train": train, "dev": dev, "test": test}
    parts = {part: source for part, source in given.items() if source is not None and source != ()}
    is_pooled = pooled is not None and pooled != ()
    if pooled is not None and is_pooled and not parts:
        return read_corpus(pooled, options, purpose=purpose, keep_originals=keep_originals)
    if is_pooled or not {"train", "test"} <= parts.keys():
        raise HardsplitError(
            "give the corpus either as files to pool, or as its standard split with --train and "
            "--test (and --dev, if there is one)."
        )
    return _read_parts(parts, options, purpose, keep_originals, may_repeat)


def read_predictions(source: Source, gold: Corpus, options: ReadOptions | None = None) -> Corpus:
    """Read a model's output, without its documents for texts that were left out of `gold`."""
    predicted = read_corpus(source, options, purpose="text")
    if not gold.left_out or len(predicted) != len(gold) + len(gold.left_out):
        return predicted
    return predicted.select(sorted(set(range(len(predicted))).difference(gold.left_out)))


def dataset_name(source: Source | None) -> str:
    """After the first file, without a part's name: `conll2003-train.iob` gives `conll2003`."""
    first = source[0] if isinstance(source, list | tuple) and source else source
    if not isinstance(first, str | Path):
        return "corpus"
    path = Path(first).resolve()
    return _PART_SUFFIX.sub("", path.stem) or path.parent.name or path.stem


def _read_parts(
    parts: Mapping[str, Source],
    options: ReadOptions | None,
    purpose: Purpose,
    keep_originals: bool,
    may_repeat: bool = False,
) -> Corpus:
    options = options or ReadOptions()
    reading = Reading(options, keeps_originals=keep_originals, takes_predictions=purpose == "text")
    kept: list[Found] = []
    left_out: list[int] = []
    formats: dict[str, str] = {}
    standard, lang = {}, options.lang
    already_read: set[Path] = set()
    with without_collection():
        for part, source in parts.items():
            start = len(kept)
            items = [source] if isinstance(source, str | os.PathLike) else list(source)
            own_lang = next((getattr(item, "lang_", "") for item in items), "")
            lang = lang if own_lang in ("", "xx") and lang != "en" else own_lang or lang
            known = set() if may_repeat else already_read
            found = merge_tasks(_read_items(items, reading, purpose, known, formats), reading)
            takes_all = purpose == "text" or not any(each.document.annotated for each in found)
            for each in found:
                if each.document.annotated or takes_all:
                    kept.append(each)
                else:
                    left_out.append(len(kept) + len(left_out))
                    message = f"left out a text that {each.why_not_gold}"
                    reading.repairs.add(message, each.document.where)
            standard[part] = range(start, len(kept))
            if not standard[part]:
                name = "corpus" if part == "all" else f"{part} set"
                raise HardsplitError(f"the {name} is empty. Give it at least one document.")
        for each in kept:
            if each.doubt and purpose != "text":
                message = f"took a text to have no mention, though {each.doubt}"
                reading.repairs.add(message, each.document.where)
        documents = unify_label_case([each.document for each in kept], reading.repairs)
        documents = with_pattern_fields(documents, options)
    reading.repairs.report()
    as_read = [each.original for each in kept] if keep_originals else ()
    return Corpus(documents, lang, standard, formats=formats, as_read=as_read, left_out=left_out)


def with_pattern_fields(documents: list[Document], options: ReadOptions) -> list[Document]:
    """Add the fields that `options.meta_pattern` finds in each one's id, or else in its path."""
    if options.meta_pattern is None:
        return documents
    pattern = re.compile(options.meta_pattern)

    def found(document: Document) -> dict[str, str]:
        fields, path = document.fields(), re.sub(r"(:\d+|, document \d+)$", "", document.where)
        places = [*(fields[key] for key in _ID_KEYS if key in fields), path.replace(os.sep, "/")]
        match = next(filter(None, map(pattern.search, places)), None)
        return {name: value for name, value in match.groupdict().items() if value} if match else {}

    return [replace(each, meta={**each.meta, **found(each)}) for each in documents]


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
    items: Sequence[Any],
    reading: Reading,
    purpose: Purpose,
    already_read: set[Path],
    formats: dict[str, str],
) -> list[Found]:
    paths = [Path(item) for item in items if isinstance(item, str | os.PathLike)]
    if len(paths) < len(items):
        from hardsplit.formats.spacy_docs.decoding import from_docs

        found = from_docs(items, reading)
        if purpose == "gold":
            _check_labels(found, purpose, "the Docs")
        return found
    named = set(paths)
    pooled: list[Found] = []
    for path in paths:
        if path.suffix == ".txt" and path.with_suffix(".ann") in named:
            continue  # the other half of a brat document
        found = []
        with opened(path) as files:
            beside_brat = any(name.endswith(".ann") for name in files)
            for name, file in files.items():
                _check_new(file if isinstance(file, Path) else path / name, already_read)
                own = _read_documents(file, reading, beside_brat)
                formats[str(file)] = ", ".join(dict.fromkeys(each.format for each in own))
                for each in own if name else ():
                    meta = {"file": name, **each.document.meta}
                    each.document = replace(each.document, meta=meta)
                found += own
        # A file of one document, or of one of several annotators, may well have no mention.
        if len(found) > 1 and not all(each.doubt for each in found):
            _check_labels(found, purpose, str(path))
        pooled += found
    if pooled:
        _check_labels(pooled, purpose, str(paths[0]))
    return pooled


def _check_new(file: Path, already_read: set[Path]) -> None:
    if file.resolve() in already_read:
        message = "it is given twice, which would put its text on both sides of a split."
        raise HardsplitError(message, where=str(file))
    already_read.add(file.resolve())


def _check_labels(found: Sequence[Found], purpose: Purpose, where: str) -> None:
    if purpose in ("labelled", "gold") and not any(each.document.annotated for each in found):
        message = f"there are no mentions in it, only texts that {found[0].why_not_gold}."
        raise HardsplitError(f"{message} {_NAME_THE_GOLD}", where=where)
    if purpose == "gold" and not any(each.document.mentions for each in found):
        message = f"there are no mentions in it, read as {found[0].format}."
        raise HardsplitError(f"{message} {_NAME_THE_GOLD}", where=where)


def _read_documents(file: File, reading: Reading, beside_brat: bool) -> list[Found]:
    found = []
    for each in read_file(file, reading, beside_brat=beside_brat):
        if each.document.words:
            found.append(each)
        else:
            reading.repairs.add("left out a document that has no tokens", each.document.where)
    if not found:
        raise HardsplitError("there are no usable documents in this file.", where=str(file))
    if reading.options.file_per_document:
        found = [_joined(merge_tasks(found, reading), reading)]
    for each in found:
        check_document_size(len(each.document), MAX_DOCUMENT_TOKENS, "tokens", each.document.where)
    return found


def _joined(found: Sequence[Found], reading: Reading) -> Found:
    parts = [each for each in found if each.document.annotated or reading.takes_predictions]
    for each in found if parts and not reading.takes_predictions else ():
        if not each.document.annotated:
            reading.repairs.add(f"left out a text that {each.why_not_gold}", each.document.where)
    documents = [each.document for each in parts or found]
    original = join_originals([each.original for each in parts or found], documents)
    return Found(join_documents(documents), found[0].format, original)
