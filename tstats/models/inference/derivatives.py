"""The derivatives of each part's log likelihood, by finite differences.

A family therefore supplies none. The chain rule does the rest, in `peak.py`.
"""

from typing import NamedTuple

import numpy as np

from ..._checks.arrays import Array, Number
from .likelihood import Likelihood, blocks

# The five-point stencil: a function's value and its first two derivatives are weighted sums of its
# values at five evenly spaced nodes.
STEP = 2.0**-6
NODES = np.arange(-2.0, 3.0)[:, None]
STENCIL = np.array([[0, 0, 12, 0, 0], [1, -8, 0, 8, -1], [-1, 16, -30, 16, -1]]) / 12
ORDERS = np.arange(3)[:, None]


class Derivatives(NamedTuple):
    """Each is named for what it is taken by: the part's eta, or the log of its spread."""

    eta: Array
    eta_eta: Array
    spread: Array
    spread_eta: Array
    spread_eta_eta: Array
    spread_spread: Array


def differentiate(likelihood: Likelihood, theta: Array) -> Derivatives:
    """The derivatives of each part's weighted log likelihood at theta."""
    eta = likelihood.eta(theta[:, None])[:, 0]
    log_spreads = theta[likelihood.basis.shape[1] :]
    spread_nodes = likelihood.lower_bound + np.exp(log_spreads + STEP * NODES)
    # Without a spread there is a single node, and the derivatives by the spread are 0.
    spread_stencil = STENCIL / STEP**ORDERS if log_spreads.size else np.eye(3, 1)
    steps = eta_steps(likelihood, spread_nodes[2])

    table = np.zeros((3, 3, len(likelihood)))  # by order in the spread, order in eta, and part
    for block in blocks(len(eta), 5 * spread_stencil.shape[1]):
        group = likelihood.group[block] * (len(steps) > 1)
        group = group if np.ptp(group) else group[:1]  # one group's values will broadcast
        spread: Number = spread_nodes[:, None, group] if log_spreads.size else 1
        eta_nodes = eta[block] + steps[group] * NODES
        values = likelihood.evaluate(likelihood.statistics[:, block], eta_nodes, spread)
        values = values.reshape(-1, 5, values.shape[-1])  # by spread's node, eta's node, and part

        by_eta = STENCIL @ values
        by_both = np.dot(spread_stencil, by_eta.reshape(len(values), -1)).reshape(3, 3, -1)
        table[..., block] = by_both * (likelihood.weight[block] / steps[group] ** ORDERS)
    return Derivatives(table[0, 1], table[0, 2], table[1, 0], table[1, 1], table[1, 2], table[2, 0])


def eta_steps(likelihood: Likelihood, spreads: Array) -> Array:
    """The distance between eta's nodes, for each group. Where eta has units, it follows them."""
    steps = np.full(max(len(spreads), 1), STEP)
    if likelihood.eta_unit is not None:
        steps *= spreads if spreads.size else likelihood.eta_unit
    return steps
