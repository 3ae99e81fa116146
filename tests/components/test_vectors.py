import shutil

import numpy as np
import pytest
import spacy
from spacy.util import registry
from spacy.vectors import Vectors

from hardsplit.core.errors import HardsplitError
from hardsplit.learners.spacy_model import load_pipeline
from hardsplit.learners.vectors import borrowed_files, restore_vectors

SHORT = {"vars.steps": 6}


@pytest.fixture(scope="module")
def model(toy_train):
    return toy_train("vectors", SHORT)[0]


@pytest.fixture
def travelled(model, tmp_path):
    """A copy of the model as it goes to a cluster."""
    copy = shutil.copytree(model, tmp_path / "model")
    for path in borrowed_files(copy):
        path.unlink()
    return copy


def vector(pipeline, word="Oslo"):
    return spacy.load(pipeline).vocab.get_vector(word)


def test_saving_over_a_model_leaves_the_source_of_its_vectors_alone(toy_train, toy_data):
    model, _ = toy_train("vectors", SHORT)
    original, nlp = vector(toy_data / "vectors"), spacy.load(model)
    np.testing.assert_array_equal(nlp.vocab.get_vector("Oslo"), original)
    nlp.vocab.vectors.data[:] = 1
    nlp.to_disk(model)
    np.testing.assert_array_equal(vector(toy_data / "vectors"), original)
    assert borrowed_files(model) == []


def test_vectors_are_restored_as_a_copy(travelled, toy_data):
    table = travelled / "vocab" / "vectors"
    assert not table.exists()
    restore_vectors(travelled)
    assert not table.samefile(toy_data / "vectors" / "vocab" / "vectors")
    np.testing.assert_array_equal(vector(travelled), vector(toy_data / "vectors"))


def test_missing_vectors_are_named(travelled):
    config = spacy.util.load_config(travelled / "config.cfg", {"paths.vectors": "xx_absent"})
    config.to_disk(travelled / "config.cfg")
    with pytest.raises(HardsplitError, match="spacy download xx_absent"):
        restore_vectors(travelled)


def test_edited_vectors_are_saved_and_their_source_is_untouched(toy_train, toy_data):
    def edit(nlp):
        nlp.vocab.vectors.data[:] = 1

    registry.callbacks.register("test.edit.v1", func=lambda: edit)
    hook = {"initialize.after_init": {"@callbacks": "test.edit.v1"}}
    model, _ = toy_train("vectors", SHORT | hook)
    assert (vector(model) == 1).all()
    assert (vector(toy_data / "vectors") != 1).all()


def test_floret_vectors_are_those_of_their_pipeline(toy_train, tmp_path):
    settings = {"mode": "floret", "minn": 2, "maxn": 3, "hash_count": 2}
    source, seen = spacy.blank("en"), []
    table = np.random.default_rng(0).normal(size=(50, 8)).astype("f")
    source.vocab.vectors = Vectors(strings=source.vocab.strings, data=table, **settings)
    source.to_disk(tmp_path)
    expected = spacy.load(tmp_path)("Oslo").vector
    assert expected.any()

    def look(nlp):
        seen.append(nlp.make_doc("Oslo").vector)

    registry.callbacks.register("test.look.v1", func=lambda: look)
    hook = {"initialize.after_init": {"@callbacks": "test.look.v1"}}
    model, _ = toy_train("vectors", SHORT | hook | {"paths.vectors": str(tmp_path)})
    with load_pipeline(model) as nlp:
        look(nlp)
    np.testing.assert_array_equal(seen, [expected, expected])
