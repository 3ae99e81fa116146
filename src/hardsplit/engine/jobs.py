"""A trial as a piece of work: what is left of it, and doing that."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from hardsplit.engine.plan import Cell, Evaluation, Trial
from hardsplit.engine.trial_store import TrialStore
from hardsplit.engine.workers import PROGRESS, Task, Worker
from hardsplit.learners.protocols import Text, scored_spans
from hardsplit.scoring.counts import Scored
from hardsplit.statistics.intervals import Sample, f_interval

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """A trial with all that it is evaluated on, and how far it has come."""

    trial: Trial
    store: TrialStore
    evaluations: dict[str, Evaluation] = field(default_factory=dict)
    first_runs: list[Cell] = field(default_factory=list)  # whose scores to announce
    evaluates: bool = True
    staged: Path | None = None
    is_finished: bool = False

    def missing(self) -> list[Evaluation]:
        """The evaluations that are not stored."""
        return [each for each in self.evaluations.values() if not self.store.is_evaluated(each)]

    def state(self) -> str:
        """One of "cached", "to evaluate" and "pending"."""
        if not self.missing():
            return "cached"
        return "to evaluate" if self.store.has_model(self.trial) else "pending"

    def share_done(self) -> float:
        """What its progress file says. That file is rewritten, and removed at the end."""
        with suppress(OSError):
            if self.staged and not self.is_finished:
                return min(0.99, (self.staged / PROGRESS).stat().st_size / 100)
        return float(self.is_finished)

    def run(self, worker: Worker) -> None:
        """Train unless that is done, and store the evaluations that are missing."""
        trial, store, code = self.trial, self.store, self.trial.learner.needs.code
        with store.lock(trial.key):
            if self.state() == "pending":
                trial.write_sets()
                with store.staging(trial) as self.staged:
                    worker.run(Task(trial.learner, self.staged, code, trial.data))
            is_due = self.evaluates or not trial.learner.needs.saves_model
            if is_due and (missing := self.missing()):
                tests = [texts_of(evaluation) for evaluation in missing]
                found = worker.run(Task(trial.learner, store.folder(trial), code, tests=tests))
                for evaluation, (spans, seconds) in zip(missing, found, strict=True):
                    evaluation.test.write()
                    scored = scored_spans(evaluation.test.corpus, spans)
                    store.save(evaluation, scored._replace(seconds=seconds))
                    for cell in self.first_runs:
                        if cell.evaluations[0].key == evaluation.key:
                            _announce(cell, scored)


def group_jobs(
    evaluations: Iterable[Evaluation], store: TrialStore, announced: Iterable[Cell] = ()
) -> list[Job]:
    """A job for each trial. The first run of each `announced` cell is logged when it is done."""
    jobs: dict[str, Job] = {}
    for each in evaluations:
        jobs.setdefault(each.trial.key, Job(each.trial, store)).evaluations[each.test.key] = each
    for cell in announced:
        if cell.kind in ("split", "perturbation") and not cell.tuning:
            jobs[cell.evaluations[0].trial.key].first_runs.append(cell)
    return list(jobs.values())


def texts_of(evaluation: Evaluation) -> list[Text]:
    """What its model is shown."""
    return [*map(Text.of, evaluation.test.corpus)]


def _announce(cell: Cell, scored: Scored) -> None:
    groups = cell.groups[cell.evaluations[0].test.numbers]
    low, high = f_interval([Sample(groups, scored.counts.by_document())])
    name = ", ".join((cell.dataset, cell.config, cell.condition))
    points = (100 * each for each in (scored.counts.total().f, low, high))
    logger.info("First run of %s: F is %.1f (95%% interval %.1f to %.1f).", name, *points)
