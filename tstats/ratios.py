"""Times as large: t-tests of a ratio of geometric means, and of a ratio of means."""

from functools import partial
from math import inf, log

import numpy as np

from ._checks.options import Alternative, Scale
from ._checks.samples import Samples, groups
from .distributions.t import t_pvalue
from .distributions.tails import invert
from .results import Interval
from .results.ttest import TTest
from .standard_errors import against


def ratio_test(
    plain: TTest, scale: Scale, mu: float, alternative: Alternative, level: float
) -> TTest:
    """Test a ratio, given the `plain` test of the difference in the values or their logarithms."""
    samples = plain._samples
    x, y = groups(samples)
    if scale == "log":  # a difference of logarithms is the logarithm of a ratio
        t, se, df = (plain.estimate - log(mu)) / plain.se, plain.se, plain.df
        with np.errstate(over="ignore"):
            logs = plain.estimate, *plain._again(0, alternative, level).ci
            ratio, low, high = np.exp(logs).tolist()
        interval = partial(Interval, low, high)
    elif x.mean and y.mean:  # Fieller's idea: the true ratio is r if x and r y have the same mean
        gap, se, df = _against(samples, mu)
        t, ratio = gap / se, x.mean / y.mean
        se = _against(samples, ratio)[1] / x.mean  # of the ratio's logarithm
        interval = partial(_interval, samples, ratio, se, alternative, level)
    else:
        raise ValueError(
            f"Every value of {y.name if x.mean else x.name} is zero, so a t-test has no interval "
            "for a ratio. For counts, use quap with family='poisson'; otherwise compare the share "
            "of values that are not zero."
        )
    pvalue = float(t_pvalue(t, df, alternative))
    options = mu, alternative, level, partial(ratio_test, plain, scale), interval
    origin = plain._kind, plain._effect, plain
    return TTest(samples, ratio, pvalue, *options, t, df, se, *origin, scale=scale)


def _against(samples: Samples, ratio: float) -> tuple[float, float, float]:
    """The mean of x less `ratio` times that of y, its standard error, and the df."""
    x, y = groups(samples)
    if not samples[0].pair:
        # Positive values spread in proportion to their mean, and a sample that missed the large
        # ones understates both. So if the hypothesis puts a mean higher, its SD rises with it.
        common = (x.n * x.mean + y.n * ratio * y.mean) / (x.n + y.n)
        sd_x, sd_y = x.sd * max(common / x.mean, 1), y.sd * max(common / (ratio * y.mean), 1)
        samples = x._replace(sd=sd_x), y._replace(sd=sd_y)
    gap, se, df = against(samples, ratio)
    least = x.rounding * x.mean / np.sqrt(x.n)  # for pairs that all have this very ratio
    return gap, float(max(se, least)), float(df)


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
