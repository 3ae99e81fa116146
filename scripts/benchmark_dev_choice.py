"""Measure whether a hard split's score suffers because checkpoints are picked on an easy dev set.

python scripts/benchmark_dev_choice.py FILE... [--steps 4000] [--seeds 3]

Stock spaCy trains on an entity-disjoint split. Half of its test set stands in for a hard dev set,
and the other half scores the checkpoint that each dev set picks.
"""

import argparse
import io
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from spacy.cli.init_config import init_config
from spacy.util import registry

from hardsplit.core.corpus import Corpus
from hardsplit.formats import read_corpus, write_corpus
from hardsplit.learners.protocols import Text, on_gold_tokens
from hardsplit.learners.spacy_model import SpacyModel
from hardsplit.learners.spacy_training import train_pipeline
from hardsplit.scoring.counts import count_matches
from hardsplit.splitters import make_splits, split_spec

EVERY = 200  # steps between checkpoints, as in stock spaCy


def checkpoints(corpus: Corpus, seed: int, steps: int) -> list[dict[str, float]]:
    (split,) = make_splits(corpus, split_spec("entity-disjoint", {}), seed)
    test = split.indices["test"]
    parts = {"random dev": split.indices["dev"], "hard dev": test[::2], "test": test[1::2]}
    sets = {name: corpus.select(indices) for name, indices in parts.items()}
    found = []

    def score(nlp, gold: Corpus) -> float:
        spans = SpacyModel(nlp).predict([*map(Text.of, gold)])
        return count_matches(gold, [*map(on_gold_tokens, spans, gold)]).total().f

    def look(nlp, info) -> None:
        if info["step"] and not info["step"] % EVERY:
            found.append({name: score(nlp, gold) for name, gold in sets.items()})

    registry.callbacks.register("benchmark.look.v1", func=lambda: look)
    config = init_config(lang=corpus.lang, pipeline=["ner"])
    config["system"]["seed"] = seed
    config["training"].update(max_steps=steps, eval_frequency=steps, patience=0)
    config["training"]["before_update"] = {"@callbacks": "benchmark.look.v1"}
    with TemporaryDirectory() as folder:
        for part in ("train", "dev"):
            config["paths"][part] = f"{folder}/{part}.spacy"
            write_corpus(corpus.select(split.indices[part]), Path(config["paths"][part]))
        train_pipeline(config, Path(folder), log=io.StringIO())
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    corpus = read_corpus(arguments.files)
    runs = [checkpoints(corpus, seed, arguments.steps) for seed in range(arguments.seeds)]
    for picker in ("random dev", "hard dev"):
        scores = [100 * max(run, key=lambda each: each[picker])["test"] for run in runs]
        each = ", ".join(f"{score:.1f}" for score in scores)
        print(f"picked on {picker}: test F {fmean(scores):.1f} ({each})")


if __name__ == "__main__":
    main()
