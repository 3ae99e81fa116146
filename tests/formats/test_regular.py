"""The array reader for column files against the one that goes line by line."""

from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PARTS, data_file

from hardsplit.formats import ReadOptions, read_corpus
from hardsplit.formats.columns import reader, regular
from hardsplit.formats.columns.layout import find_layout
from hardsplit.formats.found import Reading

WORDS = ["Tavi", "of", '"', "#", "#tag", '"#', "-", "é🎈", "O", "B-PER", "docstart", "a\u2028b"]
TAGS = ["O", "O", "o", "B-PER", "I-PER", "I-per", "B-LOC", "E-LOC", "S-LOC", "I-LOC\xa0"]
USUAL = [f"{word} NN {tag}" for word in WORDS for tag in TAGS]
BREAKS = ["", "", " ", "-DOCSTART- -X- O", "-docstart-"]
FAULTS = ["# id = 7", "x NN B-A#B-B", "x NN what", "x O", "x  NN O", "\xa0 NN B-A", "\ufeffx NN O"]
HEAD = ["Tavi NN B-PER", "left VB O"] * 3


def both_ways(path):
    layout = find_layout(path.read_text("utf-8-sig").split("\n")[: len(HEAD)], ReadOptions(), "")
    if (fast := regular.read_regular(path, layout, ReadOptions())) is None:
        return None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "find_layout", lambda *_: layout)
        usual = reader.read_columns(path, reading := Reading(ReadOptions()))
    assert not reading.repairs.counts
    assert [*map(astuple, fast)] == [astuple(each.document) for each in usual]
    return fast


@given(
    st.lists(st.one_of(*map(st.sampled_from, (USUAL, USUAL, USUAL, BREAKS))), max_size=25),
    st.sampled_from([None] * 7 + FAULTS),
    st.sampled_from([" ", "\t"]),
    st.sampled_from([("\n", "utf-8"), ("\r\n", "utf-8-sig")]),
    st.sampled_from([7, 500_000]),
)
def test_both_readers_agree(tmp_path_factory, lines, fault, separator, saving, block):
    path = tmp_path_factory.getbasetemp() / "regular.conll"
    lines = [*HEAD, *lines[:9], *filter(None, [fault]), *lines[9:]]
    path.write_bytes(saving[0].join(lines).replace(" ", separator).encode(saving[1]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(regular, "BLOCK_CHARACTERS", block)
        found = both_ways(path)
    if not fault and not any(line.startswith(("# ", '"# ')) for line in lines):
        assert found


def test_a_fault_far_into_a_long_file_is_still_named(tmp_path):
    (path := tmp_path / "long.conll").write_text("Tavi B-PER\nleft O\n\n" * 1000 + "x what\n")
    with pytest.raises(Exception, match=r"long.conll:3001: 'what' is not a tag"):
        read_corpus(path)


@pytest.mark.parametrize("name", PARTS)
def test_real_corpora_are_read_alike(name, monkeypatch):
    path, read = data_file(name) / PARTS[name][0], []
    original = regular.read_regular
    monkeypatch.setattr(reader, "read_regular", lambda *given: read.append(original(*given)))
    usual = read_corpus(path)
    assert [*map(astuple, read[0])] == [*map(astuple, usual)]
