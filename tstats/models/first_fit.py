"""The likelihood of a design, and its fit without priors, which the defaults are scaled to."""

import numpy as np

from .._checks.arrays import Array, Number
from .design.basis import leverage
from .design.matrix import Design
from .families import Gaussian
from .inference.peak import climb, derivatives
from .inference.posterior import Likelihood, Posterior


def likelihood_of(
    design: Design, family: Gaussian, group: Number, weight: Number, y: Array | None = None
) -> Likelihood:
    """The data, or other outcomes y, under a family, given each cell's group and weight."""
    cell, sums = family.sums(design.y if y is None else y, design.cell, design.size)
    group, weight = (np.full(len(design.counts), each)[cell] for each in (group, weight))
    unit = design.y.std() / 10 if family.link == "identity" else None
    basis = design.basis.T.take(cell, axis=1).T  # each column stays in one piece, for speed
    parts = basis, group, design.strata[cell], weight
    return Likelihood(family.log_likelihood, sums, *parts, unit=unit)


def first_fit(design: Design, family: Gaussian, seen: Array) -> tuple[list[Array], Array]:
    """The fit of the data alone, a rougher one of the means `seen`, and each cell's information."""
    basis, weighted, p = design.basis, design.basis.T * design.counts, len(design.names)
    solve = np.linalg.inv(weighted @ basis)
    rough = solve @ (weighted @ seen)
    rough += solve @ (weighted @ (seen - basis @ rough))  # wins back a large offset's digits
    if family.link == "identity" or (len(basis) == p and not family.spread):
        return [rough], np.ones(len(basis))
    likelihood = likelihood_of(design, family.kernel(), np.arange(len(basis)), 1.0)
    flat = Posterior(likelihood, np.eye(p), np.zeros((0, p)), np.zeros(0))
    peak = climb(flat, [rough], enough=1e-6)[0]
    bend = abs(peak.parts[0, 2])
    if family.link == "logit":  # log odds overshoot, so shrink them as James and Stein would
        signal = bend @ (likelihood.basis @ peak.theta) ** 2
        bend = abs(derivatives(likelihood, peak.theta * signal / (signal + p))[0, 2])
    information = np.bincount(likelihood.group, np.nan_to_num(bend))
    # The fit has to bend to a lone far cell, which would then seem to know a great deal.
    return [peak.theta, rough], information * np.maximum(1 - leverage(basis), 1e-8) ** 2
