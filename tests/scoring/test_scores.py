from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval import scheme
from seqeval.metrics import f1_score, precision_score, recall_score
from sklearn import metrics
from support import data_file, marked, real_corpus

import hardsplit
from hardsplit import Corpus, Document, HardsplitError, ReadOptions
from hardsplit.core.tags import decode_tags
from hardsplit.diagnostics.errors import confusion
from hardsplit.diagnostics.inspection import inspect_corpus
from hardsplit.diagnostics.novelty import NOVELTY_KINDS, explain_fall, recall_by_kind
from hardsplit.diagnostics.scorecard import score_corpus
from hardsplit.formats import read_corpus

TAGS = st.sampled_from(["O", "O", "B-X", "I-X", "B-Y", "I-Y"])


def score(gold, predicted, train=None):
    return score_corpus(*(text and Corpus([marked(text)]) for text in (gold, predicted, train)))


@pytest.mark.parametrize(
    ("system", "f", "surface_f"),
    [
        ("arcada", 39.98, 37.77),
        ("drexel_cci", 26.30, 25.26),
        ("flytxt", 38.35, 36.31),
        ("mic-cis.txt", 37.06, 34.25),
        ("sjtu_adapt.txt", 40.42, 37.62),
        ("spinningbytes.txt", 40.78, 39.33),
        ("uh_ritual", 41.86, 40.24),
    ],
)
def test_wnut17s_official_figures(system, f, surface_f, caplog):
    files = "wnut17/emerging.test.annotated", f"wnut17/submissions/{system}"
    found = score_corpus(*(read_corpus(data_file(file)) for file in files), None)
    assert (round(100 * found["f"], 2), round(100 * found["surface_f"], 2)) == (f, surface_f)
    assert ("1,283 tokens differs" in caplog.text) == (system == "mic-cis.txt")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1), min_size=1))
