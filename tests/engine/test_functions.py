import json
from pathlib import Path

import pytest
from support import DEMO, QUICK, marked, rows_in

import hardsplit
from hardsplit import Corpus, HardsplitError
from hardsplit.formats import write_corpus

MODEL = """
import os, re
from pathlib import Path

def find(texts):
    if any(os.environ.get("STOP_AT", "?") in text for text in texts):
        raise KeyboardInterrupt
    with open("calls.txt", "a") as calls:
        calls.write("." * len(texts))
    print("working")
    names = "|".join(Path("names" + ".txt").read_text().split())
    return [[(*m.span(), "PER") for m in re.finditer(names, text)] for text in texts]
"""
LEARNER = """
import re

def learn(train, dev, seed):
    labels = {e.text: e.label_ for doc in train for e in doc.ents}
    pattern = re.compile("|".join(map(re.escape, sorted(labels, key=len, reverse=True))))
    return lambda texts: [[(*m.span(), labels[m[0]]) for m in pattern.finditer(t)] for t in texts]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sentences = [marked(f"on day {n} , [Tavi|PER] met [Orlune|PER]") for n in range(100)]
    write_corpus(Corpus(sentences), Path("test.conll"))
    Path("model.py").write_text(MODEL)
    Path("names.txt").write_text("Tavi")
    monkeypatch.setattr("hardsplit.learners.function_cache.user_cache_path", tmp_path.joinpath)


def recall(model):
    return hardsplit.stress(model, "test.conll", perturbations=[]).rows[0]["recall"]


def calls():
    return len(Path("calls.txt").read_text())


def test_an_interrupted_run_goes_on_and_a_changed_model_starts_again(monkeypatch):
    monkeypatch.setenv("STOP_AT", "day 70 ")
    with pytest.raises(KeyboardInterrupt):
        recall("model.py:find")
    assert 0 < calls() <= 70
    monkeypatch.delenv("STOP_AT")
    assert (recall("model.py:find"), calls()) == (0.5, 100)
    assert (recall("model.py:find"), calls()) == (0.5, 100)
    Path("names.txt").write_text("Tavi Orlune")
    assert (recall("model.py:find"), calls()) == (1, 200)
    Path("model.py").write_text(MODEL.replace("m.span()", "(0, 2)"))
    assert (recall("model.py:find"), calls()) == (0, 300)
    monkeypatch.setenv("STOP_AT", "another value")
    assert (recall("model.py:find"), calls()) == (0, 400)


def test_a_function_that_calls_another_program_is_asked_again_also_after_a_failed_gate(cli):
    Path("model.py").write_text(MODEL.replace('print("working")', 'os.system("true")'))
    gate = "--perturbations", "none", "--fail-under", 0.9, "-o", "out"
    cli("stress", "model.py:find", "test.conll", *gate, code=3)
    assert (recall("model.py:find"), recall("model.py:find"), calls()) == (0.5, 0.5, 300)


def test_a_callable_goes_on_only_after_an_interruption():
    asked = []

    def model(texts):
        if len(asked) == 8:
            asked.append("stop")
            raise KeyboardInterrupt
        asked.extend(texts)
        return [[(len(text) - 6, len(text), "PER", 0.9)] for text in texts]

    with pytest.raises(KeyboardInterrupt):
        recall(model)
    assert (recall(model), len(asked)) == (0.5, 101)
    assert (recall(model), len(asked)) == (0.5, 201)


@pytest.mark.parametrize(("first", "last", "right"), [(6, 0, 1), (7, 0, 1), (5, 0, 0), (6, 1, 0)])
def test_a_span_inside_a_token_is_an_error(first, last, right):
    def model(texts):
        return [[(len(text) - first, len(text) - last, "PER")] for text in texts]

    counts = hardsplit.stress(model, "test.conll", perturbations=[]).rows[0]["labels"]["PER"]
    assert (counts["tp"], counts["fp"]) == (100 * right, 100 * (1 - right))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: None, "returned None"),
        (lambda: [{"start": 0, "end": 2, "label": "PER"}], "returned {'start'"),
        (lambda: [("PER", 0, 2)], r"returned \('PER'"),
        (lambda: [(0, 999, "PER")], "not within"),
    ],
)
def test_a_faulty_function_is_told_which_document(answer, cause):
    with pytest.raises(
        HardsplitError, match=rf'test.conll:\d+: on the document "on day 42 .*{cause}'
    ):
        recall(lambda texts: [answer() if "day 42 " in text else [] for text in texts])


def test_too_few_results_are_refused():
    with pytest.raises(HardsplitError, match="7 results for a batch of 8"):
        recall(lambda texts: [[] for _ in texts[1:]])


def test_compare_takes_a_function_and_keeps_its_prints_out_of_the_json(cli):
    found = json.loads(cli("compare", "test.conll", "test.conll", "model.py:find", "--json").out)
    assert (found["new"], found["broken"]) == (pytest.approx(2 / 3), 100)
    assert (
        "Did you mean 'find'" in cli("stress", "model.py:fnd", "test.conll", "-o", "o", code=2).err
    )


def test_a_function_learns_as_the_shipped_lookup_does(cli):
    Path("learner.py").write_text(LEARNER)
    arguments = DEMO, "--config", "learner.py:learn", *QUICK, "--by", "genre", "-o", "out"
    cli("audit", *arguments)
    row = rows_in(Path("out"))["standard"]
    parts = hardsplit.split(hardsplit.read(DEMO), "standard")
    names = {}
    exec(LEARNER, names)
    model = names["learn"](parts.train, [], 0)
    assert row["f"] == hardsplit.stress(model, parts.test, perturbations=[]).rows[0]["f"] > 0.1
    assert sum(own["documents"] for own in row["by"]["genre"].values()) == len(parts.test)
    assert "1 cached" in cli("audit", *arguments, "--dry-run").out
