"""Splitters and perturbations by name, with their options checked."""

import inspect
import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, get_args, get_origin

import catalogue

from hardsplit.core.errors import HardsplitError, unknown_name

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Method:
    """A registered function with the options that the user gave it."""

    name: str
    registered_name: str
    function: Callable[..., Any]
    options: Mapping[str, Any]

    def takes(self, parameter: str) -> bool:
        """Whether the function has this parameter."""
        return parameter in _parameters(self.function)

    def default(self, parameter: str, fallback: Any) -> Any:
        """A parameter's default, or `fallback` if it has none."""
        found = _parameters(self.function)[parameter].default
        return fallback if found is inspect.Parameter.empty else found

    def __call__(self, corpus: Any, **context: Any) -> Any:
        """Call the function with its options and as much of the context as it takes."""
        taken = {name: value for name, value in context.items() if self.takes(name)}
        return self.function(corpus, **{**taken, **self.options})


class Registry:
    """Functions under versioned names, such as `hardsplit.length.v1`, and entry points."""

    def __init__(self, kind: str, group: str, context: Sequence[str]) -> None:
        self._kind = kind
        self._context = context  # parameters that hardsplit fills in
        self._functions = catalogue.create("hardsplit", group, entry_points=True)

    def __call__(self, name: str) -> Callable[[Function], Function]:
        """Decorate a function to register it.

        :param name: A short name such as "questions", which becomes `hardsplit.questions.v1`.
        """
        register: Callable[[Function], Function]
        register = self._functions.register(name if "." in name else f"hardsplit.{name}.v1")
        return register

    def names(self) -> dict[str, str]:
        """The latest registered name for each short name."""
        registered = sorted(self._functions.get_all(), key=lambda name: (len(name), name))
        return {_short_name(name): name for name in registered}

    def short_name(self, name: str) -> str:
        """Such as `length` for `hardsplit.length.v1`."""
        return _short_name(self._resolve(name))

    def option_names(self, name: str) -> list[str]:
        """The options that a user can give this method."""
        return list(self._options(self._functions.get(self._resolve(name))))

    def configure(
        self, name: str, options: Mapping[str, Any], *, shared: Iterable[str] = ()
    ) -> Method:
        """Look a function up and check its options. `shared` names options handled elsewhere."""
        registered = self._resolve(name)
        function = self._functions.get(registered)
        short, own = _short_name(registered), self._options(function)
        for key in options.keys() - own.keys():
            raise unknown_name(f"option of {short}", key, [*own, *shared])
        for key, parameter in own.items():
            if parameter.default is parameter.empty and key not in options:
                raise HardsplitError(f"{short} needs the option {key}. Add --set {key}=VALUE.")
        checked = {k: coerce(k, v, own[k].annotation) for k, v in sorted(options.items())}
        return Method(short, registered, function, checked)

    def _resolve(self, name: str) -> str:
        names = self.names()
        registered = names.get(name) or names.get(name.strip().lower().replace("_", "-"), name)
        if registered not in self._functions:
            raise unknown_name(self._kind, name, names)
        return registered

    def _options(self, function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
        after_corpus = list(_parameters(function).items())[1:]
        return {name: parameter for name, parameter in after_corpus if name not in self._context}


splitter = Registry("split", "splitters", context=("rng", "size"))
perturbation = Registry("perturbation", "perturbations", context=("rng", "train"))


def coerce(name: str, value: Any, annotation: Any) -> Any:
    """Check an option against its type. Text from the command line is converted."""
    if annotation is inspect.Parameter.empty:
        with suppress(ValueError, TypeError):
            return json.loads(value)
        return value
    from pydantic import TypeAdapter, ValidationError

    if get_origin(annotation) in (list, tuple, Sequence):
        if isinstance(value, str):
            items = value.strip("[]").split(",")
            value = [item.strip(" \"'") for item in items if item.strip()]
        elif not isinstance(value, Iterable):
            value = [value]
        annotation = tuple[get_args(annotation)[0], ...]  # type: ignore[misc]
    try:
        return TypeAdapter(annotation).validate_python(value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input", "it")
        raise HardsplitError(f"{name}={value!r} is not valid: {reason}.") from None


def as_names(names: str | Sequence[str] | None) -> list[str] | None:
    """Names from a list, or from a text with commas. "none" is an empty list."""
    if names is None:
        return None
    return [name for name in coerce("names", names, Sequence[str]) if name.lower() != "none"]


def import_code(paths: Iterable[Path]) -> list[ModuleType]:
    """Run the user's Python files, so that they register their functions."""
    modules = []
    for path in paths:
        if not path.is_file():
            raise HardsplitError("there is no such code file. Check the path.", where=str(path))
        module = ModuleType(f"hardsplit_code_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        sys.path.append(str(path.parent.resolve()))  # for the modules beside it
        try:
            # Compiled afresh: cached bytecode can miss an edit made within the same second.
            exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
        except Exception as error:
            message = f"it fails to import ({type(error).__name__}: {error})."
            raise HardsplitError(message, where=str(path)) from error
        modules.append(module)
    return modules


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function, eval_str=True).parameters


def _short_name(registered: str) -> str:
    parts = registered.split(".")
    return parts[-2] if len(parts) > 1 and parts[-1][1:].isdecimal() else parts[-1]
