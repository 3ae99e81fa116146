"""Local worker processes. Each is on its own, so that one's death costs only its own trial."""

import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count
from tqdm import tqdm

from hardsplit.planning.trials.trial import Trial
from hardsplit.running.workers.tasks import Result, Task, TrialError

_ATTEMPTS = 3
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")
_GIGABYTE = 2**30


class Worker(Protocol):
    def run(self, task: Task[Result]) -> Result: ...

    def close(self) -> None: ...


class LocalWorker:
    def __init__(self, gpu: int = -1) -> None:
        self._gpu = gpu
        self._executor: Any = None
        self._is_closed = False
        self._lock = threading.Lock()

    def run(self, task: Task[Result]) -> Result:
        """Run a task in the worker's process, and again in a new one if that is killed."""
        for _ in range(_ATTEMPTS):
            try:
                with self._lock:
                    if self._is_closed:
                        raise KeyboardInterrupt
                    self._executor = self._executor or ProcessPoolExecutor(
                        max_workers=1,
                        initializer=_serve,
                        initargs=(os.getpid(),),
                        env=dict.fromkeys(_ONE_THREAD, "1"),
                    )
                    future = self._executor.submit(task, self._gpu)
                result: Result = future.result()
                return result
            except BrokenProcessPool:
                self._executor = None
            finally:
                if self._is_closed:
                    raise KeyboardInterrupt
        raise TrialError(f"its process was killed {_ATTEMPTS} times, perhaps for lack of memory")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._executor:
                self._executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed worker leaks

    def exit_with_parent() -> None:
        with suppress(psutil.Error):
            while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def default_jobs(trials: list[Trial]) -> int:
    """As many as there are cores, if the memory holds that many of the largest trial."""
    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        available = min(available, int(_CGROUP_LIMIT.read_text()))
    return int(max(1, min(cpu_count(), available // max(map(_peak_bytes, trials)))))


def _peak_bytes(trial: Trial) -> int:
    gigabytes = 6 if trial.model.has_transformer else 3 if trial.model.has_vectors else 1
    return gigabytes * _GIGABYTE + 2000 * trial.train.tokens
