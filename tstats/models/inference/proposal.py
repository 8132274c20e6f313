"""A distribution that is easy to draw from and close to the posterior.

The Gaussian at the peak is improved in three ways. The spread of the coefficients grows with the
sigma or dispersion of the same draw. Along each axis, a slice through the real posterior replaces
the bell curve. And a share of the draws comes from a heavy-tailed t, to find what the slices miss.
"""

import math
from functools import lru_cache

import numpy as np

from ..._checks.arrays import Array
from .peak import Peak, root_of
from .posterior import blocks

GRID = np.sinh(np.linspace(-5, 5, 201))  # in SDs from the peak: fine nearby, and out to 74
FAR = 16  # the most that the log of a spread may stray from its peak
DF = 4  # of the t


@lru_cache(maxsize=4)
def sobol(dimensions: int, n: int) -> Array:
    from scipy.stats import qmc

    points = qmc.Sobol(dimensions, scramble=False).random_base2((n - 1).bit_length())
    return np.ascontiguousarray(points[:n].T)


def even_uniforms(dimensions: int, n: int, rng: np.random.Generator) -> Array:
    """Uniform numbers that cover their range more evenly than independent ones, to cut noise."""
    shifted = sobol(dimensions, n) + rng.random((dimensions, 1))
    return shifted - np.floor(shifted)


class Axes:
    """Coordinates v in which the posterior is nearly standard normal."""

    def __init__(self, peak: Peak) -> None:
        self.posterior = posterior = peak.posterior
        self.peak, p = peak.theta[:, None], posterior.p
        likelihood, parts = posterior.likelihood, peak.parts
        precision = peak.precision[:p, :p].copy()
        for i, prior in posterior.given.items():
            if i < p:  # a narrow Uniform has no curvature, yet it limits the spread
                row = posterior.to_coefficients[i] / (prior.bounds[1] - prior.bounds[0])
                precision += 12 * np.outer(row, row)
        self.root, self.spread_root = root_of(precision), root_of(peak.precision[p:, p:])
        along = likelihood.basis @ self.root
        if len(self.spread_root) > 1 and likelihood.unit is not None:
            # Turn the axes until each group has its own.
            turn = np.linalg.eigh((along.T * parts[0, 2] * likelihood.group) @ along)[1]
            self.root, along = self.root @ turn, along @ turn

        # For each axis and group: the share of the precision that comes from the group's rows, and
        # their pull on the mean. Both fall as spread ** -power, which is exact for the normal.
        member = (likelihood.group[:, None] == np.arange(likelihood.group.max() + 1)).astype(float)
        self.share = np.clip(-(along.T**2 * parts[0, 2]) @ member, 0, 1)
        self.pull = (along.T * parts[0, 1]) @ member
        power = -(parts[1, 2] @ member) / (parts[0, 2] @ member)
        self.power = np.clip(np.nan_to_num(power), 0, 2)[:, None]

    def density(self, v: Array, trust: Array | None = None) -> tuple[Array, Array]:
        """Theta at each column of v, and the log posterior density of v."""
        p = self.posterior.p
        u, moved, stretch = v[:p], np.dot(self.spread_root, v[p:]), np.zeros(1)
        # A user's density may overflow at a spread that is absurdly far out.
        absurd, moved = abs(moved).max(axis=0, initial=0) > FAR, moved.clip(-FAR, FAR)
        weight = np.exp(-self.power * moved) if len(moved) else trust
        if weight is not None:
            rest = np.maximum(1 - self.share.sum(axis=1, keepdims=True), 1e-12)
            precision = rest + np.dot(self.share, weight)
            u = u / np.sqrt(precision) + np.dot(self.pull, weight - 1) / precision
            stretch = np.where(absurd, -np.inf, -0.5 * np.log(precision).sum(axis=0))
        theta = self.peak + np.concatenate([self.root @ u, moved])
        return theta, self.posterior.log_density(theta, trust=trust) + stretch


class Proposal:
    """Draws `centre + root @ w`, where each element of w has a histogram of its own."""

    def __init__(self, axes: Axes) -> None:
        self.d = d = len(axes.peak)
        slices = (np.kron(np.eye(d)[:, block], GRID) for block in blocks(d, 8 * len(GRID)))
        heights = np.concatenate([axes.density(v.astype(float))[1] for v in slices]).reshape(d, -1)
        density = np.exp(heights - heights.max(axis=1, keepdims=True))
        mass = (density[:, 1:] + density[:, :-1]) * np.diff(GRID)
        mass /= mass.sum(axis=1, keepdims=True)
        middles = (GRID[1:] + GRID[:-1]) / 2
        self.centre = (mass @ middles)[:, None]
        sd = np.sqrt(np.sum(mass * (middles - self.centre) ** 2, axis=1))
        self.root, self.edges = np.diag(sd), (GRID - self.centre) / sd[:, None]
        self.cumulative = np.pad(mass.cumsum(axis=1), [(0, 0), (1, 0)])
        self.log_heights = np.log(np.pad(mass / np.diff(self.edges), [(0, 0), (1, 1)]))
        self.heavy = 0.03  # the share drawn from the t

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """n columns of w, and the log density with which each was proposed."""
        d, heavy = self.d, round(self.heavy * n)
        w = np.empty((d, n))
        w[:, :heavy] = rng.standard_normal((d, heavy)) * np.sqrt(DF / rng.chisquare(DF, heavy))
        sliced = np.zeros(n)
        for i, uniform in enumerate(even_uniforms(d, n - heavy, rng)):
            w[i, heavy:] = np.interp(uniform, self.cumulative[i], self.edges[i])
            sliced += self.log_heights[i, np.searchsorted(self.edges[i], w[i])]
        t = math.lgamma((DF + d) / 2) - math.lgamma(DF / 2) - d / 2 * math.log(DF * math.pi)
        t = t - (DF + d) / 2 * np.log1p(np.sum(w**2, axis=0) / DF)
        return w, np.logaddexp(sliced + np.log1p(-heavy / n), t + np.log(heavy / n))

    def adapt(self, w: Array, weights: Array) -> None:
        """Take on the mean and covariance that the weighted draws point to."""
        # Capping the largest weights keeps a few lucky draws from setting the whole shape.
        weights = np.minimum(weights, np.sort(weights[weights > 0])[-20 - self.d :][0])
        weights /= weights.sum()
        mean = (w @ weights)[:, None]
        change = ((w - mean) * weights) @ (w - mean).T - np.eye(self.d)
        # Of that change, keep only as much as stands out from its Monte Carlo noise.
        noise = self.d * (self.d + 1) * np.sum(weights**2)
        change *= np.clip(1 - noise / np.sum(change**2), 0, 0.99)
        self.centre = self.centre + self.root @ mean
        self.root = self.root @ np.linalg.cholesky(np.eye(self.d) + change)
        self.heavy = 0.25
