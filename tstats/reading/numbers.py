"""Numbers as spreadsheets spell them, with a point or a comma for the decimals."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from .._checks.arrays import Array

OTHER = {".": ",", ",": "."}
SIGNS = str.maketrans("−–－．，\u00a0\u202f\u2009’", "---.,   '")
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1.200 is about one, or twelve hundred


@cache
def spelling(decimal: str, thousands: str | None) -> tuple[re.Pattern[str], dict[int, Any]]:
    gaps = thousands or OTHER.get(decimal, "") + " '"
    point, gap = re.escape(decimal), re.escape(gaps)
    # One number has one kind of gap, so the point in 2'514.894 is no gap.
    whole = rf"\d+|[1-9]\d{{0,2}}(?P<gap>[{gap}])\d{{3}}((?P=gap)\d{{3}})*|(?={point}\d)"
    pattern = re.compile(rf"(?i)[-+]?(({whole})({point}\d*)?(e[-+]?\d+)?|inf(inity)?)")
    return pattern, str.maketrans(decimal, ".", gaps)


def number(text: str, decimal: str, thousands: str | None = None) -> float | None:
    """The value of the text with this decimal mark, if it has one."""
    pattern, plain = spelling(decimal, thousands)
    return float(text.translate(plain)) if pattern.fullmatch(text) else None


def shown_marks(cells: Iterable[Any]) -> set[str]:
    """Each decimal mark that some cell can only be read with."""
    texts = {cell.strip().translate(SIGNS) for cell in cells if isinstance(cell, str)}
    point, comma = ({*filter(spelling(mark, None)[0].fullmatch, texts)} for mark in OTHER)
    return {mark for mark, only in zip(OTHER, [point - comma, comma - point], strict=True) if only}


def usual_mark(options: dict[str, Any]) -> str:
    return str(options.get("decimal", "," if options.get("sep") == ";" else "."))


def as_numbers(cells: "pd.Series[Any]", options: dict[str, Any]) -> tuple[Array, Any]:
    """The column's values, and which cells have none."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan), []
    missing = options["na_values"][cells.name]
    codes, distinct = pd.factorize(np.asarray(cells, object))
    texts = {i: v.strip().translate(SIGNS) for i, v in enumerate(distinct) if isinstance(v, str)}
    words = dict.fromkeys(["TRUE", "True", "true", *options.get("true_values", ())], 1.0)
    words |= dict.fromkeys(["FALSE", "False", "false", *options.get("false_values", ())], 0.0)
    words |= {str(code).translate(SIGNS): np.nan for code in missing}
    marks = {options["decimal"]} if "decimal" in options else shown_marks(texts.values())
    decimal = min(marks) if len(marks) == 1 else usual_mark(options)
    found = [cell if isinstance(cell, int | float) else None for cell in distinct]
    for i, text in texts.items():
        found[i] = words[text] if text in words else number(text, decimal, options.get("thousands"))
    values = np.array([*found, np.nan], float)
    values[np.isin(values, pd.to_numeric(missing, "coerce"))] = np.nan

    either = {i: text for i, text in texts.items() if EITHER.fullmatch(text) and text not in words}
    plain, settled = abs(np.delete(values, list(either))), len(marks) == 1
    for mark, text in {text[-4]: text for text in reversed(either.values())}.items():
        if mark == decimal:  # beside 950, even the usual decimal mark may separate thousands
            sure = settled or options.get("sep") == "," or not (marks or (plain > 0).any())
        else:  # beside 0,5 and 2,25, a point is more likely a slip than a thousand
            sure = mark == options.get("thousands") or (settled and (plain >= 100).any())
        if not sure:
            raise ValueError(
                f"Column {cells.name!r} holds {text!r}, which may be {number(text, mark):g} or "
                f"{number(text, OTHER[mark]):g}. Pass decimal={mark!r} for the first reading, or "
                f"thousands={mark!r} for the second."
            )
    unread = np.array([*(value is None for value in found), False])
    return values[codes], unread[codes]
