"""`forecast` and `select`, as a user runs them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import spacy
from support import DEMO, QUICK, ROOT, data_file, demo, invented_word, rows_in

import hardsplit
from hardsplit.core.corpus import Corpus
from hardsplit.forecasting.assessor import assess
from hardsplit.forecasting.estimation import Expected, fitted_calibration
from hardsplit.forecasting.evidence import gather
from hardsplit.formats import write_corpus

MODEL = "--train", "train.conll", "--config", "crf"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The earlier documents to train on, the later ones as the target, and the trained model."""
    folder = tmp_path_factory.mktemp("forecast")
    write_corpus(demo().select(range(130)), folder / "train.conll")
    write_corpus(later(), folder / "gold.jsonl")
    records = [{"text": d.text(), **d.fields()} for d in later()]
    write_lines(folder / "new.jsonl", records)
    hardsplit.forecast(
        folder / "new.jsonl", train=folder / "train.conll", config="crf", output=folder / "out"
    )
    return folder


@pytest.fixture(autouse=True)
def folder(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "copy"))


def later():
    return demo().select(range(130, len(demo())))


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def forecast_in(folder="out"):
    return rows_in(Path(folder))["forecast"]["forecast"]


def true_f(gold="gold.jsonl"):
    return hardsplit.score(gold, "out/predictions.spacy")["f"]


def label(records, keep=lambda mention: True):
    """What a tool exports once the sentences have the demo's own mentions."""
    documents = {document.fields()["id"]: document for document in later()}
    for record in records:
        document = documents[record["id"]]
        first, offsets = document.text().index(record["text"]), document.offsets()
        spans = [
            [start, start + len(document.text(m.start, m.end).strip()), m.label]
            for m in filter(keep, document.mentions)
            if 0 <= (start := offsets[m.start] - first) < len(record["text"])
        ]
        yield {"text": record["text"], "label": spans}


def test_the_range_holds_the_true_score_and_the_parts_are_given(cli):
    printed = cli("forecast", "new.jsonl", *MODEL, "--by", "genre", "-o", "out").out
    found = forecast_in()
    overall = found["overall"]
    assert overall["f_low"] < true_f() < overall["f_high"] < overall["f_low"] + 0.25
    assert overall["f"] == pytest.approx(true_f(), abs=0.06)
    assert sum(own["predictions"] for own in found["labels"].values()) == overall["predictions"]
    assert found["by"]["genre"].keys() == {d.fields()["genre"] for d in later()}
    assert len(found["periods"]) > 1
    assert f"{100 * overall['f']:.1f}" in printed
    assert "guidelines" in printed
    page = Path("out/report.html").read_text()
    cli("report", "out")
    assert Path("out/report.html").read_text() == page


def test_the_targets_labels_are_never_read(cli):
    cli("forecast", "gold.jsonl", *MODEL, "-o", "out")
    with_labels = forecast_in()["overall"]
    write_corpus(Corpus([replace(d, mentions=()) for d in later()]), Path("bare.jsonl"))
    cli("forecast", "bare.jsonl", *MODEL, "-o", "out")
    assert forecast_in()["overall"] == with_labels


def test_the_likeliest_errors_are_mostly_errors():
    gold = {(d.surface(m), m.label) for d in later() for m in d.mentions}
    found = json.loads(Path("out/examples.json").read_text())
    wrong = [each for each in found if each["kind"] == "likely wrong"][:20]
    assert len(wrong) == 20
    named = [(each["text"][a:b], label) for each in wrong for a, b, label in each["predicted"]]
    share = sum(each not in gold for each in named) / len(named)
    assert share > 1.5 * (1 - forecast_in()["overall"]["precision"])


def test_a_trained_model_needs_no_training_set_but_gets_a_wider_range():
    (model,) = Path("out/training").glob("*/model-best")
    write_corpus(later().select(range(40)), Path("test.conll"))
    write_corpus(later().select(range(40, len(later()))), Path("rest.conll"))
    given = {"model": spacy.load(model), "test": "test.conll"}
    ranges = [
        hardsplit.forecast("rest.conll", **given, train=train).rows[0]
        for train in ("train.conll", None)
    ]
    assert [row["forecast"]["knows_train"] for row in ranges] == [True, False]
    assert 0 < ranges[0]["f_high"] - ranges[0]["f_low"] < ranges[1]["f_high"] - ranges[1]["f_low"]


