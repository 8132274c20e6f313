"""The cheat sheet and the tables of chapter 4 give the same routes, and each is sound.

A route is tied to a simulated study by running the printed call on that study's data, where it
must give the very interval or p-value that the simulation judges. A call that has no study, since
it belongs to another library or plans a sample, is held to R or to a formula.
"""

import re
from functools import partial, partialmethod
from operator import attrgetter
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from simulation.analyses import groups
from simulation.studies import STUDIES, TESTS, table

import tstats as ts

BOOK = Path(__file__).parents[2] / "book"
SHEET = (BOOK / "reference/cheat_sheet.md").read_text(encoding="utf-8")
CHART = SHEET.split('<div class="chart">')[1].split("</div>")[0]
IMPORTS, EXAMPLE = re.findall(r"```python\n(.*?)```", SHEET, re.DOTALL)
CHARTED = re.findall(r"^  - \*\*(.+?)\*\*.*\n\n    (.+): `(.+)`$", CHART, re.MULTILINE)
TABLED = re.findall(r"^\| \*\*(.+?)\*\*.*`(.+)`[^`]*\|$", SHEET, re.MULTILINE)
ROUTES = {route: call for route, _, call in CHARTED} | dict(TABLED)
SIMULATED = {each.name: each for part in [*STUDIES.values(), TESTS] for each in part}

INTERVALS = {
    "One group against a fixed number": ["One mean, of 8 values"],
    "Two separate groups": ["6 noisy values and 24 quiet"],
    "The same units twice": ["Before and after"],
    "A crossover": ["A crossover with unequal orders"],
    "Many values from each unit": ["Ten cells from each mouse"],
    "Many values under both conditions": ["Many trials under both conditions"],
    "Two groups, each under two conditions": ["Two groups under two conditions"],
    "Before and after, with a control group": ["A baseline in a randomised study"],
    "Several follow-ups in two arms": ["Four follow-ups and a baseline", "Classes with a baseline"],
    "Before and after, in groups that already existed": ["The change in groups that start apart"],
    "Groups that nobody assigned": ["A confounder"],
    "Both groups at each of a few sites": ["Groups spread unevenly over three sites"],
    "Three or more groups": ["One of three comparisons, at 98.3%"],
    "Several treatments and one control": ["One of two against a control, at 97.5%"],
    "The same units under three or more conditions": ["One of three in pairs, at 98.3%"],
    "Several outcomes": ["One of three outcomes, at 98.3%"],
    "Two models on the same cross-validation folds": ["Cross-validation of a stable model"],
    "Only a paper's summary": ["6 noisy values and 24 quiet"],
    "Yes or no": ["Rare yeses, 20 and 200", "Nearly all yes"],
    "Visitors who bought": ["Two totals"],
    "One total against a fixed rate": ["One rate, near 90%"],
    "So many out of `n`": ["k of n, in litters that differ"],
    "Shares that were not counted": ["Shares near the ceiling"],
    "Counts of events": ["Unequal exposure and varying rates"],
    "Time until an event": ["Time until an event"],
    "Titres, concentrations, fold changes": ["A fold change"],
    "Values that are logarithms already": ["A fold change from ΔCt"],
    "Costs or revenue": ["The same, more skewed, 20 and 200", "Revenue that is mostly zeros"],
    "Yes or no, or ratings, in pairs": ["Yes or no in pairs", "Ratings in pairs"],
    "Counts or costs in pairs": ["Counts in pairs"],
    "Titres in pairs": ["Titres in pairs, in doubling steps"],
    "Many answers, ratings or counts from each unit": [
        "Rare yeses within cages",
        "Counts within clinics of unequal size",
    ],
    "Yes or no, in groups that nobody assigned": [
        "Yes or no, with a confounder whose effect bends"
    ],
    "So many times as likely": ["A ratio of risks"],
    "The effect depends on something else": ["How far the gap differs between the sexes"],
    "No worse than": ["6 noisy values and 24 quiet"],
}
PVALUES = {
    "Ratings or grades": "`brunner_munzel`, ratings of unequal spread",
    "Much the same": "`equivalence`, when the truth is on the bound",
}
PLANTS = ts.datasets.load("plant_growth").rename(columns={"weight": "y"})
TEETH = ts.datasets.load("tooth_growth").rename(columns={"length": "y", "dose_mg": "x"})
BRANDS = pd.DataFrame(
    {"group": np.repeat(["A", "B"], [40, 42]), "y": np.repeat([*"xyzxyz"], [20, 15, 5, 12, 14, 16])}
)
SPREADS = {"a": PLANTS.y[PLANTS.group == "ctrl"], "b": PLANTS.y[PLANTS.group == "trt1"]}
PVALUE = attrgetter("pvalue")
# The names that a call needs, what to read from its result, and R's value or the formula's.
KNOWN = {
    # The differences are 1, 3 and 5, with a mean of 3 and an SD of 2.
    "Two instruments that should agree": (
        {"data": pd.DataFrame({"A": [10, 20, 30], "B": [11, 23, 35]})},
        tuple,
        (3 - 1.959964 * 2, 3 + 1.959964 * 2),
    ),
    "Three or more categories": ({"data": BRANDS}, PVALUE, 0.02073133),  # chisq.test
    "Cases and unmatched controls": ({}, tuple, (1.154130, 5.246399)),  # fisher.test
    "Do the means differ at all": ({"data": PLANTS}, PVALUE, 0.01739282),  # oneway.test
    "Do the ratings differ at all": ({"data": PLANTS}, PVALUE, 0.01842376),  # kruskal.test
    "A t and its df": ({}, float, 0.03622548),  # pt
    # The z of p = 0.06 is 1.880794.
    "A difference and its p-value": ({}, tuple, 4 + np.array([-4, 4]) * 1.959964 / 1.880794),
    # Equally precise studies give the t interval of their estimates, here 3 ± 4.302653 × 2 / √3.
    "Several studies of one question": (
        {"estimates": np.array([1.0, 3, 5]), "se": np.ones(3)},
        tuple,
        3 + np.array([-2, 2]) * 4.302653 / 3**0.5,
    ),
    "Two spreads": (SPREADS, PVALUE, 0.4411976),  # anova of the distances from the medians
    "Two correlations": ({"r_b": 0.6, "n_b": 50, "r_a": 0.3, "n_a": 80}, float, 0.0382194),
    "High and low scorers": (
        {"data": TEETH},
        lambda summary: float(summary.tables[1].data[2][2]),
        0.903,  # the slope's standard error, by vcovHC
    ),
    # t = (9 - 3) / (2 √(1 + 1/3)), on the controls' 2 degrees of freedom.
    "One patient with a group of controls": (
        {"score": 9, "a": [1, 3, 5]},
        attrgetter("statistic", "df"),
        (3 / (4 / 3) ** 0.5, 2),
    ),
    "Counts with a theory's shares": ({}, PVALUE, 0.8705874),  # chisq.test
}
# From power.t.test and power.prop.test. A cluster's mean has a variance of 0.15 + 0.85 / 25, and
# a baseline leaves 1 - 0.6² of the variance and costs one unit a group.
PLANS = {
    "Two means": 63.77,
    "Pairs": 22.09,
    "Two rates": 151.87,
    "Clusters": 12.59,
    "With a baseline": 41.17 + 1,
    "Against a margin": 99.08,
    "Three comparisons": 85.20,
}
# These calls have their data written into them.
TYPED = {
    "Visitors who bought": table([31], [52], n=[1200, 1180]),
    "One total against a fixed rate": pd.DataFrame({"y": [34], "n": [50]}),
}


