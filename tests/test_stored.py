"""What each release stored still opens whole. It used its own corpus, or the bundled one."""

import json
import shutil

import pytest
from support import DEMO, ROOT

from hardsplit import HardsplitError, Results

RELEASES = sorted((ROOT / "tests" / "stored").iterdir())
REFERENCES = sorted((ROOT / "metrics" / "reference").iterdir())


def each(folders):
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


def stored(folder, name):
    return json.loads((folder / name).read_text())


@each(RELEASES)
def test_a_split_applies_as_it_was(release, cli, tmp_path):
    corpus = next(release.glob("corpus.*"), DEMO)
    cli("split", corpus, "--apply", release / "split.json", "-o", tmp_path)
    assert stored(tmp_path, "split.json") == stored(release, "split.json")


@each(RELEASES + REFERENCES)
def test_results_lose_nothing(release):
    results, before = Results.load(release), stored(release, "results.json")
    for part in ("rows", "comparisons", "notes", "signature"):
        assert getattr(results, part) == before[part]
    if (release / "examples.json").exists() and release in RELEASES:
        assert results.examples == stored(release, "examples.json") != []


@each(RELEASES + REFERENCES)
def test_copied_results_give_a_report_and_stay_as_they_are(release, cli, tmp_path):
    copies = [shutil.copy(path, tmp_path) for path in release.glob("[re]*s.json")]
    cli("report", tmp_path)
    for copy in map(type(tmp_path), copies):
        assert copy.read_bytes() == (release / copy.name).read_bytes()
    first = stored(release, "results.json")["rows"][0]
    assert f"{100 * first['f']:.1f}" in (tmp_path / "report.html").read_text()


def test_results_with_a_wrong_value_name_its_place(tmp_path):
    results = stored(RELEASES[0], "results.json")
    results["rows"][1]["drop_low"] = "much"
    (tmp_path / "results.json").write_text(json.dumps(results))
    with pytest.raises(HardsplitError, match=r"rows\.1\..*drop_low"):
        Results.load(tmp_path)
