"""Each tool's other forms. Only what a person has finished is gold."""

import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import pyarrow
import pytest
import spacy
from pyarrow import parquet
from spacy.tokens import Span
from support import surfaces

from hardsplit import HardsplitError, ReadOptions
from hardsplit.formats import files, read_corpus, read_input, read_predictions

GOLD, EMPTY, RAW = "Tavi left Velmora", "Nothing came", "Mirel stayed"
SPAN = {"start": 10, "end": 17, "label": "LOC"}
GUESS = {"start": 0, "end": 4, "label": "ORG"}
REGION = {"start": 10, "end": 17, "text": "Velmora", "labels": ["LOC"]}
HASHES = [{"_input_hash": n, "_task_hash": n, "_view_id": "ner_manual"} for n in range(3)]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(separator, *rows):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def offered(text):
    """A record that several tools can import."""
    return {"id": len(text), "text": text, "data": {"text": text}, "meta": {}}


def answered(text, status, *responses):
    return {
        "fields": {"body": text},
        "suggestions": {"ner": {"value": [GUESS]}},
        "responses": {"ner": [{"value": spans, "user_id": "u"} for spans in responses]},
        "status": status,
    }


def flattened(text, spans, status):
    own = {"ner.responses": [spans], "ner.responses.status": [status]}
    return {"text": text, "ner.suggestion": [GUESS], "topic.responses": ["news"], **own}


def paragraph(text, tags):
    tokens = [{"orth": word, "ner": tag} for word, tag in zip(text.split(), tags, strict=True)]
    return {"raw": text, "sentences": [{"tokens": tokens}]}


