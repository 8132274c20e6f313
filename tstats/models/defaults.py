"""The default prior: each mean is normal on the link scale, and so is the log of each spread.

It is a belief about what the coefficients predict, so it is the same in the indicator and the index
form, and in any units. It is kept as `tie` and `anchor`: `tie @ theta - anchor` is standard normal.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._checks.arrays import Array
from .design.basis import leverage, qr, weighted_basis
from .design.matrix import Design
from .families import LINKS, Gaussian, means

WEAK = 2.5  # an SD on a log or logit scale: factors from 1/150 to 150 lie within two SDs


class Default(NamedTuple):
    """A normal prior, as it is printed and as it is computed."""

    centre: float
    sd: float
    tie: Array
    anchor: Array
    apart: float = 0  # the SD of each group's log spread about the others'


def wide_enough(distances: Array, least: float) -> float:
    """An SD at which the farthest group is pulled in by half an event, or half a df, at most."""
    return max(least, float(np.sqrt(2 * abs(distances).max(initial=0))))


def cell_means(design: Design, family: Gaussian) -> Array:
    """Each cell's mean on the link scale, and last that of all rows together."""
    link, size = LINKS[family.link].of, np.bincount(design.cell, design.size)
    if family.least:  # counts add up exactly, so that 49 of 49 is exactly 1
        mean = np.bincount(design.cell, design.y) / size
    else:
        mean = means(design.cell, design.y) * (design.counts / size)
    mean, size = np.append(mean, mean @ size / size.sum()), np.append(size, size.sum())
    # No events at all would be minus infinity, so such a cell is given half an event.
    extra = 1 if family.link == "logit" else size[-1] / max(2 * mean[-1] * size[-1], 1)
    eta = np.where(np.isinf(link(mean)), link((mean * size + 0.5) / (size + extra)), link(mean))
    if np.isnan(eta).any():
        raise ValueError(f"The outcome has a mean that the {family.link} link cannot produce.")
    return np.asarray(eta)


def for_means(
    design: Design, link: str, seen: Array, information: Array, free: NDArray[np.bool_]
) -> Default:
    """The log prior is -sum(H[i, j]**2 * z[i] * z[j]) / 2, where z is (eta - centre) / sd.

    H is the hat matrix. For plain groups it is the identity, and each has a prior of its own. Log
    odds overshoot, and -sum(H[i, i] * z[i]**2) / 2, nearly Jeffreys' prior, also holds that back.
    """
    centre = 0.0 if link == "logit" else float(seen[-1])  # a logit has no units
    sd = wide_enough(seen - centre, WEAK)
    if link == "identity":  # so flat that it leaves even t on 1 df intact
        sd = 10_000 * float(design.y.std() or abs(centre) or 1)
    basis = design.basis
    level = 1 - basis @ basis.sum(axis=0)  # what the formula lacks of an intercept
    whole = np.c_[basis, level / np.linalg.norm(level)] if abs(level).max() > 1e-6 else basis
    q = weighted_basis(whole, information)
    if link == "logit":
        tie, anchor = basis * np.sqrt(leverage(q))[:, None] / sd, np.zeros(len(basis))
    else:  # H is q @ q.T, so the sum is that of the squares of q.T @ diag(z) @ q
        tie = np.transpose([((q.T * column) @ q).ravel() for column in basis.T]) / sd
        anchor = np.eye(q.shape[1]).ravel() * centre / sd
    # The prior binds just what the coefficients without a prior of the user's can change.
    reach = qr(tie @ np.linalg.inv(design.to_coefficients)[:, free])[0]
    return Default(centre, sd, reach.T @ tie, reach.T @ anchor)


def for_spreads(seen: Array, link: str, df: float | None, free: NDArray[np.bool_]) -> Default:
    """Each log spread is normal about the groups' average.

    Measured sigmas also lean on each other, and the more so the fewer `df` the smallest group has.
    """
    logs, k = np.log(seen), len(seen)
    centre = float(logs.mean()) if k else 0
    sd = 20 if link == "identity" else wide_enough(logs - centre, WEAK)
    apart = 0 if df is None else wide_enough(logs - centre, np.sqrt(max(df, 1) / 2))
    covariance = sd**2 + apart**2 * np.eye(k) if apart else sd**2 * np.eye(k)
    tie = np.linalg.solve(np.linalg.cholesky(covariance[np.ix_(free, free)]), np.eye(k)[free])
    return Default(centre, sd, tie, tie.sum(axis=1) * centre, apart)
