"""Read, write and describe corpora. A source is files, folders or `Doc`s."""

from pathlib import Path

from spacy.tokens import Doc

from hardsplit.diagnostics.inspection import MOST_LISTED, Inspection, inspect_corpus
from hardsplit.formats import ReadOptions, Source, read_corpus, read_input, write_corpus
from hardsplit.formats.language import blank_pipeline
from hardsplit.formats.originals import with_annotations
from hardsplit.formats.spacy_docs.encoding import to_docs
from hardsplit.report.corpus_page import save_inspection


def read(source: Source, *, reading: ReadOptions | None = None) -> list[Doc]:
    """Read files in any of the supported formats. Metadata goes to `user_data`.

    :param source: A file or a folder, or several.
    :param reading: How to read the files.
    """
    corpus = with_annotations(read_corpus(source, reading, purpose="any", keep_originals=True))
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
    corpus = read_corpus(source, reading, purpose="any", keep_originals=True)
    write_corpus(corpus, Path(path), inputs=inputs)


def inspect(
    data: Source | None = None,
    *,
    train: Source | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    limit: int = MOST_LISTED,
    rank: bool | None = None,
    output: str | Path | None = None,
    reading: ReadOptions | None = None,
) -> Inspection:
    """Count a corpus and list its leaks and label errors, as `hardsplit inspect --json` does.

    :param data: Files, folders or `Doc`s to pool.
    :param train: Instead of `data`, the training set of the corpus's standard split.
    :param dev: Its dev set, if it has one.
    :param test: Its test set.
    :param limit: The most findings of each kind to list.
    :param rank: Whether to rank label errors. By default they are, up to 500,000 tokens.
    :param output: A folder to write `inspect.html` and `inspect.json` to.
    :param reading: How to read the files.
    """
    corpus = read_input(data, train, dev, test, reading, may_repeat=True, purpose="any")
    found = inspect_corpus(corpus, limit=limit, rank=rank)
    if output is not None:
        inputs = [Path(s) for s in (data, train, dev, test) if isinstance(s, str | Path)]
        save_inspection(found, Path(output), inputs)
    return found
