"""Whatever holds a user's numbers becomes a float64 array, with NaN for a missing value."""

from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .frames import listed

Array: TypeAlias = NDArray[np.float64]
Number: TypeAlias = Any  # a plain number; with axis=, an array that holds one for each experiment

# Storing a float64 and doing a little arithmetic on it moves it by less than this share.
ROUNDING = 16 * float(np.finfo(np.float64).eps)


def numbers(data: Any, name: str, copy: bool = False) -> tuple[Array, float]:
    """The data as floats, and the share of a value that may be rounding error."""
    try:
        values = data.to_numpy() if isinstance(data, pd.Series) else np.asarray(data)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length. Pad them with NaN.") from None
    if values.ndim == 0:
        raise TypeError(f"{name} must be a list, array or Series of numbers, not {data!r:.60}.")
    if isinstance(data, np.ma.MaskedArray) and values.dtype.kind in "biufO":
        values = np.where(data.mask, np.nan, values)
    categorical = isinstance(getattr(data, "dtype", None), pd.CategoricalDtype)
    if categorical or values.dtype.kind not in "biuf":
        values = values if values.dtype.kind in "OmM" else np.asarray(data, dtype=object)
        missing = pd.isna(values)
        cells = list(values[~missing])
        if categorical or not all(map(_is_number, set(map(type, cells)))):
            raise TypeError(f"{name} {_why_not_numbers(cells, getattr(data, 'dtype', None))}")
        values = np.where(missing, np.nan, values.astype(object)).astype(float)
    floats, kind = values.astype(np.float64, copy=copy), values.dtype.kind
    large = kind in "iu" and abs(floats).max(initial=0) >= 2**53
    if large and np.unique(floats).size < np.unique(values).size:
        raise ValueError(
            f"{name} holds whole numbers too large to tell apart, such as {values.max()}. Subtract "
            "one common origin from all of your values first, such as the earliest time."
        )
    # A float32 is coarse, but holds whole numbers exactly.
    narrow = kind == "f" and values.itemsize < 8 and (values > np.floor(values)).any()
    return floats, float(np.finfo(values.dtype).eps) if narrow else ROUNDING


def _is_number(kind: type) -> bool:
    # NumPy counts a duration as a whole number, of whichever unit it happens to have.
    return kind is not np.timedelta64 and issubclass(kind, Real | Decimal | np.bool_)


def _why_not_numbers(cells: list[Any], dtype: Any) -> str:
    """What the cells hold instead, and what to do about it."""
    answers = sorted(set(map(str, cells[:1000])))
    words = all(isinstance(cell, str) and cell[:1].isalpha() for cell in cells[:1000])
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return (
            "holds the steps of an ordered scale, which have no mean. For independent groups, use "
            "compare with scale='ranks'. For pairs or covariates, number the steps with "
            f".cat.rename_categories(range(1, {len(dtype.categories) + 1})).astype(float). If the "
            "steps are numbers already, .astype(float) is enough. For no and yes, use "
            ".map({word_for_yes: 1, word_for_no: 0}).astype(float)."
        )
    ratings = (
        "If they are ratings, state their order with .astype(object).astype("
        "pd.CategoricalDtype([lowest, ..., highest], ordered=True)), and compare by ranks."
    )
    if words and 0 < len(answers) <= 12:
        unordered = " If they have no order, use scipy.stats.chi2_contingency on their counts."
        return (
            f"holds words ({listed(answers)}). If they mean yes and no, turn each spelling into 1 "
            "or 0 with .map({word_for_yes: 1, word_for_no: 0}).astype(float), which leaves the "
            f"rest missing. {ratings}" + unordered * (len(answers) > 2)
        )
    if isinstance(dtype, pd.CategoricalDtype):
        return (
            "is categorical, so it holds labels. If they are numbers to be averaged, convert them "
            f"with .astype(float). {ratings}"
        )
    # One "n/a" turns a whole CSV column into text: name it, not its innocent neighbours.
    odd = [cell for cell in cells if not _is_number(type(cell))]
    culprit = odd[np.argmax(pd.to_numeric(pd.Series(map(str, odd)), errors="coerce").isna())]
    if isinstance(culprit, np.timedelta64 | np.datetime64 | timedelta | date):
        return (
            "holds dates or durations. Convert durations, such as end - start, to numbers in a "
            "unit of your choice, as in pd.to_timedelta(durations) / pd.Timedelta(seconds=1)."
        )
    if not isinstance(culprit, str):
        return f"holds {culprit!r:.60}, which is not a real number."
    return (
        f"holds text, such as {str(culprit)!r:.60}, where numbers are needed. Read the file with "
        "ts.read_table, which knows decimal commas and takes na_values=[...] for words that mean "
        "missing. pd.to_numeric converts text such as '1.5'."
    )


def refuse_infinity(values: Array, name: str) -> None:
    """Infinity has no mean, and leaving it out would hide whatever produced it."""
    if np.isinf(values).any():
        raise ValueError(
            f"{name} holds infinity (inf), often the result of a division by zero or of log(0). "
            "Leaving it out would drop the most extreme value, so correct it, or compare the "
            "values from which it was computed."
        )
