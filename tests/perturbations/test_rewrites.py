"""What every perturbation must leave alone, and the simple ones' own effects."""

import pytest
import spacy
from hypothesis import assume, given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from support import demo, documents, marked, surfaces

import hardsplit
from hardsplit import Corpus, Edit, HardsplitError
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.perturbations import perturb_corpus, perturbation_method
from hardsplit.perturbations.edits import apply_edits

NAMES = st.sampled_from("Anna Reyes J. van der Mr , - O'Neil 's SMITH de Velmora saw 7".split())
SWITCHES = [
    ("entity-switch", {}, {"PER"}),
    ("entity-switch", {"coherent": False}, {"PER"}),
    ("entity-switch", {"labels": "PER,LOC,ORG", "origin": "US"}, {"PER", "LOC", "ORG"}),
    ("unseen-swap", {}, {"PER", "LOC", "ORG"}),
]
TRAIN = Corpus([marked("[Anna|PER] [Velmora|LOC] [Reyes|ORG]")])
OTHERS = [marked("[Anna|PER]"), marked("[Tavi Orlune|PER] [Port Drassk|LOC] [Quillco|ORG]")]


def perturbed(corpus, name, **options):
    return perturb_corpus(corpus, perturbation_method(name, options), 0, train=TRAIN)


def outline(document, switched):
    """Each token outside switched mentions and each such mention, with what follows it."""
    hidden = {m.start: m for m in document.mentions if m.label in switched}
    items, position = [], 0
    while position < len(document):
        mention = hidden.get(position)
        end = mention.end if mention else position + 1
        item = mention.label if mention else document.words[position]
        items.append((item, document.spaces[end - 1], position in document.sentence_starts))
        position = end
    return items


@pytest.mark.parametrize(("name", "options", "switched"), SWITCHES)
@given(original=documents(NAMES, ("PER", "LOC", "ORG", "MISC")))
def test_all_outside_the_switched_mentions_survives(name, options, switched, original):
    done = perturbed(Corpus([original, *OTHERS]), name, **options)
    new = done.corpus[0]
    assert outline(new, switched) == outline(original, switched)
    assert [m.label for m in new.mentions] == [m.label for m in original.mentions]
    assert new.meta == original.meta
    pairs = list(zip(surfaces([original, *OTHERS]), surfaces(done.corpus), strict=True))
    assert all(old == new for old, new in pairs if old[1] not in switched)
    assert done.changed_mentions.total() == sum(old != new for old, new in pairs) > 0


@pytest.mark.parametrize("name", ["lowercase", "uppercase", "typos"])
@given(original=documents(NAMES))
def test_token_rewrites_keep_all_but_the_words(name, original):
    try:
        (new,) = perturbed(Corpus([original]), name).corpus
    except UnsuitableCorpusError:
        assume(False)
    assert new.words != original.words
    assert (new.mentions, new.sentence_starts, new.spaces, new.meta) == (
        original.mentions,
        original.sentence_starts,
        original.spaces,
        original.meta,
    )


def test_letter_case():
    corpus = Corpus([marked("Go [McTavi|PER]")])
    assert perturbed(corpus, "lowercase").corpus[0].words == ("go", "mctavi")
    assert perturbed(corpus, "uppercase").corpus[0].words == ("GO", "MCTAVI")


@pytest.mark.parametrize(
    ("lang", "text", "lower", "upper"),
    [("tr", "Işık İlçesi", "ışık ilçesi", "IŞIK İLÇESİ"), ("el", "Οδός", "οδός", "ΟΔΟΣ")],
)
def test_letter_case_follows_the_language(lang, text, lower, upper):
    corpus = Corpus([marked(text)], lang)
    assert " ".join(perturbed(corpus, "lowercase").corpus[0].words) == lower
    assert " ".join(perturbed(corpus, "uppercase").corpus[0].words) == upper


def test_typos_hit_the_share_of_words_asked_for_with_one_slip_each():
    new = perturbed(demo(), "typos", rate=0.25).corpus
    pairs = [
        p for a, b in zip(demo(), new, strict=True) for p in zip(a.words, b.words, strict=True)
    ]
    changed = [(old, new) for old, new in pairs if old != new]
    eligible = sum(len(old) > 2 and old.isalpha() for old, _ in pairs)
    assert len(changed) / eligible == pytest.approx(0.25, abs=0.001)
    assert all(old[0] == new[0] and abs(len(old) - len(new)) <= 1 for old, new in changed)


def test_unseen_swap_replaces_seen_mentions_with_unseen_ones_of_their_label():
    corpus = Corpus([marked("[Anna|PER] and [ANNA|PER] in [Velmora|LOC]"), *OTHERS])
    assert surfaces(perturbed(corpus, "unseen-swap").corpus)[:3] == [
        ["Tavi Orlune", "PER"],
        ["TAVI ORLUNE", "PER"],
        ["Port Drassk", "LOC"],
    ]


def test_changing_nothing_is_an_error():
    with pytest.raises(HardsplitError, match="changes no mention"):
        perturbed(Corpus([marked("all [lower|PER]")]), "lowercase")


@pytest.mark.parametrize("words", [("X",), ("X", "Y"), ("X", "Y", "Z")])
def test_adjacent_mentions_stay_apart(words):
    edited = apply_edits(marked("[a b|L] [c d|L] e"), [Edit(0, 2, words), Edit(2, 4, words)])
    assert surfaces([edited]) == [[" ".join(words), "L"]] * 2


def test_docs_keep_their_parse_span_groups_and_extensions():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Tavi", "Orlune", "left", "Velmora"],
        heads=[1, 2, 2, 2],
        deps=["compound", "nsubj", "ROOT", "obj"],
        lemmas=["Tavi", "Orlune", "leave", "Velmora"],
        ents=["B-PER", "I-PER", "O", "B-LOC"],
        user_data={"id": [1], ("._.", "note", 12, None): "verb"},
    )
    doc.spans["sc"] = [Span(doc, 2, 4, "EVENT")]
    (new,) = copies = hardsplit.perturb([doc], coherent=False)
    assert (len(new), copies.changed_mentions, doc[0].text) == (3, 1, "Tavi")
    assert [(t.dep_, t.head.text) for t in new] == [
        ("nsubj", "left"),
        ("ROOT", "left"),
        ("obj", "left"),
    ]
    assert [token.lemma_ for token in new] == [new[0].text, "leave", "Velmora"]
    assert new.spans["sc"][0].text == "left Velmora"
    assert new.user_data == {"id": [1], ("._.", "note", new[1].idx, None): "verb"}
