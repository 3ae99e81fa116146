"""Trials on disk, under `training/`.

A trial's folder appears whole, by a rename, or not at all. Its `trial.json` lists the files that
hardsplit wrote, with their hashes: nothing else is trusted, and nothing else is ever deleted.
"""

import json
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from hardsplit.core.document import Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import file_digest
from hardsplit.engine.plan import Evaluation, Trial
from hardsplit.engine.workspace import SET_FILE, corpus_folder, safe_name
from hardsplit.formats.subsets import SUBSET_SUFFIX, Subset
from hardsplit.learners.protocols import MODEL
from hardsplit.scoring.counts import MatchCounts, Scored
from hardsplit.store.atomic import PARTIAL_SUFFIX, json_bytes, partial_path, write_atomically
from hardsplit.store.outputs import LEDGER, write_recorded, written_by_us

LOG, RECORD, EVALUATIONS = "train.log", "trial.json", "evaluations"
SECONDS = "seconds.txt"  # that the training took
FAILED_SUFFIX = ".failed"


@dataclass(frozen=True, kw_only=True)
class _Record:
    """What `trial.json` holds."""

    key: str
    title: str
    seed: int
    hardware: str
    train: str
    dev: str
    test: str
    code: list[str]
    files: dict[str, str] = field(default_factory=dict)  # the hash of each, by its path

    @staticmethod
    def read(folder: Path) -> "_Record | None":
        """None unless hardsplit made this folder, under this name."""
        with suppress(OSError, ValueError, TypeError):
            record = _Record(**json.loads((folder / RECORD).read_bytes()))
            is_own_name = folder.name in (record.key, record.key + FAILED_SUFFIX)
            if is_own_name or (_is_staged(folder) and folder.name.startswith(f".{record.key}.")):
                return record
        return None

    def write(self, folder: Path) -> None:
        write_atomically(folder / RECORD, json_bytes(asdict(self), indent=2))


