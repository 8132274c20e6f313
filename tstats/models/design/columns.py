"""The columns that a model uses, each as labels or as floats."""

import re
from collections.abc import Hashable
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._checks.arrays import Array, numbers, refuse_infinity
from ..._checks.frames import column, labels, listed

Index: TypeAlias = NDArray[np.intp]
Columns: TypeAlias = dict[Any, Any]  # from a name to a Categorical of labels or an array of floats

NUMBER = re.compile(r"\s*[-+−]?(\d+([.,]\d+)*|\.\d+)([eE][-+]\d+)?\s*")
NEGATION = re.compile(r"(?i)no|ne[ei]|un|in(corr|elig|act|val)|did ?n")


def floats(values: "pd.Series[Any]") -> Array:
    result = numbers(values, f"Column {values.name!r}")[0].copy()
    refuse_infinity(result, f"Column {values.name!r}")
    size = np.fmax.reduce(abs(result), initial=0)
    if size > 1e120 or 0 < size < 1e-120:  # squares of such numbers leave the range of a float
        raise ValueError(f"Column {values.name!r} is of size {size:.0e}. Use units nearer to 1.")
    return result


def predictor(values: "pd.Series[Any]", in_c: bool) -> Any:
    """A column as groups or as numbers, whichever it holds."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.array
    kind = pd.api.types.infer_dtype(values)
    if in_c or kind == "boolean":
        return labels(values)
    if kind in ("string", "mixed", "mixed-integer"):
        found = labels(values)
        # A decimal comma, one "n/a" or a Decimal among floats must not make each value a group.
        names = found.categories.tolist()
        numeric = sum(isinstance(v, Number) or bool(NUMBER.fullmatch(str(v))) for v in names)
        mostly = numeric > max(3, len(names) / 2) and not all(str(v).isdigit() for v in names)
        if not mostly and (kind == "string" or numeric < len(names)):
            return found
    try:
        return floats(values)
    except TypeError as error:
        name = values.name if str(values.name).isidentifier() else f"Q({values.name!r})"
        raise TypeError(f"{error} If these are groups, write C({name}).") from None


def outcomes(data: pd.DataFrame, name: Hashable) -> Array:
    values = column(data, name, "formula")
    try:
        return floats(values)
    except TypeError:
        found = values.dropna().unique().tolist()
        if len(found) != 2 or all(NUMBER.fullmatch(str(value)) for value in found):
            raise
        # The alphabet puts false, absent and failure first, but not "not cured" or "nein".
        no, yes = sorted(found, key=lambda v: (not NEGATION.match(str(v)), str(v).casefold()))
        raise TypeError(
            f"The outcome {name!r} holds the labels {listed(found)}, where numbers are needed. "
            f"To model the chance of {yes!r}, write data[{name!r}] = "
            f"data[{name!r}].map({{{yes!r}: 1, {no!r}: 0}}).astype(float)."
        ) from None


def sizes(data: pd.DataFrame, exposure: Hashable | None, trials: Hashable | None) -> Array:
    """Each row's exposure or number of trials, or else 1."""
    if trials is not None:
        values = floats(column(data, trials, "trials"))
        if (odd := values[(values < 1) | (values % 1 > 0)]).size:
            raise ValueError(
                f"trials: column {trials!r} holds {odd[0]:g}, but a number of trials is a whole "
                "number from 1 up. Leave out any rows with none."
            )
        return values
    values = np.ones(len(data)) if exposure is None else floats(column(data, exposure, "exposure"))
    if (values <= 0).any():
        raise ValueError(
            f"exposure: column {exposure!r} holds {np.nanmin(values):g}, but an exposure must be "
            "above 0. Give the time or area itself, not its logarithm, and drop rows with none."
        )
    return values


def among(values: Any, fitted: pd.Categorical, name: Hashable) -> pd.Categorical:
    """New values of a column of labels, with the levels that were fitted."""
    known = {level: code for code, level in enumerate(fitted.categories)}
    for value in values:
        if not isinstance(value, Hashable) or value not in known:
            raise ValueError(
                f"Column {name!r} has no level {listed([value])} in the fitted data. "
                f"Its levels are {listed(known)}."
            )
    return pd.Categorical.from_codes([known[value] for value in values], dtype=fitted.dtype)


def as_groups(values: Any) -> Any:
    """Labels, or an indicator with just two numbers in it, as groups; otherwise None."""
    if values.dtype.kind != "f":
        return pd.Categorical(values)
    if not np.all((values == values.min()) | (values == values.max())):
        return None
    whole = abs(values).max() < 1e15 and not np.any(values % 1)
    return pd.Categorical(values.astype(np.int64) if whole else values)


def take(table: Columns, rows: Any) -> Columns:
    return {name: values[rows] for name, values in table.items()}


def drop_unused(table: Columns) -> Columns:
    """The same columns without the labels that no row has."""
    table = dict(table)
    for name, values in table.items():
        if isinstance(values, pd.Categorical):
            levels = values.categories
            used = np.bincount(values.codes, minlength=len(levels)) > 0
            # Plain Python labels keep NumPy's np.int64(2) out of the parameters' names.
            if not used.all() or not isinstance(levels.dtype, np.dtype | pd.StringDtype):
                codes = (np.cumsum(used) - 1)[values.codes]
                table[name] = pd.Categorical.from_codes(codes, pd.Index(levels[used].tolist()))
    return table
