import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import demo, rows_in

from hardsplit.formats import write_corpus


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    cli("init", tmp_path / "my project")
    monkeypatch.chdir(tmp_path / "my project")


def study(text):
    datasets = '[datasets.demo]\nfiles = "assets/demo/demo.conllu"\n'
    Path("configs/studies/own.cfg").write_text(datasets + text)


@pytest.mark.usefixtures("project")
def test_run_all_with_a_users_config():
    config = shutil.copy("configs/lookup.cfg", """configs/my "$5" model's, \\b.cfg""")
    demo_study = Path("configs/studies/demo.cfg")
    demo_study.write_text(demo_study.read_text().replace("[study]", "[study]\nrepeats = 1"))
    command = "spacy", "project", "run", "all", ".", "--vars.config", config
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = rows_in(Path("metrics/demo"))
    assert {"standard", "wasserstein", "length", "morph", "entity-switch"} <= rows.keys()
    assert rows["standard"]["config"] == Path(config).stem
    assert f"{100 * rows['entity-switch']['f']:.1f}" in done.stdout
    assert Path("corpus/demo/train.spacy").is_file()
    assert rows["forecast"]["forecast"]["documents"] == 24


@pytest.mark.usefixtures("project")
def test_vars_name_a_corpus_and_a_target(cli, monkeypatch):
    study("[study]\nconfigs = lookup\nrepeats = 1\ncontrols = false\n[splits.random]\n")
    write_corpus(demo().select(range(100)), Path("mine.conll"))
    Path("new.txt").write_text("\n".join(d.text() for d in demo().select(range(100, 130))))
    overrides = "--vars.study=own --vars.corpus=mine.conll --vars.target=new.txt"
    monkeypatch.setenv("WEASEL_CONFIG_OVERRIDES", overrides)
    cli("project", "evaluate")
    cli("project", "report")
    row = rows_in(Path("metrics/own"))["forecast"]
    assert (row["dataset"], row["forecast"]["documents"]) == ("mine", 30)


@pytest.mark.usefixtures("project")
def test_the_project_improves_its_config_with_labelled_sentences(cli, monkeypatch):
    write_corpus(demo().select(range(60)), Path("mine.conll"))
    write_corpus(demo().select(range(100, 120)), Path("export.jsonl"))
    overrides = "--vars.config=lookup --vars.corpus=mine.conll --vars.labelled=export.jsonl"
    monkeypatch.setenv("WEASEL_CONFIG_OVERRIDES", overrides)
    assert "20 labelled" in cli("project", "improve").out
    assert Path("training/improved/mine/model-best/meta.json").is_file()


@pytest.mark.usefixtures("project")
def test_a_misspelt_var_is_refused(cli, monkeypatch):
    monkeypatch.setenv("WEASEL_CONFIG_OVERRIDES", "--vars.confg=crf")
    assert "Did you mean 'config'" in cli("project", "fetch", code=2).err


@pytest.mark.usefixtures("project")
def test_a_step_runs_alone_and_sections_name_their_methods(cli):
    study(
        "[study]\nconfigs = lookup\nrepeats = 1\n"
        '[splits.long]\n@splitters = "hardsplit.length.v1"\nthreshold = 150\n'
        "[splits.kfold]\nk = 2\n[splits.group]\nfield = mood\noptional = true\n"
    )
    assert "nothing is evaluated" in cli("study", "report", "own", code=2).err
    cli("study", "evaluate", "own")
    assert "Left out group" in cli("study", "report", "own").err
    rows = rows_in(Path("metrics/own"))
    assert list(rows) == ["long", "kfold"]
    assert rows["long"]["details"]["threshold"] == 150
    assert (len(rows["kfold"]["runs"]), rows["kfold"]["repeats"]) == (2, 1)
    assert rows["kfold"]["fold_f_sd"] > 0


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[study]\nrepeat = 1", "Did you mean 'repeats'"),
        ("trian = x", "Did you mean 'train'"),
        ("[split.length]", "Did you mean 'splits'"),
        ("[splits.lenght]", "[splits.lenght]: unknown split"),
        ("[study]\nconfigs = cn", "Did you mean 'cnn'"),
        ("no equals sign", "line 3"),
        ("[datasets.other]\nfiles = gone.conll", "fetch step"),
    ],
)
def test_a_mistake_in_a_study_is_named_before_training(cli, text, message):
    study(text)
    assert message in cli("study", "train", "own", code=2).err
    assert not list(Path("training").iterdir())


def test_init_keeps_a_users_edits(cli, tmp_path):
    cli("init", tmp_path)
    cli("init", tmp_path)
    (tmp_path / "project.yml").write_text("mine")
    assert "has changed since" in cli("init", tmp_path, code=2).err
    assert (tmp_path / "project.yml").read_text() == "mine"
