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
    mu, weight
        Each row's mean for a size of 1, and the working weight w of equation 3. Its score residual
        r has the variance phi * w. With a canonical link, r is `error` and w is size * V(mu).
    leverage, hc2, hc2_square
        Each row's h, the factor 1 / (1 - h), and that times r², which estimates Var(r).
    cell_weight, q
        For each cell: the sum of its rows' w, and its row of an orthonormal basis for the
        weighted design.
    """

    design: Design
    family: FamilySpec
    mu: Array
    weight: Array
    leverage: Array
    hc2: Array
    hc2_square: Array
    cell_weight: Array
    q: Array

    @property
    def fitted(self) -> Array:
        return self.mu * self.design.size

    @property
    def error(self) -> Array:
        return self.design.y - self.fitted

    @property
    def weight_slope(self) -> Array:
        """V'(mu), on the scale of r."""
        return np.asarray(self.family.variance_slope(self.mu) * score_factor(self.family, self.mu))

    @cached_property
    def rounding(self) -> float:
        """The largest squared error that could be nothing but rounding."""
        return float((4 * ROUNDING * abs(self.design.y).max()) ** 2)


def residuals_of(design: Design, family: FamilySpec, cell_mu: Array) -> Residuals:
    """The residuals about a mean for each cell."""
    mu = by_row(design.cell, cell_mu)
    factor = score_factor(family, mu)
    score = (design.y - mu * design.size) * factor
    weight = np.maximum(family.variance(mu), 1e-200) * design.size * factor**2

    cell_weight = sums(design.cell, weight)
    q = weighted_basis(design.basis, cell_weight)
    h = by_row(design.cell, leverage(q) / cell_weight) * weight
    hc2 = hc2_factors(h, tolerance=1e-6)  # the first fit is only that precise
    return Residuals(design, family, mu, weight, h, hc2, hc2 * score**2, cell_weight, q)


def score_factor(family: FamilySpec, mu: Array) -> Number:
    """The mu' / V(mu) of equation 3, which is 1 for a canonical link."""
    link_slope = LINKS[family.link].slope
    if family.variance is link_slope:
        return 1
    return np.maximum(link_slope(mu), 1e-200) / np.maximum(family.variance(mu), 1e-200)
