"""Take the most common names of each country out of names-dataset."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any

from hardsplit.core.memory import without_collection
from hardsplit.perturbations.switching.drawing import main_script
from hardsplit.perturbations.switching.name_parts import TITLES

POOL_SIZE = 300  # for each country, script and kind of name
_CLEAR_GENDER = 0.8
_NOT_NAMES = TITLES | set(
    """
    abd abg aja ate awg baby bang bhai boss boy bro bsc bunda cak cfa cik con cut del doank dos
    engr girl haji hajj hajjah heart hjh ibu inday ing itz jnr junior kak kuya love lovely mama
    mas mbak mhd mis moch mohd mst muh muhd pak papa raden senior shri smt snr sri srt sweety
    teuku the uab van von warung
    """.split()
)


@without_collection()
def extract_names() -> dict[str, Any]:
    """Takes ten seconds and a gigabyte, hence the cache."""
    from names_dataset import NameDataset

    pools: dict[str, dict[str, dict[str, list[str]]]] = {}
    best_rank: dict[tuple[str, bool], int] = {}
    genders = {}
    for is_given in (False, True):
        dataset = NameDataset(load_first_names=is_given, load_last_names=not is_given)
        entries = dataset.first_names if is_given else dataset.last_names
        ranked = sorted(
            (rank, name, country)
            for name, entry in entries.items()
            for country, rank in entry["rank"].items()
            if rank <= 5 * POOL_SIZE
        )
        for rank, name, country in ranked:
            best_rank.setdefault((name, is_given), rank)
            kind = _gender(entries[name]["gender"]) if is_given else "surname"
            if is_given and rank < 3 * best_rank.get((name, False), rank):
                genders[name.casefold()] = kind
            if kind and (script := _script_of_name(name)):
                pool = pools.setdefault(country, {}).setdefault(script, {}).setdefault(kind, [])
                if len(pool) < POOL_SIZE:
                    pool.append(name)
        del dataset, entries
    return {"pools": pools, "genders": genders}


def _gender(shares: Mapping[str, float]) -> str:
    return next((gender for gender, share in shares.items() if share >= _CLEAR_GENDER), "")


@cache
def _script_of_name(name: str) -> str | None:
    """None for initials, titles, several words and mixed scripts."""
    scripts = {*map(_script_of_character, name)} - {""}
    if len(scripts) > 1 or None in scripts:
        return None
    script = scripts.pop() if scripts else "LATIN"
    if script in ("CJK", "HANGUL"):
        return script
    plain = unicodedata.normalize("NFKD", name.casefold())
    has_vowel = script != "LATIN" or re.search("[aeiouyıøæə]", plain)
    return script if len(name) > 2 and has_vowel and plain not in _NOT_NAMES else None


@cache
def _script_of_character(character: str) -> str | None:
    """Empty for a mark, which goes with any script. None for what is no part of a word."""
    kind = unicodedata.category(character)[0]
    return main_script(character) if kind == "L" else "" if kind == "M" else None
