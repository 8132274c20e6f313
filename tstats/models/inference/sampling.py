"""Draws from the posterior, by sampling importance resampling (equation 15).

Each proposed draw is weighted by posterior density / proposal density, and then kept with a chance
in proportion to its weight. What is kept follows the posterior, whatever the proposal was.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, softmax

from ..._checks.arrays import Array
from ..design.columns import Index
from .coordinates import Coordinates
from .peak import Peak
from .proposal import Proposal, even_uniforms
from .shortcuts import MANY, fast_likelihood, trial_points

GOOD = 0.6  # the share of effective draws at which the work stops
ADAPTATIONS = 6
MOST = 20  # proposals for each draw
NEGLIGIBLE = 0.02  # errors in a log density with this SD move a mean by at most so many SDs


class Sample(NamedTuple):
    """Proposals, a column each, with their weights and how many equal draws those are worth."""

    w: Array  # as the proposal drew them
    theta: Array
    log_ratios: Array
    weights: Array
    ess: float

    @property
    def size(self) -> int:
        return len(self.weights)


class ImportanceSampler:
    """Weighted proposals for one posterior, or in turn for one at each column of `powers`."""

    def __init__(self, peak: Peak, powers: Array | None, rng: np.random.Generator) -> None:
        self.posterior = replace(peak.posterior, likelihood=fast_likelihood(peak))
        self.coordinates = Coordinates(peak)
        self.dimensions, self.powers, self.rng = len(peak.theta), powers, rng
        self.posteriors = 1 if powers is None else powers.shape[1]

    @cached_property
    def proposal(self) -> Proposal:
        return Proposal(lambda v: self._density(v, None)[1], self.dimensions)

    def gaussian_centre(self) -> Array | None:
        """The mean of v, a column, if its posterior is all but normal with SDs of 1 (section 9)."""
        if self.posterior.given:  # a few points could miss a bound, or a second peak
            return None
        z = trial_points(self.dimensions, 100 + 2 * self.dimensions)
        powers = self.powers_of(np.tile(np.arange(z.shape[1]), 2))

        def errors(centre: Array | float) -> Array:
            """How the log density's fall, from there to each point, differs from a normal's."""
            away, at_centre = np.split(self._density(centre + np.hstack([z, 0 * z]), powers)[1], 2)
            return np.asarray(away - at_centre + np.sum(z**2, axis=0) / 2)

        # About 0, a normal with this centre has the errors centre @ z. Least squares finds it.
        centre = np.asarray(np.linalg.solve(z @ z.T, z @ errors(0)), float)[:, None]
        return centre if errors(centre).std() < NEGLIGIBLE else None

    def powers_of(self, draws: Index) -> Array | None:
        """The powers for the draws with these numbers, which take the posteriors in turn."""
        return None if self.powers is None else self.powers.take(draws, axis=1, mode="wrap")

    def sample(self, size: int, earlier: Sample | None = None) -> Sample:
        """At least so many new proposals, after any earlier ones."""
        size = -(-size // self.posteriors) * self.posteriors  # the same number for each
        w, log_proposal = self.proposal.draw(size, self.rng)
        v = self.proposal.centre + self.proposal.root @ w
        theta, log_posterior = self._density(v, self.powers_of(np.arange(size)))
        log_ratios = log_posterior - log_proposal
        if earlier is not None:
            w, theta = np.hstack([earlier.w, w]), np.hstack([earlier.theta, theta])
            log_ratios = np.append(earlier.log_ratios, log_ratios)
        # Each posterior's weights add up to the same, so that the coefficients cannot feed back
        # into the spreads of a quasi-posterior. If all of its proposals break a bound, it has none.
        weights = np.nan_to_num(softmax(log_ratios.reshape(-1, self.posteriors), axis=0).ravel())
        ess = float(weights.sum() ** 2 / (weights @ weights))
        return Sample(w, theta, log_ratios, weights / weights.sum(), ess)

    def adapted(self, size: int) -> Sample:
        """A first sample. While its weights are uneven, fit the proposal to it and start afresh."""
        sample = self.sample(size)
        for _ in range(ADAPTATIONS):
            if not sample.ess < GOOD * sample.size:
                break
            self.proposal.adapt(sample.w, sample.weights)
            sample = self.sample(size)
        return sample

    def _density(self, v: Array, powers: Array | None) -> tuple[Array, Array]:
        """Theta at each column of v, and the log posterior density of v."""
        theta, log_jacobian = self.coordinates.theta(v, powers)
        return theta, self.posterior.log_density(theta, powers=powers) + log_jacobian


def posterior_draws(
    peak: Peak, names: list[str], n: int, rng: np.random.Generator, powers: Array | None = None
) -> tuple[Array, Index, float]:
    """n draws of the parameters, a column each; the column of `powers` behind each; and their ESS.

    Each column of `powers` makes a posterior of its own, in which each group's likelihood is
    raised to its row's power. All of these get an equal share of the draws.
    """
    sampler = ImportanceSampler(peak, powers, rng)
    if (centre := sampler.gaussian_centre()) is not None:
        v = centre + standard_normals(len(peak.theta), n, rng)
        theta, _ = sampler.coordinates.theta(v, sampler.powers_of(np.arange(n)))
        return peak.posterior.parameters(theta), np.arange(n) % sampler.posteriors, float(n)

    # A proposal costs a pass over every part, but with that many parts it is nearly exact.
    wanted = n // 4 if len(sampler.posterior.likelihood) > MANY else n
    sample = sampler.adapted(wanted)
    while sample.ess < max(GOOD * wanted, n / 5) and sample.size < MOST * max(n, 10_000):
        sample = sampler.sample(max(wanted, sample.size // 2), earlier=sample)

    kept = systematic_resample(sample.weights, n, rng)
    draws = peak.posterior.parameters(sample.theta[:, kept])
    if not sample.ess >= n / 5:
        worst = np.argmax(abs(draws.mean(axis=1) - peak.mode()) / peak.sd())
        raise ValueError(
            f"The posterior is too far from a bell shape to be drawn reliably, most of all for "
            f"{names[worst]}: {sample.size:,} proposals were worth {sample.ess:.0f} draws. Give "
            "narrower Normal priors, fit fewer terms or (by sigma_by=) fewer spreads, or use MCMC."
        )
    return draws, kept % sampler.posteriors, sample.ess


def systematic_resample(weights: Array, n: int, rng: np.random.Generator) -> Index:
    """The places that n evenly spaced pointers hit, when the weights are laid end to end."""
    # Every other one of the even proposals would be a lopsided sample, so a surplus is shuffled.
    order = rng.permutation(len(weights)) if len(weights) > n else np.arange(len(weights))
    pointers = (np.arange(n) + rng.random()) / n
    hit = np.searchsorted(np.cumsum(weights[order]), pointers)
    return rng.permutation(order.take(hit, mode="clip"))


def standard_normals(dimensions: int, n: int, rng: np.random.Generator) -> Array:
    """n columns that cover the standard normal evenly, in a random order."""
    return np.asarray(ndtri(even_uniforms(dimensions, n, rng)).take(rng.permutation(n), axis=1))
