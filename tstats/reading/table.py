"""The named columns of a user's file, as a clean table or not at all."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._checks.arrays import Array
from .._checks.frames import listed
from .blocks import filled_down, refuse_blocks
from .columns import folded, load
from .labels import Labels, as_labels, on_scale, tidied
from .measurements import measurements
from .numbers import OTHER, usual_mark
from .sheet import Sheet
from .summaries import summary_rows


def read_table(
    path: str | Path,
    *,
    numbers: Sequence[str],
    labels: Sequence[str] = (),
    fill_down: Sequence[str] = (),
    **options: Any,
) -> pd.DataFrame:
    """Read the named columns of a CSV file or an Excel workbook, or say why they cannot be read.

    The sheet, the header row and the separator are those that yield the names, in any letter
    case. Decimal commas, percentages and amounts in one currency are read, and empty rows and
    stray spaces are dropped. Whatever has two readings, such as a note among the numbers or a row
    that may be a total, is an error that quotes it and says what to do.

    Parameters
    ----------
    path : str or Path
        The file. A name that ends in ``.xlsx`` or ``.xlsm`` is read as a workbook.
    numbers : list of str
        The columns that hold measurements. 45% is read as 0.45.
    labels : list of str
        The columns that hold groups or IDs. Those that are coded as numbers become categorical,
        unless a spelling such as ``042`` would be lost.
    fill_down : list of str
        Those of the `labels` in which an empty cell stands for the label above it.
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
    numbers, labels, fill_down = as_list(numbers), as_list(labels), as_list(fill_down)
    wanted = [*labels, *numbers]
    if not wanted or len(set(wanted)) < len(wanted):
        raise ValueError("numbers and labels must name at least one column, and each only once.")
    if not set(fill_down) <= set(labels):
        raise ValueError("fill_down must name columns that are among the labels.")

    # Find the table, and load its columns.
    sheet = find_table(Path(path), wanted, options)
    columns = load(sheet, numbers, labels)

    # Read the measurements. The other columns are labels, or ratings on a scale.
    values = {n: measurements(columns[n], sheet) for n in numbers if columns[n].scale is None}
    tidy = {name: tidied(column) for name, column in columns.items() if name not in values}
    present = {name: ~np.isnan(values[name]) for name in values}
    present |= {name: tidy[name].codes >= 0 for name in wanted if name in tidy}
    in_use = np.any([*present.values()], axis=0)
    if not in_use.any():
        raise sheet.refusal(f"has no values in the columns {listed(wanted)}.")

    # See that every row is one observation, with its labels.
    for name in fill_down:
        columns[name] = filled_down(columns[name], tidy[name], in_use)
        tidy[name] = tidied(columns[name])
    measured = np.any([present[name] for name in numbers], axis=0)
    for name in labels:
        refuse_blocks(name, tidy, measured, sheet)
    if values:
        refuse_summaries(np.array([*values.values()]), [*tidy.values()], in_use, sheet)

    table = {}
    for name in wanted:
        column = columns[name]
        if name in values:
            table[name] = values[name]
        elif column.scale is not None:
            table[name] = on_scale(column, tidy[name], column.scale)
        else:
            table[name] = as_labels(column, tidy[name], usual_mark(sheet.options))
    rows = slice(None) if in_use.all() else in_use
    return pd.DataFrame({name: cells[rows] for name, cells in table.items()}, copy=False)


def as_list(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def find_table(path: Path, wanted: list[str], options: dict[str, Any]) -> Sheet:
    if "delimiter" in options:
        options["sep"] = options.pop("delimiter")
    if options.get("thousands") in OTHER:
        options.setdefault("decimal", OTHER[options["thousands"]])
    keys, names = set(map(folded, wanted)), f"the columns {listed(wanted, 40)}"
    sheet = Sheet(path, lambda row: len(keys & {*map(folded, row)}) / len(keys), names, options)
    if len(sheet.header.cells) == 1 and "sep" in sheet.options.keys() - options:
        sheet.options["sep"] = "\t"  # with one column, a comma belongs to its cell
    return sheet


def refuse_summaries(numbers: Array, columns: list[Labels], in_use: Any, sheet: Sheet) -> None:
    if not (places := [row for row in summary_rows(numbers, columns) if in_use[row]]):
        return
    rows, skipping = sheet.locate(places)
    texts = [column for column in columns if column.texts]
    names = [next((c.texts[c.codes[i]] for c in texts if c.codes[i] >= 0), "") for i in places]
    where = f"row{'s' * (len(rows) > 1)} {listed(rows)}"
    labelled = f"labelled {listed(filter(None, names))}" if any(names) else "with no label"
    raise sheet.refusal(
        f"seems to have a summary (a total, a mean or a note) in {where}, {labelled}. "
        "If so, delete it. If it is data, label it like the other rows (NA if the label is "
        "unknown), or move it in among them.",
        f"{skipping} leaves it out",
    )
