"""A change of variables that makes the posterior nearly standard normal.

The Laplace approximation gives the coefficients one width. In truth they are wider in a draw whose
sigma or dispersion is larger, which is what makes t wider than the normal. So each coefficient is
measured in SDs given the spreads of its own draw: a non-centred parameterisation.
"""

import numpy as np

from ..._checks.arrays import Array
from ...robust import crossproduct
from .peak import Peak, covariance_root

FAR = 16  # the most that the log of a spread may stray from its peak


class Coordinates:
    """The way from coordinates v, which are 0 at the peak, to theta.

    Attributes
    ----------
    root, spread_root
        Their columns are the axes of the coefficients and of the log spreads, each one SD long.
    share, score
        For each axis (a row) and group: the share of the precision that comes from the group's
        rows, and the slope of their log likelihood.
    decay
        Both of those fall as spread ** -decay. For the normal family this is exact, with a 2.
    """

    def __init__(self, peak: Peak) -> None:
        likelihood, d, p = peak.posterior.likelihood, peak.derivatives, peak.posterior.p
        self.origin = peak.theta[:, None]
        self.root = covariance_root(peak.precision[:p, :p] + precision_of_bounds(peak))
        self.spread_root = covariance_root(peak.precision[p:, p:])
        along = likelihood.basis @ self.root  # how each part's eta moves along each axis
        if len(self.spread_root) > 1 and likelihood.eta_unit is not None:
            # Rotate the axes until each group has its own. Any weights that differ between the
            # groups would do, and their numbers are at hand.
            by_group = crossproduct(along, d.eta_eta * likelihood.group)
            # Seeded draws must not hang on rounding. So ties between eigenvalues are broken, and
            # each eigenvector is turned towards one fixed direction that has no symmetry.
            _, rotation = np.linalg.eigh(by_group + np.diag(np.arange(p)) / 1000 / p)
            rotation *= np.sign(np.cos(np.arange(p)) @ rotation)
            self.root, along = self.root @ rotation, along @ rotation

        in_group = np.equal.outer(likelihood.group, range(likelihood.group.max() + 1)).astype(float)
        self.share = np.clip(-(along.T**2 * d.eta_eta) @ in_group, 0, 1)
        self.score = (along.T * d.eta) @ in_group
        self.decay = np.nan_to_num(-(d.spread_eta_eta @ in_group) / (d.eta_eta @ in_group))[:, None]

    def theta(self, v: Array, powers: Array | None = None) -> tuple[Array, Array]:
        """Theta at each column of v, and the log of the Jacobian's determinant, up to a constant.

        Each group's likelihood counts for more or less than at the peak: by its spread in v, or by
        the `powers` of a quasi-posterior.
        """
        p = len(self.root)
        coefficients, log_spreads = v[:p], np.dot(self.spread_root, v[p:])
        log_jacobian = np.zeros(v.shape[1])
        if len(log_spreads):
            # A user's density may overflow at a spread that is absurdly far out.
            log_jacobian[abs(log_spreads).max(axis=0) > FAR] = -np.inf
            log_spreads = log_spreads.clip(-FAR, FAR)
            powers = np.exp(-self.decay * log_spreads)
        if powers is not None:
            priors_share = np.maximum(1 - self.share.sum(axis=1, keepdims=True), 0)
            precision = priors_share + np.dot(self.share, powers)
            mean = np.dot(self.score, powers - 1) / precision  # one step of Newton's method
            coefficients = mean + coefficients / np.sqrt(precision)
            log_jacobian -= np.log(precision).sum(axis=0) / 2
        return self.origin + np.concatenate([self.root @ coefficients, log_spreads]), log_jacobian


def precision_of_bounds(peak: Peak) -> Array:
    """A narrow Uniform prior has no curvature, yet its variance is only width**2 / 12."""
    posterior = peak.posterior
    precisions = np.zeros(posterior.p)
    for i, prior in posterior.given.items():
        if i < posterior.p:
            low, high = prior.bounds
            precisions[i] = 12 / (high - low) / (high - low)
    return crossproduct(posterior.to_coefficients, precisions)
