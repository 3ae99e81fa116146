"""What CoNLL-U's ten columns add to a column file: tags in MISC, spacing and annotations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from typing import NamedTuple

from hardsplit.core.corpus import Original
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.core.tags import is_tag

Row = Sequence[str]

_ATTRIBUTE_COLUMNS = {"LEMMA": 2, "POS": 3, "TAG": 4, "MORPH": 5}
_FORM, _HEAD, _DEP, _DEPS, MISC = 1, 6, 7, 8, 9
_NER_KEYS = ("ner", "ne", "name", "ner_tag", "nertag")
_LIKELY_KEYS = (*_NER_KEYS, "", "tag", "bio", "iob", "label", "entity")
_NOT_GOLD_KEYS = re.compile("gloss|translit|correct|form|lemma|seg|root|lid|chunk|pred|model")
_OPENING_TAG = re.compile(r"[BIUS][-_][^\W\d].*")
_NAMETAG = re.compile(r"(?![BIESLU]-)[^-]+_\d+(-[^-]+_\d+)*")  # each mention's type and number
_ESCAPES = {"%": "%25", "|": "%7C", "=": "%3D"}
_ESCAPING = str.maketrans(_ESCAPES)
UNIVERSAL_POS = frozenset(
    """
    ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X SPACE
    """.split()
)


class Tokens(NamedTuple):
    """A sentence's tokens as its text has them, and the token that each word lies in."""

    rows: list[Row]
    spaces: bytes
    of_word: list[int]


def _entries(misc: str) -> Iterator[tuple[str, str]]:
    for entry in misc.split("|"):
        key, equals, value = entry.partition("=")
        yield (key.lower(), value) if equals else ("", key)


def find_tag_keys(cells: Sequence[str], chosen: str | None, where: str) -> tuple[str, ...]:
    """The key in MISC that holds the tags. If these cells have no mention, the usual keys."""
    keys = {
        key
        for misc in set(cells)
        for key, value in _entries(misc)
        if (_OPENING_TAG.fullmatch(value) and not _NOT_GOLD_KEYS.search(key))
        or (key in _LIKELY_KEYS and value == "O")
        or (key == "ne" and _NAMETAG.fullmatch(value))
    }
    if chosen is not None:
        if keys and not any(key == chosen.lower() for m in cells for key, _ in _entries(m)):
            raise unknown_name("key in MISC", chosen, keys, where=where)
        return (chosen.lower(),)
    found = keys.intersection(_NER_KEYS) or keys.intersection(_LIKELY_KEYS) or keys
    if len(found) > 1:
        message = f"in MISC, {' and '.join(sorted(found))} hold tags. Choose one with --spans-key."
        raise HardsplitError(message, where=where)
    return tuple(found) or _NER_KEYS


def read_tags(cells: Iterable[str], keys: Sequence[str]) -> list[str | None]:
    """Each word's value under one of those keys in MISC."""
    return [
        next(
            (v for key, v in _entries(misc) if key in keys and v != "_" and (key or is_tag(v))),
            None,
        )
        for misc in cells
    ]


def nametag_mentions(tags: Sequence[str | None]) -> list[Mention] | None:
    """The mentions, if the tags are NameTag's, such as PER_1."""
    if not all(_NAMETAG.fullmatch(tag) for tag in tags if tag not in (None, "O")):
        return None
    found: dict[str, Mention] = {}
    for position, tag in enumerate(tags):
        for name in tag.split("-") if tag and tag != "O" else ():
            earlier = found.get(name, Mention(position, 0, name.rpartition("_")[0]))
            found[name] = earlier._replace(end=position + 1)
    return list(found.values())


def unescape(label: str) -> str:
    """A label as it was before it was written into MISC."""
    for character, code in reversed(_ESCAPES.items()):
        label = label.replace(code, character)
    return label


def read_tokens(words: Sequence[Row], ranges: Iterable[Row]) -> Tokens:
    """A multiword token stays whole where its words do not spell it, as in "du" for "de le"."""
    spaces = [_has_space(row) for row in words]
    rows: list[Row | None] = list(words)
    for whole in ranges:
        first, end = range_of(whole, words)
        spaces[first:end] = [False] * (end - first - 1) + [_has_space(whole)]
        if "".join(row[_FORM] for row in words[first:end]) != whole[_FORM]:
            spaces[first] = spaces[end - 1]
            rows[first:end] = [_merged(whole, words[first:end]), *[None] * (end - first - 1)]
    kept, of_word = [], []
    for row in rows:
        kept += [] if row is None else [row]
        of_word.append(len(kept) - 1)
    return Tokens(kept, bytes(s for s, row in zip(spaces, rows, strict=True) if row), of_word)


