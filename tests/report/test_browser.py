"""The pages in a real browser, which all these tests share."""

import csv
import json
import re
import shutil
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from support import ROOT, demo, invented_word

import hardsplit
from hardsplit import Corpus, Results
from hardsplit.engine.results import Example, StudyResults
from hardsplit.formats import write_corpus
from hardsplit.report.files import save_results

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
SCRIPT = "<script>window.broken=1</script>"
RELEASED = ROOT / "tests" / "stored" / "a0fdd21"
# The lowest contrast of any visible text with the nearest background, as WCAG defines it.
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((v) => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (node) => {
    const own = getComputedStyle(node).backgroundColor;
    return own === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : own;
  };
  const texts = [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility()
    && [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()));
  const ratios = texts.map((node) => light(getComputedStyle(node).color) / light(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(browser):
    """Open a file offline. It may load nothing else, raise nothing and run none of users' text."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    assert (errors, page.evaluate("window.broken")) == ([], None)
    assert all(re.match(r"file:.*\.html|blob:", url) for url in requests)
    context.close()


def headers(page):
    return page.locator("#names header").all_inner_texts()


def with_errors(examples, folder):
    save_results(StudyResults.read(RELEASED).model_copy(update={"examples": examples}), folder)
    return folder / "report.html"


def error(text, name, **fields):
    focus = text.index(name), text.index(name) + len(name)
    place = {"dataset": "corpus", "config": "lookup", "condition": "random", "kind": "missed"}
    own = {"label": "LOC", "gold": [(*focus, "LOC")], "predicted": [], **place, **fields}
    return Example(text=text, focus=focus, **own)


def test_the_questions_come_in_order_and_each_finding_leads_to_one(visit, folder):
    page = visit(folder / "report.html")
    sections = page.eval_on_selector_all("section", "all => all.map((each) => each.id)")
    assert sections == ["summary", "data", "score", "drops", "why", "next", "errors", "repeat"]
    links = page.eval_on_selector_all(".findings li > a", "all => all.map((each) => each.hash)")
    assert len(links) == len(Results.load(folder).summary())
    assert {link[1:] for link in links} <= {*sections}


def test_errors_are_searched_and_back_restores_the_filters(visit, folder):
    page = visit(folder / "report.html")
    filters = {"config": "twin", "condition": "entity-disjoint", "label": SCRIPT, "kind": "missed"}
    for name, value in filters.items():
        page.select_option(f"select[name={name}]", value)
    every = Results.load(folder).examples
    own = [each for each in every if filters.items() <= each.items()]
    counts = Counter(each["text"][slice(*each["focus"])] for each in own)
    assert page.inner_text("#count").startswith(f"{len(own)} of {len(every):,} errors")
    shown = headers(page)
    assert [int(re.search(r"(\d+)×", text)[1]) for text in shown] == [
        count for _, count in counts.most_common(20)
    ]
    assert SCRIPT in page.locator("#names mark small").all_inner_texts()
    rarest = counts.most_common()[-1][0]
    page.locator("[name=name]").press_sequentially(rarest.upper())
    assert len(found := headers(page)) == sum(rarest.lower() in name.lower() for name in counts)
    page.click("nav a[href='#why']")
    page.reload()
    assert headers(page) == found
    page.go_back()
    page.go_back()
    assert (page.input_value("[name=name]"), headers(page)) == ("", shown)


def test_the_cause_links_to_the_errors_of_its_label(visit, folder):
    page = visit(folder / "report.html")
    label = re.search(r"The label (.+?) loses most", page.inner_text("#why details[open]"))[1]
    page.locator("#why .quotes a").first.click()
    assert page.input_value("[name=label]") == label
    assert page.input_value("[name=condition]") == "entity-disjoint"
    page.go_back()
    assert page.input_value("[name=label]") == ""


def test_overlapping_mentions_and_wide_characters_are_marked_in_place(visit, tmp_path):
    text = "😀 <!-- Bank of Velmora </script> shut"
    nested = error(text, "Velmora", gold=[(7, 22, "ORG"), (15, 22, "LOC")])
    page = visit(with_errors([nested], tmp_path))
    assert page.locator("#names mark").all_inner_texts() == ["Bank of VelmoraORG", "VelmoraLOC"]
    assert page.locator("#names dd").last.inner_text() == text


def test_a_table_is_copied_and_downloaded_with_no_formula(visit, tmp_path):
    results = StudyResults.read(RELEASED)
    results.rows[0].condition, results.rows[0].versus_control.drop = "=1+1\t=2", -0.02
    save_results(results, tmp_path)
    page = visit(tmp_path / "report.html")
    table = page.locator("#drops .table").first
    with page.expect_download() as download:
        table.get_by_text("Download CSV").click()
    text = download.value.path().read_text("utf-8-sig")
    first = list(csv.reader(text.splitlines()))[1]
    assert (first[0], first[4]) == ("'=1+1 =2", "-2.0")
    table.get_by_text("Copy CSV").click()
    assert page.evaluate("navigator.clipboard.readText()") == text
    table.get_by_text("Copy LaTeX").click()
    assert r"\begin{tabular}" in page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_can_read_everything(visit, folder, scheme):
    page = visit(folder / "report.html")
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme=scheme)
    page.eval_on_selector_all("details", "all => all.forEach((each) => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(CONTRAST) >= 4.5
    is_white = page.evaluate("getComputedStyle(document.body).backgroundColor").count("255") == 3
    assert is_white == (scheme == "light")


def test_the_keyboard_reaches_the_folds_and_the_filters(visit, folder):
    page = visit(folder / "report.html")
    for key in ("Tab", "Tab", "Enter", "Tab", "Enter"):  # the link to the data, then its fold
        page.keyboard.press(key)
    assert page.locator("#data table").first.is_visible()
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    page.focus("nav a[href='#errors']")
    for key in ("Enter", "Tab", "q", "q", "q", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#count") == "Nothing matches these filters."


def test_print_shows_every_table_whole_and_dark_on_white(visit, folder):
    page = visit(folder / "report.html")
    page.set_viewport_size({"width": 700, "height": 1000})  # the width of A4 inside its margins
    page.emulate_media(media="print", color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("table:visible").count() == page.locator("table").count()
    assert page.locator("button:visible, nav:visible").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_a_hundred_thousand_errors_fit_and_each_name_is_found(visit, tmp_path):
    random = Random(0)
    context = " ".join(invented_word(random) for _ in range(12))
    names = [f"{invented_word(random)} {number}" for number in range(100_000)]
    path = with_errors([error(f"{context} {name} {context}", name) for name in names], tmp_path)
    assert path.stat().st_size < 10_000_000
    assert len(json.loads((tmp_path / "examples.json").read_bytes())) == 100_000
    page = visit(path)
    assert re.search(r"100,000 in all.*a sample of.*examples\.json", page.inner_text("#errors > p"))
    page.fill("[name=name]", names[-1])
    assert page.inner_text("#count").startswith("1 of 100,000 errors")


def test_the_errors_of_an_earlier_release_are_called_a_sample(visit, tmp_path):
    examples = StudyResults.read(RELEASED).examples
    page = visit(with_errors(examples, tmp_path))
    assert f"only this sample of {len(examples)} errors" in page.inner_text("#errors")
    page.fill("[name=name]", "Vamaga")
    assert headers(page)[0].startswith("Vamaga ")


def test_compare_and_inspect_have_only_their_own_sections(visit, tmp_path):
    gold = demo().select(range(30))
    worse = Corpus([replace(document, mentions=document.mentions[1:]) for document in gold])
    write_corpus(gold, old := tmp_path / "old.jsonl")
    write_corpus(worse, new := tmp_path / "new.jsonl")
    hardsplit.compare(old, old, new, output=tmp_path)
    page = visit(tmp_path / "report.html")
    assert "Drops" not in page.inner_text("nav")
    assert page.locator("#names dl").first.locator("dt").all_inner_texts() == ["Gold", "Old", "New"]
    assert page.inner_text("#count").startswith(f"{sum(bool(d.mentions) for d in gold)} of")
    hardsplit.inspect(old, output=tmp_path)
    page = visit(tmp_path / "inspect.html")
    assert "in 30 documents" in page.inner_text(".findings")
    assert page.locator("#data").get_by_text("Download CSV").first.is_visible()
