"""The residuals of the first fit, with their weights and leverages (section 2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._checks.arrays import ROUNDING, Array
from ..robust import hc2_factors, leverage
from .design.basis import weighted_basis
from .design.cells import by_row, sums
from .design.matrix import Design
from .families import FamilySpec
from .links import LINKS


@dataclass(frozen=True)
class Residuals:
    """What each row of the data says about its own noise.

    Attributes
    ----------
    fitted, error
        The mean of each row, and y less that mean.
    score, weight
        The score residual r and the working weight w of equation 3, so that Var(r) = phi * w. In
        the built-in families, these are just y - mu and size * V(mu).
    weight_slope
        V'(mu), on the scale of r.
    leverage, hc2
        Each row's h, and the factor 1 / (1 - h) for its square.
    cell_weight, q
        For each cell: the sum of its rows' w, and its row of an orthonormal basis for the
        weighted design.
    share_of_cell
        Each row's share of its cell's weight.
    """

    design: Design
    family: FamilySpec
    fitted: Array
    error: Array
    score: Array
    weight: Array
    weight_slope: Array
    leverage: Array
    hc2: Array
    cell_weight: Array
    q: Array
    share_of_cell: Array

    @cached_property
    def rounding(self) -> float:
        """The largest squared error that could be nothing but rounding."""
        return float((4 * ROUNDING * abs(self.design.y).max()) ** 2)


def residuals_of(design: Design, family: FamilySpec, cell_mu: Array) -> Residuals:
    """The residuals about a mean for each cell."""
    mu = by_row(design.cell, cell_mu)
    fitted = mu * design.size
    error = design.y - fitted
    variance = np.maximum(family.variance(mu), 1e-200)
    score, weight, slope = error, variance * design.size, family.variance_slope(mu)
    if family.variance is not (link_slope := LINKS[family.link].slope):  # not the canonical link
        ratio = np.maximum(link_slope(mu), 1e-200) / variance
        score, weight, slope = score * ratio, weight * ratio**2, slope * ratio

    cell_weight = sums(design.cell, weight)
    q = weighted_basis(design.basis, cell_weight)
    share = weight / by_row(design.cell, cell_weight)
    h = by_row(design.cell, leverage(q)) * share
    hc2 = hc2_factors(h, tolerance=1e-6)  # the first fit is only that precise
    return Residuals(
        design, family, fitted, error, score, weight, slope, h, hc2, cell_weight, q, share
    )
