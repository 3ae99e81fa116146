"""What `inspect` lists, and where it says that each finding is."""

import json
import runpy
from random import Random

import pytest
from support import ROOT, demo

import hardsplit
from hardsplit.diagnostics.checks import leak_notes
from hardsplit.diagnostics.label_errors import cross_validate, rank_corrections
from hardsplit.diagnostics.sentences import sentences_of
from hardsplit.formats import read_input, write_corpus

TRAIN = (
    "-DOCSTART- O\n\nTavi B-PER\nleft O\n\nQuillco B-ORG\n<b>won O\n\n"
    "-DOCSTART- O\n\nTavi B-PER\nsang O\n\nAsk O\nTavi O\n\nTavi B-ORG\nInc I-ORG\n"
)
TEST = "Rain O\n\nQuillco B-LOC\n<b>won O\n"


@pytest.fixture
def parts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.conll").write_text(TRAIN)
    (tmp_path / "test.conll").write_text(TEST)
    return "--train", "train.conll", "--test", "test.conll"


def test_findings_have_their_file_and_line(cli, parts):
    found = json.loads(cli("inspect", *parts, "--json").out)
    places = [
        {"where": "train.conll:6", "part": "train", "text": "[Quillco|ORG] <b>won"},
        {"where": "test.conll:3", "part": "test", "text": "[Quillco|LOC] <b>won"},
    ]
    assert found["shared_sentences"] == [{"count": 2, "places": places}]
    assert found["conflicting_sentences"] == found["shared_sentences"]
    (name,) = found["missed_names"]
    assert (name["name"], name["label"], name["labelled"]) == ("Tavi", "PER", 2)
    assert [place["where"] for place in name["places"]] == ["train.conll:14"]
    assert found["formats"] == {"train.conll": "columns", "test.conll": "columns"}
    assert "needs 30 mentions" in found["not_ranked"]


def test_the_terminal_and_the_page_show_them_as_text(cli, parts, tmp_path):
    printed = cli("inspect", *parts, "-o", "out").out
    page = (tmp_path / "out" / "inspect.html").read_text()
    for shown in ("train.conll as columns", "train.conll:14", "test.conll:3"):
        assert shown in printed
        assert shown in page
    assert "&lt;b&gt;won" in page
    assert "<b>" not in page


@pytest.mark.usefixtures("parts")
def test_an_audit_gets_the_leaks_in_sentences():
    assert leak_notes(read_input(None, "train.conll", None, "test.conll")) == [
        "1 of 2 test sentences also stand in train, with 1 of the 1 test mentions.",
        "1 sentence is labelled in more than one way. hardsplit inspect lists them.",
    ]
    assert leak_notes(read_input(["train.conll"], None, None, None)) == []


def test_most_planted_errors_are_ranked_near_the_top():
    plant = runpy.run_path(str(ROOT / "scripts" / "benchmark_label_errors.py"))["plant"]
    sentences, errors = plant(sentences_of(demo()), demo().labels, Random(0))
    ranked = rank_corrections(sentences, cross_validate(sentences))
    top = {each.sentence for each in ranked[: len(sentences) // 20]}
    assert sum(index in top for index, _ in errors) > 0.7 * len(errors)


def test_a_dropped_mention_is_listed_with_its_correction(tmp_path):
    write_corpus(demo().select(range(60)), path := tmp_path / "corpus.iob")
    lines = path.read_text().splitlines()
    number = lines.index("Whitlock\tB-PER")
    lines[number] = "Whitlock\tO"
    path.write_text("\n".join(lines))
    start = max(n for n in range(number) if not lines[n]) + 2
    found = hardsplit.inspect(path, limit=10)["label_errors"]
    assert (f"{path}:{start}", "add [Whitlock|PER]") in [
        (e["where"], e["suggestion"]) for e in found
    ]
    assert hardsplit.inspect(path, rank=False)["label_errors"] == []
