"""Python functions as models and as learners."""

import json
import random
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeAlias
from uuid import uuid4

import numpy as np

from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.core.hashing import digest
from hardsplit.formats.language import blank_pipeline
from hardsplit.learners.function_cache import PredictionCache, cached_in_memory, cached_on_disk
from hardsplit.learners.protocols import MODEL, Model, Needs, Text, TextSpan, TrainingData
from hardsplit.registry import import_code
from hardsplit.store.atomic import json_bytes, write_atomically
from hardsplit.store.fingerprints import path_fingerprint, paths_in, training_code_fingerprint

ModelFunction: TypeAlias = Callable[[list[str]], Iterable[Iterable[Sequence[Any]]]]
LearnerFunction: TypeAlias = Callable[[list[Any], list[Any], int], Any]
LearnerSource: TypeAlias = LearnerFunction | str | Path
_NAME = re.compile(r"(?P<file>.+\.py):(?P<function>\w+)")
# Batches grow while a call is quick, so that an interruption loses little of a slow model's work.
_FIRST_BATCH, _LARGEST_BATCH, _QUICK_SECONDS = 8, 256, 1.0
_SHAPE = "For each text, return a list of (start, end, label), with start and end in characters."
_trained: dict[str, Model] = {}  # this process's latest model, which may not be one to save


def names_function(name: object) -> bool:
    """Whether this is `file.py:function`."""
    return isinstance(name, str | Path) and _NAME.fullmatch(str(name)) is not None


