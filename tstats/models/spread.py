"""Measuring the spread: which rows share one, and what their residuals say about it."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._checks.arrays import ROUNDING, Array
from .._checks.frames import column
from .design.basis import leverage, weighted_basis
from .design.columns import Index, find_cells
from .design.matrix import Design
from .families import Gaussian

MOST_GROUPS = 64  # in a crossing


class Groups:
    """The crossed levels of some columns, and their residuals from the means mu of a first fit.

    Attributes
    ----------
    factor, df
        Each group's sum of (y - mu)**2 over that of the family's Var(y), and its df.
    pooled : float
        The groups' average factor.
    mirrored : bool
        Whether two groups have much the same residuals, as the halves of pairs have.
    shared, exact
        How far each group shares its coefficients, from 0 to 1, and whether its own would fit it.
    discord : bool
        Whether the groups disagree about the coefficients by half as much as their rows vary.
    """

    def __init__(self, design: Design, family: Gaussian, mu: Array, names: list[Hashable]) -> None:
        self.design, self.family = design, family
        self.columns = {name: design.factors[name] for name in names}
        self.of_cell, first = find_cells(list(self.columns.values()), len(mu))
        self.levels = [values[first].tolist() for values in self.columns.values()]
        self.labels = [", ".join(map(str, each)) for each in zip(*self.levels, strict=True)]
        self.of_row = self.of_cell[design.cell]
        self.cells = [np.flatnonzero(self.of_cell == j) for j in range(len(first))]

        variance, slope = (each[design.cell] for each in family.variance(mu))
        variance = np.maximum(variance, 1e-200) * design.size
        error = design.y - mu[design.cell] * design.size
        q = weighted_basis(design.basis, np.bincount(design.cell, variance))
        self._measure(error, variance, slope, q)
        self._refit(error, variance, q)

    def _measure(self, error: Array, variance: Array, slope: Array, q: Array) -> None:
        cell = self.design.cell
        part = variance / np.bincount(cell, variance)[cell]
        # The fit takes a share of each row's square, its leverage, and all of a lone row's.
        taken = leverage(q)[cell] * part
        mend = (taken < 1 - 1e-6) / np.maximum(1 - taken, 1e-6)
        total = self.sum(variance * (mend > 0)) + 1e-300
        self.factor = self.sum(mend * error**2) / total

        # Satterthwaite's df are 1 / noise: the sum of share * share * residual covariance**2.
        share = mend * variance / total[self.of_row]
        weighted = q * np.bincount(cell, share * part)[:, None]
        used = np.array([(weighted[mine].T @ q[mine]).ravel() for mine in self.cells])
        covariance = used @ used.T + np.diag(self.sum(share**2 * (1 - 2 * taken)))
        noise = np.diag(covariance)
        self.mirrored = bool(np.triu(covariance > np.sqrt(np.outer(noise, noise)) / 2, 1).any())
        # Clumps of few events, or shares near a bound, have a long tail: it costs a gamma's df.
        excess = np.maximum(self.factor, self.factor.mean()) - self.family.least
        skew = excess.clip(0) * self.sum(share * slope**2) / total
        self.df = np.where(noise > 0, 1 / (noise + 1.5 * skew), 0)
        self.pooled = float(np.average(self.factor, weights=np.minimum(self.df, 1) + 1e-300))

    def _refit(self, error: Array, variance: Array, q: Array) -> None:
        """Fit each group's residuals again, as if it had all the coefficients to itself."""
        cell, rows = self.design.cell, np.bincount(self.of_row)
        root = np.sqrt(np.bincount(cell, variance))
        pearson, own, rank = np.bincount(cell, error) / root, np.zeros(len(q)), np.zeros(len(rows))
        for j, mine in enumerate(self.cells):
            change, _, rank[j], _ = np.linalg.lstsq(q[mine], pearson[mine], rcond=1e-7)
            own[mine] = q[mine] @ change
        left = error - (own / root)[cell] * variance
        self.exact = self.sum(left**2) / rows <= (4 * ROUNDING * abs(self.design.y).max()) ** 2
        self.shared = np.clip(rank / np.bincount(self.of_cell, leverage(q)) - 1, 0, 1)
        # Weigh the groups by what is left, as in Welch's analysis of variance.
        within = (self.sum(left**2 / variance) + self.pooled) / (rows - rank + 1)
        weight = np.maximum(within, self.family.least or 1e-300)[self.of_cell] ** -0.5
        apart = np.linalg.lstsq(q * weight[:, None], own * weight)[1]
        chance = rank.sum() - q.shape[1]  # what groups that agree would show
        self.discord = bool(apart.sum() - chance > len(cell) / 2)  # at twice that, the peak splits

    def sum(self, values: Array) -> Array:
        """Each group's total of a value that each row has."""
        return np.asarray(np.bincount(self.of_row, values), float)

    def extra(self) -> Array:
        """The square and the df that each group's spread is given beside those of its residuals.

        Four ratings of 3 do not show a sigma of zero, so they get one more row, an average one.
        Groups that share coefficients are weighed by spreads that are unsure, so each gets up to
        one more square: its own or, so that none decides alone, that of the middle group.
        """
        typical = self.shared * self.factor.clip(np.quantile(self.factor, 0.5, method="lower"))
        return np.array([self.exact * self.pooled + typical, self.exact])

    def squares(self) -> Array:
        """Each group's sum of squares and df, with the extra ones."""
        return np.asarray([self.df * self.factor, self.df] + self.extra())

    def spreads(self, free: NDArray[np.bool_], lean: bool) -> Array:
        """Roughly each group's spread, or an error if a sigma has nothing to rest on."""
        design, family, stuck = self.design, self.family, self.exact & free
        if lean:  # a group without residuals can lean on the others
            stuck &= self.exact.all() and self.pooled <= 1e-12 * (design.y.var() or np.inf)
        if family.spread == "sigma" and family.link != "log" and stuck.any():
            by = " and ".join(map(str, self.columns))
            where = "" if stuck.all() else f" where {by} is {self.labels[stuck.argmax()]!r}"
            raise ValueError(
                f"The model can fit {design.outcome} exactly{where}, so no spread is left to "
                "estimate sigma from. It needs more rows than coefficients, and values that vary."
            )
        if family.name == "Beta" and self.pooled < 1e-10:  # rounding would drown the likelihood
            raise ValueError(
                "The outcome varies too little for the beta family: its sigma is below 1e-10. "
                "Use family='normal', on the logarithm if the shares are tiny."
            )
        squares, df = self.squares()
        return np.asarray(family.spread_for(np.where(squares > 0, squares / df, 1)))

    def find(self, data: pd.DataFrame) -> Index:
        """The group of each row of new data, or -1 for a combination that was not fitted."""
        if not self.columns:
            return np.zeros(len(data), np.intp)
        made = self.design.computed(self.design.read(data)[0])
        new = [made[c] if c in made else column(data, c, "sigma_by") for c in self.columns]
        return pd.MultiIndex.from_arrays(self.levels).get_indexer(pd.MultiIndex.from_arrays(new))


def measurable(design: Design, family: Gaussian, mu: Array) -> Groups:
    """Cross the formula's groups, leaving out the column with most levels until they will do."""
    levels = {name: len(values.categories) for name, values in design.factors.items()}
    names = [name for name in levels if levels[name] > 1]
    while len(design.cells) > 1 and names:
        k = design.count(*(design.factors[name] for name in names))
        if k <= MOST_GROUPS:
            groups = Groups(design, family, mu, names)
            if k < 4 * np.median(groups.df) and not (groups.mirrored or groups.discord):
                return groups
        names.remove(max(reversed(names), key=levels.__getitem__))
    return Groups(design, family, mu, names)
