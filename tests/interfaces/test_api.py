import inspect
import json
import sys

import numpy as np
import pytest
import spacy
from spacy.util import load_config_from_str, registry
from support import DEMO

import hardsplit


@pytest.fixture(scope="module")
def docs():
    return hardsplit.read(DEMO)


def test_split_gives_back_the_very_same_docs(docs):
    docs[0].user_data["handle"] = sys.stdout
    parts = hardsplit.split(iter(docs), "date", test_size=0.3)
    del docs[0].user_data["handle"]
    assert sorted(map(id, parts.train + parts.dev + parts.test)) == sorted(map(id, docs))
    assert min(doc.user_data["date"] for doc in parts.test) == parts.details["test_from"]
    assert len(hardsplit.folds(docs, k=3)) == 3
    with pytest.raises(hardsplit.HardsplitError, match=r"folds\(\)"):
        hardsplit.split(docs, "kfold")


def test_divergence_can_use_the_docs_vectors():
    nlp = spacy.blank("en")
    for word, vector in {"near": [1, 0], "close": [1, 0.1], "far": [0, 9]}.items():
        nlp.vocab.set_vector(word, np.array(vector, "f"))
    own = list(nlp.pipe(["near", "close"] * 20 + ["far"] * 10))
    assert {doc.text for doc in hardsplit.split(own, "divergence", features="vectors").test} == {
        "far"
    }


def test_verbs_agree_on_docs_and_files(docs, tmp_path):
    hardsplit.write(docs, tmp_path / "demo.jsonl")
    ours, theirs = (hardsplit.inspect(s, limit=0) for s in (docs, tmp_path / "demo.jsonl"))
    assert ours | {"formats": {}} == theirs | {"formats": {}}
    assert hardsplit.score(docs, tmp_path / "demo.jsonl")["f"] == 1


def test_audit_gives_records_and_compares_configs(docs):
    results = hardsplit.audit(
        docs, config=["crf", "lookup"], splits=["random"], perturbations=[], repeats=2
    )
    records = results.to_records()
    assert [record["config"] for record in records] == ["crf", "lookup"]
    assert not any(isinstance(value, list | dict) for value in records[0].values())
    (pair,) = results.comparisons
    (condition,) = pair["conditions"]
    assert condition["difference"] == pytest.approx(records[0]["f"] - records[1]["f"])
    assert (pair["random_splits"], pair["wins"][1], pair["ranking_holds"]) == (4, 0, True)
    assert "crf minus lookup" in results._repr_html_()


def test_spacys_reader_gives_a_named_split(docs):
    block = f'[corpus]\n@readers = "hardsplit.split_reader.v1"\nfiles = {json.dumps([str(DEMO)])}\n'
    config = load_config_from_str(
        block + 'method = "length"\npart = "test"\noptions = {"threshold": 150}'
    )
    examples = list(registry.resolve(config)["corpus"](spacy.blank("en")))
    assert [e.reference.text for e in examples] == [doc.text for doc in docs if len(doc) >= 150]
    assert not any(example.predicted.ents for example in examples)


@pytest.mark.parametrize("name", hardsplit.__all__)
def test_every_public_name_documents_its_parameters(name):
    public = getattr(hardsplit, name)
    members = [getattr(public, key) for key in vars(public) if not key.startswith("_")]
    is_registry = name in ("splitter", "perturbation")
    methods = filter(callable, members) if inspect.isclass(public) else ()
    for each in [public.__call__] if is_registry else [public, *methods]:
        assert inspect.getdoc(each)
        if each is not hardsplit.PerturbedDocs:  # a list, which only `perturb` makes
            for parameter in inspect.signature(each).parameters.keys() - {"self"}:
                assert f":param {parameter}:" in inspect.getdoc(each), each
