"""Time an audit and its rerun, beside the same audit by another installation of hardsplit.

python scripts/benchmark_audit.py [--peer OTHER_VENV/bin/hardsplit] -- ARGUMENTS_OF_AUDIT
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory


def timed(command: list[str]) -> tuple[float, float]:
    """The seconds to its end, and to its first score."""
    started, first, lines = time.perf_counter(), None, []
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        for line in process.stderr:
            lines.append(line)
            if first is None and line.startswith("First run"):
                first = time.perf_counter() - started
    if process.returncode:
        sys.exit("".join(lines))
    seconds = time.perf_counter() - started
    return seconds, first or seconds


def measure(name: str, command: list[str], keep: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        (seconds, first), (again, _) = (timed([*command, "-o", str(folder)]) for _ in range(2))
        files = (f for f in folder.rglob("*") if f.is_file() and "model-best" not in f.parts)
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        rows = json.loads((folder / "results.json").read_bytes())["rows"]
        trials = len(list(folder.glob("training/*/trial.json")))
    means = (100 * fmean(row[key] for row in rows) for key in ("f", "control_f"))
    figures = (f"{each:.1f}" for each in (seconds, first, again, megabytes, *means))
    print("|", " | ".join([name, str(trials), *figures]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the hardsplit command of another installation")
    parser.add_argument("--keep", type=Path, help="a new folder to keep this one's audit in")
    parser.add_argument("audit", nargs="+", help="the arguments of hardsplit audit, without -o")
    arguments = parser.parse_args()
    print("| | trials | seconds | first score | rerun | MB besides models | F | control F |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |")
    measure("ours", [sys.executable, "-m", "hardsplit", "audit", *arguments.audit], arguments.keep)
    if arguments.peer:
        measure("peer", [arguments.peer, "audit", *arguments.audit], None)


if __name__ == "__main__":
    main()
