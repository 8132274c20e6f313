"""Tests on ranks. Each takes numbers or the steps of an ordered scale, and allows for ties."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from ._checks.arguments import read
from ._checks.arrays import Number
from ._checks.frames import listed
from ._checks.options import Alternative, check_alternative, probability
from ._checks.samples import Samples
from ._checks.ties import differences, pooled_values, tally
from .distributions import placements, rank_sums
from .distributions.tails import pvalue_from_tails, tail_area
from .results import Interval
from .results.ranks import RankTest, Superiority


def brunner_munzel(
    x: ArrayLike, y: ArrayLike, *, alternative: Alternative = "two-sided", level: float = 0.95
) -> Superiority:
    """Estimate how often a value of `x` exceeds one of `y`, whatever the two spreads.

    This is to `mann_whitney` what Welch's test is to the pooled one. The null hypothesis is that
    x wins half the time. Brunner and Munzel's variance is used as a score test would use it,
    scaled to the value under test, so the interval stays between 0 and 1 and groups that do not
    overlap get a p-value. That p is a little larger than SciPy's, most of all in small samples,
    where SciPy's rejects too often. This is the "Brunner-Munzel score test".

    With fewer than five values in a group, the p-value is that of the "Brunner-Munzel permutation
    test" (Neubert and Brunner 2007): twice the smaller tail of their statistic over all ways to
    label the values, or over a fixed selection of 100,000 if there are more.

    Parameters
    ----------
    x, y : array_like or ordered categorical
        Two independent samples. Missing values are left out and counted in ``dropped``.
    alternative : {"two-sided", "less", "greater"}
        How `x` tends to compare with `y` if the null hypothesis is false.
    level : float
        The confidence level of the interval.

    Returns
    -------
    Superiority
        Its ``estimate`` is the share of all (x, y) pairings that x wins, a tie counting half.

    Examples
    --------
    >>> import tstats as ts
    >>> ts.brunner_munzel([2, 4, 5, 5, 5], [1, 2, 3, 3, 4]).estimate
    0.84
    """
    check_alternative(alternative)
    return superiority_test(_read(x, y, paired=False), alternative, probability("level", level))


def superiority_test(samples: Samples, alternative: Alternative, level: float) -> Superiority:
    """The Brunner-Munzel test of two independent samples."""
    (a, b), (in_x, in_y) = samples, _tallied(samples)
    estimate = float(in_x @ _beaten(in_y)) / (a.n * b.n)
    per_trial = _variance_per_trial(estimate, in_x, in_y)
    statistic = float((estimate - 0.5) / np.sqrt(per_trial * 0.5 * 0.5))
    below, above, exact = special.ndtr(statistic), special.ndtr(-statistic), False
    critical = -special.ndtri(tail_area(1 - level, alternative))
    low, high = _wilson(estimate, per_trial, critical)
    method = "Brunner-Munzel score test"

    if min(a.n, b.n) < 5:
        z = statistic
        statistic, below, above, exact = placements.permuted(in_x, in_y)
        method = "Brunner-Munzel permutation test" + ", exact" * exact
        # Where a limit would contradict this test, its variance is rescaled to match the test's z.
        z_above, z_below = -special.ndtri(np.clip([above, below], 1e-16, 1 - 1e-16))
        beyond = critical + 1e-9  # a p-value of exactly alpha does not reject
        if (low > 0.5) != (z_above > beyond):
            low = _rescaled(estimate, per_trial, critical, z, z_above)
        if (high < 0.5) != (z_below > beyond):
            high = 1 - _rescaled(1 - estimate, per_trial, critical, -z, z_below)

    pvalue, effect = pvalue_from_tails(below, above, alternative), 2 * estimate - 1
    ci = Interval(0.0 if alternative == "less" else low, 1.0 if alternative == "greater" else high)
    test = method, statistic, pvalue, effect, alternative, exact, 0
    return Superiority(samples, *test, estimate, ci, level)


def _variance_per_trial(estimate: float, in_x: Number, in_y: Number) -> float:
    """The variance of the estimate is this times p (1 - p), as a share's is with 1 / n."""
    per_trial, if_apart, most = 0.0, 0.0, estimate * (1 - estimate)
    for own, other in ((in_x, in_y), (in_y, in_x)):
        n, others = own.sum(), other.sum()
        shares = _beaten(other) / others
        squares, df = own @ (shares - own @ shares / n) ** 2, n - 1
        # A few values can agree by luck, so one more is imagined, with a part of the greatest
        # variance, 1/4. Between groups of one size, where unequal spreads do little harm, the part
        # is a third, as if the groups were alike. Beside a far larger group it is the whole.
        part = others / (2 * n + others)
        per_trial += (squares + part * n / df / 4) / (df * most + 1 / 4) / n
        if_apart += part / df
    return max(per_trial, if_apart * (2 * estimate - 1) ** 2)  # nothing beats no overlap


def _wilson(estimate: float, per_trial: float, critical: float) -> list[float]:
    """Wilson's interval: every p from which the estimate is within the critical z."""
    k = critical**2 * per_trial
    reach = critical * np.sqrt(per_trial * (estimate * (1 - estimate) + k / 4))
    limits = (estimate + k / 2 + np.array([-reach, reach])) / (1 + k)
    return [float(limit) for limit in limits.clip(0, 1).round(14)]  # p = alpha gives a half


