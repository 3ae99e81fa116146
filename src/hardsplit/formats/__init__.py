"""Read and write corpora. A file's extension picks its format."""

from hardsplit.formats.options import ReadOptions
from hardsplit.formats.reading import Source, read_corpus, read_input
from hardsplit.formats.writing import corpus_bytes, write_corpus

__all__ = ["ReadOptions", "Source", "corpus_bytes", "read_corpus", "read_input", "write_corpus"]
