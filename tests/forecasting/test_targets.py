"""Reading the user's new text."""

import json

import pytest
from support import demo

from hardsplit.core.errors import HardsplitError
from hardsplit.forecasting import reading
from hardsplit.forecasting.targets import read_target
from hardsplit.formats import ReadOptions, write_corpus

TEXTS = ["Tavi left Orrance, at last.", 'She said "no".']
RECORDS = [json.dumps({"text": text}) for text in TEXTS]
FILES = {
    "plain.txt": "\n".join(TEXTS),
    "windows.txt": "\ufeff" + "\r\n\r\n".join(TEXTS) + "\r\n",
    "records.jsonl": "\n\n".join(RECORDS),
    "array.json": f"[{','.join(RECORDS)}]",
    "tasks.json": json.dumps([{"data": {"text": text}} for text in TEXTS]),
    "broken-labels.jsonl": "\n".join(
        json.dumps({"Text": text, "spans": [{"start": 99, "end": 2}]}) for text in TEXTS
    ),
    "comma.csv": 'id,text\n1,"Tavi left Orrance, at last."\n,\n2,"She said ""no""."\n',
    "semicolon.CSV": '\ufeffID;TEXT\r\n1;Tavi left Orrance, at last.\r\n2;"She said ""no""."\r\n',
    "spaced.csv": 'id, text\n1, "Tavi left Orrance, at last. "\n  \n2, "She said ""no""."\n',
    "one-column.csv": "text\n" + "\n".join(TEXTS),
}


def read(path, content, by=(), **options):
    path.write_bytes(content.encode())
    return read_target([path], ReadOptions(**options), by)


@pytest.mark.parametrize("name", FILES)
def test_each_way_to_save_a_text_gives_the_same_documents(tmp_path, name):
    corpus = read(tmp_path / name, FILES[name]).corpus
    assert [document.text() for document in corpus] == TEXTS
    assert not corpus.labels


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl", "spacy"])
def test_a_labelled_corpus_gives_its_text_alone(tmp_path, suffix):
    write_corpus(source := demo().select(range(5)), path := tmp_path / f"labelled.{suffix}")
    corpus = read_target([path], None).corpus
    assert ["".join(d.text().split()) for d in corpus] == ["".join(d.words) for d in source]
    assert not corpus.labels


def test_a_folder_is_pooled_and_sliced_by_file(tmp_path):
    for name, text in zip(("a.txt", "b.txt", "README.md"), [*TEXTS, "About."], strict=True):
        (tmp_path / name).write_text(text)
    assert read_target([tmp_path], None).slices == {"file": {"a.txt": [0], "b.txt": [1]}}


def test_a_record_with_text_and_tokens_keeps_its_sentences(tmp_path):
    record = {"text": "Tavi left. It's late.", "tokens": ["Tavi", "left", ".", "It's", "late", "."]}
    (document,) = read(
        tmp_path / "own.jsonl", json.dumps(record | {"sentence_starts": [0, 3]})
    ).corpus
    assert [document.text(*bounds) for bounds in document.sentences()] == [
        "Tavi left. ",
        "It's late.",
    ]


def test_fields_give_slices_and_dates_give_periods(tmp_path):
    rows = [f"{['News', 'news ', 'Sport'][n % 3]},2024-{n % 12 + 1}-{n + 1},Hi." for n in range(27)]
    target = read(
        tmp_path / "dated.csv", "\n".join(["Genre,Date,Note", *rows]), ["genre"], text_key="note"
    )
    assert {value: len(own) for value, own in target.slices["genre"].items()} == {
        "News": 18,
        "Sport": 9,
    }
    assert sorted(n for own in target.periods.values() for n in own) == list(range(27))
    assert list(target.periods) == [f"2024-{month:02}" for month in range(1, 13)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", "\n \n", "has no text"),
        ("columns.csv", "id,note\n1,Hi.\n", "--text-key"),
        ("unquoted.csv", "id,text\n1,Hi, Tavi.\n", "Quote its text"),
        ("records.jsonl", '{"note": "Hi."}\n', "text"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, message):
    with pytest.raises(HardsplitError, match=message):
        read(tmp_path / name, content)


def test_a_large_target_is_sampled_from_end_to_end_without_favouring_short_texts(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(reading, "MAX_TOKENS", 6000)
    lines = [f"{number}" + " go" * (19 if number % 2 else 1) for number in range(6000)]
    target = read(tmp_path / "large.txt", "\n".join(lines))
    numbers = [int(document.words[0]) for document in target.corpus]
    assert target.sampled_from == 6000
    assert 5900 < target.corpus.lengths.sum() <= 6000
    assert sum(n % 2 for n in numbers) / len(numbers) == pytest.approx(0.5, abs=0.06)
    assert sum(numbers) / len(numbers) == pytest.approx(3000, abs=200)
