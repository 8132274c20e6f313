"""Each group's dispersion phi and its degrees of freedom, from the residuals (section 3).

For the normal family, the dispersion is the variance sigma².
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._checks.arrays import Array
from ..robust import crossproduct, inverse_df
from .design.cells import members, sums
from .groups import Groups
from .residuals import Residuals


@dataclass(frozen=True)
class Dispersions:
    """What the residuals say about the dispersion of each group.

    Attributes
    ----------
    pearson, estimate, df
        The estimate of equation 5, the same without other groups' noise, and the latter's df.
    exact, empty
        Whether a group is constant or has no residual, and whether it has no events or only those.
    shared : bool
        Whether any coefficient rests on several groups, as the slope of y ~ G + x does.
    """

    residuals: Residuals
    groups: Groups
    pearson: Array
    estimate: Array
    df: Array
    exact: NDArray[np.bool_]
    empty: NDArray[np.bool_]
    shared: bool

    @cached_property
    def pooled(self) -> float:
        """The average dispersion of the groups that have residuals."""
        return float(np.average(self.pearson, weights=np.minimum(self.df, 1) + 1e-300))

    @cached_property
    def borrowed_df(self) -> Array:
        """How many df of the pooled dispersion each group is given, beside its own.

        Four ratings of 3 do not show a sigma of zero, so they get one more row, an average one.
        So does a group whose residuals have next to no df, such as a single row.
        A group without events shows nothing at all, and takes the others' spread with its df.
        """
        one_row = self.exact | (self.df < 0.01)
        return np.asarray(np.maximum(one_row, self.empty * self.df.sum()))

    @cached_property
    def total_df(self) -> Array:
        return self.df + self.borrowed_df

    @cached_property
    def sum_of_squares(self) -> Array:
        """The S of equation 9, which has `total_df` degrees of freedom."""
        return self.df * self.estimate + self.borrowed_df * self.pooled

    @cached_property
    def mean_square(self) -> Array:
        """Each group's dispersion with what it has borrowed: S / df."""
        return self.sum_of_squares / self.total_df

    @cached_property
    def bounded(self) -> Array:
        """The same, but no less than the family allows: the phi-bar of section 6."""
        return np.maximum(self.mean_square, self.residuals.family.least_dispersion)


def estimate_dispersions(residuals: Residuals, groups: Groups) -> Dispersions:
    """Equations 5 to 8, for each group."""
    r, exact = residuals, fits_exactly(residuals, groups)
    # Equation 5 is a Pearson estimate: the squared residuals over what phi = 1 would lead to.
    total_weight = groups.sum(r.weight * (r.hc2 > 0)) + 1e-300
    pearson = groups.sum(r.hc2_square) / total_weight
    a = r.hc2 * r.weight / groups.by_row(total_weight)  # the weights of equation 6

    # Each group's Q' diag(a) Q and Q' Q, which stand in for n-by-n matrices.
    cell_a = sums(r.design.cell, a * r.weight) / r.cell_weight
    weighted, plain, one_over_df = [], [], np.empty(len(groups))
    for g, cells in enumerate(groups.cells):
        q, rows = r.q[cells], members(groups.of_row, g)
        weighted.append(crossproduct(q, cell_a[cells]).ravel())
        plain.append(crossproduct(q).ravel())
        one_over_df[g] = inverse_df(a[rows], r.leverage[rows], weighted[g])

    estimate, shared = pearson, bool(np.triu(np.inner(plain, plain), 1).max() > 1e-6)
    if shared:
        own = groups.sum(a * (1 - 2 * r.leverage))
        leakage = np.inner(weighted, plain) + np.diag(own)
        covariance = np.inner(weighted, weighted)
        np.fill_diagonal(covariance, one_over_df)
        estimate, one_over_df = remove_leakage(pearson, leakage, covariance)

    skew = r.family.skew_factor * groups.sum(a * r.weight_slope**2) / total_weight
    df = df_after_skew(one_over_df, estimate, skew, r.family.least_dispersion)
    empty = (groups.sum(r.weight) < 1e-3) & r.family.discrete
    return Dispersions(r, groups, pearson, estimate, df, exact, empty, shared)


def remove_leakage(pearson: Array, leakage: Array, covariance: Array) -> tuple[Array, Array]:
    """The method of moments (equation 7): the estimates, and one over their df.

    Through shared coefficients, one group's noise leaks into the residuals of the others, so the
    Pearson estimates have the mean ``leakage @ phi``.
    """
    inverse = np.linalg.inv(leakage + 1e-9 * np.eye(len(pearson)))
    estimate = np.maximum(inverse @ pearson, pearson / 4)  # by chance, it could go below zero
    return estimate, np.diag(inverse @ covariance @ inverse.T)


def df_after_skew(one_over_df: Array, estimate: Array, skew: Array, least: int) -> Array:
    """Equation 8, given the `one_over_df` that normal residuals would have.

    Clusters of events, or shares near a bound, have a long tail, which makes the estimate less
    certain. A sample that missed the tail looks quiet, so no group counts as below the average.
    """
    excess = (np.maximum(estimate, estimate.mean()) - least).clip(0)
    return np.where(one_over_df > 0, 1 / (one_over_df + excess * skew), 0)


def fits_exactly(residuals: Residuals, groups: Groups) -> NDArray[np.bool_]:
    """Whether each group's outcomes equal their fitted means, or each other."""
    about_mean = groups.deviations(residuals.design.y)
    squares = np.minimum(groups.sum(residuals.error**2), groups.sum(about_mean**2))
    return np.asarray(squares / groups.rows <= residuals.rounding)
