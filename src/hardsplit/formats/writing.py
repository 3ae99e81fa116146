"""Write a corpus in the format that a file name asks for."""

import logging
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import unknown_name
from hardsplit.formats.columns.writer import columns_bytes, conllu_bytes
from hardsplit.formats.originals import contents, with_annotations
from hardsplit.formats.records.writer import json_list_bytes, jsonl_bytes
from hardsplit.store.outputs import write_outputs

logger = logging.getLogger(__name__)


class _Writer(NamedTuple):
    write: Callable[[Corpus], bytes]
    holds: set[str]  # in the words of `contents`


def _spacy_bytes(corpus: Corpus) -> bytes:
    from hardsplit.formats.spacy_docs.encoding import docbin_bytes

    return docbin_bytes(corpus)


_TAGGED = {"metadata", "spacing", "lemmas", "parts of speech", "morphological features"}
_PARSED = _TAGGED | {"the dependency parse"}
_NESTED = _TAGGED | {"lists and objects in the metadata", "cats", "kb_id"}
_NESTED |= {"that a text was not annotated"}
_WRITERS = {
    ".spacy": _Writer(_spacy_bytes, _PARSED | _NESTED | {"span groups", "the mentions' ids"}),
    ".conll": _Writer(columns_bytes, {"metadata"}),
    ".tsv": _Writer(columns_bytes, {"metadata"}),
    ".iob": _Writer(partial(columns_bytes, metadata=False), set()),
    ".conllu": _Writer(conllu_bytes, _PARSED),
    ".jsonl": _Writer(jsonl_bytes, _NESTED),
    ".json": _Writer(json_list_bytes, _NESTED),
}


def corpus_bytes(corpus: Corpus, path: Path) -> bytes:
    """The content of a file in the format of `path`'s extension."""
    if path.suffix.lower() not in _WRITERS:
        raise unknown_name("output extension", path.suffix, _WRITERS, where=str(path))
    return _WRITERS[path.suffix.lower()].write(with_annotations(corpus))


def write_corpus(corpus: Corpus, path: Path, *, inputs: Iterable[Path] = ()) -> None:
    """Write that file, but never over one of the `inputs` or a file of the user's."""
    write_outputs({path: corpus_bytes(corpus, path)}, inputs=inputs)
    report_losses(corpus, path.suffix.lower())


def report_losses(corpus: Corpus, suffix: str) -> None:
    """Say what a file with this extension cannot hold, and what spaCy's converter cannot read."""
    held = contents(corpus)
    if lost := sorted(held - _WRITERS[suffix].holds):
        logger.warning("The %s output does not hold: %s.", suffix, "; ".join(lost))
    if suffix == ".conll" and "metadata" in held:
        logger.warning("spaCy's converter cannot read the comments with metadata. It reads .iob.")
    words = (word for document in corpus for word in document.words)
    if suffix in (".conll", ".iob") and any(len(w.split()) != 1 for w in {*words, *corpus.labels}):
        logger.warning("spaCy's converter misreads tokens and labels with spaces. Write .spacy.")
    odd = [label for label in corpus.labels if not re.fullmatch("[A-Z_]+", label)]
    if suffix == ".conllu" and odd:
        logger.warning(
            "spaCy's converter reads only labels of capitals and underscores from CoNLL-U, not "
            "%s. Write .spacy for spaCy.",
            ", ".join(odd),
        )
