"""How an outcome varies about its mean: the one line that changes from model to model.

A family gives the log likelihood of a part of the data from a few sums, the linear predictor eta
and the spread, all of which broadcast. `size` is a row's exposure or its number of trials, else 1.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit, gammaln, logit

from .._checks.arrays import Array, Number
from .design.columns import Index


class Link(NamedTuple):
    """The way from a mean to the scale on which effects add, and the way back."""

    of: Callable[[Number], Number]
    inverse: Callable[[Number], Number]
    reach: tuple[float, float]  # beyond these, a mean would round to 0, 1 or infinity


LINKS = {
    "identity": Link(np.asarray, np.asarray, (-np.inf, np.inf)),
    "log": Link(np.log, np.exp, (-200, 200)),
    "logit": Link(logit, expit, (-200, 36)),
}


def by_cell(cell: Index, *values: Array) -> tuple[Index, Array]:
    """Each cell as a part, with its sum of each of the values."""
    sums = np.array([np.bincount(cell, each) for each in values], float)
    return np.arange(sums.shape[1]), sums


def means(cell: Index, values: Array) -> Array:
    """Each cell's mean, without the rounding error of summing a large offset."""
    example = np.empty(cell.max() + 1)
    example[cell] = values
    return example + np.bincount(cell, values - example[cell]) / np.bincount(cell)


