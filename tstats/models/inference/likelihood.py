"""The log likelihood, as a weighted sum over parts of the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..._checks.arrays import Array, Number
from ..design.cells import is_new
from ..design.columns import Index
from ..design.matrix import Design
from ..families import LogLikelihood


def blocks(count: int, width: int) -> Iterator[slice]:
    """Slices so short that a table of that width stays in the processor's cache."""
    size = max(1, 2**15 // width)
    return (slice(start, start + size) for start in range(0, count, size))


@dataclass(frozen=True)
class Likelihood:
    """The data in parts. A part is usually a cell: all the rows that have the same predictors.

    Attributes
    ----------
    evaluate, statistics
        As in a family's `LogLikelihood`. The statistics have a column for each part.
    basis, offset
        A part's eta is its row of the basis times the coefficients, plus any offset.
    group, stratum
        The spread that each part has, and the parts that differ only in their numeric predictors.
    weight
        What each part's log likelihood is multiplied by, such as one over its dispersion.
    lower_bound : int
        That of the spreads.
    eta_unit : float or None
        A distance that is small for eta, if eta has the outcome's units.
    """

    evaluate: Callable[[Array, Array, Number], Number]
    statistics: Array
    basis: Array
    group: Index
    stratum: Index
    weight: Array
    lower_bound: int = 0
    eta_unit: float | None = None
    offset: Array | None = None

    def __len__(self) -> int:
        return len(self.weight)

    def spreads(self, theta: Array) -> Array:
        return self.lower_bound + np.exp(theta[self.basis.shape[1] :])

    def eta(self, theta: Array, parts: Index | slice = slice(None)) -> Array:
        """The linear predictor of each part (a row) at each column of theta."""
        eta: Array = self.basis[parts] @ theta[: self.basis.shape[1]]
        if self.offset is not None:
            eta += self.offset[parts, None]
        return eta

    def each(self, theta: Array, parts: Index | slice = slice(None)) -> Array:
        """The unweighted log likelihood of each part (a row) at each column of theta."""
        spread = for_parts(self.spreads(theta), self.group[parts])
        statistics = self.statistics[:, parts, None]
        return np.asarray(self.evaluate(statistics, self.eta(theta, parts), spread))

    def total(self, theta: Array, powers: Array | None = None) -> Array:
        """The log likelihood at each column of theta.

        In each column, each group's likelihood is raised to its row of `powers`.
        """
        total = np.zeros(theta.shape[1])
        for parts in self._runs:
            weight = self.weight[parts]
            for block in blocks(len(total), len(weight)):
                each = self.each(theta[:, block], parts)
                if powers is not None:
                    each *= for_parts(powers[:, block], self.group[parts])
                total[block] += weight @ each
        return total

    def subset(self, parts: Index, times: Array) -> "Likelihood":
        """Just these parts, each counted so many times."""
        return replace(
            self,
            statistics=self.statistics[:, parts],
            basis=self.basis[parts],
            group=self.group[parts],
            stratum=self.stratum[parts],
            weight=self.weight[parts] * times,
            offset=None if self.offset is None else self.offset[parts],
        )

    @cached_property
    def _runs(self) -> list[slice]:
        """Stretches of parts that are of one group, if those are long, and else all the parts."""
        ends = np.append(np.flatnonzero(is_new(self.group)), len(self.group))
        long = len(self.group) > 3 * len(ends)
        return [slice(*pair) for pair in pairwise(ends)] if long else [slice(None)]


def for_parts(values: Array, group: Index) -> Number:
    """Each part's row of a table that has one for each group, or 1 if the table is empty."""
    if len(values) < 2:
        return values if len(values) else 1
    return np.asarray(values[group if np.ptp(group) else group[:1]])  # one row will broadcast


def likelihood_of(
    design: Design,
    formula: LogLikelihood,
    link: str,
    group: Index,
    weight: Array | None = None,
    y: Array | None = None,
) -> Likelihood:
    """The likelihood of the design's outcomes, or of others, given each cell's group and weight."""
    cell, statistics = formula.statistics(design.y if y is None else y, design.cell, design.size)
    parts = slice(None) if len(cell) == len(group) else cell  # usually the cells themselves
    return Likelihood(
        evaluate=formula.evaluate,
        statistics=statistics,
        basis=np.asfortranarray(design.basis[parts]),
        group=group[parts],
        stratum=design.strata[parts],
        weight=np.ones(len(cell)) if weight is None else weight[parts],
        eta_unit=eta_unit(design, link),
    )


def eta_unit(design: Design, link: str) -> float | None:
    return float(design.y.std() / 10) if link == "identity" else None
