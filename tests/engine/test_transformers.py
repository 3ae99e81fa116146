"""These need the transformers extra. The audit downloads a small model."""

from dataclasses import replace
from importlib.util import find_spec

import pytest
from support import DEMO, marked, rows_in

from hardsplit import HardsplitError
from hardsplit.learners.finished import open_model
from hardsplit.learners.protocols import Text, on_gold_tokens
from hardsplit.learners.word_pieces import batches_by_length, windows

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


TAGS = ["O", "B-PER", "I-PER", "PAD", "X"]
PIECES = {"[UNK]": 0, "[PAD]": 3, "[CLS]": 0, "[SEP]": 0, "Ta": 1, "##vi": 4, "Orlune": 2, "so": 3}
DOCUMENT = marked("so [Tavi Orlune|PER] left", "and [Tavi Orlune|PER] " * 20 + "[Tavi|PER]")


def save_tagger(folder, tags=TAGS, *, slow=False, **options):
    """A BERT of 16 positions without layers, which gives each piece its class in `PIECES`."""
    import torch
    from transformers import BertConfig, BertForTokenClassification, BertTokenizer
    from transformers import BertJapaneseTokenizer as SlowTokenizer

    (folder / "vocab.txt").write_text("\n".join(PIECES))
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    if slow:
        SlowTokenizer(str(folder / "vocab.txt")).save_pretrained(folder)
    else:
        BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 5, "num_hidden_layers": 0, "num_attention_heads": 1}
    options |= {"id2label": dict(enumerate(tags)), "max_position_embeddings": 16}
    model = BertForTokenClassification(BertConfig(vocab_size=len(PIECES), **sizes, **options))
    with torch.no_grad():
        model.bert.embeddings.word_embeddings.weight.copy_(torch.eye(5)[list(PIECES.values())])
        model.classifier.weight.copy_(torch.eye(5))
        model.classifier.bias[0] = 1  # O is the second choice
    model.save_pretrained(folder)
    return model


def finds_the_gold(model, document=DOCUMENT):
    (found,) = model.predict([Text.of(document)])
    return on_gold_tokens(found, document) == list(document.mentions)


@needs_extra
@pytest.mark.parametrize("slow", [False, True])
def test_a_token_classifier_tags_each_word_by_its_first_piece(tmp_path, slow):
    from transformers import AutoTokenizer

    save_tagger(tmp_path, slow=slow)
    assert AutoTokenizer.from_pretrained(tmp_path).is_fast != slow
    with open_model(tmp_path) as (_, model):
        assert model.labels == {"PER"}
        assert finds_the_gold(model)
        assert finds_the_gold(model, replace(DOCUMENT, spaces=DOCUMENT.trailing_spaces()))
        found = model.predict([Text("Tavi\nOrlune", None, (0,)), Text("\n", None, (0,))])
        assert [[span[:3] for span in spans] for spans in found] == [[(0, 11, "PER")], []]


@needs_extra
def test_classes_without_names_must_be_given_some(tmp_path):
    from hardsplit.learners.hugging_face import TokenClassifier

    unnamed = [f"LABEL_{number}" for number in range(5)]
    save_tagger(tmp_path, unnamed)
    with pytest.raises(HardsplitError, match="--label-map LABEL_0=O"):
        TokenClassifier(str(tmp_path), "en", -1)
    names = dict(zip(unnamed, TAGS, strict=True))
    assert finds_the_gold(TokenClassifier(str(tmp_path), "en", -1, tag_names=names))
    save_tagger(tmp_path, unnamed, label2id={tag: number for number, tag in enumerate(TAGS)})
    assert finds_the_gold(TokenClassifier(str(tmp_path), "en", -1))


@needs_extra
def test_a_missing_gpu_tokenizer_or_head_is_named(cli, tmp_path):
    def error(*options):
        return cli("stress", tmp_path, DEMO, *options, "-o", tmp_path / "out", code=2).err

    model = save_tagger(tmp_path)
    assert "there is no GPU 99" in error("--gpu", 99)
    for file in [*tmp_path.glob("tokenizer*"), tmp_path / "vocab.txt"]:
        file.unlink()
    assert "tokenizer has no vocabulary" in error()
    model.bert.save_pretrained(tmp_path)
    assert "not a token-classification model" in error()


@needs_extra
def test_padded_batches_give_what_transformers_gives_for_each_sentence(tmp_path):
    import torch
    from transformers import AutoTokenizer, RobertaConfig, RobertaTokenizer
    from transformers import RobertaForTokenClassification as Roberta

    from hardsplit.core.tags import decode_tags

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *"abc", "Ġa", "Ġb"]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    merges = [("Ġ", "a"), ("Ġ", "b")]
    RobertaTokenizer(vocabulary, merges, padding_side="left").save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    options = {"id2label": dict(enumerate(TAGS[:3])), "max_position_embeddings": 22}
    config = RobertaConfig(vocab_size=len(pieces), initializer_range=1.0, **sizes, **options)
    (roberta := Roberta(config).eval()).save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path, add_prefix_space=True)
    documents = [*map(marked, ["ab c", "b a cab bb a", "c", "abc " * 30])]
    with open_model(tmp_path) as (_, model):
        found = model.predict([*map(Text.of, documents)])
    assert sum(map(len, found[:3])) > 1
    for document, spans in zip(documents[:3], found, strict=False):
        inputs = tokenizer(list(document.words), is_split_into_words=True, return_tensors="pt")
        best = roberta(**inputs).logits[0].argmax(-1)
        tags = [TAGS[best[inputs.word_ids().index(word)]] for word in range(len(document))]
        assert on_gold_tokens(spans, document) == decode_tags(tags, str)


@pytest.mark.parametrize("pieces", [1, 16, 17, 24, 100])
def test_each_piece_is_judged_once_and_with_context(pieces):
    parts = windows(pieces, 16)
    assert [piece for part in parts for piece in part.judged] == list(range(pieces))
    for start, end, judged in parts:
        assert end - start <= 16
        assert start == 0 or judged.start - start >= 4
        assert end == pieces or end - judged.stop >= 4


def test_batches_hold_sequences_of_like_length():
    assert list(batches_by_length([9, 2, 30, 3, 8, 2], 20)) == [[1, 5, 3], [4, 0], [2]]
