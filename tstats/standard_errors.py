"""How far an estimate may be off: the standard error and degrees of freedom of each design."""

import numpy as np

from ._checks.arrays import Number
from ._checks.samples import Sample, Samples, groups


def difference(samples: Samples) -> Number:
    """The estimate: the mean of x less that of y, or the mean of the one sample."""
    return samples[0].mean - samples[1].mean if len(samples) == 2 else samples[0].mean


def standard_error(samples: Samples, pooled: bool = False) -> tuple[Number, Number]:
    """The standard error of `difference`, and its degrees of freedom."""
    if len(samples) == 1:  # one sample, or the differences within pairs
        (a,) = samples
        # Folds share their training cases, which leaves an error that no repeats average out.
        n_train, n_test = a.fold or (1, 0)
        return a.sd * np.sqrt(1 / a.n + n_test / n_train), a.n - 1
    a, b = samples
    if pooled:
        return pooled_sd(a, b) * np.sqrt(1 / a.n + 1 / b.n), a.n + b.n - 2
    se_a, se_b = a.sd / a.n**0.5, b.sd / b.n**0.5
    se = np.hypot(se_a, se_b)  # Welch's: the root of se_a² + se_b², since variances add
    return se, satterthwaite_df(a.n, b.n, share_a=(se_a / se) ** 2)


def satterthwaite_df(n_a: Number, n_b: Number, share_a: Number) -> Number:
    """The degrees of freedom of a blend of two variances, from the first one's share of it."""
    return 1 / (share_a**2 / (n_a - 1) + (1 - share_a) ** 2 / (n_b - 1))


def pooled_sd(a: Sample, b: Sample) -> Number:
    """The root of the two variances' mean, each weighted by its degrees of freedom."""
    return np.hypot(np.sqrt(a.n - 1) * a.sd, np.sqrt(b.n - 1) * b.sd) / np.sqrt(a.n + b.n - 2)


def against(samples: Samples, ratio: float) -> tuple[float, float, float]:
    """The mean of x less `ratio` times that of y, its standard error, and the df."""
    x, y = groups(samples)
    gap = x.mean - ratio * y.mean
    if samples[0].pair:
        return gap, np.std(x.values - ratio * y.values, ddof=1) / np.sqrt(x.n), x.n - 1
    return gap, *standard_error((x, y._replace(sd=ratio * y.sd)))
