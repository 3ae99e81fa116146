"""From a plan to its predictions: train what is not cached, several trials at a time."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue

from hardsplit.core.errors import HardsplitError
from hardsplit.engine.cluster import cluster_workers
from hardsplit.engine.plan import Cell, Evaluation, Plan, Trial
from hardsplit.engine.study import Execution
from hardsplit.engine.trial_store import TrialStore
from hardsplit.engine.workers import PROGRESS, LocalWorker, Task, TrialError, Worker, default_jobs
from hardsplit.learners.protocols import Text, scored_spans
from hardsplit.scoring.counts import Scored

logger = logging.getLogger(__name__)
_REPORT_SECONDS = 0.5


@dataclass(frozen=True)
class Failure:
    """A trial that did not finish."""

    trial: str
    cause: str
    log: Path


@dataclass(frozen=True)
class Predictions:
    """What a plan's models found, by the key of each evaluation that has run."""

    scored: Mapping[tuple[str, str], Scored]
    failures: Sequence[Failure] = ()
    train_seconds: Mapping[str, float | None] = field(default_factory=dict)  # by trial

    def cells(self, plan: Plan) -> list[Cell]:
        """The plan's cells, with tuning decided by these predictions."""
        return list(plan.chosen_cells(self._f))

    def _f(self, evaluation: Evaluation) -> float | None:
        found = self.scored.get(evaluation.key)
        return None if found is None else found.counts.total().f


@dataclass(eq=False)
class Job:
    """A trial with all that it is evaluated on, and how far it has come."""

    trial: Trial
    store: TrialStore
    evaluations: dict[str, Evaluation] = field(default_factory=dict)
    staged: Path | None = None
    is_finished: bool = False
    _percent: int = 0

    def missing(self) -> list[Evaluation]:
        """The evaluations that are not stored."""
        return [each for each in self.evaluations.values() if not self.store.is_evaluated(each)]

    def state(self) -> str:
        """One of "cached", "to evaluate" and "pending"."""
        if not self.missing():
            return "cached"
        return "to evaluate" if self.store.has_model(self.trial) else "pending"

    def share_done(self) -> float:
        """It never falls, though the progress file is rewritten and then removed."""
        with suppress(OSError):
            if self.staged and not self.is_finished:
                self._percent = max(self._percent, (self.staged / PROGRESS).stat().st_size)
        return 1.0 if self.is_finished else min(0.99, self._percent / 100)

    def run(self, worker: Worker, *, evaluate: bool) -> None:
        """Train unless that is done, and store the evaluations that are missing."""
        trial, store, code = self.trial, self.store, self.trial.learner.needs.code
        with store.lock(trial.key):
            if self.state() == "pending":
                for documents in (trial.partition.train, trial.partition.dev, trial.partition.test):
                    documents.write()
                with store.staging(trial) as self.staged:
                    worker.run(Task(trial.learner, self.staged, code, trial.data))
            if (evaluate or not trial.learner.needs.saves_model) and (missing := self.missing()):
                tests = [_texts(evaluation) for evaluation in missing]
                found = worker.run(Task(trial.learner, store.folder(trial), code, tests=tests))
                for evaluation, (spans, seconds) in zip(missing, found, strict=True):
                    evaluation.test.write()
                    scored = scored_spans(evaluation.test.corpus, spans)
                    store.save(evaluation, scored._replace(seconds=seconds))


def run(plan: Plan, *, train: bool = True, evaluate: bool = True) -> Predictions:
    """Do what is left of a plan. A trial that fails does not stop the others.

    :param train: If false, only the models that are there are used.
    :param evaluate: If false, only the predictions that are stored are returned.
    """
    execution = plan.study.execution
    if plan.study.is_stress_test:
        return _predict_in_memory(plan)
    store = TrialStore(plan.study.workspace)
    failures = []
    if train or evaluate:
        states = [job.state() for job in list_jobs(plan)]
        pending = states.count("pending") if train else 0
        logger.info("Trials: %d cached, %d to train.", len(states) - pending, pending)
        if pending:
            _check_gpus(execution)
            trials = (each.trial for cell in plan.cells for each in cell.all_evaluations())
            tuning = (each.trial for each in plan.tuning_evaluations())
            store.reserve(plan.study.name, {trial.key for trial in (*trials, *tuning)})
        # Tuning decides which trials come next, so it is always scored.
        failures += _run_jobs(_jobs(plan.tuning_evaluations(), store), execution, train, True)
        failures += _run_jobs(_jobs(_final(plan, store), store), execution, train, evaluate)
    for failure in failures:
        logger.error("The trial %s failed: %s See %s", failure.trial, failure.cause, failure.log)
    evaluations = [*plan.tuning_evaluations(), *_final(plan, store)]
    seconds = {each.trial.key: store.seconds(each.trial) for each in evaluations}
    return Predictions(_stored(evaluations, store), failures, seconds)


