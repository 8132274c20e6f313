"""Tests on ranks. Each takes numbers or the steps of an ordered scale, and allows for ties."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ._checks.arrays import Array
from ._checks.options import Alternative, check_alternative, probability
from ._checks.samples import Sample, read_any, read_pairs
from ._checks.ties import differences, midranks, ordinal, pooled_values
from .distributions import rank_sums
from .distributions.tails import pvalue_from_tails
from .results import Interval, RankTest, Superiority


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
    a, b, ranks = _ranked(x, y)
    n, estimate = a.n + b.n, _wins(ranks, a.n) / (a.n * b.n)
    # The variance of the estimate is `per_trial` times p (1 - p), as a share's is with 1 / n.
    per_trial, if_apart, most = 0.0, 0.0, estimate * (1 - estimate)
    for own in (ranks[: a.n], ranks[a.n :]):
        others, df = n - len(own), len(own) - 1
        beaten = (own - midranks(own, 0 * own)) / others  # each value's share of the other group
        # A few values can agree by luck, so one more is imagined, of the greatest variance, 1/4.
        # It is shared between the groups, and most of it goes to the smaller.
        imagined = others / n * len(own) / df / 4
        per_trial += (df * beaten.var(ddof=1) + imagined) / (df * most + 1 / 4) / len(own)
        if_apart += others / n / df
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
    a, b, ranks = _ranked(x, y)
    u = _wins(ranks, a.n)
    pvalue, exact = rank_sums.pvalue(ranks, np.arange(len(ranks)) < a.n, True, alternative)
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
    d = read_any(x)[0] if y is None else read_pairs(*ordinal(x, y), constant_ok=True)
    values, noise = differences(d)
    values, noise = values[values != 0], noise[values != 0]
    ranks = midranks(abs(values), noise)
    w = float(ranks[values > 0].sum())
    pvalue, exact = rank_sums.pvalue(ranks, values > 0, False, alternative)
    effect = float(2 * w / ranks.sum() - 1)
    method, zeros = _name("Wilcoxon signed-rank test", exact), d.n - len(ranks)
    return RankTest((d,), method, w, pvalue, effect, alternative, exact, zeros)


def _ranked(x: ArrayLike, y: ArrayLike) -> tuple[Sample, Sample, Array]:
    """Two independent samples, and the ranks of all their values together, x's first."""
    a, b = read_any(*ordinal(x, y))
    ranks = midranks(*pooled_values(a, b))
    if np.ptp(ranks) == 0:
        raise ValueError(f"All values of {a.name} and {b.name} are the same: there is no order.")
    return a, b, ranks


def _wins(ranks: Array, n_x: int) -> float:
    """U: the sum of x's ranks, less what they would add up to if x never won."""
    return float(ranks[:n_x].sum() - n_x * (n_x + 1) / 2)


def _name(test: str, exact: bool) -> str:
    return f"{test}, {'exact' if exact else 'saddlepoint approximation'}"
