"""Write documents as a token and an IOB2 tag a line, or as CoNLL-U."""

from collections.abc import Iterator
from dataclasses import replace

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.overlaps import first_overlap
from hardsplit.core.tags import encode_tags
from hardsplit.formats.columns import conllu
from hardsplit.formats.columns.layout import DOCUMENT_ID_KEYS, DOCUMENT_MARKER

_MARKER = "-DOCSTART- -X- O O\n\n"  # the only spelling that spaCy's converter knows


def columns_bytes(corpus: Corpus, *, metadata: bool = True) -> bytes:
    """A file with a token and its tag on each line, and perhaps comments with the metadata."""
    has_markers = any(len(document.sentence_starts) > 1 for document in corpus)
    has_markers |= any(key in corpus.field_names for key in DOCUMENT_ID_KEYS)
    lines = (_lines(document, as_conllu=False, metadata=metadata) for document in corpus)
    return "".join(_MARKER * has_markers + "\n".join(own) + "\n" for own in lines).encode()


def conllu_bytes(corpus: Corpus) -> bytes:
    """A CoNLL-U file with the tags in MISC."""
    lines = (_lines(document, as_conllu=True, metadata=True) for document in corpus)
    return "".join("# newdoc\n" + "\n".join(own) + "\n" for own in lines).encode()


def _lines(document: Document, *, as_conllu: bool, metadata: bool) -> Iterator[str]:
    if any(map(DOCUMENT_MARKER.match, document.words)):
        message = "a token reads as a document marker. Write .jsonl or .spacy instead."
        raise HardsplitError(message, where=document.where)
    if clash := first_overlap(document.mentions):
        first, second = map(document.surface, clash)
        raise HardsplitError(
            f'"{first}" and "{second}" overlap, and a column of tags cannot hold both. Write '
            ".spacy or .jsonl, or keep only the longest mentions with --overlaps longest.",
            where=document.where,
        )
    words = [word if word.isprintable() else _on_one_line(word) for word in document.words]
    tags = encode_tags(document.mentions, len(document))
    for name, value in document.fields().items() if metadata else ():
        yield f"# {_on_one_line(name)} = {_on_one_line(value)}"
    # A blank line would cut a mention that crosses a sentence boundary in two.
    starts = tuple(s for s in document.sentence_starts if tags and not tags[s].startswith("I-"))
    document = replace(document, sentence_starts=starts)
    if as_conllu:
        sentences = conllu.token_lines(document, words, tags, document.trailing_spaces())
    else:
        rows = [*map("\t".join, zip(words, tags, strict=True))]
        sentences = (rows[start:end] for start, end in document.sentences())
    for lines in sentences:
        yield from (*lines, "")


def _on_one_line(text: str) -> str:
    return text.translate(dict.fromkeys(b"\t\n\r\0", " "))
