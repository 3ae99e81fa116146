"""Tables that compare origins, configs, and splits as estimates of a score elsewhere."""

from collections.abc import Iterator, Sequence

from hardsplit.engine.results import Comparison, Estimate, Row, StudyResults
from hardsplit.report.origins import origin_tables
from hardsplit.report.remedy_tables import cost_tables, curve_tables
from hardsplit.report.score_tables import by_model, gap_tables, published_tables
from hardsplit.report.table import Marked, Table, interval, listed, points


def comparison_tables(results: StudyResults) -> Iterator[Table]:
    """Every table that sets a row against something other than its control."""
    yield from published_tables(results.rows)
    yield from gap_tables(results.rows, readings=False)
    yield from origin_tables(results.rows)
    yield from config_tables(results.comparisons)
    yield from external_tables(results.rows)
    yield from curve_tables(results.rows)
    yield from cost_tables(results.rows)


def config_sentences(pair: Comparison) -> Iterator[str]:
    """Where each of two configs is clearly the better one."""
    for winner, loser in (pair.configs, pair.configs[::-1]):
        if names := [each.condition for each in pair.conditions if each.better == winner]:
            yield f"{winner} is clearly better than {loser} on {listed(names)}."
    if not any(each.better for each in pair.conditions):
        yield f"No condition tells {listed(pair.configs)} apart."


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


def estimate_sentences(rows: Sequence[Row]) -> Iterator[str]:
    """For each sample from elsewhere: the split whose score was nearest to the score there."""
    for name, [(condition, best), *others] in estimates_by_sample(rows).items():
        yield (
            f"For {name}, {condition} {'came closest' if others else 'was the only split'}: it "
            f"promised {points(best.estimate)}, and its models score {points(best.f)} there."
        )
