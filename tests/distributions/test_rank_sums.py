"""A rank test's p-value stays right at every size, whatever the ties or the imbalance."""

from math import comb

import numpy as np
import pytest
from scipy import stats

import tstats as ts


@pytest.mark.parametrize("n", [400, 491, 5000, 100_000])
def test_a_few_values_among_zeros(n):
    assert ts.mann_whitney([5] + [0] * 9, [0] * n).pvalue == pytest.approx(20 / (n + 10))
    # x is at least as high if it holds the top two values, or if it holds all three.
    both = ts.mann_whitney([5, 7] + [0] * 18, [3] + [0] * n, alternative="greater")
    assert both.pvalue == pytest.approx(20 * 19 / ((n + 21) * (n + 20)))


@pytest.mark.parametrize("n", [1000, 1664, 50_000])
def test_three_values_above_all_others(n):
    result = ts.mann_whitney(n + np.arange(3), np.arange(n))
    assert result.pvalue == pytest.approx(2 / comb(n + 3, 3), rel=1e-6, abs=0)


@pytest.mark.parametrize(("n_x", "n_y", "shift"), [(90, 90, 0.3), (90, 90, 1.5), (15, 1200, 0.2)])
def test_the_approximation_follows_scipys_exact_test_into_the_tail(n_x, n_y, shift):
    rng = np.random.default_rng(1)
    x, y = rng.normal(shift, 1, n_x), rng.normal(size=n_y)
    result = ts.mann_whitney(x, y)
    assert not result.exact
    assert result.pvalue == pytest.approx(stats.mannwhitneyu(x, y, method="exact")[1], 0.02, 0)


@pytest.mark.parametrize(("x", "y"), [((4, 8, 18), (200, 250, 150)), ((90, 99, 130), (99, 99, 90))])
def test_ratings_against_every_table_with_the_same_totals(x, y):
    totals = np.add(x, y)
    ranks = totals.cumsum() - (totals - 1) / 2
    tables = np.array(
        [(i, j, sum(x) - i - j) for i in range(sum(x) + 1) for j in range(sum(x) + 1 - i)]
    )
    tables = tables[(tables <= totals).all(axis=1) & (tables @ ranks >= np.dot(x, ranks))]
    expected = stats.multivariate_hypergeom.pmf(tables, totals, sum(x)).sum()
    result = ts.mann_whitney(*(np.repeat([1, 2, 3], v) for v in (x, y)), alternative="greater")
    assert result.pvalue == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("shift", [0.1, 0.6])
def test_many_signed_ranks_against_the_expanded_product(shift):
    values = np.random.default_rng(2).normal(shift, 1, 600)
    chances = np.ones(1)
    for rank in range(1, 601):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    result = ts.wilcoxon(values, alternative="greater")
    assert result.pvalue == pytest.approx(chances[int(result.statistic) :].sum(), 0.01, 0)


@pytest.mark.parametrize("alternative", ["less", "greater"])
def test_large_samples_meet_the_normal_curve(alternative):
    x, y = np.random.default_rng(3).normal([[0.02], [0]], 1, (2, 20_000))
    for ours, peer in ((ts.mann_whitney, stats.mannwhitneyu), (ts.wilcoxon, stats.wilcoxon)):
        expected = peer(x, y, alternative=alternative).pvalue
        assert ours(x, y, alternative=alternative).pvalue == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("up", "down"), [(700, 600), (5100, 4900)])
def test_thousands_of_tied_changes_give_the_sign_test(up, down):
    expected = stats.binomtest(up, up + down).pvalue
    assert ts.wilcoxon([1] * up + [-1] * down).pvalue == pytest.approx(expected)
