import numpy as np
import pandas as pd
import pytest
from scipy import stats

from linkbench.reporting import figures, significance
from tests.reporting.made_up import record


def test_the_corrected_t_test_widens_the_plain_one():
    differences = np.array([0.01, 0.03, -0.01, 0.02, 0.05])
    plain = stats.ttest_1samp(differences, 0)
    assert significance.corrected_t_test(differences, 0) == pytest.approx(plain.pvalue)
    t = plain.statistic / (1 + 5 / 9) ** 0.5
    assert significance.corrected_t_test(differences, 0.1) == pytest.approx(2 * stats.t.sf(t, 4))
    assert significance.corrected_t_test(np.zeros(5), 0.1) == 1


def test_holm_by_hand():
    adjusted = significance.holm(np.array([0.04, 0.01, 0.03, 0.6]))
    np.testing.assert_allclose(adjusted, [0.09, 0.04, 0.09, 0.6])


def test_a_bar_joins_only_methods_that_cannot_be_told_apart():
    noise = np.random.default_rng(0).normal(0, 0.01, (20, 3))
    means = pd.DataFrame(noise + np.array([0.5, 0.9, 0.5]), columns=list("abc"))
    assert significance.mean_ranks(means)["b"] == 1
    assert significance.indistinct_runs(means) == [(1, 2)]


def test_the_t_test_uses_the_links_that_were_really_trained_on():
    one = record("a", {"cn": [0, 1]}, settings={"probe_fraction": 0.2, "unused_fraction": 0.1})
    share = significance.probe_share(one)
    assert share / (1 - share) == pytest.approx(200 / 700)
    one = record("karate", {"cn": [0, 1]}, statistics={"directed": False, "links": 78})
    assert significance.probe_share(one) == 8 / 78


def test_a_few_equal_differences_are_not_significant():
    assert [significance.verdict(np.full(n, 0.125), 0.1) for n in (1, 2, 5, 6)] == [0, 0, 0, 1]


@pytest.mark.parametrize(("size", "digits"), [(3, 9), (9, 1), (30, 9), (200, 9), (200, 1)])
def test_wilcoxons_test_is_scipys(size, digits):
    for seed in range(3):
        gaps = np.random.default_rng(seed).normal(0.2, 0.5, size).round(digits)
        assert significance.signed_rank_test(gaps) == pytest.approx(stats.wilcoxon(gaps).pvalue)
    assert significance.signed_rank_test(np.zeros(size)) == 1


@pytest.mark.parametrize("methods", [2, 3, 7])
def test_the_rank_figure_says_when_no_test_could_be_significant(methods):
    needed = significance.graphs_needed(methods)
    clear = pd.DataFrame(np.outer(np.arange(1, needed + 1), range(methods))).rename(columns=str)
    assert max(significance.pairwise_p(clear).values()) < 0.05
    assert min(significance.pairwise_p(clear[1:]).values()) >= 0.05
    enough, few = (figures.critical_difference(x, "", []) for x in (clear, clear[1:]))
    assert "Too few" in few.get_suptitle() and "Too few" not in enough.get_suptitle()
    assert len(few.axes[0].lines) == methods  # and no bar
