import json

import pytest
from support import surfaces

from hardsplit import HardsplitError, ReadOptions
from hardsplit.formats import read_corpus

TEXT = "Tavi left Velmora"
SPAN = {"start": 10, "end": 17}


@pytest.fixture
def read(tmp_path):
    def read(*records, **options):
        path = tmp_path / "export.jsonl"
        path.write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in records))
        return read_corpus(path, ReadOptions(**options))

    return read


def annotation(label, **fields):
    return {
        "result": [{"value": {**SPAN, "labels": [label]}}, {"value": {"choices": ["x"]}}],
        **fields,
    }


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "spans": [{**SPAN, "label": "LOC"}], "answer": "accept"},
        {
            "text": TEXT,
            "tokens": [{"text": w} for w in TEXT.split()],
            "spans": [{**SPAN, "label": "LOC"}],
        },
        {"text": TEXT, "labels": [[10, 17, "LOC"]]},
        {"Text": TEXT, "Label": [["10", 17.0, " LOC"]]},
        {
            "text": TEXT,
            "entities": [{"start_offset": 10, "end_offset": 17, "label": "LOC"}],
            "relations": [],
        },
        {"text": TEXT, "my_spans": [{**SPAN, "label": "LOC"}]},
        {"text": TEXT, "annotation_id": 1, "ner": [{**SPAN, "text": "Velmora", "labels": ["LOC"]}]},
        [TEXT, {"entities": [[10, 17, "LOC"]]}],
        [[TEXT, {"entities": [[10, 17, "LOC"]]}]],
        {"tokens": TEXT.split(), "ner_tags": ["O", "O", "B-LOC"], "pos_tags": [1, 2, 3]},
        {
            "data": {"body": TEXT},
            "annotations": [annotation("ORG", was_cancelled=True), annotation("LOC")],
        },
        {
            "data": {"text": TEXT},
            "annotations": [annotation("LOC"), annotation("LOC")],
            "predictions": [annotation("X")],
        },
        {
            "data": {"text": TEXT},
            "annotations": [annotation("ORG"), annotation("LOC", ground_truth=True)],
        },
    ],
)
def test_each_export_gives_one_document_with_its_mention(read, record):
    corpus = read(record)
    assert [document.words for document in corpus] == [tuple(TEXT.split())]
    assert surfaces(corpus) == [["Velmora", "LOC"]]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"text": "a"', "not valid JSON"),
        ({"text": TEXT, "label": [[10, 99, "LOC"]]}, "pass its end"),
        ({"text": TEXT, "label": [[4, 5, "LOC"]]}, "cover no text"),
        ({"text": TEXT, "spans": [{"start": 1}]}, "not a span"),
        (
            {"text": TEXT, "spans": [{"start": 9, "end": 16, "text": "Velmora", "label": "X"}]},
            "not 'Velmora'",
        ),
        ({"text": "🎈 a\r\nb Tavi left", "label": [[2, 9, "X"]]}, "misses token boundaries"),
        ({"tokens": ["a", "b"], "ner_tags": ["O"]}, "2 tokens but 1 tags"),
        ({"tokens": ["a", "b"], "ner_tags": ["O", "-"]}, "partial"),
        (
            {"text": "a b", "tokens": ["a", "b"], "ner_tags": ["O", "O"], "spans": [[0, 1, "X"]]},
            "disagree",
        ),
        ('{"text": "\\ud83c"}', "surrogate"),
        ('{"text": "a", "meta": ' + "[" * 150 + "]" * 150 + "}", "nested deeper"),
        ('{"text": "a", "meta": ' + "[" * 100_000, "nested deeper"),
        ({"text": "a " * 3_000_000}, "over the limit"),
    ],
    ids=range(13),
)
def test_bad_record_names_its_line_and_cause(read, record, message):
    with pytest.raises(HardsplitError, match=f"export.jsonl:3: .*{message}"):
        read({"text": "fine", "spans": []}, "", record)


def test_an_offset_inside_a_token_splits_it_aloud(read, caplog):
    (document,) = read({"text": "a Velmoran ship", "label": [[2, 9, "LOC"]]})
    assert (document.words, document.text()) == (("a", "Velmora", "n", "ship"), "a Velmoran ship")
    assert "export.jsonl:1: split a word" in caplog.text


def test_offsets_that_are_all_off_by_one_are_refused(read):
    with pytest.raises(HardsplitError, match="look shifted"):
        read(*[{"text": TEXT, "label": [[10, 16, "LOC"]]}] * 6)


def test_metadata_reaches_the_fields(read):
    prodigy = {"text": TEXT, "meta": {"Date": "2024-01-31"}, "_annotator_id": "a1", "spans": []}
    studio = {
        "id": 7,
        "data": {"text": TEXT, "source": "x"},
        "annotations": [annotation("L", completed_by={"id": 3})],
    }
    first, second = (document.fields() for document in read(prodigy, studio))
    assert (first["date"], first["annotator"]) == ("2024-01-31", "a1")
    assert second == {"id": "7", "source": "x", "annotator": "3"}


def test_one_text_from_two_annotators_is_one_document(read):
    def answer(label):
        return {"text": TEXT, "_input_hash": 5, "spans": [{**SPAN, "label": label}]}

    assert len(read(answer("LOC"), answer("LOC"))) == 1
    with pytest.raises(HardsplitError, match="disagree"):
        read(answer("LOC"), answer("ORG"))


def test_lang_picks_the_tokenizer(read):
    assert read({"text": "l'eau", "spans": []}, lang="fr")[0].words == ("l'", "eau")
    with pytest.raises(HardsplitError, match=r"unknown language 'engl'.*'en'"):
        read({"text": "a", "spans": []}, lang="engl")
