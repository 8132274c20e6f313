"""A default prior leaves the answer to the data."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

import tstats as ts

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

textbook = partial(ts.quap, spread="assumed")


def bell(n):
    """n values with mean 0 and SD 1, in the shape of a normal sample."""
    return stats.zscore(stats.norm.ppf((np.arange(n) + 0.5) / n), ddof=1)


def units(k, rows):
    """k units, each with half of its rows in either group."""
    labels = np.tile(["A", "B"], k * rows // 2)
    return pd.DataFrame({"G": labels, "u": pd.Categorical(np.repeat(np.arange(k), rows))})


def test_a_long_tailed_predictor_invents_no_group_effect():
    x = np.r_[np.geomspace(0.1, 10, 30), np.geomspace(1, 300, 30)]
    data = pd.DataFrame(
        {"G": np.repeat(["A", "B"], 30), "x": x, "y": np.round(10 * np.exp(-x / 2))}
    )
    fit = textbook("y ~ G + x", data, family="poisson", rng=1)
    for name, estimate, se in [("G[T.B]", 0.039, 0.218), ("x", -0.538, 0.074)]:  # R's glm
        assert fit.draws[name].mean() == pytest.approx(estimate, abs=0.15 * se)
        assert fit.draws[name].std() == pytest.approx(se, rel=0.05)


@pytest.mark.parametrize(
    ("x", "top", "rate", "estimate", "se"),
    [
        (np.repeat([0, 0.1, 1, 10, 100], 8), 20, 0.7, -0.720, 0.120),
        (np.repeat([0, 0.1, 1, 10, 100, 1000], 8), 20, 0.7, -0.720, 0.120),
        (np.repeat([0, 1, 2, 1000, 2000, 3000], 8), 20, 0.7, -0.693, 0.082),
        (np.r_[np.linspace(0, 5, 59), 200], 10, 0.5, -0.497, 0.053),
        (np.r_[np.linspace(0, 5, 59), 1e6], 10, 0.5, -0.497, 0.053),
        (np.linspace(0, 1000, 500), 10, 0.1, -0.116, 0.016),
    ],
)
def test_far_rows_without_events_leave_a_slope_alone(x, top, rate, estimate, se):
    """The expected values are from R's glm, to which the far rows make no difference."""
    data = pd.DataFrame({"x": x, "y": np.round(top * np.exp(-rate * x))})
    slope = textbook("y ~ x", data, family="poisson", rng=1).draws.x
    assert slope.mean() == pytest.approx(estimate, abs=0.2 * se)
    assert slope.std() == pytest.approx(se, rel=0.06)


def test_a_far_row_does_not_hold_an_uncertain_slope_at_zero():
    """The empty row rules out a rise, and leaves the lower half of the other rows' likelihood."""
    x = np.linspace(0, 5, 59)
    data = pd.DataFrame({"x": [*x, 1e6], "y": [10] * 59 + [0]})
    slope = textbook("y ~ x", data, family="poisson", rng=1).draws.x
    half = stats.halfnorm(scale=(590 * x.var()) ** -0.5)
    assert stats.ks_1samp(-slope, half.cdf).statistic < 0.02


def test_doses_at_which_all_respond_leave_a_slope_alone():
    y = np.arange(10) < np.array([1, 2, 4, 9, 10, 10, 10])[:, None]
    data = pd.DataFrame({"x": np.repeat([0, 0.3, 1, 3, 10, 100, 1000], 10), "y": y.ravel()})
    slope = ts.quap("y ~ x", data, family="bernoulli", rng=1).draws.x
    assert slope.mean() == pytest.approx(1.404, abs=0.1)  # R's glm
    assert slope.std() == pytest.approx(0.442, rel=0.1)


def test_a_group_without_events_keeps_its_prior_beside_a_long_tailed_predictor():
    x = np.repeat([0, 0.1, 1, 10, 100, 1000], 8)
    data = units(24, 2).assign(x=x, y=np.round(20 * np.exp(-0.7 * x)) * np.tile([1, 0], 24))
    fit = textbook("y ~ G + x", data, family="poisson", rng=1)
    assert fit.draws.x.mean() == pytest.approx(-0.720, abs=0.03)
    # None against 196 events: the interval reaches a ratio of 1/196, and does not run away.
    low, high = fit.contrast("G", "B", "A", scale="link").interval
    assert -20 < low < np.log(1 / 196) < high


