import pytest
from support import ROOT

from hardsplit.engine.results import Drop, Row, StudyResults
from hardsplit.report.score_tables import gap_tables


def drop(f, control_f, verdict):
    size = control_f - f
    bounds = {"drop_low": size - 0.03, "drop_high": 1}
    return Drop(drop=size, **bounds, control_f=control_f, p_value=0.5, verdict=verdict)


def row(condition, *against_control, **more):
    place = {"dataset": "d", "config": "c", "condition": condition, "kind": "split"}
    return Row(**place, missing=False, details={}, versus_control=drop(*against_control), **more)


@pytest.mark.parametrize(
    ("standard", "condition", "verdict", "gap_verdict", "reading"),
    [
        ((0.80, 0.80), (0.70, 0.79), "harder", "harder", "real"),
        ((0.70, 0.80), (0.72, 0.80), "harder", "unclear", "real"),
        ((0.80, 0.80), (0.70, 0.71), "unclear", "harder", "less training data"),
        ((0.90, 0.80), (0.79, 0.79), "unclear", "harder", "easy standard split"),
        ((0.60, 0.80), (0.79, 0.80), "unclear", "easier", "reversed"),
        ((0.80, 0.80), (0.78, 0.78), "unclear", "unclear", "noise"),
        ((0.80, 0.80), (0.70, 0.79), "unclear", "harder", "undecided"),
        ((0.80, 0.80), (0.75, 0.80), "unclear", "unclear", "undecided"),
    ],
)
def test_a_gap_is_put_down_to_its_cause(standard, condition, verdict, gap_verdict, reading):
    gap = drop(condition[0], standard[0], gap_verdict)
    rows = [
        row("standard", *standard, "unclear"),
        row("length", *condition, verdict, versus_standard=gap),
    ]
    (table,) = gap_tables(rows)
    assert [(cells[0], cells[-1]) for cells in table.rows] == [("length", reading)]


def test_the_parts_add_up_to_the_gap_on_real_results():
    rows = StudyResults.read(ROOT / "metrics" / "reference" / "conll2003-audit").rows
    scores = {row.condition: 100 * row.scores.f for row in rows}
    (table,) = gap_tables(rows)
    assert len(table.rows) == len(rows) - 1
    for condition, gap, _, *parts, _ in table.rows:
        assert float(gap) == pytest.approx(scores["standard"] - scores[condition], abs=0.06)
        assert sum(map(float, parts)) == pytest.approx(float(gap), abs=0.21)


def test_there_is_no_table_without_a_standard_split():
    assert not list(gap_tables([row("random", 0.8, 0.8, "unclear")]))
