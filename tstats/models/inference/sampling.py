"""Draws from the posterior, by importance sampling.

Each proposed draw is weighted by posterior density / proposal density, and then kept with a chance
in proportion to its weight. What is kept follows the posterior, whatever the proposal was.
"""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from ..._checks.arrays import Array
from ..design.columns import Index
from .peak import Peak, climb
from .proposal import Axes, Proposal
from .thinning import thinned

GOOD = 0.6  # the share of effective draws at which the work stops
ADAPTATIONS = 6
MOST = 20  # proposals for each draw


def posterior_draws(
    peak: Peak, names: list[str], n: int, rng: np.random.Generator, trust: Array | None = None
) -> tuple[Array, Index, float]:
    """Draws from the real posterior, a column a draw; the case of each; and their effective size.

    With `trust`, each of its columns is a case, which multiplies the groups' log likelihoods by
    its values. Each case has a posterior of its own, and gets an equal share of the draws.
    """
    posterior, axes, cases = peak.posterior, Axes(peak), 1 if trust is None else trust.shape[1]
    if len(peak.theta) > posterior.p + 1 and max(posterior.given, default=0) < posterior.p:
        # At the peak, each of several spreads is too small by the df that its group has used.
        used = axes.share.sum(axis=0) * axes.power[:, 0] / 2
        if np.sum((1 + used) ** 2 / np.diag(peak.precision)[posterior.p :]) > 0.3:
            axes = Axes(climb(replace(posterior, tilt=posterior.tilt + used), [peak.theta], 0.1)[0])
    axes.posterior = posterior = thinned(peak)
    proposal = Proposal(axes)

    def batch(size: int) -> tuple[Array, Array, Array]:
        times = -(-size // cases)
        w, proposed = proposal.draw(times * cases, rng)
        v = proposal.centre + proposal.root @ w
        theta, density = axes.density(v, None if trust is None else np.tile(trust, times))
        return w, theta, density - proposed

    def weigh(logs: Array) -> tuple[Array, float]:
        """The weights, and how many equally weighted draws they are worth."""
        weights = np.nan_to_num(softmax(logs.reshape(-1, cases), axis=0).ravel())
        return weights / weights.sum(), float(weights.sum() ** 2 / (weights @ weights))

    # A proposal costs a pass over every part, but with that many parts it is nearly exact.
    enough = max(n // 4 if len(posterior.likelihood.weight) > 1000 else n, 2000 * bool(posterior.p))
    size = max(enough, 100 * len(peak.theta))
    w, theta, logs = batch(enough)
    weights, ess = weigh(logs)
    for _ in range(ADAPTATIONS):
        if not (before := ess / len(logs)) < GOOD:
            break
        proposal.adapt(w, weights)
        w, theta, logs = batch(size)
        weights, ess = weigh(logs)
        if 0.2 < ess / size < 1.2 * before:  # adapting has done what it can
            break
    while ess < max(GOOD * enough, n / 5) and len(logs) < MOST * max(n, 10_000):
        _, more, more_logs = batch(max(size, len(logs) // 2))
        theta, logs = np.hstack([theta, more]), np.append(logs, more_logs)
        weights, ess = weigh(logs)

    # Systematic resampling: n evenly spaced pointers into the weights, laid end to end.
    # Every other one of the even proposals would be a lopsided sample, so a surplus is shuffled.
    order = rng.permutation(len(logs)) if len(logs) > n else np.arange(len(logs))
    pointers = (np.arange(n) + rng.random()) / n
    kept = rng.permutation(order.take(weights[order].cumsum().searchsorted(pointers), mode="clip"))
    draws = posterior.parameters(theta[:, kept])
    if not ess >= max(n, enough) / 5:
        away = abs(draws.mean(axis=1) - peak.mode()) / np.linalg.norm(peak.root(), axis=1)
        raise ValueError(
            f"The posterior is too far from a bell shape to be drawn reliably, most of all for "
            f"{names[away.argmax()]}: {len(logs):,} proposals were worth {ess:.0f} draws. Give "
            "narrower Normal priors, fit fewer terms or (by sigma_by=) fewer spreads, or use MCMC."
        )
    return draws, kept % cases, ess
