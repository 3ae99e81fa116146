import json
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
import spacy
from spacy.training import Example
from support import DEMO, data_file, invented_word, marked, rows_in

import hardsplit
from hardsplit import Corpus, HardsplitError, Mention
from hardsplit.engine.improvement import _other_sentences
from hardsplit.formats import write_corpus
from hardsplit.remedies.labelled_target import labelled_target
from hardsplit.remedies.recipe import why_no_second_opinion


def written(path, pattern, count, seed, names=None):
    random = Random(seed)
    sentences = [
        pattern.format(
            random.choice(names) if names else invented_word(random),
            *(invented_word(random).lower() for _ in range(3)),
        )
        for _ in range(count)
    ]
    write_corpus(Corpus([*map(marked, sentences)]), path)
    return path


def f_on(model, path):
    return hardsplit.stress(model, path, perturbations=[]).rows[0]["f"]


def test_the_model_finds_new_names_and_plain_spacy_trains_it_again(cli, tmp_path):
    source = written(tmp_path / "source.conll", "{1} minister [{0}|PER] said {2} {3}", 300, 0)
    labelled, test = (
        written(tmp_path / f"{name}.conll", "{1} Fans love @ [{2}|PER] {3}", 40, seed)
        for seed, name in enumerate(["labelled", "test"], 1)
    )
    out = tmp_path / "out"
    inputs = "--train", source, "--target", test, "--labelled", labelled
    assert "other half only" in cli("improve", *inputs, "--config", "crf", "-o", out).out
    found = hardsplit.Results.load(out).improvement
    assert found["target"]["old"] < 0.2 < 0.8 < found["target"]["new"]
    assert (found["target"]["verdict"], found["keeps_remedies"]) == ("better", True)
    assert len(hardsplit.read(out / "data" / "train.spacy")) > 280
    assert f_on(out / "model-best", test) > 0.9
    cli("clean", out)
    command = sys.executable, "-m", "spacy", "train", out / "config.cfg", "-o", tmp_path / "again"
    subprocess.run(command, check=True, capture_output=True)
    assert f_on(tmp_path / "again" / "model-best", test) == f_on(out / "model-best", test)


def test_the_gain_is_never_scored_on_what_was_trained_on(tmp_path):
    """Which word of a labelled sentence is a name can be remembered, but not learnt."""
    source = written(tmp_path / "source.conll", "{1} minister [{0}|PER] said {2} {3}", 200, 0)
    random, documents = Random(0), []
    for _ in range(40):
        document = marked(" ".join(invented_word(random).lower() for _ in range(12)))
        start = random.randrange(12)
        documents.append(replace(document, mentions=(Mention(start, start + 1, "PER"),)))
    write_corpus(Corpus(documents * 2), labelled := tmp_path / "labelled.conll")
    results = hardsplit.improve(source, config="lookup", labelled=labelled, output=tmp_path / "out")
    assert results.improvement["target"]["new"] < 0.3
    kept = _other_sentences(Corpus([marked("a b", "c d")]), Corpus([marked("[c|X] d")]))
    assert [each.words for each in kept] == [("a", "b")]


def test_the_plain_model_is_kept_where_the_remedy_is_worse(cli, tmp_path):
    """The tagger takes all digits for one, so only the model can tell these codes apart."""
    random = Random(0)
    codes = [f"[0000{n}0000|CODE]" if n < 5 else f"0000{n}0000" for n in range(10)]
    marks = [f"see {random.choice(codes)} {invented_word(random).lower()}" for _ in range(500)]
    write_corpus(Corpus([*map(marked, marks)]), source := tmp_path / "source.conll")
    printed = cli("improve", source, "--config", "lookup", "-o", tmp_path / "out").out
    assert "is the plain model" in printed
    assert "was not measured" in printed
    assert spacy.load(tmp_path / "out" / "model-best").pipe_names == ["ner"]
    assert "second_opinion" not in (tmp_path / "out" / "config.cfg").read_text()


