"""A few weighted rows whose sum is that of many, so that a draw need not visit every row.

Near the peak, each row's term is a smooth function of the parameters, and so a mixture of a few
basic shapes. Weights that give the right total at some trial points then give it in between.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..._checks.arrays import Array
from ..design.columns import Index
from .peak import Peak, climb, root_of
from .posterior import Likelihood, Posterior, blocks

Terms = Callable[[Index, Array], Array]  # of some rows (down) at some points (across)
MANY = 5000  # parts
POINTS = 32  # to begin with, and a quarter of them are kept back to check the result


def condensed(normal: Likelihood, theta: Array) -> Likelihood:
    """A normal likelihood is a sum of squares, which a row for each coefficient gives exactly."""
    (n, squares, mean), k, width = normal.sums, normal.group.max() + 1, len(theta) + 1
    if len(n) <= k * width:
        return normal
    table = np.vstack([normal.basis.T, mean - normal.eta(theta[:, None])[:, 0]]) * np.sqrt(n)
    roots = [np.linalg.qr(table.compress(normal.group == j, axis=1).T, "r") for j in range(k)]
    group = np.repeat(np.arange(k), [len(root) for root in roots])
    n, squares = ((np.bincount(normal.group, v) / np.bincount(group))[group] for v in (n, squares))
    rows = np.vstack(roots) / np.sqrt(n)[:, None]
    basis, sums = rows[:, :-1], np.array([n, squares, rows[:, -1] + rows[:, :-1] @ theta])
    return Likelihood(normal.function, sums, basis, group, group, np.ones(len(n)), unit=normal.unit)


def approach(posterior: Posterior, starts: list[Array]) -> tuple[Posterior, list[Array]]:
    """With very many parts, get near the peak, so that stand-ins can do the rest of the climb."""
    if len(posterior.likelihood.weight) > MANY:
        near = climb(posterior, starts, enough=2)[0]
        with suppress(np.linalg.LinAlgError):  # if there is no peak, the next step says why
            return thinned(near), [near.theta]
    return posterior, starts


def thinned(peak: Peak) -> Posterior:
    """The same posterior from fewer parts, to within 0.02 in its log, far out into its tails."""
    likelihood, rng = peak.posterior.likelihood, np.random.default_rng(0)
    if np.bincount(likelihood.stratum).max() <= 2 * POINTS:
        return peak.posterior
    at_peak, root = likelihood.each(peak.theta[:, None]), root_of(peak.precision)
    parts, times = stand_ins(
        lambda at, theta: (likelihood.each(theta, at) - at_peak[at]) * likelihood.weight[at, None],
        likelihood.stratum,
        lambda n: peak.theta[:, None] + 2 * root @ rng.standard_normal((len(root), n)),
        error=0.02,
    )
    kept = {name: getattr(likelihood, name) for name in ("basis", "group", "offset")}
    fewer = {name: values[parts] for name, values in kept.items() if values is not None}
    fewer |= {"sums": likelihood.sums[:, parts], "weight": likelihood.weight[parts] * times}
    fewer |= {"stratum": np.arange(len(parts))}  # each now stands alone
    return replace(peak.posterior, likelihood=replace(likelihood, **fewer))


def stand_ins(
    terms: Terms, strata: Index, points: Callable[[int], Array], error: float
) -> tuple[Index, Array]:
    """Rows and weights whose sum of terms is within `error` of that of all rows, at the points.

    Each stratum is thinned by itself, and stays whole if it is small or no weights will do.
    """
    chosen, weights = [], []
    large = np.flatnonzero(np.bincount(strata) > 2 * POINTS)
    for rows in (np.flatnonzero(strata == stratum) for stratum in large):
        found, count = None, POINTS
        while found is None and count <= min(len(rows) / 2, 16 * POINTS):
            with suppress(RuntimeError, np.linalg.LinAlgError):  # the search for weights failed
                found = thin(terms, rows, points(count), error / np.sqrt(len(large)))
            count *= 4
        chosen.append(rows if found is None else found[0])
        weights.append(np.ones(len(rows)) if found is None else found[1])
    rest = np.flatnonzero(~np.isin(strata, large))
    return np.concatenate([rest, *chosen]), np.concatenate([np.ones(len(rest)), *weights])


def thin(terms: Terms, rows: Index, points: Array, error: float) -> tuple[Index, Array] | None:
    """Stand-ins for these rows, or None if they miss the total at any of the points."""
    from scipy.optimize import nnls

    count = points.shape[1]
    total, size = np.zeros(count), np.empty(len(rows))
    for block in blocks(len(rows), count):
        values = terms(rows[block], points)
        total += np.ones(len(values)) @ values
        size[block] = np.sqrt(np.einsum("ij,ij->i", values, values))
    if not np.isfinite(size).all():
        return None
    # The candidates are spread evenly over the rows, except that large terms get more of them.
    ends = np.cumsum(size + size.mean() + 1e-300)
    pointers = (np.arange(8 * count) + 0.5) / (8 * count) * ends[-1]
    rows = np.unique(rows[np.searchsorted(ends, pointers)]) if len(rows) > 8 * count else rows
    values, fitted = terms(rows, points), slice(count // 4, None)
    shapes, strength, mixes = np.linalg.svd(values[:, fitted], full_matrices=False)
    matter = strength * len(size) / np.sqrt(len(rows)) > error / 30
    if not matter.any():
        return None
    weights = nnls(shapes[:, matter].T, mixes[matter] @ total[fitted] / strength[matter])[0]
    good = abs(weights @ values - total).max() < error
    return (rows[weights > 0], weights[weights > 0]) if good else None
