"""The next steps are commands that work, and their figures are measured ones."""

import shlex
import shutil
from pathlib import Path

import pytest
import typer
from support import ROOT, demo

from hardsplit.cli import app
from hardsplit.engine.results import MeasuredGains, StudyResults
from hardsplit.formats import write_corpus
from hardsplit.report import advice
from hardsplit.report.commands import SWITCHES


def steps_after(command, study="conll2003"):
    results = StudyResults.read(ROOT / "metrics" / "reference" / study)
    results.signature.command = command
    return advice.next_steps(results)


def commands_after(command, study="conll2003"):
    return [each for step in steps_after(command, study) for each in step.commands]


def test_commands_keep_the_inputs_and_never_replace_the_results():
    command = "hardsplit audit --no-controls 'my a.conll' b.conll --lang=de --config crf,cnn -oout"
    assert commands_after(command)[:2] == [
        "hardsplit forecast NEW_TEXT --train 'my a.conll' --train b.conll --config crf --lang de "
        "-o out/forecast",
        "hardsplit improve 'my a.conll' b.conll --config crf --target NEW_TEXT --lang de "
        "-o out/improved",
    ]


def test_a_finished_model_or_a_function_is_not_sent_to_improve():
    stress = "hardsplit stress my-model test.conll --label-map GPE=LOC -o out"
    commands = commands_after(stress, "stress-en_core_web_sm")
    assert "--model my-model --test test.conll --label-map GPE=LOC" in commands[0]
    commands += commands_after("hardsplit audit a.conll --config mine.py:train -o out")
    assert not any(" improve " in command for command in commands)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (None, "--train CORPUS --config cnn"),
        ("spacy project run all . --vars.corpus my.jsonl", "--train my.jsonl --config cnn"),
    ],
)
def test_what_a_run_did_not_record_is_a_placeholder(command, expected):
    assert expected in commands_after(command)[0]


def test_the_options_without_a_value_are_all_known():
    verbs = typer.main.get_command(app).commands
    options = [
        option
        for verb in ("audit", "stress", "forecast", "improve", "compare")
        for option in verbs[verb].params
        if getattr(option, "is_flag", False)
    ]
    assert {name for option in options for name in option.opts + option.secondary_opts} == SWITCHES


def test_gains_are_the_benchmarks_and_are_left_out_until_it_has_run(monkeypatch):
    gains = MeasuredGains(shifts=7, mean=0.021, least=-0.004, most=0.055, labelled_mean=0.093)
    monkeypatch.setattr(advice, "benchmark_gains", lambda: gains)
    text = " ".join(step.text for step in steps_after(None))
    assert all(figure in text for figure in ("+2.1", "-0.4", "+5.5", "+9.3"))
    assert text.count("no promise for this corpus") == 2
    gains.shifts = 0
    assert not any("benchmark" in step.text for step in steps_after(None))


def test_the_commands_of_an_audit_and_of_its_forecast_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(demo().select(range(0, 180, 2)), Path("my corpus.conll"))
    write_corpus(demo().select(range(190, 212)), Path("new.jsonl"))
    quick = "--splits", "random", "--perturbations", "none", "--repeats", 1, "--no-controls"
    printed = cli(
        "audit", "my corpus.conll", "--config", "lookup", *quick, "--jobs", 1, "-o", "out"
    )
    assert "\n    hardsplit forecast NEW_TEXT --train 'my corpus.conll'" in printed.out
    before = Path("out/results.json").read_bytes()
    commands = [
        shlex.split(command.replace("NEW_TEXT", "new.jsonl").replace("LABELLED", "labelled.jsonl"))
        for step in advice.next_steps(StudyResults.read(Path("out")))
        for command in step.commands
    ]
    shutil.copy("new.jsonl", "labelled.jsonl")
    assert {"forecast", "improve", "select", "audit"} <= {words[1] for words in commands}
    for _, *words in commands:
        cli(*words, *["--dry-run"] * (words[0] not in ("inspect", "forecast")))
    steps = advice.next_steps(StudyResults.read(Path("out/forecast")))
    (select,) = (c for step in steps for c in step.commands if "--purpose estimate" in c)
    cli(*shlex.split(select)[1:])
    assert Path("out/forecast/to-label.jsonl").is_file()
    assert Path("out/results.json").read_bytes() == before
