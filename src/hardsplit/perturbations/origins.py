"""An entity switch taken apart by origin, so that origins can be compared."""

from collections.abc import Mapping
from dataclasses import replace

from hardsplit.core.corpus import Corpus
from hardsplit.core.labels import kind_of
from hardsplit.formats.language import stop_words
from hardsplit.perturbations.methods.entity_switch import entity_switch
from hardsplit.perturbations.switching.names import NameFinder
from hardsplit.perturbations.switching.person_pools import known_genders, main_origin, origin_code
from hardsplit.perturbations.switching.targets import (
    find_targets,
    script_of_mentions,
)
from hardsplit.registry import Method

_ENGLISH_STOP_WORDS = 0.15  # of the tokens, at least
NO_HOME = ""
NO_CLEAR_HOME = (
    "The corpus's names have no clear home country, so origins are not compared with one. "
    "To compare them, name it, as in --set home=TZ."
)


def origin_variants(method: Method, corpus: Corpus) -> tuple[dict[str, Method], str | None]:
    """A switch for each origin and for the corpus's own, and that one's code.

    If the corpus has no clear home, there are no switches, and the code is `NO_HOME`.
    """
    options = method.options
    if method.function is not entity_switch:
        return {}, None
    kinds, files = find_targets(corpus, options.get("labels", ()), options.get("lists", ()))
    if kinds.keys() == files.keys():
        return {}, None
    home = origin_code(options["home"]) if options.get("home") else _find_home(corpus, kinds)
    if home is None:
        return {}, NO_HOME
    codes = [*map(origin_code, options.get("origin", method.default("origin", ()))), home]
    return {code: replace(method, options={**options, "origin": (code,)}) for code in codes}, home


def _find_home(corpus: Corpus, kinds: Mapping[str, str]) -> str | None:
    labels = [label for label in corpus.labels if kinds.get(label, kind_of(label)) == "person"]
    finder = NameFinder(corpus, labels, known_genders())
    found = (finder.persons(d, [m for m in d.mentions if m.label in labels]) for d in corpus)
    words = [word for persons in found for names in persons.values() for word in names]
    # English is also the default, so the text must show it.
    english = stop_words("en")
    usual = sum(word.lower() in english for document in corpus for word in document.words)
    is_english = corpus.lang == "en" and usual > _ENGLISH_STOP_WORDS * int(corpus.lengths.sum())
    return main_origin(words, script_of_mentions(corpus, kinds), is_english=is_english)
