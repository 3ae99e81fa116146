"""An audit that is repeated without any change gives its stored results, without reading a corpus.

Whatever is in doubt takes the usual way, where only the trials are cached.
"""

import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from logging.handlers import BufferingHandler
from pathlib import Path

from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import digest, file_digest
from hardsplit.core.template import PACKAGE
from hardsplit.engine.results import RESULTS_FILE, StudyResults
from hardsplit.engine.study import Study
from hardsplit.engine.trial_store import FAILED_SUFFIX
from hardsplit.formats import ReadOptions
from hardsplit.formats.files import files_behind
from hardsplit.formats.subsets import SUBSET_SUFFIX
from hardsplit.learners.backend import cpu_kernels
from hardsplit.learners.choice import choose_learners
from hardsplit.learners.functions import names_function
from hardsplit.learners.protocols import Learner
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.splitters.annotation import annotating_pipeline
from hardsplit.store.atomic import json_bytes, write_atomically
from hardsplit.store.outputs import recorded_files

logger = logging.getLogger(__name__)
RECORD = ".hardsplit-last-run"


@dataclass(frozen=True, kw_only=True)
class _Record:
    request: str
    lang: str
    pipelines: list[str]
    state: str  # of the learners, the pipelines and the output folder
    warnings: list[str]


class Rerun:
    """One request for an audit, by its arguments and the files that they name."""

    def __init__(
        self, folder: Path | None, arguments: object, inputs: Sequence[object], choice: ConfigChoice
    ) -> None:
        self._folder, self._choice, self._request = folder or Path(), choice, ""
        self._log = BufferingHandler(sys.maxsize)
        paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
        # The user's code can depend on anything.
        has_code = choice.code or any(callable(c) or names_function(c) for c in choice.configs)
        if folder and not has_code and len(paths) == len(inputs):
            with suppress(OSError, ValueError, TypeError):
                files = [file for path in paths for file in files_behind(path)]
                # A pipe can be read only once.
                if all(file.is_file() and file.suffix != SUBSET_SUFFIX for file in files):
                    contents = [(file.resolve(), file_digest(file)) for file in files]
                    given = json.dumps(arguments, default=_plain)
                    self._request = digest(given, Path.cwd(), contents, _software())

    def results(self) -> StudyResults | None:
        """The folder's results, if this request made them and nothing has changed since."""
        with suppress(OSError, ValueError, TypeError, HardsplitError):
            last = _Record(**json.loads((self._folder / RECORD).read_bytes()))
            if not self._request or last.request != self._request:
                return None
            learners = choose_learners(self._choice, last.lang, self._folder)
            if last.state == self._state(learners, last.pipelines):
                results = StudyResults.read(self._folder)
                for warning in last.warnings:
                    logger.warning("%s", warning)
                logger.info(
                    "Trials: all cached, 0 to train. Nothing has changed since the last run."
                )
                return results
        return None

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Within this, note the warnings that a rerun should repeat."""
        package = logging.getLogger("hardsplit")
        # Python prints warnings by itself only while no handler is set.
        fallback = [] if package.hasHandlers() or not logging.lastResort else [logging.lastResort]
        for handler in (self._log, *fallback):
            package.addHandler(handler)
        try:
            yield
        finally:
            for handler in (self._log, *fallback):
                package.removeHandler(handler)

    def remember(self, study: Study, results: StudyResults) -> None:
        """Note that the folder now holds the whole answer."""
        (dataset,), specs = study.datasets, study.conditions.splits.values()
        methods = [*(spec.method for spec in specs), *study.conditions.perturbations.values()]
        is_own = all(each.function.__module__.startswith("hardsplit.") for each in methods)
        if not (self._request and is_own) or any(each.options.get("lists") for each in methods):
            return
        if any(row.missing for row in results.rows) or any(
            self._folder.glob(f"training/*{FAILED_SUFFIX}")
        ):
            return
        pipelines: list[str] = []
        for spec in specs:
            with suppress(HardsplitError):  # the split was left out
                pipelines += map(str, filter(None, [annotating_pipeline(dataset.corpus, spec)]))
        lang = dataset.corpus.lang
        warnings = [r.getMessage() for r in self._log.buffer if r.levelno == logging.WARNING]
        with suppress(OSError, ValueError):  # another audit may be at work in the folder
            state = self._state(study.learners[lang], pipelines)
            record = _Record(
                request=self._request,
                lang=lang,
                pipelines=pipelines,
                state=state,
                warnings=warnings,
            )
            stored = json.loads((self._folder / RESULTS_FILE).read_bytes())["rows"]
            if stored == json.loads(json_bytes([row.to_json() for row in results.rows])):
                write_atomically(self._folder / RECORD, json_bytes(asdict(record)))

    def _state(self, learners: Iterable[Learner], pipelines: Sequence[str]) -> str:
        own = sorted(recorded_files(self._folder))
        own += [self._folder / "corpus", self._folder / "training"]
        stamps = _stamps([*own, *map(Path, pipelines)])
        return digest([learner.fingerprint for learner in learners], cpu_kernels(), stamps)


def _plain(value: object) -> object:
    """Arguments of other types cannot be compared with those of an earlier run."""
    if not isinstance(value, Path | ReadOptions):
        raise TypeError
    return str(value) if isinstance(value, Path) else asdict(value)


def _software() -> object:
    """hardsplit's own files, and the name and version of each installed package."""
    installed = (each.name for entry in sys.path for each in Path(entry).glob("*.dist-info"))
    own = (file for file in PACKAGE.rglob("*.*") if "__pycache__" not in file.parts)
    return sys.version, sorted(installed), _stamps(sorted(own))


def _stamps(paths: Iterable[Path]) -> list[object]:
    """Sizes and times, which every write to a file changes."""
    files = (file for path in paths for file in (path, *sorted(path.rglob("*"))))
    found = ((file, file.stat()) for file in files if file.is_file() and ".locks" not in file.parts)
    return [(file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in found]
