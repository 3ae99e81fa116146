"""A forecast in sentences and tables."""

from collections.abc import Iterator, Mapping, Sequence

from hardsplit.engine.results import Example, Forecast, Forecasted, Row
from hardsplit.report.table import MISSING, Table, interval, points

_DIFFERENCES = {
    "new_names": ("Predicted names that are not seen", "{:.0%}"),
    "new_words": ("Words that are new", "{:.0%}"),
    "new_contexts": ("Predictions in a new context", "{:.0%}"),
    "capitalised": ("Words with a capital", "{:.0%}"),
    "sentence_length": ("Tokens in a sentence", "{:.1f}"),
    "predictions_per_thousand_tokens": ("Predictions in 1,000 tokens", "{:.0f}"),
}
_SUSPECTS = {
    "likely wrong": ("Predictions most likely to be wrong", "Predicted as", "Chance of an error"),
    "likely missed": ("Words most likely to start a missed mention", "Likely label", "Chance"),
}


def forecast_sentences(forecast: Forecast) -> Iterator[str]:
    """What to expect on the target, and how far to trust that."""
    if (own := forecast.overall) is None:
        yield from ("No forecast can be made for the target.", *forecast.unknown)
        return
    yield (
        f"The forecast for the target is an F of {points(own.f)} (90% range "
        f"{interval(own.f_low, own.f_high)}), against {points(forecast.tested_f)} on the test set."
    )
    if count := forecast.labelled_sentences:
        yield f"It is corrected with {count:,} labelled sentences."
    else:
        yield "Different annotation guidelines cannot be seen without labels, and would lower it."
    if not forecast.knows_train:
        yield "The training set is unknown, which widens the range."


def forecast_reasons(forecast: Forecast) -> Iterator[str]:
    """The forecast, and what sets the target apart from the test set."""
    yield from forecast_sentences(forecast)
    before, after = forecast.test_profile.new_names, forecast.target_profile.new_names
    yield f"Of the predicted names, {after:.0%} are new there, and {before:.0%} in the test set."
    if forecast.nearest_split:
        yield f"The split that most resembles the target is {forecast.nearest_split}."


def forecast_tables(rows: Sequence[Row], *, differences: bool = True) -> Iterator[Table]:
    """The forecast overall and in parts, and how the target differs from the test set."""
    for row in rows:
        if (forecast := row.forecast) is None:
            continue
        title = f"{row.dataset}, {row.config}"
        if forecast.overall:
            parts = {"(all)": forecast.overall, **forecast.labels}
            yield _ranges(f"Forecast: {title}", "Label", parts)
        for field, values in forecast.by.items():
            yield _ranges(f"Forecast by {field}: {title}", field.capitalize(), values)
        if forecast.periods:
            yield _ranges(f"Forecast over time: {title}", "Period", forecast.periods)
        if not differences:
            continue
        profiles = forecast.test_profile, forecast.target_profile
        known = "the training set" if forecast.knows_train else "the first half of the test set"
        yield Table(
            f"What differs: {title}",
            ["", "Test set", "Target"],
            [
                [name, *(form.format(getattr(profile, key)) for profile in profiles)]
                for key, (name, form) in _DIFFERENCES.items()
            ],
            f"New means not in {known}. A context is the two words around a mention.",
        )


def suspect_tables(examples: Sequence[Example]) -> Iterator[Table]:
    """The likeliest errors on the target. They quote it, so the table files lack them."""
    for kind, (title, label, chance) in _SUSPECTS.items():
        body = [
            [each.text[start:end], each.label, each.text, f"{each.probability:.0%}"]
            for each in examples
            if each.kind == kind
            for start, end, _ in each.predicted
        ]
        if body:
            yield Table(title, ["Text", label, "In", chance], body, text_columns=3, wraps=True)


def _ranges(title: str, name: str, parts: Mapping[str, Forecasted | None]) -> Table:
    def cells(own: Forecasted | None) -> list[str]:
        if own is None:
            return ["too few", *[MISSING] * 6]
        return [
            f"{own.predictions:,}",
            *(points(own.precision), interval(own.precision_low, own.precision_high)),
            *(points(own.recall), interval(own.recall_low, own.recall_high)),
            *(points(own.f), interval(own.f_low, own.f_high)),
        ]

    header = [name, "Predictions", "P", "90% range", "R", "90% range", "F", "90% range"]
    return Table(title, header, [[part, *cells(own)] for part, own in parts.items()])
