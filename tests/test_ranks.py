"""Rank and permutation p-values, against enumeration on whole numbers and against SciPy."""

from itertools import combinations, product
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import tstats as ts

X, Y = np.array([12.0, 15, 9, 20, 17, 11]), np.array([14.0, 11, 8, 13, 18, 5])
ratings = st.lists(st.integers(0, 6), min_size=2, max_size=6).map(np.array)
alternatives = st.sampled_from(["two-sided", "less", "greater"])
# Each keeps ties as typed, and most break them in binary.
units = st.sampled_from(
    [
        lambda v: v.astype("uint8"),
        lambda v: v / 10 + 0.7,
        lambda v: v / 10 + 1000.3,
        lambda v: v / 10 + 1e9,
        lambda v: (v / 10 + 0.7).astype("float32"),
        lambda v: (v / 10 + 100 * np.arange(len(v))) - 100 * np.arange(len(v)) + 0.1,
        lambda v: v / 3 * 1e-200,
    ]
)


def counted(null, observed, alternative):
    less, greater = np.mean(null <= observed + 1e-9), np.mean(null >= observed - 1e-9)
    return {"less": less, "greater": greater}.get(alternative, min(1, 2 * min(less, greater)))


def splits(values, n):
    return [(values[list(c)], np.delete(values, c)) for c in combinations(range(len(values)), n)]


@given(ratings, ratings, units, alternatives)
def test_independent_groups_match_enumeration(x, y, unit, alternative):
    assume(np.ptp(x) + np.ptp(y) > 0)
    every = splits(np.r_[x, y], len(x))
    u = np.array([(a[:, None] > b).sum() + (a[:, None] == b).sum() / 2 for a, b in every])
    ranked = ts.mann_whitney(unit(x), unit(y), alternative=alternative)
    assert (ranked.statistic, ranked.pvalue) == pytest.approx((u[0], counted(u, u[0], alternative)))
    assert ranked.effect_size == pytest.approx(np.sign(x[:, None] - y).mean())

    a, b = (np.array(side) for side in zip(*every, strict=True))
    with np.errstate(divide="ignore"):
        t = (a.mean(1) - b.mean(1)) / np.sqrt(a.var(1, ddof=1) / len(x) + b.var(1, ddof=1) / len(y))
    shuffled = ts.permutation(unit(x), unit(y), alternative=alternative)
    if alternative == "two-sided":
        t, alternative = abs(t), "greater"
    assert shuffled.pvalue == pytest.approx(counted(t, t[0], alternative))


@given(ratings, ratings, units, alternatives)
def test_pairs_match_enumeration(x, y, unit, alternative):
    x, y = x[: len(y)], y[: len(x)]
    d = (x - y)[x != y]
    assume(len(d))
    signs, ranks = np.array(list(product([1, -1], repeat=len(d)))), stats.rankdata(abs(d))
    w = ranks[d > 0].sum()
    ranked = ts.wilcoxon(unit(x), unit(y), alternative=alternative)
    expected = counted((signs > 0) @ ranks, w, alternative)
    assert (ranked.statistic, ranked.pvalue, ranked.zeros) == pytest.approx(
        (w, expected, len(x) - len(d))
    )
    flipped = ts.permutation(unit(x), unit(y), paired=True, alternative=alternative)
    assert flipped.pvalue == pytest.approx(counted(signs @ d, d.sum(), alternative))


def test_differences_that_the_user_took_keep_their_ties():
    by_hand = ts.wilcoxon((X / 10 + 1000.3) - (Y / 10 + 1000.3) - 0.1)
    d = X - Y - 1
    assert by_hand.statistic == stats.rankdata(abs(d[d != 0]))[d[d != 0] > 0].sum()
    assert by_hand.zeros == 1


def test_changes_of_one_step_that_the_user_took_are_all_tied():
    before = 1000.3 + 0.7 * np.arange(14)
    changes = (before + np.repeat([0.1, -0.1], [11, 3])) - before
    assert ts.wilcoxon(changes).pvalue == pytest.approx(stats.binomtest(11, 14).pvalue)