@dataclass(frozen=True)
class TrialStore:
    """The trials of one workspace."""

    workspace: Path

    @property
    def root(self) -> Path:
        """The folder that holds a folder for each trial."""
        return (self.workspace / "training").resolve()

    def folder(self, trial: Trial) -> Path:
        """Where a finished trial is."""
        return self.root / trial.key

    def log(self, trial: Trial) -> Path:
        """The log of a trial's latest attempt."""
        failed = self.root / f"{trial.key}{FAILED_SUFFIX}"
        return (failed if failed.exists() else self.folder(trial)) / LOG

    def has_model(self, trial: Trial) -> bool:
        """Whether the model is there, and neither damaged nor saved over."""
        folder = self.folder(trial)
        record = _Record.read(folder)
        files = [name for name in record.files if _is_in_model(name)] if record else []
        return bool(record and files and all(_is_intact(folder, record, name) for name in files))

    def is_evaluated(self, evaluation: Evaluation) -> bool:
        """Whether its predictions are stored, and whole."""
        return written_by_us(self._path(evaluation))

    def lock(self, key: str) -> FileLock:
        """Audits that share a folder take turns, and the system frees a dead one's locks."""
        (self.root / ".locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / ".locks" / key)

    @contextmanager
    def staging(self, trial: Trial) -> Iterator[Path]:
        """A folder to train in, which becomes the trial's. A failure leaves its log behind."""
        folder, failed = self.folder(trial), self.root / f"{trial.key}{FAILED_SUFFIX}"
        for leftover in (failed, *self.root.glob(f".{trial.key}.*{PARTIAL_SUFFIX}")):
            _clear(leftover)
        staged, record = partial_path(folder), _record_of(trial)
        try:
            record.write(staged)
            for name, content in {**trial.learner.recipe(trial.data), LOG: b""}.items():
                write_atomically(staged / name, content)
            yield staged
            _finish(staged, record, folder)
        except Exception:
            shutil.rmtree(staged / MODEL, ignore_errors=True)
            with suppress(OSError):  # on a full disk, the first error is the one to report
                _finish(staged, record, failed)
            raise
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def save(self, evaluation: Evaluation, scored: Scored) -> None:
        """Store one evaluation's predictions and counts."""
        numbers = {label: number for number, label in enumerate(scored.counts.by_label)}
        mentions = [
            (document, start, end, numbers[label])
            for document, found in enumerate(scored.mentions)
            for start, end, label in found
        ]
        content = BytesIO()
        np.savez_compressed(
            content,
            test=str(evaluation.test.path),
            labels=np.array(list(numbers), str),
            counts=np.array(list(scored.counts.by_label.values()), np.int64),
            mentions=np.array(mentions, np.int64),
            confidences=np.array(scored.confidences or ()),
            seconds=scored.seconds,
        )
        write_recorded(self._path(evaluation), content.getvalue())

    def load(self, evaluation: Evaluation) -> Scored | None:
        """What `save` stored, if it is there and whole."""
        if not self.is_evaluated(evaluation):
            return None
        with np.load(self._path(evaluation)) as stored:
            labels, counts, rows = stored["labels"].tolist(), stored["counts"], stored["mentions"]
            confidences, seconds = stored["confidences"].tolist(), float(stored["seconds"])
        mentions: list[list[Mention]] = [[] for _ in evaluation.test.corpus]
        for document, start, end, label in rows.tolist():
            mentions[document].append(Mention(start, end, labels[label]))
        matches = MatchCounts(dict(zip(labels, counts, strict=True)), len(mentions))
        return Scored(mentions, matches, confidences or None, seconds)

    def seconds(self, trial: Trial) -> float | None:
        """How long its training took."""
        with suppress(OSError, ValueError):
            return float((self.folder(trial) / SECONDS).read_text())
        return None

    def reserve(self, study: str, keys: Collection[str]) -> None:
        """Protect a study's trials from `clean` until its results name them."""
        path = self.root / ".unfinished" / safe_name(study)
        if keys:
            write_atomically(path, "\n".join(sorted(keys)).encode())
        else:
            path.unlink(missing_ok=True)

    def clean(self, in_use: set[str], *, models: bool = False) -> int:
        """Remove the trials and corpora that are neither `in_use` nor reserved.

        With `models`, also remove the models of the rest. Returns the bytes freed.
        """
        if not self.root.is_dir():
            message = "it has no training folder. Give an audit's output folder or a project."
            raise HardsplitError(message, where=str(self.workspace))
        before, is_busy, corpora = self._size(), False, set[str]()
        reserved = (path.read_text(errors="ignore") for path in self.root.glob(".unfinished/*"))
        kept = in_use.union(*map(str.split, reserved))
        for folder in self.root.iterdir():
            if (record := _Record.read(folder)) is None:
                continue
            try:
                with self.lock(record.key).acquire(timeout=0):
                    if folder.name in kept:
                        corpora |= _corpora_of(folder, record, corpus_folder(self.workspace))
                    if folder.name not in kept or models:
                        _remove(folder, record, only_model=folder.name in kept)
            except Timeout:  # an audit is at work on it
                is_busy = True
        for file in () if is_busy else corpus_folder(self.workspace).rglob("*-*.s*"):
            match = SET_FILE.fullmatch(file.name)
            if match and match["key"] not in corpora and written_by_us(file):
                file.unlink()
        return before - self._size()

    def _path(self, evaluation: Evaluation) -> Path:
        return self.folder(evaluation.trial) / EVALUATIONS / f"{evaluation.test.key}.npz"

    def _size(self) -> int:
        size = 0
        for file in (*self.root.rglob("*"), *corpus_folder(self.workspace).rglob("*")):
            with suppress(OSError):
                size += file.lstat().st_size
        return size


def _record_of(trial: Trial) -> _Record:
    return _Record(
        key=trial.key,
        title=trial.title,
        seed=trial.seed,
        hardware=trial.hardware,
        train=str(trial.data.train),
        dev=str(trial.data.dev),
        test=str(trial.partition.test.path),
        code=[*map(str, trial.learner.needs.code)],
    )


def _finish(staged: Path, record: _Record, folder: Path) -> None:
    files = (file for file in sorted(staged.rglob("*")) if file.is_file())
    hashes = {file.relative_to(staged).as_posix(): file for file in files}
    listed = {name: file_digest(file) for name, file in hashes.items() if name not in (RECORD, LOG)}
    replace(record, files=listed).write(staged)
    _clear(folder)
    staged.rename(folder)


def _clear(folder: Path) -> None:
    """Free a folder's name. Whatever in it may be the user's is set aside."""
    if record := _Record.read(folder):
        _remove(folder, record)
    if folder.exists():
        folder.rename(folder.with_name(f"{folder.name}.kept-{uuid.uuid4().hex[:6]}"))


def _remove(folder: Path, record: _Record, *, only_model: bool = False) -> None:
    if _is_staged(folder):
        shutil.rmtree(folder)
        return
    model = [name for name in record.files if _is_in_model(name)]
    names = [name for name in record.files if name in model or not only_model]
    present = [name for name in names if (folder / name).exists()]
    # A model that was saved over is the user's as a whole, also where its files have not changed.
    if not all(_is_intact(folder, record, name) for name in present if name in model):
        present = [name for name in present if name not in model]
    own = [folder / name for name in present if _is_intact(folder, record, name)]
    if not only_model:
        own += [*filter(written_by_us, folder.glob(f"{EVALUATIONS}/*.npz"))]
        own += [folder / EVALUATIONS / LEDGER, folder / LOG, folder / RECORD]
    for file in own:
        file.unlink(missing_ok=True)
    for each in sorted((folder, *folder.rglob("*")), reverse=True):
        with suppress(OSError):  # not empty
            each.rmdir()


def _corpora_of(folder: Path, record: _Record, corpora: Path) -> set[str]:
    paths = [record.train, record.dev, record.test]
    # By name, as the workspace may have moved.
    subsets = (Path(path).name for path in paths if path.endswith(SUBSET_SUFFIX))
    found = (file for name in subsets for file in corpora.glob(f"*/*/{name}"))
    paths += [str(Subset.read(file).source) for file in found if written_by_us(file)]
    named = map(SET_FILE.fullmatch, paths)
    tested = {file.stem for file in folder.glob(f"{EVALUATIONS}/*.npz")}
    return tested | {match["key"] for match in named if match}


def _is_staged(folder: Path) -> bool:
    return folder.name.startswith(".") and folder.name.endswith(PARTIAL_SUFFIX)


def _is_in_model(name: str) -> bool:
    return Path(name).parts[0] == MODEL


def _is_intact(folder: Path, record: _Record, name: str) -> bool:
    file = folder / name
    if ".." in Path(name).parts or Path(name).is_absolute() or not file.is_file():
        return False
    stat = file.stat()
    return _hash(file, stat.st_size, stat.st_ctime_ns) == record.files[name]


@lru_cache(maxsize=4096)
def _hash(file: Path, *version: int) -> str:
    """A model with vectors takes a third of a second to hash, so each version is hashed once."""
    return file_digest(file)
