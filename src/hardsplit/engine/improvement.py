"""`improve`: the user's config with remedies, checked against the plain one before it is kept.

One plan holds all the trials: the plain config and the remedied one without the test set, and the
remedied one on everything. With labelled target sentences, the check is made on two folds of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from spacy.util import load_config_from_str

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.core.groups import Grouping, find_groups
from hardsplit.core.hashing import digest, seeded
from hardsplit.diagnostics.change import Shift, shift
from hardsplit.engine.analysis import scores_of, signature_of
from hardsplit.engine.forecast_study import Request
from hardsplit.engine.plan import Cell, Evaluation, Plan, Trial
from hardsplit.engine.results import Improvement, MeasuredGains, Row, StudyResults
from hardsplit.engine.run import Predictions
from hardsplit.engine.runs import Runs
from hardsplit.engine.sets import Partition
from hardsplit.engine.trial_store import TrialStore
from hardsplit.engine.workspace import KEY_LENGTH, DocumentSet, corpus_folder
from hardsplit.forecasting.sentences import sentences_of, text_key
from hardsplit.learners.protocols import MODEL
from hardsplit.learners.spacy_config import SpacyLearner, spacy_learners
from hardsplit.remedies.recipe import GAINS_FILE, Recipe, why_no_second_opinion
from hardsplit.store.outputs import write_recorded

CONFIG_FILE, DATA_FOLDER = "config.cfg", "data"
_FOLDS = 2
_FEWEST_GROUPS = 10  # of labelled sentences, for a gain to be measured


@dataclass(frozen=True)
class Improved:
    """The results, and the files of the model that was kept, by their paths in the output."""

    results: StudyResults
    files: dict[str, bytes]


def improve(plan: Plan, request: Request, run: Callable[[Plan], Predictions]) -> Improved:
    """`run` trains and evaluates what a plan lacks."""
    job = _Job(plan, request)
    final = job.remedied(job.whole, job.labelled)
    checks = [job.remedied(job.partition, taught) for taught, _ in job.folds]
    sides = {"source": job.pairs(checks, [job.partition.test] * len(checks))}
    if len(checks) > 1:
        sides["target"] = job.pairs(checks, [held for _, held in job.folds if held])
    evaluations = [each for own in sides.values() for side in own for each in side]
    predictions = job.run(run, [*evaluations, Evaluation(final, job.whole.dev)])
    rows, shifts = [], dict[str, Shift]()
    for condition, (plain, remedied) in sides.items():
        groups = job.cell.groups if condition == "source" else job.groups
        old, new = (Runs.of(side, groups, predictions) for side in (plain, remedied))
        assert old is not None
        assert new is not None
        shifts[condition] = shift(old.samples()[0], new.samples()[0], "f")
        rows += [job.row(condition, "", old), job.row(condition, " with remedies", new)]
    target = shifts.get("target")
    is_worse = "worse" in (own.verdict for own in shifts.values())
    keeps_remedies = not is_worse or (target is not None and target.verdict == "better")
    if not keeps_remedies:
        final = replace(job.plain, partition=job.whole)
        job.run(run, [Evaluation(final, job.whole.dev)])
    improvement = Improvement(
        remedies=job.recipe(job.labelled).names(),
        keeps_remedies=keeps_remedies,
        source=shifts["source"],
        target=target,
        labelled_sentences=len(request.labelled or ()),
        benchmark=None if target else MeasuredGains.model_validate_json(GAINS_FILE.read_bytes()),
    )
    results = StudyResults(
        rows=rows,
        comparisons=[],
        improvement=improvement,
        notes=[*plan.notes, *job.notes],
        signature=signature_of(plan, plan.cells),
        examples=[],
    )
    return Improved(results, job.files(final, keeps_remedies))


class _Job:
    """The sets and trials of one `improve`."""

    def __init__(self, plan: Plan, request: Request) -> None:
        self.plan, self.request, self.cell = plan, request, plan.cells[0]
        first, dataset = self.cell.evaluations[0].trial, plan.study.datasets[0]
        if not isinstance(first.learner, SpacyLearner):
            raise HardsplitError("improve writes a spaCy pipeline, so it needs a spaCy config.")
        self.config, self.lang = first.learner.config, dataset.corpus.lang
        self.folder = corpus_folder(plan.study.workspace, dataset.name, "improve")
        given = first.partition
        train, dev = given.train, given.dev
        if request.dev:
            train, dev = self.joined(train, dev), self.documents(request.dev, "dev")
        self.partition = Partition(given.split, train, dev, given.test)
        # A test set of the user's own stays one. One that was drawn here goes back into training.
        whole = train if "test" in dataset.corpus.standard else self.joined(train, given.test)
        self.whole = replace(self.partition, train=whole)
        self.plain = replace(first, partition=self.partition)
        self.obstacle = why_no_second_opinion(load_config_from_str(self.config, interpolate=True))
        if self.obstacle and not request.labelled:
            raise HardsplitError(
                f"no remedy is known to help this config without labels, as {self.obstacle}. "
                "Label the sentences of `hardsplit select --purpose training`, and give --labelled."
            )
        self.notes = [f"The second opinion is left out, as {self.obstacle}."] * bool(self.obstacle)
        self.labelled = self.documents(request.labelled, "labelled") if request.labelled else None
        self.groups = np.empty(0, np.intp)
        self.folds: list[tuple[DocumentSet | None, DocumentSet | None]] = [(self.labelled, None)]
        if request.labelled:
            self._make_folds(request.labelled)
        text = _other_sentences(request.target, request.labelled) if request.target else []
        self.text = self.documents(Corpus(text, self.lang), "target") if text else None

    def _make_folds(self, labelled: Corpus) -> None:
        self.groups = find_groups(labelled, Grouping()).numbers
        if (count := int(self.groups.max()) + 1) < _FEWEST_GROUPS:
            self.notes.append(
                f"The labelled text is only {count} independent documents. A gain on the target "
                f"can be measured from {_FEWEST_GROUPS} on."
            )
            return
        fold = (seeded(self.plan.study.seed).permutation(count) % _FOLDS)[self.groups]
        self.folds = [
            (
                self.documents(labelled, "labelled", np.flatnonzero(fold != number)),
                self.documents(labelled, "held-out", np.flatnonzero(fold == number)),
            )
            for number in range(_FOLDS)
        ]

    def documents(self, corpus: Corpus, name: str, rows: Indices | None = None) -> DocumentSet:
        rows = np.arange(len(corpus)) if rows is None else rows
        return DocumentSet(corpus.select(rows), rows, self.folder / name)

    def joined(self, *parts: DocumentSet) -> DocumentSet:
        rows = np.sort(np.concatenate([part.numbers for part in parts]))
        return self.documents(self.plan.study.datasets[0].corpus, "train", rows)

    def recipe(self, labelled: DocumentSet | None) -> Recipe:
        return Recipe(
            second_opinion=not self.obstacle,
            labelled=labelled.path if labelled else None,
            target=self.text.path if self.text and not self.obstacle else None,
        )

    def remedied(self, partition: Partition, labelled: DocumentSet | None) -> Trial:
        for documents in filter(None, (labelled, self.text)):
            documents.write()
        content = self.recipe(labelled).applied(self.config).encode()
        path = self.folder / f"remedied-{digest(content)[:KEY_LENGTH]}.cfg"
        write_recorded(path, content)
        choice = replace(self.request.choice, configs=[path], overrides=None, transformer=None)
        (learner,) = spacy_learners(choice, self.lang, self.plan.study.workspace)
        title = f"{self.plain.title}, with remedies"
        return replace(self.plain, title=title, learner=learner, partition=partition)

    def pairs(
        self, checks: Sequence[Trial], tests: Sequence[DocumentSet]
    ) -> tuple[list[Evaluation], list[Evaluation]]:
        plain = [Evaluation(self.plain, test) for test in tests]
        return plain, [*map(Evaluation, checks, tests)]

    def run(self, run: Callable[[Plan], Predictions], evaluations: list[Evaluation]) -> Predictions:
        cell: Cell = replace(self.cell, evaluations=evaluations)
        predictions = run(replace(self.plan, cells=[cell]))
        for failure in predictions.failures:
            raise HardsplitError(f"a training failed: {failure.cause} See {failure.log}")
        return predictions

    def row(self, condition: str, suffix: str, runs: Runs) -> Row:
        return Row(
            dataset=self.cell.dataset,
            config=self.cell.config + suffix,
            condition=condition,
            kind="untouched",
            missing=False,
            scores=scores_of(runs),
            details={},
        )

    def files(self, final: Trial, keeps_remedies: bool) -> dict[str, bytes]:
        """The model, and the config and data that train it again under plain `spacy train`."""
        model = TrialStore(self.plan.study.workspace).folder(final) / MODEL
        found = (file for file in model.rglob("*") if file.is_file())
        files = {file.relative_to(model.parent).as_posix(): file.read_bytes() for file in found}
        config = load_config_from_str(final.learner.recipe(final.data)[CONFIG_FILE].decode())
        for name in ("train", "dev", *(("labelled", "target") if keeps_remedies else ())):
            if source := config["paths"].get(name):
                own = Path(DATA_FOLDER, f"{name}.spacy")
                files[own.as_posix()] = Path(source).read_bytes()
                config["paths"][name] = str((self.plan.study.workspace / own).resolve())
        return files | {CONFIG_FILE: config.to_bytes(interpolate=False)}


def _other_sentences(target: Corpus, labelled: Corpus | None) -> list[Document]:
    """The target without the labelled sentences, so that no check has read what it is scored on."""

    def cut(corpus: Corpus) -> list[Document]:
        return [
            Document(d.words[start:end], spaces=d.spaces and d.spaces[start:end])
            for number, start, end in sentences_of(corpus)
            for d in [corpus[number]]
        ]

    taken = {text_key(each.words) for each in (*labelled, *cut(labelled))} if labelled else set()
    return [sentence for sentence in cut(target) if text_key(sentence.words) not in taken]
