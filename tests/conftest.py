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
