"""The CRF's features: word, shape and affixes in a window, and evidence from the whole document."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from spacy.lang.lex_attrs import word_shape

_EDGE = "<edge>"
_DOCUMENT_FEATURES = 8


class _Word(NamedTuple):
    """What a word tells the token at each offset. Bytes spare crfsuite an encoding step."""

    name_like: bool
    lower: bytes
    shape: bytes
    own: list[bytes]
    as_previous: list[bytes]
    as_next: list[bytes]
    as_second_previous: list[bytes]
    as_second_next: list[bytes]


@lru_cache(maxsize=50_000)
def _describe(text: str) -> _Word:
    lower = "".join("0" if char.isdigit() else char for char in text.lower())
    shape = word_shape(text)
    brief = "".join(char for char, _ in groupby(shape))
    own = ["bias", f"w={lower}", f"s={shape}"]
    # Lower-case words and numbers are most tokens and few mentions, so they get fewer features.
    name_like = not text.islower() and any(map(str.isalpha, text))
    if name_like:
        own.append(f"t={text}")
    if not text.islower():
        own += [f"p{n}={lower[:n]}" for n in (2, 3, 4) if len(lower) > n]
        own += [f"x{n}={lower[-n:]}" for n in (1, 2, 3, 4) if len(lower) > n]
    elif len(lower) > 3:
        own.append(f"x3={lower[-3:]}")
    around = [[f"{at}w={lower}", f"{at}s={brief}"] for at in ("-1", "+1", "-2", "+2")]
    lists = [[name.encode(errors="replace") for name in names] for names in (own, *around)]
    return _Word(name_like, lower.encode(errors="replace"), brief.encode(errors="replace"), *lists)


def token_features(texts: list[str]) -> list[list[bytes]]:
    """The names of each token's features. Sentence starts are not used: new text has none."""
    words = [_describe(text) for text in (_EDGE, _EDGE, *texts, _EDGE, _EDGE)]
    windows = list(zip(words, words[1:], words[2:], words[3:], words[4:], strict=False))
    # The shapes and neighbours of a word's first occurrences tell on all of its occurrences.
    elsewhere: dict[bytes, dict[bytes, None]] = {}
    for text, (_, b, word, d, _) in zip(texts, windows, strict=True):
        seen = elsewhere.setdefault(word.lower, {})
        if len(seen) < _DOCUMENT_FEATURES:
            seen[b"ds=" + word.shape] = None
            if text[0].isupper():
                seen[b"d-=" + b.lower] = seen[b"d+=" + d.lower] = None
    features = []
    for a, b, word, d, e in windows:
        names = word.own + b.as_previous + d.as_next
        names.append(b"sss=%b %b %b" % (b.shape, word.shape, d.shape))
        if word.name_like:
            names += a.as_second_previous + e.as_second_next
            names += elsewhere[word.lower]
            names += (
                b"ww-=%b %b" % (b.lower, word.lower),
                b"ww+=%b %b" % (word.lower, d.lower),
                b"ws-=%b %b" % (b.lower, word.shape),
                b"ws+=%b %b" % (word.shape, d.lower),
                b"ss-=%b %b %b" % (a.shape, b.shape, word.shape),
                b"ss+=%b %b %b" % (word.shape, d.shape, e.shape),
            )
        features.append(names)
    return features
