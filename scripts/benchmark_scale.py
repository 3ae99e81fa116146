"""Time reading and every splitter on generated corpora of one and ten million tokens.

python scripts/benchmark_scale.py

Documents have about 22 tokens, which is the hardest case: nearly half a million of them.
"""

import argparse
import multiprocessing
import resource
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.memory import without_collection
from hardsplit.formats import read_corpus
from hardsplit.registry import splitter
from hardsplit.splitters import make_splits, split_spec

VARIANTS = [("divergence", {"balance": False}), ("random", {"auto_groups": False})]
LETTERS = str.maketrans("0123456789", "abcdefghij")


def generate(path: Path, tokens: int) -> None:
    """Words and names follow Zipf's law, as real ones do."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        while tokens > 0:
            length = int(rng.integers(5, 40))
            lines = [f"w{word}\tO".translate(LETTERS) for word in rng.zipf(1.25, length) % 10**6]
            for place in rng.choice(length, rng.integers(4), replace=False):
                name = rng.zipf(1.1) % 10**6
                lines[place] = f"N{name}\tB-{('PER', 'LOC', 'ORG', 'MISC')[name % 4]}"
            date = np.datetime64("2020-01-01") + rng.integers(1500)
            file.write("\n".join([f"# date = {date}", f"# source = s{rng.integers(50)}", *lines]))
            file.write("\n\n")
            tokens -= length


@without_collection()
def annotated(corpus: Corpus) -> Corpus:
    features = {word: f"Class={len(word)}{word[-1]}" for d in corpus for word in d.words}
    documents = [
        replace(d, attributes={"LEMMA": d.words, "MORPH": tuple(map(features.get, d.words))})
        for d in corpus
    ]
    cut = len(corpus) * 4 // 5
    return Corpus(documents, standard={"train": range(cut), "test": range(cut, len(corpus))})


def cost(started: float) -> str:
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{time.perf_counter() - started:.1f} s, {gigabytes:.1f} GB"


def split(corpus: Corpus, name: str, options: dict[str, Any], results: Any) -> None:
    started = time.perf_counter()
    make_splits(corpus, split_spec(name, options), 0)
    results.put(cost(started))


def measure(tokens: int) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        generate(path := Path(folder, "corpus.conll"), tokens)
        started = time.perf_counter()
        corpus = read_corpus(path)
    found = {"reading": cost(started)}
    corpus, started = annotated(corpus), time.perf_counter()
    found["hashing the corpus"] = corpus.digest and cost(started)
    fork = multiprocessing.get_context("fork")  # each splitter has a peak of its own
    for name, options in [*((name, {}) for name in splitter.names()), *VARIANTS]:
        results = fork.SimpleQueue()
        process = fork.Process(target=split, args=(corpus, name, options, results))
        process.start()
        process.join()
        title = ", ".join(
            [name, *(f"{key}={str(value).lower()}" for key, value in options.items())]
        )
        found[title] = "failed" if results.empty() else results.get()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10**6, 10**7])
    sizes = parser.parse_args().sizes
    columns = [measure(size) for size in sizes]
    print("| step | " + " | ".join(f"{size:,} tokens" for size in sizes) + " |")
    print("| --- |" + " ---: |" * len(sizes))
    for step in columns[0]:
        print(f"| {step} | " + " | ".join(column[step] for column in columns) + " |")


if __name__ == "__main__":
    main()
