"""A study's `.cfg` file, and the study that it declares. Its paths are relative to the project."""

import configparser
import csv
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from hardsplit.core.errors import HardsplitError, located, unknown_name
from hardsplit.engine.study import (
    CURVE_SPLITS,
    Conditions,
    Dataset,
    Options,
    Study,
    read_external,
)
from hardsplit.forecasting.targets import read_target
from hardsplit.formats import ReadOptions, dataset_name, read_input
from hardsplit.formats.text import read_lines
from hardsplit.perturbations import perturbation_method
from hardsplit.registry import coerce, import_code
from hardsplit.splitters import split_spec

STUDIES = Path("configs/studies")
_GROUPS = ("datasets", "splits", "perturbations")
Section = TypeVar("Section", "StudySection", "DatasetSection")
Built = TypeVar("Built")


@dataclass(frozen=True)
class StudySection:
    """The keys of `[study]`."""

    include: tuple[Path, ...] = ()  # files to read first, relative to this one
    configs: tuple[str, ...] = ("cnn",)
    repeats: int = 3
    seed: int = 0
    controls: bool = True
    learning_curve: bool = False
    speedups: bool = True
    code: tuple[Path, ...] = ()
    published: Path | None = None  # a CSV file of figures to stand beside ours


@dataclass(frozen=True, kw_only=True)
class DatasetSection(ReadOptions):
    """The keys of `[datasets.NAME]`."""

    files: tuple[Path, ...] = ()
    train: tuple[Path, ...] = ()
    dev: tuple[Path, ...] = ()
    test: tuple[Path, ...] = ()
    external: tuple[Path, ...] = ()
    target: tuple[Path, ...] = ()
    labelled: tuple[Path, ...] = ()  # sentences of the target, for `improve`
    by: tuple[str, ...] = ()
    label_map: Mapping[str, str] = field(default_factory=dict)
    published_as: str | None = None


@dataclass(frozen=True)
class StudyFile:
    """A study file as it was parsed. No corpus has been read yet."""

    path: Path
    settings: StudySection
    datasets: dict[str, DatasetSection]
    splits: dict[str, Options]
    perturbations: dict[str, Options]

    def inputs(self) -> list[Path]:
        """The files of all its datasets."""
        sections = self.datasets.values()
        return [
            path
            for s in sections
            for path in s.files + s.train + s.dev + s.test + s.external + s.target + s.labelled
        ]

    def with_inputs(self, corpus: str, target: str, labelled: str = "") -> "StudyFile":
        """The same study on the user's corpus, target and labelled sentences."""
        if corpus:
            # The study's conditions were chosen for another corpus, so this one may not suit some.
            splits, perturbations = (
                {name: {**own, "optional": True} for name, own in group.items()}
                for group in (self.splits, self.perturbations)
            )
            datasets = {dataset_name(corpus): DatasetSection(files=(Path(corpus),))}
            self = StudyFile(self.path, self.settings, datasets, dict(splits), dict(perturbations))
        given = {"target": target, "labelled": labelled}
        files: dict[str, Any] = {key: (Path(name),) for key, name in given.items() if name}
        return replace(self, datasets={n: replace(s, **files) for n, s in self.datasets.items()})


