import pytest
import spacy
from support import DEMO, demo, rows_in

import hardsplit

THEIRS = {"PER": "PERSON", "LOC": "GPE", "ORG": "FIRM"}


@pytest.fixture(scope="module")
def ruler():
    """Knows every name of the corpus, under other labels, and also tags dates."""
    nlp = spacy.blank("en")
    names = {d.words[start:end]: THEIRS[label] for d in demo() for start, end, label in d.mentions}
    patterns = [
        {"label": label, "pattern": [{"ORTH": w} for w in words]} for words, label in names.items()
    ]
    nlp.add_pipe("entity_ruler").add_patterns([*patterns, {"label": "DATE", "pattern": "February"}])
    return nlp


def test_a_saved_pipeline_is_stressed_by_origin(cli, ruler, tmp_path):
    ruler.to_disk(tmp_path / "model")
    options = "--label-map", "FIRM=ORG", "--set", "origin=VN,IN", "--set", "home=US"
    printed = cli("stress", tmp_path / "model", DEMO, *options, "-o", tmp_path / "out")
    assert "GPE as LOC, PERSON as PER" in printed.err
    assert "DATE unscored" in printed.err
    assert "Left out unseen-swap" in printed.err
    rows = rows_in(tmp_path / "out")
    assert rows["standard"]["f"] > 0.97
    switch = rows["entity-switch"]
    assert (switch["control_f"], switch["verdict"]) == (rows["standard"]["f"], "harder")
    origins = {origin["origin"]: origin for origin in switch["origins"]}
    assert {code: "versus_home" in each for code, each in origins.items()} == {
        "VN": True,
        "IN": True,
        "US": False,
    }
    assert origins["VN"]["switched"]["f"] < 0.05 < origins["VN"]["f"]
    assert not (tmp_path / "out" / "training").exists()


def test_a_label_that_the_model_lacks_counts_as_missed_unless_dropped(ruler):
    kept, dropped = (
        hardsplit.stress(ruler, DEMO, perturbations=[], label_map=m) for m in ({}, {"ORG": "O"})
    )
    assert kept.rows[0]["recall"] < 0.75 < 0.97 < dropped.rows[0]["recall"]
    assert any("has no ORG" in note for note in kept.notes)


def test_the_model_never_sees_gold_mentions():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Nobody Here"}])
    assert hardsplit.stress(nlp, hardsplit.read(DEMO), perturbations=[]).rows[0]["f"] == 0


def test_labels_that_do_not_meet_are_an_error():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GENE", "pattern": "x"}])
    with pytest.raises(hardsplit.HardsplitError, match="--label-map"):
        hardsplit.stress(nlp, DEMO)
