"""Copies, articles and neighbouring sentences stay together, in splits and in their controls."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support import articles, demo, invented_word, marked, real_corpus, sentences

from hardsplit import Corpus, CrossValidator, splitter
from hardsplit.core.groups import Grouping, find_groups
from hardsplit.splitters import control_for, make_splits, split_spec
from hardsplit.splitters.description import split_notes

MOVING = [
    name
    for name in splitter.names()
    if name != "standard"
    and splitter.configure(name, {}).function.__module__.startswith("hardsplit")
]


def with_control(corpus, name, **options):
    spec = split_spec(name, options)
    split = make_splits(corpus, spec, 0)[0]
    return split, control_for(corpus, spec, split)


def crossing(split, values):
    """The values that occur in more than one part."""
    parts = [{values[index] for index in indices} for indices in split.indices.values()]
    return {value for value in values if sum(value in part for part in parts) > 1}


@pytest.mark.parametrize("name", MOVING)
def test_copies_and_near_copies_stay_on_one_side(name):
    originals = demo().select(range(0, 210, 3))
    shouted = [replace(d, words=tuple(map(str.upper, d.words))) for d in originals]
    edited = [replace(d, words=(*d.words[:-1], "!")) for d in originals]
    corpus = Corpus([*originals, *shouted, *edited])
    for split in with_control(corpus, name):
        assert not crossing(split, [*range(70)] * 3)
        assert "140 of 210 documents repeat" in split_notes([split], name)[0]


def test_the_standard_split_stays_as_given_and_reports_its_leak():
    documents = [*demo().select(range(40)), demo()[0], demo()[1], demo()[50]]
    corpus = Corpus(documents, standard={"train": range(40), "test": range(40, 43)})
    split, control = with_control(corpus, "standard", dev_tail=0.2)
    assert split.indices["test"].tolist() == [40, 41, 42]
    assert "2 of its 3 test documents have a copy" in split_notes([split], "standard")[-1]
    assert not crossing(control, [document.words for document in corpus])


def test_sentences_from_one_template_are_no_copies():
    random, words = Random(0), "the council met on a wet morning in the old hall to hear from"
    documents = [marked(f"{words} [{invented_word(random)}|PER]") for _ in range(60)]
    again = marked(f"today {words} [{documents[0].words[-1]}|PER]")
    assert find_groups(Corpus([*documents, again]), Grouping()).numbers.tolist() == [*range(60), 0]


@pytest.mark.parametrize("name", ["random", "length", "wasserstein", "bootstrap"])
@pytest.mark.parametrize(
    ("field", "options"), [("batch", {"by": "batch"}), ("doc_id", {}), ("URL", {}), ("article", {})]
)
def test_a_split_and_its_control_keep_articles_whole(name, field, options):
    documents = Random(0).sample(articles(60, field).documents, 480)
    for split in with_control(Corpus(documents), name, **options):
        assert not crossing(split, [document.meta[field] for document in documents])
        assert (field.lower() in " ".join(split_notes([split], name))) == (not options)


def test_a_control_keeps_near_duplicates_together_if_its_split_does():
    template = "a long line that is the same each time but for one name , here [{}|PER] , {}"
    random = Random(0)
    documents = [
        *articles(20),
        *(marked(template.format(invented_word(random), n)) for n in range(20)),
    ]
    _, control = with_control(Corpus(documents), "random", near_duplicates=True, auto_groups=False)
    assert not crossing(control, [*range(160), *[-1] * 20])


def test_a_field_that_names_the_dataset_forms_no_group():
    corpus = Corpus([replace(d, meta={"url": "one for all"}) for d in demo()])
    assert find_groups(corpus, Grouping()).reasons == ()


def test_neighbours_that_share_names_stay_together_unless_shuffled():
    corpus = Corpus([replace(sentence, meta={}) for sentence in articles(60)])
    for split in with_control(corpus, "random"):
        assert split.details["seen_share"] == 0
        assert "neighbouring sentences share names" in split.details["grouping"][0]
    assert with_control(corpus, "random", auto_groups=False)[0].details["seen_share"] > 0.9
    shuffled = Corpus(Random(0).sample(corpus.documents, len(corpus)))
    assert find_groups(shuffled, Grouping()).reasons == ()


def test_conll2003_without_its_markers_leaks_no_more_than_with_them():
    whole = real_corpus("conll2003")
    unmarked = Corpus([sentence for document in whole for sentence in sentences(document)])
    seen = [
        make_splits(corpus, split_spec("random", options), 0)[0].details["seen_share"]
        for corpus, options in [(whole, {}), (unmarked, {}), (unmarked, {"auto_groups": False})]
    ]
    assert seen[1] == pytest.approx(seen[0], abs=0.03)
    assert seen[2] > seen[0] + 0.08


def test_a_line_that_every_article_repeats_neither_joins_them_nor_leaks():
    footer = [marked("copyright [Quillco|ORG]", meta={"doc_id": n}) for n in range(60)]
    corpus = Corpus([*articles(60, "doc_id"), *footer])
    for split in with_control(corpus, "random"):
        assert split.details["groups"] == 60
        assert not crossing(split, [document.words for document in corpus])
        assert split.details["left_out_copies"] == len(corpus) - sum(
            map(len, split.indices.values())
        )
        assert "are in no set" in " ".join(split_notes([split], "random"))


@pytest.mark.parametrize("name", ["bootstrap", "length", "random"])
def test_a_control_has_as_much_distinct_text(name):
    corpus = Corpus([*demo(), *demo().select(range(40)), *demo().select(range(40))])
    tokens = [
        sum(map(len, {corpus[index].words for index in split.indices["train"]}))
        for split in with_control(corpus, name)
    ]
    assert tokens[1] == pytest.approx(tokens[0], rel=0.05)


@pytest.mark.parametrize(("name", "rare"), [("random", 1), ("entity-disjoint", 1), ("kfold", 2)])
def test_train_has_every_label(name, rare):
    random = Random(0)
    labels = ["PER"] * 100 + [f"RARE{n}" for n in range(12)] * rare
    corpus = Corpus([marked(f"[{invented_word(random)}|{label}] left") for label in labels])
    for seed in range(3):
        spec = split_spec(name, {})
        for split in make_splits(corpus, spec, seed):
            for each in (split, control_for(corpus, spec, split)):
                assert corpus.select(each.indices["train"]).labels == corpus.labels


def test_a_label_that_train_cannot_have_is_reported():
    documents = [*demo().select(range(30)), marked("[Tern|SHIP] " + "sailed " * 500)]
    (split,) = make_splits(Corpus(documents), split_spec("length", {}), 0)
    assert "has no SHIP to learn from" in split_notes([split], "length")[-1]


def test_the_cross_validator_keeps_copies_together():
    texts = np.array([document.text() for document in demo()] * 2)
    for train, test in CrossValidator("kfold").split(texts):
        assert set(texts[train]).isdisjoint(texts[test])
