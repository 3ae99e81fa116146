"""Tables for `inspect` and `score`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hardsplit.report.table import Table, interval, points

if TYPE_CHECKING:  # each command loads only what it needs
    from hardsplit.diagnostics.inspection import Inspection
    from hardsplit.diagnostics.scorecard import Scorecard


def inspection_tables(found: Inspection) -> Iterator[Table]:
    """A corpus's counts and, with a standard split, its leakage."""
    parts = {**found.get("parts", {}), "all": found}
    body = [
        [count, *(f"{part[count]:,}" for part in parts.values())]
        for count in ("documents", "sentences", "tokens", "mentions")
    ]
    for label in found["labels"]:
        counts = ((part["labels"].get(label, 0), part["mentions"]) for part in parts.values())
        body.append([f"  {label}", *(f"{n:,} ({n / max(1, total):.0%})" for n, total in counts)])
    lengths = (part["tokens"] / max(1, part["documents"]) for part in parts.values())
    body.append(["tokens a document", *(f"{length:.1f}" for length in lengths)])
    fields = f" (metadata: {', '.join(found['fields'])})" if found["fields"] else ""
    yield Table(f"Corpus{fields}", ["", *parts], body)
    if "parts" in found:
        mentions, sentences = parts["test"]["mentions"], parts["test"]["sentences"]
        shares = {
            "mentions seen in train": (found["seen_mentions"], mentions),
            "mentions that share a word with one in train": (found["partial_mentions"], mentions),
            "new mentions": (found["new_mentions"], mentions),
            "sentences that stand verbatim in train": (found["duplicate_sentences"], sentences),
            "other near-duplicates of train sentences": (
                found["near_duplicate_sentences"],
                sentences,
            ),
        }
        body = [
            [name, f"{n:,} of {of:,}", f"{n / max(1, of):.1%}"] for name, (n, of) in shares.items()
        ]
        body.append(["labels too rare to score", ", ".join(found["rare_labels"]) or "none", ""])
        yield Table("Leakage into test", ["", "Count", "Share"], body)


def score_tables(found: Scorecard) -> Iterator[Table]:
    """The scores of one file of predictions."""
    body = [
        [
            label,
            *map(points, (own["precision"], own["recall"], own["f"])),
            *(f"{count:,}" for count in (own["tp"], own["fp"], own["fn"])),
        ]
        for label, own in {**found["labels"], "(all)": found}.items()
    ]
    yield Table("Labels", ["Label", "P", "R", "F", "TP", "FP", "FN"], body)
    body = [
        ["95% interval of F", interval(found["f_low"], found["f_high"])],
        ["surface F", points(found["surface_f"])],
        ["partial-match F", points(found["partial_f"])],
    ]
    body += [["clean F", points(found["clean_f"])]] if "clean_f" in found else []
    for kind, own in found.get("novelty", {}).items():
        body.append([f"recall on {kind} mentions ({own['share']:.0%})", points(own["recall"])])
    body += [[f"errors: {kind}", f"{count:,}"] for kind, count in found["errors"].items()]
    yield Table("Other scores", ["", "Value"], body)
