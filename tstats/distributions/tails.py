"""From the tails of a test to its p-value, and to the interval of the values that it lets stand."""

from collections.abc import Callable
from functools import cache
from math import exp, log

import scipy  # its slow submodules load on first use
from scipy import special

from .._checks.arrays import Number
from .._checks.options import Alternative

# Given a true value and a side, -1 or 1: the chance of an estimate that far to that side, or more.
Tail = Callable[[float, int], float]


def tail_area(alpha: Number, alternative: Alternative) -> Number:
    """The part of alpha that lies in one tail: half of it if the test is two-sided."""
    return alpha / 2 if alternative == "two-sided" else alpha


def pvalue_from_tails(below: float, above: float, alternative: Alternative) -> float:
    """The p-value, from the chances of a statistic at most and at least as large as the data's."""
    tails = {"less": below, "greater": above, "two-sided": 2 * min(below, above)}
    return float(min(tails[alternative], 1))


def invert(
    tail: Tail,
    estimate: float,
    step: float,
    ends: tuple[float, float],
    alternative: Alternative,
    level: float,
) -> tuple[float, float]:
    """Walk from the estimate towards each of the possible `ends`, until the test says no.

    A ratio, which cannot be negative, is walked by its logarithm.
    """
    goal = special.ndtri(tail_area(1 - level, alternative))
    forth, back = (log, exp) if ends[0] >= 0 else (float, float)
    least, most = (forth(min(max(end, 1e-30), 1e30) if ends[0] >= 0 else end) for end in ends)

    def limit(side: int) -> float:
        @cache
        def excess(at: float) -> float:  # as a normal score, which is nearly a straight line
            return float(special.ndtri(min(max(tail(back(at), -side), 1e-12), 1 - 1e-12)) - goal)

        one_sided = alternative == ("greater" if side > 0 else "less")
        if one_sided or not side * (ends[side > 0] - estimate) > 0:
            return ends[side > 0]
        start, stride = min(max(forth(estimate or 1e-30), least), most), step
        way = side if excess(start) > 0 else -side
        while excess(far := min(max(start + way * stride, least), most)) * way * side > 0:
            if far in (least, most):
                return ends[way > 0]
            start, stride = far, 2 * stride
        return back(scipy.optimize.brentq(excess, start, far, xtol=step * 1e-8))

    return limit(-1), limit(1)
