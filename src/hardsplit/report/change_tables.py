"""The change from an old model to a new one, in sentences and tables."""

from collections.abc import Iterator, Sequence

from hardsplit.diagnostics.change import Change, NameCount, PartChange, Shift
from hardsplit.report.table import Marked, Table, interval, listed, points

_HEADER = ["Old", "New", "Difference", "95% interval", "Verdict"]


def change_verdict(change: Change) -> Iterator[str]:
    """Which model is better."""
    old, new = change.old_name, change.new_name
    opening = f"{new} is {change.verdict} than {old}"
    if change.verdict == "unclear":
        opening = f"It is unclear whether {new} is better than {old}"
    yield (
        f"{opening}. F goes from {points(change.old)} to {points(change.new)}, a difference of "
        f"{points(change.difference, signed=True)} points (95% interval "
        f"{interval(change.difference_low, change.difference_high)})."
    )


def change_causes(change: Change) -> Iterator[str]:
    """Where the new model is worse, and how many mentions changed."""
    if worse := [_name(part) for part in change.parts if _main(part).verdict == "worse"]:
        yield f"The new model is clearly worse on {listed(worse)}."
    yield f"Of {change.mentions:,} mentions it fixes {change.fixed:,} and breaks {change.broken:,}."


def change_power(change: Change) -> Iterator[str]:
    """How small a difference this test set can show."""
    if change.detectable_difference is None:
        yield "The two models have the same counts on every document."
        return
    yield (
        f"These {change.documents:,} documents would show a difference of "
        f"{points(change.detectable_difference)} points four times in five."
    )
    needs = [f"{points(n.difference)} points takes {n.more_documents:,} more" for n in change.needs]
    if needs:
        yield f"Showing a smaller one takes more documents: {listed(needs)}."


def change_tables(change: Change) -> Iterator[Table]:
    """The differences as a whole and in each part."""
    whole = {"P": change.precision, "R": change.recall, "F": change}
    yield Table(
        f"{change.new_name} against {change.old_name}",
        ["Measure", *_HEADER],
        [[name, *shift_cells(shift)] for name, shift in whole.items()],
        "The interval covers the choice of test documents, not the seed that each model had.",
    )
    for by in dict.fromkeys(part.by for part in change.parts):
        parts = [part for part in change.parts if part.by == by]
        yield Table(
            f"{'F' if parts[0].f else 'Recall'} by {by}",
            [by.capitalize(), "Mentions", *_HEADER],
            [[part.value, f"{part.mentions:,}", *shift_cells(_main(part))] for part in parts],
            "Verdicts allow for the number of parts.",
        )


def changed_name_tables(change: Change, most: int | None = None) -> Iterator[Table]:
    """The mentions that changed most often. They quote the corpus."""
    for verb, names in (("breaks", change.broken_mentions), ("fixes", change.fixed_mentions)):
        if names:
            yield _names(f"Mentions that the new model {verb} most often", names[:most])


def _names(title: str, names: Sequence[NameCount]) -> Table:
    body = [[name.text, name.label, f"{name.count:,}"] for name in names]
    return Table(title, ["Mention", "Label", "Times"], body, text_columns=2, wraps=True)


def _main(part: PartChange) -> Shift:
    return part.f or part.recall


def _name(part: PartChange) -> str:
    if part.by == "novelty":
        return f"mentions that are {part.value}"
    return part.value if part.by == "label" else f"{part.by} {part.value}"


def shift_cells(shift: Shift) -> list[str]:
    """The old score, the new one, their difference, its interval and the verdict."""
    return [
        points(shift.old),
        points(shift.new),
        points(shift.difference, signed=True),
        interval(shift.difference_low, shift.difference_high),
        Marked(shift.verdict) if shift.verdict == "worse" else shift.verdict,
    ]
