"""The sentences agree with the tables."""

import re
from types import SimpleNamespace

import pytest
from support import ROOT

from hardsplit import Results
from hardsplit.engine.results import LabelScores, StudyResults
from hardsplit.report.cause_tables import label_table
from hardsplit.report.summary import summarise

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
    return summarise(SimpleNamespace(rows=[row], change=None, improvement=None))[0]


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
    (summary,), rows = results.summary(), {row.condition: row for row in results.typed.rows}
    assert "Expect" not in summary
    assert "familiar text" not in summary
    assert summary.startswith(f"F is {100 * (rows.get('standard') or rows['random']).scores.f:.1f}")
    if found := re.search(r"On (\S+) the main cause.* (\S+) loses most", summary):
        table = label_table(rows[found[1]].breakdown).rows
        assert found[2] == max(table, key=lambda cells: float(cells[4]) - float(cells[3]))[0]
