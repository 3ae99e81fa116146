"""A model that the user has trained, as a learner with nothing left to learn."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Self, TypeAlias

from spacy.language import Language

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.language import locate_pipeline
from hardsplit.learners.functions import ModelFunction, function_model, names_function
from hardsplit.learners.protocols import Model, Needs, Text, TextSpan, TrainingData
from hardsplit.learners.spacy_model import SpacyModel, load_pipeline
from hardsplit.scoring.label_map import DROPPED, complete_label_map, describe_label_map
from hardsplit.speedups import untested_versions

ModelSource: TypeAlias = Language | ModelFunction | str | Path


class FinishedModel:
    """Both a `Learner` and the `Model` that it gives, which predicts in the test set's labels."""

    fingerprint = None
    needs = Needs()

    def __init__(
        self, name: str, model: Model, labels: Collection[str], label_map: Mapping[str, str]
    ) -> None:
        self.name, self.labels, self.version = name, labels, model.version
        self._model, self._given = model, label_map
        self._map: dict[str, str] = {}
        self._meet(model.labels)

    @property
    def notes(self) -> list[str]:
        """How its labels were mapped, and which it lacks."""
        return describe_label_map(self._map, "the model's") + [
            f"The model has no {label}, so all count as missed; --label-map {label}=O drops them."
            for label in sorted({*self.labels} - {*self._map.values()})
        ]

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The model's mentions under their mapped labels, without those that have none."""
        found = self._model.predict(texts)
        self._meet({span.label for spans in found for span in spans})
        mapped = ([s._replace(label=self._map[s.label]) for s in spans] for spans in found)
        # Two labels on one span can map to the same.
        return [[*{s[:3]: s for s in spans if s.label != DROPPED}.values()] for spans in mapped]

    def recipe(self, data: TrainingData) -> dict[str, bytes]:
        """No files, as there is no training to repeat."""
        return {}

    def train(
        self, data: TrainingData, folder: Path, *, gpu: int, on_progress: Callable[[float], None]
    ) -> None:
        """Leave the model as it is."""

    def load(self, folder: Path, *, gpu: int) -> nullcontext[Self]:
        """The model, which is in memory already."""
        return nullcontext(self)

    def _meet(self, labels: Collection[str]) -> None:
        self._map = complete_label_map(self._given, {*self._map, *labels}, self.labels)
        if set(self._map.values()) == {DROPPED}:
            raise HardsplitError(
                f"the model's labels ({', '.join(self._map)}) are not the test set's "
                f"({', '.join(self.labels)}). Map them with --label-map THEIRS=OURS."
            )


@contextmanager
def open_model(
    model: ModelSource,
    *,
    lang: str = "en",
    gpu: int = -1,
    speedups: bool = True,
    label_map: Mapping[str, str] | None = None,
) -> Iterator[tuple[str, Model]]:
    """The name and the model of a spaCy pipeline, a function or a Hugging Face model."""
    if isinstance(model, Language):
        yield f"{model.lang}_{model.meta['name']}", SpacyModel(model)
        return
    if callable(model) or names_function(model):
        with function_model(model if callable(model) else str(model)) as opened:
            yield opened
        return
    name = Path(model).name if Path(model).exists() else str(model)
    try:
        folder = locate_pipeline(str(model))
    except HardsplitError as error:
        is_hub_name = (
            not Path(model).exists() and "/" in name[1:] and not Path(model).parent.exists()
        )
        if not (is_hub_name or (Path(model) / "config.json").is_file()):
            raise
        if find_spec("transformers") is None or find_spec("torch") is None:
            raise HardsplitError(
                f"{error} For a Hugging Face model, install hardsplit's extra: "
                "pip install '.[transformers]'."
            ) from None
        from hardsplit.learners.hugging_face import TokenClassifier

        yield name, TokenClassifier(str(model), lang, gpu, tag_names=label_map)
        return
    with ExitStack() as stack:
        try:
            loading = load_pipeline(folder, gpu=gpu, speedups=speedups and not untested_versions())
            nlp = stack.enter_context(loading)
        except (ValueError, OSError, KeyError) as error:
            message = f"spaCy cannot load it ({str(error)[:300]}). Custom components need --code."
            raise HardsplitError(message, where=str(model)) from None
        yield name, SpacyModel(nlp)
