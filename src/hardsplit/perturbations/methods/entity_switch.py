"""Replace names with ones of another national origin (Agarwal et al. 2020; the blog)."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.perturbations.edits import Edit
from hardsplit.perturbations.switching import other_pools, person_pools
from hardsplit.perturbations.switching.persons import switch_persons
from hardsplit.perturbations.switching.targets import find_targets, script_of_mentions
from hardsplit.perturbations.switching.whole_names import Pool, switch_whole_names
from hardsplit.registry import perturbation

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
    if not coherent:  # the blog: any given name for any person
        for label, pools in people.items():
            whole[label] = [(name,) for pool in pools for name in pool.given("")]
        return ([_any_name(m, whole, random) for m in _of(d, whole)] for d in corpus)

    def edits(document: Document) -> list[Edit]:
        found = switch_whole_names(document, _of(document, whole), whole, random)
        for label, pools in people.items():
            if mentions := _of(document, [label]):
                genders = person_pools.known_genders()
                found += switch_persons(document, mentions, pools, genders, random)
        return found

    return map(edits, corpus)


def _of(document: Document, labels: Container[str]) -> list[Mention]:
    return [mention for mention in document.mentions if mention.label in labels]


def _any_name(mention: Mention, pools: dict[str, Pool], random: Random) -> Edit:
    return Edit(mention.start, mention.end, random.choice(pools[mention.label]))
