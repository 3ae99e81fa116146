import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin
from support import DEMO, demo, rows_in, run

from hardsplit.cli import app
from hardsplit.formats import read_corpus, write_corpus

LOOKUP = "--config", "lookup"


@pytest.mark.parametrize("name", [command.callback.__name__ for command in app.registered_commands])
def test_each_commands_help_has_an_example(cli, name):
    assert f"hardsplit {name} " in cli(name, "--help").out.partition("Example:")[2]


def test_help_imports_nothing_heavy():
    code = "import sys, hardsplit.cli; print({'numpy', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_json_is_alone_on_stdout(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "Tavi\'s", "label": [[0, 3, "X"]]}')
    done = run("inspect", path, "--json")
    assert json.loads(done.stdout)["mentions"] == 1
    assert "split a word" in done.stderr
    scores = json.loads(run("score", path, path, "--train", path, "--json").stdout)
    assert [scores[key] for key in ("precision", "recall", "f", "surface_f", "seen_share")] == [
        1
    ] * 5


def test_inspect_and_score_print_tables(cli):
    assert "mentions seen in train" in cli("inspect", DEMO).out
    assert "surface F" in cli("score", DEMO, DEMO).out


def test_split_files_hold_every_document_with_its_metadata(cli, tmp_path):
    cli("split", DEMO, "--method", "length", "--test-size", 0.2, "-o", tmp_path)
    manifest = json.loads((tmp_path / "split.json").read_text())
    assert (manifest["method"], manifest["arguments"]["test_size"]) == ("length", 0.2)
    for part, indices in manifest["indices"].items():
        docs = DocBin().from_disk(tmp_path / f"{part}.spacy").get_docs(spacy.blank("en").vocab)
        expected = [(d.text(), d.meta, len(d.sentence_starts)) for d in demo().select(indices)]
        assert [(doc.text, doc.user_data, len(list(doc.sents))) for doc in docs] == expected


def test_a_manifest_gives_the_same_files_and_refuses_a_changed_corpus(cli, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    cli("split", DEMO, "--method", "bootstrap", "--seed", 3, "-o", first)
    cli("split", DEMO, "--apply", first / "split.json", "-o", second)
    assert all(file.read_bytes() == (second / file.name).read_bytes() for file in first.iterdir())
    (changed := tmp_path / "changed.conllu").write_text(
        DEMO.read_text().replace("B-LOC", "B-ORG", 1)
    )
    assert (
        "has changed"
        in cli("split", changed, "--apply", first / "split.json", "-o", second, code=2).err
    )


def test_a_new_split_leaves_nothing_of_the_old_one(cli, tmp_path):
    for k in (3, 2):
        cli(
            "split",
            DEMO,
            "--method",
            "kfold",
            "--set",
            f"k={k}",
            "--format",
            "jsonl",
            "-o",
            tmp_path,
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fold-0", "fold-1"]
    assert len(read_corpus([tmp_path / f"fold-{n}" / "test.jsonl" for n in range(2)])) == len(
        demo()
    )


def test_inputs_and_the_users_files_are_never_overwritten(cli, tmp_path):
    cli("convert", DEMO, own := tmp_path / "train.spacy")
    cli("convert", DEMO, own)
    before = own.read_bytes()
    assert "is an input" in cli("split", own, "--method", "random", "-o", tmp_path, code=2).err
    assert "is an input" in cli("perturb", own, "--method", "typos", "-o", own, code=2).err
    assert own.read_bytes() == before
    assert not (tmp_path / "test.spacy").exists()
    (tmp_path / "report.html").write_text("mine")
    assert "did not write" in cli("audit", DEMO, *LOOKUP, "-o", tmp_path, code=2).err
    assert not (tmp_path / "training").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--splits", "wasserstien"], "Did you mean 'wasserstein'"),
        (["--set", "orign=ID"], "Did you mean 'origin'"),
        (["--set", "origin=Atlantis"], "unknown origin"),
        (["--set", "origin"], "KEY=VALUE"),
        (["--splits", "length", "--set", "threshold=999"], "empty"),
        (["--config", DEMO], "cannot use this config"),
        (["--config-set", "training.dropuot=0"], "Did you mean 'dropout'"),
        (["--repeats", 0], "from 1"),
        (["--gpu", 99], "GPU 99"),
        (["--external", "gone.conll"], "no such file"),
        (["--test", DEMO], "either as files to pool"),
    ],
)
def test_a_bad_audit_stops_before_training(cli, tmp_path, arguments, message):
    printed = cli("audit", DEMO, *LOOKUP, "--splits", "date", *arguments, "-o", tmp_path, code=2)
    assert message in printed.err
    assert not (tmp_path / "training").exists()


def test_an_export_needs_no_options(tmp_path):
    records = [
        {
            "text": d.text(),
            "label": [
                [d.offsets()[m.start], len(d.text(0, m.end).rstrip()), m.label] for m in d.mentions
            ],
        }
        for d in demo().select(range(50))
    ]
    (export := tmp_path / "export.jsonl").write_text("\n".join(map(json.dumps, records)))
    done = run("audit", export, *LOOKUP, "--repeats", 1, "-o", tmp_path)
    assert {"random", "length", "entity-disjoint", "divergence", "entity-switch"} <= rows_in(
        tmp_path
    ).keys()
    assert "Left out date: the corpus has no dates" in done.stderr
    assert "too small for a verdict" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert "\n- Score: F is " in done.stdout


def test_gates_have_their_own_exit_code(cli, tmp_path):
    audit = (
        "audit",
        DEMO,
        *LOOKUP,
        "--splits",
        "standard",
        "--perturbations",
        "typos",
        "--repeats",
        1,
    )
    cli(*audit, "--fail-under", 0.3, "--max-drop", 0.5, "-o", tmp_path)
    assert "under 0.99" in cli(*audit, "--fail-under", 0.99, "-o", tmp_path, code=3).err
    assert "typos: the drop" in cli("report", tmp_path, "--max-drop", 0.01, code=3).err


def test_an_external_sample_shows_which_split_estimates_best(cli, tmp_path):
    write_corpus(demo().select(range(150)), early := tmp_path / "early.conll")
    write_corpus(demo().select(range(170, 212)), late := tmp_path / "late.conll")
    late.write_text(late.read_text().replace("-ORG", "-FIRM"))
    splits = "--splits", "random,entity-disjoint", "--perturbations", "none", "--repeats", 1
    printed = cli(
        "audit",
        early,
        *LOOKUP,
        *splits,
        "--external",
        late,
        "--label-map",
        "FIRM=ORG",
        "-o",
        tmp_path,
    )
    rows = rows_in(tmp_path)
    errors = {
        name: abs(rows[name]["external"]["late.conll"]["error"]) for name in splits[1].split(",")
    }
    assert f"{min(errors, key=errors.get)} came closest" in printed.out
    assert rows["external"]["f"] == rows["random"]["external"]["late.conll"]["f"]
    assert rows["external"]["labels"]["ORG"]["tp"] > 0
