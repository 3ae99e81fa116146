import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support import articles, data_file, marked

import hardsplit
from hardsplit import Corpus, Mention
from hardsplit.diagnostics import slices
from hardsplit.diagnostics.change import measure_change
from hardsplit.formats import read_corpus, write_corpus
from hardsplit.scoring.counts import Scored, count_matches


def spoilt(gold, rate, seed=0):
    """Each mention is lost, or relabelled, at the rate that `rate` gives its document."""
    random = Random(seed)

    def fate(document, mention):
        if random.random() >= rate(document):
            return [mention]
        return random.choice([[], [mention._replace(label="ORG")]])

    return Corpus(
        [replace(d, mentions=tuple(m for own in d.mentions for m in fate(d, own))) for d in gold]
    )


def run_of(gold, predicted, groups=None, train=None):
    mentions = [document.mentions for document in predicted]
    groups = np.arange(len(gold)) if groups is None else groups
    return slices.Tested(gold, Scored(mentions, count_matches(gold, mentions)), groups, train)


@pytest.fixture(scope="module")
def gold():
    genres = ("news", "News", "blog", "chat")
    return Corpus(
        [replace(d, meta={"genre": genres[n % 4]}) for n, d in enumerate(articles(60, shared=1))]
    )


@pytest.fixture
def files(gold, tmp_path):
    sides = {
        "gold": gold,
        "old": spoilt(gold, lambda d: 0.1),
        "new": spoilt(gold, lambda d: 0.6 if d.meta["genre"] == "chat" else 0.1),
    }
    for name, corpus in sides.items():
        write_corpus(corpus, tmp_path / f"{name}.jsonl")
    return [tmp_path / f"{name}.jsonl" for name in sides]


def test_a_worse_model_fails_the_gate_and_its_slice_is_named(cli, files, tmp_path):
    options = "--by", "Genre", "--train", files[0], "--fail-if-worse", "-o", tmp_path / "out"
    found = json.loads(cli("compare", *files, *options, "--json", code=3).out)
    old, new = (hardsplit.score(files[0], side) for side in files[1:])
    assert found["difference"] == pytest.approx(new["f"] - old["f"])
    assert found["precision"]["new"] == pytest.approx(new["precision"])
    assert found["recall"]["old"] == pytest.approx(old["recall"])
    assert found["difference_low"] < found["difference"] < found["difference_high"] < 0
    assert (found["verdict"], found["fixed"] - found["broken"]) == ("worse", new["tp"] - old["tp"])
    genres = {p["value"]: p["f"]["verdict"] for p in found["parts"] if p["by"] == "genre"}
    assert genres == {"news": "unclear", "blog": "unclear", "chat": "worse"}
    assert "genre chat" in (tmp_path / "out" / "summary.md").read_text()
    saved = hardsplit.Results.load(tmp_path / "out")
    assert saved.change == found
    assert sum(each["kind"] == "broken" for each in saved.examples) == found["broken"]
    assert "is better" in cli("compare", files[0], files[2], files[1], "--fail-if-worse").out


def test_identical_systems_are_unclear(cli, files):
    found = json.loads(cli("compare", *files[:2], files[1], "--json", "--fail-if-worse").out)
    assert (found["verdict"], found["difference"], found["p_value"]) == ("unclear", 0, 1)
    assert found["detectable_difference"] is None


def test_a_missing_file_is_not_taken_for_a_model(cli, files):
    assert "no such file" in cli("compare", *files[:2], "typo.jsonl", code=2).err


