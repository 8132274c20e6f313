"""A distribution that is easy to draw from and close to the posterior.

Along each axis, a slice through the real posterior replaces the bell curve. A share of the draws
comes from a heavy-tailed t, to find what the slices miss: a defensive mixture.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..._checks.arrays import Array
from .likelihood import blocks

GRID = np.sinh(np.linspace(-5, 5, 201))  # in SDs from the peak: fine nearby, and out to 74
DF = 4  # of the t


@lru_cache(maxsize=4)
def sobol(dimensions: int, n: int) -> Array:
    from scipy.stats import qmc

    points = qmc.Sobol(dimensions, scramble=False).random_base2((n - 1).bit_length())
    return np.ascontiguousarray(points[:n].T)


def even_uniforms(dimensions: int, n: int, rng: np.random.Generator) -> Array:
    """Randomly shifted Sobol points, which cover their range more evenly than independent ones."""
    shifted = sobol(dimensions, n) + rng.random((dimensions, 1))
    return shifted - np.floor(shifted)


def slices(log_density: Callable[[Array], Array], dimensions: int) -> Array:
    """Along each axis (a row), the share of the density between each two points of the grid."""
    heights = []
    for axes in blocks(dimensions, 8 * len(GRID)):
        points = np.kron(np.eye(dimensions)[:, axes], GRID)  # the grid along each of these axes
        heights.append(log_density(points.astype(float)).reshape(-1, len(GRID)))
    logs = np.vstack(heights)
    density = np.exp(logs - logs.max(axis=1, keepdims=True))
    mass = (density[:, 1:] + density[:, :-1]) * np.diff(GRID)  # the trapezoid rule
    return np.asarray(mass / mass.sum(axis=1, keepdims=True))


def t_log_density(w: Array) -> Array:
    """That of the standard multivariate t, at each column."""
    d = len(w)
    constant = math.lgamma((DF + d) / 2) - math.lgamma(DF / 2) - d / 2 * math.log(DF * math.pi)
    return np.asarray(constant - (DF + d) / 2 * np.log1p(np.sum(w**2, axis=0) / DF))


class Proposal:
    """Draws `centre + root @ w`. Each element of w has a histogram with mean 0 and SD 1."""

    def __init__(self, log_density: Callable[[Array], Array], dimensions: int) -> None:
        mass, middles = slices(log_density, dimensions), (GRID[1:] + GRID[:-1]) / 2
        self.centre = (mass @ middles)[:, None]
        sd = np.sqrt(np.sum(mass * (middles - self.centre) ** 2, axis=1))
        self.root = np.diag(sd)
        self.edges = (GRID - self.centre) / sd[:, None]
        self.cumulative = np.pad(mass.cumsum(axis=1), [(0, 0), (1, 0)])
        self.cumulative /= self.cumulative[:, -1:]  # so that it ends at exactly 1
        self.log_heights = np.log(np.pad(mass / np.diff(self.edges), [(0, 0), (1, 1)]))
        self.share_of_t = 0.03

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """n columns of w, and the log density with which each was proposed."""
        d, from_t = len(self.root), round(self.share_of_t * n)
        w = np.empty((d, n))
        w[:, :from_t] = rng.standard_normal((d, from_t)) * np.sqrt(DF / rng.chisquare(DF, from_t))
        log_histograms = np.zeros(n)
        for i, uniform in enumerate(even_uniforms(d, n - from_t, rng)):
            edges, cumulative, log_heights = self.edges[i], self.cumulative[i], self.log_heights[i]
            # A uniform number picks a bar by its right edge, and then a place within the bar.
            bar = np.searchsorted(cumulative, uniform, side="right")
            w[i, from_t:] = edges[bar] - (cumulative[bar] - uniform) * np.exp(-log_heights)[bar]
            log_histograms += log_heights[np.append(np.searchsorted(edges, w[i, :from_t]), bar)]
        share = from_t / n
        return w, np.logaddexp(log_histograms + np.log1p(-share), t_log_density(w) + np.log(share))

    def adapt(self, w: Array, weights: Array) -> None:
        """Take on the mean and covariance that the weighted draws point to: moment matching."""
        d = len(self.root)
        # Capping the largest weights keeps a few lucky draws from setting the whole shape.
        weights = np.minimum(weights, np.sort(weights[weights > 0])[-20 - d :][0])
        weights /= weights.sum()
        mean = (w @ weights)[:, None]
        change = ((w - mean) * weights) @ (w - mean).T - np.eye(d)
        # Of that change, keep only as much as stands out from its Monte Carlo noise.
        noise = d * (d + 1) * np.sum(weights**2)
        change *= max(1 - noise / np.sum(change**2), 0)
        self.centre = self.centre + self.root @ mean
        self.root = self.root @ np.linalg.cholesky(np.eye(d) + change)
        self.share_of_t = 0.25  # the slices have failed, so rely on them less
