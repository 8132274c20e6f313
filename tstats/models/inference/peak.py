"""The quadratic approximation: the peak of the posterior and its curvature there."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..._checks.arrays import Array, Number
from ..priors import Exponential, Normal
from .posterior import Likelihood, Posterior, blocks

# A function's value and two derivatives are weighted sums of it at five evenly spaced points.
NODES, ORDERS, STEP = np.arange(-2.0, 3.0)[:, None], np.arange(3)[:, None], 2.0**-6
WEIGHTS = np.array([[0, 0, 12, 0, 0], [1, -8, 0, 8, -1], [-1, 16, -30, 16, -1]]) / 12


@dataclass(frozen=True)
class Peak:
    """A point, and the shape of the log posterior around it."""

    posterior: Posterior
    theta: Array
    gradient: Array
    precision: Array  # minus the matrix of second derivatives
    parts: Array  # parts[j, i]: each part's log likelihood, derived j times by spread, i by eta

    def mode(self) -> Array:
        return self.posterior.parameters(self.theta)

    def root(self) -> Array:
        """A matrix whose product with its own transpose is the covariance of the parameters."""
        return self.posterior.jacobian(self.theta) @ root_of(self.precision)


def gaussian(peaks: list[Peak]) -> tuple[Array, Array]:
    """The mode of the parameters of some separate peaks, and the root of their covariance."""
    root = scipy.linalg.block_diag(*(peak.root() for peak in peaks))
    return np.concatenate([peak.mode() for peak in peaks]), root


def root_of(precision: Array) -> Array:
    return np.asarray(np.linalg.inv(np.linalg.cholesky(precision)).T)


def derivatives(likelihood: Likelihood, theta: Array) -> Array:
    """The `parts` of a Peak, found numerically, so that a family needs to supply none."""
    p = likelihood.basis.shape[1]
    eta, parts = likelihood.eta(theta[:, None])[:, 0], np.zeros((3, 3, len(likelihood.weight)))
    spreads = likelihood.least + np.exp(theta[p:] + STEP * NODES)
    steps = np.full(max(len(theta) - p, 1), STEP)
    if likelihood.unit is not None:  # a power of two can be added to eta without rounding
        steps *= 2 ** np.floor(np.log2(spreads[2] if spreads.size else likelihood.unit))
    by_spread = WEIGHTS / STEP**ORDERS if spreads.size else np.eye(3, 1)
    for block in blocks(len(eta), 5 * by_spread.shape[1]):
        group = likelihood.group[block] * (len(steps) > 1)
        group = group if np.ptp(group) else group[:1]
        spread: Number = spreads[:, None, group] if spreads.size else 1
        step = steps[group]
        grid = likelihood.function(likelihood.sums[:, block], eta[block] + step * NODES, spread)
        grid = grid.reshape(-1, 5, grid.shape[-1])
        change = WEIGHTS @ (grid - grid[:, 2:3])
        change[:, 0] = grid[:, 2]
        scale = likelihood.weight[block] / step**ORDERS
        parts[..., block] = (by_spread @ change.reshape(len(grid), -1)).reshape(3, 3, -1) * scale
    return parts


def shape(posterior: Posterior, theta: Array) -> Peak:
    """The derivatives at theta, by the chain rule from those of each part and each prior."""
    p, likelihood, k = posterior.p, posterior.likelihood, len(theta) - posterior.p
    basis, tie, parts = likelihood.basis, posterior.tie, derivatives(likelihood, theta)

    def by_group(values: Array) -> Number:
        return np.bincount(likelihood.group, values)[:k] if k else np.zeros(0)

    gradient = np.append(parts[0, 1] @ basis, by_group(parts[1, 0]) + posterior.tilt)
    hessian = np.diag(np.append(np.zeros(p), by_group(parts[2, 0])))
    hessian[:p, :p] = (basis.T * parts[0, 2]) @ basis
    hessian[:p, p:] = [by_group(parts[1, 1] * column) for column in basis.T] if k and p else 0
    hessian[p:, :p] = hessian[:p, p:].T

    values, change = posterior.parameters(theta), posterior.jacobian(theta)
    slope, bend = np.zeros((2, len(theta)))
    for i, prior in posterior.given.items():
        slope[i], bend[i] = prior._slopes(values[i])
    bend[p:] += slope[p:] / np.exp(theta[p:])
    gradient += slope @ change - (tie @ theta - posterior.anchor) @ tie
    precision = tie.T @ tie - hessian - (change.T * bend) @ change
    return Peak(posterior, theta, gradient, precision, parts)


def climb(posterior: Posterior, starts: list[Array], enough: float = 1e-9) -> tuple[Peak, Array]:
    """Newton's method, without regard to the priors' bounds: the end point and the step left."""
    heights = posterior.log_density(np.transpose(starts), bounded=False)
    theta, height = starts[np.argmax(heights)], heights.max()
    for _ in range(200):
        here = shape(posterior, theta)
        scale = 1 / np.sqrt(abs(np.diag(here.precision)))
        scaled = here.precision * scale * scale[:, None]
        if not np.isfinite(scaled).all():
            return here, np.full(len(theta), np.inf)
        # Far from the peak the surface may curve upwards; the absolute value still leads uphill.
        bends, axes = np.linalg.eigh(scaled)
        step = scale * (axes @ (axes.T @ (scale * here.gradient) / np.maximum(abs(bends), 1e-13)))
        if step @ here.gradient < enough:  # the error left is the square of this last step
            return replace(here, theta=theta + step), step
        step /= max(1, abs(step[posterior.p :]).max(initial=0) / 2)
        for fraction in 0.5 ** np.arange(50):
            new = posterior.log_density((theta + fraction * step)[:, None], bounded=False)[0]
            if new > height:
                theta, height = theta + fraction * step, new
                break
        else:
            break
    return here, step


def find_peak(posterior: Posterior, starts: list[Array], names: list[str]) -> Peak:
    """The highest point, with sigma on its own scale, or an error that says why there is none."""
    # A dispersion keeps the peak of log(dispersion - 1), since its own is often on the bound.
    own = replace(posterior, tilt=posterior.tilt - (posterior.likelihood.least == 0))
    # A dispersion's peak is slow to pin down, and serves only to centre the proposals.
    peak, step = climb(own, starts, 1e-4 if own.likelihood.least else 1e-9)
    # A prior far from the data can make a second peak, where a large spread explains the gap.
    p, values = own.p, peak.mode()
    for i, prior in own.given.items():
        if i < p and isinstance(prior, Normal) and abs(values[i] - prior.mean) > 3 * prior.sd:
            values[i] = prior.mean
    if len(values) > p and not np.array_equal(values, peak.mode()):
        other = climb(own, [np.append(own.theta(values)[:p], peak.theta[p:] + 5)])
        peak, step = max((peak, step), other, key=lambda end: height_within_bounds(end[0]))
    refuse_false_peak(peak, step, names)
    return replace(peak, posterior=posterior)


def height_within_bounds(peak: Peak) -> float:
    """How high the posterior gets near a peak without breaking a bound."""
    posterior, p = peak.posterior, peak.posterior.p

    def clipped(theta: Array) -> Array:
        values = posterior.parameters(theta)
        for i, prior in posterior.given.items():
            values[i] = np.clip(values[i], *prior.bounds)
        return posterior.theta(values)

    here = shape(posterior, clipped(peak.theta))
    here.theta[:p] += np.linalg.solve(here.precision[:p, :p], here.gradient[:p])
    return float(posterior.log_density(clipped(here.theta)[:, None], bounded=False)[0])


def refuse_false_peak(peak: Peak, step: Array, names: list[str]) -> None:
    """Refuse an end point that lies beyond a prior's bound, or from which the climb would go on."""
    posterior, values = peak.posterior, peak.mode()
    try:
        sd = np.linalg.norm(peak.root(), axis=1)
    except np.linalg.LinAlgError:
        sd = np.zeros(len(values))
    # Without successes the likelihood rises for ever: each step moves those parts' eta by about 1.
    p, likelihood = posterior.p, posterior.likelihood
    moving, moves = abs(posterior.jacobian(peak.theta) @ step), (likelihood.basis @ step[:p]) ** 2
    felt = abs(peak.parts[0, 2]) * moves
    climbing = likelihood.unit is None and bool(posterior.given) and felt @ moves > 0.1 * felt.sum()
    settled = np.all(moving < 0.05 * sd) and not climbing
    sizes = np.linalg.norm(np.linalg.inv(posterior.to_coefficients), axis=0)
    loose = int(np.argmax(np.nan_to_num(moving * np.append(sizes, 1 / values[p:]))))
    # No wider bound helps a parameter that the data let run, unless its prior is what drives it.
    runs = climbing and not isinstance(posterior.given.get(loose), Exponential)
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