STUDIO_ROWS = (
    ["annotation_id", "annotator", "id", "ner", "text"],
    [1, 1, 1, json.dumps([REGION]), GOLD],
    [2, 1, 2, "", EMPTY],
    ["", "", 3, "", RAW],
)
# Each has a text with a mention, one finished without any, and one that is not gold.
EXPORTS = {
    "spans": [
        jsonl({"text": GOLD, "spans": [SPAN]}, {"text": EMPTY, "spans": []}, {"text": RAW}),
        jsonl(
            {"text": GOLD, "mine": [SPAN], "pred_spans": [GUESS]},
            {"text": EMPTY, "mine": [], "pred_spans": [GUESS]},
            {"text": RAW, "mine": None, "pred_spans": [GUESS]},
        ),
        jsonl(
            {"text": GOLD, "spans": [SPAN], "entities": [GUESS | {"score": 0.5}], "words": [{}]},
            {"text": EMPTY, "spans": [], "annotations": [{"note": "x"}], "paragraphs": 2},
            {"text": RAW, "labels": []},
        ),
    ],
    "prodigy": [
        jsonl(
            offered(GOLD) | HASHES[0] | {"spans": [SPAN], "answer": "accept"},
            offered(EMPTY) | HASHES[1] | {"answer": "accept"},
            offered(RAW) | HASHES[2] | {"spans": [GUESS]},
        )
    ],
    "label-studio": [
        json.dumps(
            [
                {"data": {"text": GOLD}, "annotations": [{"result": [{"value": REGION}]}]},
                {"data": {"text": EMPTY}, "annotations": [{"result": []}]},
                {"data": {"text": RAW}, "annotations": [], "predictions": [{"result": []}]},
            ]
        ),
        table(",", *STUDIO_ROWS),
        "\ufeff" + table(";", ["Export"], [], *STUDIO_ROWS, [""] * 5),
        table("\t", *STUDIO_ROWS).replace("\ttext", "\tstory"),
    ],
    "argilla": [
        jsonl(
            *(
                {"text": text, "annotation": spans, "annotation_agent": "a", "status": status}
                for text, spans, status in (
                    (GOLD, [["LOC", 10, 17]], "Validated"),
                    (EMPTY, [], "Validated"),
                    (RAW, [GUESS], "Discarded"),
                )
            )
        ),
        jsonl(
            answered(GOLD, "completed", [SPAN], [SPAN]),
            answered(EMPTY, "completed", []),
            answered(RAW, "pending"),
        ),
        jsonl(
            flattened(GOLD, [SPAN], "submitted"),
            flattened(EMPTY, [], "submitted"),
            flattened(RAW, [GUESS], "draft"),
        ),
        jsonl(
            *(
                {"text": text, "ner": [{"value": spans, "status": status}], "ner-suggestion": None}
                for text, spans, status in (
                    (GOLD, {key: [value] for key, value in SPAN.items()}, "submitted"),
                    (EMPTY, {key: [] for key in SPAN}, "submitted"),
                    (RAW, None, "discarded"),
                )
            )
        ),
    ],
    "hugging-face": [
        jsonl(
            {"tokens": GOLD.split(), "ner_tags": ["O", "O", "B-LOC"], "spans": ["LOC: Velmora"]},
            {"tokens": EMPTY.split(), "ner_tags": ["O", "O"], "spans": []},
            {"tokens": RAW.split(), "ner_tags": None},
        )
    ],
    "ner-annotator": [
        json.dumps(
            {
                "classes": ["LOC"],
                "annotations": [
                    [GOLD + "\r", {"entities": [[10, 17, "LOC"]]}],
                    [EMPTY, {"entities": []}],
                    None,
                ],
            }
        )
    ],
    "spacy-json": [
        json.dumps(
            [
                {
                    "id": 0,
                    "paragraphs": [
                        paragraph(GOLD, ["O", "O", "U-LOC"]),
                        paragraph(EMPTY, "OO"),
                        paragraph(RAW, "--"),
                    ],
                }
            ]
        )
    ],
    "pubtator": [
        "1|t|Tavi left\n1|a|Velmora\n1\t10\t17\tVelmora\tLOC\tQ1\n1\tCID\tQ1\tQ2\n\n"
        "2|t|Nothing came\n2|a|\n"
    ],
    "conllu": [
        "".join(
            "".join(f"{n}\t{word}" + "\t_" * 7 + f"\t{misc}\n" for n, (word, misc) in rows) + "\n"
            for rows in (
                enumerate(zip(text.split(), tags, strict=True), 1)
                for text, tags in (
                    (GOLD, ["Bio=O|Pred=B-ORG", "Bio=O|Tag=VBD", "Bio=B-LOC"]),
                    (EMPTY, ["Bio=O"] * 2),
                    (RAW, "__"),
                )
            )
        )
    ],
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("named", [False, True], ids=["found", "named"])
@pytest.mark.parametrize(
    ("tool", "content"),
    [pytest.param(tool, text, id=tool) for tool, texts in EXPORTS.items() for text in texts],
)
def test_only_finished_annotations_are_gold(saved, tool, content, named):
    path = saved("export.txt", content)
    corpus = read_corpus(path, ReadOptions(input_format=tool if named else None))
    assert [document.text().strip() for document in corpus] == [GOLD, EMPTY]
    assert surfaces(corpus) == [["Velmora", "LOC"]]
    assert corpus.formats == {str(path): tool}


@pytest.mark.parametrize(
    "finished",
    [
        offered(EMPTY) | HASHES[0] | {"answer": "accept"},
        offered(EMPTY) | {"label": [], "Comments": []},
        {"data": {"text": EMPTY}, "annotations": [{"result": []}]},
    ],
)
def test_a_finished_export_without_spans_has_a_document_but_is_no_corpus(saved, finished):
    path = saved("export.jsonl", jsonl(finished))
    assert [(d.words, d.mentions) for d in read_corpus(path)] == [(("Nothing", "came"), ())]
    with pytest.raises(HardsplitError, match="there are no mentions in it"):
        read_input([path], None, None, None)


@pytest.mark.parametrize(
    "record",
    [
        offered(GOLD),
        {"text": GOLD, "predicted": [SPAN]},
        {"text": GOLD, "entities": [SPAN | {"score": 0.9}]},
    ],
)
def test_a_file_of_predictions_or_bare_text_is_not_gold_even_beside_gold(saved, record):
    raw = saved("raw.jsonl", jsonl(record, record))
    gold = saved("gold.jsonl", EXPORTS["spans"][0])
    with pytest.raises(HardsplitError, match=r"raw\.jsonl: there are no mentions"):
        read_corpus([gold, raw])
    texts = read_corpus(raw, purpose="text")
    assert [len(document.mentions) for document in texts] == [int("data" not in record)] * 2


def test_predictions_for_texts_that_are_not_gold_are_not_scored(saved):
    gold = read_corpus(saved("gold.jsonl", jsonl({"text": RAW}, {"text": GOLD, "spans": [SPAN]})))
    guesses = jsonl({"text": RAW, "spans": [GUESS]}, {"text": GOLD, "spans": [SPAN]})
    assert surfaces(read_predictions(saved("guesses.jsonl", guesses), gold)) == surfaces(gold)


def test_keys_settle_an_unusual_record(saved):
    record = {"Body": GOLD, "text": "A title", "spans": [GUESS], "final": [SPAN]}
    path = saved("export.jsonl", jsonl(record))
    options = ReadOptions(text_key="Body", spans_key="final")
    assert surfaces(read_corpus(path, options)) == [["Velmora", "LOC"]]
    with pytest.raises(HardsplitError, match="no record has the key 'finl'"):
        read_corpus(path, ReadOptions(spans_key="finl"))
    with pytest.raises(HardsplitError, match="unknown input format 'prodigi'"):
        ReadOptions(input_format="prodigi")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", jsonl({"body": GOLD, "spans": [SPAN]}), "--text-key.*body"),
        ("a.jsonl", jsonl({"text": GOLD, "spans": [SPAN], "entities": [GUESS]}), "--spans-key"),
        ("a.jsonl", jsonl(answered(GOLD, "completed", [SPAN], [GUESS])), "disagree"),
        ("a.json", jsonl({"paragraphs": [paragraph(GOLD, ["-", "O", "U-LOC"])]}), "partial"),
        ("a.json", jsonl({"tokenized_text": ["a"], "ner": [[0, 1, "X"]]}), "tokens 0 to 1 of 1"),
        ("a.conllu", "1\ta" + "\t_" * 7 + "\tNER=B-X|NE=B-Y\n", "ne and ner hold tags"),
        ("a.ann", "T1\tX 0 1\ta\n", "a.txt, which is missing"),
        ("a.zip", "not a zip", "zip cannot be read"),
        ("a.parquet", "not parquet", "not a whole parquet file"),
        ("a.jsonl.gz", gzip.compress(b"{}", mtime=0), "binary file(?!.*--encoding)"),
        ("a.bin", bytes(range(256)), "binary file(?!.*--encoding)"),
    ],
    ids=range(11),
)
def test_what_is_unclear_is_refused_with_its_remedy(saved, name, content, message):
    with pytest.raises(HardsplitError, match=message):
        read_corpus(saved(name, content))


