"""A spaCy config as a learner, filled and checked before anything trains."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from confection import Config
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining

from hardsplit.core.errors import HardsplitError, located, unknown_name
from hardsplit.core.hashing import digest
from hardsplit.core.outputs import outputs_of, span_keys
from hardsplit.core.overlaps import SPANS_KEY
from hardsplit.core.template import TEMPLATE
from hardsplit.formats.language import blank_pipeline, locate_pipeline
from hardsplit.formats.subsets import SUBSET_SUFFIX
from hardsplit.formats.text import read_lines
from hardsplit.learners.backend import environment_fingerprint, library_versions
from hardsplit.learners.functions import LearnerSource
from hardsplit.learners.protocols import MODEL, Needs, TrainingData
from hardsplit.learners.spacy_model import SpacyModel, load_pipeline
from hardsplit.speedups import READER, untested_versions
from hardsplit.speedups.pipeline import leaves_examples_alone
from hardsplit.store.fingerprints import path_fingerprint, training_code_fingerprint

SHIPPED = TEMPLATE / "configs"
_TRANSFORMER_LIBRARIES = ("spacy-transformers", "transformers", "torch")
_MISSING_EXTRA = (
    "this config needs spacy-transformers. Install hardsplit with its extra: "
    "pip install '.[transformers]' in its checkout, or pip install spacy-transformers."
)
_SPANS_READER = "hardsplit.spans_reader.v1"
_SET_PATHS = ("${paths.train}", "${paths.dev}")
_GENERAL_TOKENIZER = {"@tokenizers": "spacy.Tokenizer.v1"}
_NAMES_NOT_PATHS = ("lang", "pipeline", "disabled", "frozen_components", "annotating_components")
# A file that training writes, such as a logger's `output_file`, would make every trial stale.
_OUTPUT_KEY = re.compile(r"(^|_)(out|output|logs?|logfile|cache|tmp|temp|save)(_|$)")
_PIPELINE_KEYS = ("source", "vectors", "base_model", "name", "model", "vocab", "tokenizer")
_last_loaded: dict[str, Language] = {}  # by its learner, whose next model has the same tokenizer


@dataclass(frozen=True, kw_only=True)
class ConfigChoice:
    """The configs that the user asks to train, and what to change in them."""

    configs: Sequence[LearnerSource] = ("cnn",)
    overrides: Mapping[str, object] | None = None  # such as {"training.dropout": 0.2}
    transformer: str | None = None  # for configs that have vars.transformer
    code: Sequence[Path] = ()
    speedups: bool = True


@dataclass(frozen=True, eq=False, kw_only=True)
class SpacyLearner:
    """Trains one config in spaCy's own loop. See `Learner` for its members."""

    name: str
    config: str  # filled, not interpolated
    fingerprint: str
    needs: Needs
    speedups: bool
    notes: tuple[str, ...] = ()
    only_ents: bool = True  # so it cannot find mentions that overlap

    @property
    def version(self) -> str:
        """Its fingerprint."""
        return self.fingerprint

    def recipe(self, data: TrainingData) -> dict[str, bytes]:
        """The config, for plain `spacy train`."""
        return {"config.cfg": self._config_for(data).to_bytes(interpolate=False)}

    def train(
        self, data: TrainingData, folder: Path, *, gpu: int, on_progress: Callable[[float], None]
    ) -> None:
        """Train, with spaCy's table of scores on standard output."""
        from hardsplit.learners.spacy_training import train_pipeline

        config = self._config_for(data)
        train_pipeline(
            config, folder, gpu=gpu, speedups=self.speedups, log=sys.stdout, on_progress=on_progress
        )

    @contextmanager
    def load(self, folder: Path, *, gpu: int) -> Iterator[SpacyModel]:
        """The pipeline that `train` saved."""
        like = _last_loaded.pop(self.fingerprint, None)
        with load_pipeline(folder / MODEL, gpu=gpu, speedups=self.speedups, like=like) as nlp:
            _last_loaded.clear()
            if self.speedups and gpu < 0 and leaves_examples_alone(nlp.config):
                _last_loaded[self.fingerprint] = nlp
            yield SpacyModel(nlp)

    def _config_for(self, data: TrainingData) -> Config:
        config: Config = util.load_config_from_str(self.config)
        config["paths"].update(train=str(data.train), dev=str(data.dev))
        config["system"]["seed"] = data.seed
        for reader in _set_readers(config) if data.train.suffix == SUBSET_SUFFIX else ():
            reader["@readers"] = READER
        return config


