"""Each speed-up against the code of thinc or spaCy that it stands in for."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train as spacy_train
from spacy.ml import parser_model
from spacy.tokens import Doc, Span
from spacy.training import Corpus, Example
from spacy.training.initialize import init_nlp
from thinc.api import SGD, Adam, NumpyOps, RAdam, fix_random_seed, set_dropout_rate, warmup_linear

from hardsplit.learners.backend import prefers_numpy
from hardsplit.learners.spacy_config import ConfigChoice, spacy_learners
from hardsplit.speedups import TESTED_VERSIONS, kernels, ner, untested_versions
from hardsplit.speedups import pipeline as speedups
from hardsplit.speedups.adam import FusedAdam, faster_optimizer
from hardsplit.speedups.examples import SameTokens, copy_examples
from hardsplit.speedups.ruler import morphology_by_rules

USUAL_VARIANCE = ner.ADDED_VARIANCE
ENCODER = "components.ner.model.tok2vec.encode"


def parameters(nlp):
    layers = [layer for _, pipe in nlp.pipeline for layer in pipe.model.walk()]
    return [(layer, name) for layer in layers for name in layer.param_names]


def gradients(nlp, examples, drop=0.0):
    """The loss and every gradient of one update."""
    for layer, name in parameters(nlp):
        layer.set_grad(name, np.zeros_like(layer.get_param(name)))
    fix_random_seed(0)
    losses = nlp.update(examples, sgd=False, drop=drop)
    return [losses["ner"], *(layer.get_grad(name) for layer, name in parameters(nlp))]


def assert_same_gradients(ours, theirs, examples):
    for own, expected in zip(gradients(ours, examples), gradients(theirs, examples), strict=True):
        np.testing.assert_allclose(own, expected, atol=1e-3 * np.abs(expected).max() + 1e-5)


@pytest.fixture(scope="module")
def twins(toy_config):
    """Two pipelines with the same random weights: one with the speed-ups, and spaCy's own."""

    def make(name, overrides):
        pair = [init_nlp(toy_config(name, overrides)) for _ in range(2)]
        for nlp in pair:
            rng = np.random.default_rng(0)
            for layer, key in parameters(nlp):
                layer.set_param(key, rng.normal(0, 0.3, layer.get_param(key).shape).astype("f"))
        speedups.speed_up(pair[0])
        return pair

    # The hidden layer's dropout cannot be configured away.
    class NoDropout(NumpyOps):
        def get_dropout_mask(self, shape, drop):
            return np.ones(shape, dtype="f")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser_model, "NUMPY_OPS", NoDropout())
        patch.setattr(ner, "_HIDDEN_DROPOUT", 0.0)
        patch.setattr(ner, "ADDED_VARIANCE", 0.0)
        yield make


@pytest.fixture(scope="module")
def small_twins(twins):
    small = {f"{ENCODER}.width": 8, f"{ENCODER}.depth": 1, "components.ner.model.hidden_width": 8}
    return twins("cnn", small | {"components.ner.update_with_oracle_cut_size": 3})


@pytest.mark.parametrize("name", ["stock", "vectors", "cnn"])
def test_gradients_and_predictions_equal_spacys(name, twins, toy_data):
    ours, theirs = twins(name, {"components.ner.update_with_oracle_cut_size": 8 * (name != "cnn")})
    assert isinstance(ours.get_pipe("ner"), ner.CompiledNer)
    layers = [layer for _, pipe in ours.pipeline for layer in pipe.model.walk()]
    replaced = {layer.name for layer in layers if "hardsplit" in layer._func.__module__}
    assert len(replaced - {"linear"}) == 2  # the embeddings and the encoder
    examples = list(Corpus(toy_data / "dev.spacy")(theirs))
    assert all(np.any(each) for each in gradients(theirs, examples))
    assert_same_gradients(ours, theirs, examples)
    texts = ["", *(example.text for example in examples), "Bo"]
    found, expected = ([doc.to_json() for doc in nlp.pipe(texts)] for nlp in (ours, theirs))
    assert found == expected
    assert any(doc["ents"] for doc in expected[1:])


TOKEN = st.tuples(
    st.sampled_from(["Bo", "flew", "to", "Oslo", ".", "de"]),
    st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC", None]),
    st.booleans(),
)


def example_of(vocab, tokens, *, spaced):
    """Mentions never cross a sentence start or begin with white space, which spaCy refuses.

    The end is annotated, as spaCy overlooks the last token when it asks whether a stretch is.
    """
    words, tags, starts = [], [], []
    is_partial = len({tag is None for _, tag, _ in tokens}) == 2
    ending = [(".", "O", False)] * 2 * is_partial
    for word, tag, flag in tokens + ending:
        is_inside = bool(tag and tag[0] == "I" and tags and (tags[-1] or "")[2:] == tag[2:])
        tags.append(tag if is_inside or not tag else tag.replace("I-", "B-"))
        words.append(" " if spaced and word == "." and tag == "O" else word)
        starts.append(flag and not is_inside)
    return Example(Doc(vocab, words=words, sent_starts=starts), Doc(vocab, words=words, ents=tags))


@given(st.lists(st.lists(TOKEN, max_size=14), min_size=1, max_size=3), st.booleans())
def test_the_oracle_equals_spacys_on_any_annotation(small_twins, documents, spaced):
    ours, theirs = small_twins
    examples = [example_of(ours.vocab, tokens, spaced=spaced) for tokens in documents]
    assert_same_gradients(ours, theirs, examples)
    found, expected = (
        [nlp(each.predicted.copy()).to_json() for each in examples] for nlp in small_twins
    )
    assert found == expected


