"""Why a score fell, in sentences, with the table that holds their figures."""

from collections.abc import Iterator, Sequence

from hardsplit.engine.results import Breakdown, Novelty, Row, Scores
from hardsplit.report.cause_tables import labels_by_drop
from hardsplit.report.table import Table, counted, points

_FAMILIARITY = {
    "seen": "names that training saw",
    "partial": "unseen names that share a word with a seen one",
    "new": "wholly new names",
}


def real_drops(rows: Sequence[Row]) -> list[Row]:
    """The rows that are harder than their controls, the largest drop first."""
    drops = [
        (row, drop.drop)
        for row in rows
        if (drop := row.versus_control) and drop.verdict == "harder"
    ]
    return [row for row, _ in sorted(drops, key=lambda pair: -pair[1])]


def worst_row(rows: Sequence[Row]) -> Row | None:
    """The split with the largest real drop, or else any row with it."""
    real = real_drops(rows)
    return next((row for row in real if row.kind == "split"), real[0] if real else None)


def worst_label(row: Row) -> str | None:
    """The first label of the row's table, if there are several and its F falls."""
    ranked = labels_by_drop(row.breakdown) if row.breakdown else []
    if len(ranked) < 2:
        return None
    name, own = ranked[0]
    return name if own.tp + own.fn and (own.control_f or 0) > own.f else None


def cause_sentences(row: Row) -> Iterator[str]:
    """The main cause of a real drop, and the label that loses most."""
    if not (row.scores and row.control and row.breakdown):
        return
    labels = row.breakdown.labels
    if not any(each.tp + each.fp for each in labels.values()):
        yield f"On {row.condition} the model predicts no mentions at all."
        return
    cause = _cause(row.scores, row.control, row.breakdown, row.seen)
    yield f"On {row.condition} the main cause is {cause}."
    if name := worst_label(row):
        own = labels[name]
        mentions = counted(round((own.tp + own.fn) / row.scores.repeats) or 1, "mention")
        change = f"{points(own.control_f)} to {points(own.f)}"
        yield f"The label {name} loses most: its F falls from {change}, on about {mentions}."


def cause_table(row: Row) -> Table | None:
    """A row beside its control, in the measures that `cause_sentences` quotes."""
    if not (row.scores and row.control):
        return None
    sides = row.control, row.scores
    body = [
        ["Precision: predictions that are right", *(points(side.precision) for side in sides)],
        ["Recall: mentions that are found", *(points(side.recall) for side in sides)],
    ]
    note = ""
    if row.seen and row.seen.control_novelty and (fall := row.seen.recall_fall):
        kinds = row.seen.control_novelty, row.seen.novelty
        body += [
            [f"Recall on {name}", *(points(side[kind].recall) for side in kinds)]
            for kind, name in _FAMILIARITY.items()
        ]
        body += [
            ["Mentions that are unseen", *(f"{1 - side['seen'].share:.0%}" for side in kinds)],
            [
                "Mentions that are unseen but share a word",
                *(f"{s['partial'].share:.0%}" for s in kinds),
            ],
        ]
        note = (
            f"Recall changes by {points(-fall.total, signed=True)} points: "
            f"{points(-fall.more_unseen, signed=True)} because the mix of seen and unseen names "
            f"differs, and {points(-fall.same_kind, signed=True)} on names of the same kind."
        )
    return Table("What changes", ["Measure", "Control", row.condition], body, note, wraps=True)


def _cause(own: Scores, control: Scores, breakdown: Breakdown, seen: Novelty | None) -> str:
    labels = breakdown.labels.values()
    # Errors for each gold mention. Precision alone misleads where there are few predictions.
    false = sum(each.fp for each in labels) / max(1, sum(each.tp + each.fn for each in labels))
    false_before = control.recall * (1 / control.precision - 1) if control.precision else 0.0
    f = (own.f + control.f) / 2  # a miss costs 2 - F where a false mention costs F
    if f * (false - false_before) > (2 - f) * (control.recall - own.recall):
        change = f"{points(control.precision)} to {points(own.precision)}"
        return f"false mentions: precision falls from {change}"
    recall = f"Recall falls from {points(control.recall)} to {points(own.recall)}"
    if not (seen and seen.recall_fall and seen.control_novelty):
        return f"mentions that are no longer found. {recall}"
    before, fall = seen.control_novelty, seen.recall_fall
    if fall.more_unseen < fall.same_kind:
        return f"names that are harder to find, rather than a larger share of unseen ones. {recall}"
    if seen.seen_share < before["seen"].share:
        names = "names that training never saw in that form"
        shares = 1 - seen.seen_share, 1 - before["seen"].share
    else:
        names = "a change in how many unseen names share a word with a seen one"
        shares = seen.novelty["partial"].share, before["partial"].share
    share = f"{shares[0]:.0%} of the mentions, against {shares[1]:.0%} in the control"
    return f"{names} ({share}). {recall}"
