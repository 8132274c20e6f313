"""Sorting the rows into cells, which are the distinct sets of predictors."""

from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._checks.arrays import Array
from .columns import Index

Values = TypeVar("Values", Array, Index)


def crossing(labels: list[pd.Categorical], n: int) -> Index:
    """Number the combinations that occur in some columns of labels, each of whose levels occurs."""
    codes = labels[0].codes.astype(np.intp) if labels else np.zeros(n, np.intp)
    for values in labels[1:]:
        codes = pd.factorize(codes * len(values.categories) + values.codes, sort=True)[0]
    return codes


def sort_into_cells(columns: list[Any], n: int) -> tuple[Index, Index]:
    """An order of the rows that brings equal ones together, and the cell of each in that order.

    Labels come first, so that the rows of a group lie side by side.
    """
    cell = crossing([values for values in columns if isinstance(values, pd.Categorical)], n)
    order = stable_order(cell)
    for values in (values for values in columns if not isinstance(values, pd.Categorical)):
        if cell.max() == n - 1 or is_new(np.sort(values)).all():  # every row stands alone
            return order, np.arange(n)
        by_value = np.argsort(values)
        order = by_value[stable_order(cell[by_value])]
        cell[order] = np.cumsum(is_new(cell[order]) | is_new(values[order])) - 1
    return order, cell[order]


def stable_order(codes: Index) -> Index:
    """The order that sorts the codes and leaves ties as they were. Small types sort far faster."""
    return np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")


def is_new(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each value differs from the one before."""
    return np.concatenate([[True], values[1:] != values[:-1]])


def sums(cell: Index, values: Array) -> Array:
    """Each cell's total of a value that each row has. The rows are in the order of their cells."""
    return values if cell[-1] == len(cell) - 1 else np.asarray(np.bincount(cell, values), float)


def by_row(cell: Index, values: Values) -> Values:
    """Each row's copy of a value that its cell has."""
    return values if len(values) == len(cell) else values[cell]


def members(group: Index, number: int) -> Index | slice:
    """The places of one group: as a slice if they are side by side, which saves copying them."""
    places = np.flatnonzero(group == number)
    return slice(places[0], places[-1] + 1) if places[-1] - places[0] < len(places) else places


def means(cell: Index, values: Array) -> Array:
    """Each cell's mean, without the rounding error of summing a large offset."""
    if cell[-1] == len(cell) - 1:
        return values
    example = values[is_new(cell)]
    return example + sums(cell, values - example[cell]) / np.bincount(cell)
