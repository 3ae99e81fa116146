"""Print each split's hardness, balance and time, beside the ball tree and splytters.

python scripts/benchmark_splits.py FILE... [--config NAME] [--only SPLIT...] [--no-peers]

The peers need `pip install splytters`. Models train on all that is not test: a plain CRF, as a
yardstick that does not change with hardsplit, and the config.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import spacy
from pycrfsuite import ItemSequence, Tagger, Trainer
from scipy.stats import wasserstein_distance
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from spacy.lang.lex_attrs import word_shape

import hardsplit
from hardsplit.core.corpus import Corpus
from hardsplit.core.tags import decode_tags, encode_tags
from hardsplit.formats import read_corpus
from hardsplit.formats.spacy_docs.encoding import to_docs
from hardsplit.scoring.counts import count_matches
from hardsplit.splitters import make_splits, split_spec
from hardsplit.splitters.balance import share_matrix
from hardsplit.splitters.methods.wasserstein import distances, term_counts

SIZE = 0.2
OURS = {
    "random": ("random", {}),
    "wasserstein": ("wasserstein", {}),
    "length": ("length", {}),
    "rare-words": ("rare-words", {}),
    "entity-disjoint": ("entity-disjoint", {}),
    "divergence": ("divergence", {}),
    "divergence, balance=false": ("divergence", {"balance": False}),
}
PEERS = ("min_cut_split", "cluster_split", "centroid_adversarial_split")


def timed(function: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return function(), time.perf_counter() - started


def ours(corpus: Corpus, method: str, options: dict[str, Any]) -> Any:
    spec = split_spec(method, {"test_size": SIZE, **options})
    return make_splits(replace(corpus), spec, 0)[0].indices["test"]  # a copy has no cached arrays


def peer(corpus: Corpus, name: str) -> Any:
    import splytters

    words = TfidfVectorizer().fit_transform(" ".join(document.words) for document in corpus)
    vectors = TruncatedSVD(100, random_state=0).fit_transform(words)
    return np.asarray(getattr(splytters, name)(vectors, train_size=1 - SIZE)[1])


def compare_with_ball_tree(corpus: Corpus) -> None:
    counts, wanted = term_counts(corpus, 0.1), round(SIZE * len(corpus))
    centroid = np.random.default_rng(0).integers(0, counts.max() + 1, counts.shape[1])
    tree = NearestNeighbors(algorithm="ball_tree", metric=wasserstein_distance)
    theirs, slow = timed(lambda: tree.fit(counts).kneighbors([centroid], wanted)[0][0])
    found, quick = timed(lambda: np.sort(distances(counts, centroid))[:wanted])
    print(
        f"\nWasserstein selection: ball tree {slow:.2f} s, closed form {1000 * quick:.1f} ms "
        f"({slow / quick:.0f}×), largest difference in distance {np.abs(found - theirs).max():.0e}"
    )


def plain_features(words: Sequence[str]) -> list[list[str]]:
    """Words and shapes in a window of two either way, and affixes."""
    forms = [(word.lower(), word_shape(word)) for word in words]
    return [
        [
            *(
                f"{j - i} {kind} {forms[j][kind]}"
                for j in range(max(0, i - 2), min(len(forms), i + 3))
                for kind in (0, 1)
            ),
            *("bias", f"< {word[:3]}", f"> {word[-3:]}", f"> {word[-2:]}"),
        ]
        for i, (word, _) in enumerate(forms)
    ]


def plain_scores(corpus: Corpus, tests: list[Any]) -> Iterator[float]:
    sentences = [
        [(ItemSequence(plain_features(d.words[a:b])), tags[a:b]) for a, b in d.sentences()]
        for d, tags in zip(corpus, (encode_tags(d.mentions, len(d)) for d in corpus), strict=True)
    ]
    for test in tests:
        trainer, tagger = Trainer("pa", {"max_iterations": 8}, verbose=False), Tagger()
        for index in np.setdiff1d(np.arange(len(corpus)), test):
            for features, tags in sentences[index]:
                trainer.append(features, tags)
        with TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            tagger.open(f"{folder}/model")
        tagged = (
            [tag for features, _ in sentences[i] for tag in tagger.tag(features)] for i in test
        )
        yield (
            count_matches(corpus.select(test), [decode_tags(tags, str) for tags in tagged])
            .total()
            .f
        )


def scores(corpus: Corpus, tests: list[Any], config: str) -> Iterator[float]:
    docs = list(to_docs(corpus.documents, spacy.blank(corpus.lang).vocab))
    for test in tests:
        rest = [docs[index] for index in np.setdiff1d(np.arange(len(corpus)), test)]
        results = hardsplit.audit(
            train=rest,
            dev=rest[:20],  # these configs do not pick a checkpoint
            test=[docs[index] for index in test],
            config=config,
            splits=["standard"],
            perturbations=[],
            repeats=1,
            controls=False,
        )
        yield results.rows[0]["f"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--config", default="crf")
    parser.add_argument("--only", nargs="+", default=list(OURS))
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    corpus = read_corpus(arguments.files)
    choosers = {name: partial(ours, corpus, *OURS[name]) for name in arguments.only}
    if not arguments.no_peers:
        choosers |= {f"splytters {name}": partial(peer, corpus, name) for name in PEERS}
    tests, seconds = zip(*map(timed, choosers.values()), strict=True)
    mentions, shares = corpus.exact_mention_counts.matrix, share_matrix(corpus)
    print(f"| split | seen | tokens | each label | plain CRF F | {arguments.config} F | seconds |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    results = zip(
        choosers,
        tests,
        plain_scores(corpus, list(tests)),
        scores(corpus, list(tests), arguments.config),
        seconds,
        strict=True,
    )
    for name, test, plain, f, taken in results:
        inside, (tokens, *labels) = mentions[test].sum(axis=0), 100 * shares[test].sum(axis=0)
        seen = inside[inside < mentions.sum(axis=0)].sum() / inside.sum()
        print(
            f"| {name} | {seen:.1%} | {tokens:.1f}% | {min(labels):.1f}–{max(labels):.1f}% "
            f"| {100 * plain:.1f} | {100 * f:.1f} | {taken:.2f} |"
        )
    if not arguments.no_peers:
        compare_with_ball_tree(corpus)


if __name__ == "__main__":
    main()
