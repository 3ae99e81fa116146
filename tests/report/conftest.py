"""One audit of a corpus whose words and labels look like code."""

import shutil
from dataclasses import replace

import pytest
from support import ROOT, demo

import hardsplit
from hardsplit import Corpus
from hardsplit.formats import write_corpus
from hardsplit.scoring.label_map import relabel

SCRIPT = "<script>window.broken=1</script>"
LABELS = {"ORG": SCRIPT, "LOC": "a|b 50%_x $\\y$"}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    documents = [
        replace(
            d,
            words=tuple(SCRIPT if w == "the" else w for w in d.words),
            mentions=relabel(d.mentions, LABELS),
        )
        for d in demo()
    ]
    write_corpus(Corpus(documents), corpus := folder / "=1+1.jsonl")
    shutil.copy(ROOT / "configs" / "lookup.cfg", twin := folder / "twin.cfg")
    hardsplit.audit(
        corpus,
        config=["lookup", twin],
        splits=["standard", "entity-disjoint"],
        perturbations=["entity-switch"],
        repeats=2,
        output=folder,
    )
    return folder
