"""Find the given names, surnames and initials in a person's mention."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

# A bare name stands alone and may be given name or surname; a titled one follows "Mr" or the like.
Role = Literal["given", "surname", "initial", "bare", "titled"]

MALE_TITLES = frozenset("mr mister sir lord herr señor monsieur king prince father uncle".split())
FEMALE_TITLES = frozenset(
    "mrs ms miss madam madame dame lady frau señora mme mlle queen princess aunt".split()
)
SURNAME_TITLES = frozenset("mr mrs ms miss dr prof herr frau".split())
TITLES = MALE_TITLES | FEMALE_TITLES
TITLES |= set("dr doctor prof professor rev fr st saint capt col gen lt sgt pope sheikh".split())
SUFFIXES = frozenset(
    "jr sr jnr snr ii iii iv vi vii viii ix xi xii xiii xiv xv xvi phd esq".split()
)
_PARTICLES = frozenset(
    "de del della dela der den di da das dos du la le van von ter ten zu".split()
)
_PARTICLES_OR_NAMES = frozenset("al el ben bin binti bint ibn abu of the y e".split())
JOINING_WORDS = _PARTICLES | _PARTICLES_OR_NAMES
_LETTERS = r"[^\s\d!-@\[-`{-~\u2010-\u2027·・]+"  # with combining marks, unlike \w
_PIECE = re.compile(rf"(?<!['’])(?:[OoDd]['’](?=\w\w))?{_LETTERS}(?:['’](?![sS]\b){_LETTERS})*")


class Part(NamedTuple):
    """One given name, surname or initial, and its place in the mention."""

    token: int  # in the mention
    start: int  # characters in the token
    end: int
    text: str
    role: Role


@lru_cache(maxsize=100_000)
def name_parts(words: Sequence[str]) -> tuple[Part, ...]:
    """The parts to switch. Titles, particles, suffixes and punctuation are none."""
    pieces = [
        Part(token, match.start(), match.end(), match[0], "given")
        for token, word in enumerate(words)
        for match in _PIECE.finditer(word)
        if any(map(str.isalpha, match[0]))
    ]
    while len(pieces) > 1 and pieces[-1].text.lower() in SUFFIXES:
        pieces.pop()
    first = 0
    while first < len(pieces) - 1 and pieces[first].text.lower() in TITLES:
        first += 1
    pieces = pieces[first:]
    particles = [i for i in range(len(pieces) - 1) if _is_particle(pieces, i, words)]
    names = [i for i, p in enumerate(pieces) if i not in particles and not _is_initial(p.text)]
    surnames = _surnames(pieces, names, particles, words)
    is_bare = surnames == list(range(len(names)))  # "Moreno", or "Ana M."
    is_bare &= not any(word.endswith(",") for word in words)

    def role(index: int) -> Role:
        if index not in names:
            return "initial"
        return "bare" if is_bare else "surname" if index in surnames else "given"

    return tuple(p._replace(role=role(i)) for i, p in enumerate(pieces) if i not in particles)


def _is_initial(text: str) -> bool:
    return len(text) == 1 and text.lower() != text.upper()


def _is_particle(pieces: Sequence[Part], index: int, words: Sequence[str]) -> bool:
    text = pieces[index].text
    if text.lower() in _PARTICLES_OR_NAMES:  # "al-Hassan" and "Omar bin Said", not "Al Moreno"
        is_lower = text.islower() and not pieces[-1].text.islower()
        return is_lower or (len(text) > 1 and (index > 0 or _is_hyphenated(pieces, index, words)))
    return text.lower() in _PARTICLES


def _is_hyphenated(pieces: Sequence[Part], index: int, words: Sequence[str]) -> bool:
    """Whether a hyphen joins this piece to the next."""
    left, right = pieces[index : index + 2]
    if left.token == right.token:
        return words[left.token][left.end : right.start] == "-"
    return tuple(words[left.token + 1 : right.token]) == ("-",)


def _surnames(
    pieces: Sequence[Part], names: list[int], particles: list[int], words: Sequence[str]
) -> list[int]:
    if not names:
        return []
    commas = [token for token, word in enumerate(words) if word.endswith(",")]
    if commas and commas[0] < pieces[-1].token:  # "Moreno, Ana"
        return [index for index in names if pieces[index].token <= commas[0]]
    first = min([names[-1], *particles])
    while first - 1 in names and _is_hyphenated(pieces, first - 1, words):
        first -= 1
    return [index for index in names if index >= first]
