"""Give each person in a document a new identity (after Agarwal et al. 2020)."""

from collections.abc import Mapping, Sequence
from random import Random

from hardsplit.core.document import Document, Mention
from hardsplit.core.overlaps import inner_tokens
from hardsplit.perturbations.casing import in_case_of
from hardsplit.perturbations.edits import Edit
from hardsplit.perturbations.switching.cast import Cast
from hardsplit.perturbations.switching.name_parts import (
    FEMALE_TITLES,
    MALE_TITLES,
    SURNAME_TITLES,
    Part,
    name_parts,
)
from hardsplit.perturbations.switching.person_pools import NamePool


def own_names(
    document: Document, mentions: Mapping[Mention, tuple[str, ...]]
) -> dict[Mention, tuple[str, ...]]:
    """Blank the words of the mentions inside each, as in [Anne of [Kellynch|LOC]|PER]."""
    inner = inner_tokens(document.mentions)
    blanked = {
        m: tuple("" if i in inner.get(m, ()) else name for i, name in enumerate(names, m.start))
        for m, names in mentions.items()
    }
    return {mention: names for mention, names in blanked.items() if any(names)}


def switch_persons(
    document: Document,
    mentions: Mapping[Mention, tuple[str, ...]],
    pools: Sequence[NamePool],
    genders: Mapping[str, str],
    random: Random,
    lang: str,
) -> list[Edit]:
    """Each mention comes with its words, those that are not names left blank.

    `genders` has "M", "F" or "" for each known given name, in lower case.
    """
    parsed = [(mention, _parts(document, mention, names)) for mention, names in mentions.items()]
    cast = Cast([parts for _, parts in parsed], pools, genders, random, document.where)
    # Full names go first, so that shorter mentions follow them.
    for mention, parts in sorted(parsed, key=lambda item: -sum(p.role == "given" for p in item[1])):
        cast.introduce(parts, _gender_of_titles(_titles(document, mention)))
    edits = []
    for mention, parts in parsed:
        words = list(document.words[mention.start : mention.end])
        for part in reversed(parts):
            word, new = words[part.token], in_case_of(part.text, cast.replacement(part), lang)
            words[part.token] = word[: part.start] + new + word[part.end :]
        places = sorted({mention.start + part.token for part in parts})
        edits += [Edit(place, place + 1, [words[place - mention.start]]) for place in places]
    return edits


def _parts(document: Document, mention: Mention, names: tuple[str, ...]) -> Sequence[Part]:
    parts = name_parts(names)
    if parts and parts[0].role == "bare" and _titles(document, mention) & SURNAME_TITLES:
        return [part._replace(role="titled") for part in parts]
    return parts


def _titles(document: Document, mention: Mention) -> set[str]:
    """The words that could be a title: the mention's first, and the one before it."""
    before = [w for w in document.words[max(0, mention.start - 2) : mention.start] if w != "."]
    first = document.words[mention.start : min(mention.start + 1, mention.end - 1)]
    return {word.lower().rstrip(".") for word in (*before[-1:], *first)}


def _gender_of_titles(titles: set[str]) -> str:
    return "M" if titles & MALE_TITLES else "F" if titles & FEMALE_TITLES else ""
