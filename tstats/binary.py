"""Yes or no: comparing two shares, soundly even when yeses or noes are rare."""

from functools import partial
from math import sqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._checks.arguments import read
from ._checks.options import Alternative, check_choice, check_test
from ._checks.samples import Count, Sample, Samples, groups, with_spread
from .coding import Coding
from .distributions.shares import Tally, melded, paired_score
from .distributions.t import t_pvalue
from .distributions.tails import invert, pvalue_from_tails
from .effects import standardize
from .results.proportions import Proportions
from .results.ttest import EffectSize
from .standard_errors import against

Table = tuple[Tally, Tally, float | None]  # x, y and, in pairs, how often both are yes


def proportions(
    x: ArrayLike | Count,
    y: ArrayLike | Count,
    *,
    paired: bool = False,
    scale: Literal["difference", "ratio"] = "difference",
    mu: float | None = None,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
) -> Proportions:
    """Compare the shares of yeses in two groups, or in pairs.

    Independent groups get the mid-p melded test, which for no difference is the mid-p form of
    Fisher's exact test. Pairs get the score test, which for no difference is McNemar's, held back
    so that it is never surer than that test's mid-p form. The interval holds every value that the
    test does not reject, and is sound with no yeses or all.

    Parameters
    ----------
    x, y : array_like or Count
        Ones and zeros, or True and False. Missing values are left out and counted in ``dropped``.
    paired : bool
        The first value of `x` is from the same unit as the first of `y`, and so on.
    scale : {"difference", "ratio"}
        Estimate x - y, or x / y: the relative risk, or lift.
    mu : float, optional
        The true difference or ratio under the null hypothesis; by default 0 or 1.
    alternative : {"two-sided", "less", "greater"}
        Where the truth lies, relative to `mu`, if the null hypothesis is false.
    level : float
        The confidence level of the interval.

    Examples
    --------
    >>> import tstats as ts
    >>> lift = ts.proportions(ts.Count(52, 1180), ts.Count(31, 1200), scale="ratio")
    >>> print(f"{lift.estimate:.1f}, from {lift.ci.low:.1f} to {lift.ci.high:.1f}")
    1.7, from 1.1 to 2.7
    """
    check_choice("scale", scale, ("difference", "ratio"))
    samples = read(x, y, paired=paired, stand_in=Count)
    for group in groups(samples):
        if group.values is not None and (odd := neither_yes_nor_no(group.values)).size:
            raise ValueError(
                f"{group.name} holds {odd[0]:g}, but yes and no must be 1 and 0. Recode them or, "
                "for totals, pass Count(events, trials). For k of n in each of several units, use "
                "quap with family='binomial'."
            )
    samples = (samples[0]._replace(binary=True), *samples[1:])
    return share_test(samples, Coding(scale), mu, alternative, level)


def neither_yes_nor_no(values: Any) -> Any:
    """The values other than 0, 1 and NaN."""
    return values[(values != 0) & (values != 1) & ~np.isnan(values)]


def share_test(
    samples: Samples, coding: Coding, mu: Any, alternative: Alternative, level: float
) -> Proportions:
    """Test one value of the difference or the ratio."""
    mu, level = check_test(mu, alternative, level, coding.scale)
    least, most = coding.extremes()
    if samples[0].binary and not least < mu < most:
        hint = " Five percentage points are 0.05." if most == 1 else ""
        raise ValueError(f"{mu:g} is not between {least:g} and {most:g}, as it must be.{hint}")
    shares = tuple(map(coding.shares, samples))
    x, y = groups(shares)
    estimate = coding.value(x.mean, y.mean)
    tail = partial(_tail, shares, coding, _table(shares))
    pvalue = pvalue_from_tails(tail(mu, -1), tail(mu, 1), alternative)

    # A rough standard error sets the digits that are shown, and the first step towards a limit.
    # The 1 / n keeps it above zero when a group has no yeses.
    variances = ((g.mean * (1 - g.mean) + 1 / g.n) / (g.rows or g.n) for g in (x, y))
    se = coding.step() * sqrt(sum(variances))
    step = 2 * se if coding.scale == "difference" else 0.5
    interval = partial(invert, tail, estimate, step, (least, most), alternative, level)
    options = mu, alternative, level, partial(share_test, samples, coding), interval
    effect = partial(_effect_size, samples, level)
    return Proportions(samples, estimate, pvalue, *options, se, effect, scale=coding.scale)


def _effect_size(samples: Samples, level: float) -> EffectSize:
    return standardize(with_spread(samples), False, 0, level)


def _tail(samples: Samples, coding: Coding, table: Table, value: float, side: int) -> float:
    """The chance, if this value is the true one, of an estimate as high, or for side -1 as low."""
    (x, y, both), (slope, shift) = table, coding.line(value)
    test = melded if both is None else partial(paired_score, both=both)
    chance = test(x, y, slope, shift) if side > 0 else test(y, x, 1 / slope, -shift / slope)
    if not samples[0].rows:
        return chance
    # With many rows to a unit, a t-test of the units' shares must reject the value too. That is
    # sound until yeses are too rare to show their spread, and the test of the rows exactly then.
    with np.errstate(invalid="ignore"):
        gap, se, df = against(samples, slope)
    return max(chance, t_pvalue(side * (gap - shift) / se, df, "greater") if se > 1e-12 else 0.0)


def _table(samples: Samples) -> Table:
    """The yeses and noes of each group. Rows that share a unit count as fewer than they are."""
    x, y = groups(samples)
    n_x, n_y, yes_x, yes_y = x.n, y.n, round(x.n * x.mean), round(y.n * y.mean)
    # If no unit's rows disagree they may be copies, and each unit stays one row.
    if x.rows and neither_yes_nor_no(np.r_[x.values, y.values]).size:
        n_x, n_y = effective_sample_sizes(samples)
        yes_x, yes_y = n_x * x.mean, n_y * y.mean
    # In pairs, as few rows disagree as the shares allow; the t-test sees to the rest.
    both = float(np.minimum(x.values, y.values).sum() * (n_x / x.n)) if samples[0].pair else None
    return (yes_x, n_x - yes_x), (yes_y, n_y - yes_y), both


def effective_sample_sizes(samples: Samples) -> list[float]:
    """Each group's rows over its design effect, 1 + (m - 1) ICC, for units of m rows."""
    x, y = groups(samples)
    if samples[0].pair:  # pairing has removed what the rows of a unit share
        return [x.n * 2 / (1 / x.rows_each + 1 / y.rows_each)] * 2
    icc = intraclass_correlation(x, y)
    return [g.n * g.rows_each / (1 + (g.rows_each - 1) * icc) for g in (x, y)]


def intraclass_correlation(*both: Sample) -> float:
    """The ICC of yeses within units, by the method of moments, pooled over the groups.

    The share of a unit with m rows has the variance p (1 - p) (1 / m + ICC (1 - 1 / m)).
    """
    observed = sum(g.n * g.sd**2 for g in both)
    if_independent = sum(g.n * g.mean * (1 - g.mean) / g.rows_each for g in both)
    if_copies = sum(g.n * g.mean * (1 - g.mean) for g in both)
    return float(np.clip((observed - if_independent) / (if_copies - if_independent), 0, 1))
