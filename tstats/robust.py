"""Robust (HC2) errors and their degrees of freedom, for `compare(adjust=)` and `quap` alike.

Q is an orthonormal basis for a regression's columns, with a row for each row of data. H = Q Q' is
the hat matrix, and M = I - H turns outcomes into residuals. The equations' numbers are those of
book/reference/method.md.
"""

import numpy as np

from ._checks.arrays import Array


def leverage(q: Array) -> Array:
    """How far each row decides its own fitted value: the diagonal h of H."""
    return np.asarray(np.einsum("ij,ij->i", q, q))


def hc2_factors(leverage: Array, tolerance: float = 1e-9) -> Array:
    """What each squared residual is multiplied by to estimate its row's variance (equation 4).

    The fit takes a share h of the square, so the factor is 1 / (1 - h) (MacKinnon and White 1985).
    A row whose h is within `tolerance` of 1 is fitted exactly. It has no residual, and gets 0.
    """
    left = 1 - leverage
    return np.divide(1, left, out=np.zeros_like(left), where=left > tolerance)


def crossproduct(columns: Array, weights: Array | None = None) -> Array:
    """X' diag(w) X. With each row's variance as its weight, this is the meat of a sandwich."""
    return dot_products(columns.T if weights is None else columns.T * weights, columns)


def dot_products(rows: Array, columns: Array) -> Array:
    """The matrix product. For a few long rows and columns, taking each pair in turn is quicker."""
    few = len(rows) * columns.shape[1] <= 16
    return np.asarray(np.vecdot(rows[:, None], columns.T) if few else rows @ columns)


def inverse_df(a: Array, leverage: Array, projected: Array) -> float:
    """One over Satterthwaite's degrees of freedom for sum(a_i e_i²), if its mean is 1 (equation 6).

    That is sum(a_i a_j M_ij²). Multiplying out (I - H)² leaves two sums, of which neither
    needs an n-by-n matrix. `projected` is ``crossproduct(Q, a)``.
    """
    return float(a**2 @ (1 - 2 * leverage) + np.sum(projected**2))