def _rescaled(estimate: float, per_trial: float, critical: float, z: float, goal: float) -> float:
    """The lower limit, under the variance that turns the score test's z into `goal`."""
    return _wilson(estimate, per_trial * (z / goal) ** 2, critical)[0] if z * goal > 0 else 0.0


def mann_whitney(x: ArrayLike, y: ArrayLike, *, alternative: Alternative = "two-sided") -> RankTest:
    """Test whether values of `x` tend to exceed those of an independent group `y`.

    The null hypothesis is that both groups come from one distribution; if their spreads may
    differ, use `brunner_munzel`. The p-value is exact, ties included, wherever it can be counted
    quickly, as for 50 values a group. Beyond that a saddlepoint approximation carries it on.

    Parameters
    ----------
    x, y : array_like or ordered categorical
        The two samples. Missing values are left out and counted in ``dropped``.
    alternative : {"two-sided", "less", "greater"}
        How `x` tends to compare with `y` if the null hypothesis is false.

    Returns
    -------
    RankTest
        Its ``statistic`` is U: the number of (x, y) pairings that x wins, a tie counting half.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.mann_whitney([7, 8, 9], [1, 2, 3])
    >>> result.statistic, result.pvalue
    (9.0, 0.1)
    """
    check_alternative(alternative)
    a, b = _read(x, y, paired=False)
    in_x, in_y = _tallied((a, b))
    u = float(in_x @ _beaten(in_y))
    pvalue, exact = rank_sums.pvalue(in_x, in_y, True, alternative)
    method, effect = _name("Mann-Whitney U test", exact), 2 * u / (a.n * b.n) - 1
    return RankTest((a, b), method, u, pvalue, effect, alternative, exact, 0)


def wilcoxon(
    x: ArrayLike, y: ArrayLike | None = None, *, alternative: Alternative = "two-sided"
) -> RankTest:
    """Test whether paired differences are symmetric about zero, by their signed ranks.

    Zero differences are left out. The p-value is exact, ties included, for up to 300 others.
    Beyond that a saddlepoint approximation carries it on. On an ordered scale, a difference is a
    number of steps.

    Parameters
    ----------
    x, y : array_like or ordered categorical
        The paired samples; without `y`, `x` holds the differences. Incomplete pairs are left
        out and counted in ``dropped``.
    alternative : {"two-sided", "less", "greater"}
        On which side of zero x - y tends to lie if the null hypothesis is false.

    Returns
    -------
    RankTest
        Its ``statistic`` is W+: the sum of the ranks of the positive differences.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.wilcoxon([3, 1, 4, 6, 5, 9])
    >>> result.statistic, result.pvalue
    (21.0, 0.03125)
    """
    check_alternative(alternative)
    (d,) = read(x, stand_in=None) if y is None else _read(x, y, paired=True)
    signed = differences(d)
    sizes, zeros = signed._replace(values=abs(signed.values)), int((signed.values == 0).sum())
    positive, negative = tally(sizes, signed.values > 0, skip=zeros)
    n, w = d.n - zeros, float(positive @ (_beaten(positive + negative) + 0.5))
    pvalue, exact = rank_sums.pvalue(positive, negative, False, alternative)
    method, effect = _name("Wilcoxon signed-rank test", exact), 4 * w / (n * (n + 1)) - 1
    return RankTest((d,), method, w, pvalue, effect, alternative, exact, zeros)


def _beaten(counts: Number) -> Number:
    """For each distinct value, how many of the counted ones it beats, a tie counting half."""
    return np.cumsum(counts) - counts / 2


def _tallied(samples: Samples) -> tuple[Number, Number]:
    """How often each distinct value occurs in x and in y."""
    a, b = samples
    in_x, in_y = tally(pooled_values(a, b), np.arange(a.n + b.n) < a.n)
    if len(in_x) == 1:
        raise ValueError(f"All values of {a.name} and {b.name} are the same: there is no order.")
    return in_x, in_y


def _read(x: Any, y: Any, paired: bool) -> Samples:
    """The samples, with the steps of an ordered categorical numbered from 1."""
    kinds = [getattr(data, "dtype", None) for data in (x, y)]
    scales = [scale for scale in kinds if isinstance(scale, pd.CategoricalDtype)]
    if not scales:
        return read(x, y, paired=paired, stand_in=None)
    if len(scales) == 1 or scales[0] != scales[1] or not scales[0].ordered:
        raise TypeError(
            f"Categories ({listed(scales[0].categories)}) can be ranked only if both samples have "
            "the same ones, in a stated order. Give each .astype(pd.CategoricalDtype([lowest, ..., "
            "highest], ordered=True)) after .astype(object)."
        )
    levels = tuple(map(str, scales[0].categories))
    steps = (getattr(s, "cat", s).rename_categories(range(1, len(levels) + 1)) for s in (x, y))
    return read(*(step.astype(float) for step in steps), paired=paired, levels=levels)


def _name(test: str, exact: bool) -> str:
    return f"{test}, {'exact' if exact else 'saddlepoint approximation'}"
