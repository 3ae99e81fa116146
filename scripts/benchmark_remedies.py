"""Measure what `improve` and `select --purpose training` gain on real shifts.

python scripts/benchmark_remedies.py DATA [--configs crf cnn] [--seeds 3] [--write]
python scripts/benchmark_remedies.py DATA --configs vectors --ways "no labels"

DATA is the folder with `shifts.json`. The first half of each target is the pool, and the score is
taken on the second. Only the shifts on which a plain CRF drops by 10 points or more are run. Each
model is the one that `improve` writes when it keeps its remedies. `--write` stores the range that
`improve` quotes where it cannot measure the gain.
"""

import argparse
import json
import pickle
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache, cached_property
from io import StringIO
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from benchmark_forecast import SOURCE_TOKENS, print_table, read_sample, spread, unlabelled

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.hashing import digest
from hardsplit.engine.forecast import Forecaster
from hardsplit.forecasting.sentences import Sentence, sentences_of
from hardsplit.formats import ReadOptions, read_corpus
from hardsplit.formats.spacy_docs.encoding import docbin_bytes
from hardsplit.learners.protocols import Text, TrainingData, scored_spans
from hardsplit.learners.spacy_config import ConfigChoice, spacy_learners
from hardsplit.remedies.recipe import GAINS_FILE, Recipe
from hardsplit.scoring.counts import Scored

TOKENS, LEAST_DROP = 2_500, 0.10
WAYS = ("no labels", "chosen 2500", "least confident 2500", "random 2500", "random 6250")


@dataclass(frozen=True, eq=False)
class Source:
    """A training corpus, with the part of it that `improve` holds out for its check."""

    name: str
    whole: Corpus
    targets: dict[str, tuple[Corpus, Corpus]]  # the pool and the scored half
    workspace: Path

    @cached_property
    def parts(self) -> tuple[Corpus, Corpus]:
        runs = np.array_split(np.arange(len(self.whole)), 50)
        test = np.concatenate(runs[::5])
        return self.whole.select(np.setdiff1d(np.arange(len(self.whole)), test)), self.whole.select(
            test
        )

    @cache  # noqa: B019
    def plain(self, config: str, seed: int) -> dict[str, Scored]:
        tests = {name: scored for name, (_, scored) in self.targets.items()}
        return self.trained(config, seed, self.whole, tests)[0]

    @cache  # noqa: B019
    def checked(self, config: str) -> tuple[dict[str, Scored], dict[str, Scored]]:
        """The predictions with the second opinion and without it, on the test set and the pools."""
        tests = {"": self.parts[1]} | {name: pool for name, (pool, _) in self.targets.items()}
        return self.trained(config, 0, self.parts[0], tests, remedied=True)

    def trained(
        self,
        config: str,
        seed: int,
        train: Corpus,
        tests: dict[str, Corpus],
        *,
        remedied: bool = False,
        **extras: Corpus,
    ) -> tuple[dict[str, Scored], dict[str, Scored]]:
        """The predictions of the whole pipeline, and those of the config's own components."""
        sets = {"train": train, "dev": train.select(range(2)), **extras}
        key = digest(config, seed, remedied, [c.digest for c in (*sets.values(), *tests.values())])
        if (kept := self.workspace / f"{key}.pickle").is_file():
            return pickle.loads(kept.read_bytes())
        with TemporaryDirectory() as scratch, redirect_stdout(StringIO()):
            folder, paths = Path(scratch), {name: Path(scratch, f"{name}.spacy") for name in sets}
            for name, corpus in sets.items():
                paths[name].write_bytes(docbin_bytes(corpus, metadata=False))
            (learner,) = spacy_learners(ConfigChoice(configs=[config]), train.lang, folder)
            recipe = Recipe(second_opinion=remedied, **{name: paths[name] for name in extras})
            (folder / "own.cfg").write_text(recipe.applied(learner.config))
            choice = ConfigChoice(configs=[folder / "own.cfg"])
            (learner,) = spacy_learners(choice, train.lang, folder)
            data = TrainingData(paths["train"], paths["dev"], seed)
            learner.train(data, folder, gpu=-1, on_progress=lambda share: None)
            found = []
            with learner.load(folder, gpu=-1) as model:
                for _ in range(1 + remedied):
                    texts = {name: [*map(Text.of, test)] for name, test in tests.items()}
                    found.append(
                        {n: scored_spans(tests[n], model.predict(t)) for n, t in texts.items()}
                    )
                    model.nlp.remove_pipe(model.nlp.pipe_names[-1])
        kept.write_bytes(pickle.dumps((found[0], found[-1])))
        return found[0], found[-1]


@cache
def forecaster(source: Source, target: str, config: str) -> Forecaster:
    plain = source.checked(config)[1]
    return Forecaster(
        *source.parts, unlabelled(source.targets[target][0]), plain[""], plain[target]
    )


