"""Workers on a dask.distributed cluster. Files travel with each task, so no disk is shared."""

import multiprocessing
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hardsplit.core.errors import HardsplitError
from hardsplit.engine.trial_store import LOG
from hardsplit.engine.workers import Found, LocalWorker, Task, TrialError, Worker
from hardsplit.learners.backend import environment_fingerprint
from hardsplit.learners.protocols import MODEL
from hardsplit.learners.vectors import borrowed_files, restore_vectors
from hardsplit.store.fingerprints import code_files

Files = dict[str, bytes]
_TASKS_IN_FLIGHT = 64  # at least; the scheduler queues what its workers cannot take yet
_CONNECT_SECONDS = 10
_GPU_WORKER_SECONDS = 15  # workers that were started with the scheduler take a moment to join


@contextmanager
def cluster_workers(address: str, *, gpu: bool) -> Iterator[list[Worker]]:
    """As many workers as the cluster at `address` should have tasks in flight."""
    try:
        from distributed import Client
    except ImportError:
        message = "--scheduler needs dask. Install hardsplit's extra: pip install '.[cluster]'."
        raise HardsplitError(message) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        message = "no dask scheduler answers there. Start one with `dask scheduler`."
        raise HardsplitError(message, where=address) from None
    with client:
        if gpu:
            _wait_for_gpu(client, address)
        count = max(_TASKS_IN_FLIGHT, sum(client.nthreads().values()))
        yield [_ClusterWorker(client, gpu)] * count


def _wait_for_gpu(client: Any, address: str) -> None:
    """The scheduler would keep a task that needs a GPU in its queue for ever."""
    deadline = time.monotonic() + _GPU_WORKER_SECONDS
    while not any(
        worker["resources"].get("GPU", 0) >= 1
        for worker in client.scheduler_info(n_workers=-1)["workers"].values()
    ):
        if time.monotonic() > deadline:
            raise HardsplitError(
                "no worker of this cluster has a GPU. Start one with `dask worker ADDRESS "
                "--resources GPU=1`, or leave out --gpu.",
                where=address,
            )
        time.sleep(0.2)


class _ClusterWorker:
    def __init__(self, client: Any, gpu: bool) -> None:
        self._client, self._gpu = client, gpu
        self._closed = threading.Event()

    def run(self, task: Task) -> Found:
        from distributed import KilledWorker

        files = _pack(task.folder, "trial", [MODEL])
        for file in code_files(task.code):
            homes = [code.parent for code in task.code if file.is_relative_to(code.parent)]
            name = file.relative_to(homes[0]).as_posix() if homes else file.name
            files[f"code/{file.name if file in task.code else name}"] = file.read_bytes()
        if data := task.data:
            files |= {"train.spacy": data.train.read_bytes(), "dev.spacy": data.dev.read_bytes()}
        future = self._client.submit(
            _run_remotely,
            _Parcel(task, files, environment_fingerprint(), 0 if self._gpu else -1),
            pure=False,
            resources={"GPU": 1} if self._gpu else None,
        )
        try:
            outcome, made = future.result()
        except KilledWorker:
            raise TrialError("it killed each worker that tried it") from None
        except (CancelledError, OSError) as error:
            if self._closed.is_set():
                raise KeyboardInterrupt from None
            raise HardsplitError(f"the cluster failed ({error}). Run again to go on.") from None
        with (task.folder / LOG).open("ab") as log:
            log.write(made.pop(LOG, b""))
        _unpack(made, task.folder)
        if isinstance(outcome, TrialError):
            raise outcome
        if made:
            restore_vectors(task.folder / MODEL)
        result: Found = outcome
        return result

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._client.close()


@dataclass(frozen=True)
class _Parcel:
    task: Task
    files: Files
    environment: str
    gpu: int


def _run_remotely(parcel: _Parcel) -> tuple[Any, Files]:
    """In a process of its own, as seeds, backends and the user's code are global state."""
    if parcel.environment != environment_fingerprint():
        return TrialError("the worker has other versions of hardsplit or its libraries"), {}
    # dask's workers are daemons, which may not have children.
    multiprocessing.current_process().daemon = False
    with TemporaryDirectory() as name, closing(LocalWorker(parcel.gpu)) as worker:
        root, task = Path(name), parcel.task
        _unpack(parcel.files, root)
        code = tuple(root / "code" / file.name for file in task.code)
        task = replace(task, folder=root / "trial", code=code)
        if task.data:
            data = replace(task.data, train=root / "train.spacy", dev=root / "dev.spacy")
            task = replace(task, data=data)
        task.folder.mkdir(exist_ok=True)
        restore_vectors(task.folder / MODEL)
        try:
            return worker.run(task), _pack(task.folder, "", [LOG, MODEL] if task.data else [LOG])
        except TrialError as error:
            return error, _pack(task.folder, "", [LOG])


def _pack(folder: Path, prefix: str, names: Iterable[str]) -> Files:
    """The named files and folders, without static vectors, which each machine has itself."""
    files = [file for name in names for file in (folder / name, *(folder / name).rglob("*"))]
    vectors = borrowed_files(folder / MODEL) if folder / MODEL in files else []
    return {
        Path(prefix, file.relative_to(folder)).as_posix(): file.read_bytes()
        for file in files
        if file.is_file() and file not in vectors
    }


def _unpack(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
