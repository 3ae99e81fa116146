import pickle
import random
from itertools import islice, pairwise, product

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example, biluo_to_iob, iob_to_biluo
from support import real_corpus

from hardsplit.components import configure_batcher
from hardsplit.components.linear_chain import Features, LinearChain
from hardsplit.components.pieces import piece_bounds
from hardsplit.core.errors import HardsplitError
from hardsplit.formats.spacy_docs.encoding import to_docs

VOCAB = spacy.blank("en").vocab


def example(text, tags, vocab=VOCAB, **annotations):
    gold = Doc(vocab, words=text.split(), ents=tags.split(), **annotations)
    return Example(Doc(vocab, words=text.split()), gold)


def trained(factory, *pairs, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, name="ner", config=config)
    nlp.initialize(lambda: [example(text, tags, nlp.vocab) for text, tags in pairs])
    return nlp


def mentions(doc):
    return [(span.text, span.label_) for span in doc.ents]


def test_lookup_takes_the_longest_match_and_the_most_frequent_label():
    nlp = trained(
        "hardsplit_lookup",
        ("York York York", "B-PER B-LOC B-LOC"),
        ("New York Times in New York", "B-ORG I-ORG I-ORG O B-LOC I-LOC"),
    )
    expected = [("New York Times", "ORG"), ("York", "LOC"), ("New York", "LOC")]
    assert mentions(nlp("New York Times , New , York , york , New York")) == expected


@pytest.mark.parametrize(
    ("factory", "config"),
    [("hardsplit_lookup", {}), ("hardsplit_crf", {}), ("hardsplit_crf", {"algorithm": "lbfgs"})],
)
def test_recognizer_contract(factory, config):
    nlp = trained(
        factory, *[("Ana Li Bo met Zoë in 東京", "B-P I-P B-P O B-P O B-L")] * 5, **config
    )
    pipe = pickle.loads(pickle.dumps(nlp.get_pipe("ner")))
    assert pipe.labels == ("L", "P")
    expected = [("Ana Li", "P"), ("Bo", "P"), ("Zoë", "P"), ("東京", "L")]
    assert mentions(pipe(nlp.make_doc("Ana Li Bo met Zoë in 東京"))) == expected
    assert mentions(nlp("")) == []
    earlier = nlp.make_doc("Ana Li Bo met Zoë in 東京")
    earlier.ents = [Span(earlier, 1, 2, "X")]
    assert mentions(nlp(earlier)) == [("Li", "X"), *expected[1:]]


@pytest.mark.parametrize("factory", ["hardsplit_lookup", "hardsplit_crf"])
def test_training_without_mentions_finds_none(factory):
    assert mentions(trained(factory, ("It rained", "O O"))("It snowed")) == []


@given(st.integers(0, 10_000), st.integers(1, 5))
def test_the_tagger_finds_the_best_of_all_paths(seed, length):
    rng = np.random.default_rng(seed)
    table, keys = rng.normal(size=(3 + 6, 3)).astype("f"), np.arange(9, dtype="u4") * 64  # collide
    rows = rng.integers(3, 11, size=(length, 2))  # the last two are unknown features
    scores = np.vstack([table, np.zeros((2, 3))])[rows].sum(axis=1)

    def total(path):
        return scores[range(length), path].sum() + sum(table[b, a] for a, b in pairwise(path))

    features = Features((rows.ravel() * 64).astype("u4"), np.full(length, 2, "u1"))
    best = max(product(range(3), repeat=length), key=total)
    assert LinearChain("ABC", keys, table).tag(features) == ["ABC"[tag] for tag in best]


def test_the_compiled_training_learns_as_well_as_crfsuites():
    documents = real_corpus("conll2003").documents
    known, new = (list(to_docs(part, VOCAB)) for part in (documents[:150], documents[150:220]))

    def f_with(params):
        nlp = spacy.blank("en", vocab=VOCAB)
        nlp.add_pipe("hardsplit_crf", config={"params": {"max_iterations": 6, **params}})
        random.seed(0)
        nlp.initialize(lambda: [Example(doc, doc) for doc in known])
        assert nlp.get_pipe("hardsplit_crf").to_bytes().startswith(b"lCRF") == bool(params)
        return nlp.evaluate([Example(Doc(VOCAB, [t.text for t in d]), d) for d in new])["ents_f"]

    assert f_with({}) > f_with({"c": 1.0}) - 0.01 > 0.7


@given(st.lists(st.tuples(st.sampled_from("BIO"), st.booleans()), max_size=30), st.integers(1, 8))
def test_pieces_cover_the_document_and_keep_every_mention(tokens, length):
    tags = biluo_to_iob(iob_to_biluo(["O" if tag == "O" else f"{tag}-X" for tag, _ in tokens]))
    doc = Doc(VOCAB, words=["w"] * len(tags), ents=tags, sent_starts=[s for _, s in tokens])
    pieces = [doc[start:end] for start, end in piece_bounds(doc, length)]
    assert [token.i for piece in pieces for token in piece] == list(range(len(doc)))
    assert sum(len(piece.ents) for piece in pieces) == len(doc.ents)
    assert all(len(piece) <= length or len(piece.ents[0]) == len(piece) for piece in pieces)


def batches(examples, **options):
    settings = {"size": 100, "growth": 0, "piece_length": 4, "keep_empty": 1, "word_dropout": 0}
    return configure_batcher(**settings | options)(examples)


def test_batcher_cuts_at_sentences_but_not_through_a_mention():
    starts = [True, False, True, False, True, False, False]
    gold = example("a b c Yahoo! Inc d e", "O O O B-ORG I-ORG O O", sent_starts=starts)
    batch = next(batches([gold]))
    assert sorted(piece.text.strip() for piece in batch) == ["a b", "c Yahoo! Inc d", "e"]
    assert [m for piece in batch for m in mentions(piece.reference)] == [("Yahoo! Inc", "ORG")]
    assert not any(piece.predicted.ents for piece in batch)


def test_batches_grow_with_the_corpus():
    corpus = [example("a b c d", "O O O O")] * 500
    assert sum(map(len, next(batches(corpus, size=1000, growth=0.5)))) == 100


def test_word_dropout_hides_rare_words_more_often():
    np.random.seed(0)
    corpus = [example("rare" + " common" * 3, "O O O O")]
    norms = np.array(
        [b[0].predicted.to_array("NORM") for b in islice(batches(corpus, word_dropout=1.0), 500)]
    )
    hidden = (norms != corpus[0].reference.to_array("NORM")).mean(axis=0)
    np.testing.assert_allclose(hidden, [1 / 2, 1 / 4, 1 / 4, 1 / 4], atol=0.07)


def test_pieces_without_a_mention_are_taken_less_often():
    np.random.seed(0)
    corpus = [example("a", "O"), example("b", "B-X")]
    taken = [b[0].text for b in islice(batches(corpus, size=1, keep_empty=0.25), 1000)]
    assert taken.count("a ") / taken.count("b ") == pytest.approx(0.25, abs=0.05)
    with pytest.raises(HardsplitError, match="above 0"):
        batches(corpus, keep_empty=0)
