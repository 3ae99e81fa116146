"""Read, write, describe and score corpora. A source is files, folders or `Doc`s."""

from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from hardsplit.formats import ReadOptions, Source, read_corpus, read_input, write_corpus
from hardsplit.formats.language import blank_pipeline
from hardsplit.formats.spacy_docs.encoding import to_docs
from hardsplit.workflows.inspecting import inspect_corpus, score_corpus


def read(source: Source, *, reading: ReadOptions | None = None) -> list[Doc]:
    """Read files in any of the supported formats. Metadata goes to `user_data`."""
    corpus = read_corpus(source, reading)
    return list(to_docs(corpus.documents, blank_pipeline(corpus.lang).vocab))


def write(docs: Source, path: str | Path) -> None:
    """Write in the format that the extension names."""
    convert(docs, path)


def convert(source: Source, path: str | Path, *, reading: ReadOptions | None = None) -> None:
    inputs = [Path(source)] if isinstance(source, str | Path) else []
    write_corpus(read_corpus(source, reading), Path(path), inputs=inputs)


def inspect(
    data: Source | None = None,
    *,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    reading: ReadOptions | None = None,
) -> dict[str, Any]:
    """What `hardsplit inspect --json` prints."""
    return inspect_corpus(read_input(data, train, dev, test, reading, may_repeat=True))


def score(
    gold: Source,
    predicted: Source,
    *,
    train: Source | None = None,
    reading: ReadOptions | None = None,
) -> dict[str, Any]:
    """What `hardsplit score --json` prints."""
    known = None if train is None else read_corpus(train, reading)
    return score_corpus(read_corpus(gold, reading), read_corpus(predicted, reading), known)
