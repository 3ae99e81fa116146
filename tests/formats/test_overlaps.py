"""Nested and overlapping mentions, from reading to writing."""

import json
from dataclasses import replace

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span
from spacy.util import filter_spans
from support import data_file, marked, nested_documents, surfaces

import hardsplit
from hardsplit import Corpus, HardsplitError, ReadOptions
from hardsplit.formats import corpus_bytes, read_corpus, write_corpus

BANK = marked("the [[Velmora|LOC] Savings Bank|ORG] shut")
NLP = spacy.blank("en")


def triples(spans):
    return [(span.start, span.end, span.label_) for span in spans]


def docs_in(path):
    return list(DocBin().from_disk(path).get_docs(NLP.vocab))


def bank(ents, spans):
    doc = NLP("the Velmora Savings Bank shut")
    doc.spans["sc"] = [Span(doc, *span) for span in spans]
    if ents is not None:
        doc.ents = [Span(doc, *span) for span in ents]
    return doc


@pytest.mark.parametrize("suffix", [".spacy", ".jsonl", ".json"])
@given(original=st.lists(nested_documents(), min_size=1, max_size=4))
def test_overlaps_are_read_back(tmp_path, suffix, original):
    path = tmp_path / f"corpus{suffix}"
    path.write_bytes(corpus_bytes(Corpus(original), path))
    assert read_corpus(path).documents == original


@given(document=nested_documents())
def test_spacy_gets_all_as_spans_and_its_own_choice_of_the_longest_as_ents(tmp_path, document):
    write_corpus(Corpus([BANK, document]), path := tmp_path / "out.spacy")
    doc = docs_in(path)[1]
    assert triples(doc.spans["sc"]) == list(document.mentions)
    assert triples(doc.ents) == triples(filter_spans(doc.spans["sc"]))


def test_every_part_of_a_split_has_the_span_group(cli, tmp_path):
    flat = [marked(f"[Tavi|PER] left at {hour}") for hour in range(20)]
    write_corpus(Corpus([BANK, *flat]), path := tmp_path / "in.jsonl")
    cli("split", path, "--method", "random", "-o", tmp_path)
    docs = [doc for part in ("train", "dev", "test") for doc in docs_in(tmp_path / f"{part}.spacy")]
    assert sum(len(doc.spans["sc"]) for doc in docs) == 22


@pytest.mark.parametrize("suffix", [".conll", ".iob", ".tsv", ".conllu"])
def test_columns_refuse_overlaps_until_the_longest_are_asked_for(cli, tmp_path, suffix):
    write_corpus(Corpus([BANK]), source := tmp_path / "in.jsonl")
    out = tmp_path / f"out{suffix}"
    assert 'in.jsonl:1: "Velmora Savings Bank" and' in cli("convert", source, out, code=2).err
    assert not out.exists()
    assert "left out a mention" in cli("convert", source, out, "--overlaps", "longest").err
    assert surfaces(read_corpus(out)) == [["Velmora Savings Bank", "ORG"]]
    with pytest.raises(HardsplitError, match=r"in.jsonl:1: overlapping spans"):
        read_corpus(source, ReadOptions(overlaps="error"))


@pytest.mark.parametrize("as_json", [False, True])
def test_the_span_group_is_read_unless_ents_are_another_layer(tmp_path, caplog, as_json):
    def read(ents, **options):
        source = [bank(ents, BANK.mentions)]
        if as_json:
            (tmp_path / "doc.jsonl").write_text(json.dumps(source[0].to_json()))
            source = tmp_path / "doc.jsonl"
        return read_corpus(source, ReadOptions(**options))[0].mentions

    outer, inner = BANK.mentions
    assert read(None) == read([outer]) == read([inner]) == BANK.mentions
    assert read([inner], span_group="ents") == (inner,)
    assert not caplog.text
    assert read([(4, 5, "EVENT")]) == ((4, 5, "EVENT"),)
    assert "--span-group sc" in caplog.text


def test_perturbed_docs_keep_the_ents_that_they_had():
    (doc,) = hardsplit.perturb([bank(BANK.mentions[1:], BANK.mentions)], "uppercase")
    assert (triples(doc.ents), list(doc.spans)) == ([(1, 2, "LOC")], ["sc"])
    assert triples(doc.spans["sc"]) == list(BANK.mentions)


def test_each_nested_mention_keeps_its_own_kb_id(tmp_path, caplog):
    spans = [
        {"start": 0, "end": 12, "label": "ORG", "kb_id": "Q1"},
        {"start": 0, "end": 7, "label": "LOC", "kb_id": "Q2"},
    ]
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "Velmora Bank", "spans": spans}))
    hardsplit.convert(tmp_path / "a.jsonl", tmp_path / "b.spacy")
    hardsplit.convert(tmp_path / "b.spacy", tmp_path / "c.jsonl")
    assert json.loads((tmp_path / "c.jsonl").read_text())["spans"] == spans
    assert not caplog.text


def test_one_label_in_two_spellings_on_a_span_is_one_mention(tmp_path):
    twice = replace(BANK, mentions=(BANK.mentions[1], BANK.mentions[1]._replace(label="loc")))
    write_corpus(Corpus([twice, BANK]), path := tmp_path / "in.jsonl")
    assert read_corpus(path)[0].mentions == BANK.mentions[1:]


def test_litbank_is_read_whole():
    folder = data_file("litbank")
    lines = {
        (file.name, line.split("\t")[1])
        for file in folder.glob("*.ann")
        for line in file.read_text().splitlines()
    }
    assert sum(len(document.mentions) for document in read_corpus(folder)) == len(lines)
