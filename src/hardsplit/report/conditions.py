"""What each split and perturbation is, in a sentence."""

from hardsplit.engine.results import Row

_METHODS = {
    "standard": "The test set is the one that came with the corpus.",
    "random": "The test set is drawn at random from the corpus.",
    "kfold": "The corpus is cut into folds, and each document is tested once.",
    "bootstrap": "The test set is random, and the training set is drawn with replacement.",
    "entity-disjoint": "The test set is chosen so that few of its names occur in training.",
    "divergence": "The test set is chosen to differ as much as possible from the training set.",
    "date": "The model trains on the earlier documents and is tested on the latest.",
    "group": "Whole values of a metadata field, such as a source, are kept for the test set.",
    "length": "The test set has the longest documents.",
    "rare-words": "The test set has the documents with the rarest words.",
    "lemma": "The test set has the documents with certain lemmas, which training then lacks.",
    "morph": "The test set has the documents with certain word forms, which training then lacks.",
    "wasserstein": "The test set has the documents nearest to a random point by word counts.",
    "entity-switch": "Names in the test set are replaced with other names, by default from abroad.",
    "unseen-swap": "Test names that occur in training are replaced with test names that do not.",
    "lowercase": "The test set is rewritten in lower case.",
    "uppercase": "The test set is rewritten in capitals.",
    "typos": "Some words of the test set get a typing error.",
}
_KINDS = {
    "untouched": "The test set as it was given, with no changes.",
    "external": "Labelled text from elsewhere, scored on the labels that it has.",
}


def explain(row: Row) -> str:
    """Empty for a user's own method."""
    return _KINDS.get(row.kind) or _METHODS.get(row.details.get("method", row.condition), "")
