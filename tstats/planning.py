"""Planning an experiment: the power of a test, and the sample size that reaches it."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._checks.arrays import Array, Number
from ._checks.options import Alternative, check_alternative, finite, probability, whole
from ._checks.plans import check_design, check_effect, finite_numbers
from ._checks.samples import plain
from .distributions.t import noncentral_beyond, t_critical
from .standard_errors import satterthwaite_df

Design = Literal["independent", "paired", "one-sample"]
LARGEST_N = 2**40


def power(
    d: ArrayLike | None = None,
    n: ArrayLike | None = None,
    *,
    rates: tuple[float, float] | None = None,
    mu: float = 0,
    n2: ArrayLike | None = None,
    rows: float | None = None,
    icc: float | None = None,
    correlation: float = 0,
    design: Design = "independent",
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Number:
    """The chance that `compare` gives p < alpha, when the true effect is `d` or `rates`.

    Parameters
    ----------
    d : float or array_like
        The true effect size, signed like x - y. For a paired design it is d_z.
    n : int or array_like
        The number of units in each group, or of pairs. Arrays of `d` and `n` broadcast.
    rates : pair of floats, optional
        In place of `d`, for a yes-or-no outcome: the true shares of yeses in x and in y. The
        power is then an approximation, which errs mostly on the safe side. Where a group expects
        only a few yeses or noes, a study planned for 80% has about 85%, and 90% or more if that
        group is much the smaller.
    mu : float
        The difference under the null hypothesis, such as a margin of non-inferiority. It is in
        the effect's own units: SDs beside `d`, and a difference of shares beside `rates`.
    n2 : int or array_like, optional
        The size of the second group, if it is not `n`. The test then has Welch's degrees of
        freedom, since that is the one to run.
    rows, icc : float, optional
        Each unit has so many rows, with this intraclass correlation: the share of the rows'
        variance that lies between units. `d` is in SDs of single rows. If units differ in
        size, give the harmonic mean of their sizes.
    correlation : float
        That of the outcome with a baseline which will be adjusted for, within a group. `d` is
        in SDs of the unadjusted outcome. With `rows`, it is the correlation of the units' means.
        With `rates`, it earns nothing unless each group expects ten yeses and ten noes, since
        `compare` does not adjust rare outcomes.
    design : {"independent", "paired", "one-sample"}
        Independent groups are taken to have equal SDs.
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
    >>> round(ts.power(rates=(0.75, 0.6), n=100), 2)
    0.62
    """
    check_alternative(alternative)
    effect, rates = check_effect(d, rates, mu)
    rows, icc = check_design(design, rates, n2, rows, icc, correlation)
    size = finite_numbers(n, "n", least=_fewest(correlation))
    other = size if n2 is None else finite_numbers(n2, "n2", least=_fewest(correlation))

    # Each variance is that of the estimate, where a single row has a variance of 1.
    of_a_unit: Number = (
        icc + (1 - icc) / rows
    )  # averaging shrinks only what a unit's rows do not share
    if correlation:
        # A baseline explains r² of the variance. Estimating its slope costs about a unit a group.
        adjusted = rates is None or _fewest_expected(rates, size * rows, other * rows) >= 10
        of_a_unit = of_a_unit * (1 - adjusted * correlation**2)
        size, other = size - adjusted, other - adjusted
    if design == "independent":
        variance = of_a_unit * (1 / size + 1 / other)
        df = satterthwaite_df(size, other, share_a=other / (size + other))
    else:
        variance, df = of_a_unit / size, size - 1

    critical = t_critical(df, probability("alpha", alpha), alternative)
    if rates is not None:
        # The SD of a yes-or-no outcome depends on its rate. The test goes by the rates of the
        # null hypothesis, while the estimate wanders as the true rates make it.
        true_sd = _sd_of_rates(rates, size, other)
        critical = critical * _sd_of_rates(_null_rates(rates, mu, size, other), size, other)
        # Counts move in whole steps, which costs power where one group's steps are the coarser.
        continuity = of_a_unit * abs(1 / size - 1 / other) / 2
        effect = np.sign(effect) * np.maximum(abs(effect) - continuity, 0)
        effect, critical = effect / true_sd, critical / true_sd
    noncentrality = effect / np.sqrt(variance)  # the true difference in true standard errors
    return plain(noncentral_beyond(critical, df, noncentrality, alternative))


_power = power  # `sample_size` has an argument of the same name


def sample_size(
    d: float | None = None,
    *,
    rates: tuple[float, float] | None = None,
    mu: float = 0,
    power: float = 0.8,
    ratio: float = 1,
    n2: int | None = None,
    rows: float | None = None,
    icc: float | None = None,
    correlation: float = 0,
    design: Design = "independent",
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> int:
    """The smallest number of units in each group, or of pairs, that reaches the given power.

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
    >>> ts.sample_size(0.3, rows=25, icc=0.15)  # classes of 25 in each group
    34
    """
    effect = float(check_effect(d if d is None else finite("d", d), rates, mu)[0])
    target, fewest = probability("power", power), _fewest(finite("correlation", correlation))
    if finite("ratio", ratio) <= 0 or (ratio != 1 and n2 is not None):
        raise ValueError(f"ratio is {ratio:g}. Give either a ratio above 0, or n2.")
    fixed = None if n2 is None else whole("n2", n2, least=fewest)

    def reached(n: Array) -> Number:
        return (ratio * n > fewest - 1) * _power(
            d,
            n,
            rates=rates,
            mu=mu,
            n2=fixed if ratio == 1 else np.ceil(np.round(ratio * n, 9)).clip(fewest),
            rows=rows,
            icc=icc,
            correlation=correlation,
            design=design,
            alpha=alpha,
            alternative=alternative,
        )

    name = ("d" if rates is None else "rates[0] - rates[1]") + (" - mu" if mu else "")
    if abs(effect) < 1e-15:
        raise ValueError(
            f"{name} is 0, which no sample can detect. Give the smallest effect that matters or, "
            "to show that x is not much worse than y, a margin as mu."
        )
    if alternative == ("less" if effect > 0 else "greater"):
        raise ValueError(
            f"{name} is {effect:g}, but alternative={alternative!r} looks the other way, so more "
            "data would lower the power. Change the sign of the effect or the margin, or the "
            "alternative."
        )
    # Beside a fixed group, Welch's df falls as the other grows, so the power may peak: scan first.
    low, high = fewest, LARGEST_N
    for points in (40 if fixed is None else 400, *[40] * 12):
        sizes = np.unique(np.geomspace(low, high, points).round())
        powers = reached(sizes)
        if powers.max() < target:
            cause = f"beside n2={fixed}, no size gives a power above {powers.max():.3g}"
            cause = "it needs more than 10^12 values" if fixed is None else cause
            raise ValueError(
                f"{name} is {effect:g}, and {cause}. Plan for more data, or for a larger effect."
            )
        first = int(np.argmax(powers >= target))
        low, high = sizes[max(first - 1, 0)], sizes[first]
        if high - low <= 1:
            break
    return int(high)


def _fewest(correlation: float) -> int:
    """The fewest units that a group can have: a baseline's slope takes up one more."""
    return 3 if correlation else 2


