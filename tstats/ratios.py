"""Times as large: t-tests of a ratio of geometric means, and of a ratio of means."""

from dataclasses import replace
from functools import partial
from math import inf, log

import numpy as np

from ._checks.options import Alternative
from ._checks.samples import Samples
from ._checks.ties import raw
from .distributions.t import t_pvalue
from .distributions.tails import invert
from .results import Interval, TTest
from .ttests import t_test, welch_error


def geometric_ratio(logs: TTest, mu: float, alternative: Alternative, level: float) -> TTest:
    """A difference of logarithms is the logarithm of a ratio, so undo them at the end."""
    test = t_test(
        logs._kind, logs._samples, logs.estimate, logs.se, logs.df, log(mu), alternative, level
    )
    with np.errstate(over="ignore"):
        estimate, *ci = np.exp([test.estimate, *test.ci]).tolist()
    again, interval = partial(geometric_ratio, logs), partial(Interval, *ci)
    test = replace(test, estimate=estimate, mu=mu, _again=again, _interval=interval)
    return replace(test, scale="log", _difference=logs)


def ratio_of_means(plain: TTest, mu: float, alternative: Alternative, level: float) -> TTest:
    """Fieller's idea: the true ratio is r if x and r times y have the same mean."""
    samples = plain._samples
    x, y = samples[0].pair or samples
    if not (x.mean and y.mean):
        raise ValueError(
            f"Every value of {y.name if x.mean else x.name} is zero, so a t-test has no interval "
            "for a ratio. For counts, use quap with family='poisson'; otherwise compare the share "
            "of values that are not zero."
        )
    ratio = x.mean / y.mean
    gap, se, df = _against(samples, mu)
    test = t_test(plain._kind, samples, gap, se, df, 0, alternative, level)
    se_of_log = float(_against(samples, ratio)[1] / x.mean)
    interval = partial(_interval, samples, ratio, se_of_log, alternative, level)
    again = partial(ratio_of_means, plain)
    test = replace(test, estimate=ratio, se=se_of_log, mu=mu, _again=again, _interval=interval)
    return replace(test, scale="ratio", _difference=plain)


def _against(samples: Samples, ratio: float) -> tuple[float, float, float]:
    """The mean of x less `ratio` times that of y, its standard error, and the df."""
    x, y = samples[0].pair or samples
    gap = x.mean - ratio * y.mean
    if samples[0].pair:
        sd = max(np.std(raw(x) - ratio * raw(y), ddof=1), x.rounding * x.mean)
        return gap, sd / np.sqrt(x.n), x.n - 1
    # Positive values spread in proportion to their mean, and a sample that missed the large ones
    # understates both. So if the hypothesis puts a group's mean higher, its SD rises with it.
    common = (x.n * x.mean + y.n * ratio * y.mean) / (x.n + y.n)
    sd_x, sd_y = x.sd * max(common / x.mean, 1), y.sd * max(common / y.mean, ratio)
    return gap, *welch_error(sd_x, x.n, sd_y, y.n)


def _interval(
    samples: Samples, ratio: float, step: float, alternative: Alternative, level: float
) -> Interval:
    def tail(value: float, side: int) -> float:
        gap, se, df = _against(samples, value)
        return float(t_pvalue(side * gap / se, df, "greater"))

    low, high = invert(tail, ratio, step, (0, inf), alternative, level)
    # In pairs, far ratios can stand although nearer ones fall. The interval must hold them too.
    alpha = (1 - level) / (2 if alternative == "two-sided" else 1)
    low = 0.0 if tail(ratio * 1e-12, 1) > alpha else low
    high = inf if tail(ratio * 1e12, -1) > alpha else high
    return Interval(low, high)
