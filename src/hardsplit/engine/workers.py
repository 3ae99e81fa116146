"""Worker processes and their tasks. Each is on its own, so its death costs only its own trial."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count
from tqdm import tqdm

from hardsplit.core.memory import collect_rarely
from hardsplit.engine.study import Study
from hardsplit.engine.trial_store import LOG, SECONDS
from hardsplit.learners.protocols import Learner, Model, Text, TextSpan, TrainingData
from hardsplit.registry import import_code
from hardsplit.store.atomic import is_disk_full

Found = list[tuple[list[list[TextSpan]], float]]  # each test set's spans, and their seconds
PROGRESS = ".progress"  # a file whose size is the percentage done
_imported: set[Path] = set()
_ATTEMPTS = 3
_PROGRESS_SECONDS = 0.5
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# loky takes a worker that grows for a leak, but ours keep a corpus on purpose.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
_CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")
_GIGABYTE = 2**30
_BYTES_A_TOKEN = 2000


class TrialError(Exception):
    """The learner's or the model's code raised. Its traceback is in the trial's log."""


@dataclass(frozen=True)
class Task:
    """Work on one trial's folder: train on `data` if there is any, then predict on `tests`."""

    learner: Learner
    folder: Path
    code: tuple[Path, ...]
    data: TrainingData | None = None
    tests: Sequence[Sequence[Text]] = ()

    def __call__(self, gpu: int) -> Found:
        """Do the work in this process, on that GPU or with -1 on the CPU."""
        with _logged(self.folder):
            import_code(path for path in self.code if path not in _imported)
            _imported.update(self.code)
            if self.data:
                self._train(self.data, gpu)
            if not self.tests:
                return []
            with self.learner.load(self.folder, gpu=gpu) as model:
                return [_timed(model, texts) for texts in self.tests]

    def _train(self, data: TrainingData, gpu: int) -> None:
        progress, due = self.folder / PROGRESS, 0.0

        def on_progress(share: float) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + _PROGRESS_SECONDS
                progress.write_text("." * int(100 * share))

        started = time.perf_counter()
        self.learner.train(data, self.folder, gpu=gpu, on_progress=on_progress)
        (self.folder / SECONDS).write_text(f"{time.perf_counter() - started:.2f}")
        progress.unlink(missing_ok=True)


def _timed(model: Model, texts: Sequence[Text]) -> tuple[list[list[TextSpan]], float]:
    started = time.perf_counter()
    return model.predict(texts), time.perf_counter() - started


@contextmanager
def _logged(folder: Path) -> Iterator[None]:
    """Send all output, native code's too, to the trial's log.

    The log is closed afterwards under every descriptor, as Windows cannot rename its folder before.
    """
    originals = {stream: os.dup(stream) for stream in (1, 2)}
    with (folder / LOG).open("a", encoding="utf-8", buffering=1) as log:
        for stream in originals:
            os.dup2(log.fileno(), stream)
        try:
            with redirect_stdout(log):
                yield
        except (Exception, SystemExit) as error:
            if is_disk_full(error):
                raise
            traceback.print_exc(file=log)
            raise TrialError(f"{type(error).__name__}: {str(error).strip()[:300]}") from None
        finally:
            with suppress(OSError):
                sys.stderr.flush()
            for stream, original in originals.items():
                os.dup2(original, stream)
                os.close(original)


class Worker(Protocol):
    """Somewhere to run tasks, one at a time."""

    def run(self, task: Task) -> Found:
        """Run a task, and wait for what it finds."""

    def close(self) -> None:
        """Stop, also in the middle of a task."""


class LocalWorker:
    """A process on this machine, with one thread and perhaps one GPU."""

    def __init__(self, gpu: int = -1) -> None:
        self._gpu = gpu
        self._executor: Any = None
        self._is_closed = False
        self._lock = threading.Lock()

    def run(self, task: Task) -> Found:
        """Run a task in the worker's process, and again in a new one if that is killed."""
        for _ in range(_ATTEMPTS):
            try:
                result: Found = self._submit(task, self._gpu).result()
                return result
            except BrokenProcessPool:
                self._executor = None
            finally:
                if self._is_closed:
                    raise KeyboardInterrupt
        raise TrialError(f"its process was killed {_ATTEMPTS} times, perhaps for lack of memory")

    def warm_up(self) -> None:
        """Start the process and its imports, without waiting for them."""
        self._submit(_import_spacy)

    def _submit(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self._lock:
            if self._is_closed:
                raise KeyboardInterrupt
            self._executor = self._executor or ProcessPoolExecutor(
                max_workers=1,
                initializer=_serve,
                initargs=(os.getpid(),),
                env=dict.fromkeys(_ONE_THREAD, "1") | _NO_RESTARTS,
            )
            return self._executor.submit(function, *arguments)

    def close(self) -> None:
        """Kill the process."""
        with self._lock:
            self._is_closed = True
            if self._executor:
                self._executor.shutdown(kill_workers=True)


def _import_spacy() -> None:
    import_module("hardsplit.learners.spacy_training")


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()
    tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed worker leaks

    def exit_with_parent() -> None:
        with suppress(psutil.Error):
            while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def default_jobs(study: Study) -> int:
    """As many as there are cores, if the memory holds that many of the largest trial."""
    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        available = min(available, int(_CGROUP_LIMIT.read_text()))
    peak = max(
        learner.needs.gigabytes * _GIGABYTE + _BYTES_A_TOKEN * dataset.corpus.lengths.sum()
        for dataset in study.datasets
        for learner in study.learners[dataset.corpus.lang]
    )
    return int(max(1, min(cpu_count(), available // peak)))
