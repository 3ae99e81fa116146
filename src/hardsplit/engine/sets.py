"""The documents that a study trains and tests on for one dataset, whatever the learner."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.duplicates import count_copies
from hardsplit.core.errors import UnsuitableCorpusError, located, unknown_name
from hardsplit.core.groups import Grouping, find_groups
from hardsplit.core.split import Details, Split
from hardsplit.diagnostics.checks import leak_notes
from hardsplit.diagnostics.overlap_notes import UNCALIBRATED, overlap_notes
from hardsplit.engine.study import Dataset, Study, baseline_of
from hardsplit.engine.workspace import DocumentSet, corpus_folder, stored_splits
from hardsplit.formats.language import language_notes
from hardsplit.perturbations import Perturbed, perturb_corpus
from hardsplit.perturbations.origins import NO_CLEAR_HOME, NO_HOME, origin_variants
from hardsplit.registry import Method
from hardsplit.scoring.label_map import complete_label_map, describe_label_map, relabel_corpus
from hardsplit.splitters import SplitSpec, control_for, split_spec
from hardsplit.splitters.description import leak_note, split_notes


@dataclass(frozen=True, eq=False)
class Partition:
    """One fold of one repeat of a split, as sets of documents."""

    split: Split
    train: DocumentSet  # with the tune set, if there is one
    dev: DocumentSet
    test: DocumentSet
    control: "Partition | None" = None
    tuning: "Partition | None" = None  # trains without tune, picks checkpoints on it, tests on dev

    def with_companions(self) -> list["Partition"]:
        """Itself, its control and its tuning partition, as far as it has them."""
        return [each for each in (self, self.control, self.tuning) if each]


@dataclass(frozen=True)
class PerturbedSets:
    """One perturbed set for each of the baseline's; for an entity switch, also by origin."""

    sets: list[DocumentSet]
    by_origin: dict[str, list[DocumentSet]]
    details: Details


