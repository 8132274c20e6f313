"""The wanted columns among the file's, loaded as fast as pandas can without a misreading."""

import unicodedata
from collections import defaultdict
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from .._checks.frames import listed
from .numbers import shown_marks
from .sheet import Sheet

# Pandas' own list has "None" too, which is a common name for a control group.
MISSING = ["NA", "N/A", "n/a", "NaN", "nan", "#N/A"]
NO_MARK = "\1"  # as the decimal mark, it leaves numbers with a point or a comma as text
BYTES = "S16"  # pandas reads bytes several times as fast as text, and a float holds 15 digits


def load(sheet: Sheet, numbers: list[str], labels: list[str]) -> dict[Any, "pd.Series[Any]"]:
    """The wanted columns under the user's names, and those at the left, in the file's order.

    The sheet's options gain each column's missing codes, and any decimal mark that the top shows.
    """
    options, wanted, top = sheet.options, [*labels, *numbers], sheet.sample()
    columns = sheet.header if top else sheet.read(nrows=0, skipfooter=0).columns.tolist()
    sample = defaultdict(tuple, zip(columns, zip_longest(*top, fillvalue=""), strict=False))
    at = {name: find_column(sheet, columns, name, wanted) for name in wanted}
    options["na_values"] = missing_codes(sheet, columns)
    marks = shown_marks(cell for name in numbers for cell in sample[at[name]])
    if not marks and options.get("sep") == "\t":  # a 0,5 in any column puts 1.200 in doubt
        marks = shown_marks(chain(*top)) & {","}
    if len(marks) == 1:
        options.setdefault("decimal", marks.pop())

    # Pandas parses the numbers if the sample shows how. What it might misread stays text.
    decimal = options.get("decimal", NO_MARK if top and options["sep"] != "," else ".")
    kinds: dict[Any, Any] = {at[name]: object for name in (labels if top else wanted)}
    kinds |= {c: BYTES for c in kinds if "".join(sample[c]).isdigit() and len({*sample[c]}) > 5}
    kinds = {column: kind for column, kind in kinds.items() if not is_typed(column, options)}
    own = options.get("dtype") or {}
    dtype = kinds | own if isinstance(own, dict) else own
    table = sheet.read(dtype=dtype, decimal=decimal)
    for column in (column for column, kind in kinds.items() if kind == BYTES):
        ids = whole_numbers(np.asarray(table[column], BYTES), options["na_values"][column])
        table[column] = sheet.read(dtype=object)[column] if ids is None else ids
    order = table.columns.tolist()
    names = {column: (column,) for column in order[:3]} | {at[name]: name for name in wanted}
    return {names[column]: table[column] for column in order if column in names}


def whole_numbers(raw: Any, missing: list[Any]) -> Any:
    """The bytes as numbers, if each is empty or plain digits with no zero in front."""
    size = np.strings.str_len(raw)
    places = raw.view(np.uint8).reshape(-1, 16)[:, : size.max(initial=1)].T.copy()
    padded = (size > 1) & (places[0] == ord("0"))
    if len(places) > 15 or padded.any() or ((places > 0) & (places - ord("0") > 9)).any():
        return None
    values = np.zeros(len(raw), np.int64)
    for digits in places:
        values *= (digits > 0) * np.uint8(9) + np.uint8(1)  # by 10, or by 1 once a number has ended
        values += digits & 15
    absent = (size == 0) | np.isin(values, pd.to_numeric(missing, "coerce"))
    return pd.arrays.IntegerArray(values, absent)


def is_typed(column: Any, options: dict[str, Any]) -> bool:
    """Whether the user chose this column's type, by its name or for all columns."""
    kinds, dates = options.get("dtype") or {}, options.get("parse_dates")
    named = [*(options.get("converters") or ()), *(dates if isinstance(dates, list) else ())]
    return not isinstance(kinds, dict) or column in [*kinds, *named]


def folded(name: Any) -> str:
    """A column's name without regard to case, spaces or underscores."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().replace("_", " ").split())


def find_column(sheet: Sheet, columns: list[Any], name: str, wanted: list[str]) -> Any:
    """The file's spelling of a name."""
    alike = [column for column in columns if folded(column) == folded(name)]
    exact = [column for column in alike if str(column).strip() == name]
    found = exact or [column for column in alike if str(column).strip() not in wanted]
    if not found:
        raise sheet.refusal(f"has no column {name!r}, only {listed(columns, 40)}")
    twin = f"{found[0]}.1"  # pandas' name for a repeat, unless the file has a Q1.1 of its own
    if len(found) > 1 or (twin in columns and twin not in sheet.header):
        raise sheet.refusal(f"has two columns named {name!r}. Rename one")
    return found[0]


def missing_codes(sheet: Sheet, columns: list[Any]) -> dict[Any, list[Any]]:
    """What stands for a missing value in each column."""
    options = sheet.options
    usual = MISSING if options.get("keep_default_na", options.get("na_filter", True)) else []
    missing = {column: ["", *usual] for column in columns}
    given: Any = [] if options.get("na_values") is None else options["na_values"]
    for key, codes in (given if isinstance(given, dict) else dict.fromkeys(columns, given)).items():
        named = [key] if key in missing else [c for c in columns if folded(c) == folded(key)]
        named = named or (columns[key : key + 1] if isinstance(key, int) else [])
        if not named and "usecols" not in options:  # pandas would let the codes through
            raise sheet.refusal(f"has no column {key!r}, which na_values names. Check the spelling")
        for column in named:
            missing[column] += list(codes) if pd.api.types.is_list_like(codes) else [codes]
    return missing
