"""Options that several commands share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from hardsplit.core.errors import HardsplitError

Output = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Code = Annotated[list[Path] | None, Option(metavar="FILE", help="Python that registers functions.")]
Speedups = Annotated[bool, Option(help="Use faster versions of spaCy's and thinc's code.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A method's option.")
]
Perturbations = Annotated[
    str | None, Option(metavar="A,B", help="By default, all that fit; or none.")
]
LabelMap = Annotated[
    list[str] | None, Option(metavar="THEIRS=OURS,...", help="Rename labels; O drops one.")
]
By = Annotated[
    list[str] | None, Option(metavar="FIELD", help="Give results for each value of this field.")
]
Targets = Annotated[
    list[Path] | None, Option("--target", metavar="FILE", help="New text to forecast the score on.")
]
Known = Annotated[
    Path | None, Option("--train", help="The training set, to tell seen mentions from new.")
]


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of each dataclass parameter as options of the command."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if is_dataclass(p.annotation)
    }

    @wraps(command)
    def expanded(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    flat = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for p in parameters
        for each in (
            inspect.signature(p.annotation).parameters.values() if p.name in groups else [p]
        )
    ]
    expanded.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return expanded


def pairs(entries: Sequence[str] | None, option: str, *, commas: bool = False) -> dict[str, str]:
    """Parse repeated KEY=VALUE options."""
    found = {}
    for entry in ",".join(entries).split(",") if entries and commas else entries or ():
        key, equals, value = entry.partition("=")
        if not equals or not key.strip():
            raise HardsplitError(f"{option} takes KEY=VALUE, not '{entry}'.")
        found[key.strip()] = value.strip()
    return found