def test_values_of_very_different_sizes_are_not_ties():
    x, y = 10.0 ** (10 * X - 150), 10.0 ** (10 * Y - 150)
    assert ts.mann_whitney(x, y).statistic == stats.mannwhitneyu(X, Y).statistic


def test_far_tails_are_exact():
    values = np.arange(1, 51)
    assert ts.mann_whitney(values + 99, values).pvalue * comb(100, 50) == pytest.approx(2)
    assert ts.wilcoxon(values).pvalue * 2**50 == pytest.approx(2)


def test_all_ranks_tied_is_the_sign_test():
    assert ts.wilcoxon([1] * 11 + [-1] * 3).pvalue == pytest.approx(stats.binomtest(11, 14).pvalue)
    large = ts.wilcoxon([1] * 220 + [-1] * 180)
    assert large.pvalue == pytest.approx(stats.binomtest(220, 400).pvalue, rel=1e-9)


@pytest.mark.parametrize("n", [(50, 50), (300, 400)])
def test_ones_and_zeros_give_fishers_test(n):
    x, y = np.arange(n[0]) < n[0] // 2, np.arange(n[1]) < n[1] * 0.42
    table = [[x.sum(), (~x).sum()], [y.sum(), (~y).sum()]]
    result = ts.mann_whitney(x, y, alternative="greater")
    expected = stats.fisher_exact(table, alternative="greater").pvalue
    assert result.pvalue == pytest.approx(expected, rel=1e-9)
    assert result.exact


def test_large_samples_come_close_to_the_normal_approximation():
    x, y = np.random.default_rng(6).integers(40, size=(2, 400))
    ours, peer = ts.mann_whitney([*x, None], y), stats.mannwhitneyu(x, y)
    assert (ours.statistic, ours.pvalue, ours.dropped) == pytest.approx((*peer, 1), abs=1e-3)
    assert "approximation" in ours.method
    assert ts.wilcoxon(x, y).pvalue == pytest.approx(stats.wilcoxon(x, y).pvalue, abs=1e-3)


def test_random_arrangements_come_close_to_all_and_never_give_zero():
    for paired in (False, True):
        x, y = np.random.default_rng(7).normal(size=(2, 14 if paired else 8))
        exact = ts.permutation(x, y, paired=paired, resamples=20_000)
        random = ts.permutation(x, y, paired=paired, rng=1)
        assert (exact.exact, random.exact, random.null.size) == (True, False, 9999)
        assert random.pvalue == pytest.approx(exact.pvalue, abs=0.04)
    assert ts.permutation(np.tile(X, 5) + 99, np.tile(Y, 5), rng=1).pvalue == 1 / 10_000


@pytest.mark.parametrize(
    "test",
    [
        ts.mann_whitney,
        ts.wilcoxon,
        lambda x, y: ts.permutation(x, y, resamples=199, rng=1, alternative="less"),
        lambda x, y: ts.permutation(x, y, resamples=199, rng=1, alternative="less", paired=True),
    ],
)
def test_false_positive_rate(test):
    experiments = np.random.default_rng(8).exponential(size=(1500, 2, 14))
    assert np.mean([test(x, y).pvalue <= 0.05 for x, y in experiments]) == pytest.approx(
        0.05, abs=0.02
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ts.wilcoxon(X, X), "zero"),
        (lambda: ts.wilcoxon([0.3, 0.6], [0.1 + 0.2, 0.2 + 0.4]), "zero"),
        (lambda: ts.permutation(X, X, paired=True), "zero"),
        (lambda: ts.mann_whitney([1, 1], [1, 1]), "the same"),
        (
            lambda: ts.brunner_munzel(pd.Categorical(list("abb")), pd.Categorical(list("aab"))),
            "order",
        ),
        (lambda: ts.mann_whitney(ts.Summary(1, 1, 5), Y), "Summary"),
        (lambda: ts.permutation(X, Y, resamples=10**9), "limit"),
        (lambda: ts.permutation(X, Y, rng="one"), "rng"),
    ],
)
def test_refusal_names_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("times", [1.7e12 + 100 * np.arange(20), 1.7e9 + np.arange(20) / 10 + 0.03])
def test_a_zero_among_timestamps_ties_nothing(times):
    assert ts.mann_whitney(times[10:], [0, *times[:10]]).pvalue == pytest.approx(2 / comb(21, 10))
    assert ts.mann_whitney(times[2:4], [0, *times[:2]]).statistic == 6
    assert ts.wilcoxon([0.5, *times[:5], *-times[5:10]]).statistic == 21