def nonsense():
    random = Random(0)
    return [" ".join(invented_word(random).lower() for _ in range(12)) for _ in range(60)]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["Mara Whitlock went to Orrance."], "too small"),
        (
            ["Der Rat hat sich mit Mara Whitlock über die Fähre nach Orrance nicht geeinigt."] * 40,
            "another language",
        ),
        (nonsense(), "another language"),
        (["It was not what they had asked for, and nobody said so."] * 80, "almost no predictions"),
    ],
)
def test_it_says_when_it_cannot_know_and_a_monitor_does_not_pass(cli, lines, reason):
    Path("odd.txt").write_text("\n".join(lines))
    printed = cli("forecast", "odd.txt", *MODEL, "--fail-under", 0.01, "-o", "out", code=3)
    assert reason in printed.out
    assert rows_in(Path("out"))["forecast"]["f"] is None


def test_fail_under_is_a_monitor(cli):
    cli("forecast", "new.jsonl", *MODEL, "--fail-under", 0.2, "-o", "out")
    cli("forecast", "new.jsonl", *MODEL, "--fail-under", 0.99, "-o", "out", code=3)


@pytest.mark.parametrize("dropped", [None, "ORG"])
def test_selected_sentences_correct_the_forecast_also_under_other_guidelines(cli, dropped):
    before = forecast_in()["overall"]
    cli("select", "new.jsonl", *MODEL, "--purpose", "estimate", "--tokens", 2000, "-o", "out")
    records = [*map(json.loads, Path("out/to-label.jsonl").read_text().splitlines())]
    assert all(record.keys() == {"id", "text", "meta"} for record in records)
    write_lines("export.jsonl", label(records[5:], lambda mention: mention.label != dropped))
    printed = cli("forecast", "new.jsonl", *MODEL, "--labelled", "export.jsonl", "-o", "out")
    assert f"{len(records) - 5} of the {len(records)} selected" in printed.err
    kept = [
        replace(d, mentions=tuple(m for m in d.mentions if m.label != dropped)) for d in later()
    ]
    write_corpus(Corpus(kept), Path("guidelines.jsonl"))
    after, true = forecast_in()["overall"], true_f("guidelines.jsonl")
    assert after["f_low"] < true < after["f_high"]
    assert (before["f_low"] < true) == (dropped is None)


def test_labels_for_the_whole_target_give_the_true_score(cli):
    cli("forecast", "new.jsonl", *MODEL, "--labelled", "gold.jsonl", "-o", "out")
    overall = forecast_in()["overall"]
    assert [overall[key] for key in ("f_low", "f", "f_high")] == pytest.approx([true_f()] * 3)


def test_sentences_selected_for_training_give_no_estimate(cli):
    given = {"train": "train.conll", "config": "crf", "output": "out"}
    records = hardsplit.select("new.jsonl", purpose="training", tokens=500, **given)
    tokenizer = spacy.blank("en").tokenizer
    assert 480 <= sum(len(tokenizer(record["text"])) for record in records) <= 500
    write_lines("export.jsonl", label(records))
    with pytest.raises(hardsplit.HardsplitError, match="selected for training"):
        hardsplit.forecast("new.jsonl", labelled="export.jsonl", **given)


def test_an_audit_puts_the_forecast_first(cli):
    target = ROOT / "assets" / "demo" / "target.jsonl"
    splits = "--splits", "standard,entity-disjoint"
    cli("audit", DEMO, "--config", "crf", *QUICK[2:], *splits, "--target", target, "-o", "audit")
    assert forecast_in("audit")["nearest_split"] in ("standard", "entity-disjoint")
    scores = [each for each in hardsplit.Results.load("audit").summary() if "F " in each]
    assert scores[0].startswith("The forecast")


def test_from_news_to_wikipedia_the_forecast_sees_most_of_the_fall():
    target = data_file("wikigold/wikigold.conll.txt")
    train = data_file("conll2003/conll2003-valid.iob")
    hardsplit.forecast(target, train=train, config="crf", output="out")
    found = forecast_in()
    assert found["tested_f"] - true_f(target) > 0.2
    assert found["overall"]["f"] == pytest.approx(true_f(target), abs=0.05)


def test_a_model_with_confidences_gets_a_range_from_no_correction_to_all_of_it():
    train, test, target = (demo().select(range(a, a + 60)) for a in (0, 60, 120))
    found = [d.mentions[1:] for d in (*test, *target)]
    plain = assess(gather(train, test, target, found))
    in_target = plain.in_target[plain.evidence.predicted[:, 0]]
    plain = replace(plain, right_log_odds=plain.right_log_odds - 4 * in_target)
    constants = fitted_calibration(knows_train=True)
    none, whole, unsure = (
        Expected.on(assessment, plain.in_target, replace(constants, caution=caution)).range("f")
        for assessment, caution in [
            (plain, 0),
            (plain, 2),
            (replace(plain, has_confidences=True), 2),
        ]
    )
    assert whole.value < unsure.value < none.value
    assert unsure.low < whole.value < none.value < unsure.high
