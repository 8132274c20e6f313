"""A coreset: a few weighted rows whose sum of terms is that of many.

Near the peak, each row's term is a smooth function of the parameters, and so a mixture of a few
basic shapes. Weights that give the right total at some trial points then give it in between.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ..._checks.arrays import Array
from ..design.columns import Index
from .likelihood import blocks

Terms = Callable[[Index, Array], Array]  # of some rows (down) at some points (across)
POINTS = 32  # to begin with, and a quarter of them are kept back to check the result


def worth_a_coreset(strata: Index) -> Index:
    """The strata that have enough rows to gain from one."""
    return np.flatnonzero(np.bincount(strata) > 2 * POINTS)


def coreset(
    terms: Terms, strata: Index, points: Callable[[int], Array], error: float
) -> tuple[Index, Array]:
    """Rows and weights whose sum of terms is within `error` of that of all rows, at the points.

    Each stratum is reduced by itself, and stays whole if it is small or no weights will do.
    """
    large = worth_a_coreset(strata)
    small = np.flatnonzero(~np.isin(strata, large))
    chosen, weights = [small], [np.ones(len(small))]
    for stratum in large:
        rows = np.flatnonzero(strata == stratum)
        found, count = None, POINTS
        while found is None and count <= min(len(rows) / 2, 16 * POINTS):
            with suppress(RuntimeError, np.linalg.LinAlgError):  # the search for weights failed
                found = fit_weights(terms, rows, points(count), error / np.sqrt(len(large)))
            count *= 4
        chosen.append(rows if found is None else found[0])
        weights.append(np.ones(len(rows)) if found is None else found[1])
    return np.concatenate(chosen), np.concatenate(weights)


def fit_weights(
    terms: Terms, rows: Index, points: Array, error: float
) -> tuple[Index, Array] | None:
    """A coreset by non-negative least squares, or None if it misses the total at any point."""
    from scipy.optimize import nnls

    count = points.shape[1]
    total, size = np.zeros(count), np.empty(len(rows))
    for block in blocks(len(rows), count):
        values = terms(rows[block], points)
        total += np.ones(len(values)) @ values
        size[block] = np.sqrt(np.einsum("ij,ij->i", values, values))
    if not np.isfinite(size).all():
        return None
    candidates = systematic_sample(rows, size, 8 * count)

    # The basic shapes are the singular vectors. Only those that could cause an error are matched.
    values, fitted = terms(candidates, points), slice(count // 4, None)
    u, singular, vt = np.linalg.svd(values[:, fitted], full_matrices=False)
    matter = singular * len(rows) / np.sqrt(len(candidates)) > error / 30
    if not matter.any():
        return None
    weights, _ = nnls(u[:, matter].T, vt[matter] @ total[fitted] / singular[matter])
    if not abs(weights @ values - total).max() < error:
        return None
    return candidates[weights > 0], weights[weights > 0]


def systematic_sample(rows: Index, sizes: Array, n: int) -> Index:
    """At most n of the rows, spread evenly, except that larger ones are likelier."""
    if len(rows) <= n:
        return rows
    order = np.argsort(sizes)  # so that the order of the data's rows does not matter
    rows, ends = rows[order], np.cumsum(sizes[order])
    pointers = (np.arange(n) + 0.5) / n * ends[-1]
    return np.unique(rows[np.searchsorted(ends, pointers)])