@pytest.mark.parametrize("step", [1e-4, 1 / 300, 1 / 7])
@pytest.mark.parametrize("zeros", [1, 30])
def test_zeros_do_not_tie_a_burst_of_timestamps(step, zeros):
    times = 1712345678.1234567 + step * np.arange(12)
    x, y = times[6:], np.r_[np.zeros(zeros), times[:6]]
    assert ts.mann_whitney(x, y).statistic == len(x) * len(y)


def test_differences_tie_although_they_are_most_of_the_values():
    start = np.array([0.2, 1, 20, 300, 5000, 70_000])
    assert ts.mann_whitney((start + 0.1) - start, [0.1, 0.5]).statistic == 3
    assert ts.mann_whitney([1.1 - 1, 0.4 - 0.3, 0], [0.1, 0.1, 1]).statistic == 2


@pytest.mark.parametrize("kinds", [("float32", "float32"), ("float32", "float64")])
def test_crowded_values_do_not_chain_into_one_tie(kinds):
    values = np.random.default_rng(1).normal([[1.0001], [1]], 3e-4, (2, 30_000))
    x, y = (row.astype(kind) for row, kind in zip(values, kinds, strict=True))
    expected = stats.mannwhitneyu(x.astype(float), y.astype(float)).statistic
    assert ts.mann_whitney(x, y).statistic == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("test", [ts.mann_whitney, ts.wilcoxon, ts.brunner_munzel])
def test_an_ordered_scale_in_words(test):
    scale = pd.CategoricalDtype(["poor", "fair", "good", "superb"], ordered=True)
    x, y = [2, 3, 3, 1, 2, 3, 2, -1], [0, 1, 1, 2, 0, 1, 3, 1]
    words = test(*(pd.Series(pd.Categorical.from_codes(v, dtype=scale)) for v in (x, y)))
    assert (words.pvalue, words.dropped) == (test([*x[:-1], None], y).pvalue, 1)
    assert "median good" in words.report()


@given(ratings, ratings, alternatives)
def test_brunner_munzel_counts_wins_and_its_interval_agrees_with_its_test(x, y, alternative):
    assume(np.ptp(np.r_[x, y]))
    result = ts.brunner_munzel(x, y, alternative=alternative, level=0.8)
    assert result.estimate == pytest.approx((np.sign(x[:, None] - y).mean() + 1) / 2)
    assert 0 <= result.ci.low <= result.estimate + 1e-12 <= result.ci.high + 2e-12 <= 1 + 2e-12
    assert (result.ci.low < 0.5 < result.ci.high) == (result.pvalue > 0.2)


@given(ratings, ratings)
def test_no_overlap_is_the_strongest_evidence(x, y):
    assume(np.ptp(np.r_[x, y]))
    assert ts.brunner_munzel(x + 7, y).pvalue <= ts.brunner_munzel(x, y).pvalue + 1e-12


def test_brunner_munzel_meets_scipys_in_large_samples():
    rng = np.random.default_rng(2)
    x, y = rng.normal(0.2, 3, 700).round(), rng.normal(0, 1, 2000).round()
    assert ts.brunner_munzel(x, y).statistic == pytest.approx(
        -stats.brunnermunzel(x, y)[0], rel=0.01
    )