def text_of(chapter):
    return "\n".join(cell.source for cell in nbformat.read(BOOK / f"{chapter}.ipynb", 4).cells)


def run(route, **names):
    exec(IMPORTS, names)
    return eval(ROUTES[route], names)


def as_printed(route, drawn):
    """A simulated table, under the names that the routes use."""
    if "Summary" in ROUTES[route]:
        return {
            f"{name}_{side}": value
            for side, y in zip("ba", groups(drawn), strict=True)
            for name, value in (("mean", y.mean()), ("sd", y.std(ddof=1)), ("n", y.size))
        }
    if "corrected_cv" in ROUTES[route]:
        return {"data": pd.DataFrame(dict(zip("BA", groups(drawn), strict=True)))}
    if "pain" in ROUTES[route]:
        drawn = drawn.rename(columns={"y": "pain"})
    covariate = "age" if "age" in ROUTES[route] else "before"
    return {"data": drawn.rename(columns={"G": "group", "unit": "id", "x": covariate})}


def limits(result):
    if hasattr(result, "table"):
        return result.table.loc[0, ["low", "high"]]
    if isinstance(result, pd.DataFrame):
        return result.loc["group[T.B]:sex[T.male]", ["low", "high"]]
    if hasattr(result, "tables"):
        return result.tables[1].loc["group[T.B]", ["[0.025", "0.975]"]]
    if isinstance(result, ts.Contrast):
        return np.quantile(result.draws, [0.025, 0.975])
    return result.ci if hasattr(result, "ci") else result.proportion_ci()


