"""Trials: their scores, their folders and their cache."""

import json
import os
import time
from contextlib import closing
from types import SimpleNamespace as Fake

import psutil
import pytest
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from support import DEMO, QUICK, ROOT, demo, pending, rows_in

from hardsplit import Execution
from hardsplit.engine import dispatch, workers
from hardsplit.engine.dispatch import _workers
from hardsplit.learners.protocols import Needs, TrainingData

LOOKUP = ROOT / "configs" / "lookup.cfg"


def test_plain_spacy_repeats_a_trial_and_its_scores(cli, tmp_path):
    short = "--config-set", "vars.steps=200", "--perturbations", "typos"
    cli("audit", DEMO, "--config", "cnn", *QUICK, *short, "-o", tmp_path)
    rows = rows_in(tmp_path)
    (folder,) = (tmp_path / "training").glob("[0-9a-f]*")
    assert "ENTS_F" in (folder / "train.log").read_text()
    for row in rows.values():
        (test,) = (tmp_path / "corpus").rglob(f"*-{row['runs'][0]['test']}.spacy")
        scores = evaluate(str(folder / "model-best"), test)
        expected = [scores[key] for key in ("ents_p", "ents_r", "ents_f")]
        assert [row["precision"], row["recall"], row["f"]] == pytest.approx(expected)
    assert 0.5 < rows["typos"]["f"] < 1
    train(folder / "config.cfg", tmp_path / "again")
    test = json.loads((folder / "trial.json").read_text())["test"]
    again = evaluate(str(tmp_path / "again" / "model-best"), test)
    assert again["ents_f"] == pytest.approx(rows["standard"]["f"], abs=0.05)


def test_a_rerun_and_a_new_perturbation_train_nothing(cli, tmp_path):
    arguments = "audit", DEMO, "--config", "lookup", "--splits", "standard", "-o", tmp_path
    assert "6 to train" in cli(*arguments, "--perturbations", "none").err
    first = rows_in(tmp_path)["standard"]
    assert "0 to train" in cli(*arguments, "--perturbations", "typos").err
    rows = rows_in(tmp_path)
    assert rows["standard"]["runs"] == first["runs"]
    assert [r["trial"] for r in rows["typos"]["runs"]] == [r["trial"] for r in first["runs"]]


def test_a_config_with_its_own_corpus_path_and_seed_still_trains_on_the_split(cli, tmp_path):
    text = LOOKUP.read_text().replace("${paths.train}", '"elsewhere.spacy"')
    (tmp_path / "own.cfg").write_text(text.replace("${system.seed}", "5"))
    cli(
        "audit",
        DEMO,
        "--config",
        tmp_path / "own.cfg",
        "--config",
        "lookup",
        *QUICK,
        "-o",
        tmp_path,
    )
    own, shipped = json.loads((tmp_path / "results.json").read_text())["rows"]
    assert own["f"] == shipped["f"]


def test_controls_match_the_training_size_and_are_shared(cli, tmp_path):
    splits = "random,wasserstein,length,date"
    cli(
        "audit",
        DEMO,
        "--config",
        "lookup",
        "--splits",
        splits,
        "--perturbations",
        "none",
        "-o",
        tmp_path,
    )
    rows = rows_in(tmp_path)
    for row in rows.values():
        assert row["control_train_tokens"] == pytest.approx(row["train_tokens"], rel=0.05)
        assert row["drop"] == pytest.approx(row["control_f"] - row["f"])
        assert row["drop_low"] < row["drop"] < row["drop_high"]
    trials = {name: {run["trial"] for run in row["control_runs"]} for name, row in rows.items()}
    assert trials["random"] == trials["date"] != trials["wasserstein"]


def test_with_a_tune_set_only_the_better_config_sees_test(cli, tmp_path):
    configs = "--config", "lookup", "--config", "crf"
    cli("audit", DEMO, *configs, *QUICK, "--set", "tune=true", "-o", tmp_path)
    (row,) = json.loads((tmp_path / "results.json").read_text())["rows"]
    dev_f, tokens = row["details"]["dev_f"], row["details"]["tokens"]
    assert row["config"] == max(dev_f, key=dev_f.get) == "crf"
    assert row["train_tokens"] == tokens["train"] + tokens["tune"]
    trials = [json.loads(path.read_text()) for path in tmp_path.glob("training/*/trial.json")]
    uses = sorted(
        tuple(t[p].rsplit("/")[-1].split("-")[0] for p in ("dev", "test")) for t in trials
    )
    assert uses == [("dev", "test"), ("tune", "dev"), ("tune", "dev")]
    assert len(list(tmp_path.glob(f"training/*/evaluations/{row['runs'][0]['test']}.npz"))) == 1
    cli("clean", tmp_path)
    assert pending(cli, DEMO, *configs, *QUICK, "--set", "tune=true", "-o", tmp_path) == 0


def test_each_gpu_gets_one_worker(monkeypatch):
    monkeypatch.setattr(dispatch, "check_gpus", id)
    with _workers(Fake(execution=Execution(jobs=8, gpus=[0, 1, 1]))) as found:
        assert [worker._gpu for worker in found] == [0, 1]


def test_default_jobs_respect_memory(monkeypatch):
    study = Fake(datasets=[Fake(corpus=demo())], learners={"en": [Fake(needs=Needs(gigabytes=3))]})
    monkeypatch.setattr(workers, "cpu_count", lambda: 64)
    monkeypatch.setattr(workers.psutil, "virtual_memory", lambda: Fake(available=7 * 2**30))
    assert workers.default_jobs(study) == 2


def test_a_worker_that_keeps_much_in_memory_is_not_restarted():
    def keep(gpu):
        os.kept = b"x" * 400_000_000
        time.sleep(1.1)  # loky looks once a second
        return os.getpid()

    with closing(workers.LocalWorker()) as worker:
        worker.warm_up()
        assert worker.run(keep) == worker.run(lambda gpu: os.getpid())


def test_a_task_leaves_its_log_closed(tmp_path):
    learner = Fake(train=lambda *_, **__: print("trained"))
    workers.Task(learner, tmp_path, (), TrainingData(tmp_path, tmp_path, 0))(-1)
    assert (tmp_path / "train.log").read_text() == "trained\n"
    assert not [file for file in psutil.Process().open_files() if file.path.endswith("train.log")]