def _fewest_expected(rates: tuple[float, float], n_x: Array, n_y: Array) -> Number:
    """The smallest of the four expected counts: yeses and noes, in x and in y."""
    x, y = rates
    return np.minimum(n_x * min(x, 1 - x), n_y * min(y, 1 - y))


def _sd_of_rates(rates: tuple[Number, Number], n_x: Number, n_y: Number) -> Number:
    """The one SD that, in both groups, would give the difference of shares its standard error."""
    x, y = rates
    return np.sqrt((x * (1 - x) / n_x + y * (1 - y) / n_y) / (1 / n_x + 1 / n_y))


def _null_rates(
    rates: tuple[float, float], mu: float, n_x: Array, n_y: Array
) -> tuple[Number, Number]:
    """Of all rates that differ by `mu`, the likeliest to give the expected counts.

    These are Farrington and Manning's rates. Where `mu` is 0, both are the pooled rate.
    """
    low, high = np.asarray(max(0.0, -mu)), np.asarray(min(1.0, 1 - mu))
    for _ in range(45):  # halve the range in which the slope of the log-likelihood crosses zero
        y = (low + high) / 2
        x = y + mu
        slope = n_x * (rates[0] - x) / (x * (1 - x)) + n_y * (rates[1] - y) / (y * (1 - y))
        low, high = np.where(slope > 0, y, low), np.where(slope > 0, high, y)
    return x, y
