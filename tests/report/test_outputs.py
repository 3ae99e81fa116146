"""The tables and the page, on a corpus whose words and labels look like code."""

import csv
import json
import shutil
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from support import ROOT, demo

import hardsplit
from hardsplit import Corpus, HardsplitError, Results
from hardsplit.formats import write_corpus
from hardsplit.scoring.label_map import relabel

SCRIPT = "<script>window.broken=1</script>"
LABELS = {"ORG": SCRIPT, "LOC": "a|b 50%_x $\\y$"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    documents = [
        replace(
            d,
            words=tuple(SCRIPT if w == "the" else w for w in d.words),
            mentions=relabel(d.mentions, LABELS),
        )
        for d in demo()
    ]
    write_corpus(Corpus(documents), corpus := folder / "=1+1.jsonl")
    shutil.copy(ROOT / "configs" / "lookup.cfg", twin := folder / "twin.cfg")
    hardsplit.audit(
        corpus,
        config=["lookup", twin],
        splits=["standard", "entity-disjoint"],
        perturbations=["entity-switch"],
        repeats=2,
        output=folder,
    )
    return folder


def test_the_sentences_name_the_real_drop_and_its_cause(folder):
    summary = Results.load(folder).summary()[0]
    assert ", on entity-disjoint." in summary
    assert "Real drops, in points of F: entity-disjoint" in summary
    assert "main cause is names that training never saw" in summary


def test_identical_configs_never_differ(folder):
    (pair,) = Results.load(folder).comparisons
    assert pair["wins"] == [0, 0]
    assert [(each["difference"], each["better"]) for each in pair["conditions"]] == [(0, None)] * 3


def test_results_have_a_signature_and_no_corpus_text(folder):
    text = (folder / "results.json").read_text()
    signature = json.loads(text)["signature"]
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


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_works_offline_in_a_browser(folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 375, "height": 800}, offline=True)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(url := (folder / "report.html").as_uri())
        assert (requests, errors, page.evaluate("window.broken")) == ([url], [], None)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.locator("figure svg").count() >= 5
        for name, value in {
            "condition": "entity-disjoint",
            "label": SCRIPT,
            "kind": "missed",
        }.items():
            page.select_option(f"select[name={name}]", value)
        shown = page.locator(".example:visible header").all_inner_texts()
        assert shown
        assert all(text.endswith(f"entity-disjoint · {SCRIPT} · missed") for text in shown)
        assert SCRIPT in page.locator(".example:visible mark small").all_inner_texts()
        browser.close()


def test_splits_without_controls_are_not_called_noise():
    (summary,) = Results.load(ROOT / "metrics" / "reference" / "blog-wnut17").summary()
    assert "The splits have no controls, so they get no verdict." in summary
