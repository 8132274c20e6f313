"""The search for the posterior's highest point, and the errors for a posterior that has none."""

from dataclasses import replace

import numpy as np

from ..._checks.arrays import Array
from ..priors import Exponential, Normal
from .peak import Peak, expand, newton
from .posterior import Posterior


def find_peak(posterior: Posterior, start: Array, names: list[str]) -> Peak:
    """The highest point, with sigma on its own scale, or an error that says why there is none."""
    # Without the Jacobian, the density of log sigma is that of sigma. A dispersion keeps the peak
    # of log(dispersion - 1), since its own is often on the bound.
    jacobian = 0 if posterior.likelihood.lower_bound else 1
    target = replace(posterior, exponents=posterior.exponents - jacobian)
    peak, step = newton(target, start)
    if (other_start := start_at_priors(peak)) is not None:
        other, other_step = newton(target, other_start)
        if height_within_bounds(other) > height_within_bounds(peak):
            peak, step = other, other_step
    refuse_false_peak(peak, step, names)
    return replace(peak, posterior=posterior)


def start_at_priors(peak: Peak) -> Array | None:
    """A prior far from the data can make a second peak, where a large spread explains the gap."""
    posterior, p, values = peak.posterior, peak.posterior.p, peak.mode()
    for i, prior in posterior.given.items():
        if i < p and isinstance(prior, Normal) and abs(values[i] - prior.mean) > 3 * prior.sd:
            values[i] = prior.mean
    if len(values) == p or np.array_equal(values, peak.mode()):
        return None
    return np.append(posterior.theta(values)[:p], peak.theta[p:] + 5)


def height_within_bounds(peak: Peak) -> float:
    """How high the posterior gets near a peak without breaking a bound."""
    posterior, p = peak.posterior, peak.posterior.p

    def clipped(theta: Array) -> Array:
        values = posterior.parameters(theta)
        for i, prior in posterior.given.items():
            values[i] = np.clip(values[i], *prior.bounds)
        return posterior.theta(values)

    here = expand(posterior, clipped(peak.theta))
    here.theta[:p] += np.linalg.solve(here.precision[:p, :p], here.gradient[:p])
    return float(posterior.log_density(clipped(here.theta)[:, None], bounded=False)[0])


def is_separated(peak: Peak, step: Array) -> bool:
    """Whether the likelihood rises for ever, as in a group without successes under a flat prior.

    Each of Newton's steps then moves the eta of those parts by about 1.
    """
    posterior, likelihood = peak.posterior, peak.posterior.likelihood
    if likelihood.eta_unit is not None or not posterior.given:
        return False
    squared_moves = (likelihood.basis @ step[: posterior.p]) ** 2
    gains = abs(peak.derivatives.eta_eta) * squared_moves
    return bool(gains @ squared_moves > 0.1 * gains.sum())


def refuse_false_peak(peak: Peak, step: Array, names: list[str]) -> None:
    """Refuse an end point that lies beyond a prior's bound, or from which the climb would go on."""
    posterior, values = peak.posterior, peak.mode()
    try:
        sd = peak.sd()
    except np.linalg.LinAlgError:
        sd = np.zeros(len(values))
    moves, separated = abs(posterior.jacobian(peak.theta) @ step), is_separated(peak, step)
    settled = np.all(moves < 0.05 * sd) and not separated
    # The loosest parameter is the one whose move changes eta, or a log spread, the most.
    column_sizes = np.linalg.norm(np.linalg.inv(posterior.to_coefficients), axis=0)
    effects = moves * np.append(column_sizes, 1 / values[posterior.p :])
    loose = int(np.argmax(np.nan_to_num(effects)))
    # No wider bound helps a parameter that the data let run, unless its prior is what drives it.
    runs = separated and not isinstance(posterior.given.get(loose), Exponential)
    for i, prior in posterior.given.items():
        (low, high), margin = prior.bounds, 1e-6 * sd[i] if settled else 0
        if not (runs or low + margin < values[i] < high - margin):
            raise ValueError(
                f"The data push {names[i]} against a bound of its prior {prior}, so the "
                "posterior has no peak. Widen that prior, use a Normal one, or leave it out to "
                "get the default, which has no bounds."
            )
    if not settled:
        raise ValueError(
            f"The posterior has no peak for {names[loose]}: the data do not limit it, as in "
            "a group with no successes, and a flat prior cannot supply a peak, however wide. Give "
            "it a Normal prior, or leave it out to get the default."
        )
