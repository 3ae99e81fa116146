"""The errors as the page searches them: counted by name, and quoted as far as there is room."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from operator import itemgetter
from typing import NamedTuple

from hardsplit.engine.results import EXAMPLES_FILE, Example, Excerpt
from hardsplit.report.table import counted

_NAME_BYTES, _QUOTE_BYTES = 5_000_000, 3_000_000  # so that the page stays under 10 MB
_LONGEST_NAME = 200
_QUOTES_A_TURN = 3
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Facet(NamedTuple):
    """What the page filters by, beside the name."""

    dataset: str
    config: str
    condition: str
    label: str
    kind: str


@dataclass(frozen=True)
class ErrorIndex:
    """`data` is JSON that is safe in a script element, as `templates/errors.js` describes it."""

    data: str
    choices: dict[str, list[str]]  # each filter's values
    explanation: str


class _Name(NamedTuple):
    rank: int  # in its condition, by frequency
    facet: int
    text: str
    errors: list[Example]


def index_errors(examples: Sequence[Example], *, is_change: bool) -> ErrorIndex | None:
    """The suspected errors on a target are left out, as they have tables of their own."""
    if not (errors := [each for each in examples if each.probability is None]):
        return None
    facets, names = _group(errors)
    heads = list(_within(_NAME_BYTES, (_json([n.facet, n.text, len(n.errors)]) for n in names)))
    names = names[: len(heads)]
    turns, quotes = list(_turns(names)), list[list[str]]([] for _ in names)
    quoted = list(_within(_QUOTE_BYTES, (_json(_quote(each)) for _, each in turns)))
    for (number, _), text in zip(turns, quoted, strict=False):
        quotes[number].append(text)
    rows = (",".join([head[:-1], *own]) + "]" for head, own in zip(heads, quotes, strict=True))
    listed = sum(len(name.errors) for name in names)
    return ErrorIndex(
        f'{{"facets":{_json(facets)},"names":[{",".join(rows)}]}}',
        {key: list(dict.fromkeys(getattr(f, key) for f in facets)) for key in Facet._fields},
        _explanation(errors, listed, len(quoted), is_change),
    )


def _group(errors: Iterable[Example]) -> tuple[list[Facet], list[_Name]]:
    """Conditions take turns, so that a cut leaves each of them its most frequent names."""
    facets: dict[tuple[str, str, str, str, str], int] = {}
    conditions: dict[tuple[str, ...], dict[tuple[int, str], list[Example]]] = {}
    for each in errors:
        facet = each.dataset, each.config, each.condition, each.label, each.kind
        start, end = _focus(each)
        key = facets.setdefault(facet, len(facets)), each.text[start:end]
        conditions.setdefault(facet[:3], {}).setdefault(key, []).append(each)
    ranked = [
        [
            _Name(rank, facet, text[:_LONGEST_NAME], own)
            for rank, ((facet, text), own) in enumerate(
                sorted(found.items(), key=lambda p: -len(p[1]))
            )
        ]
        for found in conditions.values()
    ]
    return [Facet(*facet) for facet in facets], list(merge(*ranked, key=itemgetter(0)))


def _turns(names: Sequence[_Name]) -> Iterator[tuple[int, Example]]:
    """A few errors of each name, and then a few more."""
    left, start = list(enumerate(names)), 0
    while left:
        end = start + _QUOTES_A_TURN
        yield from ((number, each) for number, name in left for each in name.errors[start:end])
        left, start = [pair for pair in left if len(pair[1].errors) > end], end


def _within(room: int, texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        if (room := room - len(text.encode()) - 1) < 0:
            return
        yield text


def _json(value: object) -> str:
    return _encode(value).replace("<", "\\u003c")


def _quote(error: Example) -> list[object]:
    def parts(own: Excerpt) -> list[object]:
        return [own.text, own.gold, own.predicted, own.focus]

    return [*parts(error)[:3], _focus(error), *([parts(error.before)] if error.before else [])]


def _focus(error: Example) -> tuple[int, int]:
    """Where no focus was stored: the first mention that has this label and this kind of error."""
    if error.focus:
        return error.focus
    sides = error.gold, error.predicted
    own, others = reversed(sides) if error.kind == "spurious" else sides
    wrong = [span for span in own if span[2] == error.label and span not in others]
    rivals = [span for span in others if span not in own]

    def fits(start: int, end: int) -> bool:
        touched = [span[:2] for span in rivals if span[0] < end and start < span[1]]
        if (start, end) in touched:
            return error.kind == "wrong label"
        return error.kind in (("wrong boundary",) if touched else ("missed", "spurious"))

    return max((span[:2] for span in wrong), key=lambda span: fits(*span), default=(0, 0))


def _explanation(errors: Sequence[Example], listed: int, quoted: int, is_change: bool) -> str:
    total = len(errors)
    if errors[0].focus is None:
        text = (
            f"An earlier release stored only this sample of {counted(total, 'error')}, so the "
            "counts do not show what is frequent. Run it again to list them all."
        )
    elif is_change:
        text = f"The new model fixes or breaks {counted(total, 'mention')}."
    else:
        text = f"These are the errors of each condition's first run, {total:,} in all."
    if listed < total:
        text += (
            f" To stay small, this page holds a sample: it counts {listed:,} of them, the most "
            f"frequent in each condition, and quotes {quoted:,}."
        )
    elif quoted < total:
        text += (
            " This page counts and searches all of them by name. To stay small, it quotes a "
            f"sample of {quoted:,} sentences."
        )
    return text + f" The file {EXAMPLES_FILE} beside it has them all." * (quoted < total)
