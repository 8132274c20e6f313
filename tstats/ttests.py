"""The t-tests: the distance from an estimate to the null value, in standard errors."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ._checks.arguments import read
from ._checks.arrays import Number
from ._checks.options import Alternative, check_alternative, finite, probability
from ._checks.samples import Data, Samples, plain, with_spread
from .distributions.t import t_critical, t_pvalue
from .effects import standardize
from .results import Interval
from .results.ttest import Kind, TTest
from .standard_errors import difference, standard_error


def t_test(
    samples: Samples, mu: float, alternative: Alternative, level: float, pooled: bool = False
) -> TTest:
    """Every t-test. They differ only in the standard error and its degrees of freedom."""
    check_alternative(alternative)
    samples, mu, level = with_spread(samples), finite("mu", mu), probability("level", level)
    estimate, (se, df) = difference(samples), standard_error(samples, pooled)
    t = plain((estimate - mu) / se)
    se, df = plain(se), plain(df + 0 * se)  # with axis=, one for each experiment
    pvalue = plain(t_pvalue(t, df, alternative))
    # Simulations seldom need these, which cost more than the test, so they wait until asked.
    interval = partial(t_interval, estimate, se, df, alternative, level)
    effect = partial(standardize, samples, pooled, mu, level)
    options = mu, alternative, level, partial(t_test, samples, pooled=pooled), interval
    return TTest(samples, estimate, pvalue, *options, t, df, se, _kind(samples, pooled), effect)


def _kind(samples: Samples, pooled: bool) -> Kind:
    if len(samples) == 2:
        return "pooled" if pooled else "welch"
    if samples[0].pair:
        return "corrected" if samples[0].fold else "paired"
    return "one-sample"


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
    return t_test(read(x, axis=axis), mu, alternative, level)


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
    return t_test(read(x, y, axis=axis), mu, alternative, level)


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
    return t_test(read(x, y, axis=axis), mu, alternative, level, pooled=True)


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
    return t_test(read(x, y, paired=True, axis=axis), mu, alternative, level)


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
    (d,) = read(x, y, paired=True)
    return t_test((d._replace(fold=(n_train, n_test)),), mu, alternative, level)
