"""The log posterior, as a function of a vector theta in which units and centring do not matter.

Theta holds the coordinates of the linear predictor in an orthonormal basis, and then the log of
each spread: of a sigma, or of the amount by which a dispersion exceeds 1.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..._checks.arrays import Array, Number
from ..design.columns import Index
from ..priors import Prior


def blocks(count: int, width: int) -> Iterator[slice]:
    """Slices so short that a table of that width stays in the processor's cache."""
    size = max(1, 2**15 // width)
    return (slice(start, start + size) for start in range(0, count, size))


@dataclass(frozen=True)
class Likelihood:
    """The data in parts, each with a few sums, a row of the basis, a group and a weight."""

    function: Callable[[Array, Array, Number], Number]  # of the sums, eta and the spread
    sums: Array
    basis: Array
    group: Index
    stratum: Index  # parts that differ only in their numeric predictors
    weight: Array
    least: int = 0  # that a spread can be
    unit: float | None = None  # of eta, if it has units and no spread shows them
    offset: Array | None = None  # of each part's eta

    @cached_property
    def runs(self) -> list[slice]:
        """Stretches of parts that are of one group, if those are long, and else all the parts."""
        ends = [0, *np.flatnonzero(np.diff(self.group)) + 1, len(self.group)]
        long = ends[-1] > 3 * len(ends)
        return [slice(*pair) for pair in pairwise(ends)] if long else [slice(None)]

    def spreads(self, theta: Array) -> Array:
        return self.least + np.exp(theta[self.basis.shape[1] :])

    def eta(self, theta: Array, parts: Index | slice = slice(None)) -> Array:
        """The linear predictor of each part (a row) at each column of theta."""
        eta: Array = np.dot(self.basis[parts], theta[: self.basis.shape[1]])
        return eta if self.offset is None else np.add(eta, self.offset[parts, None], out=eta)

    def each(self, theta: Array, parts: Index | slice = slice(None)) -> Array:
        """The log likelihood of each part (a row) at each column of theta."""
        spread = for_parts(self.spreads(theta), self.group[parts])
        return np.asarray(self.function(self.sums[:, parts, None], self.eta(theta, parts), spread))


def for_parts(values: Array, group: Index) -> Number:
    """Each part's row of a table that has one for each group. One row serves a single group."""
    if len(values) < 2:
        return values if len(values) else 1
    return np.asarray(values[group if np.ptp(group) else group[:1]])


@dataclass(frozen=True)
class Posterior:
    """A likelihood, the user's priors, and a default prior for the other parameters.

    Under the default prior, `tie @ theta - anchor` is standard normal. The density is multiplied by
    exp(tilt * theta) for each spread: a tilt of 1 turns that of a spread into that of its log.
    """

    likelihood: Likelihood
    to_coefficients: Array
    tie: Array
    anchor: Array
    given: dict[int, Prior] = field(default_factory=dict)
    tilt: Number = 0

    @property
    def p(self) -> int:
        return len(self.to_coefficients)

    def parameters(self, theta: Array) -> Array:
        """The coefficients and spreads, with a column for each column of theta."""
        coefficients = self.to_coefficients @ theta[: self.p]
        return np.concatenate([coefficients, self.likelihood.spreads(theta)])

    def theta(self, values: Array) -> Array:
        """The way back from `parameters`."""
        logs = np.log(values[self.p :] - self.likelihood.least)
        return np.append(np.linalg.solve(self.to_coefficients, values[: self.p]), logs)

    def jacobian(self, theta: Array) -> Array:
        """How each parameter (a row) changes with each element of theta (a column)."""
        change = np.diag(np.append(np.zeros(self.p), np.exp(theta[self.p :])))
        change[: self.p, : self.p] = self.to_coefficients
        return change

    def log_density(self, theta: Array, bounded: bool = True, trust: Array | None = None) -> Array:
        """The log of prior times likelihood, up to a constant, at each column of theta.

        `trust` multiplies the log likelihood of each group (a row) in each column.
        """
        likelihood, z = self.likelihood, self.tie @ theta - self.anchor[:, None]
        total = np.full(len(theta) - self.p, self.tilt) @ theta[self.p :] - (z * z).sum(axis=0) / 2
        values = self.parameters(theta) if self.given else theta
        for i, prior in self.given.items():
            total += prior.log_density(values[i]) if bounded else prior._curve(values[i])
        for parts in likelihood.runs:
            for block in blocks(len(total), len(weight := likelihood.weight[parts])):
                each = likelihood.each(theta[:, block], parts)
                if trust is not None:
                    each *= for_parts(trust[:, block], likelihood.group[parts])
                total[block] += weight @ each
        return np.where(np.isfinite(total), total, -np.inf)
