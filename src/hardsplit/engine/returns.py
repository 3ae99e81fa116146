"""What more data would give, and what each config costs."""

from statistics import fmean

from hardsplit.engine.plan import Cell
from hardsplit.engine.results import Cost, CurvePoint, LearningCurve
from hardsplit.engine.run import Predictions
from hardsplit.engine.runs import Runs
from hardsplit.statistics.extrapolation import doubling_gain
from hardsplit.statistics.intervals import f_interval


def learning_curve(cell: Cell, whole: Runs, predictions: Predictions) -> LearningCurve | None:
    """None unless the cell has a curve and all of it has run."""
    found = [Runs.of(own, cell.groups, predictions) for own in cell.curve.values()]
    smaller = [runs for runs in found if runs]
    if not smaller or len(smaller) < len(found):
        return None
    points = [*map(_point, smaller), last := _point(whole)]
    gain = doubling_gain(smaller[0].samples(), whole.samples())
    f = last.f + gain.estimate
    margin = ((last.f_high - last.f_low) ** 2 + (gain.high - gain.low) ** 2) ** 0.5 / 2
    doubled = CurvePoint(
        train_tokens=2 * last.train_tokens, f=f, f_low=max(0, f - margin), f_high=min(1, f + margin)
    )
    return LearningCurve(
        points=points, doubled=doubled, gain=gain.estimate, gain_low=gain.low, gain_high=gain.high
    )


def cost(cell: Cell, predictions: Predictions) -> Cost | None:
    """The mean time of a cell's trainings, and the speed of their predictions."""
    trainings = [predictions.train_seconds.get(each.trial.key) for each in cell.evaluations]
    predicting = sum(predictions.scored[each.key].seconds for each in cell.evaluations)
    if None in trainings or not predicting:
        return None
    return Cost(
        train_seconds=fmean(seconds or 0 for seconds in trainings),
        tokens_per_second=sum(each.test.tokens for each in cell.evaluations) / predicting,
    )


def _point(runs: Runs) -> CurvePoint:
    tokens = fmean(each.evaluation.trial.partition.train.tokens for each in runs.outcomes)
    low, high = f_interval(runs.samples())
    return CurvePoint(train_tokens=round(tokens), f=runs.means().f, f_low=low, f_high=high)
