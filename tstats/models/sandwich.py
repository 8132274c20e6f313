"""A likelihood in which the groups' spreads set the uncertainty, but do not move the estimate.

Where groups share a coefficient, the plain likelihood lets the quiet ones decide it. If the effect
is larger at the noisy site, that answers another question. This one peaks at the unweighted fit,
with that fit's own covariance (a "sandwich"). Without shared coefficients the two are the same.
"""

from dataclasses import replace

import numpy as np

from .._checks.arrays import Array, Number
from .first_fit import likelihood_of
from .inference.posterior import Likelihood
from .spread import Groups


def sandwich(groups: Groups, theta: Array, tie: Array, weight: Number) -> tuple[Likelihood, Array]:
    """That likelihood, about the unweighted fit theta, and the df that each group spends on it."""
    design, basis, factor = groups.design, groups.design.basis, groups.settled()[groups.of_cell]
    weighted = basis.T * groups.information
    bread, meat = weighted @ basis, (weighted * factor) @ basis
    # A trace of the prior leaves alone whatever the data cannot limit, such as a site of zeros.
    solve = np.linalg.inv(meat + tie.T @ tie * (groups.pooled / 10) ** 2)
    # Weighted by 1 / factor, the changed rows have the precision bread @ inv(meat) @ bread, and
    # each group's part in it is its part in the variance. That gives the interval Welch's df.
    change = (bread @ solve @ basis.T) * factor - meat @ solve @ basis.T
    spent = np.einsum("ij,ij->j", solve @ basis.T, weighted) * factor
    # With the fitted means as their outcomes, all groups agree on where the peak is.
    plain = likelihood_of(design, groups.family.kernel(), groups.of_cell, weight, groups.fitted)
    likelihood = replace(plain, basis=basis + change.T, offset=-theta @ change)
    return likelihood, np.asarray(np.bincount(groups.of_cell, spent), float)
