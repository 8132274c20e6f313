"""Shares, against Fisher's and McNemar's tests, integration and exact coverage."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats
from statsmodels.stats.contingency_tables import mcnemar

import tstats as ts

counts = st.integers(1, 400).flatmap(lambda n: st.builds(ts.Count, st.integers(0, n), st.just(n)))
cells = st.lists(st.integers(0, 30), min_size=4, max_size=4).filter(lambda c: sum(c) > 1)
hypotheses = st.sampled_from(
    [("difference", 0), ("difference", -0.2), ("ratio", 1), ("ratio", 2.5)]
)


def pairs(cells):
    return np.repeat([1, 1, 0, 0], cells), np.repeat([1, 0, 1, 0], cells)


def long(x, y, **columns):
    return pd.DataFrame({"yes": np.r_[y, x], "g": ["a"] * len(y) + ["b"] * len(x), **columns})


@given(counts, counts)
def test_no_difference_gives_fishers_mid_p(x, y):
    null = stats.hypergeom(x.trials + y.trials, x.events + y.events, x.trials)
    expected = null.sf(x.events) + null.pmf(x.events) / 2
    result = ts.proportions(x, y, alternative="greater")
    assert result.pvalue == pytest.approx(expected, rel=1e-4, abs=1e-250)


def test_a_margin_gives_the_melded_integral():
    def at_most(a, b):
        return integrate.quad(lambda v: stats.beta.pdf(v, *b) * stats.beta.cdf(v - 0.1, *a), 0, 1)[
            0
        ]

    expected = (at_most((40, 11), (43, 8)) + at_most((41, 10), (42, 9))) / 2
    result = ts.proportions(ts.Count(40, 50), ts.Count(42, 50), mu=-0.1, alternative="greater")
    assert result.pvalue == pytest.approx(expected)


@given(cells.filter(lambda c: c[1] + c[2]))
def test_pairs_give_mcnemars_test_but_are_never_surer_than_its_mid_p(cells):
    tosses, fewer = stats.binom(cells[1] + cells[2], 0.5), min(cells[1:3])
    mid_p = 2 * tosses.cdf(fewer) - tosses.pmf(fewer)
    expected = max(mcnemar(np.reshape(cells, (2, 2)), exact=False, correction=False).pvalue, mid_p)
    assert ts.proportions(*pairs(cells), paired=True).pvalue == pytest.approx(expected)


@pytest.mark.parametrize("cells", [(20, 7, 2, 11), (40, 3, 0, 0), (5, 0, 0, 25)])
def test_pairs_get_tangos_interval(cells):
    _, b, c, _ = cells
    n = sum(cells)

    def z(gap):  # Tango's closed form
        middle = -b - c + (2 * n - b + c) * gap
        q = (np.sqrt(middle**2 + 8 * n * c * gap * (1 - gap)) - middle) / (4 * n)
        return (b - c - n * gap) / np.sqrt(n * (2 * q + gap * (1 - gap)))

    critical, near = stats.norm.ppf(0.975), (b - c) / n
    # The limit that faces zero gives up what McNemar's z has over the mid-p test's.
    mid_p = stats.binom.cdf(c, b + c, 0.5) - stats.binom.pmf(c, b + c, 0.5) / 2
    excess = max((b - c) / np.sqrt(b + c or 1) - stats.norm.isf(mid_p), 0)
    low = optimize.brentq(lambda gap: z(gap) - critical - excess, -0.99, near - 1e-9)
    high = optimize.brentq(lambda gap: z(gap) + critical, near + 1e-9, 0.99)
    assert ts.proportions(*pairs(cells), paired=True).ci == pytest.approx((low, high))


@given(st.tuples(counts, counts) | cells.map(pairs), hypotheses)
def test_the_interval_agrees_with_the_test_and_with_its_mirror(data, hypothesis):
    (scale, mu), paired = hypothesis, isinstance(data[0], np.ndarray)
    result = ts.proportions(*data, paired=paired, scale=scale, mu=mu)
    low, high = result.ci
    assert (low < mu < high) == (result.pvalue > 0.05)
    assert not (result.estimate < low or high < result.estimate)
    mirror = ts.proportions(*data[::-1], paired=paired, scale=scale).ci
    with np.errstate(divide="ignore"):
        flipped = np.divide(1, mirror) if scale == "ratio" else np.negative(mirror)
    assert (high, low) == pytest.approx(flipped, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize(
    ("n_x", "p_x", "n_y", "p_y"), [(20, 0.05, 200, 0.05), (10, 0.01, 999, 0.01), (15, 0.9, 15, 0.1)]
)
def test_exact_coverage(n_x, p_x, n_y, p_y):
    chances = np.outer(*(stats.binom.pmf(range(n + 1), n, p) for n, p in ((n_x, p_x), (n_y, p_y))))
    covered = sum(
        chances[i, j]
        for i, j in np.argwhere(chances > 1e-4)
        if ts.proportions(ts.Count(i, n_x), ts.Count(j, n_y), mu=p_x - p_y).pvalue > 0.05
    )
    assert covered > 0.945


def test_an_experiment_with_millions_of_visitors_meets_the_normal_approximation():
    se = np.sqrt((0.0301 * 0.9699 + 0.03 * 0.97) / 1e8)
    result = ts.proportions(ts.Count(3_010_000, 10**8), ts.Count(3_000_000, 10**8))
    assert result.ci == pytest.approx(stats.norm.interval(0.95, 0.0001, se), rel=1e-3)


@pytest.mark.parametrize("pair", [None, "id"])
@pytest.mark.parametrize(("no", "yes"), [(False, True), (1, 2), (0, 100), (-1, 1), (0.1, 0.7)])
def test_compare_gives_the_same_interval_in_the_codes_units(no, yes, pair):
    x, y = pairs([2, 5, 1, 12])
    table = long(np.where(x, yes, no), np.where(y, yes, no), id=[*range(20)] * 2)
    result, plain = (
        ts.compare(table, "yes", by="g", pair=pair),
        ts.proportions(x, y, paired=bool(pair)),
    )
    assert result.pvalue == pytest.approx(plain.pvalue)
    expected = (yes - no) * np.array([4 / 20, *plain.ci])
    assert (result.estimate, *result.ci) == pytest.approx(expected)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("design", [{}, {"unit": "cage"}, {"unit": "id", "pair": "id"}])
def test_no_yeses_or_all_is_no_evidence(value, design):
    table = long([value] * 20, [value] * 20, cage=np.arange(40) // 4, id=[*range(5)] * 8)
    result = ts.compare(table, "yes", by="g", **design)
    assert (result.estimate, result.pvalue) == (0, 1)
    # The rows of a unit may be copies, so the evidence is that of 5 in a group and not of 20.
    n = 5 if design else 20
    assert 1 - 0.1 ** (1 / n) < -result.ci.low < 1 - 0.025 ** (1 / n)


@pytest.mark.parametrize(("cages", "p", "size"), [((5, 20), 0.05, 4), ((4, 4), 0.4, 2)])
def test_yeses_that_clump_in_units_keep_the_level(cages, p, size):
    rng, n = np.random.default_rng(1), sum(cages)
    studies = rng.random((250, n, 20)) < rng.beta(p * size, (1 - p) * size, (250, n, 1))
    tables = (
        long(*np.split(s.ravel(), [20 * cages[0]]), cage=np.arange(20 * n) // 20) for s in studies
    )
    assert np.mean([ts.compare(t, "yes", by="g", unit="cage").pvalue < 0.05 for t in tables]) < 0.08


def in_units(yeses):
    """A table of 40 rows for each number of yeses, in a's units and then in b's."""
    rows = (np.arange(40) < np.reshape(yeses, (-1, 1))).ravel().astype(int)
    a, b = np.split(rows, 2)
    return long(b, a, unit=np.arange(len(rows)) // 40, pair=np.tile(np.arange(len(a)) // 40, 2))


@pytest.mark.parametrize("pair", [None, "pair"])
def test_units_that_differ_are_judged_by_a_t_test_of_their_shares(pair):
    a, b = [8, 14, 20, 12], [30, 12, 34, 18]
    result = ts.compare(in_units([*a, *b]), "yes", by="g", pair=pair, unit=pair or "unit")
    by_t = stats.ttest_rel(b, a) if pair else stats.ttest_ind(b, a, equal_var=False)
    assert result.pvalue == pytest.approx(by_t.pvalue)


@pytest.mark.parametrize(
    ("a", "b", "pair"),
    [([10, 12, 9, 11], [21, 19, 22, 20], None), ([2, 12, 20, 29], [12, 21, 31, 38], "pair")],
)
def test_many_rows_to_a_unit_count_for_more_than_one(a, b, pair):
    """With one yes or no from each of four units, no such gap could be shown."""
    result = ts.compare(in_units([*a, *b]), "yes", by="g", pair=pair, unit=pair or "unit")
    assert result.pvalue < 0.001


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ts.Count(100, 3), "yeses first"),
        (lambda: ts.Count(0.3, 100), "whole"),
        (lambda: ts.proportions([1, 2, 1], [2, 2, 1]), "must be 1 and 0"),
        (lambda: ts.proportions([31, 1200], [52, 1180]), "Count"),
        (lambda: ts.proportions(["no", "yes"], [0, 1]), "word_for_yes"),
        (lambda: ts.proportions(ts.Count(1, 9), ts.Count(2, 9), paired=True), "yes-no"),
        (lambda: ts.proportions(ts.Count(1, 9), ts.Count(2, 9), mu=-5), "0.05"),
        (lambda: ts.welch(ts.Count(1, 9), ts.Count(2, 9)), "proportions"),
    ],
)
def test_refusal_names_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


ACCURACY = np.array([0.98, 0.98, 0.98, 0.98, 0.96]), np.array([0.96, 0.98, 0.96, 0.96, 0.98])


def test_two_values_that_are_not_yes_and_no_are_worded_as_means():
    x, y = ACCURACY
    result = ts.compare(long(x, y), "yes", by="g")
    assert "b (mean 0.9760, SD 0.0089)" in result.report() and " of 5" not in repr(result)
    d = (x.mean() - y.mean()) / np.sqrt((x.var(ddof=1) + y.var(ddof=1)) / 2)
    assert result.effect_size.estimate == pytest.approx(d)


@pytest.mark.parametrize("pair", [None, "id"])
def test_a_bound_beyond_two_values_is_left_to_the_t_test(pair):
    x, y = ACCURACY
    result = ts.equivalence(
        ts.compare(long(x, y, id=[*range(5)] * 2), "yes", by="g", pair=pair), bound=0.05
    )
    test = stats.ttest_rel if pair else partial(stats.ttest_ind, equal_var=False)
    assert result.pvalue == pytest.approx(test(x - 0.05, y, alternative="less").pvalue)


@pytest.mark.parametrize("scale", ["ratio", "log"])
def test_a_ratio_of_codes_is_refused_with_the_line_that_recodes_them(scale):
    data = long([2] * 30 + [1] * 70, [2] * 10 + [1] * 90)
    with pytest.raises(ValueError, match="0 and 1") as refusal:
        ts.compare(data, "yes", by="g", scale=scale)
    exec(re.search(r"data\[.*?\}\)", str(refusal.value))[0])
    assert ts.compare(data, "yes", by="g", scale="ratio").estimate == pytest.approx(3)
