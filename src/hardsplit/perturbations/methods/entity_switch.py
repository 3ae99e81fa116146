"""Replace names with ones of another national origin (Agarwal et al. 2020; the blog)."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.perturbations.edits import Edit
from hardsplit.perturbations.switching import other_pools, person_pools
from hardsplit.perturbations.switching.names import NameFinder
from hardsplit.perturbations.switching.persons import own_names, switch_persons
from hardsplit.perturbations.switching.targets import (
    find_targets,
    mention_words,
    script_of_mentions,
)
from hardsplit.perturbations.switching.whole_names import Pool, replaceable, switch_whole_names
from hardsplit.registry import perturbation

_UNSPACED_NAMES = 2000
_COUNTRY_POOLS = {"place": other_pools.place_pool, "organisation": other_pools.organisation_pool}


@perturbation("entity-switch")
def entity_switch(
    corpus: Corpus,
    *,
    rng: np.random.Generator,
    origin: Sequence[str] = ("ID", "PH"),
    labels: Sequence[str] = (),
    lists: Sequence[str] = (),
    coherent: bool = True,
    home: str | None = None,
) -> Iterator[list[Edit]]:
    """Switch the persons, or the `labels` given, or those that have `lists` (LABEL:FILE).

    `home` is the corpus's own main origin, which audits compare each origin with.
    """
    if not origin:
        raise HardsplitError("origin is empty. Give a country, such as --set origin=ID.")
    kinds, files = find_targets(corpus, labels, lists)
    script = script_of_mentions(corpus, kinds)
    random = Random(int(rng.integers(2**63)))
    whole: dict[str, Pool] = {}
    people: dict[str, list[person_pools.NamePool]] = {}
    for label, kind in kinds.items():
        listed = other_pools.read_list(Path(files[label])) if label in files else None
        if kind == "person" and not listed:
            people[label] = [person_pools.country_pool(country, script) for country in origin]
        elif kind == "person" and listed and coherent:
            people[label] = [person_pools.listed_pool(listed)]
        elif listed:
            whole[label] = listed
        else:
            codes = map(person_pools.origin_code, origin)
            whole[label] = [name for code in codes for name in _COUNTRY_POOLS[kind](code, script)]
    genders = person_pools.known_genders() if "person" in kinds.values() else {}
    finders = {label: NameFinder(corpus, [label], genders) for label in kinds}

    def named(document: Document, label: str) -> Mapping[Mention, tuple[str, ...]]:
        own = [mention for mention in document.mentions if mention.label == label]
        if kinds[label] == "person":
            return own_names(document, finders[label].persons(document, own))
        words = {mention: document.words[mention.start : mention.end] for mention in own}
        is_listed = kinds[label] == "listed"
        return {m: ws for m, ws in words.items() if is_listed or finders[label].is_named(ws)}

    if script == "CJK":  # a name is one word, or a token for each character
        for label in [label for label in people if label not in files]:
            in_characters = all(len(word) == 1 for word in mention_words(corpus, [label]))
            whole[label] = _unspaced_names(people.pop(label), in_characters, random)
    if not coherent:  # the blog: any given name for any person
        for label, pools in people.items():
            whole[label] = [(name,) for pool in pools for name in pool.given("")]

    def edits(document: Document) -> list[Edit]:
        mentions = sorted(mention for label in whole for mention in named(document, label))
        mentions = replaceable(document, mentions)
        if not coherent:
            return [Edit(m.start, m.end, random.choice(whole[m.label])) for m in mentions]
        found = switch_whole_names(document, mentions, whole, random, corpus.lang)
        switched = {mention[:2] for mention in mentions}  # a span can have several labels
        for label, pools in people.items():
            if persons := {
                m: n for m, n in named(document, label).items() if m[:2] not in switched
            }:
                switched.update(mention[:2] for mention in persons)
                found += switch_persons(document, persons, pools, genders, random, corpus.lang)
        return found

    return map(edits, corpus)


def _unspaced_names(
    pools: Sequence[person_pools.NamePool], in_characters: bool, random: Random
) -> Pool:
    """Full names with the surname first."""
    names = [
        random.choice(pool.surnames) + random.choice(pool.given(""))
        for pool in pools
        for _ in range(_UNSPACED_NAMES)
    ]
    return [tuple(name) if in_characters else (name,) for name in names]
