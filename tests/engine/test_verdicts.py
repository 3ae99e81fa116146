"""Whole audits of corpora on which the right verdict is known."""

from dataclasses import replace
from random import Random

import pytest
from support import DEMO, articles, audit_in_memory, demo, invented_word, marked, rows_in

from hardsplit import Corpus
from hardsplit.engine.study import Dataset
from hardsplit.scoring.label_map import relabel_corpus


def familiar_names(count, seed=0):
    """Sentences of any length, about half of whose names occur more than once."""
    random = Random(seed)
    names = [invented_word(random) for _ in range(count)]
    return [
        marked(
            " ".join(invented_word(random).lower() for _ in range(random.randint(3, 20)))
            + f" [{random.choice(names)}|PER]"
        )
        for _ in range(count)
    ]


def assert_no_drop(row):
    assert row["verdict"] == "unclear"
    assert abs(row["drop"]) < 0.08


def test_copies_make_no_drop():
    rows = audit_in_memory(Corpus(familiar_names(1500) * 3), ["random", "length"])
    for row in rows.values():
        assert_no_drop(row)
        assert row["control_f"] < 0.75


@pytest.mark.parametrize("standard", [False, True])
def test_articles_with_their_own_names_make_no_drop(standard):
    documents = Random(0).sample(articles(500, "batch", shared=0.5).documents, 4000)
    parts = {"train": [], "test": []}
    for index, document in enumerate(documents):
        parts["test" if document.meta["batch"] % 5 == 0 else "train"].append(index)
    corpus, split = (
        (Corpus(documents, standard=parts), "standard")
        if standard
        else (Corpus(documents), "length")
    )
    rows = audit_in_memory(corpus, [split], ["typos"], by="batch")
    assert_no_drop(rows[split])
    assert rows["typos"]["control_f"] == pytest.approx(rows[split]["f"], abs=0.08)


def test_the_bootstrap_makes_no_drop():
    corpora = (Corpus(familiar_names(2000, seed)) for seed in range(5))
    drops = [audit_in_memory(corpus, ["bootstrap"])["bootstrap"]["drop"] for corpus in corpora]
    assert abs(sum(drops) / len(drops)) < 0.03


def test_a_group_counts_as_one_piece_of_evidence():
    def widths(copies):
        rows = audit_in_memory(Corpus(familiar_names(600) * copies), ["length"], ["typos"])
        return [
            row[f"{name}_high"] - row[f"{name}_low"]
            for row in rows.values()
            for name in ("f", "drop")
        ]

    # Typos hit each copy elsewhere, so only their drop gains from the copies.
    assert widths(9)[:3] == pytest.approx(widths(1)[:3], rel=0.3)


def test_a_real_drop_is_found():
    row = audit_in_memory(demo(), ["entity-disjoint"])["entity-disjoint"]
    assert row["verdict"] == "harder"
    assert row["drop_low"] > 0.2


@pytest.mark.parametrize("repeats", [1, 3])
def test_every_f_has_an_interval_within_its_range(repeats):
    random = Random(0)
    documents = [
        marked(f"{invented_word(random)} " * (1 + n % 7) + "[Tavi|PER]") for n in range(40)
    ]
    rows = audit_in_memory(Corpus(documents), ["random"], ["lowercase"], repeats=repeats)
    perfect, blind = rows["random"], rows["lowercase"]
    assert 0.3 < perfect["f_low"] < perfect["f"] == perfect["f_high"] == 1
    assert 0 == blind["f_low"] == blind["f"] < blind["f_high"] < 0.7
    assert -1 <= blind["drop_low"] < blind["drop"] == blind["drop_high"] == 1


def test_an_external_row_covers_the_samples_labels_throughout(caplog):
    sample = relabel_corpus(demo().select(range(140, 212)), {"ORG": "O"})
    dataset = Dataset("demo", demo().select(range(150)), {"late": sample})
    row = audit_in_memory(dataset, ["random"])["external"]
    assert set(row["labels"]) == set(row["confusion"]) - {"O"} == {"LOC", "PER"}
    tp, fp, fn = (
        sum(each[count] for each in row["labels"].values()) for count in ("tp", "fp", "fn")
    )
    assert row["f"] == pytest.approx(2 * tp / (2 * tp + fp + fn), abs=0.002)
    assert row["errors"]["spurious"] <= fp
    assert row["partial_f"] >= row["f"]
    assert "late has no ORG" in caplog.text
    assert "of its 72 test documents have a copy" in caplog.text


def test_seen_has_one_meaning():
    shouted = [replace(d, words=tuple(map(str.upper, d.words))) for d in demo().select(range(60))]
    corpus = Corpus([*shouted, *demo().select(range(60, 212))])
    for row in audit_in_memory(corpus, ["random", "entity-disjoint"], repeats=1).values():
        assert row["details"]["seen_share"] == pytest.approx(row["seen_share"])


def test_a_gate_on_drops_needs_them_measured(cli, tmp_path):
    audit = "audit", DEMO, "--config", "lookup", "--splits", "standard", "--repeats", 1
    audit += "--perturbations", "lowercase,typos", "--no-controls", "-o", tmp_path
    assert "no drop is measured for standard" in cli(*audit, "--max-drop", 0.9, code=2).err
    assert not (tmp_path / "training").exists()
    cli(*audit, "--max-drop", 0.9, "--gate-on", "perturbations")
    assert rows_in(tmp_path)["lowercase"]["f"] == 0
    cli("report", tmp_path, "--max-drop", 0.9, code=2)
    cli("report", tmp_path, "--fail-under", 0.3, code=3)
    cli("report", tmp_path, "--fail-under", 0.3, "--gate-on", "splits,typos")
    assert (
        "Did you mean 'typos'"
        in cli("report", tmp_path, "--fail-under", 0, "--gate-on", "typo", code=2).err
    )
