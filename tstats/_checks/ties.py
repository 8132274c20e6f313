"""Values that are equal as typed are ties, although arithmetic leaves 0.1 + 0.2 != 0.3."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .arrays import ROUNDING, Array, Number
from .samples import Sample, groups

# Values that a user got by subtraction carry the error of larger numbers that we never see.
AGREEMENT = 1e-10


class Rounded(NamedTuple):
    """Values that rounding may have moved. How far is slow to find, and seldom matters."""

    values: Array
    noise: Callable[..., Array]  # how far, for the values at the given places
    most: float  # a bound for them all


def pooled_values(a: Sample, b: Sample) -> Rounded:
    """The values of both samples, x's first."""
    values = np.concatenate([a.values, b.values])
    coarser = abs(a.rounding - b.rounding)  # equal values that were stored alike were rounded alike

    def noise(places: Any) -> Number:
        # Timestamps agree to ten digits too, and a stray zero must not make them all a tie. So the
        # error has to be small beside the spread of most values, unless the last bits bear it out:
        # a difference keeps the lowest bit of the numbers that it came from.
        distinct = np.unique(values[:: 1 + len(values) // 1000])
        spread = distinct[-1 - len(distinct) // 4] - distinct[len(distinct) // 4]
        size = abs(values[places])
        lowest_bit = size - (size.view(np.int64) & (size.view(np.int64) - 1)).view(np.float64)
        unseen = np.maximum(AGREEMENT * spread, 2 * lowest_bit)
        unseen = np.minimum(unseen, AGREEMENT * np.minimum(size, np.ptp(values)))
        return _noise(size[np.newaxis], ROUNDING, unseen + coarser * size)

    return Rounded(values, noise, (ROUNDING + coarser + AGREEMENT) * abs(values).max())


def differences(d: Sample) -> Rounded:
    """The differences, with those that are zero but for rounding made zero."""
    sources, size = [group.values for group in groups((d,))], abs(d.values)

    def noise(places: Any, typical: Number = 0) -> Number:
        unseen = AGREEMENT * (size[places] + typical)
        return _noise(np.array([source[places] for source in sources]), d.rounding, unseen)

    most = (d.rounding + 4 * AGREEMENT) * max(abs(source).max() for source in sources)
    values, small = d.values.copy(), np.flatnonzero(size <= most)
    if size[small].any():
        values[small[size[small] <= noise(small, np.median(size))]] = 0
    if not values.any():
        raise ValueError(
            f"Every difference in {d.name} is zero, so there is nothing to rank or to flip. "
            "Check that these are the right data."
        )
    return Rounded(values, noise, most)


@np.errstate(all="ignore")
def _noise(sources: Array, rounding: float, unseen: Array) -> Number:
    """Whole numbers are exact. Those of up to 13 digits were typed: arithmetic leaves 16 or 17."""
    whole = sources == np.rint(sources)
    digits = sources * 10 ** (12 - np.floor(np.log10(abs(sources))))
    typed = whole | (abs(digits - np.rint(digits)) < 0.003)
    return ~whole.all(axis=0) * rounding * abs(sources).max(axis=0) + ~typed.all(axis=0) * unseen


def tally(data: Rounded, chosen: Number, skip: int = 0) -> tuple[Number, Number]:
    """How often each distinct value, from the lowest up, is among the chosen and the others.

    Values within their noise of each other are one value. The lowest `skip` are left out.
    """
    order = np.argsort(data.values)[skip:]
    gaps = np.diff(data.values[order])
    apart, near = gaps > 0, np.flatnonzero(gaps <= 2 * data.most)
    if apart[near].any():
        noise = data.noise(order[np.r_[near, near + 1]]).reshape(2, -1)
        joined = gaps[near] <= noise.sum(axis=0)
        near, widest = near[joined], noise.max(axis=0)[joined]
        # A run of near neighbours is a tie only if its ends agree too. If not, it is a crowd.
        runs = np.flatnonzero(np.diff(near, prepend=-2) > 1)
        crowd = np.add.reduceat(gaps[near], runs) > 2 * np.maximum.reduceat(widest, runs)
        apart[near] &= np.repeat(crowd, np.diff(runs, append=len(near)))
    place = np.concatenate([[0], np.cumsum(apart)])
    others, among = np.bincount(2 * place + chosen[order], None, 2 * place[-1] + 2).reshape(-1, 2).T
    return among, others
