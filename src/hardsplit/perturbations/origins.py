"""An entity switch taken apart by origin, so that origins can be compared."""

from dataclasses import replace

from hardsplit.core.corpus import Corpus
from hardsplit.core.labels import kind_of
from hardsplit.perturbations.methods.entity_switch import entity_switch
from hardsplit.perturbations.switching.person_pools import main_origin, origin_code
from hardsplit.perturbations.switching.targets import (
    find_targets,
    mention_words,
    script_of_mentions,
)
from hardsplit.registry import Method


def origin_variants(method: Method, corpus: Corpus) -> tuple[dict[str, Method], str | None]:
    """A switch for each origin and for the corpus's own, and that one's code."""
    options = method.options
    if method.function is not entity_switch:
        return {}, None
    kinds, files = find_targets(corpus, options.get("labels", ()), options.get("lists", ()))
    if kinds.keys() == files.keys():
        return {}, None
    if options.get("home"):
        home = origin_code(options["home"])
    else:
        persons = [label for label in corpus.labels if kinds.get(label, kind_of(label)) == "person"]
        home = main_origin(list(mention_words(corpus, persons)), script_of_mentions(corpus, kinds))
    codes = [*map(origin_code, options.get("origin", method.default("origin", ()))), home]
    return {code: replace(method, options={**options, "origin": (code,)}) for code in codes}, home
