"""Time `score` beside seqeval, and `compare`, on files of a token and its tag on each line.

python scripts/benchmark_scoring.py GOLD OLD NEW
"""

import argparse
import time
from pathlib import Path

from benchmark_commands import command
from seqeval.metrics import classification_report

import hardsplit


def tags_in(path: Path) -> list[list[str]]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.rsplit(None, 1)[1] for line in block.splitlines()] for block in blocks]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=3, type=Path)
    gold, old, new = parser.parse_args().files
    score, started = hardsplit.score, time.perf_counter()
    ours, middle = score(gold, new), time.perf_counter()
    theirs = classification_report(tags_in(gold), tags_in(new), output_dict=True)["micro avg"]
    print(f"hardsplit.score: F {ours['f']:.4f} in {middle - started:.1f} s")
    print(f"seqeval's report: F {theirs['f1-score']:.4f} in {time.perf_counter() - middle:.1f} s")
    seconds, megabytes = command("hardsplit", "compare", gold, old, new, "--json")
    print(f"hardsplit compare: {seconds:.1f} s and {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
