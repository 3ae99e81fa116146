"""The most common given names and surnames of each country, from names-dataset."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.perturbations.switching import written_names
from hardsplit.perturbations.switching.countries import country_code
from hardsplit.perturbations.switching.extraction import extract_names
from hardsplit.perturbations.switching.name_parts import name_parts
from hardsplit.store.cache import cached_extract

_SMALLEST_POOL = 20
_CLEAR_HOME, _ENGLISH_HOME = 0.25, 0.15  # of the name words
_WORLDWIDE = ("US", "GB", "CA")  # their names fill the news in any language


@dataclass(frozen=True)
class NamePool:
    """The given names and surnames to draw from."""

    male: Sequence[str]
    female: Sequence[str]
    surnames: Sequence[str]
    either: Sequence[str] = ()

    @cached_property
    def _all_given(self) -> list[str]:
        return [*self.male, *self.female, *self.either]

    def given(self, gender: str) -> Sequence[str]:
        """The given names for "M" or "F", or else all of them."""
        return {"M": self.male, "F": self.female}.get(gender) or self._all_given


def country_pool(origin: str, script: str) -> NamePool:
    """A country's commonest names in one script."""
    pools = _extract()["pools"]
    code = country_code(origin, pools)
    lists = pools[code].get(script, {})
    if min(len(lists.get(kind, ())) for kind in ("M", "F", "surname")) < _SMALLEST_POOL:
        raise UnsuitableCorpusError(
            f"there are too few names from {code} in the corpus's script ({script.title()}). "
            "Choose another origin, or bring your own names with --set lists=LABEL:FILE."
        )
    return NamePool(lists["M"], lists["F"], lists["surname"])


def listed_pool(names: Iterable[tuple[str, ...]]) -> NamePool:
    """A pool from the user's full names. A single word serves as given name and surname."""
    parts = [part for name in names for part in name_parts(name) if part.role != "initial"]
    given = sorted({part.text for part in parts if part.role in ("given", "bare")})
    surnames = sorted({part.text for part in parts if part.role != "given"})
    genders = [known_genders().get(name.casefold()) for name in given]
    male, female, either = (
        [name for name, gender in zip(given, genders, strict=True) if (gender or "") == wanted]
        for wanted in ("M", "F", "")
    )
    return NamePool(male, female, surnames, either)


def known_genders() -> Mapping[str, str]:
    """For lower-cased common given names: "M", "F", or "" where the name does not show it."""
    genders: Mapping[str, str] = _extract()["genders"]
    return genders


def origin_code(origin: str) -> str:
    """The two-letter code of a country that has names."""
    return country_code(origin, _extract()["pools"])


def main_origin(name_words: Collection[str], script: str, *, is_english: bool) -> str | None:
    """The country whose common names cover most of these, if they cover enough of them."""
    words = [word.title() for word in name_words if len(word) > 1 and word.isalpha()]
    counts, pools = Counter(words), _extract()["pools"]

    def coverage(code: str) -> int:
        names = {name for kind in pools[code].get(script, {}).values() for name in kind}
        return sum(counts[name] for name in names)

    best: str = max(["US", *sorted(pools)], key=coverage)
    if best in _WORLDWIDE:
        return best if is_english and coverage(best) > _ENGLISH_HOME * len(words) else None
    return best if coverage(best) > _CLEAR_HOME * len(words) else None


@cache
def _extract() -> Any:
    extract = cached_extract("person-names-1", "names-dataset", extract_names)
    extract["pools"] |= written_names.POOLS
    return extract
