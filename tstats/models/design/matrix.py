"""From a formula and a table to a design matrix, with one row for each distinct set of predictors.

Such a set is a cell. Two groups are two cells however many rows they have, which is why a fit to
100,000 rows costs little more than a fit to ten.
"""

from collections.abc import Hashable, Mapping
from functools import cached_property
from itertools import permutations
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._checks.arrays import Array
from ..._checks.frames import column, require_frame
from ..._checks.options import finite
from . import columns
from .basis import orthonormal
from .cells import crossing, is_new, sort_into_cells, sums
from .columns import Columns, Index, take
from .formula import Formula, explained
from .limits import MIXED_DESIGN, refuse_too_many


class Design:
    """The complete rows of the data, arranged for a model.

    Attributes
    ----------
    y, size, cell : arrays
        For each row: its outcome, its exposure or trials (1 if there are none), and its cell.
        The rows are in the order of their cells.
    order : array
        Where each of them stood among the complete rows of the data.
    cells, counts, basis
        For each cell: its predictors, its number of rows, and its row of the design matrix, in an
        orthonormal basis.
    groups, factors, strata
        The cells' columns of labels; the same with indicators and `sigma_by`; and their crossing.
    numeric : list
        The other predictors, which enter as lines or curves.
    """

    def __init__(
        self, text: str, data: pd.DataFrame, exposure: Hashable, trials: Hashable, by: list[Any]
    ) -> None:
        self.formula = formula = Formula(text, data)
        self.exposure, self.trials, self.sigma_by = exposure, trials, by
        self.outcome = formula.outcome.name()
        if not formula.outcome_columns:
            raise ValueError(f"formula: the outcome {self.outcome} is not a column of data.")
        table: Columns = {
            name: columns.predictor(column(data, name, "formula"), name in formula.only_in_c)
            for name in formula.predictors
        }
        measured = {name: columns.outcomes(data, name) for name in formula.outcome_columns}
        sizes = columns.sizes(data, exposure, trials)
        named = {name: columns.predictor(column(data, name, "sigma_by"), True) for name in by}

        used = [*table.values(), *measured.values(), *named.values(), sizes]
        keep = ~np.any([pd.isna(values) for values in used], axis=0)
        self.dropped = len(keep) - int(np.count_nonzero(keep))
        if not keep.any():
            raise ValueError("data has no row with a value in every column that the model uses.")
        rows = keep if self.dropped else slice(None)
        table, named = (columns.drop_unused(take(each, rows)) for each in (table, named))
        y, sizes = self._outcome(take(measured, rows)), sizes[rows]
        for name, values in named.items():
            refuse_too_many(len(values.categories), f"sigma_by={name!r}")

        self.order, self.cell = sort_into_cells([*named.values(), *table.values()], len(y))
        first, ones = self.order[is_new(self.cell)], np.broadcast_to(1.0, len(y))
        self.y = y[self.order]
        self.size = ones if exposure is None and trials is None else sizes[self.order]
        self.cells, self.counts = take(table, first), sums(self.cell, ones)
        self.groups = {name: v for name, v in self.cells.items() if hasattr(v, "categories")}
        self._learn()
        matrix = self.rows(self.cells, len(first))
        self._refuse_terms_of_other_rows(matrix)
        try:
            self.basis, self.to_coefficients = orthonormal(matrix, self.names)
        except ValueError:
            self._refuse_nesting()  # the likelier cause, if it applies
            raise

        found = {name: columns.as_groups(values) for name, values in self.cells.items()}
        self.factors = {name: v for name, v in found.items() if v is not None} | take(named, first)
        for name, values in self.computed(self.cells).items():  # if they split the cells further
            groups, others = columns.as_groups(values), list(self.factors.values())
            if groups is not None and self.count(*others, groups) > self.count(*others):
                self.factors[name] = groups
        steps = set(self.factors)  # x is no line if it occurs only in terms such as I(x > 3)
        in_terms = (names for code, names in formula.factor_columns.items() if code not in steps)
        lines = set().union(*in_terms) - steps
        self.numeric: list[Hashable] = [name for name in self.cells if name in lines]

    @cached_property
    def strata(self) -> Index:
        return crossing(list(self.factors.values()), len(self.counts))

    @cached_property
    def fitted_rows(self) -> tuple[Array, Array]:
        """The design matrix and the sizes of the complete rows, in the order of the data."""
        return self.holding({})[self.in_order_of_data(self.cell)], self.in_order_of_data(self.size)

    def __getstate__(self) -> dict[str, Any]:
        """What patsy made cannot be pickled or copied, so it is left out and made again."""
        row = dict.fromkeys(self.formula.outcome_columns, [1.0]) | take(self.cells, [0])
        return vars(self) | {"formula": (self.formula.text, pd.DataFrame(row)), "info": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, formula=Formula(*state["formula"]))
        self._learn()

    def _outcome(self, measured: Columns) -> Array:
        if self.outcome in measured:
            return np.asarray(measured[self.outcome])
        import patsy

        terms = patsy.ModelDesc([], [patsy.Term([self.formula.outcome])])
        with explained(self.formula.text):
            matrix = patsy.dmatrix(terms, measured, self.formula.environment, keep_missing())
        # patsy spreads a comparison such as I(y > 3) over a False and a True column.
        if matrix.shape[1] > 1 and not matrix.design_info.column_names[-1].endswith("[True]"):
            raise ValueError(f"formula: the outcome {self.outcome} must be one column of numbers.")
        return defined(np.asarray(matrix)[:, -1], [self.outcome])

    def _learn(self) -> None:
        """Let patsy learn the levels, and the means for center()."""
        import patsy

        for name, values in self.groups.items():
            refuse_too_many(len(values.categories), f"Column {name!r}")
        formula = self.formula
        for names in formula.term_columns if formula.plain else []:
            levels = (len(v.categories) for name, v in self.groups.items() if name in names)
            refuse_too_many(prod(levels), "The formula")  # before patsy lists them all
        table = self.cells if formula.plain else take(self.cells, self.cell)
        with explained(formula.text):
            [self.info] = patsy.design_matrix_builders(
                [formula.terms], lambda: iter([table]), formula.environment, keep_missing()
            )
        self.names: list[str] = self.info.column_names
        refuse_too_many(len(self.names), "The formula")

    def _refuse_terms_of_other_rows(self, matrix: Array) -> None:
        """I(x - x.mean()) would mean something else on the altered rows of a contrast."""
        extremes = [] if self.formula.plain else [matrix.argmin(0), matrix.argmax(0)]
        for cell in np.unique(extremes):
            alone = self._build(take(self.cells, [cell]))
            if not np.allclose(alone, matrix[cell], 1e-9, 1e-9 * abs(matrix).max(axis=0)):
                raise ValueError(
                    f"formula {self.formula.text!r} has a term whose value in one row depends on "
                    "the other rows. Use center(x) or standardize(x), or compute it as a column."
                )

    def _refuse_nesting(self) -> None:
        """Refuse a term for units that each lie within one group, as litters do within doses."""
        alone = {name: v for name, v in self.cells.items() if {name} in self.formula.term_columns}
        for (outer, few), (inner, many) in permutations(alone.items(), 2):
            nested = 1 < self.count(few) < self.count(many) == self.count(few, many)
            if nested and inner in self.groups:
                raise ValueError(
                    f"Each level of {inner!r} has one value of {outer!r}, so the data cannot tell "
                    f"their effects apart. To compare {outer}, do not just drop {inner}, whose "
                    f"rows are not independent: use ts.compare(data, {self.outcome!r}, by={outer!r}"
                    f", unit={inner!r}), or ts.compare_many for over two groups, or give quap one "
                    f"row for each {inner}, with its mean or total. If {outer} is only there to "
                    f"adjust for, drop it. {MIXED_DESIGN}."
                ) from None

    def _build(self, table: Columns) -> Array:
        import patsy

        with explained(self.formula.text):
            [matrix] = patsy.build_design_matrices([self.info], table, keep_missing())
        return np.asfortranarray(matrix)  # each column in one piece, for speed

    def in_order_of_data(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each row, put back in the order in which the rows came."""
        return values[np.argsort(self.order)]

    def count(self, *values: Any) -> int:
        """How many combinations of these values occur in the cells."""
        return int(sort_into_cells(list(values), len(self.counts))[1][-1]) + 1

    def computed(self, table: Columns) -> Columns:
        """The single columns that the formula computes, such as I(x > 3)."""
        found: Columns = {}
        for factor, info in {} if self.formula.plain else self.info.factor_infos.items():
            values = factor.eval(info.state, table)
            values = np.asarray(values.data if hasattr(values, "contrast") else values)  # C()
            found |= {factor.name(): values} if values.ndim == 1 else {}
        return found

    def rows(self, table: Columns, n: int) -> Array:
        """The design matrix for n rows. Patsy cannot count them if there is no predictor."""
        return defined(self._build(table), self.names) if table else np.ones((n, 1))

    def has_term_with(self, names: list[Hashable]) -> bool:
        return any(term.issuperset(names) for term in self.formula.term_columns)

    def interacting(self, name: Hashable) -> set[Hashable]:
        """The other predictors that share a term with this one."""
        terms = [names for names in self.formula.term_columns if name in names]
        return set().union(*terms) - {name}

    def holding(self, values: Mapping[Hashable, Any], cells: slice = slice(None)) -> Array:
        """The design matrix of the cells, if every row had these values of some predictors."""
        table, n = take(self.cells, cells), len(self.counts[cells])
        for name, value in values.items():
            if name in self.groups:
                table[name] = columns.among([value], self.groups[name], name).repeat(n)
            else:
                table[name] = np.full(n, finite(f"at[{name!r}]", value))
        return self.rows(table, n)

    def read(self, data: pd.DataFrame) -> tuple[Columns, Array]:
        """The predictors and the sizes of new data."""
        require_frame(data)
        table: Columns = {name: column(data, name, "formula") for name in self.cells}
        for name, values in table.items():
            if name in self.groups:
                table[name] = columns.among(values, self.groups[name], name)
            else:  # I(x > 3) would take a missing x for False
                table[name] = defined(columns.floats(values), [name])
        sizes = columns.sizes(data, self.exposure, self.trials)
        return table, defined(sizes, [self.trials or self.exposure])


def keep_missing() -> Any:
    """Stop patsy from dropping rows of its own accord."""
    import patsy

    return patsy.NAAction(NA_types=[])


def defined(matrix: Array, names: list[Any]) -> Array:
    """The matrix or single column, if each of its values is a number."""
    if not np.isfinite(matrix).all():
        raise ValueError(
            f"{names[np.isfinite(matrix).all(axis=0).argmin()]} is missing or infinite in some "
            "rows, as the logarithm of 0 or of a negative number would be. Correct those rows, or "
            "change the formula."
        )
    return matrix
