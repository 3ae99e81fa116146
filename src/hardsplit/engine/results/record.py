"""What every stored part of the results has in common.

In `results.json` a row is flat: the parts that `inline` names have their keys in the row itself.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, get_args

from pydantic import BaseModel, model_serializer, model_validator


class Record(BaseModel):
    """A part of the results. A field that is optional and None is left out of the file."""

    inline: ClassVar[Mapping[str, str]] = {}  # fields stored flat, with the prefix of their keys

    def to_json(self) -> dict[str, Any]:
        """This record as it is stored."""
        return self.model_dump(mode="json", fallback=str)

    @model_serializer(mode="wrap")
    def _flatten(self, serialise: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        flat: dict[str, Any] = {}
        for name, value in serialise(self).items():
            if name in self.inline:
                flat |= {self.inline[name] + key: each for key, each in (value or {}).items()}
            elif value is not None or type(self).model_fields[name].is_required():
                flat[name] = value
        return flat

    @model_validator(mode="before")
    @classmethod
    def _nest(cls, flat: Any) -> Any:
        if not isinstance(flat, dict) or cls.inline.keys() & flat.keys():
            return flat
        nested = dict(flat)
        for name, prefix in cls.inline.items():
            annotation = cls.model_fields[name].annotation
            part: Any = (*get_args(annotation), annotation)[0]
            keys = {key: prefix + key for key in part.model_fields}
            if flat.get(next(iter(keys.values()))) is not None:
                nested[name] = {key: flat[own] for key, own in keys.items() if own in flat}
        return nested


class Rates(Record):
    """Exact-match scores, from 0 to 1."""

    precision: float
    recall: float
    f: float
