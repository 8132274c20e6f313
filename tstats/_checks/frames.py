"""Columns and group labels of a user's DataFrame, checked."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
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
    found: list[Any] = data.columns.tolist()
    if (count := found.count(name)) > 1:
        raise ValueError(f"{argument}: data has {count} columns named {name!r}. Rename one.")
    if not count:
        hint = " It is in the index: use data.reset_index()." if name in data.index.names else ""
        raise ValueError(
            f"{argument}: data has no column {name!r}. Its columns are {listed(found, 40)}.{hint}"
        )
    values: pd.Series[Any] = data[found[found.index(name)]]
    return values


def column_names(given: Any, argument: str) -> list[Hashable]:
    """One name or a list of them, which the user passed as `argument`, each once."""
    if isinstance(given, pd.Series | pd.DataFrame):
        raise TypeError(f"{argument} takes the names of columns, as in ['age', 'weight'].")
    return list(dict.fromkeys(given)) if pd.api.types.is_list_like(given) else [given]


def labels(values: "pd.Series[Any]") -> pd.Categorical:
    """A column of labels as categories in their order: blank is missing, a typo is an error."""
    codes, found = in_order(values)
    ordered = bool(getattr(values.dtype, "ordered", False))
    return pd.Categorical.from_codes(codes, pd.Index(found, tupleize_cols=False), ordered)


class Grouping:
    """A column of group labels, read once however many pairs of groups are compared."""

    def __init__(self, data: pd.DataFrame, by: Hashable) -> None:
        self.by = by
        self.codes, self.labels = in_order(column(data, by, "by"))
        self.unlabelled = np.flatnonzero(self.codes < 0)
        self._rows: dict[int, NDArray[np.intp]] = {}

    def rows(self, label: Any) -> NDArray[np.intp]:
        """The places of one group's rows."""
        if (code := self.labels.index(label)) not in self._rows:
            self._rows[code] = np.flatnonzero(self.codes == code)
        return self._rows[code]


def in_order(values: "pd.Series[Any]") -> tuple[NDArray[np.intp], list[Any]]:
    """The labels, sorted or in categorical order, and each row's place among them or else -1."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, found = values.array.codes, values.dtype.categories.tolist()
        order = np.flatnonzero(
            np.bincount(codes + np.intp(1), minlength=len(found) + 1)[1:]
        ).tolist()
    else:
        codes, distinct = numbered(values)
        found = distinct.tolist()
        order = [place for place, label in enumerate(found) if label is not None]
        with suppress(TypeError):  # labels that have no order keep that of their first rows
            order = sorted(order, key=lambda place: (isinstance(found[place], str), found[place]))
    places = np.full(len(found) + 1, -1)  # the last is for the code -1
    places[order] = range(len(order))
    return places[codes], [found[place] for place in order]


def numbered(values: "pd.Series[Any]") -> tuple[NDArray[np.intp], Any]:
    """A number for each row, -1 if it is blank, and the labels that the numbers stand for."""
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.CategoricalDtype):
        return pd.factorize(values)
    codes, found = pd.factorize(np.asarray(values.array))  # twice as fast as on pandas' own strings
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
    return codes, found
