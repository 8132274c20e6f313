"""Each family's sums, its new outcomes, and families that a user writes."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tstats as ts

textbook = partial(ts.quap, spread="assumed")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


DENSITIES = {
    "normal": ("identity", lambda mu, s: stats.norm(mu, s)),
    "bernoulli": ("logit", lambda mu, s: stats.bernoulli(mu)),
    "beta": ("logit", lambda mu, s: stats.beta(mu / s, (1 - mu) / s)),
    "poisson": ("log", lambda mu, s: stats.poisson(mu)),
}


@pytest.mark.parametrize("family", DENSITIES)
def test_sufficient_statistics_agree_with_scipys_density_row_by_row(family):
    (link, law), rng = DENSITIES[family], np.random.default_rng(0)
    has_sigma = family in ("normal", "beta")
    data = pd.DataFrame({"G": np.repeat(["A", "B"], 20)})
    data["y"] = law(np.repeat([0.4, 0.6], 20), 0.2).rvs(random_state=rng)
    data["t"] = rng.choice([1, 2], 40)
    options = {
        "priors": {"sigma": ts.Exponential(1)} if has_sigma else None,
        "exposure": "t" if family == "poisson" else None,
        "rng": 1,
    }
    copy = ts.Family(
        family,
        link=link,
        has_sigma=has_sigma,
        log_density=lambda y, mu, s: law(mu, s).logpdf(y) if has_sigma else law(mu, s).logpmf(y),
        simulate=lambda rng, mu, s: law(mu, s).rvs(random_state=rng),
    )
    first, second = (textbook("y ~ G", data, family=f, **options) for f in (family, copy))
    pd.testing.assert_frame_equal(first.draws, second.draws, atol=1e-6)


def test_k_of_n_is_its_trials_one_by_one(trial):
    totals = trial.groupby(["G", "t"]).y.agg(k="sum", n="size").reset_index()
    rows = textbook("y ~ G + t", trial, family="bernoulli", rng=1)
    summed = textbook("k ~ G + t", totals, family="binomial", trials="n", rng=1)
    assert summed.contrast("G", "B", "A").draws == pytest.approx(
        rows.contrast("G", "B", "A").draws, abs=1e-6
    )
    assert summed.predict() == pytest.approx(rows.predict(totals) * totals.n.to_numpy(), 1e-5)
    with pytest.raises(ValueError, match="counts the failures too"):
        ts.quap("n ~ G", totals.assign(k=totals.k + 1), family="binomial", trials="k")


@pytest.mark.parametrize("family", ["poisson", "binomial", "beta"])
def test_new_outcomes_have_each_groups_mean_and_variance(family):
    rng, kappa = np.random.default_rng(0), np.repeat([4, 30], 400)
    share = rng.beta(0.3 * kappa, 0.7 * kappa)
    y = {"poisson": rng.poisson(40 * share), "binomial": rng.binomial(40, share), "beta": share}
    data = pd.DataFrame({"G": np.repeat(["A", "B"], 400), "y": y[family], "n": 40})
    fit = ts.quap("y ~ G", data, family=family, trials="n" if family == "binomial" else None, rng=1)
    new, old = fit.simulate(data.iloc[[0, -1]], draws=10_000, rng=1), y[family].reshape(2, 400).T
    assert new.mean(axis=0) == pytest.approx(old.mean(axis=0), rel=0.03)
    assert new.var(axis=0) == pytest.approx(old.var(axis=0), rel=0.08)


def test_a_negative_binomial_copes_with_counts_that_are_all_but_poisson():
    family = ts.Family(
        "NB",
        link="log",
        has_sigma=True,
        log_density=lambda y, mu, s: stats.nbinom.logpmf(y, 1 / s, 1 / (1 + s * mu)),
        simulate=lambda rng, mu, s: rng.poisson(rng.gamma(1 / s, mu * s)),
    )
    sprays = ts.datasets.load("insect_sprays")
    fit, means = (
        ts.quap("count ~ spray", sprays, family=family, rng=1),
        sprays.groupby("spray")["count"].mean(),
    )
    assert list(fit.draws)[-1] == "sigma"
    assert fit.contrast("spray", "F", "C").mean == pytest.approx(means.F - means.C, rel=0.02)


def test_students_t_sets_an_outlier_aside():
    family = ts.Family(
        "t",
        link="identity",
        has_sigma=True,
        log_density=lambda y, mu, sigma: stats.t.logpdf(y, 3, mu, sigma),
        simulate=lambda rng, mu, sigma: mu + sigma * rng.standard_t(3, mu.shape),
    )
    y = np.append(np.random.default_rng(0).normal(5, 1, 40), 1e4)
    fit = ts.quap("y ~ 1", pd.DataFrame({"y": y}), family=family, rng=1)
    _, centre, scale = stats.t.fit(y, f0=3, loc=5, scale=1)
    assert list(fit.mode) == pytest.approx([centre, scale], rel=0.03)
