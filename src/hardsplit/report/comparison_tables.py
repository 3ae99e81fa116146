"""Tables that compare origins, configs, and splits as estimates of a score elsewhere."""

from collections.abc import Iterator, Sequence

from hardsplit.engine.results import Comparison, Drop, Estimate, Row, StudyResults
from hardsplit.report.remedy_tables import cost_tables, curve_tables
from hardsplit.report.score_tables import by_model, gap_tables, published_tables
from hardsplit.report.table import MISSING, Marked, Table, interval, listed, points


def comparison_tables(results: StudyResults) -> Iterator[Table]:
    """Every table that sets a row against something other than its control."""
    yield from published_tables(results.rows)
    yield from gap_tables(results.rows)
    yield from origin_tables(results.rows)
    yield from config_tables(results.comparisons)
    yield from external_tables(results.rows)
    yield from curve_tables(results.rows)
    yield from cost_tables(results.rows)


def origin_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each entity switch: the score with each origin's names."""
    for title, group in by_model(row for row in rows if row.origins).items():
        for row in group:
            home, labels = row.details["home"], listed(row.details["changed_labels"])
            body = [
                [
                    origin.origin,
                    scope,
                    points(scores.f),
                    *map(_drop, (scores.versus_untouched, scores.versus_home)),
                ]
                for scope in (labels, "all")
                for origin in row.origins or ()
                for scores in [origin.switched if scope is labels else origin]
            ]
            header = ["Origin", "Labels", "F", "Drop from untouched", f"Drop from {home} names"]
            note = f"Any new name costs something, so origins are also compared with {home}."
            yield Table(f"Origins of {row.condition}: {title}", header, body, note, 2)


def config_tables(comparisons: Sequence[Comparison]) -> Iterator[Table]:
    """For each pair of configs: which is better under each condition."""
    for pair in comparisons:
        first, second = pair.configs
        body = [
            [
                each.condition,
                points(each.difference, signed=True),
                interval(each.low, each.high),
                Marked(each.better) if each.better else "unclear",
            ]
            for each in pair.conditions
        ]
        note = "The ranking " + ("holds across" if pair.ranking_holds else "changes between")
        note += " the conditions."
        if not any(each.better for each in pair.conditions):
            note = "No condition tells them apart."
        if count := pair.random_splits:
            wins, losses = pair.wins
            note += f" Of {count} random splits, {first} wins {wins} and {second} {losses}."
        header = ["Condition", "Difference in F", "95% interval", "Better"]
        yield Table(f"{first} minus {second}: {pair.dataset}", header, body, note)


def estimates_by_sample(rows: Sequence[Row]) -> dict[str, list[tuple[str, Estimate]]]:
    """For each sample from elsewhere: each split's estimate, the closest first."""
    found: dict[str, list[tuple[str, Estimate]]] = {}
    for row in rows:
        for name, estimate in (row.external or {}).items():
            found.setdefault(name, []).append((row.condition, estimate))
    return {name: sorted(own, key=lambda item: abs(item[1].error)) for name, own in found.items()}


def external_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """What each split promised, beside the score on a sample from elsewhere."""
    for title, group in by_model(rows).items():
        for name, estimates in estimates_by_sample(group).items():
            body = [
                [condition, points(each.estimate), points(each.f), points(each.error, signed=True)]
                for condition, each in estimates
            ]
            header = ["Split", "F on its test set", "F on the sample", "Too high by"]
            note = "Both scores cover the labels that the sample has. The closest comes first."
            yield Table(f"Estimates of {name}: {title}", header, body, note)


def _drop(drop: Drop | None) -> str:
    if drop is None:
        return MISSING
    text = f"{points(drop.drop)} ({interval(drop.drop_low, drop.drop_high)}), {drop.verdict}"
    return Marked(text) if drop.verdict == "harder" else text
