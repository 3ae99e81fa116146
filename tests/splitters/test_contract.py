"""What every registered splitter must do."""

import json
import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DEMO, demo, random_corpus, run

from hardsplit import Corpus, HardsplitError, splitter
from hardsplit.splitters import make_splits, split_spec

BUILT_IN = [
    name
    for name in splitter.names()
    if splitter.configure(name, {}).function.__module__.startswith("hardsplit.")
]
pytestmark = pytest.mark.parametrize("name", BUILT_IN)


def indices(splits):
    return [{part: found.tolist() for part, found in split.indices.items()} for split in splits]


@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    count=st.integers(60, 120),
    size=st.sampled_from([0.15, 0.3]),
    by=st.sampled_from([None, "batch"]),
    tune=st.booleans(),
)
def test_parts_are_disjoint_whole_sized_and_repeatable(name, seed, count, size, by, tune):
    corpus = random_corpus(seed, count)
    if name == "group" and by:  # batches would chain all sources into one group
        by = "source"
    spec = split_spec(name, {"test_size": size, "by": by, "tune": tune})
    splits = make_splits(corpus, spec, seed)
    for split in splits:
        parts = [set(part.tolist()) for part in split.indices.values()]
        assert list(split.indices) == ["train", *["tune"] * tune, "dev", "test"]
        assert all(parts)
        assert sum(map(len, parts)) == len(set().union(*parts))
        if name != "bootstrap" or not by:
            assert sum(map(len, split.indices.values())) == count
        if name != "bootstrap":
            assert set().union(*parts) == set(range(count))
        if by:
            groups = [{corpus[index].meta[by] for index in part} for part in parts]
            assert sum(map(len, groups)) == len(set().union(*groups))
        test = split.indices["test"]
        shares = len(test) / count, corpus.lengths[test].sum() / corpus.lengths.sum()
        if spec.method.takes("size") and min(abs(share - size) for share in shares) > 0.03:
            assert f"{shares[0]:.0%} of the documents" in split.details["note"]
        json.dumps(split.details)
    assert corpus.documents == random_corpus(seed, count).documents
    assert indices(make_splits(corpus, spec, seed)) == indices(splits)


def test_near_duplicates_stay_on_one_side(name):
    originals = random_corpus(1, 60)
    long = [number for number, document in enumerate(originals) if len(document) > 15]
    copies = [replace(originals[n], words=(*originals[n].words[:-1], "other")) for n in long]
    standard = {"train": range(50), "test": range(50, 60 + len(copies))}
    corpus = Corpus([*originals, *copies], standard=standard)
    for split in make_splits(corpus, split_spec(name, {"near_duplicates": True}), 0):
        for part in split.indices.values():
            assert np.isin(long, part).tolist() == np.isin(range(60, len(corpus)), part).tolist()


def test_two_documents_are_too_few(name):
    with pytest.raises(HardsplitError, match="would be empty"):
        make_splits(random_corpus(0, 2), split_spec(name, {}), 0)


def test_another_process_gives_the_same_split(name, tmp_path):
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    run(
        "split",
        DEMO,
        "--method",
        name,
        "--seed",
        5,
        "--format",
        "conll",
        "-o",
        tmp_path,
        env=environment,
    )
    written = [
        json.loads(path.read_text())["indices"] for path in sorted(tmp_path.rglob("split.json"))
    ]
    assert written == indices(make_splits(demo(), split_spec(name, {}), 5))
