"""An audit's configs against each other, paired on the same test sets."""

from itertools import combinations

from hardsplit.engine.plan import Cell, Evaluation
from hardsplit.engine.results import (
    Comparison,
    ConfigDifference,
)
from hardsplit.engine.run import Predictions
from hardsplit.engine.runs import Runs
from hardsplit.statistics.intervals import (
    difference,
)
from hardsplit.statistics.verdicts import ALPHA, count_wins, holm


def compare_configs(
    by_model: dict[tuple[str, str], dict[str, Cell]], predictions: Predictions
) -> list[Comparison]:
    """For each dataset and pair of configs: each condition, and the wins on random splits."""
    pairs = [
        _compare(by_model[first], by_model[second], predictions)
        for first, second in combinations(by_model, 2)
        if first[0] == second[0]
    ]
    family = [(pair, each) for pair in pairs for each in pair.conditions]
    for (pair, each), adjusted in zip(family, holm([e.p_value for _, e in family]), strict=True):
        each.p_adjusted = adjusted
        each.better = pair.configs[each.difference < 0] if adjusted < ALPHA else None
    for pair in pairs:
        pair.ranking_holds = len({each.better for each in pair.conditions} - {None}) < 2
    return [pair for pair in pairs if pair.conditions]


def _compare(
    first: dict[str, Cell], second: dict[str, Cell], predictions: Predictions
) -> Comparison:
    conditions, random_splits = [], {}
    for name in (name for name in first if name in second and first[name].kind != "forecast"):
        cells = first[name], second[name]
        one, other = (Runs.of(cell.evaluations, cell.groups, predictions) for cell in cells)
        if one and other:
            labels = one.outcomes[0].gold.labels if cells[0].kind == "external" else None
            found = difference(one.samples(labels), other.samples(labels), paired=True)
            conditions.append(
                ConfigDifference(
                    condition=name,
                    difference=found.estimate,
                    low=found.low,
                    high=found.high,
                    p_value=found.p_value,
                    better=None,
                )
            )
        for pair in zip(*map(_on_random_splits, cells), strict=False):
            one, other = (Runs.of([each], cells[0].groups, predictions) for each in pair)
            if one and other:
                random_splits[pair[0].test.key] = one.samples()[0], other.samples()[0]
    ones, others = ([pair[side] for pair in random_splits.values()] for side in (0, 1))
    named = [next(iter(cells.values())) for cells in (first, second)]
    return Comparison(
        dataset=named[0].dataset,
        configs=(named[0].config, named[1].config),
        conditions=conditions,
        random_splits=len(random_splits),
        wins=count_wins(ones, others),
    )


def _on_random_splits(cell: Cell) -> list[Evaluation]:
    if cell.kind != "split":
        return []
    return cell.controls + (cell.evaluations if cell.details["method"] == "random" else [])
