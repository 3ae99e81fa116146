"""The findings: a few short answers, the same on the page, in the terminal and in the files.

Every figure in them is one that a table shows, and none quotes the corpus.
"""

from collections.abc import Iterable, Iterator, Sequence

from hardsplit.engine.results import Row, StudyResults
from hardsplit.report.advice import first_steps
from hardsplit.report.blocks import QUESTIONS, Finding, Topic
from hardsplit.report.causes import cause_sentences, real_drops, worst_row
from hardsplit.report.change_tables import change_causes, change_power, change_verdict
from hardsplit.report.comparison_tables import config_sentences, estimate_sentences
from hardsplit.report.forecast_tables import forecast_sentences
from hardsplit.report.origins import origin_sentences
from hardsplit.report.remedy_tables import improvement_sentences
from hardsplit.report.score_tables import baseline_row, by_model
from hardsplit.report.slice_tables import weak_sentences
from hardsplit.report.table import interval, listed, points
from hardsplit.report.trust import trust_sentences


def summarise(results: StudyResults) -> list[str]:
    """The findings as plain text."""
    return [f"{each.text} {each.command}".strip() for each in findings(results)]


def findings(results: StudyResults) -> list[Finding]:
    """In the order of the reader's questions."""
    found = [
        *_finding("data", trust_sentences(results)),
        *_measured(results),
        *first_steps(results),
    ]
    return sorted(found, key=lambda each: list(QUESTIONS).index(each.topic))


def has_drops(rows: Sequence[Row]) -> bool:
    """Whether one model's rows have anything to compare, unlike those of a plain forecast."""
    return len(rows) > 1 or any(row.versus_control for row in rows)


def score_sentences(rows: Sequence[Row]) -> Iterator[str]:
    """One model's usual score and its lowest."""
    scored = [(row, row.scores) for row in rows if row.scores]
    if not scored:
        yield "There are no scores, as trials are missing."
        return
    base = baseline_row([row for row, _ in scored]) or scored[0][0]
    own = next(scores for row, scores in scored if row is base)
    place = {"untouched": "the untouched test set", "split": f"the {base.condition} split"}
    bounds = "" if own.f_low is None else f" (95% interval {interval(own.f_low, own.f_high)})"
    yield f"F is {points(own.f)} on {place.get(base.kind, base.condition)}{bounds}."
    lowest, least = min(scored, key=lambda each: each[1].f)
    if points(least.f) != points(own.f):
        yield f"The lowest F is {points(least.f)}, on {lowest.condition}."


def drop_sentences(rows: Sequence[Row]) -> Iterator[str]:
    """One model's verdicts."""
    if not any(row.scores for row in rows):
        return
    judged = {row.condition: row.versus_control for row in rows if row.versus_control}
    if not judged:
        yield "Without controls, no drop can be told from noise."
        return
    real = [f"{r.condition} ({points(judged[r.condition].drop)})" for r in real_drops(rows)]
    yield f"Real drops, in points of F: {listed(real)}." if real else "No drop is shown to be real."
    if easier := [name for name, drop in judged.items() if drop.verdict == "easier"]:
        yield f"The model scores clearly above the control on {listed(easier)}."
    if unclear := [name for name, drop in judged.items() if drop.verdict == "unclear"]:
        yield f"The verdict is unclear for {listed(unclear)}."
    if any(row.kind == "split" and not row.versus_control and not row.missing for row in rows):
        yield "The splits have no controls, so they get no verdict."
    if missing := [row.condition for row in rows if row.missing]:
        yield f"Trials are missing for {listed(missing)}."


def _measured(results: StudyResults) -> Iterator[Finding]:
    if change := results.change:
        yield from _finding("score", change_verdict(change))
        yield from _finding("why", change_causes(change))
        yield from _finding("next", change_power(change))
        return
    if results.improvement:
        yield from _finding("score", improvement_sentences(results.improvement))
        return
    groups = by_model(results.rows)
    for title, rows in groups.items():
        prefix = f"{title}: " * (len(groups) > 1)
        own = (row for row in results.rows if f"{row.dataset}, {row.config}" == title)
        forecast = next((row.forecast for row in own if row.forecast), None)
        if forecast:
            yield from _finding("score", forecast_sentences(forecast), prefix)
        if has_drops(rows) or not forecast:
            yield from _finding(
                "score", [*score_sentences(rows), *estimate_sentences(rows)], prefix
            )
        if has_drops(rows):
            yield from _finding("drops", drop_sentences(rows), prefix)
        worst = worst_row(rows)
        yield from _finding(
            "why", cause_sentences(worst) if worst else weak_sentences(rows), prefix
        )
        for row in rows:
            yield from _finding("why", origin_sentences(row), prefix)
    is_one_dataset = len({row.dataset for row in results.rows}) == 1
    for pair in results.comparisons:
        yield from _finding(
            "score", config_sentences(pair), "" if is_one_dataset else f"{pair.dataset}: "
        )


def _finding(topic: Topic, sentences: Iterable[str], prefix: str = "") -> Iterator[Finding]:
    if text := " ".join(sentences):
        yield Finding(topic, prefix + text)
