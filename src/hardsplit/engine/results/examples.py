"""The errors, which quote the corpus. There can be very many, so these types are light."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

Span = tuple[int, int, str]  # start and end in characters, and the label


@dataclass(slots=True, kw_only=True)
class Excerpt:
    """A piece of a document with its mentions. `dict(excerpt)` gives its fields."""

    text: str
    gold: list[Span]
    predicted: list[Span]
    # The mention that it is about. Releases that kept only a sample of the errors stored none.
    focus: tuple[int, int] | None = None

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return ((each.name, getattr(self, each.name)) for each in fields(self))


@dataclass(slots=True, kw_only=True)
class Example(Excerpt):
    """One error, or one mention that a new model fixes or breaks."""

    dataset: str
    config: str
    condition: str
    kind: str
    label: str
    # The same place under the old model, or in the untouched text if the model was right there.
    before: Excerpt | None = None
    probability: float | None = None  # on a target, where an error is only suspected
