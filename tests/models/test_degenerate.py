"""Tables with constant groups, lone rows, no events or a far predictor, made at random."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import tstats as ts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FAMILIES = ["normal", "poisson", "bernoulli", "binomial", "beta"]
REFUSALS = ("The data cannot tell", "The model can fit y exactly", "Each level of")


def degenerate(family, rng):
    group = np.repeat([0, 1, 2], rng.choice([1, 2, 3, 6, 30], 3))
    n = len(group)
    x = rng.lognormal(0, 2, n)
    eta = rng.choice([0, -3, -30, 4], 3)[group] + rng.choice([0, 1, 30]) * (x - x.mean()) / x.std()
    y = {
        "normal": eta + rng.choice([0, 1, 1000], 3)[group] * rng.normal(size=n),
        "poisson": rng.poisson(np.exp(eta.clip(max=10))),
        "bernoulli": rng.binomial(1, expit(eta)),
        "binomial": rng.binomial(10, expit(eta)),
        "beta": (0.5 + rng.binomial(100, expit(eta))) / 101,
    }[family]
    site = rng.choice(list("abc"), n)
    return pd.DataFrame({"y": y, "G": np.array(list("ABC"))[group], "x": x, "site": site, "n": 10})


@pytest.mark.parametrize("formula", ["y ~ G", "y ~ G + x", "y ~ G + site"])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_fit_is_finite_and_ignores_the_order_of_the_rows_or_is_refused_for_a_reason(
    family, formula
):
    rng, fitted = np.random.default_rng(0), 0
    options = {"family": family, "trials": "n" if family == "binomial" else None, "draws": 2000}
    for _ in range(12):
        data = degenerate(family, rng)
        try:
            fit = ts.quap(formula, data, rng=1, **options)
        except ValueError as error:
            assert str(error).startswith(REFUSALS)
            continue
        backwards = ts.quap(formula, data[::-1], rng=1, **options)
        assert np.isfinite(fit.draws.to_numpy()).all()
        assert ((fit.mode - backwards.mode).abs() <= 0.1 * np.sqrt(np.diag(fit.cov))).all()
        fitted += 1
    assert fitted >= 6


@pytest.mark.parametrize("family", ["normal", "poisson"])
def test_predictions_and_simulations_keep_the_order_of_the_data(trial, family):
    options = {"exposure": "t"} if family == "poisson" else {}
    fit = ts.quap("y ~ x + G", trial, family=family, rng=1, **options)
    assert fit.predict(draws=5) == pytest.approx(fit.predict(trial, draws=5))
    assert fit.simulate(draws=5, rng=1) == pytest.approx(fit.simulate(trial, draws=5, rng=1))


@pytest.mark.parametrize(
    ("family", "formula"), [("normal", "y ~ G * x + I(x**2)"), ("poisson", "y ~ G + x")]
)
def test_seeded_draws_do_not_depend_on_the_order_of_the_rows(family, formula):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"G": ["A", "B"] * 400, "x": rng.normal(size=800)})
    data["y"] = rng.poisson(3, 800)
    one, other = (ts.quap(formula, d, family=family, rng=1).summary() for d in (data, data[::-1]))
    assert one.to_numpy() == pytest.approx(other.to_numpy(), abs=1e-5)


def test_with_no_residual_a_sigma_keeps_the_users_prior():
    data = pd.DataFrame({"G": ["A", "B", "B"], "x": [1.0, 2, 4], "y": [3.0, 5, 6]})
    fit = ts.quap("y ~ G + x", data, priors={"sigma": ts.Normal(2, 0.1)}, rng=1)
    assert list(fit.draws["sigma"].agg(["mean", "std"])) == pytest.approx([2, 0.1], abs=0.01)
    assert fit.draws["x"].std() == pytest.approx(2 / 2**0.5, rel=0.05)