def read_study_file(name: str) -> StudyFile:
    """`name` is a path, or the name of a file in `configs/studies`."""
    path = next(filter(Path.is_file, [Path(name), STUDIES / name, STUDIES / f"{name}.cfg"]), None)
    if path is None:
        raise unknown_name("study", name, [file.stem for file in STUDIES.glob("*.cfg")])
    included = _value(_parse([path]).get("study", "include", fallback=""))
    parser = _parse(
        [*(path.parent / name for name in coerce("include", included, tuple[Path, ...])), path]
    )
    settings = StudySection()
    groups: dict[str, dict[str, Any]] = {group: {} for group in _GROUPS}
    for title in parser.sections():
        group, _, member = title.partition(".")
        values = {key.replace("-", "_"): _value(text) for key, text in parser[title].items()}
        where = f"{path} [{title}]"
        if title.lower() == "study":
            settings = _section(StudySection, values, where)
        elif group.lower() not in groups:
            raise unknown_name("section", group, ["study", *_GROUPS], where=str(path))
        elif member:
            is_dataset = group.lower() == "datasets"
            section = _section(DatasetSection, values, where) if is_dataset else values
            groups[group.lower()][member] = section
        elif values:
            raise HardsplitError(f"put these keys under [{group}.NAME].", where=where)
    if not groups["datasets"]:
        raise HardsplitError("it has no [datasets.NAME] section. Add one.", where=str(path))
    return StudyFile(path, settings, **groups)


def load_study(file: StudyFile, *, pipeline: str | None = None) -> Study:
    """The study, with its corpora read and no learners yet.

    `pipeline` annotates corpora for the splits that do not name their own.
    """
    import_code(file.settings.code)
    optional = set()

    def build(
        group: str, registry: str, make: Callable[[str, Options], Built], **shared: Any
    ) -> dict[str, Built]:
        built = {}
        for name, section in getattr(file, group).items():
            options = shared | section
            with located(f"{file.path} [{group}.{name}]"):
                if coerce("optional", options.pop("optional", False), bool):
                    optional.add(name)
                built[name] = make(str(options.pop(registry, name)), options)
        return built

    splits = build("splits", "@splitters", split_spec, pipeline=pipeline)
    for name in CURVE_SPLITS if file.settings.learning_curve else ():
        splits.setdefault(name, split_spec(name, {}))
    perturbations = build("perturbations", "@perturbations", perturbation_method)
    for path in file.inputs():
        if not path.exists():
            message = "there is no such file. Run the fetch step first, or check the study's paths."
            raise HardsplitError(message, where=str(path))
    return Study(
        datasets=[_dataset(file, name) for name in file.datasets],
        conditions=Conditions(splits, perturbations, frozenset(optional)),
        learners={},
        workspace=Path(),
        name=file.path.stem,
        repeats=file.settings.repeats,
        seed=file.settings.seed,
        controls=file.settings.controls,
        learning_curve=file.settings.learning_curve,
    )


def _dataset(file: StudyFile, name: str) -> Dataset:
    section = file.datasets[name]
    return Dataset(
        name,
        read_input(section.files, section.train, section.dev, section.test, section),
        external=read_external(section.external, section),
        label_map=section.label_map,
        by=section.by,
        target=read_target(section.target, section) if section.target else None,
        published=_published(file.settings.published, section.published_as or name),
    )


def _published(path: Path | None, dataset: str) -> dict[str, dict[str, float]]:
    if path is None:
        return {}
    lines = (line for line in read_lines(path, "utf-8") if not line.startswith("#"))
    try:
        return {
            row["condition"]: {key: float(row[key]) for key in ("precision", "recall", "f")}
            for row in csv.DictReader(lines)
            if row["dataset"] == dataset
        }
    except (KeyError, TypeError, ValueError):
        message = "it needs the columns dataset, condition, precision, recall and f."
        raise HardsplitError(message, where=str(path)) from None


def _parse(paths: Sequence[Path]) -> configparser.ConfigParser:
    """Later files override earlier ones."""
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#",))
    try:
        for path in paths:
            parser.read_file(read_lines(path, "utf-8"), str(path))
    except configparser.Error as error:
        raise HardsplitError(" ".join(error.message.split())) from None
    return parser


def _value(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _section(kind: type[Section], values: Mapping[str, Any], where: str) -> Section:
    types = {each.name: each.type for each in fields(kind)}
    for key in values.keys() - types.keys():
        raise unknown_name("key", key, types, where=where)
    with located(where):
        return kind(**{key: coerce(key, value, types[key]) for key, value in values.items()})
