"""Yes or no: comparing two shares, soundly even when yeses or noes are rare."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import log, sqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._checks.arrays import Array
from ._checks.options import (
    Alternative,
    Scale,
    check_alternative,
    check_choice,
    check_flag,
    null_value,
    probability,
)
from ._checks.samples import Count, Samples
from ._checks.shares import read_shares
from ._checks.ties import raw
from .distributions.shares import melded, paired_score
from .distributions.t import t_pvalue
from .distributions.tails import invert, pvalue_from_tails
from .results import Proportions
from .ttests import welch_error

# The chance, if x's share is slope times y's plus shift, of data that put x's at least this high.
Test = Callable[[float, float], float]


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
    Fisher's exact test. Pairs get the score test, which for no difference is McNemar's. The
    interval holds every value that the test does not reject, and is sound with no yeses or all.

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

    Returns
    -------
    Proportions

    Examples
    --------
    >>> import tstats as ts
    >>> lift = ts.proportions(ts.Count(52, 1180), ts.Count(31, 1200), scale="ratio")
    >>> print(f"{lift.estimate:.1f}, from {lift.ci.low:.1f} to {lift.ci.high:.1f}")
    1.7, from 1.1 to 2.7
    """
    check_flag("paired", paired)
    check_choice("scale", scale, ("difference", "ratio"))
    return share_test(Shares(read_shares(x, y, paired), scale), mu, alternative, level)


@dataclass(frozen=True)
class Shares:
    """Two groups' shares of yeses, and the scale on which they are compared."""

    samples: Samples
    scale: Scale
    codes: tuple[float, float] = (0, 1)  # the values that stand for no and for yes
    rows: tuple[Array, Array] | None = None  # if each value is a unit's share, of how many rows

    @cached_property
    def tests(self) -> tuple[Test, Test]:
        """The tests that x's share is too high for a hypothesis, and that y's is."""
        return _test(self, 1), _test(self, -1)

    def value(self, share_x: float, share_y: float) -> float:
        """The difference or the ratio that these shares amount to."""
        no, yes = self.codes
        if self.scale == "log":
            return float((yes / no) ** (share_x - share_y))
        if self.scale == "difference":
            return (yes - no) * (share_x - share_y)
        with np.errstate(all="ignore"):
            return float(np.divide(no + (yes - no) * share_x, no + (yes - no) * share_y))

    def line(self, value: float) -> tuple[float, float]:
        """The slope and the shift that turn y's share into x's, if this value is the true one."""
        no, yes = self.codes
        if self.scale == "ratio":
            return value, (value - 1) * no / (yes - no)
        return 1, log(value) / log(yes / no) if self.scale == "log" else value / (yes - no)


def share_test(data: Shares, mu: Any, alternative: Alternative, level: float) -> Proportions:
    """Test one value of the difference or the ratio."""
    check_alternative(alternative)
    mu, level = null_value(mu, data.scale), probability("level", level)
    least, most = data.value(0.0, 1.0), data.value(1.0, 0.0)
    if not least < mu < most:
        hint = " Five percentage points are 0.05." if most == 1 else ""
        raise ValueError(f"{mu:g} is not between {least:g} and {most:g}, as it must be.{hint}")
    a, b = data.samples[0].pair or data.samples
    estimate, tail = data.value(a.mean, b.mean), partial(_tail, data)
    pvalue = pvalue_from_tails(tail(mu, -1), tail(mu, 1), alternative)
    se = sqrt(sum((g.mean * (1 - g.mean) + 1 / g.n) / (g.rows or g.n) for g in (a, b)))
    step = se * (most - least) if data.scale == "difference" else 0.5
    interval = partial(invert, tail, estimate, step, (least, most), alternative, level)
    options = mu, alternative, level, partial(share_test, data), interval
    return Proportions(data.samples, estimate, pvalue, *options, data.codes, se, scale=data.scale)


def _tail(data: Shares, value: float, side: int) -> float:
    """The chance, if this value is the true one, of an estimate as high, or for side -1 as low."""
    slope, shift = data.line(value)
    return data.tests[0](slope, shift) if side > 0 else data.tests[1](1 / slope, -shift / slope)


def _test(data: Shares, order: int) -> Test:
    pair = data.samples[0].pair
    a, b = (pair or data.samples)[::order]
    if data.rows is None:
        x, y = ((round(g.mean * g.n), g.n - round(g.mean * g.n)) for g in (a, b))
        return (
            partial(paired_score, x, y, float(raw(a) @ raw(b))) if pair else partial(melded, x, y)
        )
    rows_a, rows_b = data.rows[::order]
    return _of_units(raw(a), raw(b), rows_a, rows_b, bool(pair))


def _of_units(x: Array, y: Array, rows_x: Array, rows_y: Array, paired: bool) -> Test:
    """With many rows to a unit, a value must be rejected by both of two tests.

    A t-test on the units' shares is sound until yeses are too rare to show their spread. A test on
    the rows, counted for what they are worth, is sound exactly then.
    """
    # A share's variance, over p (1 - p).
    noise = [float(np.mean(1 / rows)) for rows in (rows_x, rows_y)]
    if np.isin(np.r_[x, y], (0, 1)).all():  # no unit's rows disagree, so they may be copies
        noise = [1, 1]
    if paired:  # as few rows disagree as the shares allow; the t-test sees to the rest
        n = len(x) / np.mean(noise)
        a, b = ((n * v.mean(), n * (1 - v.mean())) for v in (x, y))
        on_rows: Test = partial(paired_score, a, b, n * np.minimum(x, y).mean())
    else:
        # Rows of one unit agree more than chance would have it, by this correlation.
        groups = [(v, v.mean(), each) for v, each in zip((x, y), noise, strict=True)]
        excess = sum(len(v) * (v.var(ddof=1) - p * (1 - p) * each) for v, p, each in groups)
        room = sum(len(v) * p * (1 - p) * (1 - each) for v, p, each in groups)
        alike = min(max(excess / room, 0), 1) if room else 0
        worth = [(len(v) / (each + alike * (1 - each)), p) for v, p, each in groups]
        a, b = ((n * p, n * (1 - p)) for n, p in worth)
        on_rows = partial(melded, a, b)
    return partial(_both, on_rows, x, y, paired)


def _both(on_rows: Test, x: Array, y: Array, paired: bool, slope: float, shift: float) -> float:
    if paired:
        se, df = np.std(x - slope * y, ddof=1) / sqrt(len(x)), len(x) - 1
    else:
        with np.errstate(invalid="ignore"):
            se, df = welch_error(x.std(ddof=1), len(x), slope * y.std(ddof=1), len(y))
    if se < 1e-12:
        return on_rows(slope, shift)
    t = (x.mean() - slope * y.mean() - shift) / se
    return max(on_rows(slope, shift), float(t_pvalue(t, df, "greater")))
