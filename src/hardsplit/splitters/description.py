"""A split's details, and the notes that a user should read about it."""

from collections.abc import Sequence

import numpy as np

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.groups import Groups
from hardsplit.core.split import Details, Split
from hardsplit.splitters.selection import Selection
from hardsplit.splitters.spec import SplitSpec

_SIZE_TOLERANCE = 0.025


def describe_split(
    parts: dict[str, Indices], groups: Groups, selection: Selection, spec: SplitSpec, left_out: int
) -> Details:
    """The `details` of `split.json`. `left_out` counts the copies that are in no part."""
    corpus, test = groups.corpus, parts["test"]
    train = np.concatenate([parts[part] for part in ("train", "tune") if part in parts])
    labels, names = corpus.label_counts
    shares = len(test) / len(corpus), corpus.lengths[test].sum() / max(1, corpus.lengths.sum())
    label_shares = labels[test].sum(axis=0) / labels.sum(axis=0)
    details = {
        **selection.details,
        "documents": {part: len(indices) for part, indices in parts.items()},
        "tokens": {part: int(corpus.lengths[indices].sum()) for part, indices in parts.items()},
        "test_share": {
            "documents": shares[0],
            "tokens": float(shares[1]),
            "labels": dict(sorted(zip(names, label_shares.tolist(), strict=True))),
        },
        "seen_share": _seen_share(corpus, train, test),
        "dev": _dev_source(selection, spec),
    }
    untrained = np.flatnonzero(labels[train].sum(axis=0) == 0)
    is_grouped = bool(groups.fields or groups.reasons)
    occasional = {
        "groups": int(groups.numbers.max()) + 1 if is_grouped else 0,
        "grouping": list(groups.reasons),
        "left_out_copies": left_out,
        "labels_not_in_train": sorted(names[column] for column in untrained),
    }
    if spec.is_given:
        occasional["leaked_copies"] = _shared(groups.copies, train, test)
        if groups.fields:
            occasional["leaked_group_members"] = _shared(groups.numbers, train, test)
    is_sized = selection.follows_size and spec.method.takes("size")
    if is_sized and min(abs(share - spec.size) for share in shares) > _SIZE_TOLERANCE:
        occasional["note"] = (
            f"test holds {shares[0]:.0%} of the documents and {shares[1]:.0%} of the tokens, "
            f"not the {spec.size:.0%} asked for"
        )
    return details | {key: value for key, value in occasional.items() if value}


def split_notes(splits: Sequence[Split], name: str) -> list[str]:
    """Sentences on what was grouped, what leaks and what is missing in the runs of one split."""
    details, tested = splits[0].details, len(splits[0].indices["test"])
    notes = [f"{reason}." for reason in details.get("grouping", ())]
    if note := details.get("note"):
        notes.append(f"{name}: {note}.")
    if leaked := details.get("leaked_copies"):
        notes.append(leak_note(name, leaked, tested))
    if (members := details.get("leaked_group_members", 0)) > (leaked or 0):
        notes.append(
            f"{name} leaks: {members:,} of its {tested:,} test records come from a document that "
            "is partly in train, so its score is too high."
        )
    if left_out := max(split.details.get("left_out_copies", 0) for split in splits):
        notes.append(
            f"{name}: up to {left_out:,} documents are in no set, as they copy a dev or test "
            "document of another group."
        )
    if labels := {label for s in splits for label in s.details.get("labels_not_in_train", ())}:
        notes.append(f"{name}: a training set has no {', '.join(sorted(labels))} to learn from.")
    return notes


def leak_note(name: str, leaked: int, tested: int) -> str:
    """The sentence for a test set that was given to hardsplit and repeats training text."""
    return (
        f"{name} leaks: {leaked:,} of its {tested:,} test documents have a copy or a near copy "
        "in train, which can raise its score."
    )


def _seen_share(corpus: Corpus, train: Indices, test: Indices) -> float:
    counts = corpus.exact_mention_counts.matrix
    tested = counts[test].sum(axis=0)
    return float(tested[counts[train].sum(axis=0) > 0].sum() / max(1, tested.sum()))


def _shared(numbers: Indices, train: Indices, test: Indices) -> int:
    return int(np.isin(numbers[test], numbers[train]).sum())


def _dev_source(selection: Selection, spec: SplitSpec) -> str:
    if spec.dev_tail and not spec.tune:
        return "tail"
    if selection.dev is not None and not spec.tune:
        return "given"
    return "random" if selection.dev_ranks is None else "ranked"
