"""Power and sample size, against integrals and simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from noncentral import area_above
from scipy import stats

import tstats as ts


@given(st.floats(-12, 12), st.integers(2, 5000), st.sampled_from([0.2, 0.05, 1e-4]))
def test_power_is_the_area_beyond_the_critical_values(d, n, alpha):
    df, shift = 2 * n - 2, d * np.sqrt(n / 2)
    two, one = stats.t.isf([alpha / 2, alpha], df)
    both = area_above(two, df, shift) + area_above(two, df, -shift)
    assert ts.power(d, n, alpha=alpha) == pytest.approx(both, abs=1e-6)
    less = ts.power(d, n, alpha=alpha, alternative="less")
    assert less == pytest.approx(area_above(one, df, -shift), abs=1e-6)


@pytest.mark.parametrize(
    ("d", "n", "expected"), [(1, 200, 1), (8, 500, 1), (1e9, 2, 1), (0, 20, 0.05)]
)
def test_power_at_the_extremes(d, n, expected):
    assert ts.power(d, n) == pytest.approx(expected)


@pytest.mark.parametrize("alpha", [0.05, 1e-4, 1e-12])
def test_power_against_next_to_no_effect_is_alpha(alpha):
    assert ts.power(1e-9, 2, design="paired", alpha=alpha) == pytest.approx(alpha, rel=1e-3, abs=0)


def test_power_broadcasts_and_matches_a_simulation():
    x, y = np.random.default_rng(3).normal(size=(2, 20_000, 10))
    simulated = [
        [(ts.pooled(x[:, :n] + d, y[:, :n], axis=1).pvalue < 0.05).mean() for n in (4, 10)]
        for d in (0.5, 1)
    ]
    np.testing.assert_allclose(ts.power([[0.5], [1]], [4, 10]), simulated, atol=0.012)


@given(st.floats(0.001, 6), st.floats(0.1, 0.99), st.sampled_from(["independent", "paired"]))
def test_sample_size_is_the_smallest_that_suffices(d, target, design):
    n = ts.sample_size(-d, power=target, design=design)
    assert ts.power(d, n, design=design) >= target
    assert n == 2 or ts.power(d, n - 1, design=design) < target


def test_power_of_unequal_groups_is_that_of_welchs_test():
    rng = np.random.default_rng(3)
    p = stats.ttest_ind(
        rng.normal(0.5, 1, (20, 20_000)), rng.normal(size=(80, 20_000)), equal_var=False
    ).pvalue
    assert ts.power(0.5, 20, n2=80) == pytest.approx(np.mean(p < 0.05), abs=0.012)
    assert ts.power(0.5, 20, n2=20) == pytest.approx(ts.power(0.5, 20))


@given(st.floats(0.4, 3), st.sampled_from([0.1, 0.5, 1.1, 3]))
def test_sample_size_with_a_ratio_is_the_smallest_that_suffices(d, ratio):
    sizes = np.arange(2, 900)
    sizes = sizes[sizes * ratio > 1]
    enough = ts.power(d, sizes, n2=np.ceil(np.round(sizes * ratio, 9))) >= 0.8
    assert ts.sample_size(d, ratio=ratio) == sizes[enough][0]


@pytest.mark.parametrize(("d", "n2"), [(0.5, 50), (0.5, 10_000), (1.5, 6), (2.1, 4)])
def test_sample_size_beside_a_fixed_group(d, n2):
    sizes = np.arange(2, 500)
    assert ts.sample_size(d, n2=n2) == sizes[ts.power(d, sizes, n2=n2) >= 0.8][0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ts.power(0.5, 1), "at least 2"),
        (lambda: ts.power([0.5, np.nan], 10), "d holds"),
        (lambda: ts.power(0.5, 10, alpha=5), "alpha=0.05"),
        (lambda: ts.power(0.5, 10, design="welch"), "independent"),
        (lambda: ts.sample_size(0), "d is 0"),
        (lambda: ts.sample_size(1e-9), r"10\^12"),
        (lambda: ts.sample_size(0.5, power=80), "power=0.8"),
        (lambda: ts.sample_size(-0.5, alternative="greater"), "other way"),
        (lambda: ts.sample_size(0.5, n2=20), "n2=20, no size"),
        (lambda: ts.sample_size(0.5, n2=80, ratio=2), "either"),
        (lambda: ts.power(0.5, 10, n2=20, design="paired"), "second group"),
    ],
)
def test_refusal_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
