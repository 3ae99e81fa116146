"""These need the transformers extra. The audit downloads a small model."""

from dataclasses import replace
from importlib.util import find_spec

import pytest
from support import DEMO, marked, rows_in

HAS_EXTRA = find_spec("spacy_transformers") is not None
needs_extra = pytest.mark.skipif(not HAS_EXTRA, reason="needs the transformers extra")


@pytest.mark.skipif(HAS_EXTRA, reason="the transformers extra is installed")
def test_without_the_extra_the_error_says_how_to_get_it(cli, tmp_path):
    assert (
        "[transformers]"
        in cli("audit", DEMO, "--config", "transformer", "-o", tmp_path, code=2).err
    )
    assert (
        "[transformers]" in cli("stress", "dslim/bert-base-NER", DEMO, "-o", tmp_path, code=2).err
    )


@needs_extra
def test_a_transformer_trains_through_the_audit(cli, tmp_path):
    model = "--transformer", "sentence-transformers/all-MiniLM-L6-v2"
    rate = "training.optimizer.learn_rate"
    settings = "vars.steps=90", f"{rate}.warmup_steps=10", f"{rate}.initial_rate=0.0004"
    short = [f"--config-set={setting}" for setting in settings]
    once = "--splits", "standard", "--perturbations", "none", "--repeats", 1, "--no-controls"
    cli("audit", DEMO, "--config", "transformer", *model, *short, *once, "-o", tmp_path)
    assert rows_in(tmp_path)["standard"]["f"] > 0.03  # so short a run only starts to learn


@needs_extra
def test_a_token_classifier_tags_each_word_by_its_first_piece(tmp_path):
    import torch
    from transformers import BertConfig, BertForTokenClassification, BertTokenizer

    from hardsplit.learners.finished import open_model
    from hardsplit.learners.protocols import Text, on_gold_tokens

    tags = {"[UNK]": 0, "[PAD]": 0, "[CLS]": 0, "[SEP]": 0, "Ta": 1, "##vi": 0, "Orlune": 2}
    vocabulary = {piece: number for number, piece in enumerate(tags)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False, model_max_length=16).save_pretrained(
        tmp_path
    )
    names = dict(enumerate(["O", "B-PER", "I-PER"]))
    sizes = {"hidden_size": 3, "num_hidden_layers": 0, "num_attention_heads": 1}
    model = BertForTokenClassification(BertConfig(vocab_size=len(tags), id2label=names, **sizes))
    with torch.no_grad():
        model.bert.embeddings.word_embeddings.weight.copy_(torch.eye(3)[list(tags.values())])
        model.classifier.weight.copy_(torch.eye(3))
    model.save_pretrained(tmp_path)
    document = marked("so [Tavi Orlune|PER] left", "and " * 40 + "[Tavi|PER]")
    with open_model(tmp_path) as (_, trained):
        assert trained.labels == {"PER"}
        for each in (document, replace(document, spaces=document.trailing_spaces())):
            (found,) = trained.predict([Text.of(each)])
            assert on_gold_tokens(found, each) == list(document.mentions)
