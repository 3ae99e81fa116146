"""Tables for `inspect` and `score`."""

from collections.abc import Iterator

from hardsplit.reporting.output.cause_tables import label_table
from hardsplit.reporting.output.table import Table
from hardsplit.reporting.output.wording import Row, points

_COUNTS = ("documents", "sentences", "tokens", "mentions")


def inspection_tables(found: Row) -> Iterator[Table]:
    parts = {**found.get("parts", {}), "all": found}
    body = [[count, *(f"{part[count]:,}" for part in parts.values())] for count in _COUNTS]
    for label in found["labels"]:
        counts = ((part["labels"].get(label, 0), part["mentions"]) for part in parts.values())
        body.append([f"  {label}", *(f"{n:,} ({n / max(1, total):.0%})" for n, total in counts)])
    lengths = (part["tokens"] / max(1, part["documents"]) for part in parts.values())
    body.append(["tokens a document", *(f"{length:.1f}" for length in lengths)])
    fields = f" (metadata: {', '.join(found['fields'])})" if found["fields"] else ""
    yield Table(f"Corpus{fields}", ["", *parts], body)
    if "parts" in found:
        test = found["parts"]["test"]

        def share(key: str, unit: str) -> list[str]:
            return [f"{found[key]:,} of {test[unit]:,}", f"{found[key] / max(1, test[unit]):.1%}"]

        body = [
            ["mentions seen in train", *share("seen_mentions", "mentions")],
            [
                "mentions that share a word with one in train",
                *share("partial_mentions", "mentions"),
            ],
            ["new mentions", *share("new_mentions", "mentions")],
            ["sentences that stand verbatim in train", *share("duplicate_sentences", "sentences")],
            [
                "other near-duplicates of train sentences",
                *share("near_duplicate_sentences", "sentences"),
            ],
            ["labels too rare to score", ", ".join(found["rare_labels"]) or "none", ""],
        ]
        yield Table("Leakage into test", ["", "Count", "Share"], body)


def score_tables(found: Row) -> Iterator[Table]:
    yield label_table({"labels": {**found["labels"], "(all)": found}}, control=False)
    names = {"surface_f": "surface F", "partial_f": "partial-match F", "clean_f": "clean F"}
    body = [[name, points(found[key])] for key, name in names.items() if key in found]
    for kind, scores in found.get("novelty", {}).items():
        body.append(
            [f"recall on {kind} mentions ({scores['share']:.0%})", points(scores["recall"])]
        )
    body += [[f"errors: {kind}", f"{count:,}"] for kind, count in found["errors"].items()]
    yield Table("Other scores", ["", "Value"], body)
