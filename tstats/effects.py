"""Cohen's d and Hedges' g: a difference measured in standard deviations."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from ._checks.arguments import one_or_two, read
from ._checks.arrays import Number
from ._checks.options import check_flag, finite, probability
from ._checks.samples import Data, Samples, plain, with_spread
from .distributions.t import noncentrality_limit
from .results import Interval
from .results.ttest import EffectSize
from .standard_errors import difference, pooled_sd, satterthwaite_df, standard_error


def standardize(samples: Samples, pooled: bool, mu: float, level: float) -> EffectSize:
    """Cohen's d of these samples."""
    return in_sds(samples, difference(samples), standard_error(samples, pooled), pooled, mu, level)


def in_sds(
    samples: Samples,
    estimate: Number,
    error: tuple[Number, Number],
    pooled: bool,
    mu: float,
    level: float,
) -> EffectSize:
    """Cohen's d: t's numerator over a standard deviation, instead of over a standard error."""
    sd, df, name = standardizer(samples, pooled)
    d = plain((estimate - mu) / sd)
    interval = partial(d_interval, d, sd, *error, level)
    return EffectSize(samples, d, level, mu, name, sd, df, interval)


def standardizer(samples: Samples, pooled: bool) -> tuple[Number, Number, str]:
    """The SD that is the unit of d, its degrees of freedom and its name."""
    a, b = samples[0], samples[-1]
    if len(samples) == 1:
        return a.sd, a.n - 1, "SD of the differences" if a.pair else "SD of the sample"
    if pooled:
        return pooled_sd(a, b), a.n + b.n - 2, "pooled SD"
    # Unlike Welch's standard error, this weighs the two variances equally, whatever n is.
    both = np.hypot(a.sd, b.sd)
    df = satterthwaite_df(a.n, b.n, share_a=(a.sd / both) ** 2)
    return both / np.sqrt(2), df, "root of the mean variance"


def d_interval(d: Number, sd: Number, se: Number, df: Number, level: float) -> Interval:
    """The true effects that would not make this t surprising, by the noncentral t distribution."""
    t, tail = d * (sd / se), (1 - level) / 2
    return Interval(*(plain(noncentrality_limit(t, df, p) * (se / sd)) for p in (tail, 1 - tail)))


def cohens_d(
    x: Data,
    y: Data | None = None,
    *,
    mu: float = 0,
    paired: bool = False,
    pooled: bool = False,
    level: float = 0.95,
) -> EffectSize:
    """The difference of means in standard deviations, with its noncentral-t interval.

    Parameters
    ----------
    x, y : array_like or Summary
        The samples. Without `y`, the mean of `x` is compared with `mu`.
    mu : float
        Subtracted from the mean or the difference before dividing.
    paired : bool
        Divide by the SD of the differences within pairs, which gives d_z.
    pooled : bool
        For independent groups: divide by the pooled SD, as textbooks do. The default is the root
        of the mean of the two variances, which agrees with Welch's test and keeps its coverage
        when the spreads differ.
    level : float
        The confidence level of the interval.

    Examples
    --------
    >>> import tstats as ts
    >>> d = ts.cohens_d(ts.Summary(106, 12, 40), ts.Summary(100, 12, 40))
    >>> print(f"{d.estimate:.2f}, from {d.ci.low:.2f} to {d.ci.high:.2f}")
    0.50, from 0.05 to 0.94
    """
    check_flag("pooled", pooled)
    samples = with_spread(read(*one_or_two(x, y), paired=paired))
    return standardize(samples, pooled, finite("mu", mu), probability("level", level))


def hedges_g(
    x: Data,
    y: Data | None = None,
    *,
    mu: float = 0,
    paired: bool = False,
    pooled: bool = False,
    level: float = 0.95,
) -> EffectSize:
    """Cohen's d, shrunk by the exact factor that removes its bias in small samples.

    It takes the same arguments as `cohens_d`. The interval is d's, unchanged: that interval
    already covers the true effect size as often as it claims to. Without ``pooled`` the factor
    takes the degrees of freedom of the mean variance; Welch's would shrink d too far when the
    groups differ in size.

    Examples
    --------
    >>> import tstats as ts
    >>> round(ts.hedges_g(ts.Summary(112, 12, 6), ts.Summary(100, 12, 6)).estimate, 3)
    0.923
    """
    d = cohens_d(x, y, mu=mu, paired=paired, pooled=pooled, level=level)
    if (df := d._df) <= 1:
        raise ValueError(
            "Hedges' g needs more than 1 degree of freedom: with 1, d has no finite mean to "
            "correct. Collect at least 3 values, or use cohens_d."
        )
    # Γ(df / 2) / Γ((df - 1) / 2), as one function that does not overflow.
    factor = float(special.poch((df - 1) / 2, 0.5) / (df / 2) ** 0.5)
    return replace(d, estimate=d.estimate * factor, _unbiased=True)
