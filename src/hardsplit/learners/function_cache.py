"""A function's predictions, kept for as long as its model is known to be the same.

An interrupted run always goes on from them. After a finished run they are kept only if the function
stayed on this machine, and only until a file or an environment variable that it uses changes.
"""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TextIO

from filelock import FileLock
from platformdirs import user_cache_path
from pydantic import BaseModel

from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import digest
from hardsplit.learners.protocols import TextSpan
from hardsplit.store.atomic import write_atomically
from hardsplit.store.fingerprints import (
    path_fingerprint,
    paths_in,
    strings_in,
    training_code_fingerprint,
)

logger = logging.getLogger(__name__)
_LEAVING = ("socket.connect", "subprocess.Popen", "os.system", "sqlite3.connect")
_NOT_THE_USERS = (sys.prefix, sys.base_prefix, "/proc/", "/sys/", "/dev/")
# A run that ends in another way, as with a failed gate, has given its answer.
_INTERRUPTIONS = (KeyboardInterrupt, SystemExit, HardsplitError, OSError)
_watchers: list["PredictionCache"] = []
_interrupted: dict[int, tuple[object, "PredictionCache"]] = {}  # by the id of each function


class PredictionCache:
    """The spans of each text, under the text's hash, and what the function touched."""

    def __init__(
        self,
        log: TextIO | None = None,
        on_watched: "Callable[[PredictionCache], None] | None" = None,
    ) -> None:
        self.spans: dict[str, list[TextSpan]] = {}
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.leaves_process = False
        self._log, self._on_watched = log, on_watched
        if log:
            log.seek(0)
            for line in log:
                with suppress(ValueError, TypeError):  # a killed run's last line
                    key, spans = json.loads(line)
                    self.spans[key] = [TextSpan(*span) for span in spans]
            log.write("\n")

    def get(self, text: str) -> list[TextSpan] | None:
        """None if the text has not been predicted."""
        return self.spans.get(digest(text))

    def add(self, text: str, spans: list[TextSpan]) -> None:
        """Keep one text's spans."""
        self.spans[key := digest(text)] = spans
        if self._log:
            print(json.dumps([key, spans]), file=self._log, flush=True)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note the files that this block opens, and whether it calls on another program."""
        if self._on_watched is None:
            yield
            return
        _install_hook()
        _watchers.append(self)
        try:
            yield
        finally:
            _watchers.remove(self)
            self._on_watched(self)


@cache
def _install_hook() -> None:
    def hook(event: str, arguments: tuple[object, ...]) -> None:
        for watcher in _watchers:
            watcher.leaves_process |= event in _LEAVING
            if event == "open":
                match arguments:
                    case (str() | os.PathLike() as path, _, int(flags)):
                        is_written = flags & (os.O_WRONLY | os.O_RDWR)
                        files = watcher.written if is_written else watcher.read
                        files.add(os.path.abspath(path))  # noqa: PTH100

    sys.addaudithook(hook)


@contextmanager
def cached_in_memory(function: object) -> Iterator[PredictionCache]:
    """Nothing tells whether a function object has changed, so only an interrupted run goes on."""
    _, own = _interrupted.pop(id(function), (function, PredictionCache()))
    try:
        yield own
    except _INTERRUPTIONS:
        _interrupted[id(function)] = function, own
        raise


class _Record(BaseModel):
    """What a file's predictions depend on."""

    code: list[str]
    uses: dict[str, str | None] = {}  # the state of each path, and of each $variable
    leaves_process: bool = False


@contextmanager
def cached_on_disk(file: Path, function: str) -> Iterator[PredictionCache]:
    """The cache of `file.py:function`, in the user's cache folder. It holds none of the text."""
    folder = user_cache_path("hardsplit") / "predictions"
    folder.mkdir(parents=True, exist_ok=True)
    stem = folder / digest(file.resolve(), function, Path.cwd())
    lines, record_file = stem.with_suffix(".jsonl"), stem.with_suffix(".json")
    # A singleton, so that `compare` can open one function twice.
    with FileLock(stem.with_suffix(".lock"), is_singleton=True):
        record = _Record(code=training_code_fingerprint([file]))
        if stored := _still_valid(record_file, record.code):
            record = stored

        def save(own: PredictionCache, named: Iterable[str] = ()) -> None:
            data = (name for name in own.read if not name.endswith((".py", ".pyc")))
            for name in {*data, *named} - record.uses.keys():
                if not name.startswith(_NOT_THE_USERS):
                    record.uses[name] = _state(name)
            record.uses = {k: v for k, v in record.uses.items() if k not in own.written}
            record.leaves_process |= own.leaves_process
            write_atomically(record_file, record.model_dump_json().encode())

        with lines.open("a+" if stored else "w+", encoding="utf-8") as log:
            own, is_finished = PredictionCache(log, save), True
            if own.spans:
                logger.info("%s has %d texts cached in %s.", file, len(own.spans), lines)
            try:
                yield own
            except _INTERRUPTIONS:
                is_finished = False
                raise
            finally:
                if is_finished and record.leaves_process:
                    record_file.unlink(missing_ok=True)
                    log.truncate(0)
                elif is_finished:
                    save(own, _named_in(file))


def _still_valid(path: Path, code: list[str]) -> _Record | None:
    with suppress(OSError, ValueError):
        record = _Record.model_validate_json(path.read_bytes())
        if record.code == code and all(_state(k) == state for k, state in record.uses.items()):
            return record
    path.unlink(missing_ok=True)
    return None


def _named_in(file: Path) -> set[str]:
    """What the code names: native libraries open files unseen, and no hook reports variables."""
    around = file.resolve(), Path.cwd()
    paths = (p for p in paths_in(file) if not any(own.is_relative_to(p) for own in around))
    return {*map(str, paths), *(f"${text}" for text in strings_in(file) if text.isidentifier())}


def _state(name: str) -> str | None:
    if name.startswith("$"):
        return digest(os.environ.get(name[1:]))
    with suppress(OSError):
        return path_fingerprint(Path(name))
    return None
