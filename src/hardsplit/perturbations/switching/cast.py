"""The people of one document, and the names that they get."""

from collections.abc import Mapping, Sequence
from random import Random
from string import ascii_uppercase

from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.perturbations.switching.drawing import draw
from hardsplit.perturbations.switching.name_parts import Part
from hardsplit.perturbations.switching.person_pools import NamePool

_DOUBLE_NAME_TRIES = 100


class Cast:
    """One document's names. Different names get different ones, so two people never merge."""

    def __init__(
        self,
        mentions: Sequence[Sequence[Part]],
        pools: Sequence[NamePool],
        genders: Mapping[str, str],
        random: Random,
        where: str,
    ) -> None:
        self._pools, self._genders, self._random, self._where = pools, genders, random, where
        parts = [part for mention in mentions for part in mention]
        self._roles = {(part.role, part.text.casefold()) for part in parts}
        self._taken = {text for _, text in self._roles}
        self._initials = {text for role, text in self._roles if role == "initial"}
        self._names: dict[tuple[str, str], str] = {}
        self._origins: dict[tuple[str, str], NamePool] = {}
        self._letters: dict[str, str] = {}  # old first letters of given names to new ones
        self._used_letters: set[str] = set()

    def replacement(self, part: Part) -> str:
        """The new text of a part that has been introduced."""
        return self._names[self._key(part)]

    def introduce(self, parts: Sequence[Part], title_gender: str) -> None:
        """Draw names for those parts of one mention that have none yet."""
        keys = [self._key(part) for part in parts]
        known = [self._origins[key] for key in reversed(keys) if key in self._origins]
        pool = known[0] if known else self._random.choice(self._pools)
        given = (self._genders.get(text, "") for role, text in keys if role == "given")
        gender = title_gender or next(filter(None, given), "")
        for key in keys:
            if key in self._names:
                continue
            role, text = key
            if role == "initial":
                self._names[key] = self._draw_initial(text, pool)
            else:
                names = pool.surnames if role == "surname" else pool.given(gender)
                self._names[key] = self._draw_name(names, text[0] if role == "given" else None)
                self._origins[key] = pool

    def _key(self, part: Part) -> tuple[str, str]:
        text = part.text.casefold()
        if part.role not in ("bare", "titled"):
            return part.role, text
        for role in ("surname", "given"):
            if (role, text) in self._roles:
                return role, text
        is_given = text in self._genders and ("titled", text) not in self._roles
        return "given" if is_given else "surname", text

    def _draw_name(self, names: Sequence[str], old_letter: str | None) -> str:
        """Where a document has initials, they must still point to the same given names."""

        def is_free(name: str) -> bool:
            return name.casefold() not in self._taken

        def keeps_initials(name: str) -> bool:
            if old_letter in self._letters:
                return name[0] == self._letters[old_letter]
            if old_letter in self._initials:
                return name[0] not in self._used_letters
            return name[0] not in self._letters.values()

        name = None
        if old_letter and self._initials:
            name = draw(names, lambda name: is_free(name) and keeps_initials(name), self._random)
        name = name or draw(names, is_free, self._random)
        if name is None and len(names) > 1:  # a crowd: go on with double names
            pairs = ("-".join(self._random.sample(names, 2)) for _ in range(_DOUBLE_NAME_TRIES))
            name = next(filter(is_free, pairs), None)
        if name is None:
            raise UnsuitableCorpusError(
                f"this document has more people than the {len(names)} names to switch to. Add "
                "origins or names, or break the document into parts.",
                where=self._where,
            )
        self._taken.add(name.casefold())
        if old_letter:
            self._used_letters.add(name[0])
            if old_letter in self._initials:
                self._letters.setdefault(old_letter, name[0])
        return name

    def _draw_initial(self, old: str, pool: NamePool) -> str:
        if old not in self._letters:
            letters = sorted({name[0] for name in pool.given("")})
            letters += ascii_uppercase if old.isascii() else ""
            unused = set(letters) - self._used_letters or set(letters) - {*self._letters.values()}
            self._letters[old] = self._random.choice(sorted(unused - {old.upper()}) or letters)
            self._used_letters.add(self._letters[old])
        return self._letters[old]
