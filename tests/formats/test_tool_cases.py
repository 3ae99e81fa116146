"""The invented files in each tool's forms, with the right result for each."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

CASES = Path(__file__).parent / "tool-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
READABLE = [name for name in EXPECTED if "error" not in EXPECTED[name]]
MESSAGES = {
    "two-span-keys.jsonl": "round_one and round_two each hold spans. Choose the gold ones with",
    "prodigy-ner-teach.jsonl": "annotation is partial",
    "doccano-users-disagree": "annotations that disagree",
}


def check(cli, source, name, out):
    cli("convert", source, out, *EXPECTED[name].get("args", ()))
    docs = list(DocBin().from_disk(out).get_docs(spacy.blank("xx").vocab))
    assert [[ent.text, ent.label_] for doc in docs for ent in doc.ents] == EXPECTED[name][
        "mentions"
    ]
    assert len(docs) == EXPECTED[name]["documents"]


@pytest.mark.parametrize("name", READABLE)
def test_spacy_finds_the_gold_mentions_in_the_converted_file(cli, tmp_path, name):
    check(cli, CASES / name, name, tmp_path / "out.spacy")


@pytest.mark.parametrize("name", [n for n in READABLE if not n.endswith(("zip", "parquet", "cy"))])
def test_the_file_as_windows_saves_it_gives_the_same(cli, tmp_path, name):
    copy = tmp_path / name
    (shutil.copytree if (CASES / name).is_dir() else shutil.copy)(CASES / name, copy)
    for file in copy.iterdir() if copy.is_dir() else [copy]:
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    check(cli, copy, name, tmp_path / "out.spacy")


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - READABLE))
def test_what_cannot_be_gold_is_refused_with_its_cause(cli, name):
    printed = cli("inspect", CASES / name, code=2).err
    assert MESSAGES[name] in printed
    assert name in printed
