"""Areas and limits under the t distribution and its noncentral relative."""

import numpy as np
import scipy
from scipy import special

from .._checks.arrays import Number
from .._checks.options import Alternative
from .tails import tail_area

# From SciPy 1.15 these two are Boost's routines. A browser has 1.14, where they are older ones that
# fail in the tails, and where Boost's go by the names that stats.nct and stats.ncf call.
nctdtr, ncfdtr = special.nctdtr, special.ncfdtr
if scipy.__version__.startswith("1.14."):

    def nctdtr(df: Number, shift: Number, t: Number) -> Number:
        return special._ufuncs._nct_cdf(t, df, shift)

    def ncfdtr(df_between: Number, df: Number, shift: Number, f: Number) -> Number:
        return special._ufuncs._ncf_cdf(f, df_between, df, shift)


def t_pvalue(t: Number, df: Number, alternative: Alternative) -> Number:
    """The chance of a t at least this extreme. Lower tails keep their precision far out."""
    if alternative == "two-sided":
        return 2 * special.stdtr(df, -abs(t))
    return special.stdtr(df, t if alternative == "less" else -t)


def t_critical(df: Number, alpha: Number, alternative: Alternative) -> Number:
    """The positive t that leaves alpha beyond it, split between the tails if there are two."""
    return -special.stdtrit(df, tail_area(alpha, alternative))


def noncentral_beyond(t: Number, df: Number, shift: Number, alternative: Alternative) -> Number:
    """The noncentral t's area above t, below -t, or both, when its noncentrality is `shift`."""
    shift = {"greater": shift, "less": -shift, "two-sided": abs(shift)}[alternative]
    if alternative == "two-sided":  # the square of t is an F, which holds both tails at once
        area = 1 - ncfdtr(1, df, shift**2, t**2)
        area = np.maximum(area, t_pvalue(t, df, alternative))  # SciPy gives 0 for a tiny shift
    else:  # as the lower tail of the mirror image, where small areas keep their digits
        area = nctdtr(df, -shift, -t)
    # SciPy gives NaN only where the area is 0 or 1 to many digits.
    return np.where(np.isnan(area), shift > t, area).clip(0, 1)


def noncentrality_limit(t: Number, df: Number, share: float) -> Number:
    """The noncentrality under which `share` of all experiments give a larger t than this one."""
    shape = np.shape(t)
    t, df = (np.ravel(values) for values in np.broadcast_arrays(t, df))
    sign = np.where(t < 0, -1, 1)
    t, goal = abs(t), sign * special.ndtri(share)
    # The limit is a quantile of t * S + Z, where S is a sample SD over the true SD and Z is
    # normal. Adding the spreads of the two terms comes close, and closer the larger t is.
    median, quantile = (t * np.sqrt(special.chdtri(df, p) / df) for p in (0.5, special.ndtr(-goal)))
    limit = median + np.copysign(np.hypot(quantile - median, goal), goal)

    # As a normal score the area is nearly a straight line, so a few secant steps finish the job.
    # Beyond t = 2000 SciPy's series is slow and then fails, and the guess has four digits or more.
    todo = np.flatnonzero(t <= 2000)
    before, missed = limit[todo] + 0.01, np.nan
    for _ in range(50):
        here = limit[todo]
        area = noncentral_beyond(-t[todo], df[todo], here, "less").clip(1e-300, 1 - 1e-16)
        miss = -special.ndtri(area) - goal[todo]
        with np.errstate(all="ignore"):
            step = miss * (here - before) / (miss - missed)
        limit[todo] -= np.clip(np.where(np.isfinite(step), step, miss), -1, 1)
        going = abs(miss) > 1e-7
        todo, before, missed = todo[going], here[going], miss[going]
        if not todo.size:
            break
    return (sign * limit).reshape(shape)
