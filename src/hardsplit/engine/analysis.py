"""From predictions to results: scores, intervals and verdicts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.metadata import version
from platform import python_version
from statistics import fmean, stdev

from hardsplit.core.invocation import COMMAND
from hardsplit.core.memory import without_collection
from hardsplit.diagnostics.slices import slice_scores, weak_slices
from hardsplit.engine.explanation import break_down, choose_examples, novelty
from hardsplit.engine.forecast import Forecaster, forecast_scores
from hardsplit.engine.plan import Cell, Evaluation, Plan
from hardsplit.engine.results import (
    Drop,
    Estimate,
    Example,
    Origin,
    OriginScores,
    Rates,
    Row,
    Run,
    Scores,
    Signature,
    StudyResults,
)
from hardsplit.engine.returns import cost, learning_curve
from hardsplit.engine.rivals import compare_configs
from hardsplit.engine.run import Predictions
from hardsplit.engine.runs import Runs
from hardsplit.engine.study import Dataset, baseline_of
from hardsplit.learners.backend import library_versions
from hardsplit.statistics.intervals import (
    UNKNOWN_SPREAD,
    Spread,
    difference,
    f_interval,
    pool_spread,
)
from hardsplit.statistics.verdicts import holm, verdict

_RANDOM_METHODS = ("random", "kfold", "bootstrap")


@without_collection()
def analyse(plan: Plan, predictions: Predictions) -> StudyResults:
    """A row for each cell, with verdicts that allow for the number of comparisons."""
    cells = predictions.cells(plan)
    by_model: dict[tuple[str, str], dict[str, Cell]] = {}
    for cell in cells:
        by_model.setdefault((cell.dataset, cell.config), {})[cell.condition] = cell
    datasets = {dataset.name: dataset for dataset in plan.study.datasets}
    rows, suspects = [], list[Example]()
    for own in by_model.values():
        pooled = pool_spread(runs.samples() for runs in _comparable(own.values(), predictions))
        for cell in own.values():
            if cell.kind == "forecast":
                forecaster = Forecaster.of(cell, datasets[cell.dataset], predictions)
                rows.append(row := _forecast_row(cell, forecaster, own.values(), predictions))
                suspects += forecaster.examples(cell) if forecaster and row.scores else ()
                continue
            rows.append(row := _row(cell, own.get("standard"), predictions, pooled))
            if runs := Runs.of(cell.evaluations, cell.groups, predictions):
                _add_slices(row, runs, datasets[cell.dataset])
                row.learning_curve = learning_curve(cell, runs, predictions)
                if cell.kind == "split" and len({config for _, config in by_model}) > 1:
                    row.cost = cost(cell, predictions)
            if figures := datasets[cell.dataset].published.get(cell.condition):
                row.published = Rates(**figures)
    _judge(row.versus_control for row in rows)
    _judge(row.versus_standard for row in rows)
    learners = [learner for own in plan.study.learners.values() for learner in own]
    notes = [*plan.notes, *(note for learner in learners for note in learner.notes)]
    notes += [f"The trial {each.trial} failed: {each.cause}" for each in predictions.failures]
    return StudyResults(
        rows=rows,
        comparisons=compare_configs(by_model, predictions),
        notes=list(dict.fromkeys(notes)),
        signature=signature_of(plan, cells),
        examples=suspects
        + choose_examples([c for c in cells if c.kind != "forecast"], predictions),
    )


def signature_of(plan: Plan, cells: Sequence[Cell]) -> Signature:
    """How a plan's numbers are made."""
    learners = [learner for own in plan.study.learners.values() for learner in own]
    libraries = {name for learner in learners for name in learner.needs.libraries}
    return Signature(
        corpora={dataset.name: dataset.corpus.digest for dataset in plan.study.datasets},
        conditions={cell.condition: cell.details.get("arguments", {}) for cell in cells},
        seeds=sorted(plan.study.seeds),
        configs={learner.name: learner.version for learner in learners},
        versions={"hardsplit": version("hardsplit"), "python": python_version()}
        | library_versions(sorted(libraries)),
        label_map={k: v for dataset in plan.study.datasets for k, v in dataset.label_map.items()}
        or dict(plan.study.model_labels)
        or None,
        command=COMMAND.get(),
    )


def _comparable(cells: Iterable[Cell], predictions: Predictions) -> Iterator[Runs]:
    """The sets of repeats that differ only by chance: controls, random splits and fixed test sets.

    A split that searches for another test set in each repeat varies for reasons of its own.
    """
    used: set[str] = set()
    for cell in (cell for cell in cells if cell.kind == "split"):
        is_fixed = len({evaluation.test.key for evaluation in cell.evaluations}) == 1
        is_comparable = is_fixed or cell.details["method"] in _RANDOM_METHODS
        for evaluations in (cell.controls, cell.evaluations if is_comparable else []):
            trials = {evaluation.trial.key for evaluation in evaluations}
            if used.isdisjoint(trials) and (runs := Runs.of(evaluations, cell.groups, predictions)):
                used |= trials
                yield runs


