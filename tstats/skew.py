"""Welch's test, allowing for skew in a group that is smaller than the other.

A small sample from a skewed population usually misses the rare large values. Its mean and its SD
are then both too small, and the limit of Welch's interval on the side of the long tail is too near.
That one limit is taken from a gamma distribution instead, as it is for a count.
"""

from dataclasses import replace
from functools import partial
from math import sqrt
from typing import NamedTuple, cast

import numpy as np
from scipy import special

from ._checks.arrays import Array
from ._checks.options import Alternative
from ._checks.samples import Samples
from .distributions.t import t_critical, t_pvalue
from .distributions.tails import pvalue_from_tails, tail_area
from .results import Interval
from .results.ttest import TTest
from .ttests import t_interval


class GammaTail(NamedTuple):
    """How far the true difference may lie from the estimate, on the side of the long tail."""

    side: int  # 1 if that is above the estimate, -1 if below
    start: float
    shape: float
    scale: float

    def beyond(self, distance: float) -> float:
        """The tail's area beyond this distance."""
        return float(special.gammaincc(self.shape, max(distance - self.start, 0) / self.scale))

    def reach(self, area: float) -> float:
        """The distance that has this area beyond it."""
        return float(self.start + self.scale * special.gammainccinv(self.shape, area))


def allow_for_skew(test: TTest, residuals: Array | None = None) -> TTest:
    """The test as it stands, unless skew would lengthen its 95% interval by a tenth.

    With covariates, pass the regression's `residuals`: only their skew matters.
    """
    samples = test._samples
    if len(samples) == 1 or samples[0].n == samples[1].n:
        return test
    if residuals is None:
        residuals = np.concatenate([group.values - group.mean for group in samples])
    tail, margin = gamma_tail(samples, residuals), t_critical(test.df, 0.05, "two-sided") * test.se
    if tail is None or tail.reach(0.025) - margin < 0.1 * (2 * margin):
        return test
    return skewed_test(test, tail, test.mu, test.alternative, test.level)


def gamma_tail(samples: Samples, residuals: Array) -> GammaTail | None:
    """The long tail of the difference, if the residuals are clearly skewed."""
    small, large = sorted(samples, key=lambda sample: sample.n)
    n, unit = small.n + large.n, max(small.sd, large.sd)  # in SDs, no cube overflows
    residuals = residuals / unit
    squares = residuals * residuals
    skewness = (squares @ residuals / n) / squares.mean() ** 1.5
    if abs(skewness) <= 3 * sqrt(6 / n):  # three standard errors, in a normal sample
        return None

    # Measure the values from their floor, turned so that the long tail points upwards.
    sign = 1 if skewness > 0 else -1
    values = sign * np.concatenate([small.values, large.values])
    heights = (values - values.min()) / unit
    mean_small, mean_large = heights[: small.n].mean(), heights[small.n :].mean()

    # As in a quasi-Poisson model, variance = dispersion * mean. The small group's true mean then
    # has the limits of a gamma distribution. Those of a count allow for one event more than was
    # seen, so that a group of zeros has limits too; ours do so as far as the values are zeros.
    dispersion = squares.sum() / (n - 2) / heights.mean()
    scale = dispersion / small.n
    unseen = scale * np.mean(heights == 0)
    of_large = squares[small.n :] if small is samples[0] else squares[: large.n]
    variance_small = scale * (mean_small + unseen)
    variance_large = of_large.sum() / (large.n - 1) / large.n

    # Variances add, and third moments subtract. A gamma's third moment is 2 variance² / mean.
    variance = variance_small + variance_large
    third = 2 * scale * variance_small - (2 * variance_large**2 / mean_large if mean_large else 0)
    if third <= 1e-4 * variance**1.5:  # the two groups' skews cancel
        return None
    scale = third / (2 * variance)  # of the gamma that has these moments (Pearson's type III)
    side = sign if small is samples[0] else -sign
    return GammaTail(side, unit * (unseen - variance / scale), variance / scale**2, unit * scale)


def skewed_test(
    test: TTest, tail: GammaTail, mu: float, alternative: Alternative, level: float
) -> TTest:
    """On the side of the long tail, a value is rejected only if t and the gamma both reject it."""
    test = cast(TTest, test._again(mu, alternative, level))
    # The chance of an estimate as low as ours if mu is true, and of one as high.
    below, above = (t_pvalue(test.statistic, test.df, side) for side in ("less", "greater"))
    by_gamma = tail.beyond(tail.side * (mu - test.estimate))
    below, above = (max(below, by_gamma), above) if tail.side > 0 else (below, max(above, by_gamma))
    return replace(
        test,
        pvalue=pvalue_from_tails(below, above, alternative),
        _again=partial(skewed_test, test, tail),
        _interval=partial(_interval, test, tail),
        _skewed=True,
    )


def _interval(test: TTest, tail: GammaTail) -> Interval:
    low, high = t_interval(test.estimate, test.se, test.df, test.alternative, test.level)
    area = tail_area(1 - test.level, test.alternative)
    limit = test.estimate + tail.side * tail.reach(area)
    return Interval(low, max(high, limit)) if tail.side > 0 else Interval(min(low, limit), high)
