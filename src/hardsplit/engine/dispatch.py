"""Jobs on workers, several at a time. They can start while the rest of the study is planned."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from hardsplit.core.errors import HardsplitError
from hardsplit.engine.cluster import cluster_workers
from hardsplit.engine.jobs import Job, group_jobs
from hardsplit.engine.plan import Cell
from hardsplit.engine.study import Execution, Study
from hardsplit.engine.trial_store import TrialStore
from hardsplit.engine.workers import LocalWorker, TrialError, Worker, default_jobs

HEAD_START_TOKENS = 50_000  # a smaller study is planned before a worker could start
_REPORT_SECONDS = 0.5
_SWITCH_SECONDS = 0.0005  # Python's usual turns would leave workers waiting for the planning thread


@dataclass(frozen=True)
class Failure:
    """A trial that did not finish."""

    trial: str
    cause: str
    log: Path


class Dispatcher(ExitStack):
    """Hands the most urgent job to each free worker. Leaving it stops the workers."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.failures: dict[str, Failure] = {}  # by the trial's key, as are the jobs
        self.early: set[str] = set()  # the trials that got a head start
        self._study, self._lock = study, threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}
        self._busy: dict[str, Job] = {}
        self._shares: dict[str, float] = {}
        self._idle: list[Worker] | None = None
        self._serving: set[Future[None]] = set()

    def warm_up(self) -> None:
        """Start the first worker already, if there is no cached trial that could make it idle."""
        study = self._study
        is_local = not (study.is_stress_test or study.execution.scheduler or study.execution.gpus)
        if is_local and not TrialStore(study.workspace).root.exists():
            self._idle = self._start_workers()
            cast(LocalWorker, self._idle[0]).warm_up()

    def head_start(self, cell: Cell) -> None:
        """Start on a split's trials, on all cores but the one that goes on planning."""
        study, store = self._study, TrialStore(self._study.workspace)
        learner, execution = cell.evaluations[0].trial.learner, study.execution
        tokens = sum(dataset.corpus.lengths.sum() for dataset in study.datasets)
        is_alone = len(study.conditions.splits) * len(study.datasets) < 2
        # A model that is not saved must meet all its test sets at once, and those come later.
        if tokens < HEAD_START_TOKENS or is_alone or cell.tuning or not learner.needs.saves_model:
            return
        jobs = group_jobs(cell.all_evaluations(), store, [cell])
        jobs = [job for job in jobs if job.trial.key not in self.early and job.state() == "pending"]
        if jobs and not self.early:
            self.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(_SWITCH_SECONDS)
        self.early.update(job.trial.key for job in jobs)
        self.add(jobs, spare=int(not (execution.scheduler or execution.gpus)))

    def add(self, jobs: Iterable[Job], *, spare: int = 0) -> None:
        """Queue jobs in place of any for the same trials, on all but `spare` workers."""
        own = {job.trial.key: job for job in jobs}
        with self._lock:
            self._jobs |= own
            self._waiting |= own
            if self._waiting and self._idle is None:
                self._idle = self._start_workers()
            wanted = len(self._waiting)
            while self._idle and len(self._idle) > spare and (wanted := wanted - 1) >= 0:
                self._serving.add(self._threads.submit(self._serve, self._idle.pop(0)))

    def finish(self, on_progress: Callable[[float, int], None] | None) -> None:
        """Wait until the queue is empty. A trial that fails does not stop the others."""
        while self._serving:
            done, self._serving = wait(self._serving, _REPORT_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
            if on_progress:
                shares = [self._share_done(key) for key in self._jobs]
                on_progress(sum(shares), len(shares))
        self._jobs, self._shares = {}, {}

    def _share_done(self, key: str) -> float:
        """It never falls."""
        job, earlier = self._jobs[key], self._busy.get(key)
        share = min(0.99, earlier.share_done()) if earlier else job.share_done()
        self._shares[key] = max(share, self._shares.get(key, 0.0))
        return self._shares[key]

    def _start_workers(self) -> list[Worker]:
        workers = self.enter_context(_workers(self._study))
        self._threads = self.enter_context(ThreadPoolExecutor(len(workers)))
        for worker in workers:
            self.callback(worker.close)
        return list(workers)

    def _serve(self, worker: Worker) -> None:
        while job := self._take(worker):
            key = job.trial.key
            try:
                if key not in self.failures:
                    job.run(worker)
            except TrialError as error:
                self.failures[key] = Failure(job.trial.title, str(error), job.store.log(job.trial))
            job.is_finished = True
            with self._lock:
                del self._busy[key]

    def _take(self, worker: Worker) -> Job | None:
        """The next job. Without one, the worker is idle again."""
        with self._lock:
            free = (job for key, job in self._waiting.items() if key not in self._busy)
            if job := min(free, key=_urgency, default=None):
                self._busy[job.trial.key] = self._waiting.pop(job.trial.key)
            elif self._idle is not None:
                self._idle.insert(0, worker)
            return job


def _urgency(job: Job) -> tuple[int, ...]:
    """A whole repeat first, so that every split soon has a score.

    Within it the longest come first, so that no core is left alone with one at the end.
    """
    trial = job.trial
    return trial.seed, not job.first_runs, -len(job.evaluations), -trial.partition.train.tokens


@contextmanager
def _workers(study: Study) -> Iterator[Sequence[Worker]]:
    execution = study.execution
    if execution.scheduler:
        with cluster_workers(execution.scheduler, gpu=bool(execution.gpus)) as workers:
            yield workers[: execution.jobs]
    elif execution.gpus:
        check_gpus(execution)
        yield [LocalWorker(gpu) for gpu in dict.fromkeys(execution.gpus)][: execution.jobs]
    else:
        yield [LocalWorker() for _ in range(execution.jobs or default_jobs(study))]


def check_gpus(execution: Execution) -> None:
    """Raise if this machine lacks a GPU that is asked of it."""
    if execution.gpus and not execution.scheduler:
        from thinc.compat import cupy, has_cupy_gpu, has_torch_mps_gpu

        count = cupy.cuda.runtime.getDeviceCount() if has_cupy_gpu else int(has_torch_mps_gpu)
        if max(execution.gpus) >= count:
            raise HardsplitError(
                f"GPU {max(execution.gpus)} was asked for, but spaCy sees {count} GPU(s). Install "
                "CuPy for your CUDA version, or leave out --gpu."
            )
