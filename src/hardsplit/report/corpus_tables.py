"""Tables for `inspect`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hardsplit.report.table import Table

if TYPE_CHECKING:  # each command loads only what it needs
    from hardsplit.diagnostics.inspection import Inspection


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
