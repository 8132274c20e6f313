"""The posterior of a model (section 5). It takes one of two forms.

A likelihood with its own spread gives a joint posterior, as the normal and every textbook model do.
Measured counts and shares get a quasi-posterior, in two steps: first the spreads, from the
residuals alone, and then the coefficients given the spreads.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from .._checks.arrays import Array, Number
from .families import NORMAL, Spread
from .inference.likelihood import Likelihood, eta_unit, likelihood_of
from .inference.peak import Peak
from .inference.posterior import Posterior
from .inference.sampling import posterior_draws
from .inference.search import find_peak
from .inference.shortcuts import compress_normal, normal_from_roots
from .model import Model
from .sandwich import adjust_curvature, coefficients_spent, sandwich_of


def find_peaks(model: Model) -> list[Peak]:
    """The peak of a joint posterior, or those of a quasi-posterior's coefficients and spreads."""
    if not model.quasi:
        start = np.append(model.first_fit.theta, np.log(model.rough_spreads))
        return [find_peak(joint_posterior(model), start, model.names)]
    bound = model.lower_bound
    above_bound = np.maximum(model.rough_spreads - bound, bound / np.sqrt(1 + model.dispersions.df))
    spreads = find_peak(spread_posterior(model), np.log(above_bound), model.names[model.p :])
    coefficients = coefficient_posterior(model, spread_of(model).to_dispersion(spreads.mode()))
    return [find_peak(coefficients, model.first_fit.theta, model.names), spreads]


def quasi_posterior_draws(
    model: Model, peaks: list[Peak], n: int, rng: np.random.Generator
) -> tuple[Array, float]:
    """Draws of the spreads, each with about ten sets of coefficients, and their effective size."""
    coefficient_peak, spread_peak = peaks
    spreads, _, _ = posterior_draws(spread_peak, model.names[model.p :], n // 10, rng)
    # The coefficients' log likelihood is divided by the dispersions at their peak. These powers
    # exchange them for the dispersions of each draw.
    to_dispersion = spread_of(model).to_dispersion
    powers = to_dispersion(spread_peak.mode())[:, None] / to_dispersion(spreads)
    coefficients, which, ess = posterior_draws(coefficient_peak, model.names, n, rng, powers)
    return np.vstack([coefficients, spreads[:, which]]), ess


def spread_posterior(model: Model) -> Posterior:
    """Step 1 (equation 9): each dispersion gets the posterior of a normal variance."""
    found, k = model.dispersions, len(model.groups)
    likelihood = Likelihood(
        evaluate=partial(chi_squared_log_likelihood, spread_of(model)),
        statistics=np.array([found.sum_of_squares, found.total_df]),
        basis=np.zeros((k, 0)),  # a part for each group, and no coefficient
        group=np.arange(k),
        stratum=np.arange(k),
        weight=np.ones(k),
        lower_bound=model.lower_bound,
    )
    given = {i - model.p: prior for i, prior in model.given.items() if i >= model.p}
    return Posterior(likelihood, np.eye(0), model.prior_of_spreads.normal, given, jacobians(model))


def chi_squared_log_likelihood(
    kind: Spread, statistics: Array, eta: Array, spread: Number
) -> Number:
    """That of a dispersion phi, if S / phi is chi-squared. Eta is 0, and only lends its shape."""
    sum_of_squares, df = statistics
    dispersion = kind.to_dispersion(spread)
    return eta - (sum_of_squares / dispersion + df * np.log(dispersion)) / 2


def coefficient_posterior(model: Model, dispersions: Array) -> Posterior:
    """Step 2 (equation 11): each group's quasi-likelihood is divided by its dispersion."""
    design, family, group = model.design, model.family, model.groups.of_cell
    formula, weight = family.quasi_likelihood or family.likelihood, 1 / dispersions[group]
    if needs_sandwich(model):
        fitted = likelihood_of(design, formula, family.link, group, weight, model.residuals.fitted)
        likelihood = adjust_curvature(fitted, model, sandwich_of(model))
    else:
        likelihood = likelihood_of(design, formula, family.link, group, weight)
    given = {i: prior for i, prior in model.given.items() if i < model.p}
    return Posterior(likelihood, design.to_coefficients, model.prior_of_means.normal, given)


def joint_posterior(model: Model) -> Posterior:
    """Prior times likelihood, for the coefficients and any spreads together."""
    design, family, exponents = model.design, model.family, jacobians(model)
    if family.likelihood == NORMAL:
        build = adjusted_normal_likelihood if needs_sandwich(model) else normal_likelihood
        likelihood, extra_df = build(model)
        exponents = exponents - extra_df  # each df multiplies a normal likelihood by 1 / sigma
    else:
        likelihood = likelihood_of(design, family.likelihood, family.link, model.groups.of_cell)
    prior = model.default_prior()
    return Posterior(likelihood, design.to_coefficients, prior, model.given, exponents)


def normal_likelihood(model: Model) -> tuple[Likelihood, Array]:
    """The normal likelihood in a few parts, and the df that each sigma has beyond their rows."""
    found = model.dispersions
    likelihood = likelihood_of(model.design, NORMAL, "identity", model.groups.of_cell)
    likelihood = compress_normal(likelihood, model.first_fit.theta)
    extra_df = found.borrowed_df * (model.free[model.p :] & model.measured)
    n, squares, mean = likelihood.statistics
    borrowed = (extra_df * found.pooled / np.bincount(likelihood.group))[likelihood.group]
    return replace(likelihood, statistics=np.array([n, squares + borrowed, mean])), extra_df


def adjusted_normal_likelihood(model: Model) -> tuple[Likelihood, Array]:
    """The same with the sandwich covariance (equation 14).

    With the fitted means as its outcomes, a group's likelihood needs only its part of the bread.
    Such outcomes have no residuals, so those of equation 9 take their place, with their df.
    """
    found, rows, sandwich = model.dispersions, model.groups.rows, sandwich_of(model)
    roots = [square_root(bread) for bread in sandwich.group_breads]
    roots = [np.column_stack([root, np.zeros(len(root))]) for root in roots]  # no residuals
    unit = eta_unit(model.design, "identity")
    fitted = normal_from_roots(roots, rows, found.sum_of_squares, model.first_fit.theta, unit)
    residual_df = rows - coefficients_spent(model, sandwich)
    return adjust_curvature(fitted, model, sandwich), found.total_df - residual_df


def square_root(matrix: Array) -> Array:
    """As few rows as will do whose crossproduct is this symmetric matrix."""
    values, vectors = np.linalg.eigh(matrix)
    nonzero = values >= 1e-14 * values.max()
    return np.asarray((vectors[:, nonzero] * np.sqrt(values[nonzero])).T)


def needs_sandwich(model: Model) -> bool:
    if not (model.measured and model.spread and model.dispersions.bounded.all()):
        return False  # with no residual at all, a sigma rests on the user's prior alone
    return model.robust or model.dispersions.shared


def jacobians(model: Model) -> Array:
    """1 for each spread with a user's prior, whose density has to become that of the log."""
    return np.where(model.free[model.p :], 0.0, 1.0)


def spread_of(model: Model) -> Spread:
    assert model.family.spread, "a family with a quasi-likelihood needs a spread"
    return model.family.spread
