"""What trials and reruns share must never change an answer."""

import json
import logging
import shutil
from pathlib import Path
from string import ascii_lowercase

import pytest
import spacy
from spacy.cli.train import train
from spacy.training import Corpus
from support import DEMO, QUICK, ROOT, rows_in

import hardsplit
from hardsplit.engine import dispatch, sets
from hardsplit.formats import read_corpus
from hardsplit.formats.subsets import Subset
from hardsplit.speedups.sharing import read_corpus as subset_reader

LOOKUP = ROOT / "configs" / "lookup.cfg"
SHORT = "--config", "cnn", "--config-set", "vars.steps=12"
UNCHANGED = "Nothing has changed"


def trials(folder):
    return {
        path.parent.name: json.loads(path.read_text()) for path in folder.glob("*/*/trial.json")
    }


def model_files(folder, key):
    model = folder / "training" / key / "model-best"
    files = (file for part in ("ner", "vocab") for file in (model / part).iterdir())
    return {file.relative_to(model): file.read_bytes() for file in files}


@pytest.mark.parametrize("config", [SHORT, ("--config", "crf")])
def test_a_model_is_the_same_after_other_trials_and_from_a_copy(cli, tmp_path, config):
    common = "audit", DEMO, *config, *QUICK, "--jobs", 1
    cli(*common, "--splits", "standard,length,random", "-o", tmp_path / "all")
    # The split with the least training text is trained last.
    last = min(rows_in(tmp_path / "all").values(), key=lambda row: row["train_tokens"])
    key = last["runs"][0]["trial"]
    cli(*common, "--splits", last["condition"], "-o", tmp_path / "alone")
    assert model_files(tmp_path / "all", key) == model_files(tmp_path / "alone", key)
    assert trials(tmp_path / "all")[key]["train"].endswith(".subset")
    if config[1] == "crf":  # which trains alike with and without the speed-ups
        cli(*common, "--splits", last["condition"], "--no-speedups", "-o", tmp_path / "copies")
        assert next(iter(trials(tmp_path / "copies").values()))["train"].endswith(".spacy")
        assert rows_in(tmp_path / "copies")[last["condition"]]["labels"] == last["labels"]


def test_a_subset_file_stands_for_its_documents_everywhere(cli, tmp_path):
    out = tmp_path / "out"
    cli("audit", DEMO, "--config", "lookup", *QUICK, "--splits", "bootstrap", "-o", out)
    cli("clean", out)
    ((key, trial),) = trials(out).items()
    cli("convert", trial["train"], copy := tmp_path / "train.spacy")
    numbers, documents = Subset.read(Path(trial["train"])).numbers, read_corpus(DEMO)
    assert len(set(numbers)) < len(numbers)
    assert [d.words for d in read_corpus(copy)] == [documents[n].words for n in numbers]
    nlp = spacy.blank("en")
    for options in ({}, {"limit": 5, "gold_preproc": True}, {"max_length": 30}):
        ours, theirs = subset_reader(Path(trial["train"]), **options), Corpus(copy, **options)
        assert [each.to_dict() for each in ours(nlp)] == [each.to_dict() for each in theirs(nlp)]
    train(out / "training" / key / "config.cfg", tmp_path / "again")
    again, own = (
        each / "model-best/ner/model" for each in (tmp_path / "again", out / "training" / key)
    )
    assert again.read_bytes() == own.read_bytes()
    Path(trial["train"]).write_text('{"source": 3}')
    assert "not a subset file" in cli("convert", trial["train"], tmp_path / "x.spacy", code=2).err


def test_a_config_that_opens_the_training_file_itself_gets_a_copy(cli, tmp_path):
    text = LOOKUP.read_text().replace("dev = null", "dev = null\nagain = ${paths.train}")
    (config := tmp_path / "own.cfg").write_text(text)
    cli("audit", DEMO, "--config", config, *QUICK, "-o", tmp_path / "out")
    (trial,) = trials(tmp_path / "out").values()
    assert trial["train"].endswith(".spacy")