def test_other_tokens_and_preset_mentions_are_learnt_as_spacy_learns_them(small_twins):
    vocab = small_twins[0].vocab
    gold = Doc(
        vocab, words=["Bo", "Li", "to", "Oslo", "."], ents=["B-PER", "I-PER", "O", "B-LOC", "O"]
    )
    cut = Example(Doc(vocab, words=["Bo", "L", "i", "to", "Oslo."]), gold)
    as_many = Example(Doc(vocab, words=["BoLi", "t", "o", "Oslo", "."]), gold)
    assert_same_gradients(*small_twins, [cut, as_many])
    preset = Doc(vocab, words=[token.text for token in gold])
    preset.set_ents([Span(preset, 3, 4, "LOC")], default="unmodified")
    assert_same_gradients(*small_twins, [Example(preset, gold)])
    assert "Oslo" in [span.text for span in small_twins[0](preset.copy()).ents]


def test_a_copy_of_a_faster_layer_has_its_own_weights_and_takes_other_inputs(small_twins):
    ours, theirs = (nlp.get_pipe("ner").model.get_ref("tok2vec").copy() for nlp in small_twins)
    for layer in (*ours.walk(), *theirs.walk()):
        if layer.name == "maxout":
            layer.set_param("W", -layer.get_param("W"))
    docs = [small_twins[0].make_doc("Bo flew to Oslo .")]
    np.testing.assert_allclose(ours.predict(docs), theirs.predict(docs), atol=1e-4)
    rows = np.random.default_rng(0).normal(size=(4, 8)).astype("f")
    found, expected = (each.layers[0].layers[-1].predict(rows) for each in (ours, theirs))
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_new_label_is_added(toy_config):
    nlp = init_nlp(toy_config("cnn"))
    speedups.speed_up(nlp)
    nlp.update([Example.from_dict(nlp.make_doc("Bo won"), {"entities": [(0, 2, "TEAM")]})])
    assert nlp.get_pipe("ner").labels == ("LOC", "PER", "TEAM")


def test_the_backward_pass_drops_what_the_forward_pass_dropped(small_twins):
    nlp = small_twins[0]
    model, docs = nlp.get_pipe("ner").model.get_ref("tok2vec"), [nlp.make_doc("Bo flew to Bo .")]
    set_dropout_rate(model, 0.4)
    norm = next(layer for layer in model.walk() if layer.name == "layernorm")
    bias = norm.get_param("b")

    def forward(shift):
        norm.set_param("b", bias + shift)
        fix_random_seed(0)
        return model(docs, is_train=True)

    output, backprop = forward(0)
    norm.set_grad("b", np.zeros_like(bias))
    backprop(np.ones_like(output))
    shifts = 0.001 * np.eye(len(bias), dtype="f")
    expected = [(forward(each)[0].sum() - forward(-each)[0].sum()) / 0.002 for each in shifts]
    norm.set_param("b", bias)
    np.testing.assert_allclose(norm.get_grad("b"), expected, atol=0.02 * np.abs(expected).max())


def test_sampled_steps_keep_the_gradient_and_add_little_variance(monkeypatch):
    monkeypatch.setattr(ner, "ADDED_VARIANCE", USUAL_VARIANCE)
    np.random.seed(0)
    d_scores = (np.random.normal(size=(500, 3)) * np.random.random((500, 1)) ** 12).astype("f")
    drawn = np.zeros((2000, *d_scores.shape))
    for each in drawn:
        taken, each[taken] = ner.sample_steps(d_scores)
    np.testing.assert_allclose(drawn.mean(axis=0), d_scores, atol=0.005)
    assert drawn.var(axis=0).sum() < 0.05 * (d_scores**2).sum()
    assert drawn.any(axis=2).mean() < 0.4


@pytest.mark.parametrize(
    "options", [{"L2": 0.1, "use_averages": True}, {"grad_clip": 0.0, "beta1": 0.5, "eps": 0.1}]
)
def test_adam_equals_thincs(options):
    rng = np.random.default_rng(0)
    theirs = Adam(warmup_linear(0.01, 2, 20), **options)
    ours = faster_optimizer(Adam(warmup_linear(0.01, 2, 20), **options))
    assert isinstance(ours, FusedAdam)
    expected = rng.normal(size=(700, 50)).astype("f")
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
    mask, rows = np.zeros((333, 101), "f"), np.arange(333)
    kernels.add_with_dropout(mask, rows, np.ones_like(mask), rows, rows, 2**31 - 5, 0.2)
    assert np.abs(np.corrcoef(mask.T) - np.eye(101)).max() < 0.3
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


def test_features_by_rules_equal_the_rulers():
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"TAG": "NN"}]], {"MORPH": "Number=Sing"})
    ruler.add([[{"TAG": "NN", "LOWER": "sheep"}]], {"MORPH": "Number=Plur"})
    ruler.add([[{"LOWER": "can"}, {"LOWER": "sheep"}]], {"LEMMA": "be able"})
    words, tags = ["can", "Sheep", "can", "can", "sheep"], ["MD", "NN", "NN", "MD", "VB"]
    doc = Doc(nlp.vocab, words=words, tags=tags, morphs=["", "", "", "Mood=Pot", ""])
    expected = ruler(doc.copy()).to_array("MORPH").tolist()
    rule = morphology_by_rules(nlp)
    assert rule(doc) == rule(doc) == expected
    assert (len(set(expected)), nlp.pipe_names) == (4, [])
    nlp.enable_pipe("attribute_ruler")
    ruler.add([[{"LOWER": "can"}, {"TAG": "NN"}]], {"MORPH": "Mood=Ind"})
    assert (morphology_by_rules(nlp), nlp.pipe_names) == (None, ["attribute_ruler"])
