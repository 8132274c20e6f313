"""Permutation tests: the null distribution comes from rearranging the data."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from .._checks.arguments import read
from .._checks.arrays import Array, Number
from .._checks.options import Alternative, check_alternative
from .._checks.samples import Samples, mean_and_sd, with_spread
from .._checks.ties import differences, pooled_values
from ..results.resampling import Permutation
from ..standard_errors import difference, standard_error
from .batches import Seed, batches, check_resamples, generator

# The statistic in the data and in each arrangement, how far rounding may have moved it, and
# whether those are all the arrangements that there are.
Arranged = tuple[float, Array, float, bool]


def permutation(
    x: ArrayLike,
    y: ArrayLike,
    *,
    paired: bool = False,
    alternative: Alternative = "two-sided",
    resamples: int = 9999,
    rng: Seed = None,
) -> Permutation:
    """Test a difference by shuffling the group labels or, for pairs, by flipping signs.

    The null hypothesis is that the labels do not matter. Independent groups are compared by
    Welch's t, so that in large samples the test is one of equal means even if the spreads differ;
    a small, noisy group is still better served by `welch`. A two-sided p is the share of
    arrangements whose statistic is at least as far from zero as the observed one. If there are no
    more arrangements than `resamples`, all are tried and p is exact. Otherwise the observed one is
    counted among the random ones, so p is never zero.

    Parameters
    ----------
    x, y : array_like
        The two samples. Missing values are left out and counted in ``dropped``.
    paired : bool
        Flip the signs of the differences x - y.
    alternative : {"two-sided", "less", "greater"}
        Where the true difference lies, relative to zero, if the null hypothesis is false.
    resamples : int
        The number of random arrangements, at most 10 million.
    rng : int or numpy.random.Generator, optional
        A seed, for a result that repeats.

    Examples
    --------
    >>> import tstats as ts
    >>> result = ts.permutation([7, 8, 9], [1, 2, 3])
    >>> result.null.size, result.pvalue
    (20, 0.1)
    """
    check_alternative(alternative)
    resamples, rng = check_resamples(resamples), generator(rng)
    samples = read(x, y, paired=paired, stand_in=None)
    observed, null, slack, exact = (_flip if paired else _shuffle)(samples, resamples, rng)
    extremity = {"two-sided": np.abs, "greater": np.positive, "less": np.negative}[alternative]
    as_extreme, own = (extremity(null) >= extremity(observed) - slack).sum(), 0 if exact else 1
    pvalue = float((as_extreme + own) / (null.size + own))
    return Permutation(samples, observed, pvalue, difference(samples), null, alternative, exact)


def _flip(samples: Samples, resamples: int, rng: np.random.Generator) -> Arranged:
    """The mean difference, with every sign or with random ones."""
    values, noise, _ = differences(samples[0])
    n, sums = len(values), np.zeros(1)
    if exact := n < resamples.bit_length():  # 2 ** n is at most `resamples`
        for value in values[::-1]:
            sums = np.concatenate([sums + value, sums - value])
    else:
        heads = (rng.integers(2, size=(rows, n), dtype=bool) for rows in batches(resamples, n))
        sums = np.concatenate([(2.0 * coins - 1) @ values for coins in heads])
    return float(values.mean()), sums / n, 2 * noise(...).mean() + 1e-12 * abs(values).mean(), exact


def _shuffle(samples: Samples, resamples: int, rng: np.random.Generator) -> Arranged:
    """Welch's t, with every way to label the values or with random ones."""
    a, b = with_spread(samples)
    values, noise, _ = pooled_values(a, b)
    moved = np.mean(noise(...) + max(a.rounding, b.rounding) * abs(values))
    # t does not depend on origin or unit, and these keep its arithmetic accurate.
    unit, n = standard_error(samples)[0], len(values)
    values = (values - a.mean) / unit
    exact = min(a.n, b.n) < 30 and comb(n, a.n) <= resamples
    shuffles = (rng.permuted(np.tile(values, (rows, 1)), axis=1) for rows in batches(resamples, n))
    arrangements = _all_splits(values, a.n) if exact else shuffles
    null = np.concatenate([_welch_t(rows, a.n) for rows in arrangements])
    t = float(_welch_t(values[np.newaxis], a.n)[0])
    # Rounding moves the difference and the SDs; either way, t moves by no more than this.
    return t, null, min(2 * moved / unit + 1e-10, 1e-3) * (1 + abs(t)), exact


@np.errstate(divide="ignore")  # two constant groups are infinitely far apart
def _welch_t(rows: Array, n_x: int) -> Number:
    """Welch's t between the first n_x values of each row and the rest."""
    (mean_x, sd_x), (mean_y, sd_y) = mean_and_sd(rows[:, :n_x]), mean_and_sd(rows[:, n_x:])
    return (mean_x - mean_y) / np.sqrt(sd_x**2 / n_x + sd_y**2 / (rows.shape[1] - n_x))


def _all_splits(values: Array, n_x: int) -> Iterator[Array]:
    n = len(values)
    choices = combinations(range(n), n_x)
    for rows in batches(comb(n, n_x), n):
        in_y = np.ones((rows, n), dtype=bool)
        np.put_along_axis(in_y, np.array(list(islice(choices, rows))), False, axis=1)
        yield values[np.argsort(in_y, axis=1, kind="stable")]
