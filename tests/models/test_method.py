"""The note on the method and the recipe for a family, against the code that they describe."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

import tstats as ts
from tstats.models import distributions, families

ROOT = Path(__file__).parents[2]
NOTE = (ROOT / "book/reference/method.md").read_text(encoding="utf-8")
CODE = "\n".join(
    path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("tstats/models/**/*.py"), ROOT / "tstats/robust.py"]
)


def test_the_functions_that_the_note_names_exist():
    names = set(re.findall(r"`(?:\w+\.)?([a-z]+_\w+|[A-Z][a-z]\w+)`", NOTE))
    assert len(names) > 25
    defined = re.findall(r"(?:def|class) (\w+)|^    (\w+): ", CODE, re.MULTILINE)  # or a field
    assert names - {function or field for function, field in defined} == set()


def test_the_equations_that_the_code_cites_exist():
    numbers = re.findall(r"\\tag\{(\d+)\}", NOTE)
    assert numbers == [str(i + 1) for i in range(len(numbers))]
    assert set(re.findall(r"[Ee]quation (\d+)", CODE)) <= set(numbers)


@pytest.fixture
def amounts(monkeypatch):
    """Gamma-distributed data, once the family has been added as the recipe says."""
    page = (ROOT / "book/reference/contributing.md").read_text(encoding="utf-8")
    recipe = page.partition("## Add a family")[2].split("```")[1].removeprefix("python")
    monkeypatch.setitem(families.FAMILIES, "gamma", None)  # so that it is taken out afterwards
    exec(recipe, vars(distributions) | vars(families))
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"G": np.repeat(["A", "B"], [600, 1800]), "x": rng.normal(size=2400)})
    shape = np.where(data.G == "A", 2, 10)
    return data.assign(y=rng.gamma(shape, np.exp(data.x + (data.G == "B")) / shape))


@pytest.mark.parametrize("formula", ["y ~ G", "y ~ G + x"])
def test_the_recipes_family_gets_the_robust_errors_of_its_glm(amounts, formula):
    gamma = sm.families.Gamma(sm.families.links.Log())
    want = smf.glm(formula, amounts, family=gamma).fit(cov_type="HC0")
    got = ts.quap(formula, amounts, family="gamma", rng=1).summary()
    for name, se in want.bse.items():
        assert got["mean"][name] == pytest.approx(want.params[name], abs=0.1 * se)
        assert got["sd"][name] == pytest.approx(se, rel=0.06)


@pytest.mark.parametrize("unit", [1e-15, 1e15])
def test_the_recipes_family_fits_alike_in_any_units(amounts, unit):
    tables = (amounts[::20].assign(y=lambda d, k=k: k * d.y) for k in (1, unit))
    plain, scaled = (ts.quap("y ~ G + x", data, family="gamma").mode for data in tables)
    assert list(scaled[1:]) == pytest.approx(list(plain[1:]), rel=1e-4)


def test_the_recipes_family_has_the_gamma_likelihood(amounts):
    shape, _, scale = stats.gamma.fit(amounts.y, floc=0)
    fit = ts.quap("y ~ 1", amounts, family="gamma", spread="assumed", rng=1)
    assert list(fit.mode) == pytest.approx([np.log(shape * scale), shape**-0.5], rel=1e-3)


@pytest.mark.parametrize("family", ["normal", "bernoulli", "beta", "poisson"])
def test_a_fit_of_each_family_can_be_pickled(trial, family):
    data = trial.assign(y=(1 + trial.y + trial.t) / 5) if family == "beta" else trial
    fit = ts.quap("y ~ G + x", data, family=family, draws=200, rng=1)
    assert (pickle.loads(pickle.dumps(fit)).simulate(rng=1) == fit.simulate(rng=1)).all()
