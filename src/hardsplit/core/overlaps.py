"""Mentions that share tokens: nested ones, crossing ones, and two labels on one span."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from hardsplit.core.document import Mention

SPANS_KEY = "sc"  # the group of `doc.spans` that holds all mentions; spancat's default


def in_order(mentions: Iterable[Mention]) -> tuple[Mention, ...]:
    """Each mention once, by its start, and an outer one before those inside it."""
    return tuple(sorted(set(mentions), key=lambda m: (m.start, -m.end, m.label)))


def first_overlap(mentions: Sequence[Mention]) -> tuple[Mention, Mention] | None:
    """The first two mentions that share a token."""
    if len(mentions) < 2 or all(a.end <= b.start for a, b in pairwise(mentions)):
        return None
    return next(((a, b) for a, b in pairwise(in_order(mentions)) if b.start < a.end), None)


def longest(mentions: Sequence[Mention]) -> Sequence[Mention]:
    """Those that `doc.ents` can hold. As in spaCy's `filter_spans`, longer and earlier ones win."""
    if not first_overlap(mentions):
        return mentions
    kept, taken = [], set[int]()
    for mention in sorted(in_order(mentions), key=lambda m: m.start - m.end):
        if taken.isdisjoint(range(mention.start, mention.end)):
            taken.update(range(mention.start, mention.end))
            kept.append(mention)
    return in_order(kept)


def inner_tokens(mentions: Sequence[Mention]) -> dict[Mention, set[int]]:
    """For each mention that holds or crosses others: the tokens that it shares with those."""
    shared: dict[Mention, set[int]] = {}
    unclosed: list[Mention] = []
    for mention in in_order(mentions) if first_overlap(mentions) else ():
        unclosed = [earlier for earlier in unclosed if earlier.end > mention.start]
        for earlier in unclosed:
            tokens = range(mention.start, min(earlier.end, mention.end))
            if earlier[:2] != mention[:2]:
                shared.setdefault(earlier, set()).update(tokens)
            if earlier.end < mention.end:
                shared.setdefault(mention, set()).update(tokens)
        unclosed.append(mention)
    return shared
