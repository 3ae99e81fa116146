"""What a model is expected to score on a target."""

from pydantic import Field

from hardsplit.engine.results.record import Rates, Record


class Forecasted(Rates):
    """A forecast for one part of a target, with each measure's 90% range."""

    precision_low: float
    precision_high: float
    recall_low: float
    recall_high: float
    f_low: float
    f_high: float
    predictions: int


class TextProfile(Record):
    """How unfamiliar some text is to a model. It needs no labels."""

    new_names: float
    new_words: float
    new_contexts: float
    capitalised: float
    sentence_length: float
    predictions_per_thousand_tokens: float


class Forecast(Record):
    """What a model is expected to score on the target. A part with too few predictions is None."""

    documents: int
    tokens: int
    sampled_from: int | None = None
    labelled_sentences: int
    knows_train: bool
    tested_f: float
    unknown: list[str]  # why no forecast can be made without labels
    overall: Forecasted | None = None
    labels: dict[str, Forecasted] = Field(default_factory=dict)
    by: dict[str, dict[str, Forecasted | None]] = Field(default_factory=dict)
    periods: dict[str, Forecasted | None] = Field(default_factory=dict)
    test_profile: TextProfile
    target_profile: TextProfile
    nearest_split: str | None = None
