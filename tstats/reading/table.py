"""The named columns of a user's file, as a clean table or not at all."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._checks.arrays import Array
from .._checks.frames import listed
from .columns import folded, is_typed, load
from .labels import Labels, as_labels, tidied
from .numbers import OTHER, as_numbers, usual_mark
from .sheet import Sheet
from .summaries import summary_rows


def read_table(
    path: str | Path, *, numbers: Sequence[str], labels: Sequence[str] = (), **options: Any
) -> pd.DataFrame:
    """Read the named columns of a CSV file or an Excel workbook, or say why they cannot be read.

    The sheet, the header row and the separator are those that yield the names, in any letter
    case. Decimal commas are read, and empty rows and stray spaces are dropped. A number with two
    readings, a note among the numbers or a row of totals is an error that quotes it.

    Parameters
    ----------
    path : str or Path
        The file. A name that ends in ``.xlsx`` or ``.xlsm`` is read as a workbook.
    numbers : list of str
        The columns that hold measurements.
    labels : list of str
        The columns that hold groups or IDs. Those that are coded as numbers become categorical,
        unless a spelling such as ``042`` would be lost.
    **options
        As for ``pandas.read_csv`` or ``pandas.read_excel``: for example ``na_values`` (more codes
        that mean missing), ``encoding``, ``sheet_name``, ``skiprows`` or ``thousands``.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import tstats as ts
    >>> from importlib.resources import files
    >>> path = files("tstats.datasets") / "sleep.csv"
    >>> ts.read_table(path, numbers=["extra_hours"], labels=["drug"]).shape
    (20, 2)
    """
    numbers, labels = ([v] if isinstance(v, str) else list(v) for v in (numbers, labels))
    wanted = [*labels, *numbers]
    if not wanted or len(set(wanted)) < len(wanted):
        raise ValueError("numbers and labels must name at least one column, and each only once.")
    if "delimiter" in options:
        options["sep"] = options.pop("delimiter")
    if options.get("thousands") in OTHER:
        options.setdefault("decimal", OTHER[options["thousands"]])
    keys, names = set(map(folded, wanted)), f"the columns {', '.join(map(repr, wanted))}"
    sheet = Sheet(
        Path(path), lambda row: len(keys & {*map(folded, row)}) / len(keys), names, options
    )
    if len(sheet.header) == 1 and "sep" in sheet.options.keys() - options:
        sheet.options["sep"] = "\t"  # with one column, a comma belongs to its cell
    columns, options = load(sheet, numbers, labels), sheet.options

    clean: dict[str, Any] = {name: values_of(columns.pop(name), sheet) for name in numbers}
    tidy = {name: tidied(cells, options["na_values"]) for name, cells in columns.items()}
    filled = [~np.isnan(clean[name]) for name in numbers]
    if np.any(filled):
        refuse_summaries(np.array([*clean.values()]), [*tidy.values()], sheet)
    for name in labels:
        cells = columns[name]
        as_chosen = is_typed(cells.name, options) and cells.dtype.kind not in "iufb"
        clean[name] = (
            cells.array if as_chosen else as_labels(cells, tidy[name], usual_mark(options))
        )
        filled.append(tidy[name].codes >= 0)
    if not (keep := np.any(filled, axis=0)).any():
        raise sheet.refusal(f"has no values in {names}")
    rows = slice(None) if keep.all() else keep
    return pd.DataFrame({name: clean[name][rows] for name in wanted}, copy=False)


def refuse_summaries(numbers: Array, columns: list[Labels], sheet: Sheet) -> None:
    if rows := summary_rows(numbers, columns):
        first, skipping = sheet.locate(rows)
        texts = [column for column in columns if column.texts]
        names = [next((c.texts[c.codes[i]] for c in texts if c.codes[i] >= 0), "") for i in rows]
        raise sheet.refusal(
            f"has a summary (a total, a mean or a note) in row {first}, labelled {listed(names)}. "
            "If that is data, label it like the other rows. If not, delete it",
            f"pass {skipping}",
        )


def values_of(cells: "pd.Series[Any]", sheet: Sheet) -> Array:
    """A column's numbers, or an error that quotes what else it holds."""
    values, unread = as_numbers(cells, sheet.options)
    if not (rows := np.flatnonzero(unread).tolist()):
        return values
    first, skipping = sheet.locate(rows)
    words = cells[unread].astype(str).str.strip().unique().tolist()
    remedy = "Write plain numbers, with one kind of decimal mark and no units or notes"
    if not re.search(r"[1-9]|no saved result", "".join(words)):  # never call a number missing
        remedy += f", or pass na_values={words[:10]} if that means missing"
        if np.isnan(values).all():
            remedy = "Name it in labels or, for yes and no, pass true_values= and false_values="
    at_top = rows == [0, 1, 2][: len(rows)] and not np.isnan(values).all()
    if at_top or {*map(folded, words)} == {folded(cells.name)}:
        remedy += f". If these are extra header rows, pass {skipping}"
    raise ValueError(
        f"Column {cells.name!r} holds {listed(words, 3)} where numbers are needed, first in row "
        f"{first}. {remedy}."
    )
