"""The diagnostics, where mentions overlap."""

from dataclasses import replace

import pytest
from hypothesis import given
from support import demo, marked, nested_documents

from hardsplit import Corpus
from hardsplit.core.document import Mention
from hardsplit.core.overlaps import in_order
from hardsplit.diagnostics.errors import confusion, find_errors, partial_score
from hardsplit.diagnostics.inspection import inspect_corpus
from hardsplit.diagnostics.sentences import sentences_of
from hardsplit.engine.excerpts import excerpt
from hardsplit.forecasting.assessor import assess
from hardsplit.forecasting.evidence import gather
from hardsplit.scoring.counts import count_matches

NESTED = "the [[Velmora|LOC] Savings Bank|ORG] shut"


@pytest.mark.parametrize(
    ("gold", "predicted", "errors", "partial"),
    [
        (NESTED, "the [Velmora Savings Bank|ORG] shut", [("missed", "LOC")], 1),
        (NESTED, "the [Velmora|LOC] Savings Bank shut", [("missed", "ORG")], 1),
        (NESTED, "the [[Velmora|LOC] Savings|ORG] Bank shut", [("wrong boundary", "ORG")], 2),
        (NESTED, "the [[Velmora|LOC] [Savings|PER] Bank|ORG] shut", [("spurious", "PER")], 2),
        ("[[Oslo|LOC]|ORG]", "[Oslo|LOC]", [("missed", "ORG")], 1),
        ("[[Oslo|LOC]|ORG]", "[[Oslo|LOC]|PER]", [("wrong label", "ORG")], 1),
        ("[Oslo|LOC]", "[[Oslo|LOC]|PER]", [("spurious", "PER")], 1),
        ("[[Ann|PER] 's son|PER]", "[Ann 's son|PER]", [("missed", "PER")], 1),
    ],
)
def test_each_mention_has_its_own_error(gold, predicted, errors, partial):
    run = Corpus([marked(gold)]), [marked(predicted).mentions]
    assert [(error.kind, error.mention.label) for error in find_errors(*run)] == errors
    assert partial_score(*run).tp == partial


@given(gold=nested_documents(), other=nested_documents())
def test_the_confusion_table_adds_up_to_the_counts(gold, other):
    predicted = {*gold.mentions[::2], *(m for m in other.mentions if m.end <= len(gold))}
    run = Corpus([gold]), [sorted(predicted)]
    table, score = confusion(*run), count_matches(*run).total()
    assert sum(n for (true, found), n in table.items() if true == found) == score.tp
    assert sum(n for (true, found), n in table.items() if found not in (true, "O")) == score.fp
    assert sum(n for (true, found), n in table.items() if true not in (found, "O")) == score.fn
    assert partial_score(*run).tp >= score.tp


def test_an_excerpt_that_an_outer_mention_widens_shows_the_inner_ones():
    document = marked("[Tavi|PER] saw [the " + "very " * 20 + "old [Velmora|LOC] mill|FAC]")
    shown = excerpt(document, document.mentions[0], [])
    assert [label for *_, label in shown.gold] == ["PER", "FAC", "LOC"]


def test_a_quote_closes_the_inner_mention_first():
    text = "[Bank of [Velmora|LOC]|ORG] shut"
    assert sentences_of(Corpus([marked(text)]))[0].quote()["text"] == text


def with_heads(corpus):
    """The first word of each longer mention is a mention too."""
    heads = ([Mention(a, a + 1, "HEAD") for a, b, _ in d.mentions if b > a + 1] for d in corpus)
    pairs = zip(corpus, heads, strict=True)
    return Corpus([replace(d, mentions=in_order([*d.mentions, *own])) for d, own in pairs])


def test_inner_mentions_do_not_disturb_the_ranking_of_label_errors():
    flat = demo().select(range(20))
    before, after = inspect_corpus(flat), inspect_corpus(with_heads(flat))
    assert after["overlapping_mentions"] == after["labels"]["HEAD"]
    suggestions = [[e["suggestion"] for e in each["label_errors"]] for each in (before, after)]
    assert suggestions[0] == suggestions[1] != []


def test_the_assessor_counts_misses_that_start_at_one_token():
    test, target = with_heads(demo().select(range(60))), demo().select(range(60, 70))
    predictions = [d.mentions if number % 2 else () for number, d in enumerate([*test, *target])]
    found = assess(gather(None, test, target, predictions))
    assert found.missed[~found.in_target].sum() == pytest.approx(found.tested().fn, rel=0.05)
