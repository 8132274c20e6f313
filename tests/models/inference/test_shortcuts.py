"""A few weighted rows give the posterior and the contrast that all the rows give."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

import tstats as ts


@pytest.mark.parametrize("formula", ["y ~ G + x", "y ~ G * x + z"])
@pytest.mark.parametrize("family", ["normal", "poisson", "bernoulli", "beta"])
def test_draws_are_those_from_every_row(family, formula, monkeypatch):
    rng, n = np.random.default_rng(0), 600
    data = pd.DataFrame(
        {"G": np.tile(["A", "B"], n // 2), "x": rng.lognormal(0, 0.6, n), "z": rng.normal(size=n)}
    )
    mu = expit(data.x - 3 + (data.G == "B")).to_numpy()
    data["y"] = ts.models.families.FAMILIES[family].simulate(rng, mu, 0.02, np.ones(n))

    def quantiles():
        fit = ts.quap(formula, data, family=family, draws=4000, rng=1)
        draws = fit.draws.assign(contrast=fit.contrast("G", "B", "A").draws)
        return draws.quantile([0.1, 0.5, 0.9]).to_numpy(), draws.std().to_numpy()

    few, _ = quantiles()
    monkeypatch.setattr(ts.models.inference.coreset, "POINTS", n)
    every, sd = quantiles()
    assert (few - every) / sd == pytest.approx(0, abs=0.06)


def test_a_coreset_is_small_and_holds_at_points_that_it_has_not_seen():
    rng = np.random.default_rng(0)
    x = np.c_[np.ones(5000), rng.standard_t(5, 5000)]

    def terms(rows, points):
        return np.exp(x[rows] @ points)

    def points(n):
        return rng.normal(0, 0.05, (2, n))

    rows, weights = ts.models.inference.coreset.coreset(terms, np.zeros(5000, int), points, 0.01)
    assert len(rows) < 30
    new = points(100)
    assert weights @ terms(rows, new) == pytest.approx(np.exp(x @ new).sum(axis=0), abs=0.03)


def test_memory_is_bounded_when_every_row_differs():
    rng, n = np.random.default_rng(0), 20_000
    data = pd.DataFrame({"G": np.tile(["A", "B"], n // 2), "x": rng.normal(size=n)})
    data["y"] = rng.poisson(np.exp(data.x / 2 + (data.G == "B")))
    ts.quap("y ~ G + x", data[:500])  # the first fit imports libraries
    tracemalloc.start()
    result = ts.quap("y ~ G + x", data, family="poisson", rng=1).contrast("G", "B", "A")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # a table of rows by draws would take 1,600 MB
    assert result.mean == pytest.approx((np.e - 1) * np.exp(1 / 8), abs=4 * result.sd)


def test_with_many_rows_the_posterior_is_the_regressions_gaussian():
    rng, n = np.random.default_rng(0), 20_000
    data = pd.DataFrame({"G": pd.Categorical(np.tile(["A", "B"], n // 2)), "x": rng.normal(size=n)})
    data["y"] = rng.binomial(1, expit(data.x - (data.G == "B")))
    peer = smf.logit("y ~ G + x", data).fit(disp=False)
    fit = ts.quap("y ~ G + x", data, family="bernoulli", rng=1)
    errors = (fit.summary(level=0.95)[["low", "high"]].to_numpy() - peer.conf_int()).div(
        peer.bse, axis=0
    )
    assert errors.to_numpy() == pytest.approx(0, abs=0.08)
    margin, got = peer.get_margeff(dummy=True), fit.contrast("G", "B", "A")
    assert got.mean == pytest.approx(margin.margeff[0], abs=0.03 * got.sd)
    assert got.sd == pytest.approx(margin.margeff_se[0], rel=0.02)


@pytest.mark.parametrize("family", ["poisson", "bernoulli", "beta"])
def test_a_wide_models_parabolas_give_the_draws_of_every_row(family, monkeypatch):
    rng, n, names = np.random.default_rng(0), 3000, list("abcdefgh")
    data = pd.DataFrame(rng.normal(size=(n, 8)), columns=names).assign(G=["A", "B"] * (n // 2))
    mu = expit(data.a / 2 + (data.G == "B")).to_numpy()
    data["y"] = ts.models.families.FAMILIES[family].simulate(rng, mu, 1.5, np.ones(n))
    data["y"] = data.y.clip(1e-6, 1 - 1e-6) if family == "beta" else data.y

    def quantiles():
        fit = ts.quap("y ~ G + " + " + ".join(names), data, family=family, draws=8000, rng=1)
        draws = fit.draws.assign(contrast=fit.contrast("G", "B", "A").draws)
        return draws.quantile([0.1, 0.5, 0.9]).to_numpy(), draws.std().to_numpy()

    with monkeypatch.context() as patch:
        patch.delattr(ts.models.inference.shortcuts, "coreset")  # the parabolas have to do
        fast, _ = quantiles()
    monkeypatch.setattr(ts.models.inference.shortcuts, "MANY", n)
    monkeypatch.setattr(ts.models.inference.coreset, "POINTS", n)
    every, sd = quantiles()
    assert (fast - every) / sd == pytest.approx(0, abs=0.1)


def test_among_many_rows_a_group_with_two_events_keeps_its_skew():
    rng, n = np.random.default_rng(0), 4000
    data = pd.DataFrame({"G": ["A"] * n + ["B"] * 5, "x": np.r_[rng.normal(size=n), [0] * 5]})
    data["y"] = np.r_[rng.poisson(3, n), 1, 1, 0, 0, 0]
    priors = {"G": ts.Uniform(-50, 50), "x": ts.Uniform(-50, 50)}
    fit = ts.quap("y ~ 0 + G + x", data, family="poisson", spread="assumed", priors=priors, rng=1)
    assert stats.ks_1samp(np.exp(fit.draws["G[B]"]), stats.gamma(2, 0, 1 / 5).cdf).statistic < 0.02


def with_a_code(code, n, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(50, 10, n)
    data = pd.DataFrame({"G": rng.choice(["A", "B"], n), "y": rng.poisson(np.exp(x / 50))})
    return data.assign(x=np.append(code, x[1:]))


@pytest.mark.parametrize("n", [600, 2000])
@pytest.mark.parametrize("code", [150, 999, 9999])
def test_a_far_row_does_not_spoil_the_sum_of_the_others(code, n):
    for seed in range(8):
        fit = ts.quap("y ~ G + x", with_a_code(code, n, seed), family="poisson", draws=2000, rng=1)
        want = np.exp(fit.draws["G[T.B]"].to_numpy())  # with no interaction, x cancels
        got = fit.contrast("G", "B", "A", scale="ratio").draws
        assert got == pytest.approx(want, abs=0.1 * want.std())


def test_a_difference_that_a_far_row_blows_up_is_refused_and_the_advice_works():
    data = with_a_code(9999, 2000, 0)
    fit = ts.quap("y ~ G + x", data, family="poisson", rng=1)
    with pytest.raises(ValueError, match="row with x = 9999") as refusal:
        fit.contrast("G", "B", "A")
    at = eval(str(refusal.value).partition("at=")[2].rstrip("."))
    clean = ts.quap("y ~ G + x", data.replace(9999, np.nan), family="poisson", rng=1)
    want = smf.poisson("y ~ G + x", data[1:]).fit(disp=False).get_margeff(dummy=True).conf_int(0.03)
    for got in (fit.contrast("G", "B", "A", at=at), clean.contrast("G", "B", "A")):
        assert list(got.interval) == pytest.approx(want[0], abs=0.15 * np.ptp(want[0]))
