"""A function's predictions, kept for as long as its model is known to be the same.

An interrupted run always goes on from them. After a finished run they are kept only if the function
stayed on this machine, and only until a file or an environment variable that it uses changes.
"""

import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TextIO

from filelock import FileLock
from platformdirs import user_cache_path

from hardsplit.core.hashing import digest
from hardsplit.learners.protocols import TextSpan
from hardsplit.store.atomic import json_bytes, write_atomically
from hardsplit.store.fingerprints import (
    path_fingerprint,
    paths_in,
    strings_in,
    training_code_fingerprint,
)

logger = logging.getLogger(__name__)
_LEAVING = ("socket.connect", "subprocess.Popen", "os.system", "sqlite3.connect")
_NOT_THE_USERS = (sys.prefix, sys.base_prefix, "/proc/", "/sys/", "/dev/")
_watchers: list["PredictionCache"] = []
_interrupted: dict[int, tuple[object, "PredictionCache"]] = {}  # by the id of each function


class PredictionCache:
    """The spans of each text, under the text's hash, and what the function touched."""

    def __init__(self, log: TextIO | None = None) -> None:
        self.spans: dict[str, list[TextSpan]] = {}
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.leaves_process = False
        self._log = log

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
        if self._log is None:
            yield
            return
        _install_hook()
        _watchers.append(self)
        try:
            yield
        finally:
            _watchers.remove(self)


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
    _, own = _interrupted.setdefault(id(function), (function, PredictionCache()))
    yield own
    _interrupted.pop(id(function), None)


@contextmanager
def cached_on_disk(file: Path, function: str) -> Iterator[PredictionCache]:
    """The cache of `file.py:function`, in the user's cache folder. It holds none of the text."""
    folder = user_cache_path("hardsplit") / "predictions"
    folder.mkdir(parents=True, exist_ok=True)
    stem = folder / digest(file.resolve(), function, Path.cwd())
    lines, record = stem.with_suffix(".jsonl"), stem.with_suffix(".json")
    # Singleton, so that `compare` can open one function twice.
    with FileLock(stem.with_suffix(".lock"), is_singleton=True):
        stored: dict[str, dict[str, object]] = {}
        with suppress(OSError, ValueError):
            stored = json.loads(record.read_bytes())
        code = {"code": training_code_fingerprint([file])}
        is_valid = stored.get("function") == code and all(
            _state(name) == state for name, state in stored["uses"].items()
        )
        with lines.open("a+" if is_valid else "w+", encoding="utf-8") as log:
            own = PredictionCache(log)
            log.seek(0)
            for line in log:
                with suppress(ValueError, TypeError):  # a killed run's last line
                    key, spans = json.loads(line)
                    own.spans[key] = [TextSpan(*span) for span in spans]
            log.write("\n")
            if own.spans:
                logger.info("%s has %d texts cached in %s.", file, len(own.spans), lines)

            def save(names: set[str]) -> None:
                earlier = stored["uses"] if is_valid else {}
                now = {name: _state(name) for name in names if not name.startswith(_NOT_THE_USERS)}
                uses = {k: v for k, v in (now | earlier).items() if k not in own.written}
                write_atomically(record, json_bytes({"function": code, "uses": uses}))

            save(set())
            try:
                yield own
            finally:
                save(_data_files(own))
        if own.leaves_process:
            lines.unlink(missing_ok=True)
        else:
            save(_data_files(own) | _named_in(file))


def _data_files(own: PredictionCache) -> set[str]:
    return {name for name in own.read if not name.endswith((".py", ".pyc"))}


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