@pytest.mark.parametrize(
    "systems", [("arcada", "uh_ritual"), ("drexel_cci", "flytxt"), ("flytxt", "mic-cis.txt")]
)
def test_intervals_agree_with_a_plain_paired_bootstrap(systems):
    path = data_file("wnut17/emerging.test.annotated")
    files = [data_file(f"wnut17/submissions/{name}") for name in systems]
    found, labelled = hardsplit.compare(path, *files).change, read_corpus(path)
    draws = np.random.default_rng(0).multinomial(len(labelled), [1 / 1287] * 1287, 4000)
    old, new = (draws @ run_of(labelled, read_corpus(file)).counts for file in files)
    differences = 2 * new[:, 0] / (new @ [2, 1, 1]) - 2 * old[:, 0] / (old @ [2, 1, 1])
    bounds = [found["difference_low"], found["difference_high"]]
    assert bounds == pytest.approx(np.quantile(differences, [0.025, 0.975]), abs=0.003)


def test_equal_models_raise_few_alarms_and_the_stated_difference_is_found(gold):
    def change(seed, old_rate, new_rate):
        sides = spoilt(gold, lambda d: old_rate, seed), spoilt(gold, lambda d: new_rate, -seed - 99)
        return measure_change(*(run_of(gold, side) for side in sides), "ab", ())

    equal = [change(seed, 0.3, 0.3) for seed in range(60)]
    assert sum(each.verdict != "unclear" for each in equal) <= 7
    size = np.mean([each.detectable_difference for each in equal])
    changed = [change(seed, 0.3, 0.3 + size / 0.85) for seed in range(60)]
    assert np.mean([each.difference for each in changed]) == pytest.approx(-size, abs=0.01)
    assert 0.65 < np.mean([each.verdict == "worse" for each in changed]) < 0.95
    half = next(n for n in equal[0].needs if n.difference == equal[0].detectable_difference / 2)
    assert half.more_documents == 3 * len(gold)


def test_each_slice_scores_as_its_documents_do_alone(files, gold):
    found = hardsplit.score(files[0], files[2], by="genre")
    docs = [hardsplit.read(file) for file in (files[0], files[2])]
    alone = hardsplit.score(*(side[3::4] for side in docs))
    assert {key: found["by"]["genre"]["chat"][key] for key in ("f", "f_low", "f_high")} == (
        pytest.approx({key: alone[key] for key in ("f", "f_low", "f_high")})
    )
    assert found["by"]["genre"]["news"]["documents"] == len(gold) / 2
    assert [each["description"] for each in found["weak_slices"]] == [
        "documents whose genre is chat"
    ]


def test_errors_at_random_give_no_weak_slice():
    random = Random(0)
    corpus = Corpus(
        [
            replace(d, meta={f"field {n}": random.randrange(10) for n in range(3)})
            for d in articles(40, shared=0.3)
        ]
    )
    runs = (spoilt(corpus, lambda d: 0.7, seed) for seed in range(30))
    train = corpus.select(range(100))
    assert sum(bool(slices.weak_slices(run_of(corpus, run, train=train))) for run in runs) <= 2


def test_lower_case_mentions_are_found_to_be_weak():
    corpus = Corpus([marked(f"[Tavi|PER] met [orlune|PER] on day {n}") for n in range(40)])
    predicted = Corpus([replace(d, mentions=(Mention(0, 1, "PER"),)) for d in corpus])
    (weak,) = slices.weak_slices(run_of(corpus, predicted))
    assert (weak.description, weak.score, weak.rest) == ("mentions in lower case", 0, 1)


@pytest.mark.parametrize(
    ("predicted", "mapping"),
    [
        ("[a|person] [b|LOC] c", "person=PER,MISC=O"),
        ("[a|LOC] [b|PER] [c|MISC]", "LOC=PER,PER=LOC"),
        ("[a|LOC] [b|LOC] [c|MISC]", "PER=NAME,LOC=NAME"),
    ],
)
def test_score_maps_labels(cli, tmp_path, predicted, mapping):
    for name, text in (("gold", "[a|PER] [b|LOC] [c|MISC]"), ("own", predicted)):
        write_corpus(Corpus([marked(text)]), tmp_path / f"{name}.conll")
    files = tmp_path / "gold.conll", tmp_path / "own.conll"
    assert json.loads(cli("score", *files, "--label-map", mapping, "--json").out)["f"] == 1