def _row(cell: Cell, standard: Cell | None, predictions: Predictions, pooled: Spread) -> Row:
    def runs_of(evaluations: Sequence[Evaluation]) -> Runs | None:
        return Runs.of(evaluations, cell.groups, predictions)

    runs, control = runs_of(cell.evaluations), runs_of(cell.controls)
    row = _blank_row(cell, missing=runs is None or (control is None and bool(cell.controls)))
    if runs is None:
        return row
    if cell.kind == "external":  # a sample cannot judge labels that it does not have
        labels = runs.outcomes[0].gold.labels
        runs, control = runs.on(labels), control and control.on(labels)
    # Perturbed text can score on another scale altogether, where the pooled spread does not hold.
    row.scores = scores_of(runs, UNKNOWN_SPREAD if cell.kind == "perturbation" else pooled)
    row.breakdown, row.seen = break_down(runs, control), novelty(runs, control)
    if control:
        row.control = scores_of(control, pooled)
        row.versus_control = _drop(control, runs, cell.kind == "perturbation", pooled)
        origins = {code: own for code, each in cell.by_origin.items() if (own := runs_of(each))}
        if origins and len(origins) == len(cell.by_origin):
            row.origins = _origins(cell, origins, control)
    is_other_split = standard and standard is not cell and cell.kind == "split"
    if standard and is_other_split and (reference := runs_of(standard.evaluations)):
        row.versus_standard = _drop(reference, runs, False, pooled)
    elsewhere = {name: own for name, each in cell.external.items() if (own := runs_of(each))}
    row.external = {name: _estimate(runs, own) for name, own in elsewhere.items()} or None
    return row


def _add_slices(row: Row, runs: Runs, dataset: Dataset) -> None:
    tested = runs.tested()
    if row.kind != "external":
        row.by = {field: slice_scores(tested, field) for field in dataset.by} or None
    if row.condition == baseline_of(dataset.corpus) or row.kind == "untouched":
        row.weak_slices = weak_slices(tested[0])


def _forecast_row(
    cell: Cell, forecaster: Forecaster | None, cells: Iterable[Cell], predictions: Predictions
) -> Row:
    row = _blank_row(cell, missing=forecaster is None)
    if forecaster:
        firsts = [
            (c.condition, c.evaluations[0]) for c in cells if c.kind == "split" and c.evaluations
        ]
        scored = predictions.scored
        splits = [(name, each, scored[each.key]) for name, each in firsts if each.key in scored]
        row.forecast = forecaster.forecast(splits)
        row.scores = forecast_scores(row.forecast)
    return row


def _blank_row(cell: Cell, *, missing: bool) -> Row:
    return Row(
        dataset=cell.dataset,
        config=cell.config,
        condition=cell.condition,
        kind=cell.kind,
        missing=missing,
        details=cell.details,
    )


def scores_of(runs: Runs, pooled: Spread = UNKNOWN_SPREAD) -> Scores:
    """The runs' mean scores, with the interval of F."""
    trials = [outcome.evaluation.trial for outcome in runs.outcomes]
    each = [
        Run(
            seed=trial.seed,
            trial=trial.key if trial.learner.fingerprint else None,
            test=outcome.evaluation.test.key,
            **outcome.counts.total().rates(),
        )
        for trial, outcome in zip(trials, runs.outcomes, strict=True)
    ]
    low, high = f_interval(runs.samples(), pooled)
    repeats = len(runs.repeats)
    return Scores(
        **dict(runs.means()),
        f_low=low,
        f_high=high,
        repeats=repeats,
        runs=each,
        f_sd=stdev(score.f for score in runs.scores()) if repeats > 1 else None,
        fold_f_sd=stdev(run.f for run in each) if len(each) > repeats else None,
        train_tokens=round(fmean(trial.partition.train.tokens for trial in trials)) or None,
    )


def _drop(
    control: Runs,
    condition: Runs,
    paired: bool,
    pooled: Spread = UNKNOWN_SPREAD,
    labels: Collection[str] | None = None,
) -> Drop:
    sides = control.samples(labels), condition.samples(labels)
    found = difference(*sides, paired=paired, pooled=pooled)
    return Drop(
        drop=found.estimate,
        drop_low=found.low,
        drop_high=found.high,
        control_f=control.means(labels).f,
        p_value=found.p_value,
    )


def _judge(drops: Iterable[Drop | None]) -> None:
    """Give a family of comparisons their verdicts, allowing for their number."""
    family = [each for each in drops if each]
    for each, adjusted in zip(family, holm([each.p_value for each in family]), strict=True):
        each.p_adjusted, each.verdict = adjusted, verdict(each.drop, adjusted)


def _origins(cell: Cell, origins: dict[str, Runs], untouched: Runs) -> list[Origin]:
    home = cell.details["home"]

    def scores(code: str, labels: Collection[str] | None) -> OriginScores:
        own = origins[code]
        low, high = f_interval(own.samples(labels))
        return OriginScores(
            **dict(own.means(labels)),
            f_low=low,
            f_high=high,
            versus_untouched=_drop(untouched, own, True, labels=labels),
            versus_home=None if code == home else _drop(origins[home], own, True, labels=labels),
        )

    switched = {code: scores(code, cell.details["changed_labels"]) for code in origins}
    found = [
        Origin(**dict(scores(code, None)), origin=code, home=code == home, switched=switched[code])
        for code in origins
    ]
    for scope in (found, [origin.switched for origin in found]):
        _judge(each.versus_untouched for each in scope)
        _judge(each.versus_home for each in scope)
    return sorted(found, key=lambda origin: -origin.switched.f)


def _estimate(own: Runs, elsewhere: Runs) -> Estimate:
    labels = elsewhere.outcomes[0].gold.labels
    promised, actual = own.means(labels).f, elsewhere.means(labels).f
    return Estimate(estimate=promised, f=actual, error=promised - actual)
