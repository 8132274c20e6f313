"""The design matrix in an orthonormal basis, in which units and centring do not matter."""

import numpy as np

from ..._checks.arrays import Array
from ..._checks.frames import listed


def orthonormal(matrix: Array, names: list[str]) -> tuple[Array, Array]:
    """A basis for the columns, and the matrix that turns coordinates in it into coefficients."""
    nonzero = np.count_nonzero(matrix, axis=0)
    if not nonzero.all():
        raise ValueError(
            f"No row of data has {listed(np.array(names)[nonzero == 0])}, so it cannot be "
            "estimated. Drop that term, or make one column of the combinations that do occur."
        )
    # Starting from the rarest columns gives each group an axis of its own, in either form.
    order = np.argsort(nonzero, kind="stable")
    basis, r = qr(matrix[:, order])
    length = np.linalg.norm(r, axis=0)
    r /= length  # as if each column had a length of 1
    new = np.append(abs(np.diag(r)) > 1e-11, np.zeros(len(order) - len(r), bool))
    if not new.all():
        k = int(np.argmin(new))
        alike = order[:k][abs(np.linalg.solve(r[:k, :k], r[:k, k])) > 1e-6]
        raise ValueError(
            f"The data cannot tell {names[order[k]]!r} from {listed(names[i] for i in alike)}: "
            "these terms are collinear. A predictor is constant or repeats others, a combination "
            "of groups has no rows, or there are too few rows. Drop a term from the formula."
        )
    signs = np.sign(np.diag(r))  # libraries differ in the signs that they choose
    basis *= signs
    return basis, (np.linalg.inv(r) * signs / length[:, None])[np.argsort(order)]


def weighted_basis(basis: Array, weight: Array) -> Array:
    """An orthonormal basis again, after each cell has been weighted. H is q @ q.T."""
    if not np.ptp(weight):
        return basis
    return qr(basis * np.sqrt(weight + 1e-30 * weight.max())[:, None])[0]


def qr(matrix: Array) -> tuple[Array, Array]:
    """The QR decomposition, which uses the matrix up."""
    from scipy import linalg  # slow to load, but on tall matrices much faster than NumPy's

    q, r = linalg.qr(matrix, mode="economic", overwrite_a=True, check_finite=False)
    return q, r
