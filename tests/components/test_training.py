import importlib.util
import json

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train as spacy_train
from spacy.training import Corpus
from spacy.util import registry
from thinc.api import get_current_ops

from hardsplit.learners.spacy_model import load_pipeline


def dev_f(model):
    return json.loads((model / "meta.json").read_text())["performance"]["ents_f"]


def weights(model):
    return (model / "ner" / "model").read_bytes()


@pytest.mark.parametrize("name", ["lookup", "crf", "cnn", "vectors"])
def test_shipped_config_learns_and_scores_as_spacy_evaluate_does(name, toy_train, toy_data):
    model, _ = toy_train(name)
    assert [path.name for path in model.parent.iterdir()] == ["model-best"]
    reference = evaluate(str(model), toy_data / "dev.spacy")
    assert reference["ents_f"] == dev_f(model) > 0.9
    with load_pipeline(model) as nlp:
        scores = nlp.evaluate(list(Corpus(toy_data / "dev.spacy")(nlp)))
    assert scores["ents_per_type"] == reference["ents_per_type"]


@pytest.mark.parametrize("name", ["lookup", "crf", "cnn"])
def test_shipped_config_works_with_plain_spacy_train(name, toy_config, tmp_path):
    toy_config(name).to_disk(tmp_path / "config.cfg", interpolate=False)
    spacy_train(tmp_path / "config.cfg", tmp_path)
    assert dev_f(tmp_path / "model-best") > 0.9


@pytest.mark.parametrize("name", ["cnn", "vectors", "blog"])
def test_neural_pipelines_have_only_built_in_parts(name, toy_config):
    config = toy_config(name)
    assert "hardsplit" not in json.dumps([config["nlp"], config["components"]])


def test_blog_config_trains(toy_train):
    assert toy_train("blog", {"training.max_steps": 1})[1] == [1]


@pytest.mark.parametrize(
    ("settings", "scored"),
    [
        ({"max_steps": 5}, [5]),
        ({"max_steps": 5, "eval_frequency": 2}, [2, 4, 5]),
        ({"max_steps": 4, "eval_frequency": 2, "optimizer.use_averages": True}, [2, 4]),
        ({"max_epochs": 1, "batcher.size.start": 5000, "batcher.size.stop": 5000}, [0]),
    ],
)
def test_the_last_step_is_scored_and_the_first_only_if_it_is_the_last(
    settings, scored, toy_train, toy_data
):
    model, steps = toy_train("stock", {f"training.{key}": value for key, value in settings.items()})
    assert steps == scored
    assert evaluate(str(model), toy_data / "dev.spacy")["ents_f"] == dev_f(model)


def test_a_worse_checkpoint_does_not_replace_a_better_one(toy_train, toy_data):
    def ruin(nlp, info):
        if info["step"] == 30:
            upper = nlp.get_pipe("ner").model.get_ref("upper")
            upper.set_param("W", -upper.get_param("W"))

    registry.callbacks.register("test.ruin.v1", func=lambda: ruin)
    overrides = {
        "training.eval_frequency": 25,
        "training.before_update": {"@callbacks": "test.ruin.v1"},
    }
    model, steps = toy_train("cnn", overrides)
    assert steps == [25, 30]
    assert evaluate(str(model), toy_data / "dev.spacy")["ents_f"] > 0.9


@pytest.mark.parametrize("name", ["crf", "cnn"])
def test_only_the_seed_changes_the_model(name, toy_train):
    ops, copy_examples = get_current_ops(), spacy.language._copy_examples
    first, other, again = (weights(toy_train(name, {"system.seed": s})[0]) for s in (1, 2, 1))
    assert first == again != other
    assert get_current_ops() is ops
    assert spacy.language._copy_examples is copy_examples


def test_progress_rises_to_one(toy_train):
    shares = []
    toy_train("stock", {"training.max_steps": 4}, on_progress=shares.append)
    assert shares == [0, 0.25, 0.5, 0.75, 1, 1]


@pytest.mark.skipif(
    not importlib.util.find_spec("spacy_transformers"),
    reason="needs the transformers extra",
)
def test_transformer_config_learns(toy_train, toy_data):
    overrides = {
        "vars.transformer": "sentence-transformers/all-MiniLM-L6-v2",
        "vars.steps": 40,
        "training.batcher.growth": 0.0,
        "training.batcher.size": 100,
        "training.optimizer.learn_rate.initial_rate": 0.0005,
        "training.optimizer.learn_rate.warmup_steps": 5,
    }
    model, _ = toy_train("transformer", overrides)
    with load_pipeline(model) as nlp:
        assert nlp.evaluate(list(Corpus(toy_data / "dev.spacy")(nlp)))["ents_f"] > 0.8