class DatasetSets:
    """Makes a dataset's splits and controls at once, and its other test sets on demand."""

    def __init__(
        self,
        dataset: Dataset,
        study: Study,
        on_split: "Callable[[DatasetSets, str], None] | None" = None,
    ) -> None:
        self.dataset, self._study = dataset, study
        corpus, conditions = dataset.corpus, study.conditions
        if not corpus.labels:
            message = "there are no mentions in it. Check that its labels are in a known format."
            raise UnsuitableCorpusError(message, where=dataset.name)
        self.notes = [] if study.is_stress_test else language_notes(corpus) + leak_notes(corpus)
        self.partitions: dict[str, list[Partition]] = {}
        self.specs = dict(conditions.splits)
        self._controls: dict[Split, Partition] = {}
        stem = corpus_folder(study.workspace, dataset.name) / "documents"
        self._whole = DocumentSet(corpus, np.arange(len(corpus)), stem)
        for name, spec in self.specs.items():
            with self._unless_unsuitable(name):
                self.partitions[name] = self._partitions(name, spec)
            if on_split and name in self.partitions:
                on_split(self, name)
        usual = [name for name in ("standard", "random") if name in self.partitions]
        self.baseline = usual[0] if usual else baseline_of(corpus)
        is_needed = conditions.perturbations or dataset.external or dataset.target
        if not usual and (is_needed or not self.partitions):
            grouping = next((spec.grouping for spec in self.specs.values()), Grouping())
            spec = replace(split_spec(self.baseline, {}), **vars(grouping))
            self.specs[self.baseline] = spec = replace(spec, keep_parts=grouping != Grouping())
            baseline = self._partitions(self.baseline, spec)
            self.partitions = {self.baseline: baseline, **self.partitions}
        name = self.baseline if self.baseline in self.partitions else next(iter(self.partitions))
        tested = {f"the test set of {name}": self.partitions[name][0].test.corpus}
        sources = {dataset.name: corpus, **({} if study.is_stress_test else tested)}
        learners = study.learners.get(corpus.lang, ())
        only_ents = {each.name: getattr(each, "only_ents", None) for each in learners}
        self.notes += overlap_notes({**sources, **dataset.external}, only_ents)

    def groups(self, name: str) -> Indices:
        """The group of each document under one split. It serves that split's control too."""
        return find_groups(self.dataset.corpus, self.specs[name].grouping).numbers

    @cached_property
    def perturbed(self) -> dict[str, PerturbedSets]:
        """The baseline's test sets under each perturbation."""
        found = {}
        for name, method in self._study.conditions.perturbations.items():
            with self._unless_unsuitable(name):
                found[name] = self._perturb(method, self._folder(name))
        return found

    @cached_property
    def external(self) -> dict[str, DocumentSet]:
        """The samples from elsewhere, with the dataset's labels and numbered after its own."""
        sets, own = {}, self.dataset.corpus
        theirs = {label for sample in self.dataset.external.values() for label in sample.labels}
        for label in self.dataset.label_map.keys() - theirs:
            raise unknown_name("label of an external sample", label, theirs)
        for name, sample in self.dataset.external.items():
            label_map = complete_label_map(self.dataset.label_map, sample.labels, own.labels)
            self.notes += describe_label_map(label_map, f"{name}'s")
            sample = relabel_corpus(sample, label_map)
            if not sample.labels:
                labels = ", ".join(own.labels)
                message = f"it has none of {labels}. Map its labels with --label-map."
                raise UnsuitableCorpusError(message, where=name)
            if lacking := [label for label in own.labels if label not in sample.labels]:
                self.notes.append(
                    f"{name} has no {', '.join(lacking)}. Its scores, and those that it is "
                    "compared with, cover only the other labels."
                )
            first = self.partitions.get(self.baseline) or next(iter(self.partitions.values()))
            self._note_leak(name, first[0].train.corpus, sample)
            numbers = len(own) + np.arange(len(sample))
            sets[name] = DocumentSet(sample, numbers, self._folder("external") / "test")
        return sets

    @cached_property
    def target(self) -> DocumentSet | None:
        """The target, followed by the labelled text that is not in it, all without mentions."""
        if (target := self.dataset.target) is None:
            return None
        self.notes += target.notes
        self.notes += [UNCALIBRATED] if self.dataset.corpus.has_overlaps else []
        text = target.text
        return DocumentSet(text, np.arange(len(text)), self._folder("target") / "text")

    def external_groups(self, name: str) -> Indices:
        """The baseline's groups, followed by those of one sample from elsewhere."""
        sample, grouping = self.external[name].corpus, self.specs[self.baseline].grouping
        by = tuple(field for field in grouping.by if field.casefold() in sample.field_names)
        own = self.groups(self.baseline)
        return np.append(own, len(own) + find_groups(sample, replace(grouping, by=by)).numbers)

    def _partitions(self, name: str, spec: SplitSpec) -> list[Partition]:
        if self._study.is_stress_test:
            return self._untouched(spec)
        corpus, folder = self.dataset.corpus, self._folder(name)
        splits = [
            s for seed in self._study.seeds for s in stored_splits(corpus, spec, seed, folder)
        ]
        partitions = [self._partition(split, folder) for split in splits]
        for each in partitions:
            if not each.train.corpus.labels or (
                each.split.fold is None and not each.test.corpus.labels
            ):
                part = "test" if each.train.corpus.labels else "train"
                message = f"its {part} set has no mentions. Change its size or add documents."
                raise UnsuitableCorpusError(message)
        self.notes += split_notes(splits, name)
        if not self._study.controls:
            return partitions
        return [replace(each, control=self._control(spec, each.split)) for each in partitions]

    def _partition(self, split: Split, folder: Path) -> Partition:
        def documents(part: str, indices: Indices) -> DocumentSet:
            return DocumentSet(
                self.dataset.corpus.select(indices), indices, folder / part, self._whole
            )

        dev, test = (documents(part, split.indices[part]) for part in ("dev", "test"))
        tuning = None
        if "tune" in split.indices:
            first = documents("first", split.indices["train"])
            tuning = Partition(split, first, documents("tune", split.indices["tune"]), dev)
        return Partition(split, documents("train", split.final_train), dev, test, tuning=tuning)

    def _control(self, spec: SplitSpec, split: Split) -> Partition:
        control = control_for(self.dataset.corpus, spec, split)
        if control not in self._controls:
            self._controls[control] = self._partition(control, self._folder("control"))
        return self._controls[control]

    def _untouched(self, spec: SplitSpec) -> list[Partition]:
        """For a finished model, the whole corpus is the test set."""
        corpus, known = self.dataset.corpus, self.dataset.trained_on or Corpus([])
        self.notes += [f"{reason}." for reason in find_groups(corpus, spec.grouping).reasons]
        if known:
            self._note_leak(self.dataset.name, known, corpus)
        train, dev, test = (
            DocumentSet(each, np.arange(len(each)), Path()) for each in (known, Corpus([]), corpus)
        )
        return [
            Partition(Split("standard", {}, seed, corpus.digest, {}), train, dev, test)
            for seed in self._study.seeds
        ]

    def _perturb(self, method: Method, folder: Path) -> PerturbedSets:
        originals = self.partitions[self.baseline]

        def apply(variant: Method) -> list[Perturbed]:
            return [
                perturb_corpus(p.test.corpus, variant, p.split.seed, train=p.train.corpus or None)
                for p in originals
            ]

        def as_sets(results: list[Perturbed], name: str) -> list[DocumentSet]:
            pairs = zip(results, originals, strict=True)
            return [DocumentSet(done.corpus, p.test.numbers, folder / name) for done, p in pairs]

        results = apply(method)
        variants, home = origin_variants(method, originals[0].test.corpus)
        if home == NO_HOME:
            self.notes.append(NO_CLEAR_HOME)
        details: Mapping[str, object] = {
            "method": method.name,
            "arguments": dict(method.options),
            "changed_mentions": [result.changed_mentions.total() for result in results],
            "changed_labels": sorted({label for r in results for label in r.changed_mentions}),
            **({"home": home} if home else {}),
        }
        by_origin = {code: as_sets(apply(each), f"test-{code}") for code, each in variants.items()}
        return PerturbedSets(as_sets(results, "test"), by_origin, details)

    def _note_leak(self, name: str, train: Corpus, test: Corpus) -> None:
        if leaked := count_copies(train, test):
            self.notes.append(leak_note(name, leaked, len(test)))

    def _folder(self, condition: str) -> Path:
        return corpus_folder(self._study.workspace, self.dataset.name, condition)

    @contextmanager
    def _unless_unsuitable(self, name: str) -> Iterator[None]:
        """Note why an optional condition cannot be made. For any other, that is an error."""
        try:
            with located(name):
                yield
        except UnsuitableCorpusError as error:
            if name not in self._study.conditions.optional:
                raise
            self.notes.append(f"Left out {error}")