def test_trials_start_while_later_splits_are_made(cli, tmp_path, monkeypatch):
    arguments = "audit", DEMO, "--config", "lookup", "--splits", "standard,length", "--jobs", 2
    arguments += "--perturbations", "typos", "--repeats", 2
    cli(*arguments, "-o", tmp_path / "usual")
    monkeypatch.setattr(dispatch, "HEAD_START_TOKENS", 0)
    make, add, order = sets.stored_splits, dispatch.Dispatcher.add, []

    def made(corpus, spec, *rest):
        order.append(spec.method.name)
        return make(corpus, spec, *rest)

    def added(self, jobs, **options):
        order.append("jobs")
        add(self, jobs, **options)

    monkeypatch.setattr(sets, "stored_splits", made)
    monkeypatch.setattr(dispatch.Dispatcher, "add", added)
    printed = cli(*arguments, "-o", tmp_path / "early").err
    assert order.index("jobs") < order.index("length")
    assert f"0 cached, {len(trials(tmp_path / 'usual'))} to train" in printed
    assert printed.count("First run of") == 3
    assert rows_in(tmp_path / "early") == rows_in(tmp_path / "usual")
    cli(*arguments, "--gate-on", "nothing", "-o", tmp_path / "refused", code=2)
    assert not list(tmp_path.glob("refused/training/.*.partial"))


def test_an_unchanged_audit_is_answered_at_once_and_any_change_is_noticed(cli, tmp_path):
    corpus, config, out = tmp_path / "demo.conllu", tmp_path / "own.cfg", tmp_path / "out"
    shutil.copy(DEMO, corpus)
    shutil.copy(LOOKUP, config)
    arguments = "audit", corpus, "--config", config, *QUICK, "--fail-under", 0.99, "-o", out
    first, second = cli(*arguments, code=3), cli(*arguments, code=3)
    assert UNCHANGED in second.err
    assert second.out == first.out
    assert "With one repeat" in second.err

    def replace_in(path, old, new):
        path.write_text(path.read_text().replace(old, new, 1))

    for change, to_train in [
        (lambda: replace_in(corpus, "B-PER", "B-LOC"), 1),
        (lambda: replace_in(config, "max_steps = 1", "max_steps = 2"), 1),
        (lambda: shutil.rmtree(out / "training"), 1),
        (lambda: (out / "report.html").unlink(), 0),
    ]:
        change()
        printed = cli(*arguments, code=3).err
        assert UNCHANGED not in printed
        assert f"{to_train} to train" in printed
        assert UNCHANGED in cli(*arguments, code=3).err
    assert UNCHANGED not in cli(*arguments, "--seed", 1, code=3).err


def test_a_change_to_the_file_of_label_names_is_noticed(cli, tmp_path):
    (names := tmp_path / "labels.txt").write_text("O\nB-PER\n")
    arguments = "audit", DEMO, "--config", "lookup", *QUICK, "--labels", names, "-o", tmp_path / "o"
    cli(*arguments)
    assert UNCHANGED in cli(*arguments).err
    names.write_text("O\nB-LOC\n")
    assert UNCHANGED not in cli(*arguments).err


def test_the_api_repeats_an_audit_of_files_but_not_one_with_a_list_of_names(tmp_path, caplog):
    caplog.set_level(logging.INFO, "hardsplit")
    (names := tmp_path / "names.txt").write_text(
        "".join(f"Velmor{letter}\n" for letter in ascii_lowercase)
    )
    given = {"config": "lookup", "splits": ["standard"], "repeats": 1, "controls": False}
    given |= {"perturbations": ["entity-switch"], "output": tmp_path / "out"}
    for options, is_repeated in (({}, True), ({"lists": [f"LOC:{names}"]}, False)):
        caplog.clear()
        first, second = (hardsplit.audit(DEMO, options=options, **given) for _ in range(2))
        assert (second.rows, second.examples) == (first.rows, first.examples)
        assert (UNCHANGED in caplog.text) is is_repeated
