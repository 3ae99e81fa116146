"""The tables and the page, on a corpus whose words and labels look like code."""

import csv
import json
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from support import ROOT, demo

from hardsplit import HardsplitError, Results


def test_the_sentences_name_the_real_drop_and_its_cause(folder):
    summary = " ".join(Results.load(folder).summary())
    assert ", on entity-disjoint." in summary
    assert "Real drops, in points of F: entity-disjoint" in summary
    assert "main cause is names that training never saw" in summary


def test_identical_configs_never_differ(folder):
    (pair,) = Results.load(folder).comparisons
    assert pair["wins"] == [0, 0]
    assert [(each["difference"], each["better"]) for each in pair["conditions"]] == [(0, None)] * 3


def test_results_have_a_signature_and_no_corpus_text(folder):
    text = "".join(p.read_text() for p in (folder / "results.json", *folder.glob("tables.*")))
    signature = json.loads((folder / "results.json").read_text())["signature"]
    assert set(signature) == {"corpora", "conditions", "seeds", "configs", "versions"}
    assert not any(
        document.surface(m) in text
        for document in demo()
        for m in document.mentions
        if m.end - m.start > 1
    )


def test_stored_results_give_the_same_files_again(folder, tmp_path):
    Results.load(folder).save(tmp_path)
    for name in ("results.json", "tables.md", "tables.csv", "tables.tex", "report.html"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_results_from_a_later_release_are_refused(tmp_path):
    (tmp_path / "results.json").write_text('{"format": 99}')
    with pytest.raises(HardsplitError, match="Upgrade"):
        Results.load(tmp_path)


def test_markdown_keeps_text_as_text(folder):
    page = MarkdownIt().enable("table").render((folder / "tables.md").read_text())
    assert "<script>" not in page
    assert "<td>a|b 50%_x $\\y$</td>" in page
    assert "<td>&lt;script&gt;window.broken=1&lt;/script&gt;</td>" in page


def test_csv_holds_no_formula(folder):
    rows = list(csv.DictReader((folder / "tables.csv").read_text().splitlines()))
    assert {row["dataset"] for row in rows} == {"'=1+1"}
    assert [float(row["f"]) for row in rows] == [row["f"] for row in Results.load(folder).rows]


def test_latex_keeps_text_as_text(folder):
    text = (folder / "tables.tex").read_text()
    assert r"a\textbar{}b 50\%\_x \$\textbackslash{}y\$" in text
    assert text.isascii()
    assert "<" not in text


def test_every_error_of_the_first_run_is_kept_with_its_name(folder):
    results = Results.load(folder)
    for row in results.rows:
        place = row["config"], row["condition"]
        own = [e for e in results.examples if (e["config"], e["condition"]) == place]
        unfound = [each for each in own if each["kind"] != "spurious"]
        mentions = row["sets"]["test"]["mentions"]
        assert len(unfound) == round(mentions * (1 - row["runs"][0]["recall"])) > 64
        for each in unfound:
            assert [*each["focus"], each["label"]] in each["gold"]
            assert [*each["focus"], each["label"]] not in each["predicted"]


def test_before_is_only_shown_where_the_model_was_right_until_the_perturbation(folder):
    caused = [each for each in Results.load(folder).examples if "before" in each]
    assert {each["condition"] for each in caused} == {"entity-switch"}
    for each in caused:
        was_predicted = [*each["before"]["focus"], each["label"]] in each["before"]["predicted"]
        assert was_predicted == (each["kind"] != "spurious")


def test_the_page_is_built_without_spacy_or_a_plotting_library(folder, tmp_path):
    shutil.copy(folder / "results.json", tmp_path)
    code = (
        "import sys, hardsplit.cli as cli\n"
        f"cli.app(['report', {str(tmp_path)!r}], standalone_mode=False)\n"
        "assert not {'spacy', 'matplotlib'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert (tmp_path / "report.html").is_file()


def test_splits_without_controls_are_not_called_noise():
    summary = " ".join(Results.load(ROOT / "metrics" / "reference" / "blog-wnut17").summary())
    assert "The splits have no controls, so they get no verdict." in summary
