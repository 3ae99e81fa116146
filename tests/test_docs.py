"""The docs' examples run, and their tables are those in metrics/."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.util import load_config, load_config_from_str
from support import ROOT, demo, run

from hardsplit.formats import write_corpus

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """A folder with the files that the docs speak of."""
    monkeypatch.chdir(tmp_path)
    small = demo().select(range(0, len(demo()), 2))
    files = {"corpus.conll": small, "export.jsonl": small, "train.conll": demo().select(range(60))}
    files |= dict.fromkeys(("test.conll", "predicted.conll"), demo().select(range(190, 212)))
    for name, corpus in files.items():
        write_corpus(corpus, Path(name))
    Path("new.txt").write_text("\n".join(d.text() for d in demo().select(range(190, 212))))
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Whitlock"}])
    nlp.to_disk("my-model")


@pytest.mark.usefixtures("examples")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh", "python")], ids=lambda p: p.name
)
def test_the_examples_run(page, cli):
    program, commands = "", []
    for language, text in blocks(page, "sh", "python"):
        if language == "sh":
            commands += [shlex.split(line, comments=True) for line in text.splitlines()]
        elif named := re.match(r"# (\w+\.py)", text):
            Path(named[1]).write_text(text)
        else:
            program += text
    for name, *arguments in commands:
        if name == "python":
            runpy.run_path(*arguments)
            continue
        if name == "spacy":
            subprocess.run([sys.executable, "-m", name, *arguments], check=True)
            continue
        assert name == "hardsplit"
        is_slow = arguments[0] == "audit" and "--config" not in arguments
        arguments += ["--config", "lookup", "--repeats", "1"] * is_slow
        (run if "--code" in arguments else cli)(*arguments)  # code registers names for good
    if program:
        subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.usefixtures("examples")
def test_the_entry_point_example_needs_no_code_option():
    page = ROOT / "docs" / "architecture.md"
    (_, code), (_, declaration) = blocks(page, "python", "toml")
    Path("my_methods.py").write_text(code)
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    entry_points = declaration.replace("project.entry-points.", "").replace('"', "")
    Path("mine-1.dist-info/entry_points.txt").write_text(entry_points)
    assert (
        "questions: train"
        in run("split", "corpus.conll", "--method", "questions", "-o", "out").stdout
    )


@pytest.mark.usefixtures("examples")
def test_the_study_example_plans_its_trials(cli):
    ((_, text),) = blocks(ROOT / "docs" / "running.md", "ini")
    cli("init", "project")
    shutil.copytree("project", ".", dirs_exist_ok=True)
    Path("mine.cfg").write_text(text)
    assert "mine, crf, length, seed 2" in cli("study", "train", "mine.cfg", "--dry-run").out


@pytest.mark.usefixtures("examples")
def test_the_reader_example_trains_with_plain_spacy():
    ((_, text),) = blocks(ROOT / "docs" / "api.md", "ini")
    config = load_config(ROOT / "configs" / "lookup.cfg")
    config["corpora"] = load_config_from_str("[corpora]\n" + text)["corpora"]
    config.to_disk("mine.cfg", interpolate=False)
    train("mine.cfg", "model")
    assert spacy.load("model/model-best").meta["performance"]["ents_f"] > 0.3


@pytest.mark.usefixtures("examples")
def test_the_remedies_train_in_a_config_of_ones_own():
    ((_, text),) = blocks(ROOT / "docs" / "improve.md", "ini")
    config = load_config(ROOT / "configs" / "lookup.cfg")
    del config["corpora"]["train"]
    parents = "[components]\n[initialize]\n[initialize.components]\n[corpora]\n"
    config = config.merge(load_config_from_str(parents + text))
    config["nlp"]["pipeline"].append("second_opinion")
    config.to_disk("mine.cfg", interpolate=False)
    for name, first in (("train", 0), ("new", 60), ("labelled", 120)):
        write_corpus(demo().select(range(first, first + 40)), Path(f"{name}.spacy"))
    train(
        "mine.cfg", "model", overrides={"paths.train": "train.spacy", "paths.dev": "labelled.spacy"}
    )
    assert spacy.load("model/model-best").meta["performance"]["ents_f"] > 0.9


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_those_of_the_stored_results_and_links_lead_somewhere(page):
    updated = runpy.run_path(str(ROOT / "scripts" / "update_docs.py"))["updated"]
    assert updated(page.read_text()) == page.read_text(), "run scripts/update_docs.py"
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
