"""Lower case and capitals by a language's own rules."""

import unicodedata

_DOTLESS = ("tr", "tur", "az", "aze", "crh", "gag")  # I pairs with ı, and İ with i
_TONOS = "\u0301"  # Greek capitals drop it


def lower(text: str, lang: str) -> str:
    """The text in lower case."""
    return (text.replace("I", "ı") if lang in _DOTLESS else text).replace("İ", "i").lower()


def upper(text: str, lang: str) -> str:
    """The text in capitals."""
    if lang == "el":
        letters = unicodedata.normalize("NFD", text.upper())
        return unicodedata.normalize("NFC", letters.replace(_TONOS, ""))
    return (text.replace("i", "İ") if lang in _DOTLESS else text).upper()


def in_case_of(old: str, new: str, lang: str) -> str:
    """`new`, in lower case or capitals if `old` is."""
    if old.islower():
        return lower(new, lang)
    return upper(new, lang) if old.isupper() and len(old) > 1 else new
