"""`split` gives back the user's own records, and other outputs load in their tools."""

import json
from pathlib import Path
from random import Random

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training.converters import conll_ner_to_docs, conllu_to_docs
from support import invented_word, marked, surfaces

from hardsplit import Corpus, Document, HardsplitError, Mention, ReadOptions
from hardsplit.formats import corpus_bytes, read_corpus
from hardsplit.formats.language import blank_pipeline, stop_words

CASES = Path(__file__).parent / "tool-cases"
PARTS = ("train", "dev", "test")
RANDOM = Random(0)
NAMES = [invented_word(RANDOM) for _ in range(20)]
RECORDS = [
    {
        "ID": number,
        "text": f"{name} left",
        "spans": [{"start": 0, "end": 8, "label": "PER", "kb_id": f"Q{number}", "id": 7}],
        "cats": {"news": 1.0},
        "relations": [{"head": 7, "child": 7}],
        "note": None,
    }
    for number, name in enumerate(NAMES)
]
SENTENCES = [
    f"# sent_id = {name}\n"
    f"1\t{name}\t_\tPROPN\t_\tprop\t4\tnsubj\t4:nsubj\tNER=B-PER|Gloss=x\n"
    "2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tde\tde\tADP\t_\t_\t4\tcase\t_\t_\n3\tle\tle\tDET\t_\t_\t4\tdet\t_\t_\n"
    f"4\t{name.lower()}\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
    for name in NAMES
]


@pytest.fixture
def split(cli, tmp_path):
    def split(name, content, suffix):
        (tmp_path / name).write_text(content)
        out = tmp_path / "out"
        said = cli("split", tmp_path / name, "--method", "random", "--format", suffix, "-o", out)
        return [out / f"{part}.{suffix}" for part in PARTS], said.err

    return split


def loaded(path):
    return list(DocBin().from_disk(path).get_docs(spacy.blank("xx").vocab))


@pytest.mark.parametrize("suffix", ["jsonl", "json"])
def test_json_records_come_back_equal(split, suffix):
    files, said = split("all.json", json.dumps(RECORDS, indent=1), suffix)
    texts = [file.read_text() for file in files]
    if suffix == "jsonl":
        texts = [f"[{','.join(text.splitlines())}]" for text in texts]
    records = [record for text in texts for record in json.loads(text)]
    assert sorted(records, key=lambda record: record["ID"]) == RECORDS
    assert "does not hold" not in said


def test_all_annotations_of_a_task_stay_in_one_part(split):
    answers = [r | {"_input_hash": r["ID"], "_session_id": who} for who in "ab" for r in RECORDS]
    files, _ = split("all.jsonl", "\n".join(map(json.dumps, answers)), "jsonl")
    parts = [[json.loads(line)["ID"] for line in file.read_text().splitlines()] for file in files]
    assert all(part.count(number) == 2 for part in parts for number in part)
    assert sum(map(len, parts)) == 40


@pytest.mark.parametrize(
    ("suffix", "head", "blocks"),
    [
        ("conllu", "", SENTENCES),
        ("conll", "", [f"-DOCSTART- -X- O\n\n{n} NNP S-PER\n\n{n}s VBZ O\n\n" for n in NAMES]),
        ("conll", "-DOCSTART- -X- O\n", [f"{n} -X- _ B-PER\nleft -X- _ O\n\n" for n in NAMES]),
        ("tsv", "word\ttag\n", [f"# id = {n}\n{n}\tB-PER\n\n" for n in NAMES]),
        ("iob", "", [f"{n}|NNP|B-PER left|VBD|O\n" for n in NAMES]),
    ],
)
def test_lines_come_back_the_same(split, suffix, head, blocks):
    files, _ = split(f"all.{suffix}", head + "".join(blocks), suffix)
    indices = json.loads((files[0].parent / "split.json").read_text())["indices"]
    for part, file in zip(PARTS, files, strict=True):
        assert file.read_text() == head + "".join(blocks[index] for index in indices[part])


