"""The draws against posteriors from R, from formulas, from grids and from a Gibbs sampler."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import tstats as ts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

REFERENCE = json.loads((Path(__file__).parents[2] / "reference/reference.json").read_text("utf-8"))
FLAT = {"G": ts.Uniform(-1e4, 1e4), "sigma": ts.LogUniform(1e-6, 1e6)}
textbook = partial(ts.quap, spread="assumed")
TAILS = [0.015, 0.985]


def groups(*samples):
    return pd.DataFrame(
        [(chr(65 + i), y) for i, sample in enumerate(samples) for y in sample], columns=["G", "y"]
    )


def assert_follows(draws, cdf, slack=0.015):
    """The whole distribution agrees, and each 1.5% tail is within 0.5% of its size."""
    assert stats.ks_1samp(draws, cdf, method="asymp").statistic < slack
    assert cdf(np.quantile(draws, TAILS)) == pytest.approx(TAILS, abs=0.005)


def grid_cdf(values, log_density):
    """The distribution of a quantity that is known at each point of an even grid."""
    values, log_density = (part.ravel() for part in np.broadcast_arrays(values, log_density))
    distinct, place = np.unique(values, return_inverse=True)
    mass = np.bincount(place, special.softmax(log_density))
    return lambda x: np.interp(x, distinct, mass.cumsum() - mass / 2)


@pytest.mark.parametrize("scale", ["response", "link"])
@pytest.mark.parametrize(
    "case", [case for case in REFERENCE if case["call"] == "quap"], ids=lambda case: case["name"]
)
def test_contrast_matches_r(case, scale):
    priors = {term: getattr(ts, spec[0])(*spec[1:]) for term, spec in case["priors"].items()}
    data = groups(case["A"], case["B"])
    fit = textbook("y ~ 0 + G", data, family=case["family"], priors=priors, rng=1)
    got, want = fit.contrast("G", "B", "A", scale=scale), case[scale]
    assert got.mean == pytest.approx(want["mean"], abs=0.02 * want["sd"])
    assert got.sd == pytest.approx(want["sd"], rel=0.04)
    assert list(got.interval) == pytest.approx(want["interval"], abs=0.12 * want["sd"])
    assert got.p_positive == pytest.approx(want["p_positive"], abs=0.004)


@pytest.mark.parametrize("priors", [FLAT, None], ids=["flat", "default"])
@pytest.mark.parametrize(("k", "n"), [(2, 3), (2, 6), (2, 500), (30, 5)])
def test_a_normal_contrast_is_students_t(k, n, priors):
    y = np.random.default_rng(0).normal(np.arange(k)[:, None], 2, (k, n))
    fit = textbook("y ~ 0 + G", groups(*y), priors=priors, rng=1)
    df, variance = k * (n - 1), y.var(axis=1, ddof=1).mean()
    t = stats.t(df, y[1].mean() - y[0].mean(), np.sqrt(2 * variance / n))
    assert_follows(fit.contrast("G", "B", "A").draws, t.cdf)
    assert_follows(fit.draws["sigma"] ** 2, stats.invgamma(df / 2, 0, df * variance / 2).cdf, 0.02)


@pytest.mark.parametrize("k", [2, 30])
def test_with_sigma_by_each_mean_has_its_own_t(k):
    y = np.random.default_rng(0).normal(0, np.geomspace(0.01, 10, k)[:, None], (k, 5))
    fit = textbook("y ~ G", groups(*y), sigma_by="G", rng=1)
    means = fit.predict()[:, ::5]
    for i in (0, 1, k - 1):
        assert_follows(means[:, i], stats.t(4, y[i].mean(), stats.sem(y[i])).cdf)


def test_sigma_by_with_a_shared_slope_matches_a_gibbs_sampler():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(12, 6))
    y = rng.normal(x, np.linspace(1, 3, 12)[:, None])
    priors = FLAT | {"x": ts.Uniform(-100, 100)}
    data = groups(*y).assign(x=x.ravel())
    fit = textbook("y ~ 0 + G + x", data, sigma_by="G", priors=priors, rng=1)

    x, y = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    xx, xy, yy = (x * x).sum(axis=1), (x * y).sum(axis=1), (y * y).sum(axis=1)
    slope = np.ones((40_000, 1))
    for _ in range(25):
        weight = rng.chisquare(5, (len(slope), 12)) / (yy - 2 * slope * xy + slope**2 * xx)
        slope = rng.normal(weight @ xy / (weight @ xx), (weight @ xx) ** -0.5)[:, None]
    assert_follows(fit.draws["x"], grid_cdf(slope, 0.0), 0.02)


def test_poisson_rates_are_gamma_under_a_flat_prior():
    rng = np.random.default_rng(0)
    data = groups(*(1 + rng.poisson(0.3, (30, 2)))).assign(t=rng.uniform(0.1, 9, 60))
    priors = {"G": ts.Uniform(-50, 50)}
    fit = textbook("y ~ 0 + G", data, family="poisson", exposure="t", priors=priors, rng=1)
    for label, rows in data.groupby("G"):
        rate = stats.gamma(rows.y.sum(), 0, 1 / rows.t.sum())
        assert_follows(np.exp(fit.draws[f"G[{label}]"]), rate.cdf)


def test_thirty_bernoulli_groups_match_a_grid_for_each():
    y = np.arange(5) < np.arange(30)[:, None] % 6
    fit = textbook("y ~ G", groups(*y), family="bernoulli", rng=1)
    eta = np.linspace(-15, 15, 2001)
    for successes, draws in enumerate(fit.predict(scale="link")[:, :30:5].T):
        log_density = stats.binom.logpmf(successes, 5, special.expit(eta))
        assert_follows(draws, grid_cdf(eta, log_density + stats.norm.logpdf(eta, 0, 2.5)))


@pytest.mark.parametrize("k", [2, 30])
def test_beta_groups_match_a_grid(k):
    y = np.random.default_rng(0).beta(1 + np.arange(k)[:, None] % 4, 2, (k, 5))
    priors = {"G": ts.Normal(0, 2), "sigma": ts.Exponential(1)}
    fit = textbook("y ~ 0 + G", groups(*y), family="beta", priors=priors, rng=1)
    eta, sigma = np.linspace(-5, 5, 151)[:, None], np.geomspace(0.01, 5, 200)
    a, b = special.expit(eta) / sigma, special.expit(-eta) / sigma
    each = [stats.beta.logpdf(row[:, None, None], a, b).sum(axis=0) - eta**2 / 8 for row in y]
    others = sum(special.logsumexp(group, axis=0) for group in each[1:])
    log_density = each[0] + others - sigma + np.log(sigma)
    assert_follows(fit.draws["G[A]"], grid_cdf(eta, log_density), 0.02)
    assert_follows(fit.draws["sigma"], grid_cdf(sigma, log_density), 0.02)


@pytest.mark.parametrize("sd", [2.5, 30])
def test_separation_by_a_numeric_predictor_matches_a_grid(sd):
    x = np.linspace(-1, 3, 12)
    priors = {"Intercept": ts.Normal(0, sd), "x": ts.Normal(0, sd)}
    data = pd.DataFrame({"x": x, "y": x > 1.4})
    fit = textbook("y ~ x", data, family="bernoulli", priors=priors, rng=1)
    slope = np.linspace(-5 * sd, 5 * sd, 501)
    intercept = slope[:, None]
    log_density = -(slope**2 + intercept**2) / (2 * sd**2)
    for value in x:
        log_density += special.log_expit(np.sign(value - 1.4) * (intercept + slope * value))
    assert_follows(fit.draws["x"], grid_cdf(slope, log_density), 0.02)


@pytest.mark.parametrize("sd", [10, 50, 76, 200])
def test_a_prior_far_from_the_data_matches_a_grid(sd):
    """Sigma is near 10 if the prior gives way, near 1000 if the data do, and both at 76."""
    y = 1000 + 10 * stats.norm.ppf((np.arange(20) + 0.5) / 20)
    priors = {"Intercept": ts.Normal(0, sd), "sigma": ts.LogUniform(0.01, 1e5)}
    fit = textbook("y ~ 1", pd.DataFrame({"y": y}), priors=priors, rng=1)
    sigma = np.geomspace(1, 1e4, 2000)
    log_density = -19 * np.log(sigma) - 20 * y.var() / (2 * sigma**2)
    log_density += stats.norm.logpdf(y.mean(), 0, np.sqrt(sd**2 + sigma**2 / 20))
    assert_follows(fit.draws["sigma"], grid_cdf(sigma, log_density), 0.02)


def test_draws_keep_to_a_bound_that_the_plain_gaussian_ignores():
    data = ts.datasets.load("two_normals")
    priors = {"Intercept": ts.Uniform(0, 5), "G": ts.Uniform(-5, 5), "sigma": ts.Exponential(0.1)}
    fit = textbook("O ~ G", data, priors=priors, rng=1)
    plain = textbook("O ~ G", data, priors=priors, correct=False, rng=1)
    assert fit.draws["Intercept"].min() >= 0
    assert fit.ess > 2000
    assert plain.ess is None
    assert plain.draws.cov().to_numpy() == pytest.approx(plain.cov.to_numpy(), abs=1e-3)
    gaussian = stats.norm(plain.mode["Intercept"], plain.cov.iloc[0, 0] ** 0.5)
    assert_follows(plain.draws["Intercept"], gaussian.cdf)


def test_a_new_family_gets_its_exact_posterior():
    waiting = ts.Family(
        "exponential",
        link="log",
        log_density=lambda y, mu, sigma: -np.log(mu) - y / mu,
        simulate=lambda rng, mu, sigma: rng.exponential(mu),
        allows=lambda y: y > 0,
        outcomes="positive numbers",
    )
    data = groups([1, 1, 4, 2.5], [9, 3, 30])
    fit = textbook("y ~ 0 + G", data, family=waiting, priors={"G": ts.Uniform(-50, 50)}, rng=1)
    ratio = np.exp(fit.contrast("G", "B", "A", scale="link").draws)
    assert_follows(ratio, stats.f(8, 6, 0, 14 / 2.125).cdf)
    assert_follows(fit.simulate(draws=10_000, rng=1)[:, 0], stats.lomax(4, 0, 8.5).cdf, 0.02)
    assert "y ~ exponential(mu)" in str(fit)
    with pytest.raises(ValueError, match="holds 0.*positive numbers"):
        textbook("y ~ G", data.assign(y=data.y - 1), family=waiting)
    summed = vars(waiting) | {"log_density": lambda *args: waiting.log_density(*args).sum()}
    with pytest.raises(ValueError, match="not their sum"):
        textbook("y ~ G", data, family=ts.Family(**summed))


@pytest.mark.parametrize(("n_a", "n_b"), [(3, 3), (4, 30)])
def test_measured_sigmas_match_a_grid_under_the_stated_prior(n_a, n_b):
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 4, n_a), rng.normal(0, 1, n_b)
    fit = ts.quap("y ~ G", groups(a, b), rng=1)
    first = np.linspace(-3, 7, 150)[:, None]
    second = first.T
    variance = max(min(n_a, n_b) - 1, 2 * abs(np.log(a.std(ddof=1) / b.std(ddof=1))))
    log_density = -((first - second) ** 2) / (2 * variance)
    for y, log_sigma in [(a, first), (b, second)]:
        log_density = log_density - (len(y) - 1) * (
            log_sigma + y.var(ddof=1) / np.exp(2 * log_sigma) / 2
        )
    se = np.sqrt(np.exp(2 * first) / n_a + np.exp(2 * second) / n_b).ravel()
    x = np.quantile(fit.contrast("G", "B", "A").draws, chances := [0.015, 0.2, 0.5, 0.985])
    cdf = special.ndtr((x[:, None] - b.mean() + a.mean()) / se) @ special.softmax(
        log_density.ravel()
    )
    assert cdf == pytest.approx(chances, abs=0.007)


def test_a_dispersion_gets_the_posterior_of_a_normal_variance_above_one():
    y = np.random.default_rng(0).negative_binomial(400, 0.5, 8)
    fit = ts.quap("y ~ 1", groups(y), family="poisson", draws=100_000, rng=1)  # a tenth differ
    measured, phi = y.var(ddof=1) / y.mean(), 1 + np.geomspace(1e-5, 500, 3000)
    df = 1 / (1 / 7 + 1.5 * max(measured - 1, 0) / y.mean() / 7)
    log_density = -df / 2 * (np.log(phi) + measured / phi)
    log_density -= np.log((phi - 1) / max(measured, 1)) ** 2 / (2 * 2.5**2)
    assert_follows(fit.draws["dispersion"], grid_cdf(phi, log_density))


def test_given_its_dispersion_a_rate_is_gamma():
    y = [0, 0, 7, 1, 0, 12, 0, 3, 2, 0, 0, 9]
    priors = {"Intercept": ts.Uniform(-50, 50), "dispersion": ts.Uniform(1, 30)}
    draws = ts.quap("y ~ 1", groups(y), family="poisson", priors=priors, rng=1).draws
    rate = stats.gamma(sum(y) / draws.dispersion, 0, draws.dispersion / len(y))
    assert_follows(rate.cdf(np.exp(draws.Intercept)), stats.uniform.cdf)


def test_under_a_narrow_uniform_prior_a_mean_is_uniform():
    data = groups([-1, 0, 1], [3, 4, 5])
    fit = textbook("y ~ G", data, priors={"G": ts.Uniform(3.999, 4.001)}, rng=1)
    assert_follows(fit.draws["G[T.B]"], stats.uniform(3.999, 0.002).cdf, 0.02)


def test_six_separating_predictors_match_rejection_sampling():
    """The slices miss this posterior, so the proposal has to adapt."""
    rng, names = np.random.default_rng(1), list("abcdef")
    x = rng.normal(size=(16, 6))
    data = pd.DataFrame(x, columns=names).assign(y=x.sum(axis=1) > 0)
    priors = dict.fromkeys(names, ts.Normal(0, 30))
    fit = textbook("y ~ 0 + " + " + ".join(names), data, priors=priors, rng=1)
    slopes = rng.normal(0, 30, (300_000, 6))
    chance = special.expit(slopes @ x.T * np.where(data.y, 1, -1)).prod(axis=1)
    kept = slopes[rng.random(len(chance)) < chance]
    assert list(fit.draws.mean()) == pytest.approx(kept.mean(axis=0), abs=0.15 * kept.std())
    assert list(fit.draws.std()) == pytest.approx(kept.std(axis=0), rel=0.1)


@pytest.mark.parametrize("rows", [300, 1000, 3000, 10_000, 30_000])
def test_posteriors_stay_exact_as_the_plain_gaussian_takes_over(rows):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"G": np.repeat(["A", "B"], rows), "y": rng.poisson(1, 2 * rows)})
    a = data.y[:rows]
    counts, normal = (
        textbook("y ~ 0 + G", data, family="poisson", rng=1),
        ts.quap("y ~ G", data, rng=1),
    )
    for draws, exact in [
        (np.exp(counts.draws["G[A]"]), stats.gamma(a.sum(), scale=1 / rows)),
        (normal.draws["Intercept"], stats.t(rows - 1, a.mean(), a.sem())),
        (normal.draws["sigma[A]"] ** -2, stats.chi2(rows - 1, scale=1 / (rows - 1) / a.var())),
    ]:
        assert draws.mean() == pytest.approx(exact.mean(), abs=0.02 * exact.std())
        assert list(draws.quantile(TAILS)) == pytest.approx(
            exact.ppf(TAILS), abs=0.06 * exact.std()
        )
    assert normal.ess == 10_000 or rows < 10_000  # so many rows need no weights


def test_a_very_few_draws_still_follow_the_posterior():
    data = groups([1.0, 2, 4], [3, 5, 9])
    fits = (textbook("y ~ G", data, draws=2, rng=seed) for seed in range(150))
    sigmas = np.concatenate([fit.draws["sigma"] for fit in fits])
    squares = 2 * data.groupby("G").y.var().sum()
    assert stats.ks_1samp(squares / sigmas**2, stats.chi2(4).cdf).pvalue > 0.001
    assert len(ts.quap("y ~ G", data, family="poisson", draws=2, rng=1).draws) == 2


def test_a_wide_logistic_regression_is_not_refused():
    """Its first weights are very uneven. Negating the outcome must negate the coefficients."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(300, 120))).add_prefix("x")
    formula, yes = (
        "y ~ " + " + ".join(data),
        rng.logistic(size=300) < data.iloc[:, :6].sum(axis=1) / 2,
    )
    one, other = (ts.quap(formula, data.assign(y=y), draws=2000, rng=1) for y in (yes, ~yes))
    errors = (one.draws.mean() + other.draws.mean()) / one.draws.std()
    assert errors.abs().max() < 0.25


def test_bounds_on_many_slopes_of_a_quasi_posterior_give_the_draws_that_keep_to_them():
    rng, names = np.random.default_rng(0), list("abcdefgh")
    data = pd.DataFrame(rng.normal(size=(600, 8)) + rng.normal(size=(600, 1)), columns=names)
    data["y"] = rng.poisson(rng.gamma(2, 2, 600))
    fit = partial(ts.quap, "y ~ " + " + ".join(names), data, family="poisson", rng=1)
    free = fit(priors=dict.fromkeys(names, ts.Uniform(-9, 9)), draws=100_000).draws[names]
    lows = free.mean() - free.std() / 2
    want = free[(free > lows).all(axis=1)]
    got = fit(priors={name: ts.Uniform(low, 9) for name, low in lows.items()}).draws[names]
    assert list(got.mean()) == pytest.approx(want.mean(), abs=0.2 * want.std().max())
