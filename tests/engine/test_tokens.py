"""What a model sees at test time: the real text, and nothing that depends on the gold mentions."""

import json
from random import Random

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.language import Language
from support import ROOT, rows_in

import hardsplit
from hardsplit import ReadOptions

ONCE = "--splits", "random", "--perturbations", "none", "--repeats", 1, "--no-controls"
NAMES = ["王小明", "李华", "张伟强", "陈静"]
GLUED = """
from spacy.language import Language

@Language.component("glued", assigns=["doc.ents"])
def glued(doc):
    doc.set_ents([doc.char_span(t.idx, t.idx + len(t), "X") for t in doc[:-1] if not t.whitespace_])
    return doc
"""


def write_records(path, parts):
    """Each record from the text before its mention, the mention, and the text after it."""
    records = [
        {"text": a + name + b, "label": [[len(a), len(a + name), "X"]]} for a, name, b in parts
    ]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture
def chinese(tmp_path):
    random, letters = Random(0), "今天昨下午在学校见到了去市场买东西说话很好"

    def filler():
        return "".join(random.choices(letters, k=6))

    parts = [(filler(), random.choice(NAMES), filler()) for _ in range(80)]
    return write_records(tmp_path / "zh.jsonl", parts)


def scores(folder):
    """The report's F, `spacy evaluate`'s on the saved model, and that model."""
    (trial,) = folder.glob("training/*/trial.json")
    model = trial.parent / "model-best"
    theirs = evaluate(str(model), json.loads(trial.read_text())["test"])["ents_f"]
    return rows_in(folder)["random"]["f"], theirs, spacy.load(model)


def test_a_pipeline_that_needs_the_spacing_gets_it(cli, tmp_path):
    parts = [(f"item {n} of lot {n * 7} is ", f"Name{n}", ", we hear") for n in range(40)]
    corpus = write_records(tmp_path / "corpus.jsonl", parts)
    (tmp_path / "code.py").write_text(GLUED)
    config = (ROOT / "configs" / "lookup.cfg").read_text().replace('["ner"]', '["ner", "glued"]')
    (tmp_path / "glued.cfg").write_text(config + '[components.glued]\nfactory = "glued"\n')
    own = "--config", tmp_path / "glued.cfg", "--code", tmp_path / "code.py"
    cli("audit", corpus, *own, *ONCE, "-o", tmp_path)
    assert scores(tmp_path)[:2] == (1, 1)


@pytest.mark.parametrize(("lang", "f"), [("en", 0), ("zh", 1)])
def test_unspaced_text_is_cut_by_the_models_tokenizer(cli, chinese, tmp_path, lang, f):
    printed = cli("audit", chinese, "--config", "lookup", "--lang", lang, *ONCE, "-o", tmp_path)
    ours, theirs, nlp = scores(tmp_path)
    assert ours == theirs == f
    assert [mention.text for mention in nlp("今天李华说话").ents] == ["李华"] * f
    assert ("100% of the mentions start or end inside a token" in printed.err) == (not f)


@Language.component("test_whole_names", assigns=["doc.ents"])
def whole_names(doc):
    doc.set_ents([doc.char_span(t.idx, t.idx + len(t), "X") for t in doc if t.text in NAMES])
    return doc


def test_a_stressed_model_is_not_shown_the_cuts_at_the_gold_mentions(chinese):
    nlp = spacy.blank("en")
    nlp.add_pipe("test_whole_names")
    assert hardsplit.stress(nlp, chinese, perturbations=[]).rows[0]["f"] == 0


def test_gold_words_that_the_tokenizer_does_not_make_are_still_learnt(chinese):
    words = hardsplit.read(chinese)  # each mention is one token here, and three for the model
    results = hardsplit.audit(
        [spacy.tokens.Doc(spacy.blank("zh").vocab).from_bytes(doc.to_bytes()) for doc in words],
        config="crf",
        splits=["random"],
        perturbations=[],
        repeats=1,
        controls=False,
        reading=ReadOptions(lang="zh"),
    )
    assert results.rows[0]["f"] == 1
