"""Crashes, interruptions, full disks and clusters, with real processes."""

import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from support import DEMO, ROOT, command, rows_in, run

AUDIT = "audit", DEMO, "--splits", "date", "--perturbations", "none", "--repeats", 2
# Acts in the trials with seed 1, as the files beside it say.
SABOTAGE = """
import os, signal, time
from pathlib import Path
import spacy

FLAGS = Path({folder!r})

@spacy.registry.callbacks("test.sabotage.v1")
def make(seed: int):
    def act(nlp):
        if seed == 1 and (FLAGS / "raise").exists():
            raise RuntimeError("planted fault")
        for flag in FLAGS.glob("die-*") if seed == 1 else ():
            flag.rename(FLAGS / "died")
            os.kill(os.getppid() if flag.name == "die-parent" else os.getpid(), signal.SIGKILL)
            time.sleep(60)
        some_are_done = any(FLAGS.glob("out/training/*/evaluations"))
        while seed == 1 and some_are_done and (FLAGS / "hang").exists():
            (FLAGS / "hanging").touch()
            time.sleep(0.1)
        return nlp
    return act
"""


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    run(*AUDIT, "--config", "lookup", "-o", folder)
    return scores(folder)


@pytest.fixture
def audit(tmp_path):
    (tmp_path / "code.py").write_text(SABOTAGE.format(folder=str(tmp_path)))
    hook = '[initialize]\n[initialize.after_init]\n@callbacks = "test.sabotage.v1"\n'
    hook += "seed = ${system.seed}\n"
    (tmp_path / "own.cfg").write_text((ROOT / "configs" / "lookup.cfg").read_text() + hook)
    return (
        *AUDIT,
        "--config",
        tmp_path / "own.cfg",
        "--code",
        tmp_path / "code.py",
        "-o",
        tmp_path / "out",
    )


def scores(folder):
    keys = "f", "control_f", "drop_low", "drop_high", "verdict", "errors"
    return {name: [row[key] for key in keys] for name, row in rows_in(folder).items()}


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("gave up waiting")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_audit_goes_on_where_it_was(audit, tmp_path, expected, stop, code):
    (tmp_path / "hang").touch()
    process = subprocess.Popen(
        command(*audit, "--jobs", 1),
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    wait_until((tmp_path / "hanging").exists)
    children = psutil.Process(process.pid).children(recursive=True)
    (os.kill if stop == signal.SIGKILL else os.killpg)(process.pid, stop)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == code
    wait_until(lambda: all(map(is_gone, children)))
    finished = len(list(tmp_path.glob("out/training/*/evaluations")))
    (tmp_path / "hang").unlink()
    assert finished > 0
    run("clean", tmp_path / "out")
    assert f" {finished} cached" in run(*audit).stderr
    assert scores(tmp_path / "out") == expected
    assert not list(tmp_path.glob("out/training/.*.partial"))


def test_a_killed_workers_trial_is_tried_again(audit, tmp_path, expected):
    (tmp_path / "die-self").touch()
    run(*audit, "--jobs", 1)
    assert (tmp_path / "died").exists()
    assert scores(tmp_path / "out") == expected


def test_a_failing_trial_keeps_its_log_and_shows_as_missing(audit, tmp_path, expected):
    (tmp_path / "raise").touch()
    done = run(*audit, code=1)
    assert "planted fault" in done.stderr
    assert "missing" in done.stdout
    assert all(row["missing"] and row["f"] is None for row in rows_in(tmp_path / "out").values())
    logs = list(tmp_path.glob("out/training/*.failed/train.log"))
    assert "RuntimeError: planted fault" in logs[0].read_text()
    (tmp_path / "raise").unlink()
    assert f" {len(logs)} to train" in run(*audit).stderr
    assert scores(tmp_path / "out") == expected


def test_no_config_sees_test_while_one_has_no_dev_score(audit, tmp_path):
    (tmp_path / "raise").touch()
    run(*audit, "--config", "lookup", "--splits", "date", "--set", "tune=true", code=1)
    assert rows_in(tmp_path / "out")["date"]["missing"]
    assert not list(tmp_path.glob("out/corpus/*/date/test-*"))


def test_two_audits_share_a_folder(audit, tmp_path, expected):
    processes = [subprocess.Popen(command(*audit, "--jobs", 1)) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert scores(tmp_path / "out") == expected


def test_a_disk_that_takes_no_more_gives_a_clear_error(audit, tmp_path, expected):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    assert "The disk is full" in run(*audit, code=2, preexec_fn=limit, env=environment).stderr
    run(*audit)
    assert scores(tmp_path / "out") == expected


@pytest.fixture
def scheduler(tmp_path_factory):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", *local]
    with ExitStack() as stack:
        for arguments in (["scheduler", "--port", str(port), *local], worker, worker):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments],
                cwd=tmp_path_factory.mktemp("machine"),
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.callback(process.wait)
            stack.callback(os.killpg, process.pid, signal.SIGKILL)
        yield address


def test_a_cluster_gives_the_local_results_though_a_worker_dies(
    audit, tmp_path, expected, scheduler, cli, monkeypatch
):
    monkeypatch.setattr("hardsplit.engine.cluster._GPU_WORKER_SECONDS", 2)
    assert "no worker" in cli(*audit, "--scheduler", scheduler, "--gpu", 0, code=2).err
    (tmp_path / "die-parent").touch()
    run(*audit, "--scheduler", scheduler)
    assert (tmp_path / "died").exists()
    assert scores(tmp_path / "out") == expected
    assert " 0 to train" in run(*audit, "--perturbations", "none").stderr
    assert all(
        (log.parent / "model-best").is_dir() for log in tmp_path.glob("out/training/*/train.log")
    )
