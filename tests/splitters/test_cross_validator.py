import numpy as np
import pytest
import sklearn
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_score, cross_validate
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from support import demo

from hardsplit import CrossValidator, HardsplitError
from hardsplit.core.tags import encode_tags

TEXTS = [document.text() for document in demo()]
GENRES, SOURCES, DATES = ([d.meta[key] for d in demo()] for key in ("genre", "source", "date"))


@pytest.mark.parametrize("as_matrix", [False, True])
@pytest.mark.parametrize(
    "name", ["random", "kfold", "bootstrap", "wasserstein", "length", "rare-words", "divergence"]
)
def test_it_works_as_cv(name, as_matrix):
    cv = CrossValidator(name)
    data = CountVectorizer().fit_transform(TEXTS) if as_matrix else TEXTS
    model = MultinomialNB() if as_matrix else make_pipeline(CountVectorizer(), MultinomialNB())
    assert (
        len(cross_val_score(model, data, GENRES, cv=cv, error_score="raise")) == cv.get_n_splits()
    )
    for train, test in cv.split(data, GENRES):
        assert set(train).isdisjoint(test)
        assert 0.08 < len(test) / len(TEXTS) < 0.3


def test_divergence_holds_out_a_far_cluster_of_dense_features():
    rng = np.random.default_rng(0)
    features, y = rng.normal(size=(100, 4)), np.arange(100) % 2
    features[80:] += 10
    cv = CrossValidator("divergence", n_repeats=2)
    assert all(test.min() >= 80 for _, test in cv.split(features, y))
    assert GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=cv).fit(features, y).n_splits_ == 2


def test_groups_stay_whole_as_in_scikit_learn():
    def tests(cv):
        return sorted(test.tolist() for _, test in cv.split(TEXTS, GENRES, SOURCES))

    assert tests(CrossValidator("kfold", k="all")) == tests(LeaveOneGroupOut())
    ((train, test),) = CrossValidator("group").split(TEXTS, groups=SOURCES)
    assert set(np.take(SOURCES, train)).isdisjoint(np.take(SOURCES, test))
    ((train, test),) = CrossValidator("date").split(TEXTS, groups=DATES)
    assert max(np.take(DATES, train)) < min(np.take(DATES, test))


def held_out(cv, *arguments):
    return [test.tolist() for _, test in cv.split(*arguments)]


@pytest.mark.parametrize("name", ["groups", "sources"])
def test_metadata_routing_passes_the_groups(name):
    cv = CrossValidator("kfold", k=3)
    cv = cv if name == "groups" else cv.set_split_request(groups=name)
    with sklearn.config_context(enable_metadata_routing=True):
        options = {"cv": cv, "params": {name: SOURCES}, "return_indices": True}
        found = cross_validate(DummyClassifier(), TEXTS, GENRES, **options)["indices"]["test"]
        search = GridSearchCV(DummyClassifier(), {"strategy": ["prior"]}, cv=cv)
        assert search.fit(TEXTS, GENRES, **{name: SOURCES}).n_splits_ == 3
    assert [test.tolist() for test in found] == held_out(cv, TEXTS, GENRES, SOURCES)


def test_lists_of_tokens_come_with_classes_or_with_tags():
    tokens = [list(document.words) for document in demo()]
    tags = [encode_tags(document.mentions, len(document)) for document in demo()]
    lengths = np.array([*map(len, tokens)])
    for y in (None, GENRES, tags):
        ((train, test),) = CrossValidator("length").split(tokens, y)
        assert lengths[test].mean() > 1.2 * lengths[train].mean()
    alike = [[f"w{number}", "left"] for number in range(100)]
    rare = [["B-PER" if number % 20 == 0 else "O", "O"] for number in range(100)]
    folds = held_out(CrossValidator("kfold"), alike, rare)
    assert [sum(number % 20 == 0 for number in fold) for fold in folds] == [1] * 5


def test_data_frames_and_series_are_read_by_position():
    pandas = pytest.importorskip("pandas")
    columns = {"size": range(len(TEXTS)), "genre": GENRES, "text": TEXTS, "source": SOURCES}
    frame = pandas.DataFrame(columns, index=range(len(TEXTS) + 9, 9, -1))
    cv = CrossValidator("length")
    expected = held_out(cv, TEXTS, GENRES)
    for data in (frame, frame.text, frame[["text"]]):
        assert held_out(cv, data, frame.genre) == held_out(cv, data, frame[["genre"]]) == expected
    renamed = frame.rename(columns={"text": "body"})
    assert held_out(CrossValidator("length", column="body"), renamed, GENRES) == expected
    with pytest.raises(HardsplitError, match="Did you mean 'body'"):
        held_out(CrossValidator("length", column="bod"), renamed)
    by_source = CrossValidator("kfold", k="all")
    assert held_out(by_source, frame[["size"]], None, frame.source) == held_out(
        by_source, np.arange(len(TEXTS)), None, SOURCES
    )
    # Rows that share a category are no copies of each other.
    (test,) = held_out(CrossValidator("random"), frame[["size", "genre"]], frame.genre)
    assert set(np.take(GENRES, test)) == set(GENRES)


def test_too_few_groups_are_an_error():
    with pytest.raises(HardsplitError, match="groups has 3 values"):
        held_out(CrossValidator("random"), TEXTS, None, SOURCES[:3])


def test_splitters_that_need_annotations_say_so():
    with pytest.raises(HardsplitError, match="needs annotated Docs"):
        CrossValidator("entity-disjoint")
