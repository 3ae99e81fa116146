"""Configs that write `doc.spans`, and those that cannot, on nested mentions."""

import json
from random import Random

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.evaluate import evaluate
from spacy.cli.init_config import init_config
from spacy.pipeline.spancat import ngram_suggester
from spacy.tokens import Doc, Span
from spacy.training import Example
from support import QUICK, invented_word, marked, rows_in
from thinc.api import Model, fix_random_seed

from hardsplit import Corpus
from hardsplit.components import build_span_scorer, configure_batcher
from hardsplit.formats import write_corpus
from hardsplit.learners.protocols import Text
from hardsplit.learners.spacy_model import SpacyModel

FRAMES = [
    "we met [the mayor of [{}|LOC]|PER] today",
    "[[{}|LOC] Savings Bank|ORG] shut",
    "they beat [[{}|LOC]|ORG] again",
    "it rained in [{}|LOC] all day",
]
SHORT = [
    f"--config-set={each}"
    for each in (
        "vars.steps=60",
        "training.optimizer.learn_rate.warmup_steps=5",
        "training.batcher.size=150",
        "training.batcher.growth=0",
    )
]


def write_parts(folder, frames):
    random, flags = Random(0), []
    for part in ("train", "dev", "test"):
        texts = [frame.format(invented_word(random)) for frame in frames * 10]
        if part == "test":  # some that the model gets wrong
            texts += ["we met the mayor of Nowhere today", "nobody knew [it|PER]"]
        write_corpus(Corpus([*map(marked, texts)]), folder / f"{part}.spacy")
        flags += [f"--{part}", folder / f"{part}.spacy"]
    return flags


def audit(cli, folder, config, *options, frames=FRAMES):
    cli("audit", *write_parts(folder, frames), "--config", config, *options, *QUICK, "-o", folder)
    notes = " ".join(json.loads((folder / "results.json").read_text())["notes"])
    return rows_in(folder)["standard"], notes, next(folder.rglob("model-best"))


@pytest.mark.parametrize("speedups", ["--speedups", "--no-speedups"])
def test_spancat_learns_overlaps_and_scores_as_in_spacy_evaluate(cli, tmp_path, speedups):
    row, notes, model = audit(cli, tmp_path, "spancat", *SHORT, speedups)
    theirs = evaluate(str(model), tmp_path / "test.spacy")
    assert 0.9 < row["f"] < 1
    for measure in ("precision", "recall", "f"):
        assert row[measure] == pytest.approx(theirs[f"spans_sc_{measure[0]}"])
    assert "cannot find" not in notes


def test_spancat_learns_a_flat_corpus(cli, tmp_path):
    assert audit(cli, tmp_path, "spancat", *SHORT, frames=FRAMES[3:])[0]["recall"] > 0.9


def test_a_model_of_ents_is_scored_on_all_and_the_share_is_stated(cli, tmp_path):
    row, notes, _ = audit(cli, tmp_path, "crf")
    assert row["recall"] == pytest.approx(40 / 71)
    assert "42.3% in the test set of standard (30 of 71)" in notes
    assert "(crf) trains on the longest" in notes


@pytest.mark.parametrize("factory", ["spancat", "spancat_singlelabel"])
def test_a_stock_config_trains_under_any_key(cli, tmp_path, factory):
    config = init_config(lang="en", pipeline=[factory])
    config["components"][factory]["spans_key"] = "mine"
    config["components"]["tok2vec"]["model"]["encode"].update(width=32, depth=1)
    config["training"].update(max_steps=100, eval_frequency=50)
    config["training"]["optimizer"]["learn_rate"] = 0.005
    config.to_disk(tmp_path / "own.cfg", interpolate=False)
    row, _, model = audit(cli, tmp_path, tmp_path / "own.cfg", frames=FRAMES[1::2])
    assert row["recall"] > 0.7
    weights = spacy.load(model).config["training"]["score_weights"]
    assert (weights["spans_mine_f"], weights["spans_sc_f"]) == (1, None)


def test_a_span_ruler_is_scored_on_its_spans(cli, tmp_path):
    bank = [{}, {"TEXT": "Savings"}, {"TEXT": "Bank"}]
    patterns = [{"label": "ORG", "pattern": each} for each in (bank, bank, "Savings")]
    srsly.write_json(tmp_path / "patterns.json", patterns)
    config = spacy.blank("en")
    config.add_pipe("span_ruler")
    reader = {"@readers": "srsly.read_json.v1", "path": str(tmp_path / "patterns.json")}
    config.config["initialize"]["components"]["span_ruler"] = {"patterns": reader}
    config.config["training"]["max_steps"] = 1
    config.config.to_disk(tmp_path / "own.cfg", interpolate=False)
    row, _, _ = audit(cli, tmp_path, tmp_path / "own.cfg")
    assert (row["precision"], row["recall"]) == pytest.approx((0.5, 10 / 71))


def test_spans_that_are_only_suggested_are_no_predictions():
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("span_ruler")
    suggester = {"@misc": "spacy.preset_spans_suggester.v1", "spans_key": "ruler"}
    nlp.add_pipe("spancat", config={"suggester": suggester, "threshold": 0.0}).add_label("PER")
    nlp.initialize()
    ruler.add_patterns([{"label": "CANDIDATE", "pattern": "Tavi"}])
    model = SpacyModel(nlp)
    ((found,),) = model.predict([Text.of(marked("so Tavi left"))])
    assert (model.labels, found[:3]) == ({"PER"}, (3, 7, "PER"))
    assert 0 < found.confidence < 1


def test_the_batcher_keeps_crossing_spans_whole():
    doc = Doc(spacy.blank("en").vocab, words=[f"w{i}" for i in range(30)])
    spans = [(start + shift, start + shift + 3) for start in range(0, 25, 7) for shift in (0, 2)]
    doc.spans["mine"] = [Span(doc, *span, "A") for span in spans]
    batcher = configure_batcher(size=30, growth=0, piece_length=4, keep_empty=1, word_dropout=0)
    pieces = next(batcher([Example(doc.copy(), doc)]))
    found = [span.text for piece in pieces for span in piece.reference.spans["mine"]]
    assert sorted(found) == sorted(span.text for span in doc.spans["mine"])


def test_the_span_scorer_has_the_gradient_of_the_cross_entropy():
    fix_random_seed(0)
    docs = [*map(spacy.blank("en"), ["a b c d", "", "e f g"])]
    rng, gradients = np.random.default_rng(0), []
    vectors = rng.normal(size=(7, 5)).astype("f")
    tok2vec = Model("fixed", lambda *_, **__: (np.split(vectors, [4, 4]), gradients.extend))
    X = docs, ngram_suggester(docs, [1, 2, 3])
    truth = rng.integers(2, size=(15, 2)).astype("f")
    model = build_span_scorer(tok2vec, 8).initialize(X=X, Y=truth)
    scores, backprop = model.begin_update(X)
    backprop(scores - truth)

    def loss_after(place, step):
        vectors[place] += step
        return -np.log(np.abs(1 - truth - model.predict(X)), dtype="d").sum()

    for place in np.ndindex(vectors.shape):
        above, below, _ = (loss_after(place, step) for step in (1e-3, -2e-3, 1e-3))
        assert np.vstack(gradients)[place] == pytest.approx((above - below) / 2e-3, abs=0.02)