@pytest.mark.parametrize(
    ("formula", "k", "rows"),
    [("G + u", 126, 2), ("G + u", 6, 2), ("0 + u + G", 20, 4), ("G * u", 10, 6), ("G + u", 50, 6)],
)
def test_yes_or_no_outcomes_in_many_small_units_are_refused(formula, k, rows):
    data = units(k, rows).assign(y=np.arange(k * rows) % 3 == 0)
    with pytest.raises(ValueError, match=f"{k} levels of 'u'.*pair='u'.*unit='u'"):
        ts.quap(f"y ~ {formula}", data, family="bernoulli")


def test_small_units_are_fitted_under_the_users_own_prior():
    """Under flat priors, a coefficient for each pair doubles the log of McNemar's ratio."""
    data = units(12, 2).assign(y=[0, 1] * 9 + [1, 0] * 3)
    priors = {"u": ts.Normal(0, 100), "G": ts.Normal(0, 100)}
    fit = ts.quap("y ~ 0 + u + G", data, family="bernoulli", priors=priors, correct=False)
    assert fit.mode["G[T.B]"] == pytest.approx(2 * np.log(9 / 3), abs=0.01)


@pytest.mark.parametrize(
    ("family", "rows", "simulate"),
    [
        ("bernoulli", 20, lambda rng, eta: rng.binomial(1, special.expit(eta))),
        ("normal", 2, lambda rng, eta: rng.normal(eta)),
        ("poisson", 2, lambda rng, eta: rng.poisson(np.exp(eta))),
        ("beta", 2, lambda rng, eta: rng.beta(20 * special.expit(eta), 20 * special.expit(-eta))),
    ],
)
def test_other_designs_with_units_keep_the_observed_difference(family, rows, simulate):
    rng, data = np.random.default_rng(0), units(20, rows)
    data["y"] = simulate(rng, np.repeat(bell(20), rows) + (data.G == "B"))
    got = ts.quap("y ~ G + u", data, family=family, draws=2000, rng=1).contrast("G", "B", "A")
    assert got.mean == pytest.approx(data.y[1::2].mean() - data.y[::2].mean(), abs=0.25 * got.sd)


@pytest.mark.parametrize(("k", "n"), [(1, 2), (1, 3), (2, 2), (1, 4), (2, 3), (1, 6)])
def test_the_smallest_samples_get_the_t_interval(k, n):
    data = pd.DataFrame({"G": np.repeat(list("AB")[:k], n), "y": np.tile(bell(n), k)})
    row = textbook("y ~ 0 + G", data, draws=200_000, rng=1).summary().iloc[0]
    assert [row.low, row.high] == pytest.approx(
        stats.t.interval(0.97, k * (n - 1), 0, n**-0.5), 0.03
    )


def test_bernoulli_coverage_over_every_possible_outcome():
    counts = np.arange(7)
    rows = np.arange(6) < counts[:, None]
    data = pd.DataFrame({"G": pd.Categorical(list("AAAAAABBBBBB"))})

    def interval(y):
        fit = ts.quap("y ~ G", data.assign(y=y), family="bernoulli", draws=2000, rng=1)
        return fit.contrast("G", "B", "A").interval

    low, high = np.array([[interval(np.r_[a, b]) for a in rows] for b in rows]).T
    chances = np.linspace(0.1, 0.9, 17)
    pmf = stats.binom.pmf(counts, 6, chances[:, None])
    coverage = [
        first @ ((low < q - p) & (q - p < high)) @ second
        for p, first in zip(chances, pmf, strict=True)
        for q, second in zip(chances, pmf, strict=True)
    ]
    assert np.mean(coverage) == pytest.approx(0.97, abs=0.01)
    assert min(coverage) > 0.92  # seven possible counts a group cannot give 97% everywhere


def test_one_design_matrix_and_one_likelihood_give_one_posterior():
    data = units(10, 2).assign(z=np.geomspace(0.1, 1e4, 20), y=np.arange(20) * 7 % 11 > 4)
    own = ts.Family(
        "coin",
        link="logit",
        log_density=lambda y, mu, sigma: y * np.log(mu) + (1 - y) * np.log(1 - mu),
        simulate=lambda rng, mu, sigma: rng.binomial(1, mu),
    )
    want = ts.quap("y ~ np.log(z)", data, family="bernoulli").mode.to_numpy()
    for family in ("bernoulli", own):
        got = ts.quap("y ~ z", data.assign(z=np.log(data.z)), family=family).mode.to_numpy()
        assert got == pytest.approx(want, rel=1e-6)


