"""The default prior: each mean is normal on the link scale, and so is the log of each spread.

It is a belief about what the coefficients predict, so it is the same in the indicator and the index
form, and in any units (section 4).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._checks.arrays import Array
from ..robust import dot_products, leverage
from .design.basis import qr, weighted_basis
from .design.matrix import Design
from .inference.posterior import NormalPrior

WEAK = 2.5  # an SD on a log or logit scale: factors from 1/150 to 150 lie within two SDs


class Default(NamedTuple):
    """A default prior, as it is printed and as it is computed."""

    centre: float
    sd: float
    normal: NormalPrior
    between_sd: float = 0  # of each group's log spread about the others'


def wide_enough(distances: Array, least: float) -> float:
    """An SD at which the farthest group is pulled in by half an event, or half a df, at most."""
    return max(least, float(np.sqrt(2 * abs(distances).max(initial=0))))


def for_means(
    design: Design,
    link: str,
    observed: Array,
    overall: float,
    information: Array,
    free: NDArray[np.bool_],
) -> Default:
    """The prior of the `free` coefficients, given the observed eta of the cells and of all rows."""
    centre = 0.0 if link == "logit" else overall  # a logit has no units
    if link == "identity":  # so flat that it leaves even t on 1 df intact
        sd = 10_000 * float(design.y.std() or abs(centre) or 1)
    else:
        sd = wide_enough(np.append(observed, overall) - centre, WEAK)
    q = weighted_basis(with_intercept(design.basis), information)
    if link == "logit":
        root, scaled_mean = leverage_prior(design.basis, q, sd)
    else:
        root, scaled_mean = squared_hat_prior(design.basis, q, centre, sd)
    # The prior binds just what the coefficients without a prior of the user's can change.
    reach, _ = qr(root @ np.linalg.inv(design.to_coefficients)[:, free])
    return Default(centre, sd, NormalPrior(reach.T @ root, reach.T @ scaled_mean))


def with_intercept(basis: Array) -> Array:
    """The basis, with one more column if the formula cannot produce a constant."""
    lacking = 1 - basis @ basis.sum(axis=0)
    if abs(lacking).max() <= 1e-6:
        return basis
    return np.column_stack([basis, lacking / np.linalg.norm(lacking)])


def leverage_prior(basis: Array, q: Array, sd: float) -> NormalPrior:
    """-sum(H[i, i] * z[i]**2) / 2, where z is eta / sd (equation 10, for the logit link).

    It is nearly Jeffreys' prior, which holds back the overshoot of log odds.
    """
    return NormalPrior(basis * np.sqrt(leverage(q))[:, None] / sd, np.zeros(len(basis)))


def squared_hat_prior(basis: Array, q: Array, centre: float, sd: float) -> NormalPrior:
    """-sum(H[i, j]**2 * z[i] * z[j]) / 2, where z is (eta - centre) / sd (equation 10).

    H is Q Q', so the sum is that of the squared elements of Q' diag(z) Q. That small, symmetric
    matrix is linear in theta, and each of its elements is a row of the prior.
    """
    k = q.shape[1]
    root = np.empty((k, k, basis.shape[1]))
    for a in range(k):
        root[a, a:] = root[a:, a] = dot_products(q.T[a:] * q.T[a], basis)
    return NormalPrior(root.reshape(k * k, -1) / sd, np.eye(k).ravel() * centre / sd)


def for_spreads(rough: Array, link: str, df: float | None, free: NDArray[np.bool_]) -> Default:
    """Each `free` log spread is normal about the average log of the `rough` estimates.

    Measured sigmas also lean on each other, and the more so the fewer `df` the smallest group has.
    """
    logs, k = np.log(rough), len(rough)
    centre = float(logs.mean()) if k else 0
    sd = 20 if link == "identity" else wide_enough(logs - centre, WEAK)
    if df is None:
        between_sd, covariance = 0.0, sd**2 * np.eye(k)
    else:
        between_sd = wide_enough(logs - centre, np.sqrt(max(df, 1) / 2))
        covariance = sd**2 * np.ones((k, k)) + between_sd**2 * np.eye(k)
    root = np.linalg.solve(np.linalg.cholesky(covariance[np.ix_(free, free)]), np.eye(k)[free])
    return Default(centre, sd, NormalPrior(root, root.sum(axis=1) * centre), between_sd)
