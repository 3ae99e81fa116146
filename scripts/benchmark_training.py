"""Time stock spaCy, the runner and the shipped configs on one core, and print their ratios.

python scripts/benchmark_training.py TRAIN DEV TEST
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before NumPy loads

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from confection import Config
from spacy.cli.init_config import init_config
from spacy.training import Corpus
from spacy.util import load_config

from hardsplit.formats import read_corpus, write_corpus
from hardsplit.learners.backend import blis_kernel, numpy_kernel
from hardsplit.learners.spacy_model import load_pipeline

CONFIGS = Path(__file__).parents[1] / "configs"

# Each way to train runs in a new process and takes a config and an output folder.
WAYS = {
    "spacy train": "from spacy.cli.train import train; train(sys.argv[1], sys.argv[2])",
    "NumPy's BLAS": (
        "import thinc.api as t; from spacy.cli.train import train\n"
        "t.set_current_ops(t.NumpyOps(use_blis=False)); train(sys.argv[1], sys.argv[2])"
    ),
    "runner": (
        "import pathlib, spacy; from hardsplit.learners.spacy_training import train_pipeline\n"
        "config = spacy.util.load_config(sys.argv[1])\n"
        "train_pipeline(config, pathlib.Path(sys.argv[2]), log=sys.stdout)"
    ),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    f: float
    steps: int


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def train(config: Config, way: str, folder: Path, *, seed: int = 0, steps: int = 0) -> Run:
    """Train once, for `steps` steps if given, and score the test set."""
    config = config.copy()
    config["paths"].update(train=str(folder / "train.spacy"), dev=str(folder / "dev.spacy"))
    config["system"]["seed"] = seed
    if steps:
        config["training"].update(max_steps=steps, patience=0)
    config.to_disk(folder / "config.cfg", interpolate=False)
    command = [sys.executable, "-c", f"import sys\n{WAYS[way]}", "config.cfg", "output"]
    start = cpu_seconds()
    log = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds = cpu_seconds() - start
    table = [row for row in map(str.split, log.splitlines()) if row and row[0].isdigit()]
    with load_pipeline(folder / "output" / "model-best") as nlp:
        scores = nlp.evaluate(list(Corpus(folder / "test.spacy")(nlp)))
    shutil.rmtree(folder / "output")
    return Run(seconds, 100 * scores["ents_f"], int(table[-1][1]))


def report(name: str, way: str, runs: list[Run], plain: Run, numpy: Run) -> None:
    seconds, scores = mean(run.seconds for run in runs), [run.f for run in runs]
    each = f" ({', '.join(f'{f:.1f}' for f in scores)})" if len(runs) > 1 else ""
    ratios = f"{plain.seconds / seconds:.1f}× | {numpy.seconds / seconds:.1f}×"
    print(f"| {name} | {way} | {seconds:.0f} | {ratios} | {mean(scores):.1f}{each} |", flush=True)


def compare_ways(name: str, config: Config, folder: Path, steps: int = 0) -> tuple[Run, Run]:
    """Every way takes as many steps as plain spaCy did, since early stopping is a lottery."""
    plain = train(config, "spacy train", folder, steps=steps)
    numpy = train(config, "NumPy's BLAS", folder, steps=plain.steps)
    runner = train(config, "runner", folder, steps=plain.steps)
    for way, run in zip(WAYS, (plain, numpy, runner), strict=True):
        report(f"{name}, {plain.steps} steps", way, [run], plain, numpy)
    return plain, numpy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ("train", "dev", "test")
    for part in parts:
        parser.add_argument(part, type=Path, help=f"the {part} set, in any format")
    parser.add_argument("--configs", default="cnn,vectors,crf", help="shipped configs to time")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each shipped config")
    parser.add_argument("--stock-steps", type=int, default=0, help="0 trains stock to its end")
    parser.add_argument("--blog-steps", type=int, default=400, help="0 leaves the blog's model out")
    args = parser.parse_args()

    print(f"Kernels: BLIS {blis_kernel()}, NumPy {numpy_kernel()}\n")
    print("| config | trained by | CPU seconds | vs `spacy train` | vs NumPy's BLAS | test F |")
    print("| --- | --- | --- | --- | --- | --- |", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in parts:
            write_corpus(read_corpus([getattr(args, part)]), folder / f"{part}.spacy")
        if args.blog_steps:
            compare_ways("`blog`", load_config(CONFIGS / "blog.cfg"), folder, args.blog_steps)
        stock = init_config(lang="en", pipeline=["ner"], optimize="efficiency")
        baselines = compare_ways("stock", stock, folder, args.stock_steps)
        for name in filter(None, args.configs.split(",")):
            config = load_config(CONFIGS / f"{name}.cfg")
            runs = [train(config, "runner", folder, seed=seed) for seed in range(args.seeds)]
            report(f"`{name}`", "runner", runs, *baselines)


if __name__ == "__main__":
    main()
