"""Write documents as a token and an IOB2 tag a line, or as CoNLL-U."""

from collections.abc import Iterator
from dataclasses import replace

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import encode_tags
from hardsplit.formats.columns import conllu
from hardsplit.formats.columns.layout import DOCUMENT_ID_KEYS, DOCUMENT_MARKER


def columns_bytes(corpus: Corpus) -> bytes:
    """A file with a token and its tag on each line."""
    has_markers = any(len(document.sentence_starts) > 1 for document in corpus)
    has_markers |= any(key in corpus.field_names for key in DOCUMENT_ID_KEYS)
    marker = "-DOCSTART-\tO\n\n" if has_markers else ""
    return "".join(
        marker + "\n".join(_lines(document, False)) + "\n" for document in corpus
    ).encode()


def conllu_bytes(corpus: Corpus) -> bytes:
    """A CoNLL-U file with the tags in MISC."""
    return "".join("# newdoc\n" + "\n".join(_lines(d, True)) + "\n" for d in corpus).encode()


def _lines(document: Document, as_conllu: bool) -> Iterator[str]:
    if any(map(DOCUMENT_MARKER.match, document.words)):
        message = "a token reads as a document marker. Write .jsonl or .spacy instead."
        raise HardsplitError(message, where=document.where)
    words = [word if word.isprintable() else _on_one_line(word) for word in document.words]
    tags = encode_tags(document.mentions, len(document))
    for name, value in document.fields().items():
        yield f"# {_on_one_line(name)} = {_on_one_line(value)}"
    # A blank line would cut a mention that crosses a sentence boundary in two.
    starts = tuple(s for s in document.sentence_starts if tags and not tags[s].startswith("I-"))
    for start, end in replace(document, sentence_starts=starts).sentences():
        if as_conllu:
            yield from conllu.token_lines(document, words, tags, start, end)
        else:
            yield from map("\t".join, zip(words[start:end], tags[start:end], strict=True))
        yield ""


def _on_one_line(text: str) -> str:
    return text.translate(dict.fromkeys(b"\t\n\r\0", " "))