def test_brunner_munzel_without_overlap_is_no_bolder_than_counting():
    assert 2 / comb(16, 8) < ts.brunner_munzel(np.arange(8) + 10, np.arange(8)).pvalue < 0.01


@pytest.mark.parametrize(
    ("n_x", "sd", "n_y", "truth"), [(5, 1, 5, 0.5), (5, 4, 50, 0.5), (8, 3, 30, 0.9)]
)
def test_brunner_munzel_covers_in_small_samples(n_x, sd, n_y, truth):
    rng, shift = np.random.default_rng(3), stats.norm.ppf(truth) * np.hypot(sd, 1)
    results = [
        ts.brunner_munzel(rng.normal(shift, sd, n_x), rng.normal(size=n_y)) for _ in range(800)
    ]
    assert np.mean([result.ci.low < truth < result.ci.high for result in results]) > 0.925


@pytest.mark.parametrize(("groups", "n"), [(3, 5), (3, 6), (4, 6), (5, 7)])
def test_small_groups_that_do_not_overlap_pass_bonferronis_correction(groups, n):
    data = pd.DataFrame({"y": np.arange(groups * n), "g": np.repeat(list("abcde")[:groups], n)})
    table = ts.compare_many(data, "y", by="g", scale="ranks").table
    assert (table.pvalue < 0.05).all() and ((table.low > 0.5) | (table.high < 0.5)).all()


@pytest.mark.parametrize(("n", "alpha"), [(5, 0.05 / 3), (6, 0.05), (6, 0.05 / 3), (7, 0.005)])
def test_between_small_groups_that_are_alike_its_size_is_near_alpha(n, alpha):
    """Every order of the values is then equally likely, so the size can be counted."""
    splits = ((x, np.setdiff1d(range(2 * n), x)) for x in combinations(range(2 * n), n))
    size = np.mean([ts.brunner_munzel(x, y).pvalue < alpha for x, y in splits])
    assert 0.7 * alpha < size < 1.2 * alpha


def scipys_brunner_munzel(x, y, axis):
    with np.errstate(all="ignore"):
        w = -stats.brunnermunzel(x, y, axis=axis, distribution="normal").statistic
    return np.clip(w, -1e9, 1e9)  # SciPy's permutation test cannot compare infinities


@given(
    st.lists(st.integers(1, 6), min_size=2, max_size=4),
    st.lists(st.integers(1, 6), min_size=2, max_size=7),
    alternatives,
    st.booleans(),
)
def test_a_tiny_group_gets_the_permutation_version(x, y, alternative, swap):
    assume(np.ptp(x + y))
    x, y = (y, x) if swap else (x, y)
    peer = stats.permutation_test((x, y), scipys_brunner_munzel, alternative=alternative)
    result = ts.brunner_munzel(x, y, alternative=alternative)
    assert result.pvalue == pytest.approx(peer.pvalue)
    assert result.method == "Brunner-Munzel permutation test, exact"


def test_four_values_above_a_hundred():
    result = ts.brunner_munzel(np.arange(4) + 100, np.arange(100))
    assert 2 / comb(104, 4) <= result.pvalue < 1e-4
    assert 0.5 < result.ci.low < 0.9 and not result.exact


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([3, 3, 3, 4, 5], [1, 2, 3, 3, 3], "higher for x than for y, though both medians were 3"),
        (
            [3, 3, 3, 9, 9],
            [1, 1, 4, 4, 4],
            "higher for x than for y, though the medians were 3 and 4",
        ),
    ],
)
def test_a_median_is_not_said_to_lean_a_way_that_it_does_not(x, y, words):
    assert words in ts.mann_whitney(x, y).report()


def test_a_p_value_of_exactly_alpha_leaves_a_half_in_the_interval():
    result = ts.brunner_munzel([1, 2, 3], [4, 5, 6], alternative="less")
    assert result.pvalue == 1 / comb(6, 3) and result.ci.high >= 0.5
