"""Each speed-up against the code of thinc or spaCy that it stands in for."""

import numpy as np
import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.ml import parser_model
from spacy.tokens import Doc
from spacy.training import Corpus, Example
from spacy.training.initialize import init_nlp
from thinc.api import SGD, Adam, NumpyOps, RAdam, fix_random_seed, warmup_linear

from hardsplit.learners.backend import backend, prefers_numpy
from hardsplit.learners.spacy_config import ConfigChoice, spacy_learners
from hardsplit.learners.speedups import TESTED_VERSIONS, untested_versions
from hardsplit.learners.speedups import parser as speedups_parser
from hardsplit.learners.speedups import pipeline as speedups
from hardsplit.learners.speedups.adam import BlockAdam, faster_optimizer
from hardsplit.learners.speedups.examples import SameTokens, copy_examples
from hardsplit.learners.speedups.layers import dropout_mask


def gradients(nlp, data):
    """Every gradient of one update, with weights that are the same for each pipeline."""
    rng = np.random.default_rng(0)
    layers = [layer for _, pipe in nlp.pipeline for layer in pipe.model.walk()]
    params = [(layer, name) for layer in layers for name in layer.param_names]
    for layer, name in params:
        layer.set_param(name, rng.normal(0, 0.3, layer.get_param(name).shape).astype("f"))
    fix_random_seed(0)
    nlp.update(list(Corpus(data / "dev.spacy")(nlp)), sgd=False)
    return [layer.get_grad(name) for layer, name in params]


@pytest.mark.parametrize("name", ["stock", "vectors"])
def test_gradients_equal_spacys(name, toy_config, toy_data, monkeypatch):
    # The hidden layer's dropout cannot be configured away.
    class NoDropout(NumpyOps):
        def get_dropout_mask(self, shape, drop):
            return np.ones(shape, dtype="f")

    monkeypatch.setattr(parser_model, "NUMPY_OPS", NoDropout())
    monkeypatch.setattr(speedups_parser, "_HIDDEN_DROPOUT", 0.0)
    config = toy_config(name, {"components.ner.update_with_oracle_cut_size": 8})
    expected = gradients(init_nlp(config), toy_data)
    with backend(), speedups.unaligned_examples():
        nlp = init_nlp(config)
        speedups.replace_layers(nlp)
        assert nlp.get_pipe("ner").model._func is speedups_parser.transition_model
        actual = gradients(nlp, toy_data)
    for ours, theirs in zip(actual, expected, strict=True):
        assert theirs.any()
        np.testing.assert_allclose(ours, theirs, atol=1e-3 * np.abs(theirs).max())


@pytest.mark.parametrize(
    "options", [{"L2": 0.1, "use_averages": True}, {"grad_clip": 0.0, "beta1": 0.5, "eps": 0.1}]
)
def test_adam_equals_thincs(options):
    rng = np.random.default_rng(0)
    theirs = Adam(warmup_linear(0.01, 2, 20), **options)
    ours = faster_optimizer(Adam(warmup_linear(0.01, 2, 20), **options))
    assert isinstance(ours, BlockAdam)
    expected = rng.normal(size=(700, 50)).astype("f")  # more than one block
    actual = expected.copy()
    for scale in (1, 1e-3, 0, 1, 1e-3, 10):
        gradient = (scale * rng.normal(size=expected.shape)).astype("f")
        expected, _ = theirs((0, "W"), expected, gradient.copy())
        actual, cleared = ours((0, "W"), actual, gradient)
        assert not cleared.any()
        theirs.step_schedules()
        ours.step_schedules()
    np.testing.assert_allclose(actual, expected, atol=1e-5)
    np.testing.assert_allclose(ours.averages[0, "W"], theirs.averages[0, "W"], atol=1e-5)


@pytest.mark.parametrize(
    "optimizer",
    [SGD(0.1), RAdam(), Adam(L2=0.1, L2_is_weight_decay=False), Adam(beta1=[0.9, 0.8])],
)
def test_other_optimizers_are_left_alone(optimizer):
    assert faster_optimizer(optimizer) is optimizer


def test_dropout_mask_has_thincs_values_and_rate():
    fix_random_seed(0)
    mask = dropout_mask((333, 101), 0.2)
    assert set(mask.flat) == set(NumpyOps().get_dropout_mask((333, 101), 0.2).flat)
    assert (mask == 0).mean() == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    "tags",
    [
        ["B-A", "I-A", "I-A", "O", "B-B", "B-A-1", "I-A-1"],
        ["B-A", None, None, "O", "B-B", "O", None],
        [None] * 7,
    ],
)
def test_gold_tags_equal_spacys(tags):
    vocab, words = spacy.blank("en").vocab, ["a", "b", "c", " ", "e", "f", "g"]
    example = Example(Doc(vocab, words=words), Doc(vocab, words=words, ents=tags))
    [ours] = copy_examples([example])
    assert isinstance(ours, SameTokens)
    assert ours.get_aligned_ner() == example.get_aligned_ner()


def test_other_tokens_are_still_aligned():
    vocab = spacy.blank("en").vocab
    gold = Doc(vocab, words=["ab", "c", "d"], ents=["B-A", "O", "O"])
    [ours] = copy_examples([Example(Doc(vocab, words=["a", "b", "cd"]), gold)])
    assert ours.get_aligned_ner() == ["B-A", "L-A", "O"]


@pytest.mark.parametrize(
    ("blis", "numpy", "expected"),
    [
        ("generic", "haswell", True),
        ("generic", None, False),
        ("haswell", "haswell", False),
        ("zen3", "skylakex", True),
        ("skx", "haswell", False),
        ("haswell", "prescott", False),
        ("firestorm", "accelerate", True),
        (None, "haswell", True),
    ],
)
def test_blis_is_left_only_for_a_better_kernel(blis, numpy, expected):
    assert prefers_numpy(blis, numpy) is expected


def test_the_installed_versions_are_tested_ones():
    assert untested_versions() == []


def test_other_versions_switch_the_speedups_off(monkeypatch, tmp_path):
    def learner(**choice):
        return spacy_learners(ConfigChoice(**choice), "en", tmp_path)[0]

    usual, plain = learner(), learner(speedups=False)
    monkeypatch.setitem(TESTED_VERSIONS, "thinc", ("1.0",))
    assert [each.speedups for each in (usual, plain, learner())] == [True, False, False]
    assert learner().fingerprint == plain.fingerprint != usual.fingerprint
    assert "not tested on thinc" in learner().notes[0]


def test_without_speedups_a_training_is_spacys_own(toy_train, toy_config, tmp_path):
    steps = {"vars.steps": 8}
    model, _ = toy_train("cnn", steps, speedups=False)
    toy_config("cnn", steps).to_disk(tmp_path / "config.cfg", interpolate=False)
    spacy_train(tmp_path / "config.cfg", tmp_path)
    ours, theirs = (
        spacy.load(path).get_pipe("ner").model.get_ref("upper").get_param("W")
        for path in (model, tmp_path / "model-last")
    )
    np.testing.assert_array_equal(ours, theirs)
