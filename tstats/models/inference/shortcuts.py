"""Sums over many rows that need not visit every row in every draw (section 9).

They change no model. Each is exact, or is checked against all the rows at some trial points and
dropped if it fails. With very many rows, each row's term is all but a parabola in its eta. With
fewer, and few predictors, a coreset does the job.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..._checks.arrays import Array, Number
from ...robust import crossproduct, leverage
from ..design.cells import members
from ..design.columns import Index
from ..families import NORMAL
from .coreset import coreset, worth_a_coreset
from .likelihood import Likelihood, blocks
from .peak import Peak, covariance_root

MANY = 1000  # parts
CHECKS = 16  # trial points


def trial_points(dimensions: int, count: int) -> Array:
    """A few standard normal columns. They are fixed, so that a seed does not choose the method."""
    return np.random.default_rng(0).standard_normal((dimensions, count))


def compress_normal(normal: Likelihood, theta: Array) -> Likelihood:
    """A normal likelihood is a sum of squares, which QR gives exactly in p + 1 parts a group."""
    n, squares, mean = normal.statistics
    groups, p = normal.group.max() + 1, len(theta)
    if len(normal) <= groups * (p + 1):
        return normal
    residual = mean - normal.eta(theta[:, None])[:, 0]  # small, whatever the outcome's origin
    roots, group_n, group_squares = list[Array](), np.empty(groups), np.empty(groups)
    for g in range(groups):
        parts = members(normal.group, g)
        table = np.vstack([normal.basis[parts].T, residual[parts]]) * np.sqrt(n[parts])
        roots.append(np.asarray(np.linalg.qr(table.T, mode="r")))
        group_n[g], group_squares[g] = n[parts].sum(), squares[parts].sum()
    return normal_from_roots(roots, group_n, group_squares, theta, normal.eta_unit)


def normal_from_roots(
    roots: list[Array], n: Array, squares: Array, theta: Array, eta_unit: float | None
) -> Likelihood:
    """The normal likelihood of groups of n rows, with a part for each row of each group's root.

    A root stands in for a group's rows of the basis, with their residuals at theta as a last
    column: it has the same crossproduct. `squares` is the group's further sum of squares.
    """
    parts = np.array([len(root) for root in roots])
    group = np.repeat(np.arange(len(roots)), parts)
    n, squares = (n / parts)[group], (squares / parts)[group]
    rows = np.vstack(roots) / np.sqrt(n)[:, None]
    basis, residual = rows[:, :-1], rows[:, -1]
    statistics = np.array([n, squares, basis @ theta + residual])
    weight = np.ones(len(group))
    return Likelihood(NORMAL.evaluate, statistics, basis, group, group, weight, 0, eta_unit)


def parabolas(
    function: Callable[[Array], Number], eta: Array, variance: Array
) -> tuple[Array, ...]:
    """The height, slope and curvature of a parabola for each eta, whose draws have this variance.

    It meets the function at eta and sqrt(3) SDs either side, the nodes of Gauss-Hermite quadrature.
    Its slope is then the function's average slope, which allows for the shift that skew causes.
    """
    step = np.sqrt(3 * variance)
    below, middle, above = (function(eta + side * step) for side in (-1, 0, 1))
    return middle, (above - below) / (2 * step), (above - 2 * middle + below) / step**2


def fast_likelihood(peak: Peak) -> Likelihood:
    """The same likelihood in fewer parts, as far out as the posterior reaches."""
    likelihood, root = peak.posterior.likelihood, covariance_root(peak.precision)
    if len(likelihood) > MANY and (normal := gaussian_likelihood(peak, root)) is not None:
        return normal
    if not worth_a_coreset(likelihood.stratum).size:
        return likelihood
    rng, at_peak = np.random.default_rng(0), likelihood.each(peak.theta[:, None])

    def terms(parts: Index, theta: Array) -> Array:
        return (likelihood.each(theta, parts) - at_peak[parts]) * likelihood.weight[parts, None]

    def points(n: int) -> Array:  # twice as scattered as the posterior
        return peak.theta[:, None] + 2 * root @ rng.standard_normal((len(root), n))

    return likelihood.subset(*coreset(terms, likelihood.stratum, points, error=0.02))


def gaussian_likelihood(peak: Peak, root: Array) -> Likelihood | None:
    """The normal likelihood of the working responses (equation 17), if it is close enough."""
    likelihood, theta = peak.posterior.likelihood, peak.theta
    if len(theta) > peak.posterior.p:  # a spread's log likelihood is no parabola in eta
        return None

    def each(eta: Array) -> Number:
        return likelihood.weight * likelihood.evaluate(likelihood.statistics, eta, 1)

    eta = likelihood.eta(theta[:, None])[:, 0]
    variance = leverage(likelihood.basis @ root)
    _, slope, curvature = parabolas(each, eta, variance)
    precision = np.maximum(-curvature, 1e-12)
    statistics = np.array([precision, np.zeros(len(eta)), eta + slope / precision])
    if not np.isfinite(statistics).all():
        return None
    normal = compress_normal(replace(likelihood, statistics=statistics), theta)

    points = theta[:, None] + root @ trial_points(len(theta), CHECKS)
    errors = normal.total(points) - likelihood.total(points)
    return normal if errors.std() < 0.01 * np.sqrt(len(theta)) else None


def weighted_sum(
    function: Callable[[Number], Number], matrix: Array, weights: Array, strata: Index, draws: Array
) -> Array:
    """``weights @ function(matrix @ draws)``, to within a small share of a typical change in it."""
    if len(matrix) <= MANY and not worth_a_coreset(strata).size:
        return exact_sum(function, matrix, weights, draws)
    variance = eta_variance(matrix, draws)
    if (far := is_far(variance)).any():  # their terms could swamp any check on the others
        rest = weighted_sum(function, matrix[~far], weights[~far], strata[~far], draws)
        return exact_sum(function, matrix[far], weights[far], draws) + rest

    def terms(rows: Index, points: Array) -> Array:
        return np.asarray(weights[rows, None] * function(np.dot(matrix[rows], points)))

    def points(n: int) -> Array:  # twice as scattered as the draws
        some = draws[:, np.arange(n) % draws.shape[1]]
        return np.asarray(2 * some - np.median(some, axis=1, keepdims=True))

    exact = exact_sum(function, matrix, weights, draws[:, :CHECKS])
    typical_change = np.median(abs(np.diff(exact)))
    if len(matrix) > MANY:
        quadratic = quadratic_sum(function, matrix, weights, draws, variance)
        if abs(quadratic[:CHECKS] - exact).max() < 0.02 * typical_change:
            return quadratic
    rows, times = coreset(terms, strata, points, error=0.01 * typical_change)
    return exact_sum(function, np.asfortranarray(matrix[rows]), weights[rows] * times, draws)


def eta_variance(matrix: Array, draws: Array) -> Array:
    """Each row's variance of ``matrix @ draws``, from a hundred of the draws."""
    moves = draws[:, :100] - draws[:, :100].mean(axis=1, keepdims=True)
    root = np.asarray(np.linalg.qr(moves.T, mode="r")) / np.sqrt(moves.shape[1])
    return leverage((root @ matrix.T).T)


def is_far(variance: Array) -> NDArray[np.bool_]:
    """Whether a row's eta has an SD above 1, and ten times that of an ordinary row."""
    far = variance > 1
    return far & (variance > 100 * np.median(variance)) if far.any() else far


def exact_sum(
    function: Callable[[Number], Number], matrix: Array, weights: Array, draws: Array
) -> Array:
    columns = blocks(draws.shape[1], len(matrix))
    return np.concatenate([weights @ function(np.dot(matrix, draws[:, at])) for at in columns])


def quadratic_sum(
    function: Callable[[Number], Number],
    matrix: Array,
    weights: Array,
    draws: Array,
    variance: Array,
) -> Array:
    """The same sum with a parabola for each row's term, about the mean of the draws."""
    centre = draws.mean(axis=1)
    moves = draws - centre[:, None]
    height, slope, curvature = parabolas(function, matrix @ centre, variance)
    gradient, hessian = (weights * slope) @ matrix, crossproduct(matrix, weights * curvature)
    second_order = np.sum(moves * (hessian @ moves), axis=0) / 2
    return np.asarray(weights @ height + gradient @ moves + second_order)
