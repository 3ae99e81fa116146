"""Switch mentions whole: one name keeps one replacement in a document, and two never share one."""

from collections.abc import Mapping, Sequence
from random import Random

from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.overlaps import inner_tokens
from hardsplit.perturbations.casing import in_case_of
from hardsplit.perturbations.edits import Edit
from hardsplit.perturbations.switching.drawing import draw

Pool = Sequence[tuple[str, ...]]


def replaceable(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """Those that hold or cross no other, and one for each span. The outer ones change with them."""
    outer = inner_tokens(document.mentions)
    return list({m[:2]: m for m in mentions if m not in outer}.values())


def switch_whole_names(
    document: Document,
    mentions: Sequence[Mention],
    pools: Mapping[str, Pool],
    random: Random,
    lang: str,
    *,
    keep_rest: bool = False,
) -> list[Edit]:
    """With `keep_rest`, names for which the pool has run out stay; otherwise that is an error."""
    if not mentions:
        return []
    taken = {document.surface(mention).casefold() for mention in document.mentions}
    chosen: dict[tuple[str, str], tuple[str, ...] | None] = {}
    edits = []
    for mention in mentions:
        old = document.surface(mention)
        key = old.casefold(), mention.label
        if key not in chosen:
            pool = pools[mention.label]
            chosen[key] = draw(pool, lambda name: " ".join(name).casefold() not in taken, random)
        if new := chosen[key]:
            taken.add(" ".join(new).casefold())
            edits.append(
                Edit(mention.start, mention.end, [in_case_of(old, word, lang) for word in new])
            )
        elif not keep_rest:
            raise UnsuitableCorpusError(
                f"this document has more different {mention.label} mentions than the "
                f"{len(pools[mention.label])} names to switch to. Give a longer list.",
                where=document.where,
            )
    return edits
