"""Corpora, strategies and commands that several test modules use."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.overlaps import in_order
from hardsplit.formats import read_corpus, read_input

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "assets" / "demo" / "demo.conllu"
QUICK = "--splits", "standard", "--perturbations", "none", "--repeats", 1, "--no-controls"
PARTS = {
    "wnut17": ("wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated"),
    "conll2003": ("conll2003-train.iob", "conll2003-valid.iob", "conll2003-test.iob"),
}


def data_file(name):
    if not os.environ.get("HARDSPLIT_DATA"):
        pytest.skip("needs the real corpora: set HARDSPLIT_DATA to a folder that mirrors them")
    return Path(os.environ["HARDSPLIT_DATA"]).resolve() / name


@cache
def real_corpus(name):
    return read_input(None, *(data_file(name) / part for part in PARTS[name]))


@cache
def demo():
    return read_corpus(DEMO)


def marked(*sentences, **details):
    """A document from sentences such as "[Tavi Orlune|PER] left .". Mentions may nest."""
    words, mentions, starts, opened = [], [], [], []
    for sentence in sentences:
        starts.append(len(words))
        for word in sentence.split():
            while word.startswith("["):
                opened.append(len(words))
                word = word[1:]
            labels = []
            while word.endswith("]"):
                word, label = word[:-1].rsplit("|", 1)
                labels.insert(0, label)
            mentions += [Mention(opened.pop(), len(words) + 1, label) for label in labels]
            words.append(word)
    return Document(tuple(words), in_order(mentions), tuple(starts), **details)


def invented_word(random):
    return "".join(
        random.choice("bdgklmnprstvz") + random.choice("aeiou") for _ in range(4)
    ).title()


def articles(count, field="article", shared=0.0):
    """Eight sentences an article. Each has its own two names, but for a `shared` share of them."""
    random, documents = Random(1), []
    for number in range(count):
        names = ["Tavi" if random.random() < shared else invented_word(random) for _ in range(2)]
        for _ in range(8):
            words = " ".join(invented_word(random).lower() for _ in range(random.randint(2, 12)))
            text = f"the [{names[0]}|PER] {words} [{names[1]}|PER]"
            documents.append(marked(text, meta={field: number}))
    return Corpus(documents)


def sentences(document):
    return [
        Document(
            document.words[start:end],
            tuple(
                Mention(a - start, b - start, x)
                for a, b, x in document.mentions
                if start <= a < end
            ),
        )
        for start, end in document.sentences()
    ]


def audit_in_memory(data, splits, perturbations=(), repeats=3, **options):
    """An audit's rows, with a model that remembers names in place of a trained one."""
    from hardsplit.engine.analysis import analyse
    from hardsplit.engine.run import Predictions
    from hardsplit.engine.study import Dataset, Study, choose_conditions
    from hardsplit.learners.protocols import Needs
    from hardsplit.pipeline import announced_plan
    from hardsplit.scoring.counts import Scored, count_matches

    def score(evaluation):
        train, test = evaluation.trial.partition.train.corpus, evaluation.test.corpus
        known = dict(sorted(train.seen_mentions))
        found = [
            [m._replace(label=known[d.surface(m)]) for m in d.mentions if d.surface(m) in known]
            + [Mention(i, i + 1, "ORG") for i, word in enumerate(d.words) if word == "council"]
            for d in test
        ]
        return Scored(found, count_matches(test, found))

    dataset = data if isinstance(data, Dataset) else Dataset("corpus", data)
    learner = SimpleNamespace(
        name="memory", fingerprint="memory", version=None, needs=Needs(), notes=()
    )
    with TemporaryDirectory() as workspace:
        study = Study(
            datasets=[dataset],
            conditions=choose_conditions(dataset.corpus, splits, perturbations, options),
            learners={"en": [learner]},
            workspace=Path(workspace),
            repeats=repeats,
        )
        plan = announced_plan(study, None)
    scored = {each.key: score(each) for cell in plan.cells for each in cell.all_evaluations()}
    return {row.condition: row.to_json() for row in analyse(plan, Predictions(scored)).rows}


def surfaces(corpus):
    return [[d.surface(m), m.label] for d in corpus for m in d.mentions]


def random_corpus(seed, count):
    """Documents with all that any splitter needs."""
    random = Random(seed)
    vocabulary = [a + b for a in "bcdfghjklm" for b in ("ana", "ero", "ilu", "ost", "umb")]
    documents = []
    for number in range(count):
        words = ("the", *random.choices(vocabulary, k=random.randint(3, 25)))
        mentions = tuple(
            Mention(start, start + 1, random.choice("ABC"))
            for start in sorted(random.sample(range(len(words)), random.randint(0, 3)))
        )
        meta = {
            "source": f"source {number % 9}",
            "batch": number // 2,
            "date": f"2024-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
        }
        features = tuple(f"Class={word}" if random.random() < 0.2 else "" for word in words)
        lemmas = tuple(word + random.choice("abcdefghij") for word in words)
        attributes = {"MORPH": features, "LEMMA": lemmas}
        documents.append(Document(words, mentions, meta=meta, attributes=attributes))
    cut = count * 3 // 4
    return Corpus(documents, standard={"train": range(cut), "test": range(cut, count)})


WORDS = st.one_of(
    st.sampled_from(["#", "#x", '"', ",", "O", "B-PER", "1", "_", "=", "é", "🎈", "Tavi", "van"]),
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6),
)


@st.composite
def documents(draw, words=WORDS, labels=("PER", "LOC", "creative-work")):
    tokens = draw(st.lists(words, min_size=1, max_size=14))
    edges = [0, *sorted(draw(st.sets(st.integers(1, len(tokens))))), len(tokens)]
    spans = [(a, b) for a, b in zip(edges, edges[1:], strict=False) if a < b]  # noqa: RUF007
    mentions = [
        Mention(a, b, draw(st.sampled_from(labels))) for a, b in spans if draw(st.booleans())
    ]
    starts = {0, *(a for a, _ in spans if draw(st.booleans()))}
    spaces = draw(st.lists(st.booleans(), min_size=len(tokens), max_size=len(tokens)))
    meta = draw(
        st.dictionaries(st.sampled_from(["date", "id", "doc_id"]), st.sampled_from(["a", "b c"]))
    )
    return Document(tuple(tokens), tuple(mentions), tuple(sorted(starts)), bytes(spaces), meta)


@st.composite
def nested_documents(draw):
    """Mentions anywhere: nested, crossing, and with two labels on one span."""
    document = draw(documents(st.sampled_from(["Tavi", "Orlune", "Velmora", "of", "the", ","])))
    edges = st.lists(st.integers(0, len(document)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = draw(st.lists(st.tuples(edges, st.sampled_from(["PER", "LOC"])), max_size=6))
    return replace(document, mentions=in_order(Mention(*span, label) for span, label in spans))


def command(*arguments):
    return [sys.executable, "-m", "hardsplit", *map(str, arguments)]


def run(*arguments, code=0, **options):
    """Run the command line in a process of its own, and check its exit code."""
    done = subprocess.run(command(*arguments), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def rows_in(folder):
    rows = json.loads((folder / "results.json").read_text())["rows"]
    return {row["condition"]: row for row in rows}


def pending(cli, *arguments):
    """How many trials an audit would train."""
    return int(cli("audit", *arguments, "--dry-run").out.split()[-2])
