"""The groups of rows that each share a spread."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._checks.arrays import Array
from .._checks.frames import column
from .design.cells import by_row, crossing, is_new, members
from .design.columns import Index
from .design.limits import refuse_too_many
from .design.matrix import Design


class Groups:
    """The crossed levels of some columns of a design. With no column, all rows are one group.

    Attributes
    ----------
    of_cell, of_row : arrays
        The group of each cell and of each row.
    rows, first_row, labels
        Each group's number of rows, the first of them, and its name.
    """

    def __init__(self, design: Design, names: list[Hashable]) -> None:
        self.design = design
        self.columns = {name: design.factors[name] for name in names}
        self.of_cell = crossing(list(self.columns.values()), len(design.counts))
        refuse_too_many(self.of_cell.max() + 1, "A spread for each group")
        self.of_row = by_row(design.cell, self.of_cell)
        # The rows are sorted, so they come in long runs of one group, which are quick to work with.
        self._starts = np.flatnonzero(is_new(self.of_row))
        self._of_run = self.of_row[self._starts]
        self._lengths = np.diff(self._starts, append=len(design.y))
        self.rows = np.asarray(np.bincount(self._of_run, self._lengths), float)
        self.first_row = self._starts[np.unique(self._of_run, return_index=True)[1]]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def cells(self) -> list[Index | slice]:
        """Where each group's cells are."""
        return [members(self.of_cell, group) for group in range(len(self))]

    @cached_property
    def levels(self) -> list[list[Hashable]]:
        """For each column, the level that each group has."""
        cells = self.design.cell[self.first_row]
        return [values[cells].tolist() for values in self.columns.values()]

    @property
    def labels(self) -> list[str]:
        return [", ".join(map(str, each)) for each in zip(*self.levels, strict=True)]

    def sum(self, values: Array) -> Array:
        """Each group's total of a value that each row has."""
        return np.asarray(np.bincount(self._of_run, np.add.reduceat(values, self._starts)), float)

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each row's copy of a value that its group has."""
        return np.repeat(values[self._of_run], self._lengths)

    def deviations(self, values: Array) -> Array:
        """Each row's value less its group's mean, without the rounding error of a large offset."""
        shifted = values - self.by_row(values[self.first_row])
        return np.asarray(shifted - self.by_row(self.sum(shifted) / self.rows))

    def find(self, data: pd.DataFrame | None) -> Index:
        """The group of each fitted row, or of each row of new data: -1 if it was not fitted."""
        if data is None:
            return self.design.in_order_of_data(self.of_row)
        if not self.columns:
            return np.zeros(len(data), np.intp)
        made = self.design.computed(self.design.read(data)[0])
        new = [made[c] if c in made else column(data, c, "sigma_by") for c in self.columns]
        return pd.MultiIndex.from_arrays(self.levels).get_indexer(pd.MultiIndex.from_arrays(new))
