"""Columns and group labels of a user's DataFrame, checked."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def listed(labels: Iterable[Any], most: int = 12) -> str:
    """The first few labels, for an error message."""
    shown = [repr(label.item() if hasattr(label, "item") else label) for label in labels]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more or "none"


def require_frame(data: Any) -> None:
    if isinstance(data, pd.DataFrame):
        return
    library, kind = type(data).__module__.partition(".")[0], type(data).__name__
    remedy = "pd.DataFrame(data)" if isinstance(data, Iterable) else ""
    if hasattr(data, "to_pandas") or kind == "LazyFrame":
        remedy = "data.collect().to_pandas()" if kind == "LazyFrame" else "data.to_pandas()"
    elif isinstance(data, str | PathLike):
        remedy = "ts.read_table(data, numbers=[...], labels=[...])"
    raise TypeError(
        f"data must be a pandas DataFrame, not a {f'{library} {kind}'.removeprefix('builtins ')}."
        + (remedy and f" Pass {remedy}.")
    )


def column(data: pd.DataFrame, name: Hashable, argument: str) -> "pd.Series[Any]":
    """The one column of this name, which the user passed as `argument`."""
    require_frame(data)
    if not isinstance(name, Hashable) or isinstance(name, pd.Series):
        raise TypeError(f"{argument} must be the name of a column, not a {type(name).__name__}.")
    places = [place for place, label in enumerate(data.columns) if label == name]
    if len(places) > 1:
        raise ValueError(f"{argument}: data has {len(places)} columns named {name!r}. Rename one.")
    if not places:
        hint = " It is in the index: use data.reset_index()." if name in data.index.names else ""
        raise ValueError(
            f"{argument}: data has no column {name!r}. Its columns are "
            f"{listed(data.columns, 40)}.{hint}"
        )
    return data.iloc[:, places[0]]


def labels(values: "pd.Series[Any]") -> pd.Categorical:
    """A column of labels as categories in their order: blank is missing, a typo is an error."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return pd.Categorical(values).remove_unused_categories()
    codes, found = numbered(values)
    return pd.Categorical(found.infer_objects()).take(codes, allow_fill=True)


def numbered(values: "pd.Series[Any]") -> "tuple[NDArray[np.intp], pd.Index[Any]]":
    """A number for each row, -1 if it is blank, and the labels that the numbers stand for."""
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.CategoricalDtype):
        return pd.factorize(values)
    codes, found = pd.factorize(np.asarray(values))  # twice as fast as on pandas' own strings
    # Tidied as one text, since tens of thousands of IDs are slow to tidy one at a time.
    joined = unicodedata.normalize("NFKC", "\0".join(map(str, found))).casefold()
    keys = " ".join(joined.split()).replace(" \0", "\0").replace("\0 ", "\0").split("\0")
    for key, count in Counter(keys).items():
        if key and count > 1:
            name, alike = values.name, sorted(found[np.equal(keys, key)], key=str)
            raise ValueError(
                f"Column {name!r} has labels that differ only in case, spaces or type: "
                f"{listed(alike)}. If they mean the same, tidy them with data[{name!r}] = "
                f"data[{name!r}].astype('string').str.normalize('NFKC').str.casefold().str.split()"
                ".str.join(' '); if they do not, say so with .astype('category')."
            )
    if "" in keys and found.size:
        found[blank := np.equal(keys, "")] = None
        codes[blank[codes]] = -1
    return codes, pd.Index(found, tupleize_cols=False)