def test_a_spacy_file_holds_cats_links_and_ids_and_the_rest_is_said(split):
    files, said = split("all.json", json.dumps(RECORDS), "spacy")
    docs = [doc for file in files for doc in loaded(file)]
    assert {doc.ents[0].kb_id_ for doc in docs} == {f"Q{number}" for number in range(20)}
    assert all(doc.cats == {"news": 1.0} and doc.user_data["relations"] for doc in docs)
    assert "The .spacy output does not hold: the spans' id." in said


def test_a_spacy_file_holds_the_parse_and_the_rest_is_said(split):
    files, said = split("all.conllu", "".join(SENTENCES), "spacy")
    doc = loaded(files[0])[0]
    assert [(t.dep_, t.head.i) for t in doc] == [("nsubj", 2), ("case", 2), ("ROOT", 2)]
    assert (doc[1].text, str(doc[0].morph)) == ("du", "prop=Yes")
    assert "enhanced dependencies; multiword tokens" in said


def test_columns_say_all_that_they_lose(split):
    _, said = split("all.json", json.dumps(RECORDS), "iob")
    assert "cats; kb_id; lists and objects in the metadata; metadata; spacing" in said


@pytest.mark.parametrize(
    ("suffix", "convert"), [(".conllu", conllu_to_docs), (".iob", conll_ner_to_docs)]
)
def test_spacys_converter_reads_our_columns(suffix, convert):
    attributes = {"MORPH": ("prop|3", "", "", "")}
    document = marked("[Tavi Orlune|PER] left", "[Velmora|GPE_LOC]", attributes=attributes)
    text = corpus_bytes(Corpus([document, marked("Bye", meta={"id": 1})]), Path("a" + suffix))
    docs = list(convert(text.decode(), no_print=True))
    assert [token.text for doc in docs for token in doc] == [*document.words, "Bye"]
    assert [[e.text, e.label_] for doc in docs for e in doc.ents] == surfaces([document])


@pytest.mark.parametrize("suffix", [".conllu", ".conll", ".jsonl", ".json", ".spacy"])
@pytest.mark.parametrize("label", ["A|B", "a=b", "100%7C", "Job Title", "C#", "TYPE_1"])
def test_any_label_survives(tmp_path, suffix, label):
    corpus = Corpus([Document(("Tavi", "left"), (Mention(0, 1, label),))])
    (path := tmp_path / f"a{suffix}").write_bytes(corpus_bytes(corpus, path))
    assert surfaces(read_corpus(path)) == [["Tavi", label]]


def test_a_script_without_spaces_gets_none_and_stays_bare_tokens(cli, tmp_path):
    for name in ("a.spacy", "a.jsonl"):
        cli("convert", CASES / "chinese-characters.conll", tmp_path / name)
        document = read_corpus(tmp_path / name)[0]
        assert (document.text(), document.spaces) == ("塔维洛住在维莫拉。", None)
    assert marked("他 读 New York Times 了 吗").text() == "他读New York Times了吗"
    assert marked("the sign 维 stood here").text() == "the sign 维 stood here "


def test_a_language_that_spacy_lacks_has_the_multilingual_defaults():
    corpus = read_corpus(CASES / "model-spans.jsonl", ReadOptions(lang="sw"))
    assert (corpus.lang, blank_pipeline("sw").lang, stop_words("sw")) == ("sw", "xx", set())
    assert blank_pipeline("deu").lang == "de"


@pytest.mark.parametrize("lang", ["ja", "ko", "th", "vi"])
def test_only_running_text_needs_a_tokenizer(cli, lang):
    if blank_pipeline(lang).lang == lang:
        pytest.skip("this tokenizer is installed")
    tokens = CASES / "chinese-characters.conll"
    cli("inspect", "--train", tokens, "--test", tokens, "--lang", lang)
    with pytest.raises(HardsplitError, match=f"--lang {lang} needs a tokenizer"):
        read_corpus(CASES / "cluener.json", ReadOptions(lang=lang))
