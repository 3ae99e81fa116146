"""What makes a trial stale, what mends a damaged cache, and what `clean` may delete."""

import json
import shutil

import pytest
from support import DEMO, QUICK, ROOT, pending, rows_in

from hardsplit.core.template import PACKAGE
from hardsplit.learners import backend
from hardsplit.store import fingerprints

CODE = """
from spacy.language import Language
import helper_of_test
import hardsplit

@Language.factory("test_listed")
def make(nlp, name, names_file: str, folders: list, log_file: str):
    return lambda doc: doc

@hardsplit.splitter("test-first")
def first(corpus):
    return range(20)
"""
COMPONENT = """
[components.listed]
factory = "test_listed"
names_file = "names.txt"
log_file = "log.txt"
folders = ["lists", "training"]
"""


def test_a_trial_is_stale_after_each_change_that_matters_and_no_other(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = (ROOT / "configs" / "lookup.cfg").read_text().replace('["ner"]', '["ner", "listed"]')
    files = {"own.cfg": config + COMPONENT, "code.py": CODE, "demo.conllu": DEMO.read_text()}
    files |= dict.fromkeys(["helper_of_test.py", "names.txt", "log.txt", "lists/a.txt"], "")
    (tmp_path / "lists").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    arguments = "demo.conllu", "--config", "own.cfg", "--code", "code.py", *QUICK, "-o", "."
    cli("audit", *arguments)
    assert pending(cli, *arguments, "--jobs", 1) == 0
    for options in (
        ["--seed=1"],
        ["--gpu=0"],
        ["--no-speedups"],
        ["--config-set=nlp.batch_size=9"],
    ):
        assert pending(cli, *arguments, *options) == 1, options
    for name, old, new, stale in [
        ("demo.conllu", "NER=B-LOC", "NER=B-ORG", 1),
        ("own.cfg", "[training]", "[training]\npatience = 7", 1),
        ("code.py", "lambda doc: doc", "lambda own: own", 1),
        ("helper_of_test.py", "", "VALUE = 1", 1),
        ("names.txt", "", "a name", 1),
        ("log.txt", "", "a line", 0),
        ("lists/a.txt", "", "a name", 1),
        ("code.py", "    return lambda", '    """Why."""\n    # How.\n    return lambda', 0),
        ("code.py", "range(20)", "range(30)", 0),
    ]:
        (tmp_path / name).write_text(files[name].replace(old, new, 1))
        assert pending(cli, *arguments) == stale, (name, new)
        (tmp_path / name).write_text(files[name])
    monkeypatch.setattr(backend, "numpy_kernel", lambda: "another")
    assert pending(cli, *arguments) == 1


@pytest.mark.parametrize(
    ("module", "matters"),
    [
        ("core/tags.py", True),
        ("components/crf_features.py", True),
        ("formats/spacy_docs/encoding.py", True),
        ("speedups/adam.py", True),
        ("report/summary.py", False),
    ],
)
def test_the_key_has_the_code_that_trains(module, matters, tmp_path, monkeypatch):
    def fingerprint():
        return fingerprints.package_fingerprint.__wrapped__(*backend._TRAINING_MODULES)

    before = fingerprint()
    copy = shutil.copytree(PACKAGE, tmp_path / "hardsplit", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(fingerprints, "PACKAGE", copy)
    (copy / module).write_text((copy / module).read_text() + "CHANGED = True\n")
    assert (fingerprint() != before) == matters


@pytest.fixture
def audited(cli, tmp_path):
    arguments = DEMO, "--config", "lookup", *QUICK, "-o", tmp_path
    cli("audit", *arguments)
    return arguments


def test_damaged_cache_files_are_made_again(cli, audited, tmp_path):
    before = rows_in(tmp_path)
    always = "corpus/*/*/splits-*", "corpus/*/*/*.spacy", "training/*/evaluations/*.npz"
    for extra in ("training/*/model-best/ner/model", "training/*/trial.json"):
        for pattern in (*always, extra):
            files = list(tmp_path.glob(pattern))
            assert files
            for file in files:
                file.write_bytes(file.read_bytes()[:40])
        cli("clean", tmp_path)
        assert "1 to train" in cli("audit", *audited).err
        assert rows_in(tmp_path) == before


def test_clean_removes_only_what_the_results_do_not_use(cli, audited, tmp_path):
    cli("audit", *audited, "--splits", "length")
    cli("audit", *audited)
    cli("clean", tmp_path)
    assert (pending(cli, *audited), pending(cli, *audited, "--splits", "length")) == (0, 1)
    assert len(list(tmp_path.glob("training/[!.]*"))) == 1
    kept = sorted(path.name.split("-")[0] for path in tmp_path.glob("corpus/**/*-*.s[pu]*"))
    assert kept == ["dev", "documents", "test", "train"]
    cli("clean", tmp_path, "--models")
    assert not list(tmp_path.rglob("model-best"))
    assert pending(cli, *audited) == 0
    assert "1 to train" in cli("audit", *audited, "--perturbations", "typos").err


def test_clean_never_deletes_what_hardsplit_did_not_write(cli, audited, tmp_path):
    (trial,) = tmp_path.glob("training/[!.]*")
    name = "0123456789abcdef"
    shutil.copytree(trial, backup := trial.with_name(name))
    own = [
        tmp_path / "corpus" / f"gold-{name}.spacy",
        tmp_path / "training" / f"{name}.failed" / "notes.txt",
        tmp_path / "training" / f".{name}.mine.partial" / "notes.txt",
        trial / "notes.txt",
        trial / "model-best" / "ner" / "model",  # saved over
    ]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    kept = [path for path in (*backup.rglob("*"), *trial.glob("model-best/**/*")) if path.is_file()]
    (tmp_path / "results.json").unlink()
    cli("clean", tmp_path, "--models")
    assert [path.read_text() for path in own] == ["mine"] * len(own)
    assert all(path.exists() for path in kept)
    assert json.loads((backup / "trial.json").read_text())["key"] == trial.name
    assert not (trial / "evaluations").exists()