class FunctionModel:
    """A function from texts to spans. See `Model` for its members."""

    labels: tuple[str, ...] = ()  # they are known only once it has predicted

    def __init__(
        self, function: ModelFunction, name: str, cache: PredictionCache, version: str | None = None
    ) -> None:
        self.version = version
        self._function, self._name, self._cache = function, name, cache
        self._batch_size = _FIRST_BATCH

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The mentions of each text. No text is sent twice."""
        strings = [each.text.rstrip(" ") for each in texts]
        places = {s: each.where for s, each in zip(strings[::-1], texts[::-1], strict=True)}
        pending = [s for s in dict.fromkeys(strings) if self._cache.get(s) is None]
        done = 0
        while batch := pending[done : done + self._batch_size]:
            started = time.monotonic()
            self._ask(batch, places)
            done += len(batch)
            if time.monotonic() - started < _QUICK_SECONDS:
                self._batch_size = min(_LARGEST_BATCH, 2 * self._batch_size)
        return [self._cache.get(string) or [] for string in strings]

    def _ask(self, batch: list[str], places: Mapping[str, str]) -> None:
        def fault(text: str, what: str) -> HardsplitError:
            message = f'on the document "{text[:60]}{"…" * (len(text) > 60)}", {self._name} {what}'
            return HardsplitError(message, where=places[text])

        try:
            with self._cache.watching():
                answer: Any = self._function(list(batch))
                found = list(answer) if isinstance(answer, Iterable) else None
        except Exception as error:
            if len(batch) == 1:
                raise fault(batch[0], f"raised {type(error).__name__}: {error}") from error
            for text in batch:  # to find the one that it fails on
                self._ask([text], places)
            return
        if found is None or len(found) != len(batch):
            given = type(answer).__name__ if found is None else f"{len(found)} results"
            raise fault(batch[0], f"returned {given} for a batch of {len(batch)} texts. {_SHAPE}")
        for text, spans in zip(batch, found, strict=True):
            try:
                self._cache.add(text, _checked_spans(spans, text))
            except ValueError as error:
                raise fault(text, f"returned {error}. {_SHAPE}") from None


def _checked_spans(spans: object, text: str) -> list[TextSpan]:
    if not isinstance(spans, Iterable) or isinstance(spans, str | Mapping):
        raise ValueError(f"{spans!r:.80}")
    checked: dict[tuple[int, int, str], TextSpan] = {}
    for span in spans:
        match span:
            case [Integral() as first, Integral() as last, str(label), *rest] if len(rest) < 2:
                start, end = int(first), int(last)
            case _:
                raise ValueError(f"{span!r:.80}")
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{span!r:.80}, which is not within its {len(text)} characters")
        if (covered := text[start:end]).strip():  # some tokenizers count the space before a word
            start += len(covered) - len(covered.lstrip())
            end = start + len(covered.strip())
        is_sure = rest and isinstance(rest[0], Real) and 0 <= float(rest[0]) <= 1
        confidence = float(rest[0]) if is_sure else None
        checked[start, end, label] = TextSpan(start, end, str(label), confidence, exact=True)
    return [checked[key] for key in sorted(checked)]


@contextmanager
def function_model(model: ModelFunction | str) -> Iterator[tuple[str, Model]]:
    """The name and the model of a function, or of `file.py:function`."""
    if callable(model):
        name = _name_of(model)
        with cached_in_memory(model) as cache:
            yield name, FunctionModel(model, name, cache)
        return
    file, function = _parts(model)
    with cached_on_disk(file, function) as cache:
        with cache.watching():
            loaded = _load(file, function)
        name = f"{file.name}:{function}"
        yield name, FunctionModel(loaded, name, cache, digest(training_code_fingerprint([file])))


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionLearner:
    """A function from training `Doc`s, dev `Doc`s and a seed to a model. See `Learner`.

    Not every model can be saved, so its predictions are stored, and it is trained again for more.
    """

    name: str
    function: LearnerFunction | tuple[Path, str]
    lang: str
    fingerprint: str
    needs: Needs
    notes: tuple[str, ...] = ()

    @property
    def version(self) -> str:
        """Its fingerprint."""
        return self.fingerprint

    def recipe(self, data: TrainingData) -> dict[str, bytes]:
        """No files, as `trial.json` names the sets and the seed."""
        return {}

    def train(
        self, data: TrainingData, folder: Path, *, gpu: int, on_progress: Callable[[float], None]
    ) -> None:
        """Train, and note on what."""
        self._model(data)
        noted = {"train": str(data.train), "dev": str(data.dev), "seed": data.seed}
        write_atomically(folder / MODEL / "training.json", json_bytes(noted))

    @contextmanager
    def load(self, folder: Path, *, gpu: int) -> Iterator[Model]:
        """The model that `train` made."""
        noted = json.loads((folder / MODEL / "training.json").read_bytes())
        yield self._model(TrainingData(Path(noted["train"]), Path(noted["dev"]), noted["seed"]))

    def _model(self, data: TrainingData) -> Model:
        from spacy.language import Language
        from spacy.tokens import DocBin

        from hardsplit.learners.spacy_model import SpacyModel

        if (key := digest(self.fingerprint, repr(data))) in _trained:
            return _trained[key]
        _trained.clear()
        function = self.function if callable(self.function) else _load(*self.function)
        vocab = blank_pipeline(self.lang).vocab
        train, dev = ([*DocBin().from_disk(p).get_docs(vocab)] for p in (data.train, data.dev))
        random.seed(data.seed)
        np.random.seed(data.seed)
        made = function(train, dev, data.seed)
        if isinstance(made, Language):
            return _trained.setdefault(key, SpacyModel(made))
        if not callable(made):
            raise HardsplitError(
                f"{self.name} returned {type(made).__name__}. Return a spaCy pipeline, or a "
                "function from a list of texts to their spans."
            )
        model = FunctionModel(made, f"the model of {self.name}", PredictionCache())
        return _trained.setdefault(key, model)


def function_learner(
    learner: LearnerFunction | str, lang: str, code: Sequence[Path]
) -> FunctionLearner:
    """The learner for a function, or for `file.py:function`, on text in `lang`."""
    needs = Needs(code=tuple(file.resolve() for file in code), saves_model=False)
    if callable(learner):  # what it depends on cannot be told, so its trials are never reused
        return FunctionLearner(
            name=_name_of(learner),
            function=learner,
            lang=lang,
            fingerprint=uuid4().hex,
            needs=needs,
        )
    file, function = _parts(learner)
    _load(file, function)
    named = [path for path in paths_in(file) if path.is_file() and path.suffix != ".log"]
    return FunctionLearner(
        name=f"{file.name}:{function}",
        function=(file.resolve(), function),
        lang=lang,
        fingerprint=digest(
            training_code_fingerprint([file, *code]),
            function,
            lang,
            [*map(path_fingerprint, named)],
        ),
        needs=needs,
    )


def _name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__).strip("<>")


def _parts(name: str) -> tuple[Path, str]:
    file, _, function = name.rpartition(":")
    if not Path(file).is_file():
        raise HardsplitError("there is no such code file. Check the path.", where=file)
    return Path(file), function


def _load(file: Path, name: str) -> Any:
    (module,) = import_code([file])
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in functions:
        raise unknown_name("function", name, functions, where=str(file))
    return functions[name]
