"""Plain sentences: what was scored, which drops are real, and the main cause.

Every figure in them is one that a table shows.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from hardsplit.engine.results import Breakdown, Drop, Novelty, Row, Scores, StudyResults
from hardsplit.report.change_tables import change_sentences
from hardsplit.report.comparison_tables import estimates_by_sample
from hardsplit.report.forecast_tables import forecast_sentences
from hardsplit.report.remedy_tables import improvement_sentences
from hardsplit.report.score_tables import baseline_row, by_model
from hardsplit.report.table import interval, listed, points


def summarise(results: StudyResults) -> list[str]:
    """A paragraph for each forecast, and then one for each dataset and config."""
    if results.change:
        return [" ".join(change_sentences(results.change))]
    if results.improvement:
        return [" ".join(improvement_sentences(results.improvement))]
    rows = results.rows
    groups = by_model(rows)
    paragraphs = [
        (f"{row.dataset}, {row.config}", forecast_sentences(row.forecast))
        for row in rows
        if row.forecast
    ]
    is_forecast_alone = paragraphs and all(len(group) == 1 for group in groups.values())
    if not is_forecast_alone or any(row.versus_control for row in rows):
        paragraphs += [(title, _sentences(group)) for title, group in groups.items()]
    return [f"{title}: " * (len(groups) > 1) + " ".join(own) for title, own in paragraphs]


def _sentences(rows: Sequence[Row]) -> Iterator[str]:
    scored = [(row, row.scores) for row in rows if row.scores]
    if not scored:
        yield "There are no scores, as trials are missing."
        return
    yield from _scores(scored)
    judged = [(row, row.versus_control) for row in rows if row.versus_control]
    real = sorted(
        (each for each in judged if each[1].verdict == "harder"), key=lambda e: -e[1].drop
    )
    if not judged:
        yield "Without controls, no drop can be told from noise."
    else:
        if any(row.kind == "split" and not row.versus_control and not row.missing for row in rows):
            yield "The splits have no controls, so they get no verdict."
        yield _verdicts([drop for _, drop in judged], real)
    if worst := [row for row, _ in real if row.kind == "split"] or [row for row, _ in real]:
        yield from _explanation(worst[0])
    for name, [(condition, best), *others] in estimates_by_sample(rows).items():
        yield (
            f"For {name}, {condition} {'came closest' if others else 'was the only split'}: it "
            f"promised {points(best.estimate)}, and its models score {points(best.f)} there."
        )


def _scores(scored: Sequence[tuple[Row, Scores]]) -> Iterator[str]:
    base = baseline_row([row for row, _ in scored]) or scored[0][0]
    own = next(scores for row, scores in scored if row is base)
    place = {"untouched": "the untouched test set", "split": f"the {base.condition} split"}
    bounds = "" if own.f_low is None else f" (95% interval {interval(own.f_low, own.f_high)})"
    yield f"F is {points(own.f)} on {place.get(base.kind, base.condition)}{bounds}."
    lowest, least = min(scored, key=lambda each: each[1].f)
    if points(least.f) != points(own.f):
        yield f"The lowest F is {points(least.f)}, on {lowest.condition}."


def _verdicts(judged: Sequence[Drop], real: Sequence[tuple[Row, Drop]]) -> str:
    if not real:
        return "No drop from a control is shown to be real."
    drops = listed([f"{row.condition} ({points(drop.drop)})" for row, drop in real])
    rest = Counter(drop.verdict for drop in judged if drop.verdict != "harder")
    others = [f"{n} {'is' if n == 1 else 'are'} {verdict}" for verdict, n in rest.items()]
    closing = f"; of the rest, {listed(others)}." if rest else "."
    return f"Real drops, in points of F: {drops}{closing}"


def _explanation(row: Row) -> Iterator[str]:
    if not (row.scores and row.control and row.breakdown):
        return
    labels = row.breakdown.labels
    if not any(each.tp + each.fp for each in labels.values()):
        yield f"On {row.condition} the model predicts no mentions at all."
        return
    cause = _cause(row.scores, row.control, row.breakdown, row.seen)
    yield f"On {row.condition} the main cause is {cause}."
    falls = {name: (s.control_f or 0) - s.f for name, s in labels.items() if s.tp + s.fn}
    if len(falls) > 1 and falls[worst := max(falls, key=falls.__getitem__)] > 0:
        change = f"{points(labels[worst].control_f)} to {points(labels[worst].f)}"
        yield f"Of the labels there, {worst} loses most: its F falls from {change}."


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
        return f"that the model does worse on mentions of the same familiarity. {recall}"
    if seen.seen_share < before["seen"].share:
        names = "names that training never saw in that form"
        shares = 1 - seen.seen_share, 1 - before["seen"].share
    else:
        names = "a change in how many names share a word with those in training"
        shares = seen.novelty["partial"].share, before["partial"].share
    return f"{names} ({shares[0]:.0%} of the mentions, against {shares[1]:.0%}). {recall}"
