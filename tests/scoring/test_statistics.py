import numpy as np
import pytest
from scipy import stats

from hardsplit.statistics.intervals import Sample, difference, f_interval, pool_spread
from hardsplit.statistics.verdicts import count_wins, holm, verdict

DOCUMENTS = 1400


def population(rng):
    """Each document's mentions and the chance that a model finds one."""
    return rng.geometric(1 / 25, DOCUMENTS), rng.beta(8.5, 1.5, DOCUMENTS)


def run_on(documents, corpus, rng, loss=0.0, seed_noise=0.005):
    mentions, chance = (values[documents] for values in corpus)
    found = rng.binomial(mentions, (chance - loss + rng.normal(0, seed_noise)).clip(0, 1))
    return Sample(documents, np.column_stack([found, mentions - found, mentions - found]), 0.29)


def drawn(rng):
    return np.sort(rng.choice(DOCUMENTS, 280, replace=False))


def f_score(counts):
    return 2 * counts[..., 0].sum(-1) / (counts @ [2, 1, 1]).sum(-1)


@pytest.mark.parametrize("paired", [True, False])
def test_one_run_each_gives_scipys_bootstrap_interval(paired):
    rng = np.random.default_rng(0)
    corpus, documents = population(rng), np.arange(500)
    first = run_on(documents, corpus, rng)
    second = run_on(documents if paired else documents + 500, corpus, rng, loss=0.04)
    reference = stats.bootstrap(
        (documents, documents),
        lambda a, b, axis: f_score(first.counts[a]) - f_score(second.counts[b]),
        paired=paired,
        method="percentile",
        n_resamples=4000,
        rng=rng,
    ).confidence_interval
    found = difference([first], [second], paired=paired)
    assert [found.low, found.high] == pytest.approx([reference.low, reference.high], abs=0.0015)


def test_runs_that_differ_far_more_than_documents_give_welchs_interval():
    def runs(chances):
        return [
            Sample(np.arange(5000), np.tile([c, 1000 - c, 1000 - c], (5000, 1))) for c in chances
        ]

    first, second = [850, 900, 880], [700, 820, 760]
    reference = stats.ttest_ind(np.divide(first, 1000), np.divide(second, 1000), equal_var=False)
    found = difference(runs(first), runs(second), paired=False)
    assert [found.low, found.high] == pytest.approx(list(reference.confidence_interval()))
    assert found.p_value == pytest.approx(reference.pvalue)


@pytest.mark.parametrize("is_fixed", [True, False])
@pytest.mark.parametrize(("loss", "fewest", "most"), [(0, 0, 12), (0.05, 180, 200)])
def test_calibration_over_200_audits(is_fixed, loss, fewest, most):
    rng, flagged = np.random.default_rng(1), 0
    for _ in range(200):
        corpus, fixed = population(rng), drawn(rng)
        control = [run_on(drawn(rng), corpus, rng) for _ in range(3)]
        split = [run_on(fixed if is_fixed else drawn(rng), corpus, rng, loss) for _ in range(3)]
        found = difference(control, split, paired=False, pooled=pool_spread([control, split]))
        flagged += verdict(found.estimate, found.p_value) != "unclear"
    assert fewest <= flagged <= most


def test_testing_the_same_documents_again_is_no_new_evidence():
    rng = np.random.default_rng(2)
    corpus = population(rng)
    first, second = (run_on(drawn(rng), corpus, rng) for _ in range(2))
    once, thrice = (difference([first] * n, [second] * n, paired=False) for n in (1, 3))
    assert thrice.high - thrice.low == pytest.approx(once.high - once.low)


def test_a_large_drop_is_clear_though_its_three_test_sets_differ():
    rng = np.random.default_rng(4)
    corpus = population(rng)
    controls = [[run_on(drawn(rng), corpus, rng) for _ in range(3)] for _ in range(4)]
    hard = [run_on(drawn(rng), corpus, rng, loss) for loss in (0.08, 0.117, 0.154)]
    alone = difference(controls[0], hard, paired=False)
    pooled = difference(controls[0], hard, paired=False, pooled=pool_spread(controls))
    assert pooled.p_value * 13 < 0.05 < alone.p_value * 13


def test_clustered_documents_give_few_false_alarms_only_with_their_groups():
    rng, alarms = np.random.default_rng(5), np.zeros(2)
    for _ in range(200):
        articles = np.arange(DOCUMENTS) // 10
        corpus = np.full(DOCUMENTS, 2), rng.beta(2, 1, 140)[articles]
        first, second = (run_on(np.arange(700) + start, corpus, rng, 0, 0) for start in (0, 700))
        for side, groups in enumerate([np.arange(DOCUMENTS), articles]):
            runs = ([Sample(groups[run.groups], run.counts)] for run in (first, second))
            alarms[side] += difference(*runs, paired=False).p_value < 0.05
    assert alarms[0] > 30
    assert alarms[1] <= 12


@pytest.mark.parametrize("found", [0, 7, 150, 200])
def test_with_one_mention_a_document_the_interval_of_f_is_wilsons(found):
    counts = np.array([[1, 0, 0]] * found + [[0, 1, 1]] * (200 - found))
    reference = stats.binomtest(found, 200).proportion_ci(method="wilson")
    assert f_interval([Sample(np.arange(200), counts)]) == pytest.approx(reference, abs=0.008)


def test_identical_systems_never_differ_and_a_better_one_wins():
    rng = np.random.default_rng(3)
    corpus = population(rng)
    runs = [run_on(drawn(rng), corpus, rng) for _ in range(20)]
    found = difference(runs, runs, paired=True)
    assert (found.estimate, found.low, found.high, found.p_value) == (0, 0, 0, 1)
    assert count_wins(runs, runs) == (0, 0)
    assert count_wins([run_on(run.groups, corpus, rng, 0.1) for run in runs], runs) == (0, 20)


def test_one_mention_proves_nothing():
    hit, miss = (Sample(np.array([0]), np.array([counts])) for counts in ([1, 0, 0], [0, 0, 1]))
    assert difference([hit], [miss], paired=True).p_value > 0.05


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert [verdict(0.1, 0.01), verdict(-0.1, 0.01), verdict(0.1, 0.06)] == [
        "harder",
        "easier",
        "unclear",
    ]
