"""Predict the F of all the training data from half of it, and compare with the F that it gives.

python scripts/benchmark_learning_curve.py DATA [--config crf] [--workspace DIR]

DATA is the folder with `shifts.json`, whose training corpora are used.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from hardsplit.engine import plan as planning
from hardsplit.engine.run import run
from hardsplit.engine.runs import Runs
from hardsplit.engine.study import CURVE_SPLITS, Dataset, Execution, audit_study
from hardsplit.formats import ReadOptions, read_corpus
from hardsplit.learners.spacy_config import ConfigChoice
from hardsplit.statistics.extrapolation import doubling_gain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--config", default="crf")
    parser.add_argument("--workspace", type=Path, default=Path("training/curve-benchmark"))
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    print("| corpus | split | F at half | expected gain | true gain |\n" + "| --- " * 5 + "|")
    errors, hits = [], []
    for name, source in json.loads((arguments.data / "shifts.json").read_bytes()).items():
        files = [arguments.data / file for file in source["train"]]
        study = audit_study(
            Dataset(name, read_corpus(files, ReadOptions(lang=source["lang"]))),
            ConfigChoice(configs=[arguments.config]),
            CURVE_SPLITS,
            [],
            {},
            workspace=arguments.workspace,
            repeats=3,
            seed=0,
            controls=False,
            execution=Execution(jobs=arguments.jobs),
            learning_curve=True,
        )
        with patch.object(planning, "CURVE_SHARES", (0.125, 0.5)):
            plan = planning.make_plan(study)
        predictions = run(plan)
        for cell in plan.cells:
            sides = *cell.curve.values(), cell.evaluations
            eighth, half, whole = (Runs.of(side, cell.groups, predictions) for side in sides)
            gain = doubling_gain(eighth.samples(), half.samples())
            true = whole.means().f - half.means().f
            errors.append(abs(gain.estimate - true))
            hits.append(gain.low <= true <= gain.high)
            expected = "{:.1f} ({:.1f} to {:.1f})".format(*(100 * value for value in gain))
            cells = (
                name,
                cell.condition,
                f"{100 * half.means().f:.1f}",
                expected,
                f"{100 * true:.1f}",
            )
            print("|", " | ".join(cells), "|", flush=True)
    print(f"\nMean error {100 * fmean(errors):.2f} points; {sum(hits)} of {len(hits)} inside.")


if __name__ == "__main__":
    main()
