"""What to do about a drop: the remedies' gain, more data, and a bigger model."""

from collections.abc import Iterator, Sequence

from hardsplit.diagnostics.change import Shift
from hardsplit.engine.results import Improvement, MeasuredGains, Row
from hardsplit.report.change_tables import shift_cells
from hardsplit.report.score_tables import baseline_row, by_model
from hardsplit.report.table import MISSING, Table, interval, points


def improvement_sentences(found: Improvement) -> Iterator[str]:
    """Which model was kept, the gain as far as it was measured, and the cost on the source."""
    if found.keeps_remedies:
        yield "model-best has the remedies."
    else:
        yield "model-best is the plain model, as the remedies made it measurably worse."
    if found.target:
        yield f"On the {found.labelled_sentences:,} labelled sentences {_change(found.target)}."
        yield (
            "Each half of them was scored by a model that had trained on the other half only. "
            "If they were selected for being hard, the gain on the whole target can differ."
        )
    elif gains := found.benchmark:
        yield "The gain on your target was not measured, as that takes labelled sentences of it."
        yield from benchmark_sentences(gains)
    yield f"On the source's own test set {_change(found.source)}."


def benchmark_sentences(gains: MeasuredGains) -> Iterator[str]:
    """What the remedies gave without labels. Nothing, if the benchmark has no shifts."""
    if gains.shifts:
        yield (
            f"On {gains.shifts} shifts of text in hardsplit's benchmark, the gain without labels "
            f"was {points(gains.mean, signed=True)} points on average, and ranged from "
            f"{points(gains.least, signed=True)} to {points(gains.most, signed=True)}."
        )
        yield "Those figures are for small models, and no promise for this corpus."


def curve_sentences(rows: Sequence[Row]) -> Iterator[str]:
    """The gain to expect from twice the training data."""
    for row in rows:
        if curve := row.learning_curve:
            yield (
                f"With twice the data, the F of {row.config} on {row.condition} is expected to "
                f"change by {points(curve.gain, signed=True)} points (95% interval "
                f"{interval(curve.gain_low, curve.gain_high)})."
            )


def improvement_table(found: Improvement) -> Table:
    """The plain model against the remedied one."""
    parts = {"source's test set": found.source, "labelled target sentences": found.target}
    return Table(
        "F with the remedies",
        ["Text", "Plain", "With remedies", "Gain", "95% interval", "Verdict"],
        [[name, *shift_cells(shift)] for name, shift in parts.items() if shift],
        f"The remedies are {' and '.join(found.remedies)}.",
    )


def curve_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each dataset and config: F against the amount of training data."""
    for title, group in by_model(row for row in rows if row.learning_curve).items():
        body = []
        for row, curve in ((row, row.learning_curve) for row in group if row.learning_curve):
            gain = (
                f"{points(curve.gain, signed=True)} ({interval(curve.gain_low, curve.gain_high)})"
            )
            for point in (*curve.points, curve.doubled):
                is_expected = point is curve.doubled
                body.append(
                    [
                        row.condition,
                        "expected" if is_expected else "measured",
                        f"{point.train_tokens:,}",
                        points(point.f),
                        interval(point.f_low, point.f_high),
                        gain if is_expected else MISSING,
                    ]
                )
        yield Table(
            f"Learning curve: {title}",
            ["Split", "F is", "Training tokens", "F", "95% interval", "Gain from twice the data"],
            body,
            "The gain is for more text like the training set's, not for text of a new kind.",
            text_columns=2,
        )


def cost_tables(rows: Sequence[Row]) -> Iterator[Table]:
    """For each dataset: each config's scores on familiar and unfamiliar text, and its times."""
    for dataset in dict.fromkeys(row.dataset for row in rows if row.cost):
        groups = by_model(row for row in rows if row.dataset == dataset and row.cost).values()
        every = [{row.condition: row.scores.f for row in g if row.scores} for g in groups]
        bases = [baseline_row(group) or group[0] for group in groups]
        shared = [name for name in every[0] if all(name in own for own in every)]
        if not shared:
            continue
        hardest = min(shared, key=lambda name: sum(own[name] for own in every))
        shown = list(dict.fromkeys(n for n in (bases[0].condition, hardest) if n in shared))
        body = [
            [
                base.config,
                *(points(own[name]) for name in shown),
                f"{base.cost.train_seconds:,.1f}",
                f"{base.cost.tokens_per_second:,.0f}",
            ]
            for base, own in zip(bases, every, strict=True)
            if base.cost
        ]
        header = [*(f"F on {name}" for name in shown), "Seconds to train", "Tokens a second"]
        note = "The last F is on the hardest split. Times are for one core or one GPU."
        yield Table(f"Score against time: {dataset}", ["Config", *header], body, note)


def _change(shift: Shift) -> str:
    return (
        f"F goes from {points(shift.old)} to {points(shift.new)}, a change of "
        f"{points(shift.difference, signed=True)} points (95% interval "
        f"{interval(shift.difference_low, shift.difference_high)})"
    )
