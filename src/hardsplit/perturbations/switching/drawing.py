"""Draw a name that is still free, and tell which script names are in."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeVar

Name = TypeVar("Name")
_QUICK_TRIES = 20


def draw(pool: Sequence[Name], is_free: Callable[[Name], bool], random: Random) -> Name | None:
    """A random free name, or None if there is none."""
    for _ in range(_QUICK_TRIES if pool else 0):
        if is_free(name := random.choice(pool)):
            return name
    free = list(filter(is_free, pool))
    return random.choice(free) if free else None


def main_script(texts: Iterable[str]) -> str:
    """The script that most letters are in, such as LATIN."""
    scripts: Counter[str] = Counter()
    for letter, count in Counter("".join(texts)).items():
        if letter.isalpha():
            script = unicodedata.name(letter, "?").split()[0]
            scripts["CJK" if script.startswith(("HIRAGANA", "KATAKANA")) else script] += count
    return scripts.most_common(1)[0][0] if scripts else "LATIN"
