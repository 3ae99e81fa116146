"""Plant label errors in a corpus, and count how many `inspect` ranks near the top.

    python scripts/benchmark_label_errors.py conll2003-train.iob --seeds 0 1 2

With cleanlab installed, its ranking is measured too, on the same model's probabilities.
"""

import argparse
from collections import Counter
from contextlib import suppress
from random import Random

import numpy as np

from hardsplit.diagnostics.label_errors import cross_validate, rank_corrections
from hardsplit.diagnostics.sentences import sentences_of
from hardsplit.formats import read_corpus

PLANTED, TOP = 0.02, 0.05
KINDS = ("dropped", "relabelled", "moved")


def plant(sentences, labels, random):
    """The sentences with errors of each kind in turn, and each error's sentence and kind."""
    places = [(index, m) for index, each in enumerate(sentences) for m in each.mentions]
    sentences, errors = list(sentences), []
    for index, old in random.sample(places, len(places)):
        if len(errors) == round(PLANTED * len(places)):
            break
        kind, sentence = KINDS[len(errors) % 3], sentences[index]
        rest = [m for m in sentence.mentions if m != old]
        options = [old._replace(label=label) for label in labels if label != old.label]
        if kind == "moved":
            moved = [old._replace(start=old.start + step) for step in (-1, 1)]
            moved += [old._replace(end=old.end + step) for step in (-1, 1)]
            options = [
                new
                for new in moved
                if 0 <= new.start < new.end <= len(sentence.words)
                and not any(m.start < new.end and new.start < m.end for m in rest)
            ]
        if options:
            new = [] if kind == "dropped" else [random.choice(options)]
            sentences[index] = sentence._replace(mentions=tuple(sorted(rest + new)))
            errors.append((index, kind))
    return sentences, errors


def cleanlab_rankings(tagging):
    """cleanlab's order of the sentences, on the model's classes and on coarser ones."""
    from cleanlab.token_classification.rank import get_label_quality_scores

    count, edges = len(tagging.labels), tagging.starts[1:-1]
    for name, merged in {
        "cleanlab, the model's classes": np.arange(1 + 4 * count),
        "cleanlab, IOB2": np.array([0, *(1 + np.arange(4 * count) // 2)]),
        "cleanlab, labels alone": np.array([0, *(1 + np.arange(4 * count) // 4)]),
    }.items():
        probabilities = np.exp(tagging.log_probabilities) @ np.eye(merged.max() + 1)[merged]
        tags = [own.tolist() for own in np.split(merged[tagging.tags], edges)]
        scores, _ = get_label_quality_scores(tags, np.split(probabilities.clip(0, 1), edges))
        yield name, np.argsort(scores).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    arguments = parser.parse_args()
    corpus = read_corpus(arguments.files)
    found, planted = {}, Counter()
    for seed in arguments.seeds:
        sentences, errors = plant(sentences_of(corpus), corpus.labels, Random(seed))
        planted.update(kind for _, kind in errors)
        tagging = cross_validate(sentences)
        rankings = {"hardsplit": [each.sentence for each in rank_corrections(sentences, tagging)]}
        with suppress(ImportError):
            rankings |= cleanlab_rankings(tagging)
        for name, order in rankings.items():
            top = set(order[: round(TOP * len(sentences))])
            found.setdefault(name, Counter()).update(kind for i, kind in errors if i in top)
    print(f"Of {planted.total():,} planted errors, in the top {TOP:.0%} of the sentences:")
    for name, own in found.items():
        kinds = ", ".join(f"{kind} {own[kind] / planted[kind]:.1%}" for kind in KINDS)
        print(f"  {name}: {own.total() / planted.total():.1%} ({kinds})")


if __name__ == "__main__":
    main()