def list_jobs(plan: Plan) -> list[Job]:
    """The plan's trials, as far as tuning has decided them."""
    store = TrialStore(plan.study.workspace)
    return _jobs([*plan.tuning_evaluations(), *_final(plan, store)], store)


def _predict_in_memory(plan: Plan) -> Predictions:
    """A finished model has no fingerprint, so nothing of it can be cached."""
    evaluations = {each.key: each for cell in plan.cells for each in cell.all_evaluations()}
    scored = {}
    for key, evaluation in evaluations.items():
        with evaluation.trial.learner.load(plan.study.workspace, gpu=-1) as model:
            scored[key] = scored_spans(evaluation.test.corpus, model.predict(_texts(evaluation)))
        if on_progress := plan.study.execution.on_progress:
            on_progress(len(scored), len(evaluations))
    return Predictions(scored)


def _texts(evaluation: Evaluation) -> list[Text]:
    return [*map(Text.of, evaluation.test.corpus)]


def first_scores(plan: Plan) -> Callable[[], Iterator[tuple[Cell, Scored]]]:
    """A function that yields each cell's first run once, when that has been stored."""
    store = TrialStore(plan.study.workspace)
    cells = [c for c in plan.cells if c.kind in ("split", "perturbation") and not c.tuning]
    waiting = [cell for cell in cells if not store.is_evaluated(cell.evaluations[0])]

    def poll() -> Iterator[tuple[Cell, Scored]]:
        for cell in [*waiting]:
            if scored := store.load(cell.evaluations[0]):
                waiting.remove(cell)
                yield cell, scored

    return poll


def _stored(evaluations: Iterable[Evaluation], store: TrialStore) -> dict[tuple[str, str], Scored]:
    distinct = {evaluation.key: evaluation for evaluation in evaluations}
    return {key: found for key, each in distinct.items() if (found := store.load(each))}


def _final(plan: Plan, store: TrialStore) -> list[Evaluation]:
    cells = Predictions(_stored(plan.tuning_evaluations(), store)).cells(plan)
    return [evaluation for cell in cells for evaluation in cell.all_evaluations()]


def _jobs(evaluations: Iterable[Evaluation], store: TrialStore) -> list[Job]:
    jobs: dict[str, Job] = {}
    for each in evaluations:
        jobs.setdefault(each.trial.key, Job(each.trial, store)).evaluations[each.test.key] = each
    return list(jobs.values())


def _run_jobs(
    jobs: Sequence[Job], execution: Execution, train: bool, evaluate: bool
) -> list[Failure]:
    wanted = {"pending": train, "to evaluate": evaluate, "cached": False}
    pending = [job for job in jobs if wanted[job.state()]]
    if not pending:
        return []
    _check_gpus(execution)
    queue: SimpleQueue[Job] = SimpleQueue()
    # A whole repeat first, so that every split soon has a score. Within it the longest first, so
    # that no core is left alone with one at the end.
    for job in sorted(
        pending, key=lambda j: (j.trial.seed, -len(j.evaluations), -j.trial.partition.train.tokens)
    ):
        queue.put(job)
    failures: list[Failure] = []

    def serve(worker: Worker) -> None:
        with suppress(Empty):
            while job := queue.get_nowait():
                try:
                    job.run(worker, evaluate=evaluate)
                except TrialError as error:
                    failures.append(Failure(job.trial.title, str(error), job.store.log(job.trial)))
                job.is_finished = True

    with _workers(execution, pending) as workers, ThreadPoolExecutor(len(workers)) as threads:
        try:
            running = {threads.submit(serve, worker) for worker in workers[: len(pending)]}
            while running:
                done, running = wait(running, _REPORT_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if execution.on_progress:
                    execution.on_progress(sum(job.share_done() for job in pending), len(pending))
        finally:
            for worker in workers:
                worker.close()
    return failures


@contextmanager
def _workers(execution: Execution, jobs: Sequence[Job]) -> Iterator[Sequence[Worker]]:
    if execution.scheduler:
        with cluster_workers(execution.scheduler, gpu=bool(execution.gpus)) as workers:
            yield workers[: execution.jobs]
    elif execution.gpus:
        yield [LocalWorker(gpu) for gpu in dict.fromkeys(execution.gpus)][: execution.jobs]
    else:
        count = execution.jobs or default_jobs([job.trial for job in jobs])
        yield [LocalWorker() for _ in range(count)]


def _check_gpus(execution: Execution) -> None:
    if execution.gpus and not execution.scheduler:
        from thinc.compat import cupy, has_cupy_gpu, has_torch_mps_gpu

        count = cupy.cuda.runtime.getDeviceCount() if has_cupy_gpu else int(has_torch_mps_gpu)
        if max(execution.gpus) >= count:
            raise HardsplitError(
                f"GPU {max(execution.gpus)} was asked for, but spaCy sees {count} GPU(s). Install "
                "CuPy for your CUDA version, or leave out --gpu."
            )
