import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("HARDSPLIT_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

if mirror := os.environ.get("HARDSPLIT_DATA"):
    os.environ["HARDSPLIT_DATA"] = str(Path(mirror).resolve())


@pytest.fixture(scope="session", autouse=True)
def warm_workers():
    """Audits in this process share their worker processes, which take a second each to start.

    Tasks with a user's code still get new ones, as do audits in a process of their own.
    """
    from hardsplit.engine import dispatch, workers
    from hardsplit.learners.spacy_config import SpacyLearner

    idle, environment = [], dict(os.environ)

    class Borrowing(workers.LocalWorker):
        def warm_up(self):
            pass

        def run(self, task):
            is_usual = environment.items() <= os.environ.items() and self._gpu < 0
            if task.code or not (is_usual and isinstance(task.learner, SpacyLearner)):
                return super().run(task)
            try:
                worker = idle.pop()
            except IndexError:
                worker = workers.LocalWorker()
            folder = Path.cwd()
            try:
                return worker.run(lambda gpu: os.chdir(folder) or task(gpu))
            finally:
                idle.append(worker)

    environment.pop("PYTEST_CURRENT_TEST", None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "LocalWorker", Borrowing)
        yield
    for worker in idle:
        worker.close()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process. Returns what it printed."""
    import logging

    from hardsplit.cli import main

    logger = logging.getLogger("hardsplit")

    def invoke(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["hardsplit", *map(str, arguments)])
        monkeypatch.setattr(logger, "handlers", [])
        monkeypatch.setattr(logger, "propagate", True)
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        assert (stopped.value.code or 0) == code, printed.out + printed.err
        return printed

    return invoke