def spacy_learners(choice: ConfigChoice, lang: str, workspace: Path) -> list[SpacyLearner]:
    """A learner for each config, for text in `lang`. Trials will be kept under `workspace`."""
    paths = list(dict.fromkeys(_locate(str(config)) for config in choice.configs))
    stems = [path.stem for path in paths]
    learners = []
    for path in paths:
        with located(str(path)):
            name = path.stem if stems.count(path.stem) == 1 else path.as_posix()
            learners.append(_learner(name, path, choice, lang, workspace))
    return learners


def _locate(name: str) -> Path:
    shipped = {path.stem: path for path in SHIPPED.glob("*.cfg")}
    if Path(name).is_file():
        return Path(name)
    if name not in shipped:
        raise unknown_name("config (neither a file nor a shipped name)", name, shipped)
    return shipped[name]


def _learner(
    name: str, path: Path, choice: ConfigChoice, lang: str, workspace: Path
) -> SpacyLearner:
    text = "\n".join(read_lines(path, "utf-8"))
    has_transformer = "spacy-transformers." in text
    if has_transformer and find_spec("spacy_transformers") is None:
        raise HardsplitError(_MISSING_EXTRA)
    try:
        config, nlp = _fill(_adapt(util.load_config_from_str(text), choice, lang))
        settings = config.interpolate()
        util.registry.resolve(settings["training"], schema=ConfigSchemaTraining)
        util.registry.resolve(settings["corpora"])
    except HardsplitError:
        raise
    except Exception as error:  # spaCy and the user's code raise all kinds
        cause = " ".join(str(error).split())[:600]
        raise HardsplitError(f"spaCy cannot use this config: {cause}") from None
    if vectors := settings["initialize"]["vectors"]:
        locate_pipeline(vectors)
    untested = untested_versions() if choice.speedups else []
    speedups, filled = choice.speedups and not untested, config.to_str(interpolate=False)
    needs = Needs(
        code=tuple(file.resolve() for file in choice.code),
        libraries=_TRANSFORMER_LIBRARIES * has_transformer,
        gigabytes=6 if has_transformer else 3 if vectors else 1,
        reads_subsets=speedups and not choice.code and _reads_sets_plainly(config),
        blas=any({"model", "source"} & each.keys() for each in settings["components"].values()),
    )
    fingerprint = digest(
        filled,
        list(_references(settings, "", workspace.resolve())),
        training_code_fingerprint(choice.code),
        library_versions(needs.libraries),
        environment_fingerprint(),
        speedups,
    )
    notes = [f"The speed-ups are off, as they were not tested on {each}." for each in untested]
    outputs = outputs_of(nlp)
    if not outputs.ents and any("doc.ents" in nlp.get_pipe_meta(n).assigns for n in nlp.pipe_names):
        notes.append(f"{name} is scored on its span categorizer's spans, and not on doc.ents.")
    return SpacyLearner(
        name=name,
        config=filled,
        fingerprint=fingerprint,
        needs=needs,
        speedups=speedups,
        notes=tuple(notes),
        only_ents=not outputs.keys,
    )


def _adapt(own: Config, choice: ConfigChoice, lang: str) -> Config:
    """Point the config at the trial's corpora and seed, whatever it pointed at before."""
    nlp = own.setdefault("nlp", {})
    if nlp.get("lang") in (None, "en") and lang != "en":
        nlp["lang"] = blank_pipeline(lang).lang
        if nlp.get("tokenizer") == _GENERAL_TOKENIZER:  # Chinese, for one, has its own
            del nlp["tokenizer"]
    config: Config = util.get_lang_class(nlp.get("lang") or lang).default_config.merge(own)
    config["nlp"]["lang"] = config["nlp"]["lang"] or lang
    if choice.transformer and "transformer" in config.get("vars", {}):
        config["vars"]["transformer"] = choice.transformer
    for key, value in (choice.overrides or {}).items():
        _override(config, key, value)
    config["paths"].update(train="<train>", dev="<dev>")
    config["system"]["seed"] = 0
    config["training"]["seed"] = "${system.seed}"
    for part in ("train", "dev"):
        reader = util.dot_to_object(config, config["training"][f"{part}_corpus"])
        if reader.get("@readers") == _SPANS_READER:
            reader = reader.get("reader", {})
        if "path" in reader:
            reader["path"] = f"${{paths.{part}}}"
        elif f"paths.{part}" not in str(reader).replace("paths:", "paths."):
            raise HardsplitError(f"its {part} corpus must be read from ${{paths.{part}}}.")
    return config


