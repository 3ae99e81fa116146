"""Test why some of the blog's figures differ from ours, by doing what its code does.

Run it in the project after the blog-* studies. It adds probes.csv to their folders in metrics/.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

import hardsplit
from hardsplit.engine.study_file import read_study_file
from hardsplit.learners.spacy_model import load_pipeline
from hardsplit.perturbations.switching.person_pools import country_pool
from hardsplit.report.markup import csv_text

PARTIAL_DATASET = "wikineural-en-val-test"
DATASETS = ("conll2003", "wnut17", PARTIAL_DATASET)
RATES = {"precision": "ents_p", "recall": "ents_r", "f": "ents_f"}

Probe = tuple[str, str, dict[str, Any]]  # the blog's condition, what was tried, and the scores


def scoring_probes(trial: Path, test: list[Doc]) -> Iterator[Probe]:
    """The standard split's model, scored in other ways."""
    meta = json.loads((trial / "model-best" / "meta.json").read_bytes())
    yield "standard", "scored on dev", _rates(meta["performance"])
    has_per = any(mention.label_ == "PER" for doc in test for mention in doc.ents)
    switched = hardsplit.perturb(test, "entity-switch", coherent=False) if has_per else test
    probes = [
        ("tokenised again", switched, "outside"),
        ("that, with O unmarked", switched, "missing"),
    ]
    if has_per:
        probes.append(("that, with the commonest names", _with_commonest_names(test), "missing"))
    with load_pipeline(trial / "model-best") as nlp:
        for probe, docs, others in probes:
            examples = [_tokenised_again(nlp, doc, others) for doc in docs]
            yield "entity-switch", probe, _rates(nlp.evaluate(examples))


def _with_commonest_names(docs: list[Doc]) -> list[Doc]:
    """The blog draws from about 20 given names a country, and hardsplit from 600."""
    pools = [country_pool(origin, "LATIN") for origin in ("ID", "PH")]
    names = [name for pool in pools for name in (*pool.male[:10], *pool.female[:10])]
    with TemporaryDirectory() as folder:
        file = Path(folder, "names.txt")
        file.write_text("\n".join(names), encoding="utf-8")
        return hardsplit.perturb(docs, "entity-switch", coherent=False, lists=[f"PER:{file}"])


def _rates(scores: dict[str, Any]) -> dict[str, Any]:
    return {"config": "blog"} | {name: scores[key] for name, key in RATES.items()}


def _tokenised_again(nlp: Language, doc: Doc, others: Any) -> Example:
    """vs-split marks only the mentions, and spaCy ignores predictions on unmarked tokens."""
    gold = nlp.make_doc(doc.text)
    spans = [gold.char_span(m.start_char, m.end_char, m.label_) for m in doc.ents]
    gold.set_ents([span for span in spans if span], default=others)
    return Example(nlp.make_doc(doc.text), gold)


def training_probes(rest: list[Doc], test: list[Doc], threshold: int | None) -> Iterator[Probe]:
    """The blog's script gets its features by running a whole pipeline, NER included."""
    pooled = rest + test
    with load_pipeline("en_core_web_lg") as nlp:
        nlp.select_pipes(disable=["parser", "lemmatizer"])
        piped = list(nlp.pipe(Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in pooled))
    own_labels = {mention.label_ for doc in pooled for mention in doc.ents}
    for doc in piped:  # or PERSON would be read as another spelling of person
        doc.ents = [
            m if m.label_ in own_labels else Span(doc, m.start, m.end, f"added-{m.label_}")
            for m in doc.ents
        ]
    counts = np.array([[_count(doc, name) for name in ("Number", "Person")] for doc in piped])
    last = counts[len(rest) :]
    yield "morph", "vs-split's rule", _train(pooled, _top_fifth(counts))
    yield "morph", "that, with the pipeline's mentions", _train(piped, _top_fifth(counts))
    yield "morph", "that rule on the test file alone", _train(test, _top_fifth(last))
    if threshold:
        is_long = np.array([len(doc) >= threshold for doc in pooled])
        yield "length", "with the pipeline's mentions", _train(piped, is_long)
        yield "length", "on the test file alone", _train(test, is_long[len(rest) :])


def size_probes(rest: list[Doc], test: list[Doc]) -> Iterator[Probe]:
    """How the standard split's score grows with its training text."""
    order = np.random.default_rng(0).permutation(len(rest))
    for name, parts in (("an eighth", 8), ("a quarter", 4), ("half", 2), ("all", 1)):
        docs = [rest[index] for index in sorted(order[::parts])] + test
        in_test = np.arange(len(docs)) >= len(docs) - len(test)
        yield "standard", f"on {name} of the training text", _train(docs, in_test)


def _count(doc: Doc, feature: str) -> int:
    return sum(bool(token.morph.get(feature)) for token in doc)


def _top_fifth(counts: Any) -> Any:
    return (counts >= np.percentile(counts, 80, axis=0)).all(axis=1)


def _train(docs: list[Doc], in_test: Any) -> dict[str, Any]:
    (row,) = hardsplit.audit(
        train=[docs[index] for index in np.flatnonzero(~in_test)],
        test=[docs[index] for index in np.flatnonzero(in_test)],
        config="vectors",
        splits=["standard"],
        perturbations=[],
        options={"dev_tail": 0.2, "auto_groups": False},
        repeats=1,
        controls=False,
    ).rows
    return {key: row[key] for key in ("config", *RATES)}


def probe(dataset: str) -> Iterator[dict[str, Any]]:
    files = read_study_file(f"blog-{dataset}").datasets[dataset]
    rest, test = hardsplit.read(files.train + files.dev), hardsplit.read(files.test)
    rows = {r["condition"]: r for r in hardsplit.Results.load(f"metrics/blog-{dataset}").rows}
    trial = Path("training", rows["standard"]["runs"][0]["trial"])
    length = rows["length"]
    is_far = not length["missing"] and abs(length["f"] - length["published"]["f"]) > 0.03
    trainings = training_probes(rest, test, length["details"]["threshold"] if is_far else None)
    sizes = size_probes(rest, test) if dataset == PARTIAL_DATASET else ()
    for condition, name, scores in (*sizes, *scoring_probes(trial, test), *trainings):
        yield {"dataset": dataset, "condition": condition, "probe": name} | scores


if __name__ == "__main__":
    for dataset in sys.argv[1:] or DATASETS:
        table = csv_text(list(probe(dataset)))
        Path(f"metrics/blog-{dataset}/probes.csv").write_text(table, encoding="utf-8")
        print(table)
