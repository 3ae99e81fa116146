"""Perturbations keep nested mentions right."""

from contextlib import suppress

import pytest
from hypothesis import given
from support import marked, nested_documents, surfaces

from hardsplit import Corpus
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.overlaps import in_order
from hardsplit.perturbations import perturb_corpus, perturbation_method


@pytest.fixture
def lists(tmp_path):
    (tmp_path / "LOC").write_text("Upper New Quill\nLower Old Quill\n" + "\n".join("ABCDEFGHIJKL"))
    (tmp_path / "PER").write_text("".join(f"Zed{x} Orlun{x}\n" for x in "abcdefghijklmnopqrst"))
    (tmp_path / "one").write_text("Upper New Quill\n")
    return {name: f"{tmp_path / name}" for name in ("LOC", "PER", "one")}


def perturbed(document, name, **options):
    method = perturbation_method(name, options)
    return perturb_corpus(Corpus([document]), method, 0).corpus


def test_switching_an_inner_name_moves_the_outer_mention(lists):
    document = marked("[the Bank of [Velmora|LOC]|ORG] and [north [Velmora|LOC] Hill|LOC] shut")
    assert surfaces(perturbed(document, "entity-switch", lists=[f"LOC:{lists['one']}"])) == [
        ["the Bank of Upper New Quill", "ORG"],
        ["Upper New Quill", "LOC"],
        ["north Upper New Quill Hill", "LOC"],
        ["Upper New Quill", "LOC"],
    ]


def test_a_person_is_switched_once_and_a_place_inside_one_stays(lists):
    document = marked("[[Tavi|PER] 's son|PER] met [Mirel Dask of [South Park|LOC]|PER]")
    found = surfaces(perturbed(document, "entity-switch", lists=[f"PER:{lists['PER']}"]))
    son, father, other, place = (text for text, _ in found)
    assert (son, place) == (f"{father} 's son", "South Park")
    assert father.startswith(("Zed", "Orlun"))
    assert other.startswith("Zed")


def test_unseen_swap_neither_loses_nor_brings_an_inner_mention():
    train = Corpus([marked("[[Oslo|LOC] Bank|ORG] , [Quillco|ORG]")])
    test = Corpus([train[0], marked("[[Quito|LOC] Mill|ORG]")])
    done = perturb_corpus(test, perturbation_method("unseen-swap", {}), 0, train=train)
    assert done.corpus[0] == marked("[[Quito|LOC] Bank|ORG] , [Quillco|ORG]")


@pytest.mark.parametrize("coherent", [True, False])
@given(document=nested_documents())
def test_any_overlap_survives_a_switch(lists, coherent, document):
    files = [f"{m}:{lists[m]}" for m in {mention.label for mention in document.mentions}]
    with suppress(UnsuitableCorpusError):
        (after,) = perturbed(document, "entity-switch", lists=files, coherent=coherent)
        assert after.mentions == in_order(after.mentions)
        assert arrangement(after) == arrangement(document)


def arrangement(document):
    edges = sorted({edge for mention in document.mentions for edge in mention[:2]})
    return [(edges.index(start), edges.index(end), x) for start, end, x in document.mentions]
