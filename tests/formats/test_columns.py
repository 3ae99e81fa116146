import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from support import surfaces

from hardsplit import HardsplitError, ReadOptions
from hardsplit.core.tags import decode_tags
from hardsplit.formats import read_corpus

CLEAN = "Tavi B-PER\nOrlune I-PER\n, O\nhi O\n\nVelmora B-LOC\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "corpus.conll"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "   "),
        CLEAN.replace(" ", "\t\t"),
        CLEAN.replace(" ", "\t", 2),
        CLEAN.replace(" ", ";").replace("\n\n", "\n;\n"),
        CLEAN.replace(" ", "|"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \r\n"),
        "\ufeff\n\n" + CLEAN.replace("\n\n", "\n\n\n \n") + "\n\n",
        CLEAN.replace("B-", "b-").replace("I-PER", "i-per").replace(" O", " o"),
        CLEAN.replace("B-", "I-"),
        CLEAN.replace("B-", "").replace("I-", ""),
        CLEAN.replace("B-", "B_").replace("I-", "I_"),
        CLEAN.replace("I-", "E-").replace("B-LOC", "S-LOC"),
        "# a comment\n# text = Tavi Orlune, hi\n" + CLEAN,
        "-docstart- O\n" + CLEAN.replace("\n\n", "\n-DOCSTART-\n"),
        'My corpus\n\nWord,Tag\nTavi,B-PER\nOrlune,I-PER\n",",O\nhi,O\n,\nVelmora,B-LOC\n',
        "Tavi,B-PER\nOrlune,I-PER\n,,O\nhi,O\n\nVelmora,B-LOC\n",
        'Tavi\tB-PER\t\nOrlune\tI-PER\t\n","\tO\t\nhi\tO\t\n\t\t\nVelmora\tB-LOC\t\n',
        "Sentence #;Word;POS;Tag\n1;Tavi;N;B-PER\n;;;\n"
        ";Orlune;N;I-PER\n;,;P;O\n;hi;U;O\n2;Velmora;N;B-LOC\n",
        "1 Tavi B-PER .9\n2 Orlune I-PER .8\n3 , O 1\n4 hi O 1\n\n1 Velmora B-LOC .7\n",
        "Tavi N B-NP B-PER\nOrlune N I-NP I-PER\n, , O O\nhi U O O\n\nVelmora N B-NP B-LOC\n",
    ],
)
def test_another_spelling_gives_the_same_corpus(read, content):
    assert read(content).documents == read(CLEAN).documents


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb\nc B-X\n", r":2: this line has 1 column"),
        ("a O\nb PER\nc B-X\n", r":2: 'PER' is not a tag"),
        ("a B-X O\nb O B-Y\n", "--tag-column"),
        ("a 0\nb 1\n", "label names are needed"),
        ("just some prose\nand some more\n", "no column holds tags"),
        ("a O\n \tB-X\n", "a mention has no text"),
        ("", "no tokens"),
        ("a O\n" * 3 + "x" * 200_000, r":4: the line is over the limit"),
        (b"a O\n" * 5000 + "é O".encode("cp1252") + b"\n", r":5001: .*--encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
    ],
    ids=range(11),
)
def test_bad_input_names_its_place_and_cause(read, content, message):
    with pytest.raises(HardsplitError, match=message):
        read(content)


def test_options_settle_what_the_file_does_not(read):
    assert surfaces(read("a B-X O\nb O B-Y\n", tag_column=3)) == [["b", "Y"]]
    assert surfaces(read("a 0\nb 1\n", labels=("O", "B-X"))) == [["b", "X"]]
    assert surfaces(read("Zoë B-X\n".encode("utf-16"), encoding="utf-16")) == [["Zoë", "X"]]


def test_blank_tokens_and_tokens_with_spaces_keep_their_tags(read, caplog):
    corpus = read("a O\n O\n\u00a0 O\nPort Velmora B-LOC\nb O\n")
    assert corpus[0].words == ("a", " ", "\u00a0", "Port Velmora", "b")
    assert surfaces(corpus) == [["Port Velmora", "LOC"]]
    assert "corpus.conll:4" in caplog.text


def test_labels_that_differ_in_case_are_one_label_and_it_is_said(read, caplog):
    assert read("a B-PER\nb B-PER\nc B-per\n").labels == ["PER"]
    assert "read the label per as PER" in caplog.text


def test_conllu_has_documents_metadata_spacing_and_features(read):
    rest = "_\t_\t_"
    corpus = read(
        "# newdoc id = d1\n# date = 2024-01-31\n# text = Zum Velmora.\n"
        f"1-2\tZum\t_\t_\t_\t_\t{rest}\t_\n"
        f"1\tZu\tzu\tADP\t_\tCase=Dat\t{rest}\tGloss=I-go\n"
        f"2\tdem\tder\tDET\t_\tCase=Dat\t{rest}\t_\n"
        f"3\tVelmora\tVelmora\tPROPN\t_\t_\t{rest}\tNE=U-LOC|SpaceAfter=No\n"
        f"3.1\tist\t_\t_\t_\t_\t{rest}\t_\n\n"
        f"1\tJa\tja\tINTJ\t_\t_\t{rest}\tNE=O\n"
    )
    (document,) = corpus
    assert (document.text(), document.sentence_starts) == ("Zum VelmoraJa ", (0, 2))
    assert surfaces(corpus) == [["Velmora", "LOC"]]
    assert document.meta == {"id": "d1", "date": "2024-01-31"}
    assert document.attributes["MORPH"] == ("Case=Dat", "", "")


def test_a_new_doc_id_opens_a_document(read):
    corpus = read("".join(f"# doc_id = {name}\nword O\n\n" for name in "aab"))
    assert [document.sentence_starts for document in corpus] == [(0, 1), (0,)]


def test_a_folder_is_pooled_and_a_file_can_be_a_document(tmp_path):
    for name in ("a.conll", "b.txt", "README.md", ".hidden"):
        (tmp_path / name).write_text(CLEAN)
    assert len(read_corpus(tmp_path)) == 4
    whole = read_corpus(tmp_path, ReadOptions(file_per_document=True))
    assert [(d.meta["file"], d.sentence_starts) for d in whole] == [
        ("a.conll", (0, 4)),
        ("b.txt", (0, 4)),
    ]
    with pytest.raises(HardsplitError, match="given twice"):
        read_corpus([tmp_path, tmp_path / "a.conll"])


@given(st.lists(st.sampled_from(["O", *(f"{role}-{label}" for role in "BIES" for label in "XY")])))
def test_tags_are_read_as_seqeval_reads_them(tags):
    found = [(label, start, end - 1) for start, end, label in decode_tags(tags, str)]
    assert found == get_entities(tags)
