import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from support import demo

from hardsplit import CrossValidator, HardsplitError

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


def test_splitters_that_need_annotations_say_so():
    with pytest.raises(HardsplitError, match="needs annotated Docs"):
        CrossValidator("entity-disjoint")
