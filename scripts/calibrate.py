"""Count how often a verdict is wrong: false alarms, and misses of a planted drop.

python scripts/calibrate.py FILE... [--audits 100] [--first 0] [--cache DIR]

The files must mark their documents, as CoNLL-2003 does. Each audit draws its own corpus from them
and trains its own models, so no two audits share a training. It has two splits that are no harder
than random: one draws a new test set in each repeat, and one keeps the same, as `length` does.
"""

import argparse
import pickle
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import fix_random_seed

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.hashing import derive_seed, digest
from hardsplit.engine.analysis import analyse
from hardsplit.engine.plan import Evaluation, make_plan
from hardsplit.engine.results import Drop
from hardsplit.engine.run import Predictions
from hardsplit.engine.study import Dataset, Study, choose_conditions
from hardsplit.formats import read_corpus
from hardsplit.formats.spacy_docs.encoding import to_docs
from hardsplit.learners.protocols import Needs
from hardsplit.registry import splitter
from hardsplit.scoring.counts import Scored, count_matches
from hardsplit.splitters.selection import lowest_share
from hardsplit.statistics.verdicts import ALPHA

# Settings of the CRF. One pass without averaging makes a score depend much on the seed.
MODELS = {"crf": {}, "noisy": {"params": {"max_iterations": 1, "averaging": False}}}
SMALL, THOUSAND_IN_TEST = 1200, 5000  # mentions in a corpus
COMPARISONS = 13  # a default audit makes at most so many


@dataclass(frozen=True)
class Case:
    kind: str
    model: str
    mentions: int | None = SMALL  # None for the whole corpus
    planted: float = 0.0
    share_of_audits: float = 1.0


KINDS = ("independent", "clustered", "clustered, unmarked", "duplicated")
CASES = [
    *(Case(kind, model) for kind in KINDS for model in MODELS),
    Case("whole", "crf", None, 0.05, 0.12),
    *(Case(kind, "crf", THOUSAND_IN_TEST, 0.10, 0.25) for kind in KINDS[:2]),
]


@splitter("fixed")
def fixed(corpus: Corpus, *, size: float, draw: int) -> np.ndarray:
    """A random test set that is the same in every repeat."""
    return lowest_share(corpus, np.random.default_rng(draw).permutation(len(corpus)), size)


def sentences(document: Document, **meta: int) -> list[Document]:
    return [
        Document(
            document.words[start:end],
            tuple(
                Mention(m.start - start, m.end - start, m.label)
                for m in document.mentions
                if start <= m.start and m.end <= end
            ),
            meta=meta,
        )
        for start, end in document.sentences()
    ]


def draw_corpus(source: Corpus, case: Case, rng: np.random.Generator) -> Corpus:
    if case.mentions is None:
        return source
    if case.kind == "clustered":
        pieces = [sentences(document, doc_id=n) for n, document in enumerate(source)]
    elif case.kind == "clustered, unmarked":
        pieces = [sentences(document) for document in source]
    else:
        pieces = [[sentence] for document in source for sentence in sentences(document)]
    documents, mentions = [], 0
    for index in rng.permutation(len(pieces)):
        documents += pieces[index] * (rng.integers(1, 4) if case.kind == "duplicated" else 1)
        mentions += sum(len(document.mentions) for document in pieces[index])
        if mentions >= case.mentions:
            break
    if case.kind == "duplicated":
        documents = [documents[index] for index in rng.permutation(len(documents))]
    return Corpus(documents, source.lang)


def train_and_predict(
    model: str, train: Corpus, test: Corpus, seed: int, cache: Path
) -> list[list[Mention]]:
    """The shipped CRF component, in this process: starting a worker would take longer than it."""
    path = cache / digest(MODELS[model], train.document_digests, test.document_digests, seed)
    if not path.exists():
        fix_random_seed(seed)
        nlp = spacy.blank("xx")
        crf = nlp.add_pipe("hardsplit_crf", config=MODELS[model])
        crf.initialize(lambda: (Example(doc, doc) for doc in to_docs(train.documents, nlp.vocab)))
        found = [crf.find(Doc(nlp.vocab, words=list(document.words))) for document in test]
        mentions = [[Mention(s.start, s.end, s.label_) for s in spans] for spans in found]
        path.write_bytes(pickle.dumps(mentions))
    return pickle.loads(path.read_bytes())