def test_scores_equal_seqevals(sentences):
    gold, predicted = ([[pair[side] for pair in s] for s in sentences] for side in (0, 1))
    corpora = (
        Corpus([Document(("w",) * len(tags), tuple(decode_tags(tags, str))) for tags in side])
        for side in (gold, predicted)
    )
    found = score_corpus(*corpora, None)
    expected = [metric(gold, predicted) for metric in (precision_score, recall_score, f1_score)]
    assert [found["precision"], found["recall"], found["f"]] == pytest.approx(expected)
    if found["labels"]:
        assert found["macro_f"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    true, guessed = ([tag[2:] for tags in side for tag in tags] for side in (gold, predicted))
    by_token = metrics.f1_score(true, guessed, labels=["X", "Y"], average="micro")
    assert found["token_f"] == pytest.approx(by_token)
    assert sum(row.get(label, 0) for label, row in found["confusion"].items()) == found["tp"]
    assert found["partial_f"] >= found["f"]
    assert 0 <= found["f_low"] <= found["f"] <= found["f_high"] <= 1
    assert sum(found["errors"].values()) - found["errors"]["spurious"] == found["fn"]


@pytest.mark.parametrize(
    ("name", "roles"), [("IOB2", "BI"), ("IOE2", "IE"), ("IOBES", "BIES"), ("BILOU", "BILU")]
)
@given(st.data())
def test_a_strict_scheme_gives_seqevals_mentions(name, roles, data):
    tags = data.draw(st.lists(st.sampled_from(["O", *(f"{r}-{x}" for r in roles for x in "XY")])))
    expected = scheme.Entities([tags], getattr(scheme, name)).entities[0]
    assert decode_tags(tags, str, scheme=name.lower()) == [
        (e.start, e.end, e.tag) for e in expected
    ]


def test_conllevals_file_holds_both_sides(tmp_path):
    (path := tmp_path / "output.txt").write_text(
        "a NN B-X I-X\nb NN O O\n\nc NN B-Y B-Y\nd NN B-Y O\n"
    )
    lenient, strict = (hardsplit.score(path, reading=ReadOptions(scheme=s)) for s in (None, "IOB2"))
    assert [(each["tp"], each["fp"], each["fn"]) for each in (lenient, strict)] == [
        (2, 0, 1),
        (1, 0, 2),
    ]
    path.write_text("a B-X\nb O\n")
    with pytest.raises(HardsplitError, match="second file"):
        hardsplit.score(path)


def test_a_field_comes_from_an_id_or_a_path(tmp_path):
    for name, head in (("news/a", ""), ("chat/b", ""), ("chat/c", "# newdoc id = blog/7\n")):
        (path := tmp_path / f"{name}.conll").parent.mkdir(exist_ok=True)
        path.write_text(f"{head}{name[-1]} B-X\n")
    reading = ReadOptions(meta_pattern=r"(?P<genre>news|chat|blog)/")
    found = hardsplit.score(tmp_path, tmp_path, by=["genre"], reading=reading)["by"]["genre"]
    assert {genre: own["documents"] for genre, own in found.items()} == {
        "blog": 1,
        "chat": 1,
        "news": 1,
    }


def test_each_kind_of_error():
    gold, predicted = "[a|X] [b|X] [c d|X] [e|X] f", "[a|X] [b|Y] [c|X] d e [f|X]"
    found = score(gold, predicted)
    assert found["errors"] == {"missed": 1, "spurious": 1, "wrong label": 1, "wrong boundary": 1}
    assert (found["f"], found["partial_f"]) == (0.25, 0.5)
    pairs = confusion(Corpus([marked(gold)]), [marked(predicted).mentions])
    assert pairs == {("X", "X"): 1, ("X", "Y"): 1, ("X", "O"): 2, ("O", "X"): 2}


def test_novelty_and_clean_f():
    found = score(
        "[Bank of Velmora|ORG] [Velmora Mills|ORG] [House of Tavi|ORG] [Velmora|LOC]",
        "[Bank of Velmora|ORG] [Velmora Mills|ORG] House of Tavi Velmora",
        "[Bank of Velmora|ORG]",
    )
    assert [(k["share"], k["recall"]) for k in found["novelty"].values()] == [
        (0.25, 1),
        (0.25, 1),
        (0.5, 0),
    ]
    assert found["clean_f"] == pytest.approx(0.5)


RUNS = st.lists(
    st.dictionaries(
        st.tuples(st.sampled_from(NOVELTY_KINDS), st.booleans()), st.integers(1, 50), min_size=1
    ).map(Counter),
    min_size=1,
    max_size=3,
)


@given(RUNS, RUNS)
def test_the_parts_of_a_fall_add_up_to_it(control, condition):
    def recall(runs):
        return sum(
            sum(n for (_, found), n in run.items() if found) / run.total() for run in runs
        ) / len(runs)

    fall = explain_fall(recall_by_kind(control), recall_by_kind(condition))
    assert fall.more_unseen + fall.same_kind == pytest.approx(recall(control) - recall(condition))


def test_a_pure_change_of_mix_is_put_down_to_it():
    before = Counter({("seen", True): 80, ("new", True): 10, ("new", False): 10})
    after = Counter({("seen", True): 20, ("new", True): 40, ("new", False): 40})
    fall = explain_fall(recall_by_kind([before]), recall_by_kind([after]))
    assert vars(fall) == pytest.approx({"total": 0.3, "more_unseen": 0.3, "same_kind": 0})


def test_other_tokens_and_documents_are_aligned_by_their_characters():
    gold = Corpus([marked("[Tavi|X] 's [Port-Velmora|Y]"), marked("[Drassk|Y]")])
    predicted = Corpus([marked("[Ta vi|X] 's Port - [Velmora|Y] [Drassk|Y]")])
    found = score_corpus(gold, predicted, None)
    assert (found["tp"], found["fp"], found["fn"]) == (2, 1, 1)


@pytest.mark.parametrize("predicted", ["a b c", "w x y z"])
def test_predictions_for_another_text_are_refused(predicted):
    with pytest.raises(HardsplitError, match="same documents"):
        score("a b c [d|X]", predicted)


@pytest.mark.parametrize(
    ("name", "seen", "duplicates"), [("conll2003", 2963, 126), ("wnut17", 0, 0)]
)
def test_leakage_in_the_standard_splits(name, seen, duplicates):
    found = inspect_corpus(real_corpus(name), rank=False)
    assert (found["seen_mentions"], found["duplicate_sentences"]) == (seen, duplicates)


def test_duplicates_near_duplicates_and_rare_labels():
    sentence = "the ferry to [Velmora|LOC] leaves at nine on all days but Sunday"
    test = [sentence, sentence.replace("nine", "ten"), "nothing like it , says [Tavi|PER]"]
    corpus = Corpus([marked(sentence), marked(*test)], standard={"train": [0], "test": [1]})
    found = inspect_corpus(corpus)
    assert (found["duplicate_sentences"], found["near_duplicate_sentences"]) == (1, 1)
    assert found["label_shift"]["PER"] == {"train": 0, "test": 1 / 3}
    assert found["rare_labels"] == ["LOC", "PER"]
