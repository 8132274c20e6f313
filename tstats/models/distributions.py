"""The formulas of each family, with the arguments that `families.py` describes.

They are named functions rather than lambdas, so that a fit can be pickled.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit, gammaln

from .._checks.arrays import Array, Number
from .design.cells import by_row, means, sums
from .design.columns import Index


def sums_by_cell(cell: Index, *values: Array) -> tuple[Index, Array]:
    """Each cell as a part, with its sum of each of the values."""
    totals = np.array([sums(cell, each) for each in values])
    return np.arange(totals.shape[1]), totals


# Normal


def normal_statistics(y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
    mean = means(cell, y)
    parts, (n, squares) = sums_by_cell(cell, size, (y - by_row(cell, mean)) ** 2)
    return parts, np.array([n, squares, mean])


def normal_log_likelihood(statistics: Array, eta: Array, sigma: Number) -> Number:
    n, squares, mean = statistics
    return (squares + n * (mean - eta) ** 2) * (-0.5 / sigma**2) - n * np.log(sigma)


def simulate_normal(rng: Generator, mu: Array, sigma: Any, size: Array) -> Number:
    return rng.normal(mu, sigma)


# Poisson


def is_count(y: Array) -> Any:
    return (y >= 0) & (y == np.round(y))


def at_least_one(dispersion: Array) -> Array:
    return np.maximum(dispersion, 1)


def poisson_statistics(y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
    parts, (events, exposure) = sums_by_cell(cell, y, size)
    reference = np.maximum(events, 1)
    return parts, np.array([events, reference, np.log(reference / exposure)])


def poisson_log_likelihood(statistics: Array, eta: Array, spread: Number) -> Number:
    """events * eta - exposure * exp(eta), less its value at the rate of a reference count.

    Taking that constant off first keeps the digits that huge counts would cancel.
    """
    events, reference, log_rate = statistics
    excess = eta - log_rate
    return events * excess - reference * (np.exp(excess) - 1)


def simulate_poisson(rng: Generator, mu: Array, dispersion: Any, size: Array) -> Number:
    """With a dispersion, each row has a rate of its own: the negative binomial."""
    mu = mu * size
    if dispersion is not None:
        extra = np.maximum(dispersion - 1, 1e-12)
        mu = rng.gamma(mu / extra, extra)
    # A wide prior can give a mean too large for NumPy. So large a count is all but its mean.
    counts = rng.poisson(np.minimum(mu, 1e18))
    return np.where(mu > 1e18, mu, counts) if (mu > 1e18).any() else counts


# Binomial and Bernoulli


def is_zero_or_one(y: Array) -> Any:
    return (y == 0) | (y == 1)


def binomial_statistics(y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
    return sums_by_cell(cell, y, size)


def binomial_log_likelihood(statistics: Array, eta: Array, spread: Number) -> Number:
    successes, n = statistics
    log_one_plus_odds = np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta)))  # cannot overflow
    return successes * eta - n * log_one_plus_odds


def binomial_variance_slope(mu: Array) -> Array:
    return 1 - 2 * mu


def simulate_binomial(rng: Generator, mu: Array, dispersion: Any, size: Array) -> Number:
    """With a dispersion, each row has a chance of its own: the beta-binomial."""
    if dispersion is not None:
        correlation = (dispersion - 1) / np.maximum(size - 1, 1)  # between the trials of a row
        correlation = np.clip(correlation, 1e-12, 1 - 1e-6)
        mu = simulate_beta(rng, mu, correlation / (1 - correlation), size)
    return rng.binomial(size.astype(np.int64), mu)


def simulate_bernoulli(rng: Generator, mu: Array, spread: Any, size: Array) -> Number:
    return (rng.random(mu.shape) < mu).astype(int)


# Beta


def is_share(y: Array) -> Any:
    return (y > 0) & (y < 1)


def beta_dispersion(sigma: Number) -> Number:
    return sigma / (1 + sigma)


def beta_statistics(y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
    return sums_by_cell(cell, size, np.log(y), np.log1p(-y))


def beta_log_likelihood(statistics: Array, eta: Array, sigma: Number) -> Number:
    n, log_y, log_rest = statistics
    a, b = expit(eta) / sigma, expit(-eta) / sigma
    return a * log_y + b * log_rest + n * (gammaln(1 / sigma) - gammaln(a) - gammaln(b))


def simulate_beta(rng: Generator, mu: Array, sigma: Any, size: Array) -> Number:
    return rng.beta(np.maximum(mu / sigma, 1e-300), np.maximum((1 - mu) / sigma, 1e-300))
