"""Time the quick commands and entity switching, with `spacy convert` as the peer.

python scripts/benchmark_commands.py FILE

FILE is a column file with persons in it, which `spacy convert` can read too.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

VS_SPLIT_TOKENS_A_SECOND = 3300  # measured earlier, not in this run


def command(*arguments: object) -> tuple[float, float]:
    """The best of three runs: seconds and peak megabytes."""
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{arguments} failed")
        runs.append((time.perf_counter() - started, usage.ru_maxrss / 1024))
    return min(runs)


def switching_speed(file: Path) -> float:
    import hardsplit

    docs, seconds = hardsplit.read(file), []
    for seed in range(3):
        started = time.perf_counter()
        hardsplit.perturb(docs, "entity-switch", seed=seed)
        seconds.append(time.perf_counter() - started)
    return sum(map(len, docs)) / min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    file = parser.parse_args().file
    with TemporaryDirectory() as folder:
        out = Path(folder, "out.spacy")
        commands = {
            "hardsplit --help": [],
            "spacy convert": [file, folder, "-c", "ner"],
            "hardsplit convert": [file, out],
            "hardsplit inspect": [file],
            "hardsplit split --method random": [file, "-o", Path(folder, "parts")],
            "hardsplit perturb --method lowercase": [file, "-o", out],
            "hardsplit perturb --method entity-switch": [file, "-o", out],
        }
        print("| command | seconds | peak MB |\n| --- | ---: | ---: |")
        for name, arguments in commands.items():
            seconds, megabytes = command(*name.split(), *arguments)
            print(f"| `{name}` | {seconds:.2f} | {megabytes:.0f} |", flush=True)
    speed = switching_speed(file)
    ratio = speed / VS_SPLIT_TOKENS_A_SECOND
    print(f"\nSwitching, Docs in and out: {speed:,.0f} tokens a second ({ratio:.0f}× vs-split's)")


if __name__ == "__main__":
    main()
