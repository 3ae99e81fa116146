"""The sentences agree with the tables."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, demo

import hardsplit
from hardsplit import Corpus, Results
from hardsplit.diagnostics.checks import leak_notes
from hardsplit.engine.results import LabelScores, StudyResults
from hardsplit.report.cause_tables import label_table
from hardsplit.report.causes import cause_sentences
from hardsplit.report.conditions import explain
from hardsplit.report.origins import origin_sentences, origin_tables
from hardsplit.report.score_tables import drop_tables
from hardsplit.report.trust import has_faults
from hardsplit.splitters.description import leak_note

STORED = [*sorted(ROOT.glob("tests/stored/*")), *sorted(ROOT.glob("metrics/reference/*"))]


@pytest.fixture
def worst():
    """A row that is harder than its control, whose scores a test can replace."""
    return StudyResults.read(ROOT / "tests" / "stored" / "a0fdd21").rows[1]


def rescored(row, **labels):
    counts = {}
    for label, (tp, fp, fn) in labels.items():
        rates = {"precision": tp / max(1, tp + fp), "recall": tp / (tp + fn)}
        f = 2 * tp / (2 * tp + fp + fn)
        counts[label] = LabelScores(**rates, f=f, tp=tp, fp=fp, fn=fn, control_f=0.99)
    tp, fp, fn = map(sum, zip(*labels.values(), strict=True))
    row.breakdown.labels = counts
    row.scores.precision, row.scores.recall = tp / max(1, tp + fp), tp / (tp + fn)
    row.scores.f = 2 * tp / (2 * tp + fp + fn)
    return " ".join(cause_sentences(row))


def test_a_model_that_predicts_nothing_has_no_false_mentions(worst):
    worst.control.recall = 0.3
    summary = rescored(worst, PER=(0, 0, 50), LOC=(0, 0, 50))
    assert "predicts no mentions at all" in summary
    assert "false mentions" not in summary + rescored(worst, PER=(0, 1, 50), LOC=(0, 0, 50))


def test_false_mentions_are_named_where_they_cost_most(worst):
    assert "cause is false mentions" in rescored(worst, PER=(48, 60, 2), LOC=(48, 60, 2))


def test_the_label_that_loses_most_is_not_just_the_commonest(worst):
    summary = rescored(worst, PER=(800, 0, 200), LOC=(5, 0, 15))
    assert "LOC loses most: its F falls from 99.0 to 40.0" in summary


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
def test_the_summary_of_stored_results_agrees_with_their_tables(folder):
    results = Results.load(folder)
    summary, rows = " ".join(results.summary()), {r.condition: r for r in results.typed.rows}
    assert f"F is {100 * (rows.get('standard') or rows['random']).scores.f:.1f} on" in summary
    (drops,) = drop_tables(results.typed.rows)
    real = {(cells[0], cells[4]) for cells in drops.rows if cells[-1] == "harder"}
    listed = "".join(re.findall(r"Real drops, in points of F: (.*?\))\.", summary))
    assert set(re.findall(r"(\S+) \(([\d.]+)\)", listed)) == real
    found = re.search(r"On (\S+) the main cause.* (\S+) loses most", summary)
    if found:
        table = label_table(rows[found[1]].breakdown).rows
        assert found[2] == table[0][0] == max(table, key=lambda cells: float(cells[5]))[0]


def test_countries_have_names_and_the_sentence_follows_their_verdicts():
    row = StudyResults.read(ROOT / "metrics" / "reference" / "stress-en_core_web_sm").rows[1]
    first, second, *_ = [origin for origin in row.origins if not origin.home]
    row.origins = [first, second, *(origin for origin in row.origins if origin.home)]
    first.origin, second.origin = "VN", "PH"
    first.switched.versus_home.verdict, first.switched.versus_home.drop = "harder", 0.123
    second.switched.versus_home.verdict = "unclear"
    assert list(origin_sentences(row)) == [
        "Against new names from the United States, F on PER is clearly lower with names from "
        "Vietnam (12.3).",
        "The difference is unclear for the Philippines.",
    ]
    (table,) = origin_tables([row])
    verdicts = {cells[0]: cells[-1] for cells in table.rows}
    assert verdicts == {"Vietnam": "harder", "Philippines": "unclear", "United States": "baseline"}
    first.switched.versus_home.verdict, first.switched.versus_home.drop = "easier", -0.05
    assert "clearly higher with names from Vietnam (5.0)" in next(origin_sentences(row))


def test_a_leak_leads_the_findings():
    results = Results.load(ROOT / "metrics" / "reference" / "controlled-wikineural-en-val-test")
    assert results.summary()[0].startswith("standard leaks: 14 of its")


def test_the_notes_of_a_leak_are_recognised_and_greetings_are_no_fault():
    notes = leak_notes(demo())
    assert "with 0 of" in notes[0]
    assert not has_faults(notes)
    leaky = Corpus([demo()[number] for number in (*range(50), *range(40, 60))])
    leaky = replace(leaky, standard={"train": np.arange(50), "test": np.arange(50, 70)})
    assert has_faults(leak_notes(leaky))
    assert has_faults([leak_note("standard", 1, 10)])


def test_every_method_is_explained_and_a_users_own_is_not(worst):
    methods = Path(hardsplit.__file__).parent.glob("*/methods/*.py")
    text = "".join(path.read_text() for path in methods)
    names = re.findall(r'@(?:splitter|perturbation)\("(.+?)"', text)
    assert len(names) > 15
    for name in [*names, "questions"]:
        worst.details["method"] = name
        assert bool(explain(worst)) == (name != "questions")
