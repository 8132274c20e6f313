"""Tests that one share is `slope` times another plus `shift`, which covers gaps and ratios alike.

Each gives the chance, under that hypothesis, of data that put the first share at least this high.
"""

from functools import cache
from math import copysign, sqrt

import numpy as np
import scipy  # its slow submodules load on first use
from scipy import special

Tally = tuple[float, float]  # yeses and noes
_nodes = cache(np.polynomial.legendre.leggauss)  # of Gauss's rule for an integral


def melded(x: Tally, y: Tally, slope: float, shift: float) -> float:
    """For independent groups: the mid-p form of the melded test of Fay, Proschan and Brittain.

    The exact limits of a share are quantiles of two beta distributions, one with an extra no and
    one with an extra yes. With a slope of 1 and no shift, the first term below is Fisher's exact
    p, and the mean of the two is its mid-p.
    """
    chance = 1.0
    for depth in (30, 700):  # look deeper into the tails only if the answer lies there
        conservative = _at_most((x[0], x[1] + 1), (y[0] + 1, y[1]), slope, shift, depth)
        liberal = _at_most((x[0] + 1, x[1]), (y[0], y[1] + 1), slope, shift, depth)
        if (chance := (conservative + liberal) / 2) > 1e-8:
            break
    return chance


def _at_most(a: Tally, b: Tally, slope: float, shift: float, depth: int) -> float:
    """P(A <= slope * B + shift) for two beta variables, to within about exp(-depth)."""
    (a_low, a_high), (b_low, b_high) = _extent(a, depth), _extent(b, depth)
    if b_low == b_high:
        limit = slope * b_low + shift
        return float(a_low <= limit if a_low == a_high else special.betainc(*a, _unit(limit)))
    start, end = (a_low - shift) / slope, (a_high - shift) / slope
    chance = special.betainc(*b[::-1], _unit(1 - end))  # B is beyond all of A
    if (width := min(end, b_high) - max(start, b_low)) > 0:
        nodes, weights = _nodes(round(9 * sqrt(depth)))
        at = max(start, b_low) + width * (nodes + 1) / 2
        log_density = special.xlogy(b[0] - 1, at) + special.xlog1py(b[1] - 1, -at)
        below = special.betainc(*a, np.clip(slope * at + shift, 0, 1))
        chance += width / 2 * weights @ (np.exp(log_density - special.betaln(*b)) * below)
    return float(chance)


def _unit(value: float) -> float:
    return min(max(value, 0), 1)


def _extent(beta: Tally, depth: int) -> tuple[float, float]:
    """Where a beta variable lies, by Bernstein's bound. With less than one yes it is just 0."""
    yes, no = beta
    if min(yes, no) < 1:
        return (0, 0) if yes < 1 else (1, 1)
    n = yes + no
    reach = (sqrt(2 * depth * yes * no / n) + depth) / n
    return _unit(yes / n - reach), _unit(yes / n + reach)


def paired_score(x: Tally, y: Tally, slope: float, shift: float, both: float) -> float:
    """For pairs: the score test, which is Tango's for a difference and McNemar's for none.

    A pair's x - slope * y - shift is zero on average under the hypothesis. Its variance is taken
    from the chances of the four kinds of pair that fit the data best while making it so.
    """
    counts = (both, x[0] - both, y[0] - both, x[1] - y[0] + both)
    gaps = (1 - slope - shift, 1 - shift, -slope - shift, -shift)
    kinds = [(count, gap) for count, gap in zip(counts, gaps, strict=True) if count > 1e-9]

    # By Lagrange's method, each fitted chance is the observed one over 1 + multiplier * gap.
    def total(multiplier: float) -> float:
        return sum(count * gap / (1 + multiplier * gap) for count, gap in kinds)

    if (observed := total(0)) == 0:
        return float(special.ndtr(_overstatement(*counts[1:3])))
    farthest = min(gaps) if observed > 0 else max(gaps)
    if farthest * observed >= 0:  # the hypothesis rules these data out
        return float(observed < 0)
    multiplier = -(1 - 1e-12) / farthest
    if total(multiplier) * observed < 0:
        tolerance = 1e-15 / max(map(abs, gaps))
        multiplier = scipy.optimize.brentq(total, 0, multiplier, xtol=tolerance, maxiter=999)
    z = copysign(sqrt(multiplier * observed), observed)
    return float(special.ndtr(_overstatement(*counts[1:3]) - z))


def _overstatement(only_x: float, only_y: float) -> float:
    """How far McNemar's z exceeds the normal score of the mid-p test. It is taken off every z.

    The pairs that disagree are coin tosses, and with few of them the normal curve is too sure.
    """
    if only_x <= only_y:
        return 0
    at_least = special.betainc(only_x, only_y + 1, 0.5)  # binomial tails
    more = special.betainc(only_x + 1, only_y, 0.5) if only_y > 1e-9 else 0
    z = (only_x - only_y) / sqrt(only_x + only_y)
    return max(float(z + special.ndtri((at_least + more) / 2)), 0)