def with_planted_drop(gold: Corpus, scored: Scored, drop: float, seed: int) -> Scored:
    """Give random found mentions a wrong label, so that F falls by `drop` on average."""
    rng, share = np.random.default_rng(seed), drop / scored.counts.total().f
    mentions = [
        [m._replace(label="?") if m in d.mentions and rng.random() < share else m for m in found]
        for d, found in zip(gold, scored.mentions, strict=True)
    ]
    return Scored(mentions, count_matches(gold, mentions))


def audit(source: Corpus, case: Case, cache: Path, number: int) -> Iterator[list[Drop]]:
    """The drops of one audit as it is, and then with the case's planted drop on each split."""
    seed = derive_seed(case.kind, case.model, case.mentions, number) % 10**6
    corpus = draw_corpus(source, case, np.random.default_rng(seed))
    learner = SimpleNamespace(
        name=case.model, fingerprint=case.model, version=None, needs=Needs(), notes=()
    )
    with TemporaryDirectory() as workspace:
        study = Study(
            datasets=[Dataset("corpus", corpus)],
            conditions=choose_conditions(corpus, ["random", "fixed"], [], {"draw": seed}),
            learners={corpus.lang: [learner]},
            workspace=Path(workspace),
            seed=seed,
        )
        plan = make_plan(study)

    def score(evaluation: Evaluation) -> Scored:
        trial, test = evaluation.trial, evaluation.test.corpus
        found = train_and_predict(case.model, trial.partition.train.corpus, test, trial.seed, cache)
        return Scored(found, count_matches(test, found))

    scored = {each.key: score(each) for cell in plan.cells for each in cell.all_evaluations()}
    yield [row.versus_control for row in analyse(plan, Predictions(scored)).rows]
    if case.planted:
        # Each split has one seed, so a fixed test set loses the same mentions in every repeat.
        for draw, cell in enumerate(plan.cells, seed):
            for each in cell.evaluations:
                spoilt = with_planted_drop(each.test.corpus, scored[each.key], case.planted, draw)
                scored[each.key] = spoilt
        yield [row.versus_control for row in analyse(plan, Predictions(scored)).rows]


def audit_at_once(*arguments: object) -> list[list[Drop]]:
    return list(audit(*arguments))


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({fmean(flags):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--audits", type=int, default=100, help="for each small corpus and model")
    parser.add_argument("--first", type=int, default=0, help="another number gives other audits")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the predictions")
    arguments = parser.parse_args()
    source = read_corpus(arguments.files)
    print(
        "| corpus | mentions | model | comparisons with a false alarm | audits with a false "
        "verdict | planted drop | found, as one of 13 |"
    )
    print("| --- | ---: | --- | ---: | ---: | ---: | ---: |")
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as processes:
        for case in CASES:
            first, count = (
                int(n * case.share_of_audits) for n in (arguments.first, arguments.audits)
            )
            run = partial(audit_at_once, source, case, arguments.cache or Path(scratch))
            audits = list(processes.map(run, range(first, first + count), chunksize=5))
            alarms = [drop.p_value < ALPHA for plain, *_ in audits for drop in plain]
            verdicts = [any(d.verdict != "unclear" for d in plain) for plain, *_ in audits]
            planted = [drop for _, *rest in audits for drops in rest for drop in drops]
            found = [drop.drop > 0 and drop.p_value * COMPARISONS < ALPHA for drop in planted]
            cells = case.kind, f"{case.mentions:,}" if case.mentions else "all", case.model
            power = (f"{100 * case.planted:.0f}", share(found)) if found else ("", "")
            print(
                "|", " | ".join([*cells, share(alarms), share(verdicts), *power]), "|", flush=True
            )


if __name__ == "__main__":
    main()
