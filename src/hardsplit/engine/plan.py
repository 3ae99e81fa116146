"""From a study to its plan: the trials, what each is tested on, and the rows that they fill."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from hardsplit.core.corpus import Indices
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.hashing import digest, seeded
from hardsplit.core.memory import without_collection
from hardsplit.core.split import Details
from hardsplit.engine.results import Kind
from hardsplit.engine.sets import DatasetSets, Partition
from hardsplit.engine.study import CURVE_SPLITS, Execution, Study
from hardsplit.engine.workspace import KEY_LENGTH, DocumentSet
from hardsplit.learners.backend import cpu_kernels
from hardsplit.learners.protocols import Learner, TrainingData

CURVE_SHARES = (0.25, 0.5)
_FEWEST_MENTIONS = 200  # a test set with fewer leaves F uncertain by more than 5 points
_FEWEST_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Trial:
    """One training: a partition, a learner and a seed."""

    title: str
    learner: Learner
    partition: Partition
    hardware: str
    reads_subsets: bool = False  # and not copies of its train and dev sets

    @property
    def seed(self) -> int:
        """The repeat's seed, which its folds share."""
        return self.partition.split.seed

    @property
    def data(self) -> TrainingData:
        """What the learner is given."""
        train, dev = (each.stored(self.reads_subsets) for each in self._learnt_from)
        return TrainingData(train, dev, self.seed)

    @property
    def _learnt_from(self) -> tuple[DocumentSet, DocumentSet]:
        return self.partition.train, self.partition.dev

    def write_sets(self) -> None:
        """Write the files that the trial names."""
        for documents in self._learnt_from:
            documents.write(self.reads_subsets)
        self.partition.test.write()

    @cached_property
    def key(self) -> str:
        """A hash of everything that can change the model."""
        if self.learner.fingerprint is None:
            return self.learner.name
        sets = self.partition.train.key, self.partition.dev.key
        return digest(self.learner.fingerprint, self.hardware, *sets, self.seed)[:KEY_LENGTH]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One trial's model on one set."""

    trial: Trial
    test: DocumentSet

    @property
    def key(self) -> tuple[str, str]:
        """The same for evaluations that must give the same predictions."""
        return self.trial.key, self.test.key


@dataclass(frozen=True, kw_only=True, eq=False)
class Cell:
    """What one row of the results is made from."""

    dataset: str
    config: str
    condition: str
    kind: Kind
    groups: Indices  # of each document, by its number; both sides of a comparison use them
    evaluations: list[Evaluation]
    controls: list[Evaluation] = field(default_factory=list)
    by_origin: dict[str, list[Evaluation]] = field(default_factory=dict)
    external: dict[str, list[Evaluation]] = field(default_factory=dict)
    curve: dict[float, list[Evaluation]] = field(default_factory=dict)  # by share of train
    # With a tune set, each learner's scores on dev. Only the best of them sees test.
    tuning: Mapping[str, Sequence[Evaluation]] = field(default_factory=dict)
    details: Details = field(default_factory=dict)

    def all_evaluations(self) -> Iterator[Evaluation]:
        """Every evaluation that the row needs, once tuning has chosen it."""
        others = *self.by_origin.values(), *self.external.values(), *self.curve.values()
        for group in (self.evaluations, self.controls, *others):
            yield from group


@dataclass(frozen=True)
class Plan:
    """A study, worked out and checked, so that nothing trains in vain."""

    study: Study
    cells: Sequence[Cell]
    notes: Sequence[str]  # what was left out, and what limits the answer

    def tuning_evaluations(self) -> list[Evaluation]:
        """What must be scored before the cells with a tune set can be chosen."""
        return [each for cell in self.cells for own in cell.tuning.values() for each in own]

    def chosen_cells(self, dev_f: Callable[[Evaluation], float | None]) -> Iterator[Cell]:
        """The cells that see test. One whose tuning has not finished has no evaluations."""
        for cell in self.cells:
            found = {name: [*map(dev_f, own)] for name, own in cell.tuning.items()}
            means = {n: fmean(f or 0 for f in own) for n, own in found.items() if None not in own}
            if cell.tuning and cell.kind == "split":
                trials = [each.trial.key for own in cell.tuning.values() for each in own]
                details = {**cell.details, "dev_f": means, "tuning_trials": trials}
                cell = replace(cell, details=details)
            if len(means) < len(found):
                if cell.kind == "split":
                    yield replace(cell, evaluations=[], controls=[], external={}, curve={})
            elif not means or cell.config == max(means, key=means.__getitem__):
                yield cell


@without_collection()
def make_plan(study: Study, on_split: Callable[[Cell], None] | None = None) -> Plan:
    """Make every split, control and perturbed set, and cross them with the learners.

    `on_split` gets each split's cells as soon as that split is made, without other test sets.
    """

    def announce(sets: DatasetSets, name: str) -> None:
        if on_split and not study.is_stress_test:
            for learner in study.learners[sets.dataset.corpus.lang]:
                on_split(_split_cell(sets, name, learner, study, {}))

    cells: list[Cell] = []
    notes: list[str] = []
    for dataset in study.datasets:
        sets, learners = DatasetSets(dataset, study, announce), study.learners[dataset.corpus.lang]
        own = [cell for learner in learners for cell in _cells(sets, learner, study)]
        prefix = f"{dataset.name}: " if len(study.datasets) > 1 else ""
        notes += [prefix + note for note in sets.notes]
        notes += _too_small(own) if study.seeks_drops else []
        cells += own
    if study.repeats == 1 and not study.is_stress_test and study.seeks_drops:
        notes.append("With one repeat, intervals leave out the spread between training runs.")
    return Plan(study, cells, list(dict.fromkeys(notes)))