def test_a_pretrained_model_gets_no_second_opinion(tmp_path):
    def config(vectors=None, **component):
        return {"components": {"own": component}, "initialize": {"vectors": vectors}}

    assert not why_no_second_opinion(config(factory="ner"))
    for each in (config("lg", factory="ner"), config(factory="transformer"), config(source="sm")):
        assert "pretrained" in why_no_second_opinion(each)
    with pytest.raises(HardsplitError, match="overlap"):
        hardsplit.improve(DEMO, config="spancat", output=tmp_path)


@pytest.fixture(scope="module")
def voting():
    nlp, docs = spacy.blank("en"), hardsplit.read(DEMO)
    nlp.add_pipe("hardsplit_lookup")
    nlp.add_pipe("hardsplit_second_opinion")
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in docs[:120]])
    return nlp, [doc.text for doc in docs[120:150]]


def test_a_documents_mentions_do_not_depend_on_its_batch_or_on_saving(voting, tmp_path):
    nlp, texts = voting
    texts = ["", "Fiona", *texts]
    nlp.to_disk(tmp_path)
    together = [doc.to_json().get("ents") for doc in nlp.pipe(texts)]
    assert [doc.to_json().get("ents") for doc in map(spacy.load(tmp_path), texts)] == together
    assert sum(map(len, filter(None, together))) > 100


def test_a_rules_own_label_stays(voting):
    nlp, _ = voting
    doc = nlp.make_doc("We asked Fiona about it.")
    doc.ents = [spacy.tokens.Span(doc, 2, 3, "CUSTOMER")]
    assert [span.label_ for span in nlp.get_pipe("hardsplit_second_opinion")(doc).ents] == [
        "CUSTOMER"
    ]


@pytest.mark.parametrize(("source_sentences", "repeats"), [(4, 1), (120, 3), (1000, 5)])
def test_few_labelled_sentences_are_repeated_more(tmp_path, source_sentences, repeats):
    nlp, path = spacy.blank("en"), written(tmp_path / "own.spacy", "[{0}|PER] {1}", 10, 0)
    source = [Example.from_dict(nlp("a b"), {})] * source_sentences
    assert len(list(labelled_target(lambda _: source, path)(nlp))) == len(source) + 10 * repeats


def test_on_tweets_the_second_opinion_gains(tmp_path):
    train, test = (data_file(f"wnut17/{n}") for n in ("wnut17train.conll", "emerging.dev.conll"))
    hardsplit.improve(train=train, config="crf", target=test, output=tmp_path)
    nlp = spacy.load(tmp_path / "model-best")
    with_it = f_on(nlp, test)
    nlp.remove_pipe("second_opinion")
    assert with_it > f_on(nlp, test) + 0.02


def test_the_learning_curve_rises_and_several_configs_get_their_costs(cli, tmp_path):
    options = "--splits", "random", "--perturbations", "none", "--repeats", 1, "--no-controls"
    printed = cli(
        "audit", DEMO, "--config", "crf,lookup", *options, "--learning-curve", "-o", tmp_path
    )
    assert "Score against time" in printed.out
    assert rows_in(tmp_path).keys() == {"random", "entity-disjoint"}
    row = json.loads((tmp_path / "results.json").read_text())["rows"][0]
    points, doubled = row["learning_curve"]["points"], row["learning_curve"]["doubled"]
    shares = [each["train_tokens"] / row["train_tokens"] for each in (*points, doubled)]
    assert shares == pytest.approx([0.25, 0.5, 1, 2], abs=0.02)
    assert points[0]["f"] < points[2]["f"] == row["f"] < doubled["f"] < doubled["f_high"] <= 1
    assert doubled["f"] - row["f"] < (row["f"] - points[0]["f"]) / 2
    assert row["cost"]["train_seconds"] > 0
