"""Tables for `score`."""

from collections.abc import Iterator

from hardsplit.diagnostics.scorecard import Scorecard
from hardsplit.diagnostics.slices import SliceScores, WeakSlice
from hardsplit.report.cause_tables import confusion_table
from hardsplit.report.slice_tables import field_table, weak_table
from hardsplit.report.table import Table, interval, points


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
        ["macro F", points(found["macro_f"])],
        ["token-level F", points(found["token_f"])],
        ["surface F", points(found["surface_f"])],
        ["partial-match F", points(found["partial_f"])],
    ]
    body += [["clean F", points(found["clean_f"])]] if "clean_f" in found else []
    for kind, own in found.get("novelty", {}).items():
        body.append([f"recall on {kind} mentions ({own['share']:.0%})", points(own["recall"])])
    body += [[f"errors: {kind}", f"{count:,}"] for kind, count in found["errors"].items()]
    yield Table("Other scores", ["", "Value"], body)
    yield confusion_table(found["confusion"])
    for field, values in found["by"].items():
        yield field_table(field, {value: SliceScores(**own) for value, own in values.items()})
    if found["weak_slices"]:
        yield weak_table([WeakSlice(**each) for each in found["weak_slices"]])
