"""The t-tests. Each finds an estimate, its standard error and the degrees of freedom."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ._checks.arrays import Number
from ._checks.options import Alternative, check_alternative, finite, probability
from ._checks.samples import Data, Sample, Samples, plain, read_one, read_pairs, read_two
from .distributions.t import t_critical, t_pvalue
from .results import Interval, Kind, TTest


def t_test(
    kind: Kind,
    samples: Samples,
    estimate: Number,
    se: Number,
    df: Number,
    mu: float,
    alternative: Alternative,
    level: float,
) -> TTest:
    """What every t-test shares: the distance from the null value, in standard errors."""
    check_alternative(alternative)
    mu, level = finite("mu", mu), probability("level", level)
    se = plain(se)
    t = plain((estimate - mu) / se)
    df = plain(df if isinstance(t, float) else df + np.zeros_like(t))
    pvalue = plain(t_pvalue(t, df, alternative))
    # Simulations seldom need the interval, which costs more than the test, so it waits until asked.
    interval = partial(t_interval, estimate, se, df, alternative, level)
    again = partial(t_test, kind, samples, estimate, se, df)
    options = mu, alternative, level
    return TTest(samples, estimate, pvalue, *options, again, interval, t, df, se, kind)


def t_interval(
    estimate: Number, se: Number, df: Number, alternative: Alternative, level: float
) -> Interval:
    """The interval that reaches the critical number of standard errors from the estimate."""
    margin = plain(t_critical(df, 1 - level, alternative)) * se
    low, high = estimate - margin, estimate + margin
    if alternative == "less":
        return Interval(low - np.inf, high)
    return Interval(low, high + np.inf if alternative == "greater" else high)


def one_sample(
    x: Data,
    mu: float = 0,
    *,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
    axis: int | None = None,
) -> TTest:
    """Test whether the true mean of `x` is `mu`.

    Parameters
    ----------
    x : array_like or Summary
        The sample. Missing values are left out and counted in ``dropped``.
    mu : float
        The true mean under the null hypothesis.
    alternative : {"two-sided", "less", "greater"}
        Where the true mean lies, relative to `mu`, if the null hypothesis is false.
    level : float
        The confidence level of the interval.
    axis : int, optional
        Run one test on each slice along this axis: ``axis=1`` tests every row.

    Returns
    -------
    TTest
        Its ``estimate`` is the mean of `x`.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.one_sample([0.812, 0.821, 0.808, 0.819, 0.815, 0.824], mu=0.80)
    >>> print(f"t({result.df:g}) = {result.statistic:.3f}, p = {result.pvalue:.5f}")
    t(5) = 6.783, p = 0.00106
    """
    a = read_one(x, axis)
    se = a.sd / np.sqrt(a.n)
    return t_test("one-sample", (a,), a.mean, se, a.n - 1, mu, alternative, level)


def welch(
    x: Data,
    y: Data,
    *,
    mu: float = 0,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
    axis: int | None = None,
) -> TTest:
    """Compare the means of two independent groups, whose spreads may differ.

    Parameters
    ----------
    x, y : array_like or Summary
        The two samples. Missing values are left out and counted in ``dropped``.
    mu : float
        The true difference x - y under the null hypothesis.
    alternative : {"two-sided", "less", "greater"}
        Where the true difference lies, relative to `mu`, if the null hypothesis is false.
    level : float
        The confidence level of the interval.
    axis : int, optional
        Run one test on each slice along this axis: ``axis=1`` tests every row.

    Returns
    -------
    TTest
        Its ``estimate`` is the mean of `x` minus the mean of `y`.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.welch([12, 15, 9, 20, 17, 11], [10, 11, 8, 9])
    >>> print(f"t({result.df:.2f}) = {result.statistic:.3f}")
    t(6.36) = 2.509
    """
    a, b = read_two(x, y, axis)
    se, df = welch_error(a.sd, a.n, b.sd, b.n)
    return t_test("welch", (a, b), a.mean - b.mean, se, df, mu, alternative, level)


def welch_error(sd_a: Number, n_a: Number, sd_b: Number, n_b: Number) -> tuple[Number, Number]:
    """The standard error of a difference of independent means, and its degrees of freedom."""
    se_a, se_b = sd_a / np.sqrt(n_a), sd_b / np.sqrt(n_b)
    se = np.hypot(se_a, se_b)  # the root of se_a² + se_b²: variances add
    return se, satterthwaite_df(n_a, n_b, share_a=(se_a / se) ** 2)


def satterthwaite_df(n_a: Number, n_b: Number, share_a: Number) -> Number:
    """The degrees of freedom of a blend of two variances, from the first one's share of it."""
    return 1 / (share_a**2 / (n_a - 1) + (1 - share_a) ** 2 / (n_b - 1))


