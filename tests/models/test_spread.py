"""Which rows share a spread, and what is measured for them."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

import tstats as ts

pytestmark = pytest.mark.filterwarnings("error")


def table(rows, sites=1, seed=0):
    """Each site has so many rows of group A, of B, and so on."""
    labels = np.tile(np.repeat(list("ABC")[: len(rows)], rows), sites)
    rng, site = np.random.default_rng(seed), np.repeat(np.arange(sites), sum(rows))
    data = pd.DataFrame({"G": labels, "s": site, "x": rng.normal(size=len(site)), "n": 20})
    return data.assign(y=rng.binomial(20, 0.4, len(site)), b=1 * (labels == "B"))


def fit(formula, data, **options):
    return ts.quap(formula, data, draws=2000, rng=1, **options)


@pytest.mark.parametrize(
    ("formula", "data", "options", "names"),
    [
        ("y ~ G + x", table([5, 5]), {}, ["sigma[A]", "sigma[B]"]),
        ("y ~ b", table([5, 5]), {}, ["sigma[0]", "sigma[1]"]),
        ("y ~ I(x > 0)", table([9, 9]), {}, ["sigma[False]", "sigma[True]"]),
        (
            "y ~ G + I(x > 0) + x",
            table([20, 20]),
            {},
            [f"sigma[{g}, {b}]" for g in "AB" for b in (False, True)],
        ),
        ("y ~ x", table([5, 5]), {}, ["sigma"]),
        ("y ~ G", table([5, 5]), {"spread": "assumed"}, ["sigma"]),
        ("y ~ G + C(s)", table([5, 5], 2), {}, [f"sigma[{g}, {s}]" for g in "AB" for s in "01"]),
        ("y ~ G", table([5, 5], 2), {"sigma_by": "s"}, ["sigma[0]", "sigma[1]"]),
        ("y ~ G + C(s)", table([1, 1], 10), {}, ["sigma"]),
        ("y ~ G + C(s)", table([2, 3], 20), {}, ["sigma[A]", "sigma[B]"]),
        ("y ~ G + C(s)", table([1, 1, 1], 10), {}, ["sigma[A]", "sigma[B]", "sigma[C]"]),
        ("y ~ G", table([5, 5]), {"family": "poisson"}, ["dispersion[A]", "dispersion[B]"]),
        ("y ~ G + C(s)", table([1, 1], 4), {"family": "binomial", "trials": "n"}, ["dispersion"]),
        ("y ~ G", table([1, 1]), {"family": "binomial", "trials": "n"}, []),
        ("I(y > 8) ~ G", table([5, 5]), {"family": "bernoulli"}, []),
    ],
)
def test_the_groups_follow_the_design(formula, data, options, names):
    assert list(fit(formula, data, **options).draws.filter(regex="sigma|dispersion")) == names


def test_pairs_get_the_paired_t_interval():
    data = table([1, 1], 10)
    want = stats.ttest_rel(data.y[1::2], data.y[::2]).confidence_interval(0.97)
    got = fit("y ~ G + C(s)", data).contrast("G", "B", "A")
    assert list(got.interval) == pytest.approx(want, abs=0.15 * got.sd)


@pytest.mark.parametrize("family", ["normal", "poisson", "binomial", "beta"])
def test_in_large_groups_every_family_agrees_with_welch(family):
    """The shares are far from beta-shaped, and the counts from Poisson or binomial."""
    rng, data = np.random.default_rng(0), table([300, 900])
    data["y"] = np.r_[rng.choice([1, 19], 300), rng.integers(6, 15, 900)] / (
        20 if family == "beta" else 1
    )
    want = stats.ttest_ind(data.y[300:], data.y[:300], equal_var=False).confidence_interval(0.97)
    got = fit("y ~ G", data, family=family, trials="n" if family == "binomial" else None).contrast(
        "G", "B", "A"
    )
    unit = 20 if family == "binomial" else 1
    assert list(got.interval) == pytest.approx(np.array(want) / unit, abs=0.15 * got.sd)


def test_a_dispersion_is_never_below_one():
    draws = fit("y ~ G", table([500, 3]).assign(y=7), family="poisson").draws.filter(like="disp")
    assert draws.min().min() >= 1
    assert draws["dispersion[A]"].median() < 1.01


@pytest.mark.parametrize("family", ["normal", "beta"])
@pytest.mark.parametrize("n", [1, 3, 300])
def test_a_tiny_or_constant_group_gets_a_sensible_interval(n, family):
    others = np.tile([0.2, 0.3, 0.4, 0.5], 3)
    data = table([12, n]).assign(y=np.r_[others, [0.6] * n])
    low, high = fit("y ~ G", data, family=family).contrast("G", "B", "A").interval
    known = 0.6 - np.array(stats.t.interval(0.97, 11, 0.35, stats.sem(others)))
    assert -0.9 < low < known[1] + 0.01
    assert known[0] - 0.01 < high < 1.4


@pytest.mark.parametrize("family", ["normal", "poisson", "binomial", "beta"])
@pytest.mark.parametrize("formula", ["y ~ G + C(s)", "y ~ G + C(s) + x"])
@pytest.mark.parametrize("rows", [[150, 450], [3000, 1000]])
def test_the_spreads_set_the_interval_but_do_not_move_the_estimate(family, formula, rows):
    """B gains only at the noisy site, which weights would all but ignore."""
    data, rng = table(rows, 2), np.random.default_rng(1)
    mean, kappa = 0.3 + 0.2 * data.b * data.s, np.where(data.s, 3, 20)
    data["share"] = (1 + rng.binomial(18, rng.beta(mean * kappa, (1 - mean) * kappa))) / 20
    data["y"] = data.share if family == "beta" else (20 * data.share).round()
    kind = {"normal": sm.families.Gaussian, "poisson": sm.families.Poisson}
    outcome = formula if family in kind else formula.replace("y", "share")
    want = smf.glm(outcome, data, family=kind.get(family, sm.families.Binomial)())
    want = want.fit(cov_type="HC0")
    got = fit(formula, data, family=family, trials="n" if family == "binomial" else None).summary()
    for name, se in want.bse.items():
        assert got["mean"][name] == pytest.approx(want.params[name], abs=0.1 * se)
        assert got["sd"][name] == pytest.approx(se, rel=0.1)


def test_a_prior_on_a_shared_coefficient_is_weighed_against_the_robust_error():
    data = table([200, 200], 2).assign(y=lambda d: d.x * (1 + 4 * d.s) + 2 * d.b * d.s)
    ols = smf.ols("y ~ G + C(s)", data).fit(cov_type="HC2")
    estimate, se = ols.params["G[T.B]"], ols.bse["G[T.B]"]
    got = fit("y ~ G + C(s)", data, priors={"G": ts.Normal(estimate - se, se)}).draws["G[T.B]"]
    assert [got.mean(), got.std()] == pytest.approx([estimate - se / 2, se / 2**0.5], abs=0.05 * se)


def test_of_cells_too_small_to_cross_the_first_column_is_kept():
    rng, arm = np.random.default_rng(0), np.arange(36) // 6
    data = pd.DataFrame({"G": arm, "sex": ["f", "m"] * 18, "y": rng.normal(0, 1 + 9 * (arm < 2))})
    assert "a sigma for each G, with robust errors" in str(fit("y ~ C(G) + sex", data))


def test_a_group_of_zeros_beside_large_clumps_gets_an_interval_like_welchs():
    rng = np.random.default_rng(0)
    y = np.r_[np.zeros(30), rng.poisson(rng.gamma(1, 200, 30))]
    want = stats.ttest_1samp(y[30:], 0).confidence_interval(0.97)
    got = fit("y ~ G", table([30, 30]).assign(y=y), family="poisson").contrast("G", "B", "A")
    assert list(got.interval) == pytest.approx(want, abs=0.25 * (want.high - want.low))


def test_a_group_may_have_no_coefficient():
    data = table([20, 20])
    assert fit("y ~ 0 + b", data).mode["b"] == pytest.approx(data.y[20:].mean())


def test_a_missing_predictor_in_new_data_is_not_taken_for_false():
    with pytest.raises(ValueError, match="x is missing"):
        fit("y ~ I(x > 0)", table([20, 20])).predict(pd.DataFrame({"x": [1, np.nan]}))


def test_few_draws_are_no_noisier_than_independent_ones():
    data = table([30, 30])
    gaps = [ts.quap("y ~ G", data, draws=500, rng=i).contrast("G", "B", "A") for i in range(30)]
    assert np.std([gap.mean for gap in gaps]) < 1.5 * gaps[0].sd / 500**0.5


def test_the_advice_for_nested_units_gives_the_test_by_litter():
    pups = ts.datasets.load("rat_pups").query("dose != 'low'")
    with pytest.raises(ValueError, match="by='dose', unit='litter'"):
        ts.quap("weight_g ~ dose + C(litter)", pups)
    with pytest.raises(ValueError, match="do not just drop litter"):
        ts.quap("weight_g ~ mg + C(litter)", pups.assign(mg=pups.litter.astype(int) % 3))
    assert ts.compare(pups, "weight_g", by="dose", unit="litter").pvalue == pytest.approx(
        0.2544, 1e-3
    )


def test_groups_made_in_a_formula_are_those_of_a_ready_column():
    data = table([20, 20]).assign(high=lambda d: d.x > 0)
    made, ready = fit("y ~ I(x > 0)", data), fit("y ~ high", data)
    assert list(made.mode) == pytest.approx(list(ready.mode), rel=1e-4)
    new = made.simulate(data.assign(x=[-1, 1] * 20), rng=1)
    assert new.std(axis=0)[:2] == pytest.approx(data.groupby("high").y.std().to_numpy(), rel=0.2)


def test_sparse_clumped_pairs_keep_the_dispersion_that_their_residuals_show():
    y = np.zeros((30, 2), int)
    y[:4, 0], y[4:14, 1] = 6, 6
    data = pd.DataFrame(
        {"G": np.tile(["A", "B"], 30), "s": np.repeat(range(30), 2), "y": y.ravel()}
    )
    got = fit("y ~ G + C(s)", data, family="poisson").contrast("G", "B", "A", scale="link")
    assert got.sd > np.sqrt(1 / 4 + 1 / 10)  # fourteen clumps, and not 84 events


def test_a_sigma_is_not_charged_twice_for_the_coefficients_that_it_shares():
    data = table([2, 2], 12).assign(y=lambda d: d.x)
    want = smf.ols("y ~ G + C(s)", data).fit().bse["G[T.B]"]
    assert fit("y ~ G + C(s)", data).draws["G[T.B]"].std() == pytest.approx(want, rel=0.15)


def test_a_site_without_events_keeps_the_rate_that_its_zeros_allow():
    """Forty rows of zeros, with dispersions of 1 and 20, rule out little below one event in all."""
    rng, data = np.random.default_rng(0), table([20, 20], 3)
    counts = np.where(data.b, rng.poisson(rng.gamma(0.5, 20, 120)), rng.poisson(10, 120))
    got = fit("y ~ G + C(s)", data.assign(y=counts * (data.s < 2)), family="poisson", sigma_by="G")
    assert 0.01 < 40 * np.median(got.predict(data[-1:])) < 3


@pytest.mark.parametrize("formula", ["y ~ G", "y ~ G + x"])
@pytest.mark.parametrize("unit", [1e-8, 1e-12, 1e-20])
def test_tiny_shares_get_the_ratio_that_larger_ones_do(unit, formula):
    rng, data = np.random.default_rng(0), table([30, 30])
    y = rng.gamma(4, np.exp(data.b + data.x / 2))
    want, got = (
        fit(formula, data.assign(y=y * each), family="beta").contrast("G", "B", "A", scale="link")
        for each in (1e-4, unit)
    )
    assert list(got.interval) == pytest.approx(list(want.interval), abs=0.3 * want.sd)


@pytest.mark.parametrize("spread", ["measured", "assumed"])
@pytest.mark.parametrize("y", [[0.85, 0.03, 0.84, 0.007], [0.001] * 4, [0.999999] * 4])
def test_shares_that_are_fitted_exactly_are_refused_for_that_reason(y, spread):
    with pytest.raises(ValueError, match="can fit y exactly"):
        fit("y ~ G * x", table([2, 2]).assign(y=y), family="beta", spread=spread)


@pytest.mark.parametrize("formula", ["y ~ G + C(s)", "y ~ C(s) + G"])
def test_a_small_noisy_group_is_not_scattered_over_the_sites(formula):
    data = table([4, 120]).assign(s=np.arange(124) % 4, y=lambda d: d.x / 100)
    data.loc[:3, "y"] = [-30.0, -10, 10, 30]
    result = fit(formula, data)
    want = stats.ttest_ind(data.y[4:], data.y[:4], equal_var=False).confidence_interval(0.97)
    assert "a sigma for each G," in str(result)
    assert list(result.contrast("G", "B", "A").interval) == pytest.approx(want, rel=0.2)


@pytest.mark.parametrize(("origin", "sign"), [(0, 1), (1, -1)])
def test_shares_next_to_a_bound_get_the_estimates_of_a_log_link(origin, sign):
    data = table([300, 300]).assign(y=np.random.default_rng(1).lognormal(0, 1.5, 600))
    want = smf.glm("y ~ G + x", data, family=sm.families.Poisson()).fit(cov_type="HC0")
    got = fit("y ~ G + x", data.assign(y=origin + sign * data.y / 1e11), family="beta").mode * sign
    for name in ["G[T.B]", "x"]:
        assert got[name] == pytest.approx(want.params[name], abs=0.1 * want.bse[name])


@pytest.mark.parametrize("formula", ["y ~ G + site", "y ~ site + G"])
def test_a_stray_row_at_a_third_site_leaves_the_robust_error_as_it_was(formula):
    sizes, rng = [200, 40, 40, 200, 1], np.random.default_rng(0)
    data = pd.DataFrame(
        {"G": np.repeat(list("ABABA"), sizes), "site": np.repeat(list("pprrs"), sizes)}
    )
    data["y"] = rng.normal(0, np.repeat([1, 3, 3, 1, 1], sizes))
    want = smf.ols(formula, data[:-1]).fit(cov_type="HC2").bse["G[T.B]"]
    assert fit(formula, data).draws["G[T.B]"].std() == pytest.approx(want, rel=0.06)


def test_a_tiny_cell_of_an_interaction_keeps_its_own_spread():
    data = table([30, 30]).assign(s=[0] * 15 + [1] * 15 + [0] * 28 + [1] * 2)
    assert "a sigma for each G and s" in str(fit("y ~ G * C(s)", data))