def test_counts_in_pairs_that_are_mostly_zero_keep_their_ratio():
    """Given each pair's total, the log ratio is that of the two totals, with this error."""
    y = np.zeros((50, 2), int)
    y[:20, 1], y[:8, 0] = np.tile([1, 2, 3, 6], 5), 1
    fit = ts.quap(
        "y ~ G + u", units(50, 2).assign(y=y.ravel()), family="poisson", draws=2000, rng=1
    )
    got, se = fit.contrast("G", "B", "A", scale="link"), np.sqrt(1 / 8 + 1 / 60)
    assert got.median == pytest.approx(np.log(60 / 8), abs=0.25 * se)
    assert se < got.sd < 1.5 * se


def test_the_remedy_for_small_units_finds_the_difference_in_their_shares():
    data = units(50, 6)
    data["y"] = np.random.default_rng(0).random(300) < np.where(data.G == "B", 0.8, 0.3)
    shares = data.pivot_table("y", "u", "G", observed=True)
    got = ts.compare(data, "y", by="G", pair="u", unit="u")
    assert got.estimate == pytest.approx((shares.B - shares.A).mean())
    assert list(got.ci) == pytest.approx(
        stats.ttest_rel(shares.B, shares.A).confidence_interval(), abs=0.03
    )


@pytest.mark.parametrize("chance", [0.5, 0.9])
def test_whether_units_are_refused_does_not_depend_on_the_outcome(chance):
    """Or the fits that got through would be those that had missed the effect."""

    def fit(rows):
        data = units(20, rows)
        data["y"] = np.random.default_rng(0).random(20 * rows) < np.tile([0.5, chance], 10 * rows)
        return data, ts.quap("y ~ G + u", data, family="bernoulli", draws=2000, rng=1)

    with pytest.raises(ValueError, match="too few"):
        fit(10)
    data, result = fit(12)
    got = result.contrast("G", "B", "A")
    assert got.mean == pytest.approx(data.y[1::2].mean() - data.y[::2].mean(), abs=0.5 * got.sd)


def test_the_prior_of_a_log_link_is_the_one_stated():
    data = units(4, 2).assign(y=[1, 4, 0, 2, 3, 9, 1, 1])
    glm = smf.glm("y ~ G + u", data, family=sm.families.Poisson()).fit(tol=1e-12)
    x = glm.model.exog * np.sqrt(glm.mu)[:, None]  # no row stands alone more than another
    hat = x @ np.linalg.pinv(x)
    draws = textbook("y ~ G + u", data, family="poisson").prior(draws=200_000, rng=1).draws
    want = np.linalg.inv(glm.model.exog.T @ hat**2 @ glm.model.exog) * 2.5**2
    assert draws.cov().to_numpy() == pytest.approx(want, abs=0.2)
    assert list(draws.mean()) == pytest.approx([np.log(21 / 8), 0, 0, 0, 0], abs=0.04)


def test_priors_for_every_parameter_need_no_spread_in_the_data():
    priors = {"Intercept": ts.Normal(0, 10), "sigma": ts.Normal(2, 0.01)}
    fit = ts.quap("y ~ 1", pd.DataFrame({"y": [5.0]}), priors=priors, rng=1)
    assert fit.draws.Intercept.mean() == pytest.approx(5 * 100 / 104, abs=0.05)


@pytest.mark.parametrize("trials", [[49], [5, 15, 29], [1, 20, 28], [7, 7, 11], [3, 9, 13, 24, 1]])
def test_a_share_of_one_is_not_lost_to_rounding(trials):
    data = pd.DataFrame({"G": ["A"] + ["B"] * len(trials), "k": [5, *trials], "n": [10, *trials]})
    fit = ts.quap("k ~ G", data, family="binomial", trials="n", spread="assumed", rng=1)
    sd = np.sqrt(2 * np.log(2 * sum(trials) + 1))  # with half a failure added
    assert f"Normal(0.00, {sd:.3g})" in str(fit)
