"""The studies. Most are chosen where a default is likely to fail. B is compared with A."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import special, stats
from statsmodels.formula.api import ols, phreg
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from statsmodels.stats.weightstats import ttost_ind

import tstats as ts

from .analyses import (
    COHENS_D,
    Analysis,
    Table,
    adjusted,
    bootstrapped,
    groups,
    log_scale,
    means,
    model,
    shares,
    slope,
    welch,
)
from .routes import ROUTES

Draw = Callable[[Generator], Table]


class Study(NamedTuple):
    name: str
    draw: Draw
    truth: float
    analysis: Analysis
    least: float = 0.935  # the coverage that a 95% interval must reach
    widest: float = 1.6  # its median width, over that of someone who knew the estimate's SD


class Test(NamedTuple):
    name: str
    draw: Callable[[Generator, float], tuple[Any, Any]]  # given an effect of 0 or 1
    ours: Callable[[Any, Any, Generator], float]
    usual: str
    theirs: Callable[[Any, Any, Generator], float]
    power: float  # the least, at an effect of 1


def table(a: Any, b: Any, **columns: Any) -> Table:
    return Table({"G": np.repeat(["A", "B"], [len(a), len(b)]), "y": np.r_[a, b], **columns})


def normal(n_a: int, sd_a: float, n_b: int, sd_b: float, gap: float = 1, **columns: Any) -> Draw:
    return lambda r: table(r.normal(0, sd_a, n_a), r.normal(gap, sd_b, n_b), **columns)


def covariate(r: Generator) -> Table:
    return normal(10, 3, 40, 1, x=r.normal(size=50))(r).assign(y=lambda d: d.y + 2 * d.x)


def pairs(r: Generator) -> Table:
    return normal(10, 3, 10, 1, unit=[*range(10)] * 2)(r).assign(
        y=lambda d: d.y + r.normal(0, 5, 10)[d.unit]
    )


def rated(r: Generator, mean: float, sd: float, n: int) -> Any:
    return r.normal(mean, sd, n).round().clip(1, 5)


def ratings_by_task(r: Generator) -> Table:
    return table(rated(r, 3, 0.7, 12), rated(r, 3, 0.7, 12), task=list("xyz") * 8)


def beta(n: int, *kappas: float) -> Draw:
    return lambda r: table(*(r.beta(0.9 * kappa, 0.1 * kappa, n) for kappa in kappas))


def counts(n: int, mean: float, excess: float = 0) -> Draw:
    """B's mean is half as large again as A's, and a variance is 1 + `excess` times its mean."""
    rates = np.array([[mean], [1.5 * mean]]) * np.ones(n)
    return lambda r: table(*r.poisson(r.gamma(rates / excess, excess) if excess else rates))


def exposed(skew: float) -> Draw:
    def draw(r: Generator) -> Table:
        days = r.lognormal(3.5, skew, (2, 20))
        return table(*r.poisson(days * r.gamma(4, [[0.05], [0.075]], (2, 20))), days=days.ravel())

    return draw


def litters(kappa: float = 0) -> Draw:
    def draw(r: Generator) -> Table:
        n, p = r.integers(6, 15, (2, 16)), np.array([[0.8], [0.65]])
        chance = r.beta(p * kappa, (1 - p) * kappa, (2, 16)) if kappa else p
        return table(*r.binomial(n, chance), n=n.ravel())

    return draw


def totals(r: Generator) -> Table:
    return table([r.binomial(1200, 0.03)], [r.binomial(1180, 0.045)], n=[1200, 1180])


def sites(r: Generator) -> Table:
    chance = special.expit(r.normal(r.normal(-1, 0.5, 8), 0.25, (2, 8)))
    return table(*r.binomial(400, chance), n=400, site=list("abcdefgh") * 2)


def mice(r: Generator) -> Table:
    cells = r.normal(r.normal([[0], [1]], 1, (2, 6)).repeat(10, axis=1))
    return table(*cells, unit=np.arange(120) // 10)


def yeses(n_a: int, p_a: float, n_b: int, p_b: float, no: int = 0) -> Draw:
    return lambda r: table(no + (r.random(n_a) < p_a), no + (r.random(n_b) < p_b))


def cages(r: Generator) -> Table:
    yes = r.random(200) < r.beta(0.6, 19.4, 25).repeat(8)
    return table(yes[:40], yes[40:], unit=np.arange(200) // 8)


def paired_yeses(r: Generator) -> Table:
    first = r.random(60) < 0.9
    return table(first, r.random(60) < np.where(first, 0.98, 0.48), unit=[*range(60)] * 2)


def skewed(n_a: int, n_b: int, sigma: float, times: float = 2) -> Draw:
    return lambda r: table(r.lognormal(0, sigma, n_a), times * r.lognormal(0, sigma, n_b))


def long_tail(r: Generator) -> Table:
    return table(*r.poisson(r.lognormal(2, 1.3, (2, 500))))


def one_group(r: Generator) -> Table:
    return Table({"y": r.normal(103, 5, 8)})


def one_total(r: Generator) -> Table:
    return Table({"y": [r.binomial(50, 0.9)], "n": [50]})


def baseline(r: Generator) -> Table:
    before = r.normal(0, 2, 36)
    return normal(12, 2, 24, 1, x=before)(r).assign(y=lambda d: d.y + 0.6 * d.x)


def towns(r: Generator) -> Table:
    """The groups start apart, and the baseline is measured with noise."""
    level = r.normal(np.repeat([0, 3], [12, 24]), 2)
    return normal(12, 2, 24, 1, x=r.normal(level))(r).assign(y=lambda d: d.y + level)


def confounded(r: Generator) -> Table:
    age = r.normal(np.repeat([45, 55], [60, 20]), 10)
    return normal(60, 1, 20, 2, x=age)(r).assign(y=lambda d: d.y + 0.2 * d.x)


def confounded_yeses(r: Generator) -> Table:
    age = r.normal([[45], [55]], 10, (2, 100))
    return table(*(r.random((2, 100)) < special.expit((age - 60) / 10)) * 1, x=age.ravel(), n=1)


def blocks(r: Generator) -> Table:
    site = np.arange(45) % 3
    return normal(15, 3, 30, 1, site=site)(r).assign(y=lambda d: d.y + site * (d.G == "B") + site)


def subgroups(r: Generator) -> Table:
    """B gains 1 among women and 3 among men."""
    sex = ["female", "female", "male"] * 24
    data = normal(24, 3, 48, 1, sex=sex)(r)
    return data.assign(y=data.y + 2 * ((data.G == "B") & (data.sex == "male")))


def stray_row(r: Generator) -> Table:
    """Each group is small and noisy at one site. One row comes from a third."""
    site = np.repeat(list("abcab"), [100, 20, 1, 20, 100])
    sd = np.repeat([1, 3, 1, 3, 1], [100, 20, 1, 20, 100])
    return table(r.normal(0, sd[:121]), r.normal(1, sd[121:]), site=site)


def noisy_site(r: Generator) -> Table:
    """B gains nothing at the quiet site and 2 at the noisy one."""
    site = np.arange(120) % 2
    return table(*r.normal(2 * site * (np.arange(120) >= 60), 1 + 2 * site).reshape(2, 60), s=site)


def slopes(r: Generator) -> Table:
    data = normal(15, 1, 90, 1, x=r.normal(size=105))(r)
    return data.assign(y=data.y + data.x * np.where(data.G == "A", 4, 1))


def six_arms(r: Generator) -> Table:
    y = r.normal(np.arange(6), [4, 4, 1, 1, 1, 1], (6, 6)).T.ravel()
    return Table({"G": np.repeat(list("ABCDEF"), 6), "y": y, "sex": ["female", "male"] * 18})


def three_groups(r: Generator) -> Table:
    y = np.r_[r.normal(0, 3, 8), r.normal(1, 1, 20), r.normal(0, 1, 20)]
    return Table({"G": np.repeat(["A", "B", "C"], [8, 20, 20]), "y": y})


def trials(r: Generator) -> Table:
    """Twelve people, each with an effect of their own, do ten trials under each condition."""
    person = r.normal(0, 3, 12) + r.normal([[0], [1]], 1, (2, 12))
    return table(*r.normal(person.repeat(10, axis=1)), unit=np.arange(240) // 10 % 12)


def in_pairs(n: int, outcome: Callable[[Generator, Any], Any]) -> Draw:
    """`outcome` makes two rows of values from a standard normal for each unit."""
    return lambda r: table(*outcome(r, np.tile(r.normal(size=n), (2, 1))), unit=[*range(n)] * 2)


def sparse(n: int, rate: float, log_ratio: float, excess: float = 0) -> Draw:
    """Counts in pairs, mostly zero, whose variance is 1 + `excess` times their mean."""

    def outcome(r: Generator, own: Any) -> Any:
        rates = rate * np.exp(own + [[0], [log_ratio]])
        return r.poisson(r.gamma(rates / excess, excess) if excess else rates)

    return in_pairs(n, outcome)


def three_in_blocks(r: Generator) -> Table:
    y = r.normal(r.normal(0, 3, 10) + [[0], [1], [0]], [[3.0], [3.0], [0.5]])
    return Table({"G": np.repeat(list("ABC"), 10), "y": y.ravel(), "unit": [*range(10)] * 3})


def many_predictors(r: Generator) -> Table:
    x = r.normal(size=(8, 80))
    yes = r.logistic(size=80) < x.sum(axis=0) / 2 + np.repeat([0, 1], 40)
    return table(*yes.reshape(2, 40) * 1, n=1, **{f"x{i}": row for i, row in enumerate(x)})


def yeses_in_units(r: Generator) -> Table:
    yes = r.logistic(size=(2, 120)) < r.normal(size=20).repeat(6) + [[-1], [1]]
    return table(*yes * 1, n=1, unit=np.arange(240) // 6 % 20)


def crossover(r: Generator) -> Table:
    """Fourteen people get A first and eight get B first, and everyone gains 2 in period 2."""
    late = np.array([[False], [True]]) == (np.arange(22) < 14)
    y = r.normal(r.normal(0, 3, 22) + 2 * late + [[0], [1]])
    return table(*y, unit=[*range(22)] * 2, period=1 + late.ravel())


def clinics(r: Generator) -> Table:
    unit = np.repeat(range(20), r.integers(4, 30, 20))
    y = r.poisson(r.gamma(3, 1, 20)[unit])
    return table(y[unit < 8], y[unit >= 8], unit=unit)


def waiting(r: Generator) -> Table:
    """The rate of the event rises with time, and is always half as large again in B."""
    event = 300 * r.exponential([[1.0], [1 / 1.5]], (2, 60)) ** 0.5
    end = r.uniform(100, 400, (2, 60))
    return table(*(event < end) * 1, days=np.minimum(event, end).ravel())


def revenue(r: Generator) -> Table:
    return table(*((r.random(n) < 0.05) * r.lognormal(3, 1, n) for n in (5000, 1000)))


def folds(r: Generator) -> Table:
    """Ten repeats of ten folds, for nearest centroid on either of two equally good readings."""
    label = r.permutation(100) % 2 == 1
    reading = r.normal(label, 1, (2, 100))
    test = (r.random((10, 1, 100)).argsort() % 10 == np.arange(10)[:, None]).reshape(100, 100)
    no, yes = (reading @ side.T / side.sum(1) for side in (~test & ~label, ~test & label))
    said = abs(reading[:, None] - yes[..., None]) < abs(reading[:, None] - no[..., None])
    return table(*((said == label) & test).sum(2) / 10)


def alike(draw: Callable[[Generator, int], Any], n_a: int, n_b: int) -> Draw:
    """Both groups come from one distribution."""
    return lambda r: table(draw(r, n_a), draw(r, n_b))


def spending(r: Generator, n: int) -> Any:
    return (r.random(n) < 0.03) * r.lognormal(3, 1, n)


def with_x(n_a: int, n_b: int, draw: Callable[[Generator, Any], tuple[Any, Any]]) -> Draw:
    """`draw` makes x and y, given whether each row is in B."""

    def study(r: Generator) -> Table:
        x, y = draw(r, np.repeat([0, 1], [n_a, n_b]))
        return table(y[:n_a], y[n_a:], x=x)

    return study


def fan(r: Generator, b: Any) -> tuple[Any, Any]:
    x = r.lognormal(0, 0.7, len(b))
    return x, r.normal(2 * x, x)


def doses(r: Generator, b: Any) -> tuple[Any, Any]:
    x = np.resize([0, 1, 3, 10, 30], len(b))
    return x, (2 + x) * r.normal(1, 0.25, len(b))


def unrelated(draw: Callable[[Generator, int], Any]) -> Callable[[Generator, Any], tuple[Any, Any]]:
    return lambda r, b: (r.normal(size=len(b)), draw(r, len(b)))


def noisier_in_b(r: Generator, b: Any) -> tuple[Any, Any]:
    x = r.normal(0, 2, len(b))
    return x, r.normal(b + 0.6 * x, 1 + 1.5 * b)


def fanning_confounder(r: Generator, b: Any) -> tuple[Any, Any]:
    x = r.lognormal(0.5 * b, 0.6)
    return x, r.normal(b + 2 * x, x)


def steeper_in_b(r: Generator, b: Any) -> tuple[Any, Any]:
    x = r.normal(size=len(b))
    return x, r.normal(b + x * (1 + 3 * b))


def risks(r: Generator, b: Any) -> tuple[Any, Any]:
    x = r.normal(size=len(b))
    return x, 1 * (r.random(len(b)) < 0.3 + 0.1 * b + 0.2 * np.tanh(x))


def classes(r: Generator) -> Table:
    unit = np.repeat(np.arange(16), 12)
    x = r.normal(r.normal(size=16)[unit])
    y = r.normal(0.7 * x + r.normal(0, 0.5, 16)[unit] + (unit >= 8))
    return table(y[:96], y[96:], x=x, unit=unit)


def limits(result: Any) -> tuple[float, ...]:
    return result.estimate, *result.ci


def holds(interval: Any, truth: float) -> bool:
    return bool(interval[0] <= truth <= interval[1])


def _change(data: Table) -> Table:
    return data.assign(y=data.y - data.x)


def _rate(data: Table, r: Generator) -> tuple[float, ...]:
    result = stats.binomtest(data.y[0], data.n[0])
    return result.statistic, *result.proportion_ci()


def _interaction(data: Table, r: Generator) -> tuple[float, ...]:
    draws = ts.quap("y ~ G * sex", data, draws=2000, rng=r).draws["G[T.B]:sex[T.male]"]
    return tuple(np.quantile(draws, [0.5, 0.025, 0.975]))


def _hazards(data: Table, r: Generator) -> tuple[float, ...]:
    fit = phreg("days ~ G", data, status="y", ties="efron").fit()
    return tuple(np.exp([*fit.params, *fit.conf_int()[0]]))


INTERACTION = Analysis(
    _interaction,
    "`ols`",
    lambda d, truth: holds(ols("y ~ G * sex", d).fit().conf_int().to_numpy()[-1], truth),
)
ONE_MEAN = Analysis(
    lambda d, r: limits(ts.one_sample(d.y)),
    "`ttest_1samp`",
    lambda d, truth: holds(stats.ttest_1samp(d.y, 0).confidence_interval(), truth),
)
ONE_RATE = Analysis(
    _rate,
    "`proportion_confint`",
    lambda d, truth: holds(proportion_confint(d.y[0], d.n[0]), truth),
)
TWO_TOTALS = Analysis(
    lambda d, r: limits(ts.proportions(ts.Count(d.y[1], d.n[1]), ts.Count(d.y[0], d.n[0]))),
    "`confint_proportions_2indep`",
    lambda d, truth: holds(confint_proportions_2indep(d.y[1], d.n[1], d.y[0], d.n[0]), truth),
)
CHANGE = Analysis(
    lambda d, r: means().ours(_change(d), r),
    means().usual,
    lambda d, truth: means().covers(_change(d), truth),
)
FOLDS = Analysis(
    lambda d, r: limits(ts.corrected_cv(*groups(d), n_train=90, n_test=10)),
    "`ttest_rel`",
    means(pair="fold").covers,
)
CROSSOVER = means(pair="unit")._replace(ours=adjusted(adjust="period", pair="unit").ours)
ONE_OF_THREE = Analysis(
    lambda d, r: limits(ts.compare_many(d, "y", by="G").tests[0]),
    "`ttest_ind`",
    lambda d, truth: holds(stats.ttest_ind(*groups(d)).confidence_interval(1 - 0.05 / 3), truth),
)

RANKS = Analysis(
    lambda d, r: limits(ts.brunner_munzel(*groups(d))),
    "`mannwhitneyu`",
    lambda d, truth: bool(stats.mannwhitneyu(*groups(d)).pvalue > 0.05),
)

UNITS, PREDICTORS = "y ~ G + C(unit)", "y ~ G + " + " + ".join(f"x{i}" for i in range(8))
HALF_AGAIN = float(np.log(1.5))
BETA, POISSON = model(family="beta"), model(family="poisson", on_link=HALF_AGAIN)
RATES = model(scale="ratio", on_link=HALF_AGAIN, family="poisson", exposure="days")
HAZARDS = RATES._replace(ours=_hazards)
BINOMIAL: dict[str, Any] = {"family": "binomial", "trials": "n"}
SURVIVAL = model(on_link=np.diff(special.logit([0.8, 0.65]))[0], **BINOMIAL)
LIFT = model(scale="ratio", on_link=np.diff(special.logit([0.03, 0.045]))[0], **BINOMIAL)

STUDIES = {
    "Measurements, by `quap`": [
        Study("6 and 6 alike", normal(6, 1, 6, 1), 1, model()),
        Study("Triplicates", normal(3, 1, 3, 1), 1, model(), widest=1.8),
        Study("Ratings, four to a cell", ratings_by_task, 0, model("y ~ G * task")),
        Study("6 noisy and 24 quiet", normal(6, 4, 24, 1), 1, model()),
        Study("200 and 2,000, SDs 1.4 to 1", normal(200, 1.4, 2000, 1), 1, model()),
        Study("Unequal spread and a covariate", covariate, 1, model("y ~ G + x")),
        Study(
            "Unequal spread, after another factor",
            normal(12, 3, 48, 1, site=["north", "south"] * 30),
            1,
            model("y ~ site + G"),
        ),
        Study(
            "4 noisy and 100 quiet, at three sites",
            lambda r: normal(4, 4, 100, 1, site=r.choice(list("abc"), 104))(r),
            1,
            model("y ~ site + G"),
        ),
        Study("Noisy cells at two sites, and a stray row", stray_row, 1, model("y ~ G + site")),
        Study("A larger gap at the noisier site", noisy_site, 1, model("y ~ G + C(s)")),
        Study("A covariate whose slope differs, 15 and 90", slopes, 1, model("y ~ G + x")),
        Study("Six arms of unequal spread, and sex", six_arms, 1, model("y ~ G + sex")),
        Study("Pairs, with a term for each", pairs, 1, model(UNITS)),
        Study("Three unequal conditions in blocks", three_in_blocks, 1, model(UNITS)),
        Study(
            "Four to a cell, at four sites",
            normal(16, 1, 16, 1, site=list("abcd") * 8),
            1,
            model("y ~ G + site"),
        ),
        Study("A slope, with noise in proportion to x", with_x(100, 100, fan), 2, slope(), 0.91),
        Study("A slope over doses, with a constant CV", with_x(30, 30, doses), 1, slope(), 0.92),
        Study(
            "Rare yeses, and no family named",
            with_x(300, 30, unrelated(lambda r, n: r.binomial(1, 0.05, n))),
            0,
            model("y ~ G + x"),
        ),
    ],
    "Shares, counts and k of n, by `quap`": [
        Study("Shares, 20 a group, unequal spread", beta(20, 8, 30), 0, BETA),
        Study("Shares, 1,000 a group, unequal spread", beta(1000, 10, 18), 0, BETA),
        Study("Counts that are truly Poisson", counts(12, 4), 2, POISSON),
        Study("The same, two rows a group", counts(2, 20), 10, POISSON, widest=3),
        Study("Counts with twice the variance", counts(10, 10, 1), 5, POISSON),
        Study("Rare, clumped counts", counts(30, 0.5, 1), 0.25, POISSON),
        Study("Counts with a long tail", long_tail, 1, model(scale="ratio", family="poisson")),
        Study("Unequal exposure and varying rates", exposed(0.6), 1.5, RATES),
        Study("A few rows hold most of the exposure", exposed(1.5), 1.5, RATES, least=0.9),
        Study("Counts in pairs, mostly zeros", sparse(50, 0.08, 2), 2, log_scale(UNITS, 2)),
        Study("k of n, truly binomial", litters(), -0.15, SURVIVAL),
        Study("k of n, in litters that differ", litters(4), -0.15, SURVIVAL),
        Study("One total for each group", totals, 1.5, LIFT),
        Study("One total for each group at each site", sites, 0, model("y ~ G + site", **BINOMIAL)),
    ],
    "By `compare` and `cohens_d`": [
        Study("6 noisy values and 24 quiet", normal(6, 4, 24, 1), 1, means()),
        Study("Before and after", pairs, 1, means(pair="unit")),
        Study("Ten cells from each mouse", mice, 1, means(unit="unit")),
        Study("Rare yeses, 20 and 200", yeses(20, 0.05, 200, 0.05), 0, shares()),
        Study("The same, coded 1 and 2", yeses(20, 0.05, 200, 0.05, no=1), 0, means()),
        Study(
            "Scores of 0 or 100",
            lambda r: yeses(20, 0.05, 20, 0.3)(r).assign(y=lambda d: 100 * d.y),
            25,
            means(),
        ),
        Study("Rare yeses within cages", cages, 0, shares(unit="unit")),
        Study("Nearly all yes", yeses(25, 0.95, 50, 0.98), 0.03, shares()),
        Study("A ratio of risks", yeses(300, 0.1, 300, 0.15), 1.5, shares(scale="ratio")),
        Study("Yes or no in pairs", paired_yeses, 0.03, means(pair="unit")),
        Study("A ratio of skewed means", skewed(40, 40, 0.7), 2, means(scale="ratio")),
        Study("The same, more skewed, 20 and 200", skewed(200, 20, 1), 2, means(scale="ratio")),
        Study("A fold change", skewed(40, 40, 0.7), 2, means(scale="log")),
        Study("d, 10 noisy and 40 quiet", normal(10, 2, 40, 1, 0.5 * 2.5**0.5), 0.5, COHENS_D),
        Study("d, 20 and 20 alike", normal(20, 1, 20, 1, 0.5), 0.5, COHENS_D),
    ],
    "Skewed data in unequal groups, by `compare`": [
        Study(
            "Ratings at the ceiling, 200 and 15",
            alike(lambda r, n: r.choice([3, 4, 5], n, p=[0.04, 0.08, 0.88]), 200, 15),
            0,
            welch(),
        ),
        Study(
            "Rare counts, 400 and 20", alike(lambda r, n: r.poisson(0.1, n), 400, 20), 0, welch()
        ),
        Study("Revenue, 2,000 and 100", alike(spending, 2000, 100), 0, welch()),
        Study(
            "The same, with a covariate",
            with_x(2000, 100, unrelated(spending)),
            0,
            adjusted()._replace(usual=welch().usual, covers=welch().covers),
        ),
        Study("Costs, 200 and 20", skewed(200, 20, 1.5, 1), 0, welch()),
    ],
    "With a covariate, by `compare`": [
        Study("A baseline, 24 quiet and 12 noisy", with_x(24, 12, noisier_in_b), 1, adjusted()),
        Study("A baseline, 5 and 5", with_x(5, 5, noisier_in_b), 1, adjusted()),
        Study(
            "Noise that grows with the confounder",
            with_x(70, 30, fanning_confounder),
            1,
            adjusted(),
        ),
        Study("Unequal slopes, 90 and 15", with_x(90, 15, steeper_in_b), 1, adjusted()),
        Study("A difference of risks", with_x(120, 60, risks), 0.1, adjusted()),
        Study("Classes with a baseline", classes, 1, adjusted(unit="unit")),
    ],
    "The other routes of the cheat sheet": [
        Study("One mean, of 8 values", one_group, 103, ONE_MEAN),
        Study("One rate, near 90%", one_total, 0.9, ONE_RATE),
        Study("Two totals", totals, 0.015, TWO_TOTALS),
        Study("Many trials under both conditions", trials, 1, means(unit="unit", pair="unit")),
        Study("A crossover with unequal orders", crossover, 1, CROSSOVER),
        Study("A baseline in a randomised study", baseline, 1, adjusted()),
        Study("The change in groups that start apart", towns, 1, CHANGE),
        Study("A confounder", confounded, 1, adjusted()),
        Study(
            "Yes or no, with a confounder",
            confounded_yeses,
            0,
            model("y ~ G + x", family="bernoulli"),
        ),
        Study("A gap that varies between three sites", blocks, 2, model("y ~ G * C(site)")),
        Study("How far the gap differs between the sexes", subgroups, 2, INTERACTION),
        Study("One of three comparisons, at 98.3%", three_groups, 1, ONE_OF_THREE, 0.975, 2),
        Study("Cross-validation of a stable model", folds, 0, FOLDS),
        Study("Shares near the ceiling", beta(20, 8, 30), 0, means()),
        Study("Time until an event", waiting, 1.5, HAZARDS),
        Study("Revenue that is mostly zeros", revenue, 1, means(scale="ratio")),
        Study(
            "Ratings in pairs",
            in_pairs(15, lambda r, own: r.normal(3 + own, [[0.4], [1.0]]).round().clip(1, 5)),
            0,
            means(pair="unit"),
        ),
        Study(
            "Counts in pairs",
            in_pairs(
                25, lambda r, own: r.poisson(np.exp(own) * r.gamma(4, [[1.0], [1.5]], (2, 25)))
            ),
            1.5,
            means(pair="unit", scale="ratio"),
        ),
        Study(
            "The same, in a few clumps",
            sparse(30, 0.4, 1, 2),
            np.e,
            means(pair="unit", scale="ratio"),
            widest=2,
        ),
        Study(
            "Titres in pairs, in doubling steps",
            in_pairs(15, lambda r, own: 2 ** r.normal(2 * own + [[5], [7]]).round()),
            4,
            means(pair="unit", scale="log"),
        ),
        Study("Counts within clinics of unequal size", clinics, 0, means(unit="unit")),
        *(Study(*fields) for fields in ROUTES),
    ],
}


def all_gain_alike(r: Generator, own: Any) -> Any:
    return (np.exp(1.5 * own) + [[0], [1]]) * r.lognormal(0, 0.3, (2, 15))


def skewed_and_quiet(r: Generator) -> Table:
    return table(r.normal(0, 0.3, 20), r.lognormal(0, 1, 20))


TRIPLED, A_SEVENTH = skewed(200, 20, 1.5, 3), skewed(200, 20, 1.5, 1 / 7)
GAINS, FOUR_NOISY = in_pairs(15, all_gain_alike), normal(30, 1, 4, 5, 0)
SKEWED_GAINS = in_pairs(15, lambda r, own: own + r.lognormal(0, 1, 15) * [[0], [1]])
PAIRED = means(pair="unit")

# Studies in which the default is known to fall short, and the call that the page advises instead.
# The page prints them; no test holds them.
SHORT = [
    Study("Costs, 200 and 20, tripled in the small group", TRIPLED, 2 * np.exp(1.125), welch()),
    Study("The same, as a ratio", TRIPLED, 3, means(scale="ratio")),
    Study(
        "Costs, 200 and 20, a seventh in the small group",
        A_SEVENTH,
        -6 / 7 * np.exp(1.125),
        welch(),
    ),
    Study("Skewed differences in 15 pairs", SKEWED_GAINS, np.exp(0.5), PAIRED),
    Study("The same, by `bootstrap`", SKEWED_GAINS, np.exp(0.5), bootstrapped(PAIRED, paired=True)),
    Study("20 skewed values and 20 quiet ones", skewed_and_quiet, np.exp(0.5), welch()),
    Study("The same, by `bootstrap`", skewed_and_quiet, np.exp(0.5), bootstrapped(welch())),
    Study("`bootstrap` of costs, 200 and 20", skewed(200, 20, 1.5, 1), 0, bootstrapped(welch())),
    Study(
        "A ratio of skewed means in 15 pairs, where all gain alike",
        GAINS,
        1 + np.exp(-1.125),
        means(pair="unit", scale="ratio"),
    ),
    Study("The same, as a difference", GAINS, np.exp(0.3**2 / 2), PAIRED),
    Study("`brunner_munzel`, 4 noisy and 30 quiet", FOUR_NOISY, 0.5, RANKS),
    Study("The same, as a difference of means", FOUR_NOISY, 0, means()),
    Study("A slope over doses, with a constant CV, in 20 rows", with_x(10, 10, doses), 1, slope()),
    Study("A handful of events, in one or two rows", counts(15, 0.2, 4), 0.1, POISSON),
    Study("A few clumps of events, in pairs", sparse(30, 0.4, 1, 2), 1, log_scale(UNITS, 1)),
    Study(
        "Log odds, from 80 rows and 10 coefficients",
        many_predictors,
        1,
        log_scale(PREDICTORS, 1, "bernoulli"),
    ),
    Study("Log odds, in 20 units of 12 rows", yeses_in_units, 2, log_scale(UNITS, 2, "bernoulli")),
]


def mostly_zero(r: Generator, effect: float) -> tuple[Any, Any]:
    x, y = (
        r.binomial(1, p, n) * r.integers(1, 20, n)
        for n, p in ((10, 0.01 + effect / 3), (600, 0.01))
    )
    return x, np.r_[y, 1] if not (x.any() or y.any()) else y


def shuffled_means(x: Any, y: Any, r: Generator) -> float:
    def gap(x: Any, y: Any, axis: int) -> Any:
        return x.mean(axis) - y.mean(axis)

    return float(stats.permutation_test((x, y), gap, n_resamples=999, rng=r).pvalue)


def fall(name: str, n_a: int, n_b: int, sigma: float, log_ratio: float, power: float) -> Test:
    """Allowing for skew must not cost all the power to see a fall in the smaller group."""
    return Test(
        f"`compare`, {name} of skewed values, {n_a} and {n_b}",
        lambda r, effect: (
            r.lognormal(-effect * log_ratio, sigma, n_b),
            r.lognormal(0, sigma, n_a),
        ),
        lambda x, y, r: ts.compare(table(y, x), "y", by="G").pvalue,
        welch().usual,
        lambda x, y, r: stats.ttest_ind(x, y, equal_var=False).pvalue,
        power,
    )


def ranks_in_three(x: Any, y: Any, r: Generator) -> float:
    """The least corrected p-value among x and the two rows of y."""
    data = Table({"G": np.repeat(list("ABC"), len(x)), "y": np.r_[x, *y]})
    return float(ts.compare_many(data, "y", by="G", scale="ranks").table.pvalue.min())


TESTS = [
    fall("a sevenfold fall", 200, 20, 1.5, 2, power=0.55),
    fall("a halving", 100, 25, 1, 0.693, power=0.65),
    fall("a halving", 60, 30, 1, 0.693, power=0.68),
    Test(
        "`brunner_munzel`, 4 and 30",
        lambda r, effect: (r.normal(2.5 * effect, 1, 4), r.normal(0, 1, 30)),
        lambda x, y, r: ts.brunner_munzel(x, y).pvalue,
        "`brunnermunzel`",
        lambda x, y, r: stats.brunnermunzel(x, y).pvalue,
        power=0.85,
    ),
    Test(
        "`compare_many` on ranks, three groups of six",
        lambda r, effect: (r.normal(2.5 * effect, 1, 6), r.normal(0, 1, (2, 6))),
        ranks_in_three,
        "`kruskal`",
        lambda x, y, r: stats.kruskal(x, *y).pvalue,
        power=0.85,
    ),
    Test(
        "`permutation`, 10 noisy and 40 quiet",
        lambda r, effect: (r.normal(3 * effect, 3, 10), r.normal(0, 1, 40)),
        lambda x, y, r: ts.permutation(x, y, resamples=999, rng=r).pvalue,
        "`permutation_test` of the means",
        shuffled_means,
        power=0.7,
    ),
    Test(
        "`brunner_munzel`, ratings of unequal spread",
        lambda r, effect: (rated(r, 3 + effect, 2, 15), rated(r, 3, 0.6, 60)),
        lambda x, y, r: ts.brunner_munzel(x, y).pvalue,
        "`mannwhitneyu`",
        lambda x, y, r: stats.mannwhitneyu(x, y).pvalue,
        power=0.3,
    ),
    Test(
        "`mann_whitney`, mostly zeros, 10 and 600",
        mostly_zero,
        lambda x, y, r: ts.mann_whitney(x, y).pvalue,
        "`mannwhitneyu`",
        lambda x, y, r: stats.mannwhitneyu(x, y).pvalue,
        power=0.8,
    ),
    Test(
        "`equivalence`, when the truth is on the bound",
        lambda r, effect: (r.normal(2 - 2 * effect, 2, 15), r.normal(0, 1, 60)),
        lambda x, y, r: ts.equivalence(ts.compare(table(y, x), "y", by="G"), bound=2).pvalue,
        "`ttost_ind`",
        lambda x, y, r: ttost_ind(x, y, -2, 2)[0],
        power=0.8,
    ),
    Test(
        "Holm's method, any of five outcomes",
        lambda r, effect: (r.normal(effect, 1, (5, 20)), r.normal(0, 1, (5, 20))),
        # Holm's smallest p-value, without the garbage collection that statsmodels runs each time.
        lambda x, y, r: min(1, 5 * np.min(ts.welch(x, y, axis=1).pvalue)),
        "`ttest_ind`, five times",
        lambda x, y, r: stats.ttest_ind(x, y, axis=1).pvalue.min(),
        power=0.8,
    ),
]
