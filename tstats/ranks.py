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
from .distributions import rank_sums
from .distributions.tails import pvalue_from_tails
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
    where SciPy's rejects too often. With fewer than five values in a group it stays above 0.05.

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
    level = probability("level", level)
    (a, b), in_x, in_y = _tallied(x, y)
    estimate = float(in_x @ _beaten(in_y)) / (a.n * b.n)
    # The variance of the estimate is `per_trial` times p (1 - p), as a share's is with 1 / n.
    per_trial, if_apart, most = 0.0, 0.0, estimate * (1 - estimate)
    for own, other, n, others in ((in_x, in_y, a.n, b.n), (in_y, in_x, b.n, a.n)):
        shares = _beaten(other) / others
        squares, df = own @ (shares - own @ shares / n) ** 2, n - 1
        # A few values can agree by luck, so one more is imagined, of the greatest variance, 1/4.
        # It is shared between the groups, and most of it goes to the smaller.
        part = others / (n + others)
        per_trial += (squares + part * n / df / 4) / (df * most + 1 / 4) / n
        if_apart += part / df
    per_trial = max(per_trial, if_apart * (2 * estimate - 1) ** 2)  # nothing beats no overlap
    z = float((estimate - 0.5) / np.sqrt(per_trial * 0.5 * 0.5))
    pvalue = pvalue_from_tails(special.ndtr(z), special.ndtr(-z), alternative)

    # Wilson's interval: every p from which the estimate is within the critical z.
    critical = special.ndtri((1 + level) / 2 if alternative == "two-sided" else level)
    k = critical**2 * per_trial
    reach = critical * np.sqrt(per_trial * (most + k / 4))
    low, high = np.clip((estimate + k / 2 + np.array([-reach, reach])) / (1 + k), 0, 1).tolist()
    ci = Interval(0.0 if alternative == "less" else low, 1.0 if alternative == "greater" else high)
    method, effect = "Brunner-Munzel test", 2 * estimate - 1
    return Superiority(
        (a, b), method, z, pvalue, effect, alternative, False, 0, estimate, ci, level
    )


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
    (a, b), in_x, in_y = _tallied(x, y)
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


def _tallied(x: ArrayLike, y: ArrayLike) -> tuple[Samples, Number, Number]:
    """Two independent samples, and how often each distinct value occurs in x and in y."""
    a, b = _read(x, y, paired=False)
    in_x, in_y = tally(pooled_values(a, b), np.arange(a.n + b.n) < a.n)
    if len(in_x) == 1:
        raise ValueError(f"All values of {a.name} and {b.name} are the same: there is no order.")
    return (a, b), in_x, in_y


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