def range_of(whole: Row, words: Sequence[Row]) -> tuple[int, int]:
    """Where the words of a multiword token start and end."""
    numbers = [row[0] for row in words]
    first, _, last = whole[0].partition("-")
    if first not in numbers or last not in numbers[numbers.index(first) :]:
        raise HardsplitError(f"the multiword token {whole[0]} lacks its words. Add them.")
    return numbers.index(first), numbers.index(last, numbers.index(first)) + 1


def _has_space(row: Row) -> bool:
    return "spaceafter=no" not in row[MISC].lower()


def _merged(whole: Row, words: Sequence[Row]) -> Row:
    """The token takes the annotations of its first word whose head lies outside it."""
    numbers = [row[0] for row in words]
    main = next((row for row in words if row[_HEAD] not in numbers), words[0])
    return [main[0], whole[_FORM], *main[2:]]


def read_attributes(rows: Sequence[Row]) -> dict[str, tuple[str, ...]]:
    """The lemmas, parts of speech and features, as far as the columns have any."""
    attributes = {}
    for name, column in _ATTRIBUTE_COLUMNS.items():
        values = tuple(["" if row[column] == "_" else intern(row[column]) for row in rows])
        if name == "POS":  # spaCy accepts no others
            values = tuple(value if value in UNIVERSAL_POS else "" for value in values)
        if any(values):
            attributes[name] = values
    return attributes


def read_rest(all_rows: Sequence[Row], words: Sequence[Row], tokens: Tokens) -> Original:
    """The parse, and in words what else only the lines hold."""
    token_of = {row[0]: token for row, token in zip(words, tokens.of_word, strict=True)}
    heads = [token_of.get(row[_HEAD], token) for token, row in enumerate(tokens.rows)]
    relations = ("ROOT" if row[_DEP] == "root" else row[_DEP] for row in tokens.rows)
    is_parsed = all(row[_HEAD] != "_" and row[_DEP] != "_" for row in words)
    is_tree = is_parsed and _is_tree(heads)
    parse = {"HEAD": tuple(h - i for i, h in enumerate(heads)), "DEP": tuple(relations)}
    keys = {key for row in words for key, value in _entries(row[MISC]) if not is_tag(value)}
    rest = {
        "multiword tokens and empty nodes": len(all_rows) > len(words),
        "an unfinished parse": not is_tree and any(row[_HEAD] != "_" for row in words),
        "enhanced dependencies": any(row[_DEPS] != "_" for row in words),
        "other entries of MISC": keys - {"", "spaceafter", *_NER_KEYS},
        "parts of speech outside the universal set": any(
            row[3] != "_" and row[3] not in UNIVERSAL_POS for row in words
        ),
    }
    return Original(
        attributes=parse if is_tree else {}, rest=tuple(name for name in rest if rest[name])
    )


def _is_tree(heads: list[int]) -> bool:
    """Whether each token's heads lead to a root. spaCy cannot walk a circle."""
    above = heads
    for _ in range(len(heads).bit_length()):
        above = [above[head] for head in above]
    return all(heads[root] == root for root in above)


def token_lines(
    document: Document, words: Sequence[str], tags: Sequence[str], spaces: bytes
) -> Iterator[list[str]]:
    """The lines of each sentence. spaCy's converter reads the key NE."""
    attributes = document.attributes
    for start, end in document.sentences():
        lines = []
        for position in range(start, end):
            cells = [str(position - start + 1), words[position], *"_" * 8]
            for name, column in _ATTRIBUTE_COLUMNS.items():
                if name in attributes:
                    value = " ".join(attributes[name][position].split())
                    cells[column] = (as_features(value) if name == "MORPH" else value) or "_"
            if "DEP" in attributes and (relation := attributes["DEP"][position]):
                head = position + (attributes["HEAD"][position] if "HEAD" in attributes else 0)
                is_root = head == position or not start <= head < end
                cells[_HEAD] = "0" if is_root else str(head - start + 1)
                cells[_DEP] = "root" if relation == "ROOT" else relation
            tag = tags[position].translate(_ESCAPING)
            cells[MISC] = f"NE={tag}" + ("" if spaces[position] else "|SpaceAfter=No")
            lines.append("\t".join(cells))
        yield lines


def as_features(text: str) -> str:
    """Morphological features as Key=Value pairs. spaCy cannot load a bare value."""
    pairs = (entry.partition("=") for entry in text.split("|") if entry not in ("", "_"))
    return "|".join(f"{key}={value.replace('=', ':') or 'Yes'}" for key, _, value in pairs)
