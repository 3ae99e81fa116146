"""What each splitter promises, against references where there are some."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import wasserstein_distance
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import NearestNeighbors
from support import ROOT, demo, marked, random_corpus, real_corpus

from hardsplit import Corpus, HardsplitError, Results
from hardsplit.core.hashing import digest
from hardsplit.engine.study_file import read_study_file
from hardsplit.formats.language import likelier_language
from hardsplit.splitters import split_corpus, split_spec
from hardsplit.splitters.methods.wasserstein import distances, term_counts


def splits(corpus, name, seed=0, **options):
    return split_corpus(corpus, split_spec(name, options), seed)


def parts(corpus, name, **options):
    (split,) = splits(corpus, name, **options)
    return split.details, *(corpus.select(split.indices[p]) for p in ("train", "dev", "test"))


def shares(split):
    return [split.details["test_share"]["tokens"], *split.details["test_share"]["labels"].values()]


def seen_share(corpus, test):
    def mentions(documents):
        return [(d.surface(m).lower(), m.label) for d in documents for m in d.mentions]

    outside = set(mentions(corpus.select(np.setdiff1d(range(len(corpus)), test))))
    return np.mean([mention in outside for mention in mentions(corpus.select(test))])


@pytest.mark.parametrize(
    ("name", "threshold", "count"), [("wnut17", 29, 634), ("conll2003", 446, 140)]
)
def test_length_gives_the_blogs_thresholds(name, threshold, count):
    details, *_, test = parts(real_corpus(name), "length")
    assert (details["threshold"], len(test)) == (threshold, count)


@pytest.mark.parametrize("name", ["wnut17", "conll2003"])
def test_the_blogs_protocol_gives_the_test_sets_that_it_was_recorded_on(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    sections, corpus = read_study_file(f"blog-{name}").splits, real_corpus(name)
    recorded = {
        row["condition"]: row for row in Results.load(f"metrics/reference/blog-{name}").rows
    }
    for method in ("standard", "wasserstein", "length"):
        details, _, _, test = parts(corpus, method, **sections[method])
        assert digest(test.document_digests)[:16] == recorded[method]["runs"][0]["test"]
        assert details["tokens"] == recorded[method]["details"]["tokens"]


def test_length_variants():
    _, train, dev, test = parts(demo(), "length", threshold=150)
    assert max(*train.lengths, *dev.lengths) < 150 <= min(test.lengths)
    details, train, _, test = parts(demo(), "length", random_lengths=True)
    assert set(test.lengths) == set(details["lengths"])
    assert set(test.lengths).isdisjoint(train.lengths)
    assert min(test.lengths) < np.median(train.lengths)


def test_wasserstein_equals_the_ball_tree_on_scikit_learns_counts():
    texts = [" ".join(document.words) for document in demo()]
    reference = CountVectorizer(min_df=0.1).fit_transform(texts).toarray()
    centroid = np.random.default_rng(3).integers(0, reference.max() + 1, reference.shape[1])
    tree = NearestNeighbors(algorithm="ball_tree", metric=wasserstein_distance).fit(reference)
    (expected,), (order,) = tree.kneighbors([centroid], len(texts))
    found = distances(term_counts(demo(), 0.1), centroid)
    assert found[order] == pytest.approx(expected)
    (split,) = splits(demo(), "wasserstein", seed=3)
    assert np.sort(found[split.indices["test"]]) == pytest.approx(expected[:42])


@pytest.mark.parametrize("corpus", ["wnut17", "conll2003"])
@pytest.mark.parametrize("name", ["random", "kfold"])
def test_each_label_keeps_its_share(corpus, name):
    for split in splits(real_corpus(corpus), name):
        assert shares(split) == pytest.approx([0.2] * len(shares(split)), abs=0.01)


def test_random_repeats_differ_and_folds_test_each_document_once():
    assert len({tuple(s.indices["test"]) for s in splits(demo(), "random", repeats=3)}) == 3
    tested = np.concatenate([split.indices["test"] for split in splits(demo(), "kfold", k=4)])
    assert sorted(tested) == list(range(len(demo())))


@pytest.mark.parametrize("k", [9, "all"])
def test_as_many_folds_as_groups_leave_one_out(k):
    held = [
        {d.meta["source"] for d in demo().select(s.indices["test"])}
        for s in splits(demo(), "kfold", k=k, by="source")
    ]
    assert [len(sources) for sources in held] == [1] * 9


def test_bootstrap_repeats_documents_in_train_only():
    indices = splits(demo(), "bootstrap")[0].indices
    assert len(set(indices["train"])) < 0.75 * len(indices["train"])
    assert len(set(indices["test"])) == len(indices["test"]) == 42


def test_rare_words_takes_the_documents_that_have_them():
    corpus = Corpus([marked("a b")] * 8 + [marked("a odd"), marked("b rare")])
    assert splits(corpus, "rare-words", auto_groups=False)[0].indices["test"].tolist() == [8, 9]


@pytest.mark.parametrize(
    ("name", "attribute", "options"),
    [("morph", "MORPH", {}), ("morph", "MORPH", {"values": "Reflex=Yes"}), ("lemma", "LEMMA", {})],
)
def test_held_out_values_are_in_every_test_document_and_no_other(name, attribute, options):
    details, train, dev, test = parts(demo(), name, **options)

    def has_one(document):
        found = {
            value.lower() for cell in document.attributes[attribute] for value in cell.split("|")
        }
        return any(value.lower() in found for value in details["values"])

    assert all(map(has_one, test))
    assert not any(map(has_one, [*train, *dev]))
    assert options or len(test) >= 0.1 * len(demo())


def test_a_pipeline_annotates_a_corpus_without_features(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "herself"}]], {"MORPH": "Gender=Fem"})
    nlp.to_disk(tmp_path)
    bare = Corpus([replace(document, attributes={}) for document in demo()])
    *_, test = parts(bare, "morph", pipeline=str(tmp_path))
    assert test.documents == [document for document in bare if "herself" in document.words]
    with pytest.raises(HardsplitError, match="spacy download no_such_pipeline"):
        splits(bare, "morph", pipeline="no_such_pipeline")


def test_text_in_another_language_gets_no_english_annotation():
    german = Corpus([marked("Aber [Tavi|PER] wollte nicht mit dem Zug nach [Velmora|LOC] .")] * 9)
    with pytest.raises(HardsplitError, match="Set --lang de"):
        splits(german, "morph")
    with pytest.raises(HardsplitError, match="spacy download de_core_news_sm"):
        splits(replace(german, lang="de"), "morph")


def test_english_and_text_without_stop_words_pass_for_english():
    titles = Corpus([marked("[Velmora|ORG] steel kettle 2 litre")])
    assert [likelier_language(corpus) for corpus in (demo(), titles)] == [None, None]


@pytest.mark.parametrize("options", [{"field": "Genre"}, {"by": "genre"}])
def test_group_holds_out_whole_values(options):
    details, *others, test = parts(demo(), "group", **options)
    assert {document.meta["genre"] for document in test} == set(details["values"])
    assert not any(d.meta["genre"] in details["values"] for part in others for d in part)


def test_date_puts_dev_between_train_and_test():
    _, *found = parts(random_corpus(0, 300), "date")
    train, dev, test = ([document.meta["date"] for document in part] for part in found)
    assert max(train) < min(dev) <= max(dev) < min(test)


def dated(dates):
    return Corpus([marked(f"w{n}", meta={"date": date}) for n, date in enumerate(dates)])


@pytest.mark.parametrize(
    "dates",
    [
        ["2024-03-01", "2023-12-13", "2024-02-05T10:00:00+02:00"],
        ["01/03/2024", "13/12/2023", "5/2/2024"],
        ["03/01/24", "12/13/23", "2/5/24 10:00"],
        ["01.03.2024", "13.12.2023", "05.02.2024"],
        ["1 March 2024", "Dec 13, 2023", "Mon, 05 Feb 2024 10:00:00 GMT"],
        ["20240301", "2023/12/13", "2024.02.05"],
        [1709251200, 1702425600000, 45327],
    ],
)
def test_dates_in_the_usual_spellings(dates):
    (split,) = splits(dated(dates), "date")
    assert [part.tolist() for part in split.indices.values()] == [[1], [2], [0]]
    assert split.details["test_from"] == "2024-03-01"


def test_an_ambiguous_day_and_month_needs_an_option():
    corpus = dated(["01/03/2024", "02/01/2024", "03/02/2024"])
    with pytest.raises(HardsplitError, match="ambiguous"):
        splits(corpus, "date")
    tests = [
        splits(corpus, "date", order=order)[0].indices["test"].tolist() for order in ("dmy", "mdy")
    ]
    assert tests == [[0], [2]]


@pytest.mark.parametrize(("count", "expected"), [(1250, [500, 250, 250]), (5000, [2500, 750, 750])])
def test_tune_has_van_der_goots_sizes(count, expected):
    (split,) = splits(Corpus([marked(f"w{n}") for n in range(count)]), "random", tune=True)
    assert [len(split.indices[part]) for part in ("train", "tune", "dev")] == expected


def test_dev_tail_pools_train_and_dev_as_the_blog_did():
    parts = {"train": range(9), "dev": [9], "test": [10, 11]}
    corpus = Corpus([marked(f"w{n}") for n in range(12)], standard=parts)
    assert splits(corpus, "standard", dev_tail=0.2)[0].indices["dev"].tolist() == [8, 9]


@pytest.mark.parametrize(("corpus", "most_seen"), [("conll2003", 0.25), ("wnut17", 0.01)])
def test_entity_disjoint_is_balanced_and_reports_its_leakage(corpus, most_seen):
    (split,) = splits(real_corpus(corpus), "entity-disjoint")
    assert all(0.18 <= share <= 0.22 for share in shares(split))
    seen = seen_share(real_corpus(corpus), split.indices["test"])
    assert split.details["seen_share"] <= seen <= most_seen


@pytest.mark.parametrize("name", ["entity-disjoint", "divergence"])
def test_searched_splits_leak_far_less_than_random(name):
    (split,), (chance,) = splits(demo(), name), splits(demo(), "random")
    assert all(0.18 <= share <= 0.22 for share in shares(split))
    assert (
        seen_share(demo(), split.indices["test"]) < seen_share(demo(), chance.indices["test"]) / 3
    )


@pytest.mark.parametrize("options", [{}, {"balance": False}, {"features": "words"}])
def test_divergence_finds_a_planted_kind_of_text(options):
    usual = [marked(f"then [Name{n % 7}|PER] said word{n}") for n in range(80)]
    planted = [marked(f"1 [Team{n % 3}|PER] 2 score{n}") for n in range(20)]
    assert splits(Corpus(usual + planted), "divergence", **options)[0].indices["test"].min() >= 80


SAME = Corpus(
    [marked(f"a w{n}", meta={"source": "x"}, attributes={"MORPH": ("A=B", "")}) for n in range(20)]
)


@pytest.mark.parametrize(
    ("corpus", "name", "options", "message"),
    [
        (Corpus([marked("a b")] * 20), "random", {}, "only 1 group"),
        (SAME, "group", {}, "one group by source"),
        (SAME, "random", {"by": "source"}, "only 1 group"),
        (SAME, "random", {"by": "sauce"}, "Did you mean 'source'"),
        (SAME, "length", {}, "same length"),
        (SAME, "morph", {"values": "A=B"}, "every document has A=B"),
        (SAME, "morph", {}, "nearly every document"),
        (SAME, "date", {}, "unknown metadata field 'date'"),
        (SAME, "standard", {}, "no standard split"),
        (SAME, "entity-disjoint", {}, "no mentions"),
        (SAME, "kfold", {"k": 21}, "Set k from 2 to 20"),
        (SAME, "lenght", {}, "Did you mean 'length'"),
        (SAME, "length", {"treshold": 3}, "Did you mean 'threshold'"),
        (SAME, "length", {"threshold": "many"}, "valid integer"),
        (SAME, "random", {"dev_size": 0}, "empty"),
        (SAME, "random", {"test_size": 0.9}, "train set empty"),
        (dated(["2024", "2024", "2023"]), "date", {}, "only 2 different"),
        (dated(["13/01/2024", "01/14/2024", "2023"]), "date", {}, "another order"),
        (dated(["March 3", "2024", "2023"]), "date", {}, "not a date"),
    ],
)
def test_a_split_that_cannot_be_made_names_the_cause(corpus, name, options, message):
    with pytest.raises(HardsplitError, match=message):
        splits(corpus, name, **options)
