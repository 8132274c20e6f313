"""A likelihood in which the spreads set the uncertainty, but do not move the estimate (section 6).

Where groups share a coefficient, the plain likelihood lets the quiet ones decide it. If the effect
is larger at the noisy site, that answers another question. The adjusted likelihood peaks at the
first fit, and has that fit's sandwich covariance. Without shared coefficients the two are the same.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy  # its linalg is slow to load, and loads on first use

from .._checks.arrays import Array
from ..robust import crossproduct
from .design.cells import sums
from .inference.likelihood import Likelihood
from .model import Model


class Sandwich(NamedTuple):
    """The covariance of the first fit is inv(bread) @ meat @ inv(bread) (equation 12)."""

    bread: Array
    meat: Array  # from the groups' dispersions
    robust_meat: Array | None  # from the rows' own residuals
    ridge: Array  # added to a meat before it is inverted
    group_breads: Array  # each group's part of the bread


def sandwich_of(model: Model) -> Sandwich:
    basis, weight, found = model.design.basis, model.residuals.cell_weight, model.dispersions
    breads = np.array([crossproduct(basis[cells], weight[cells]) for cells in model.groups.cells])
    bread, meat = breads.sum(axis=0), np.tensordot(found.bounded, breads, axes=1)
    robust_meat = None
    if model.robust:
        robust_meat = crossproduct(basis, sums(model.design.cell, row_variances(model)))
    # A trace of the prior leaves alone whatever the data cannot limit, such as a site of zeros.
    root = model.prior_of_means.normal.precision_root
    ridge = root.T @ root * (found.pooled / 10) ** 2
    return Sandwich(bread, meat, robust_meat, ridge, breads)


def row_variances(model: Model) -> Array:
    """Each row's own variance, for the robust meat (equation 13)."""
    r, found, groups = model.residuals, model.dispersions, model.groups
    # A row with no residual, or in a group with none, is taken to be like the rest of its group.
    informative = (r.hc2 > 0) & groups.by_row(~found.exact & (found.pearson > 0))
    relative = np.where(informative, r.hc2_square / groups.by_row(found.pearson), r.weight)
    # An estimate that rests on a few rows of high leverage has fewer df than their group has,
    # and t**2 is about z**2 * (1 + 3 / df).
    relative *= 1 + 3 * groups.deviations(r.leverage).clip(0)
    return np.asarray(relative * groups.by_row(found.mean_square))


def adjust_curvature(likelihood: Likelihood, model: Model, sandwich: Sandwich) -> Likelihood:
    """Change each cell's row of the design, so that the sandwich is the covariance (equation 14).

    The `likelihood` must have the fitted means as its outcomes, so that all groups agree on where
    the peak is. Each group's part in the precision is then its part in the variance, which gives
    an interval Welch's degrees of freedom.
    """
    basis, dispersion = likelihood.basis, model.dispersions.bounded[likelihood.group]
    inverse = np.linalg.inv(sandwich.meat + sandwich.ridge)
    middle = inverse if sandwich.robust_meat is None else robust_middle(sandwich, model)
    adjusted = (sandwich.bread @ middle @ basis.T) * dispersion
    # Only the ridge keeps this from being the whole row. What it leaves stays as it was.
    replaced = sandwich.meat @ inverse @ basis.T
    change = adjusted - replaced
    # The offset keeps each eta as it was at the first fit.
    return replace(likelihood, basis=basis + change.T, offset=-model.first_fit.theta @ change)


def robust_middle(sandwich: Sandwich, model: Model) -> Array:
    """The G of equation 14, for which G @ meat @ G is the inverse of the robust meat."""
    bread, meat, robust_meat, ridge, _ = sandwich
    assert robust_meat is not None
    # Along each of these axes, the robust variance is `ratio` times the groups' own.
    ratio, axes = scipy.linalg.eigh(robust_meat + ridge, meat + ridge)
    least_ratio = model.family.least_dispersion * np.diag(axes.T @ bread @ axes)
    return np.asarray(axes / np.sqrt(np.maximum(ratio, least_ratio)) @ axes.T)


def coefficients_spent(model: Model, sandwich: Sandwich) -> Array:
    """How many of the p coefficients each group decides: the trace of its share of the meat."""
    inverse = np.linalg.inv(sandwich.meat + sandwich.ridge)
    traces = np.sum(inverse * sandwich.group_breads, axis=(1, 2))
    return np.asarray(model.dispersions.bounded * traces)
