"""Planning an experiment: the power of a t-test, and the sample size that reaches it."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._checks.arrays import Array, Number, numbers
from ._checks.options import (
    Alternative,
    check_alternative,
    check_choice,
    finite,
    probability,
    whole,
)
from ._checks.samples import plain
from .distributions.t import noncentral_beyond, t_critical
from .standard_errors import satterthwaite_df

Design = Literal["independent", "paired", "one-sample"]
LARGEST_N = 2**40


def power(
    d: ArrayLike,
    n: ArrayLike,
    *,
    n2: ArrayLike | None = None,
    design: Design = "independent",
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Number:
    """The chance that a t-test gives p < alpha, when the true effect size is `d`.

    Parameters
    ----------
    d : float or array_like
        The true effect size, signed like x - y. For a paired design it is d_z.
    n : int or array_like
        The size of each group, or the number of pairs. Arrays of `d` and `n` broadcast.
    n2 : int or array_like, optional
        The size of the second group, if it is not `n`. The test then has Welch's degrees of
        freedom, since that is the one to run.
    design : {"independent", "paired", "one-sample"}
        Independent groups are taken to be of equal spread.
    alpha : float
        The significance level.
    alternative : {"two-sided", "less", "greater"}
        A two-sided test counts rejections in both tails.

    Returns
    -------
    float or ndarray

    Examples
    --------
    >>> import tstats as ts
    >>> round(ts.power(0.5, 20), 3)
    0.338
    """
    check_choice("design", design, ("independent", "paired", "one-sample"))
    check_alternative(alternative)
    effect, size = _finite_numbers(d, "d"), _finite_numbers(n, "n", least=2)
    if design == "independent":
        other = size if n2 is None else _finite_numbers(n2, "n2", least=2)
        variance = 1 / size + 1 / other  # of the estimate, where that of one value is 1
        df = satterthwaite_df(size, other, share_a=1 / size / variance)
    elif n2 is None:
        variance, df = 1 / size, size - 1
    else:
        raise ValueError(f"design={design!r} has no second group to size. Leave n2 and ratio out.")
    noncentrality = effect / np.sqrt(variance)  # the true difference in true standard errors
    critical = t_critical(df, probability("alpha", alpha), alternative)
    return plain(noncentral_beyond(critical, df, noncentrality, alternative))


_power = power  # `sample_size` has an argument of the same name


def sample_size(
    d: float,
    *,
    power: float = 0.8,
    ratio: float = 1,
    n2: int | None = None,
    design: Design = "independent",
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> int:
    """The smallest size of each group, or number of pairs, that reaches the given power.

    With unequal groups it is the size of the first. The other arguments are those of `power`.

    Parameters
    ----------
    ratio : float
        The second group is this many times the size of the first, rounded up.
    n2 : int, optional
        The second group has this size, whatever the first has.

    Examples
    --------
    >>> import tstats as ts
    >>> ts.sample_size(0.5)
    64
    >>> ts.sample_size(0.5, ratio=2), ts.sample_size(0.5, n2=50)
    (49, 89)
    """
    d, target = finite("d", d), probability("power", power)
    if finite("ratio", ratio) <= 0 or (ratio != 1 and n2 is not None):
        raise ValueError(f"ratio is {ratio:g}. Give either a ratio above 0, or n2.")
    fixed = None if n2 is None else whole("n2", n2, least=2)

    def reached(n: Array) -> Number:
        other = fixed if ratio == 1 else np.ceil(np.round(ratio * n, 9)).clip(2)
        return (ratio * n > 1) * _power(
            d, n, n2=other, design=design, alpha=alpha, alternative=alternative
        )

    if d == 0:
        raise ValueError("d is 0, which no sample can detect. Give the smallest d that matters.")
    if alternative == ("less" if d > 0 else "greater"):
        raise ValueError(
            f"d is {d:g}, but alternative={alternative!r} looks the other way, so more data would "
            "lower the power. Change the sign of d, or the alternative."
        )
    # Beside a fixed group, Welch's df falls as the other grows, so the power may peak: scan first.
    low, high = 2, LARGEST_N
    for points in (40 if fixed is None else 400, *[40] * 12):
        sizes = np.unique(np.geomspace(low, high, points).round())
        powers = reached(sizes)
        if powers.max() < target:
            cause = f"beside n2={fixed}, no size gives a power above {powers.max():.3g}"
            cause = "it needs more than 10^12 values" if fixed is None else cause
            raise ValueError(f"d is {d:g}, and {cause}. Plan for more data, or for a larger d.")
        first = int(np.argmax(powers >= target))
        low, high = sizes[max(first - 1, 0)], sizes[first]
        if high - low <= 1:
            break
    return int(high)


def _finite_numbers(given: Any, name: str, least: float = -np.inf) -> Array:
    values = np.asarray(finite(name, given)) if np.isscalar(given) else numbers(given, name)[0]
    if not np.isfinite(values).all():
        raise ValueError(f"{name} holds a missing or infinite value; it must hold finite numbers.")
    if (values < least).any():
        raise ValueError(
            f"{name} is {values.min():g}; a t-test needs at least 2 values in a group."
        )
    return values