def _cells(sets: DatasetSets, learner: Learner, study: Study) -> Iterator[Cell]:
    """The forecast's cell, one for each split, then the others that reuse the baseline's models."""
    splits = {
        name: _split_cell(sets, name, learner, study, sets.external) for name in sets.partitions
    }
    base = splits.get(sets.baseline)
    if base and sets.target:
        first = base.evaluations[0]
        yield replace(
            base,
            condition="forecast",
            kind="forecast",
            evaluations=[Evaluation(first.trial, sets.target)],
            controls=[first],  # where the assessor learns
            external={},
            curve={},
            details={"base": base.condition},
        )
    yield from splits.values()
    if base is None:
        return

    def retested(tests: Sequence[DocumentSet]) -> list[Evaluation]:
        return [Evaluation(e.trial, test) for e, test in zip(base.evaluations, tests, strict=True)]

    reusing = replace(base, controls=base.evaluations, external={}, curve={})
    for name, perturbed in sets.perturbed.items():
        yield replace(
            reusing,
            condition=name,
            kind="perturbation",
            evaluations=retested(perturbed.sets),
            by_origin={code: retested(own) for code, own in perturbed.by_origin.items()},
            details={"base": base.condition, **perturbed.details},
        )
    for name, evaluations in base.external.items():
        yield replace(
            reusing,
            condition="external" if len(base.external) == 1 else f"external:{name}",
            kind="external",
            groups=sets.external_groups(name),
            evaluations=evaluations,
            details={"base": base.condition, "file": name},
        )


def _split_cell(
    sets: DatasetSets,
    name: str,
    learner: Learner,
    study: Study,
    external: Mapping[str, DocumentSet],
) -> Cell:
    def evaluation(partition: Partition, own: Learner = learner, *tags: str) -> Evaluation:
        split = partition.split
        words = [sets.dataset.name, own.name, split.method, f"seed {split.seed}"]
        words += [] if split.fold is None else [f"fold {split.fold}"]
        # A cluster's workers get files, and a single model keeps its sets as a record.
        subsets = own.needs.reads_subsets and study.seeks_drops and not study.execution.scheduler
        hardware = _hardware(study.execution, own)
        trial = Trial(", ".join([*words, *tags]), own, partition, hardware, subsets)
        return Evaluation(trial, partition.test)

    partitions = sets.partitions[name]
    evaluations = [evaluation(partition) for partition in partitions]
    controls = dict.fromkeys(partition.control for partition in partitions if partition.control)
    tuning = [partition.tuning for partition in partitions if partition.tuning]
    rivals = study.learners[sets.dataset.corpus.lang] if tuning else ()
    split = partitions[0].split
    details = {"method": split.method, "arguments": split.arguments, **split.details}
    return Cell(
        dataset=sets.dataset.name,
        config=learner.name,
        condition=name,
        kind="untouched" if study.is_stress_test else "split",
        groups=sets.groups(name),
        evaluations=evaluations,
        controls=[evaluation(control) for control in controls],
        external={
            source: [Evaluation(each.trial, sample) for each in evaluations]
            for source, sample in external.items()
        },
        curve={
            share: [
                evaluation(_with_less(each, sets.groups(name), share), learner, f"{share:.0%}")
                for each in partitions
            ]
            for share in CURVE_SHARES
            if study.learning_curve and name in CURVE_SPLITS
        },
        tuning={own.name: [evaluation(each, own, "tuning") for each in tuning] for own in rivals},
        details={} if study.is_stress_test else details,
    )


def _with_less(partition: Partition, groups: Indices, share: float) -> Partition:
    """Whole groups of its training set, up to a share of the tokens. Smaller shares nest."""
    train = partition.train
    own = groups[train.numbers]
    order = seeded(partition.split.seed).permutation(np.unique(own))
    reached = np.cumsum(np.bincount(own, train.corpus.lengths)[order])
    rows = np.flatnonzero(np.isin(own, order[: 1 + np.searchsorted(reached, share * train.tokens)]))
    smaller = replace(train, corpus=train.corpus.select(rows), numbers=train.numbers[rows])
    if not smaller.corpus.labels:
        raise UnsuitableCorpusError("the corpus has too few mentions for a learning curve.")
    return Partition(partition.split, smaller, partition.dev, partition.test)


def _hardware(execution: Execution, learner: Learner) -> str:
    """A cluster's kernels are not known before its workers start, so it counts as one kind."""
    device = "GPU" if execution.gpus else "CPU"
    is_remote = execution.scheduler and learner.needs.blas
    return f"{device}, {'cluster' if is_remote else cpu_kernels()}"


def _too_small(cells: Sequence[Cell]) -> list[str]:
    for cell in (cell for cell in cells if cell.kind in ("split", "untouched")):
        seed = cell.evaluations[0].trial.seed
        tests = [each.test for each in cell.evaluations if each.trial.seed == seed]
        groups = len({group for test in tests for group in cell.groups[test.numbers].tolist()})
        mentions = sum(len(document.mentions) for test in tests for document in test.corpus)
        if mentions < _FEWEST_MENTIONS or groups < _FEWEST_GROUPS:
            return [
                f"{cell.dataset} is too small for a verdict on any but large drops: the test set "
                f"of {cell.condition} has {mentions} mentions in {groups} independent documents. "
                f"Aim for {_FEWEST_MENTIONS} in {_FEWEST_GROUPS} or more."
            ]
    return []
