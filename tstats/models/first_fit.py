"""The fit without priors or spreads, from which both are then set (section 2)."""

from typing import NamedTuple

import numpy as np

from .._checks.arrays import Array
from ..robust import crossproduct, leverage
from .design.cells import means, sums
from .design.matrix import Design
from .families import FamilySpec
from .inference.derivatives import differentiate
from .inference.likelihood import Likelihood, likelihood_of
from .inference.peak import newton
from .inference.posterior import NormalPrior, Posterior
from .links import LINKS


class FirstFit(NamedTuple):
    """The coefficients theta, in the design's basis, and what they imply for each cell."""

    theta: Array
    mu: Array
    information: Array  # how much the cell says about its eta: its weight in the default prior


def observed_means(design: Design, family: FamilySpec) -> tuple[Array, float]:
    """On the link scale, the mean of each cell and that of all rows together."""
    link, size = LINKS[family.link].of, sums(design.cell, design.size)
    if family.discrete:  # counts add up exactly, so that 49 of 49 is exactly 1
        mean = sums(design.cell, design.y) / size
    else:
        mean = means(design.cell, design.y) * (design.counts / size)
    mean, size = np.append(mean, mean @ size / size.sum()), np.append(size, size.sum())
    eta = link(mean)
    if (infinite := np.isinf(eta)).any():
        # A cell without events, or without failures, is given half of one, with the trial or the
        # exposure that half an event takes on average.
        extra = 1 if family.link == "logit" else size[-1] / max(2 * mean[-1] * size[-1], 1)
        eta = np.where(infinite, link((mean * size + 0.5) / (size + extra)), eta)
    if np.isnan(eta).any():
        raise ValueError(f"The outcome has a mean that the {family.link} link cannot produce.")
    return eta[:-1], float(eta[-1])


def first_fit(design: Design, family: FamilySpec, observed: Array) -> FirstFit:
    """Maximum quasi-likelihood (equation 3), starting from each cell's `observed` eta."""
    basis, inverse = design.basis, LINKS[family.link].inverse
    cells, p = basis.shape
    theta = least_squares(basis, observed, design.counts)
    if family.link == "identity":
        return FirstFit(theta, inverse(basis @ theta), np.broadcast_to(1.0, cells))

    formula = family.quasi_likelihood or family.likelihood
    likelihood = likelihood_of(design, formula, family.link, group=np.arange(cells))
    tolerance = 1e-6 * unit_of_likelihood(design, family)
    peak, _ = newton(Posterior(likelihood, np.eye(p), NormalPrior.flat(p)), theta, tolerance)
    curvature = abs(peak.derivatives.eta_eta)
    if family.link == "logit":  # log odds overshoot, which would make cells seem too certain
        shrunk = james_stein(likelihood, peak.theta, curvature)
        curvature = abs(differentiate(likelihood, shrunk).eta_eta)
    information = np.bincount(likelihood.group, curvature)
    # The fit has to bend to a lone far cell, which would then seem to know a great deal.
    information *= np.maximum(1 - leverage(basis), 1e-8) ** 2
    return FirstFit(peak.theta, inverse(basis @ peak.theta), np.asarray(information, float))


def unit_of_likelihood(design: Design, family: FamilySpec) -> float:
    """A rough dispersion, by which a quasi-likelihood is yet to be divided. It can be tiny."""
    if family.discrete or not family.quasi_likelihood:
        return 1
    return float(design.y.var() / family.variance(design.y.mean(keepdims=True))[0])


def least_squares(basis: Array, values: Array, weights: Array) -> Array:
    """Weighted least squares. A step of iterative refinement wins back a large offset's digits."""
    inverse = np.linalg.inv(crossproduct(basis, weights))
    theta = inverse @ (weights * values @ basis)
    residuals = values - basis @ theta
    return np.asarray(theta + inverse @ (weights * residuals @ basis))


def james_stein(likelihood: Likelihood, theta: Array, curvature: Array) -> Array:
    """Theta shrunk towards 0 by the factor W / (W + p), where W is its Wald statistic."""
    wald = curvature @ (likelihood.basis @ theta) ** 2
    return np.asarray(theta * wald / (wald + len(theta)))