def choose(source: Source, target: str, config: str, way: str, seed: int) -> Sequence[Sentence]:
    tokens, sentences = int(way.split()[-1]), list(sentences_of(source.targets[target][0]))
    if way.startswith("chosen"):
        return list(forecaster(source, target, config).select("training", tokens, seed))
    order = np.random.default_rng(seed).permutation(len(sentences))
    if way.startswith("least"):  # by the assessor's confidence in the least sure place of each
        own = forecaster(source, target, config)
        doubt = own.assessment.missed.sum(axis=1)
        starts = own.assessment.evidence.predicted[:, 0]
        doubt[starts] = 1 / (1 + np.exp(own.assessment.right_log_odds))
        order = np.argsort([-doubt[slice(*own.bounds(each))].max() for each in sentences])
    sizes = np.array([each.end - each.start for each in sentences])
    return [sentences[row] for row in order[np.cumsum(sizes[order]) <= tokens]]


def labels_of(pool: Corpus, chosen: Sequence[Sentence]) -> Corpus:
    documents = [
        Document(
            pool[number].words[start:end],
            tuple(
                Mention(m.start - start, m.end - start, m.label)
                for m in pool[number].mentions
                if start <= m.start and m.end <= end
            ),
        )
        for number, start, end in chosen
    ]
    return Corpus(documents, pool.lang)


def f_of(scored: Scored) -> float:
    return scored.counts.total().f


def gains(source: Source, target: str, config: str, way: str, seed: int) -> tuple[float, float]:
    """The gain over the plain model, and the part of it that the labels give alone."""
    pool, scored = source.targets[target]
    extras = {"target": Corpus([replace(d, mentions=()) for d in pool], pool.lang)}
    if way != "no labels":
        extras["labelled"] = labels_of(pool, choose(source, target, config, way, seed))
    both = source.trained(config, seed, source.whole, {"": scored}, remedied=True, **extras)
    plain = f_of(both[1][""] if way == "no labels" else source.plain(config, seed)[target])
    return f_of(both[0][""]) - plain, f_of(both[1][""]) - plain


def read_sources(data: Path, workspace: Path) -> Iterator[Source]:
    for name, own in json.loads((data / "shifts.json").read_bytes()).items():
        corpus = read_corpus([data / file for file in own["train"]], ReadOptions(lang=own["lang"]))
        targets = {}
        for target, file in own["targets"].items():
            gold = read_sample(data / file, own["lang"])
            halves = np.array_split(np.arange(len(gold)), 2)
            targets[target] = gold.select(halves[0]), gold.select(halves[1])
        yield Source(name, spread(corpus, corpus.lengths, SOURCE_TOKENS), targets, workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--workspace", type=Path, default=Path("training/remedy-benchmark"))
    parser.add_argument("--configs", nargs="+", default=["crf", "cnn"])
    parser.add_argument("--sources", nargs="+", help="by default, all")
    parser.add_argument("--ways", nargs="+", default=WAYS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    arguments.workspace.mkdir(parents=True, exist_ok=True)
    shifts = [
        (source, target)
        for source in read_sources(arguments.data, arguments.workspace)
        if source.name in (arguments.sources or [source.name])
        for target in source.targets
        for plain in [source.checked("crf")[1]]
        if f_of(plain[""]) - f_of(plain[target]) >= LEAST_DROP
    ]
    unlabelled_gains, labelled_gains, seeds = [], [], range(arguments.seeds)
    for config in arguments.configs:
        found = 100 * np.array(
            [
                [[gains(*shift, config, way, seed) for seed in seeds] for way in arguments.ways]
                for shift in shifts
            ]
        ).mean(axis=2)
        plain = [100 * fmean(f_of(s.plain(config, n)[t]) for n in seeds) for s, t in shifts]
        costs = [
            100 * (f_of(s.checked(config)[0][""]) - f_of(s.checked(config)[1][""]))
            for s, _ in shifts
        ]
        rows = [
            [f"{source.name} to {target}", f"{f:.1f}", *(f"{g:+.1f}" for g in (cost, *own[:, 0]))]
            for (source, target), f, cost, own in zip(shifts, plain, costs, found, strict=True)
        ]
        with_it, without = ([f"{gain:+.1f}" for gain in own] for own in found.mean(axis=0).T)
        rows.append(["mean", f"{fmean(plain):.1f}", f"{fmean(costs):+.1f}", *with_it])
        rows.append(["mean without the second opinion", "", "", *without])
        print_table([config, "plain F", "on the source", *arguments.ways], rows)
        unlabelled_gains += (found[:, 0, 0] / 100).round(4).tolist()
        labelled_gains += (found[:, 1:2, 0] / 100).ravel().tolist()
    if arguments.write and tuple(arguments.ways[:2]) == WAYS[:2]:
        stored = {"shifts": len(shifts), "mean": round(fmean(unlabelled_gains), 4)}
        stored |= {"least": min(unlabelled_gains), "most": max(unlabelled_gains)}
        stored["labelled_mean"] = round(fmean(labelled_gains), 4)
        GAINS_FILE.write_text(json.dumps(stored) + "\n")


if __name__ == "__main__":
    main()