def test_docs_with_partial_annotation_are_refused():
    doc = spacy.blank("en")(GOLD)
    doc.set_ents([Span(doc, 2, 3, "LOC")], default="missing")
    with pytest.raises(HardsplitError, match="annotation is partial"):
        read_corpus([doc])
    doc.ents = doc.ents
    assert surfaces(read_corpus([doc])) == [["Velmora", "LOC"]]


NAMES = {"names": ["O", "B-LOC"], "_type": "ClassLabel"}


@pytest.mark.parametrize(
    "feature",
    [{"feature": NAMES, "_type": "List"}, {"feature": NAMES, "_type": "Sequence"}, [NAMES]],
)
def test_tag_names_come_from_hugging_faces_metadata(saved, tmp_path, feature):
    row = {"tokens": GOLD.split(), "pos_tags": [0, 0, 0], "ner_tags": [0, 0, 1]}
    info = {"features": {"pos_tags": {"feature": {"names": ["NN"]}}, "ner_tags": feature}}
    rows = pyarrow.Table.from_pylist([row], metadata={"huggingface": json.dumps({"info": info})})
    parquet.write_table(rows, tmp_path / "train.parquet")
    saved("set/dataset_info.json", json.dumps(info))
    saved("set/train.jsonl", jsonl(row))
    assert (
        surfaces(read_corpus([tmp_path / "train.parquet", tmp_path / "set"]))
        == [["Velmora", "LOC"]] * 2
    )


def test_a_zip_by_annotator_is_read_in_place_and_under_a_limit(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("admin.jsonl", jsonl({"id": 1, "text": GOLD, "label": []}))
        archive.writestr("a/b.jsonl", jsonl({"id": 1, "text": GOLD, "label": [[10, 17, "LOC"]]}))
        archive.writestr("__MACOSX/b.jsonl", b"\0\5")
    corpus = read_corpus(path)
    assert (len(corpus), surfaces(corpus)) == (1, [["Velmora", "LOC"]])
    assert corpus[0].where == f"{path}/a/b.jsonl:1"
    assert list(tmp_path.iterdir()) == [path]
    monkeypatch.setattr(files, "MAX_ZIP_BYTES", 100)
    with pytest.raises(HardsplitError, match="over the limit"):
        read_corpus(path)


def test_brat_joins_fragments_at_a_line_end_and_leaves_out_bare_text(saved, tmp_path):
    text = saved("a.txt", "In Port\nVelmora now\n\nTavi left")
    standoff = saved("a.ann", "T1\tLOC 3 7;8 15\tPort Velmora\n")
    saved("b.txt", RAW)
    for source in (tmp_path, text, [standoff, text]):
        (document,) = read_corpus(source)
        assert document.surface(document.mentions[0]).split() == ["Port", "Velmora"]
        assert document.place(2) == f"{text}:4"
    saved("a.ann", "T1\tLOC 0 2;8 15\tIn Velmora\n")
    with pytest.raises(HardsplitError, match=r"a\.ann:1: .*discontinuous"):
        read_corpus(text)


def test_webanno_has_custom_layers_escapes_and_parts_of_tokens(saved):
    content = (
        "#FORMAT=WebAnno TSV 3.2\n"
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue\n"
        "#T_SP=webanno.custom.Thing|kind\n\n\n#Text=🎈 pro-Port Velmora\n"
        "1-1\t0-2\t🎈\tX\t_\n1-2\t3-11\tpro-Port\tX\t_\n"
        "1-2.1\t7-11\tPort\t_\tGPE\\_LOC[4]\n1-3\t12-19\tVelmora\tX\tGPE\\_LOC[4]|TOWN[5]\n"
    )
    corpus = read_corpus(saved("a.tsv", content))
    assert (corpus[0].text(), surfaces(corpus)) == (
        "🎈 pro-Port Velmora",
        [["Port Velmora", "GPE_LOC"], ["Velmora", "TOWN"]],
    )


def test_webanno_with_every_cell_quoted_gives_the_same(saved):
    clean = Path(__file__).parent / "tool-cases" / "webanno.tsv"
    rows = (line.split("\t") for line in clean.read_text().splitlines())
    quoted = "".join("\t".join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)
    assert read_corpus(saved("a.tsv", quoted)).documents == read_corpus(clean).documents
