"""Tables for `score`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hardsplit.report.table import Table, interval, points

if TYPE_CHECKING:  # each command loads only what it needs
    from hardsplit.diagnostics.scorecard import Scorecard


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