def test_every_branch_ends_in_a_named_call_that_is_tested():
    assert len(CHARTED) == len(re.findall(r"^  - ", CHART, re.MULTILINE))
    assert len(ROUTES) == len(CHARTED) + len(TABLED)
    assert ROUTES.keys() == {*INTERVALS, *PVALUES, *KNOWN, *PLANS, "Two 95th percentiles"}


def test_chapter_4_gives_the_calls_of_the_cheat_sheet():
    tables = re.findall(r"\| The call \|\n.*\n((?:\|.*\n?)+)", text_of("variants/choosing"))
    rows = [
        re.fullmatch(r"\| \*\*(.+?)\*\*.* \| `(.+)` \|", row).groups()
        for row in "".join(tables).splitlines()
    ]
    assert len(rows) >= 15
    assert [(route, call) for route, call in rows if ROUTES.get(route) != call] == []


def test_each_option_that_chapter_16_adds_makes_a_call_of_the_cheat_sheet():
    text = text_of("glms/your_own_data")
    options = re.findall(r"\| `((?:pair|unit|adjust|scale)=[^`]+)` \|$", text, re.MULTILINE)
    calls = {f'ts.compare(data, "y", by="group", {option})' for option in options}
    assert len(calls) == 7
    assert calls <= set(ROUTES.values())


@pytest.mark.parametrize(
    ("route", "name"), [(route, name) for route, names in INTERVALS.items() for name in names]
)
def test_a_route_gives_the_interval_that_its_study_holds(route, name, monkeypatch):
    study = SIMULATED[name]
    drawn = TYPED.get(route, study.draw(np.random.default_rng(0)))
    _, low, high = study.analysis.ours(drawn, np.random.default_rng(1))
    monkeypatch.setattr(ts, "quap", partial(ts.quap, draws=2000, rng=1))
    monkeypatch.setattr(ts.Fit, "summary", partialmethod(ts.Fit.summary, level=0.95))
    found = limits(run(route, **as_printed(route, drawn)))
    # A one-sided 97.5% bound is one end of the two-sided 95% interval.
    assert tuple(found) == pytest.approx((low, np.inf if "greater" in ROUTES[route] else high))


@pytest.mark.parametrize(("route", "name"), PVALUES.items())
def test_a_route_gives_the_pvalue_that_its_study_holds(route, name):
    rng = np.random.default_rng(0)
    b, a = SIMULATED[name].draw(rng, 1)
    found = run(route, **as_printed(route, table(a, b))).pvalue
    assert found == pytest.approx(SIMULATED[name].ours(b, a, rng))


@pytest.mark.parametrize("route", KNOWN)
def test_another_librarys_call_gives_the_known_value(route):
    names, read, expected = KNOWN[route]
    assert read(run(route, **names)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("route", "size"), PLANS.items())
def test_a_plan_gives_the_size_that_r_does(route, size):
    assert 0 <= run(route) - np.ceil(size) <= 1  # for rates, R takes z where we take t


def test_the_route_for_percentiles_sees_a_tail_that_the_means_do_not(monkeypatch):
    monkeypatch.setattr(
        stats, "bootstrap", partial(stats.bootstrap, n_resamples=500, random_state=1)
    )
    a = stats.norm.ppf((np.arange(500) + 0.5) / 500)
    low, high = run("Two 95th percentiles", b=2 * a, a=a).confidence_interval
    assert 1 < low < 1.644854 < high < 2.3  # the 95th percentile of a standard normal


def test_studies_that_happen_to_agree_are_no_surer_than_their_errors_allow():
    estimates = np.array([0.99, 1, 1.01])
    low, high = run("Several studies of one question", estimates=estimates, se=np.ones(3))
    assert high - low == pytest.approx(2 * 4.302653 / 3**0.5)


def test_the_example_of_p_just_over_the_line_is_consistent():
    [(estimate, low, high)] = re.findall(r"by (\S+) \(95% CI −(\S+) to (\S+), p = 0.06", SHEET)
    limits = run("A difference and its p-value")
    assert (float(estimate), -float(low), float(high)) == (4, *np.round(limits, 1))


def test_the_cheat_sheets_example_runs():
    exec(IMPORTS + EXAMPLE, names := {})
    assert names["result"].pvalue == pytest.approx(0.002833, rel=1e-3)  # R's t.test of sleep
