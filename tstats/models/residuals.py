"""The residuals of the first fit, with their weights and leverages (section 2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._checks.arrays import ROUNDING, Array, Number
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
    mu, error
        The mean of each row for a size of 1, and y less its `fitted` mean.
    score, weight
        The score residual r and the working weight w of equation 3, so that Var(r) = phi * w. In
        the built-in families, these are just y - mu and size * V(mu).
    leverage, hc2
        Each row's h, and the factor 1 / (1 - h) for its square.
    cell_weight, q
        For each cell: the sum of its rows' w, and its row of an orthonormal basis for the
        weighted design.
    """

    design: Design
    family: FamilySpec
    mu: Array
    error: Array
    score: Array
    weight: Array
    leverage: Array
    hc2: Array
    cell_weight: Array
    q: Array

    @property
    def fitted(self) -> Array:
        return self.mu * self.design.size

    @property
    def weight_slope(self) -> Array:
        """V'(mu), on the scale of r."""
        return self.family.variance_slope(self.mu) * score_factor(self.family, self.mu)

    @cached_property
    def rounding(self) -> float:
        """The largest squared error that could be nothing but rounding."""
        return float((4 * ROUNDING * abs(self.design.y).max()) ** 2)


def residuals_of(design: Design, family: FamilySpec, cell_mu: Array) -> Residuals:
    """The residuals about a mean for each cell."""
    mu = by_row(design.cell, cell_mu)
    error, factor = design.y - mu * design.size, score_factor(family, mu)
    weight = np.maximum(family.variance(mu), 1e-200) * design.size * factor**2

    cell_weight = sums(design.cell, weight)
    q = weighted_basis(design.basis, cell_weight)
    h = by_row(design.cell, leverage(q) / cell_weight) * weight
    hc2 = hc2_factors(h, tolerance=1e-6)  # the first fit is only that precise
    return Residuals(design, family, mu, error, error * factor, weight, h, hc2, cell_weight, q)


def score_factor(family: FamilySpec, mu: Array) -> Number:
    """The mu' / V(mu) of equation 3, which is 1 for a canonical link."""
    link_slope = LINKS[family.link].slope
    if family.variance is link_slope:
        return 1
    return np.maximum(link_slope(mu), 1e-200) / np.maximum(family.variance(mu), 1e-200)
