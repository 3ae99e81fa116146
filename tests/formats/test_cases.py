"""The files that users bring, and the real corpora."""

import json
from pathlib import Path

import pytest
from support import data_file, surfaces

from hardsplit import HardsplitError, ReadOptions
from hardsplit.diagnostics.inspection import describe
from hardsplit.formats import read_corpus

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("name", [name for name in EXPECTED if "error" not in EXPECTED[name]])
def test_case_is_read(name):
    corpus, expected = read_corpus(CASES / name), EXPECTED[name]
    assert surfaces(corpus) == expected["mentions"]
    counts = describe(corpus)
    assert (counts["documents"], counts["sentences"]) == (
        expected["documents"],
        expected["sentences"],
    )


@pytest.mark.parametrize(
    ("name", "options", "mentions"),
    [
        ("doccano-label-ids.jsonl", {"labels": tuple("ABCDE")}, [["Quillco", "E"]]),
        (
            "hf-int-tags.jsonl",
            {"labels": (*"OOOOOOO", "B-LOC", "O", "B-PER")},
            [["Tavi", "PER"], ["Velmora", "LOC"]],
        ),
        ("labelstudio-two-annotators.json", {"disagreement": "first"}, [["Quillco", "ORG"]]),
        ("labelstudio-two-annotators.json", {"disagreement": "last"}, [["Quillco", "LOC"]]),
    ],
)
def test_case_is_refused_until_an_option_settles_it(name, options, mentions):
    with pytest.raises(HardsplitError, match=rf"{name}:\d+: ") as raised:
        read_corpus(CASES / name)
    assert EXPECTED[name]["error"] in str(raised.value)
    corpus = read_corpus(CASES / name, ReadOptions(**options))
    assert (len(corpus), surfaces(corpus)) == (1, mentions)


def test_offsets_that_count_crlf_as_one_are_repaired_aloud(caplog):
    assert surfaces(read_corpus(CASES / "doccano-crlf.jsonl")) == [["Quillco", "ORG"]]
    assert "CRLF as one character" in caplog.text


@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "wnut17/wnut17train.conll": (3394, 3394, 62730, 1975),
        "wnut17/emerging.dev.conll": (1009, 1009, 15733, 836),
        "wnut17/emerging.test.annotated": (1287, 1287, 23394, 1079),
        "conll2003/conll2003-train.iob": (946, 14041, 203621, 23499),
        "conll2003/conll2003-valid.iob": (216, 3250, 51362, 5942),
        "conll2003/conll2003-test.iob": (231, 3453, 46435, 5648),
        "wikineural-en/val.conllu": (11590, 11590, 267839, 19621),
        "wikineural-en/test.conllu": (11597, 11597, 267155, 19675),
        "wikineural-de/val.conllu": (12330, 12330, 214562, 17616),
        "wikineural-de/test.conllu": (12372, 12372, 214648, 17444),
    }.items(),
)
def test_real_corpus_has_its_published_counts(name, counts):
    found = describe(read_corpus(data_file(name)))
    assert tuple(found[key] for key in ("documents", "sentences", "tokens", "mentions")) == counts