def pooled(
    x: Data,
    y: Data,
    *,
    mu: float = 0,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
    axis: int | None = None,
) -> TTest:
    """Compare the means of two independent groups that share one true standard deviation.

    This is Student's two-sample test. It takes the same arguments as `welch`, which is the safer
    choice.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.pooled([12, 15, 9, 20, 17, 11], [10, 11, 8, 9])
    >>> print(f"t({result.df:g}) = {result.statistic:.3f}")
    t(8) = 2.090
    """
    a, b = read_two(x, y, axis)
    se = pooled_sd(a, b) * np.sqrt(1 / a.n + 1 / b.n)
    df = a.n + b.n - 2
    return t_test("pooled", (a, b), a.mean - b.mean, se, df, mu, alternative, level)


def pooled_sd(a: Sample, b: Sample) -> Number:
    """The root of the two variances' mean, each weighted by its degrees of freedom."""
    return np.hypot(np.sqrt(a.n - 1) * a.sd, np.sqrt(b.n - 1) * b.sd) / np.sqrt(a.n + b.n - 2)


def paired(
    x: ArrayLike,
    y: ArrayLike,
    *,
    mu: float = 0,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
    axis: int | None = None,
) -> TTest:
    """Compare two measurements of the same units: a one-sample test on the differences.

    It takes the same arguments as `welch`. The first value of `x` is paired with the first of
    `y`, and so on. A pair that lacks either value is left out and counts once in ``dropped``.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.paired([12, 15, 9, 20], [10, 11, 8, 15])
    >>> print(f"t({result.df:g}) = {result.statistic:.3f}")
    t(3) = 3.286
    """
    d = read_pairs(x, y, axis)
    se = d.sd / np.sqrt(d.n)
    return t_test("paired", (d,), d.mean, se, d.n - 1, mu, alternative, level)


def corrected_cv(
    x: ArrayLike,
    y: ArrayLike,
    *,
    n_train: float,
    n_test: float,
    mu: float = 0,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
) -> TTest:
    """Compare two models' cross-validation scores by the corrected repeated k-fold test.

    The variance of the mean difference is taken as ``(1 / n + n_test / n_train) * s**2``, the
    correction of Nadeau and Bengio (2003), so that more repeats cannot drive it to zero.

    Parameters
    ----------
    x, y : array_like
        The two models' scores on the same folds: one flat list each, of all k folds of all r
        repeats.
    n_train, n_test : float
        The number of training and of test cases in one fold. Only their ratio matters.
    mu : float
        The true difference x - y under the null hypothesis.
    alternative : {"two-sided", "less", "greater"}
        Where the true difference x - y lies, relative to `mu`, if the null hypothesis is false.
    level : float
        The confidence level of the interval.

    Returns
    -------
    TTest

    Examples
    --------
    >>> import tstats as ts
    >>> x, y = [0.91, 0.88, 0.93, 0.90, 0.87], [0.89, 0.88, 0.90, 0.91, 0.84]
    >>> round(ts.corrected_cv(x, y, n_train=80, n_test=20).se / ts.paired(x, y).se, 6)
    1.5
    """
    for name, size in (("n_train", n_train), ("n_test", n_test)):
        if finite(name, size) <= 0:
            raise ValueError(f"{name} is {size}; give the number of cases in one fold, above 0.")
    d = read_pairs(x, y)
    se = d.sd * np.sqrt(1 / d.n + n_test / n_train)
    folds = replace(d, fold=(n_train, n_test))
    return t_test("corrected", (folds,), d.mean, se, d.n - 1, mu, alternative, level)
