import os
import shutil

import numpy as np
import pytest
import spacy
from spacy.util import registry

from hardsplit.core.errors import HardsplitError
from hardsplit.running.model.vectors import link_vectors, linked_files

SHORT = {"vars.steps": 6}


@pytest.fixture(scope="module")
def model(toy_train):
    return toy_train("vectors", SHORT)[0]


@pytest.fixture
def travelled(model, tmp_path):
    """A copy of the model without its links."""
    copy = shutil.copytree(model, tmp_path / "model")
    for path in linked_files(model):
        (copy / path.relative_to(model)).unlink()
    return copy


def assert_same_vectors(model, source):
    ours, theirs = spacy.load(model).vocab, spacy.load(source).vocab
    assert ours.has_vector("Oslo")
    np.testing.assert_array_equal(ours.get_vector("Oslo"), theirs.get_vector("Oslo"))


def test_vectors_are_linked(model, toy_data):
    assert model / "vocab" / "vectors" in linked_files(model)
    assert_same_vectors(model, toy_data / "vectors")


@pytest.mark.parametrize("hard_links", [True, False])
def test_links_are_made_again(hard_links, travelled, toy_data, monkeypatch):
    def refuse(*paths):
        raise OSError("Invalid cross-device link")

    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    link_vectors(travelled)
    assert {path.is_symlink() for path in linked_files(travelled)} == {not hard_links}
    assert_same_vectors(travelled, toy_data / "vectors")


def test_missing_vectors_are_named(travelled):
    config = spacy.util.load_config(travelled / "config.cfg", {"paths.vectors": "xx_absent"})
    config.to_disk(travelled / "config.cfg")
    with pytest.raises(HardsplitError, match="spacy download xx_absent"):
        link_vectors(travelled)


def test_a_model_without_vectors_has_no_links(toy_train):
    model, _ = toy_train("lookup")
    link_vectors(model)
    assert linked_files(model) == []


def test_edited_vectors_are_saved_and_their_source_is_untouched(toy_train, toy_data):
    def edit(nlp):
        nlp.vocab.vectors.data[:] = 1

    registry.callbacks.register("test.edit.v1", func=lambda: edit)
    model, _ = toy_train(
        "vectors", SHORT | {"initialize.after_init": {"@callbacks": "test.edit.v1"}}
    )
    assert linked_files(model) == []
    assert (spacy.load(model).vocab.get_vector("Oslo") == 1).all()
    assert (spacy.load(toy_data / "vectors").vocab.get_vector("Oslo") != 1).all()
