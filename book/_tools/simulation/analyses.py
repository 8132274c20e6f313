"""Our default call for a study, paired with the call that SciPy or statsmodels would lead to."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.random import Generator
from scipy import stats
from statsmodels.othermod.betareg import BetaModel

import tstats as ts

Table = pd.DataFrame


class Analysis(NamedTuple):
    ours: Callable[[Table, Generator], tuple[float, ...]]  # the estimate and its 95% limits
    usual: str
    covers: Callable[[Table, float], bool]  # whether the usual call's interval holds the truth


def groups(data: Table) -> tuple[Any, Any]:
    """The outcomes of B and of A."""
    return data.y[data.G == "B"].to_numpy(float), data.y[data.G == "A"].to_numpy(float)


def model(
    formula: str = "y ~ G", scale: Any = "response", on_link: float = 0, **options: Any
) -> Analysis:
    """A regression. statsmodels is judged on its own coefficient, whose true value is `on_link`."""
    family = options.get("family", "normal")

    def ours(data: Table, rng: Generator) -> tuple[float, ...]:
        fit = ts.quap(formula, data, draws=2000, rng=rng, **options)
        contrast = fit.contrast("G", "B", "A", scale=scale, level=0.95)
        return float(np.median(contrast.draws)), *contrast.interval

    def covers(data: Table, truth: float) -> bool:
        if family == "normal":
            fit = smf.ols(formula, data).fit()
        elif family == "beta":
            fit = BetaModel.from_formula(formula, data).fit(disp=False)
        elif family == "poisson":
            fit = smf.glm(
                formula, data, family=sm.families.Poisson(), exposure=data.get("days")
            ).fit()
        else:
            binomial = sm.families.Binomial()
            fit = smf.glm(formula.replace("y", "y + I(n - y)", 1), data, family=binomial).fit()
        low, high = fit.conf_int().loc["G[T.B]"]
        return bool(low <= (truth if family == "normal" else on_link) <= high)

    names = {"normal": "`ols`", "beta": "`BetaModel`"}
    return Analysis(ours, names.get(family, f"`glm`, {family}"), covers)


def log_scale(formula: str, truth: float, family: str = "poisson") -> Analysis:
    """The same, for a log ratio or log odds ratio, on which both calls are judged."""
    return model(formula, "link", truth, family=family)


def _compare(**options: Any) -> Callable[[Table, Generator], tuple[float, ...]]:
    def ours(data: Table, rng: Generator) -> tuple[float, ...]:
        result = ts.compare(data, "y", by="G", **options)
        return result.estimate, *result.ci

    return ours


def means(**options: Any) -> Analysis:
    """`compare`, beside SciPy's t-test of the rows, scaled or logged to test the true ratio."""
    scale = options.get("scale", "difference")

    def covers(data: Table, truth: float) -> bool:
        b, a = groups(data)
        b = b - truth if scale == "difference" else b / truth
        test = stats.ttest_rel if "pair" in options else stats.ttest_ind
        return not test(*(map(np.log, (b, a)) if scale == "log" else (b, a))).pvalue < 0.05

    return Analysis(
        _compare(**options), "`ttest_rel`" if "pair" in options else "`ttest_ind`", covers
    )


def adjusted(formula: str = "y ~ G + x", adjust: str = "x", **options: Any) -> Analysis:
    """`compare` with a covariate, beside least squares with its usual errors."""
    return model(formula)._replace(ours=_compare(adjust=[adjust], **options))


def slope(formula: str = "y ~ G + x") -> Analysis:
    """The coefficient of x."""

    def ours(data: Table, rng: Generator) -> tuple[float, ...]:
        draws = ts.quap(formula, data, draws=2000, rng=rng).draws["x"]
        return tuple(np.quantile(draws, [0.5, 0.025, 0.975]))

    def covers(data: Table, truth: float) -> bool:
        low, high = smf.ols(formula, data).fit().conf_int().loc["x"]
        return bool(low <= truth <= high)

    return Analysis(ours, "`ols`", covers)


def welch() -> Analysis:
    """`compare`, beside Welch's test as SciPy has it."""

    def covers(data: Table, truth: float) -> bool:
        low, high = stats.ttest_ind(*groups(data), equal_var=False).confidence_interval()
        return bool(low <= truth <= high)

    return Analysis(_compare(), "`ttest_ind`, Welch's", covers)


def bootstrapped(beside: Analysis, paired: bool = False) -> Analysis:
    """`bootstrap`, beside the usual call of another analysis."""

    def ours(data: Table, rng: Generator) -> tuple[float, ...]:
        result = ts.bootstrap(*groups(data), paired=paired, resamples=999, rng=rng)
        return result.estimate, *result.ci

    return beside._replace(ours=ours)


def shares(**options: Any) -> Analysis:
    """`compare`, beside statsmodels' interval for two proportions of the rows."""

    def covers(data: Table, truth: float) -> bool:
        counts = [size for v in groups(data) for size in ((v == data.y.max()).sum(), v.size)]
        kind = "ratio" if "scale" in options else "diff"
        low, high = sm.stats.confint_proportions_2indep(*counts, compare=kind)
        return bool(low <= truth <= high)

    return Analysis(_compare(**options), "`confint_proportions_2indep`", covers)


def _d(data: Table, rng: Generator) -> tuple[float, ...]:
    d = ts.cohens_d(*groups(data))
    return d.estimate, *d.ci


def _pooled_d_covers(data: Table, truth: float) -> bool:
    b, a = groups(data)
    g, variance = sm.stats.effectsize_smd(
        b.mean(), b.std(ddof=1), b.size, a.mean(), a.std(ddof=1), a.size
    )
    return bool(abs(g - truth) <= 1.96 * np.sqrt(variance))


COHENS_D = Analysis(_d, "`effectsize_smd`", _pooled_d_covers)
