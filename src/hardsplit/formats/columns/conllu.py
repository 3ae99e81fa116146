"""What CoNLL-U's ten columns add to a column file: tags in MISC, spacing and annotations."""

from collections.abc import Iterator, Sequence
from sys import intern

from hardsplit.core.document import Document
from hardsplit.core.tags import is_tag, parse_tag

_ATTRIBUTE_COLUMNS = {"LEMMA": 2, "POS": 3, "TAG": 4, "MORPH": 5}
_MISC = 9
_TAG_KEYS = {"name", "ner", "ne", "ner_tag", "nertag", "tag", "bio", "iob", "label", "entity"}
_FREE_TEXT_KEYS = ("gloss", "translit", "correct", "form", "lemma", "seg", "root")
_UNIVERSAL_POS = frozenset(
    """
    ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X SPACE
    """.split()
)


def read_tags(columns: Sequence[Sequence[str]]) -> list[str]:
    """Each token's tag, from MISC."""
    return [_tag_in_misc(misc) for misc in columns[_MISC]]


def _tag_in_misc(misc: str) -> str:
    entries = [entry.rpartition("=") for entry in misc.split("|")]
    for key, _, value in entries:
        if key.lower() in _TAG_KEYS and value != "_":
            return value if is_tag(value) or not value.isalpha() else f"I-{value}"
    for key, _, value in entries:
        if parse_tag(value) and not any(word in key.lower() for word in _FREE_TEXT_KEYS):
            return value
    return "O"


def read_spaces(columns: Sequence[Sequence[str]]) -> bytes:
    """Whether a space follows each token."""
    return bytes("spaceafter=no" not in misc.lower() for misc in columns[_MISC])


def read_attributes(columns: Sequence[Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """The lemmas, parts of speech and features, as far as the columns have any."""
    attributes = {}
    for name, column in _ATTRIBUTE_COLUMNS.items():
        values = tuple("" if cell == "_" else intern(cell) for cell in columns[column])
        if name == "POS":  # spaCy accepts no others
            values = tuple(value if value in _UNIVERSAL_POS else "" for value in values)
        if any(values):
            attributes[name] = values
    return attributes


def token_lines(
    document: Document, words: Sequence[str], tags: Sequence[str], start: int, end: int
) -> Iterator[str]:
    """The lines of one sentence, which runs from token `start` up to `end`."""
    spaces = document.trailing_spaces()
    for position in range(start, end):
        cells = [str(position - start + 1), words[position], *"_" * 8]
        for name, column in _ATTRIBUTE_COLUMNS.items():
            if name in document.attributes:
                cells[column] = " ".join(document.attributes[name][position].split()) or "_"
        cells[_MISC] = f"NER={tags[position]}" + ("" if spaces[position] else "|SpaceAfter=No")
        yield "\t".join(cells)
