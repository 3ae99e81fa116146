"""Bring one corpus's or model's labels into another's scheme."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Mention
from hardsplit.core.errors import unknown_name
from hardsplit.core.labels import kind_of

DROPPED = "O"


def complete_label_map(
    given: Mapping[str, str], source: Collection[str], target: Collection[str]
) -> dict[str, str]:
    """A target, or `DROPPED`, for each source label.

    Without a given one, a label goes to the target of the same name, else to the only target of
    the same kind (`PERSON` to `PER`, `GPE` to `LOC`).
    """
    by_name = {label.casefold(): label for label in target}
    for label, mapped in given.items():
        if label in source and mapped != DROPPED and mapped not in target:
            raise unknown_name("label in the label map", mapped, [*target, DROPPED])

    def guess(label: str) -> str:
        same_kind = [other for other in target if kind_of(other) == kind_of(label)]
        is_clear = kind_of(label) is not None and len(same_kind) == 1
        return by_name.get(label.casefold(), same_kind[0] if is_clear else DROPPED)

    return {label: given.get(label) or guess(label) for label in sorted(source)}


def relabel(mentions: Iterable[Mention], label_map: Mapping[str, str]) -> tuple[Mention, ...]:
    """The mentions under their mapped labels, without those mapped to `DROPPED`."""
    mapped = (Mention(start, end, label_map.get(label, label)) for start, end, label in mentions)
    return tuple(dict.fromkeys(mention for mention in mapped if mention.label != DROPPED))


def relabel_corpus(corpus: Corpus, label_map: Mapping[str, str]) -> Corpus:
    """The corpus with its gold mentions mapped."""
    documents = [replace(d, mentions=relabel(d.mentions, label_map)) for d in corpus]
    return replace(corpus, documents=documents)


def relabel_gold(gold: Corpus, label_map: Mapping[str, str]) -> Corpus:
    """The gold side of a map for predictions. One that swaps labels is meant for them alone."""
    own = {old: new for old, new in label_map.items() if label_map.get(new, new) == new}
    return relabel_corpus(gold, own) if own.keys() & {*gold.labels} else gold


def describe_label_map(label_map: Mapping[str, str], whose: str) -> list[str]:
    """Notes on what the map renames and leaves out."""
    renamed = [f"{old} as {new}" for old, new in label_map.items() if new not in (old, DROPPED)]
    dropped = [label for label, new in label_map.items() if new == DROPPED]
    notes = [f"Read {whose} {', '.join(renamed)}."] if renamed else []
    if dropped:
        notes.append(f"Left {whose} {', '.join(dropped)} unscored; --label-map can map them.")
    return notes
