import json
from contextlib import suppress
from dataclasses import replace

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from support import documents, marked, surfaces

from hardsplit import Corpus, HardsplitError, ReadOptions
from hardsplit.formats import corpus_bytes, read_corpus, write_corpus


def through(folder, suffix, corpus):
    path = folder / f"corpus{suffix}"
    path.write_bytes(corpus_bytes(corpus, path))
    return read_corpus(path).documents


@pytest.mark.parametrize("suffix", [".spacy", ".jsonl", ".conllu", ".conll"])
@given(original=st.lists(documents(), min_size=1, max_size=4))
def test_what_is_written_is_read_back(tmp_path, suffix, original):
    expected = [replace(d, spaces=None) for d in original] if suffix == ".conll" else original
    assert through(tmp_path, suffix, Corpus(original)) == expected


@pytest.mark.parametrize("suffix", [".spacy", ".jsonl", ".conllu", ".conll"])
def test_a_mention_across_sentences_survives(tmp_path, suffix):
    corpus = Corpus([marked("at [St .", "Velmora|LOC] now", "Bye")])
    assert surfaces(through(tmp_path, suffix, corpus)) == [["St . Velmora", "LOC"]]


@pytest.fixture
def annotated():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Tavi", "left", "Velmora", "Go"],
        spaces=[True, True, False, False],
        lemmas=["Tavi", "leave", "Velmora", "go"],
        pos=["PROPN", "VERB", "PROPN", "VERB"],
        morphs=["", "Tense=Past", "", ""],
        heads=[1, 1, 1, 3],
        deps=["nsubj", "ROOT", "obj", "ROOT"],
        user_data={"date": "2024", ("._.", "score", None, None): 0.5},
    )
    doc.spans["sc"] = [Span(doc, 2, 3, "LOC", kb_id="Q1"), Span(doc, 0, 3, "EVENT")]
    doc.cats = {"news": 1.0}
    return doc


def test_spacy_reads_all_annotations_back(tmp_path, annotated):
    annotated.ents = [Span(annotated, 0, 1, "PER", kb_id="Q2")]
    DocBin(docs=[annotated], store_user_data=True).to_disk(tmp_path / "in.spacy")
    write_corpus(read_corpus(tmp_path / "in.spacy"), tmp_path / "out.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert (doc.to_json(), doc.user_data) == (annotated.to_json(), annotated.user_data)


def test_mentions_in_a_span_group_are_not_overlooked(tmp_path, annotated):
    annotated.spans["mine"] = list(annotated.spans.pop("sc"))
    DocBin(docs=[annotated]).to_disk(path := tmp_path / "in.spacy")
    with pytest.raises(HardsplitError, match="--span-group"):
        read_corpus(path)
    corpus = read_corpus(path, ReadOptions(span_group="mine", overlaps="longest"))
    assert surfaces(corpus) == [["Tavi left Velmora", "EVENT"]]


def test_docs_without_ents_are_not_made_gold_by_writing_them(tmp_path):
    write_corpus(read_corpus([spacy.blank("en")("No names here")]), tmp_path / "out.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    assert [token.ent_iob_ for token in doc] == [""] * 3


KEYS = """
text data tokens ner_tags spans label labels start end annotations result value meta answer id
annotation_id _input_hash fields responses ner.responses annotation_agent paragraphs sentences
tokenized_text ner classes sents ents taxonomy to_name
"""
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.sampled_from(["a b", "B-X", "", "🎈\r\nb", " "]),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
)
PIECES = [
    "\n",
    "\n\n",
    "\t",
    " ",
    ",",
    '"',
    "#",
    "O",
    "B-X",
    "I-",
    "1",
    "1-2",
    "a",
    "-DOCSTART-",
    "word",
    "tag",
    "\t_" * 8,
]


@given(
    st.tuples(st.just(".jsonl"), JSON.map(json.dumps).map(str.encode))
    | st.tuples(
        st.just(".conll"),
        st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode),
    )
    | st.tuples(st.sampled_from([".spacy", ".json", ".conll"]), st.binary())
)
def test_any_input_gives_a_sound_corpus_or_our_own_error(tmp_path, case):
    path = tmp_path / f"fuzzed{case[0]}"
    path.write_bytes(case[1])
    with suppress(HardsplitError):
        corpus = read_corpus(path)
        assert all(0 <= start < end <= len(d) for d in corpus for start, end, _ in d.mentions)
        assert through(tmp_path, ".spacy", corpus)[0].words == corpus[0].words
