"""Tables for `inspect`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hardsplit.report.blocks import Finding
from hardsplit.report.table import Table, counted, listed

if TYPE_CHECKING:  # each command loads only what it needs
    from hardsplit.diagnostics.checks import Repeated
    from hardsplit.diagnostics.inspection import Inspection

_FEW_FILES = 5
_TITLES = {
    "shared_sentences": "Sentences shared by train, dev and test",
    "conflicting_sentences": "Sentences labelled in two ways",
    "missed_names": "Names labelled in most places but not here",
    "label_errors": "Sentences to check for label errors, the likeliest first",
}


def inspection_findings(found: Inspection) -> list[Finding]:
    """What was read, how much of the test set the training set gives away, and what to check."""
    sizes = counted(found["mentions"], "mention"), counted(found["documents"], "document")
    size = "The corpus has {} in {}.".format(*sizes)
    findings = [Finding("data", " ".join([size, *_notes(found)]))]
    if "parts" in found and found["parts"]["test"]["mentions"]:
        text = f"Of the test mentions, {found['seen_share']:.1%} are seen in train."
        findings.append(Finding("data", text))
    findings += [
        Finding("errors", f"{title.partition(', the likeliest')[0]}: {count:,}.")
        for kind, title in _TITLES.items()
        if (count := found["findings"][kind])
    ]
    return findings


def _notes(found: Inspection) -> list[str]:
    """Which format each file was read as, and what was not checked or not found."""
    formats = found["formats"]
    read = [f"{file} as {name}" for file, name in formats.items()]
    if len(read) > _FEW_FILES:
        read = [f"{n:,} of the files as {name}" for name, n in Counter(formats.values()).items()]
    notes = [f"Read {listed(read)}."] if read else []
    if not found["mentions"]:
        return [*notes, "There are no mentions, so this corpus cannot serve as gold."]
    if count := found["overlapping_mentions"]:
        notes.append(f"Mentions that overlap a longer one, and are not ranked: {count:,}.")
    clean = {
        "shared_sentences": "No sentence stands in two parts." if "parts" in found else "",
        "conflicting_sentences": "No sentence is labelled in two ways.",
        "missed_names": "No name that is mostly labelled was missed.",
    }
    notes += [note for kind, note in clean.items() if note and not found["findings"][kind]]
    return [*notes, *filter(None, [found["not_ranked"]])]


def finding_tables(found: Inspection, most: int | None = None) -> Iterator[Table]:
    """A table for each kind of finding that there is, with the first `most` of them."""
    names, errors = found["missed_names"][:most], found["label_errors"][:most]
    for kind in ("shared_sentences", "conflicting_sentences"):
        groups = found[kind][:most]
        header = ["", "Where", "Part", "Sentence"]
        yield from _findings(found, kind, len(groups), header, _repeat_rows(groups))
    rows = [
        [
            f"{name['name']} ({name['label']})",
            f"{name['labelled']:,} of {name['labelled'] + name['unlabelled']:,}",
            place["where"],
            place["text"],
        ]
        for name in names
        for place in name["places"]
    ]
    header = ["Name", "Labelled", "Where it is not", "Sentence"]
    yield from _findings(found, "missed_names", len(names), header, rows)
    rows = [[e["where"], e["text"], e["suggestion"], f"{e['score']:.1f}"] for e in errors]
    header = ["Where", "Sentence", "A model would", "Score"]
    yield from _findings(found, "label_errors", len(errors), header, rows)


def _repeat_rows(groups: Sequence[Repeated]) -> list[list[str]]:
    return [
        ["" if index else f"{group['count']:,} times", q["where"], q["part"] or "", q["text"]]
        for group in groups
        for index, q in enumerate(group["places"])
    ]


def _findings(
    found: Inspection, kind: str, shown: int, header: list[str], rows: list[list[str]]
) -> Iterator[Table]:
    total = found["findings"][kind]
    count = f"{total:,}" if shown == total else f"the first {shown:,} of {total:,}"
    if total:
        yield Table(
            f"{_TITLES[kind]} ({count})", header, rows, text_columns=len(header), wraps=True
        )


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