class Gaussian:
    """The normal family. The others say how they differ from it."""

    name, link, outcomes = "Normal", "identity", "numbers"
    spread, least = "sigma", 0  # what the spread is called, and the least that it can be
    printed: tuple[str, ...] = ()  # the likelihood in words: assumed, and then measured

    def allows(self, y: Array) -> Any:
        return np.isfinite(y)

    def sums(self, y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
        """Split the data into few parts: the cell of each part, and a row for each of its sums."""
        mean = means(cell, y)
        parts, sums = by_cell(cell, size, (y - mean[cell]) ** 2)
        return parts, np.vstack([sums, mean])

    def log_likelihood(self, sums: Array, eta: Array, sigma: Number) -> Number:
        """Each part's log likelihood, up to a constant."""
        n, squares, mean = sums
        return (squares + n * (mean - eta) ** 2) * (-0.5 / sigma**2) - n * np.log(sigma)

    def simulate(self, rng: Generator, mu: Array, spread: Any, size: Array) -> Number:
        """New outcomes, where mu is the mean for a size of 1."""
        return rng.normal(mu, spread)

    def variance(self, mu: Array) -> tuple[Number, Number]:
        """How the variance of a row of size 1 depends on its mean, and its slope."""
        return np.ones_like(mu), np.zeros_like(mu)

    def factor(self, spread: Number) -> Number:
        """By how much a spread multiplies that variance."""
        return spread**2

    def spread_for(self, factor: Array) -> Number:
        """Roughly the spread that has this factor."""
        return np.sqrt(factor) if self.link == "identity" else np.maximum(factor, self.least)

    def kernel(self) -> "Gaussian":
        """The family whose log likelihood a measured spread divides."""
        return self


class Poisson(Gaussian):
    name, link, spread, least = "Poisson", "log", "dispersion", 1
    printed = "Poisson(mu)", "quasi-Poisson(mu), variance {s} * mu"
    outcomes = (
        "whole numbers from 0 up. For a rate, give the count as the outcome and the time or area "
        "as exposure=. For amounts that were not counted, use family='normal'"
    )

    def allows(self, y: Array) -> Any:
        return (y >= 0) & (y == np.round(y))

    def sums(self, y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
        parts, (events, exposure) = by_cell(cell, y, size)
        typical = np.maximum(events, 1)
        return parts, np.array([events, typical, np.log(typical / exposure)])

    def log_likelihood(self, sums: Array, eta: Array, sigma: Number) -> Number:
        events, typical, observed = sums
        excess = eta - observed  # which keeps the digits that huge counts would cancel
        return events * excess - typical * (np.exp(excess) - 1)

    def simulate(self, rng: Generator, mu: Array, spread: Any, size: Array) -> Number:
        mu = mu * size
        if spread is not None:  # each row has a rate of its own
            extra = np.maximum(spread - 1, 1e-12)
            mu = rng.gamma(mu / extra, extra)
        # A wide prior can give a mean too large for NumPy. So large a count is all but its mean.
        counts = rng.poisson(np.minimum(mu, 1e18))
        return np.where(mu > 1e18, mu, counts) if (mu > 1e18).any() else counts

    def variance(self, mu: Array) -> tuple[Number, Number]:
        return mu, np.ones_like(mu)

    def factor(self, spread: Number) -> Number:
        return spread


class Binomial(Poisson):
    name, link = "Binomial", "logit"
    printed = "Binomial({n}, mu)", "quasi-Binomial({n}, mu), variance {s} * {n} * mu * (1 - mu)"
    outcomes = "whole numbers from 0 up. Give the number of successes, not their share"

    def sums(self, y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
        return by_cell(cell, y, size)

    def log_likelihood(self, sums: Array, eta: Array, sigma: Number) -> Number:
        successes, n = sums
        # The bracket is log(1 + exp(eta)), in a form that cannot overflow.
        return successes * eta - n * (np.maximum(eta, 0) + np.log(1 + np.exp(-np.abs(eta))))

    def simulate(self, rng: Generator, mu: Array, spread: Any, size: Array) -> Number:
        if spread is not None:  # each row has a chance of its own; at the most, all or nothing
            alike = np.clip((spread - 1) / np.maximum(size - 1, 1), 1e-12, 1 - 1e-6)
            mu = Beta().simulate(rng, mu, alike / (1 - alike), size)
        return rng.binomial(size.astype(np.int64), mu)

    def variance(self, mu: Array) -> tuple[Number, Number]:
        return mu * (1 - mu), 1 - 2 * mu


class Bernoulli(Binomial):
    name, spread, printed = "Bernoulli", "", ("Bernoulli(mu)",) * 2
    outcomes = (
        "0 and 1, or False and True. For k successes in n trials, give k as the outcome, with "
        "family='binomial' and trials=. Recode two other values, as in data['y'].map({1: 0, "
        "2: 1}), where the value that means yes becomes 1"
    )

    def allows(self, y: Array) -> Any:
        return (y == 0) | (y == 1)

    def simulate(self, rng: Generator, mu: Array, spread: Any, size: Array) -> Number:
        return (rng.random(mu.shape) < mu).astype(int)


class Beta(Binomial):
    name, spread, least = "Beta", "sigma", 0
    printed = (
        "Beta(mu / {s}, (1 - mu) / {s})",
        "quasi-Beta(mu), variance mu * (1 - mu) * {s} / (1 + {s})",
    )
    outcomes = (
        "shares strictly between 0 and 1. Divide a percentage by 100. For k successes in n "
        "trials, give k as the outcome, with family='binomial' and trials=. For other shares "
        "that reach 0 or 1, use family='normal'"
    )

    def allows(self, y: Array) -> Any:
        return (y > 0) & (y < 1)

    def sums(self, y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
        return by_cell(cell, size, np.log(y), np.log1p(-y))

    def log_likelihood(self, sums: Array, eta: Array, sigma: Number) -> Number:
        n, log_y, log_rest = sums
        a, b = expit(eta) / sigma, expit(-eta) / sigma
        return a * log_y + b * log_rest + n * (gammaln(1 / sigma) - gammaln(a) - gammaln(b))

    def simulate(self, rng: Generator, mu: Array, spread: Any, size: Array) -> Number:
        return rng.beta(np.maximum(mu / spread, 1e-300), np.maximum((1 - mu) / spread, 1e-300))

    def factor(self, spread: Number) -> Number:
        return spread / (1 + spread)

    def kernel(self) -> Gaussian:
        return Binomial()


FAMILIES = {kind.name.lower(): kind() for kind in (Gaussian, Bernoulli, Beta, Poisson, Binomial)}
