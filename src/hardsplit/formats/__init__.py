"""Read and write corpora. A file's own marks pick its reader, and its extension its writer."""

from hardsplit.formats.options import ReadOptions
from hardsplit.formats.reading import (
    Source,
    dataset_name,
    read_corpus,
    read_input,
    read_predictions,
)
from hardsplit.formats.writing import corpus_bytes, write_corpus

__all__ = [
    "ReadOptions",
    "Source",
    "corpus_bytes",
    "dataset_name",
    "read_corpus",
    "read_input",
    "read_predictions",
    "write_corpus",
]
