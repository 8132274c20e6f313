"""The wanted columns among the file's, loaded so that pandas misreads none."""

import unicodedata
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd

from .._checks.frames import listed
from .numbers import is_number, shown_marks
from .sheet import Sheet
from .workbook import MERGED

# Pandas' own list has "None" too, which is a common name for a control group.
MISSING = ["NA", "N/A", "n/a", "NaN", "nan", "#N/A"]
REPLICATES = (
    "If they are replicates, put each row's average in a new column, and use that. If each cell "
    "is a separate subject, move them all into one column. Otherwise give each column a heading "
    "of its own."
)


class Column(NamedTuple):
    cells: "pd.Series[Any]"
    missing: list[Any]  # the codes that stand for a missing value
    typed: bool  # whether the user's options chose its type
    scale: pd.CategoricalDtype | None  # the categories that those options list, if any


def load(sheet: Sheet, numbers: list[str], labels: list[str]) -> dict[Any, Column]:
    """The wanted columns under the user's names, and the first three, in the file's order.

    The sheet's options gain the decimal mark, if the top rows show it.
    """
    options, wanted = sheet.options, [*labels, *numbers]
    top = sheet.read(nrows=min(options.get("nrows") or 100, 100), skipfooter=0, dtype=object)
    columns = top.columns.tolist()
    at = find_columns(sheet, columns, wanted)
    missing = missing_codes(sheet, columns)
    measured = {at[name] for name in numbers}
    refuse_shared_headings(sheet, top, measured)
    if mark := decimal_mark(top, measured, options):
        options.setdefault("decimal", mark)

    # Pandas is fast with numbers, but would drop the zero of the ID 042, take 1.200 for 1.2 where
    # nothing shows that it is, and take 3.45 for 345 when told of thousands. Those stay text.
    knows_mark = "decimal" in options or options.get("sep") == ","
    trusted = knows_mark and "thousands" not in options and not sheet.book
    as_text = [at[name] for name in (labels if trusted else wanted)]
    dtype, scales = options.get("dtype") or {}, dict[Any, pd.CategoricalDtype]()
    if isinstance(dtype, dict):
        dtype = {at.get(name, name): kind for name, kind in dtype.items()}
        scales = {c: kind for c, kind in dtype.items() if c in at.values() and is_scale(kind)}
        typed = {*dtype, *converted_columns(options)} - scales.keys()
        dtype |= {column: object for column in [*as_text, *scales] if column not in typed}
    else:
        typed = set(columns)
    # A label that reads NA is known to be missing, and an empty one is not, so keep them apart.
    parsed = typed | measured
    na_values = {c: ["", *missing[c]] if c in parsed else [""] for c in columns}
    table = sheet.read(dtype=dtype, na_values=na_values)

    names = {column: (column,) for column in columns[:3]} | {at[name]: name for name in wanted}
    return {
        names[c]: Column(table[c], missing[c], c in typed, scales.get(c))
        for c in columns
        if c in names
    }


def decimal_mark(top: pd.DataFrame, measured: set[Any], options: dict[str, Any]) -> str | None:
    cells = top.to_numpy()
    marks = shown_marks(cells[:, [column in measured for column in top.columns.tolist()]].flat)
    if not marks and options.get("sep") == "\t":  # a 0,5 in any column puts 1.200 in doubt
        marks = shown_marks(cells.flat) & {","}
    return marks.pop() if len(marks) == 1 else None


def is_scale(kind: Any) -> bool:
    """Whether a type lists its categories. Pandas would turn any other word into a gap."""
    return isinstance(kind, pd.CategoricalDtype) and kind.categories is not None


def converted_columns(options: dict[str, Any]) -> list[Any]:
    dates = options.get("parse_dates")
    return [*(options.get("converters") or ()), *(dates if isinstance(dates, list) else ())]


def folded(name: Any) -> str:
    """A column's name without regard to case, spaces or underscores."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().replace("_", " ").split())


def find_columns(sheet: Sheet, columns: list[Any], wanted: list[str]) -> dict[str, Any]:
    """The file's spelling of each name."""
    spellings, at = defaultdict(list), {}
    for column in columns:
        spellings[folded(column)].append(column)
    renamed = set(columns) - set(sheet.header.cells)  # pandas calls a second Q1 "Q1.1"
    for name in wanted:
        alike = spellings[folded(name)]
        exact = [column for column in alike if str(column).strip() == name]
        found = exact or [column for column in alike if str(column).strip() not in wanted]
        if not found:
            raise sheet.refusal(f"has no column {name!r}. Choose among {listed(columns, 40)}.")
        if len(found) > 1 or f"{found[0]}.1" in renamed:
            raise sheet.refusal(f"has two columns or more named {name!r}. {REPLICATES}")
        at[name] = found[0]
    return at


def refuse_shared_headings(sheet: Sheet, top: pd.DataFrame, measured: set[Any]) -> None:
    """Numbers with no heading, right beside a measured column, may be more of that column."""
    for column, beside in pairwise(top.columns.tolist()):
        if column in measured and (
            str(beside).startswith("Unnamed: ") or folded(beside) in ("", folded(column) + MERGED)
        ):
            own, more = (sum(map(is_number, top[c].dropna())) for c in (column, beside))
            if more > 2 or 2 * more >= own > 0:  # a figure or two in the margin are no replicates
                raise sheet.refusal(
                    f"has numbers with no heading to the right of {column!r}, so that heading "
                    f"may stand over several columns. {REPLICATES}"
                )


def missing_codes(sheet: Sheet, columns: list[Any]) -> dict[Any, list[Any]]:
    """What stands for a missing value in each column, besides an empty cell."""
    options = sheet.options
    usual = MISSING if options.get("keep_default_na", options.get("na_filter", True)) else []
    missing = {column: list(usual) for column in columns}
    given: Any = [] if options.get("na_values") is None else options["na_values"]
    for key, codes in (given if isinstance(given, dict) else dict.fromkeys(columns, given)).items():
        named = [key] if key in missing else [c for c in columns if folded(c) == folded(key)]
        named = named or (columns[key : key + 1] if isinstance(key, int) else [])
        if not named and "usecols" not in options:  # pandas would let the codes through
            raise sheet.refusal(f"has no column {key!r}, which na_values names. Check its name.")
        for column in named:
            missing[column] += list(codes) if pd.api.types.is_list_like(codes) else [codes]
    return missing
