"""`compare(adjust=)`, against R (tests/reference/adjusted.R), statsmodels and Welch's test."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import tstats as ts
from tstats.datasets import load

R = json.loads((Path(__file__).parent / "reference" / "adjusted.json").read_text())
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "y": RNG.normal(size=24),
        "x": RNG.normal(size=24),
        "g": list("ab") * 12,
        "id": np.arange(24) // 2,
    }
)


def therapy(**options):
    data, groups = load("anorexia"), ("cbt", "control")
    return ts.compare(
        data, "after_lb", by="treatment", groups=groups, adjust=["before_lb"], **options
    )


def crossover():
    data = load("sleep").astype({"patient": int, "drug": int})
    data["period"] = np.where(data["patient"] <= 7, data["drug"], 3 - data["drug"])
    return ts.compare(
        data.sample(frac=1, random_state=0),
        "extra_hours",
        by="drug",
        pair="patient",
        adjust=["period"],
    )


CALLS = {
    "baseline": therapy,
    "label": lambda: ts.compare(
        load("depression"),
        "month_2",
        by="arm",
        groups=("programme", "usual care"),
        adjust=["before", "antidepressants"],
    ),
    "logs": lambda: ts.compare(
        load("tooth_growth").astype({"dose_mg": "category"}),
        "length",
        by="source",
        adjust="dose_mg",
        scale="log",
    ),
    "risks": lambda: ts.compare(load("smokers"), "died", by="smoker", adjust=["age"]),
    "units": lambda: ts.compare(
        load("rat_pups"),
        "weight_g",
        by="dose",
        groups=("high", "control"),
        unit="litter",
        adjust=["sex"],
    ),
    "crossover": crossover,
}


@pytest.mark.parametrize("name", CALLS)
def test_agrees_with_r(name):
    result, expected = CALLS[name](), R[name]
    estimate = np.log(result.estimate) if name == "logs" else result.estimate
    found = [estimate, result.se, result.df, result.pvalue]
    assert found == pytest.approx([expected[key] for key in ("estimate", "se", "df", "pvalue")])
    assert result.pvalue == pytest.approx(expected["bell_mccaffrey"], rel=0.05)


def adjusted(data, adjust="x", outcome="y", **options):
    return ts.compare(data, outcome, by="g", adjust=adjust, **options)


@given(st.integers(2, 12), st.integers(2, 12), st.floats(0.1, 10))
def test_a_covariate_that_never_varies_leaves_welchs_test(n_a, n_b, sd):
    a, b = np.sin(np.arange(n_a)), sd * np.cos(np.arange(n_b))
    data = pd.DataFrame({"y": [*a, *b], "g": ["a"] * n_a + ["b"] * n_b, "x": 3.5})
    result, welch = adjusted(data), stats.ttest_ind(b, a, equal_var=False)
    assert (result.statistic, result.df) == pytest.approx((welch.statistic, welch.df))


@given(st.sampled_from([1e-150, 1e-3, 1e150]), st.sampled_from([0, 1.7e9]), st.integers(0, 99))
def test_units_origins_and_redundant_covariates_change_nothing(unit, origin, seed):
    fit = smf.ols("y ~ g + x", TABLE).fit(cov_type="HC2")
    data = TABLE.assign(y=TABLE.y * unit, x=TABLE.x + origin, again=2 * (TABLE.x + origin))
    result = adjusted(data.sample(frac=1, random_state=seed), ["x", "again"])
    expected = fit.params.iloc[1], fit.bse.iloc[1]
    assert (result.estimate / unit, result.se / unit) == pytest.approx(expected, rel=1e-4)


def test_a_category_with_one_row_adds_nothing():
    site = adjusted(TABLE.assign(site=["lone"] + ["main"] * 23), ["x", "site"])
    fit = smf.ols("y ~ g + x", TABLE[1:]).fit(cov_type="HC2")
    assert (site.estimate, site.se) == pytest.approx((fit.params.iloc[1], fit.bse.iloc[1]))


@pytest.mark.parametrize("design", [{}, {"pair": "id"}, {"pair": "id", "unit": "id"}])
@pytest.mark.parametrize("covariate", [TABLE.x, TABLE.x.gt(0).map({True: "up", False: "down"})])
def test_a_row_without_its_covariate_is_left_out(covariate, design):
    data = TABLE.assign(x=covariate)
    result = adjusted(data.assign(x=covariate.mask(data.index == 0)), **design)
    assert result.pvalue == pytest.approx(adjusted(data[1:], **design).pvalue)
    assert result.dropped == 1 + ("unit" in design)


def test_it_is_a_test_like_any_other():
    estimate, se, df = (R["baseline"][key] for key in ("estimate", "se", "df"))
    assert therapy().ci == pytest.approx(stats.t.interval(0.95, df, estimate, se))
    expected = stats.t.cdf((estimate - 10) / se, df)
    assert therapy(mu=10, alternative="less").pvalue == pytest.approx(expected)
    assert ts.equivalence(therapy(), bound=10).pvalue == pytest.approx(expected)
    assert therapy().steps()["Result"].iloc[-1] == pytest.approx(therapy().ci.high)


def test_the_report_says_how_each_covariate_entered():
    words = CALLS["label"]().report(style="apa")
    assert "adjusted for before (as a line) and antidepressants (as categories)" in words
    assert "3 incomplete rows in usual care left out" in words
    assert "percentage points" in CALLS["risks"]().report()


REFUSED = {
    "the group in disguise": (
        TABLE.assign(ward=TABLE.g.str.upper()),
        {"adjust": ["x", "ward"]},
        "from 'ward',",
    ),
    "units within groups": (
        TABLE.assign(cage=TABLE.g + (TABLE.id // 4).astype(str)),
        {"adjust": "cage"},
        "unit='cage'",
    ),
    "site codes": (TABLE.assign(x=[1, 2, 3] * 8), {}, "'category'.*float"),
    "nullable site codes": (TABLE.assign(x=pd.array([1, 2, 3, None] * 6)), {}, "1, 2, 3,"),
    "numbers as text": (
        TABLE.assign(x=["n/a", *map(str, range(23))]),
        {},
        "holds text, such as 'n/a'",
    ),
    "dates": (TABLE.assign(x=pd.date_range("2020", periods=24)), {}, "dates"),
    "few yeses": (TABLE.assign(y=TABLE.id < 4), {}, "only 4 of the value 1.*bernoulli"),
    "a ratio": (TABLE.assign(y=TABLE.y + 9), {"scale": "ratio"}, "scale='log'"),
    "ranks": (TABLE, {"scale": "ranks"}, "leave adjust"),
    "equal changes": (
        TABLE.assign(x=TABLE.id * 7.1 + (TABLE.g == "b")),
        {"pair": "id"},
        "'x' changes by the same",
    ),
    "no changes": (TABLE.assign(x=TABLE.id * 7.1), {"pair": "id"}, "pairing has already"),
    "the outcome": (TABLE, {"adjust": "y"}, "different column"),
    "the outcome in disguise": (TABLE.assign(x=2 * TABLE.y), {}, "exactly"),
    "as many columns as rows": (
        TABLE[:4].assign(z=[0, 1, 5, 2.0]),
        {"adjust": ["x", "z"]},
        "too few",
    ),
    "values for names": (TABLE, {"adjust": TABLE.x}, "names of columns"),
    "an ID": (
        pd.concat([TABLE] * 99).assign(x=lambda d: [f"p{i}" for i in range(len(d))]),
        {},
        "limit is 2,000",
    ),
}


@pytest.mark.parametrize(("data", "options", "message"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_cause(data, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        adjusted(data, **options)


@pytest.mark.parametrize(("first", "dtype"), [(1, int), (None, float), (None, "Int64")])
def test_the_advice_for_site_codes_leads_to_either_model(first, dtype):
    data = TABLE.assign(site=[first, 2, 2, 3] + [1, 2, 2, 3] * 2 + [3, 1, 1] * 4)
    data, plain = data.astype({"site": dtype}), data
    with pytest.raises(ValueError) as refusal:
        adjusted(data, "site")
    lines = re.findall(r"data\.astype\(.*?\)", str(refusal.value))
    for line, term in zip(lines, ["C(site)", "site"], strict=True):
        expected = smf.ols(f"y ~ g + {term}", plain).fit().params["g[T.b]"]
        assert adjusted(eval(line), "site").estimate == pytest.approx(expected)
