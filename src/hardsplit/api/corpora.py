"""Read, write and describe corpora. A source is files, folders or `Doc`s."""

from pathlib import Path

from spacy.tokens import Doc

from hardsplit.diagnostics.inspection import Inspection, inspect_corpus
from hardsplit.formats import ReadOptions, Source, read_corpus, read_input, write_corpus
from hardsplit.formats.language import blank_pipeline
from hardsplit.formats.spacy_docs.encoding import to_docs


def read(source: Source, *, reading: ReadOptions | None = None) -> list[Doc]:
    """Read files in any of the supported formats. Metadata goes to `user_data`.

    :param source: A file or a folder, or several.
    :param reading: How to read the files.
    """
    corpus = read_corpus(source, reading)
    return list(to_docs(corpus.documents, blank_pipeline(corpus.lang).vocab))


def write(docs: Source, path: str | Path) -> None:
    """Write `Doc`s to a file.

    :param docs: What to write.
    :param path: The file. Its extension picks the format.
    """
    convert(docs, path)


def convert(source: Source, path: str | Path, *, reading: ReadOptions | None = None) -> None:
    """Write a corpus in another format.

    :param source: Files, folders or `Doc`s.
    :param path: The file to write. Its extension picks the format.
    :param reading: How to read the files.
    """
    inputs = [Path(source)] if isinstance(source, str | Path) else []
    write_corpus(read_corpus(source, reading), Path(path), inputs=inputs)


def inspect(
    data: Source | None = None,
    *,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    reading: ReadOptions | None = None,
) -> Inspection:
    """Count what a corpus holds and what leaks into test, as `hardsplit inspect --json` does.

    :param data: Files, folders or `Doc`s to pool.
    :param train: Instead of `data`, the training set of the corpus's standard split.
    :param dev: Its dev set, if it has one.
    :param test: Its test set.
    :param reading: How to read the files.
    """
    return inspect_corpus(read_input(data, train, dev, test, reading, may_repeat=True))
