"""Write a corpus in the format that a file name asks for."""

from collections.abc import Callable, Iterable
from pathlib import Path

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import unknown_name
from hardsplit.formats.columns.writer import columns_bytes, conllu_bytes
from hardsplit.formats.records.writer import jsonl_bytes
from hardsplit.store.outputs import write_outputs


def _spacy_bytes(corpus: Corpus) -> bytes:
    from hardsplit.formats.spacy_docs.encoding import docbin_bytes

    return docbin_bytes(corpus)


_WRITERS: dict[str, Callable[[Corpus], bytes]] = {
    ".spacy": _spacy_bytes,
    ".conll": columns_bytes,
    ".iob": columns_bytes,
    ".tsv": columns_bytes,
    ".conllu": conllu_bytes,
    ".jsonl": jsonl_bytes,
}


def corpus_bytes(corpus: Corpus, path: Path) -> bytes:
    """The content of a file in the format of `path`'s extension."""
    if path.suffix.lower() not in _WRITERS:
        raise unknown_name("output extension", path.suffix, _WRITERS, where=str(path))
    return _WRITERS[path.suffix.lower()](corpus)


def write_corpus(corpus: Corpus, path: Path, *, inputs: Iterable[Path] = ()) -> None:
    """Write that file, but never over one of the `inputs` or a file of the user's."""
    write_outputs({path: corpus_bytes(corpus, path)}, inputs=inputs)