def _override(config: Config, key: str, value: object) -> None:
    *parents, last = key.split(".")
    section: Any = config
    for name in (*parents, last):
        if not isinstance(section, dict) or name not in section:
            raise unknown_name("config key", name, section if isinstance(section, dict) else ())
        parent, section = section, section[name]
    parent[last] = value


def _fill(config: Config) -> tuple[Config, Language]:
    """What `spacy init fill-config` does, and the untrained pipeline."""
    nlp = util.load_model_from_config(config, auto_fill=True, validate=True)
    is_built_in = all(type(pipe).__module__.startswith("spacy.") for _, pipe in nlp.pipeline)
    if is_built_in and not outputs_of(nlp).components:
        raise HardsplitError("no component of its pipeline predicts entities. Add ner or spancat.")
    filled: Config = nlp.config
    filled["components"].update(util.get_sourced_components(config))
    if span_keys(nlp):
        _train_on_spans(filled, outputs_of(nlp).keys)
    return filled, nlp


def _train_on_spans(config: Config, keys: Sequence[str]) -> None:
    """Give the components their gold mentions, and pick checkpoints by the keys that they write."""
    for part in ("train", "dev"):
        place = config["training"][f"{part}_corpus"]
        if (reader := util.dot_to_object(config, place)).get("@readers") != _SPANS_READER:
            # Beside the config's own reader, which other keys may refer to.
            config["corpora"][f"{part}_spans"] = {"@readers": _SPANS_READER, "reader": dict(reader)}
            config["training"][f"{part}_corpus"] = f"corpora.{part}_spans"
    weights = config["training"]["score_weights"]
    # spancat's default weights name "sc" whatever its key, so every checkpoint would score 0.
    if keys and SPANS_KEY not in keys and weights.get(f"spans_{SPANS_KEY}_f"):
        for measure in "fpr":
            weight, weights[f"spans_{SPANS_KEY}_{measure}"] = (
                weights.get(f"spans_{SPANS_KEY}_{measure}"),
                None,
            )
            for key in keys:
                weights.setdefault(f"spans_{key}_{measure}", weight)


def _set_readers(section: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The sections in which spaCy's own reader reads the trial's train or dev set."""
    for member in section.values():
        if isinstance(member, dict):
            if member.get("@readers") == "spacy.Corpus.v1" and member.get("path") in _SET_PATHS:
                yield member
            yield from _set_readers(member)


def _reads_sets_plainly(config: Config) -> bool:
    """Whether nothing else opens those two files."""
    uses = re.findall(r"\$\{paths([.:](train|dev))?\}", config.to_str(interpolate=False))
    return len(uses) == len([*_set_readers(config)])


def _references(value: object, key: str, workspace: Path) -> Iterator[object]:
    """Fingerprints of the files, pipelines and outside functions that a config names anywhere."""
    if key in _NAMES_NOT_PATHS or (isinstance(value, str) and _OUTPUT_KEY.search(key)):
        return
    if isinstance(value, Mapping):
        for name, member in value.items():
            yield from _references(member, str(name), workspace)
    elif isinstance(value, list | tuple):
        for member in value:
            yield from _references(member, key, workspace)
    elif isinstance(value, str) and (key.startswith("@") or key == "factory"):
        yield from _source_of("factories" if key == "factory" else key[1:], value)
    elif isinstance(value, str) and value:
        with suppress(HardsplitError, OSError, ValueError):  # most values are no path
            path = Path(value).expanduser()
            if not path.exists() and key in _PIPELINE_KEYS:
                path = locate_pipeline(value)
            # A word such as "training" can be the name of a folder that every trial changes.
            written = (workspace / folder for folder in ("training", "corpus", "metrics"))
            if not any(folder.is_relative_to(path.resolve()) for folder in written):
                yield path_fingerprint(path)


def _source_of(registry_name: str, name: str) -> Iterator[object]:
    with suppress(TypeError, ValueError, OSError):
        function = util.registry.get(registry_name, name)
        if function.__module__.partition(".")[0] not in ("spacy", "srsly", "thinc", "hardsplit"):
            file = Path(inspect.getfile(function))
            try:
                yield training_code_fingerprint([file])
            except ImportError:  # a package's module, whose relative imports cannot be followed
                yield path_fingerprint(file)
