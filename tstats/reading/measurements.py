"""A column of measurements: every cell has one reading, and all have one unit."""

from typing import Any

import numpy as np
import pandas as pd

from .._checks.arrays import Array
from .advice import not_numbers
from .columns import Column
from .errors import ReadError
from .numbers import EITHER, OTHER, number, shown_marks, split_unit, usual_mark
from .sheet import Sheet
from .workbook import as_text


def measurements(column: Column, sheet: Sheet) -> Array:
    """A column's numbers, with NaN for those that are missing."""
    cells, options = column.cells, sheet.options
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan)

    # Each distinct cell is read once. A workbook's cells may be numbers already.
    codes, distinct = pd.factorize(np.asarray(cells, object))
    found = [cell if isinstance(cell, int | float) else None for cell in distinct]
    missing, answers = {"", *map(str, column.missing)}, yes_and_no(options)
    texts, units = {}, [""] * len(distinct)
    for i, cell in enumerate(distinct):
        if not isinstance(cell, str):
            continue
        if (word := cell.strip()) in missing:
            found[i] = np.nan
        elif word.casefold() in answers:
            found[i] = answers[word.casefold()]
        else:
            texts[i], units[i] = split_unit(cell)
    marks = {options["decimal"]} if "decimal" in options else shown_marks(texts.values())
    decimal = min(marks) if len(marks) == 1 else usual_mark(options)
    for i, text in texts.items():
        found[i] = number(text, decimal, options.get("thousands"))
    values = np.array(found, float)
    values[np.isin(values, pd.to_numeric(column.missing, errors="coerce"))] = np.nan

    if unread := [i for i, value in enumerate(found) if value is None]:
        rows = np.flatnonzero(np.isin(codes, unread)).tolist()
        raise not_numbers(cells, rows, sheet, alone=bool(np.isnan(values).all()))
    # Zero is the same in every unit.
    examples = {units[i]: int(i) for i in np.flatnonzero(abs(values) > 0)[::-1]}
    if len(examples) > 1:
        raise mixed_units(cells, codes, examples, sheet)
    unit = next(iter(examples), "")
    if unsure := doubtful(texts, values, decimal, marks, unit not in ("", "%"), options):
        row = int(np.argmax(codes == next(i for i in texts if texts[i] == unsure)))
        raise two_readings(cells, row, unsure, list(texts.values()), sheet)
    return np.append(values / 100 if unit == "%" else values, np.nan)[codes]


def yes_and_no(options: dict[str, Any]) -> dict[str, float]:
    """The words that stand for 1 and for 0, in lower case."""
    yes, no = ([word, *options.get(f"{word}_values", ())] for word in ("true", "false"))
    return {word.casefold(): value for value, words in [(1.0, yes), (0.0, no)] for word in words}


def doubtful(
    texts: dict[int, str],
    values: Array,
    decimal: str,
    marks: set[str],
    money: bool,
    options: dict[str, Any],
) -> str | None:
    """A number such as 1.200 whose mark the other cells do not explain, if there is one."""
    either = {i: text for i, text in texts.items() if EITHER.fullmatch(text)}
    others, shown = abs(np.delete(values, list(either))), len(marks) == 1
    for mark, text in {text[-4]: text for text in reversed(either.values())}.items():
        if mark == decimal:
            # Beside 950, even the usual decimal mark may separate thousands.
            all_alike = not (marks or money or (others > 0).any())
            sure = shown or options.get("sep") == "," or all_alike
        else:
            # Among numbers with decimals it may be a slip, unless one is written as 1.234,5.
            proven = any(mark in other for i, other in texts.items() if i not in either)
            whole = not (others % 1 > 0).any() and (money or (shown and (others >= 100).any()))
            sure = mark == options.get("thousands") or proven or whole
        if not sure:
            return text
    return None


def two_readings(
    cells: "pd.Series[Any]", row: int, text: str, texts: list[str], sheet: Sheet
) -> ReadError:
    mark, [first] = text[-4], sheet.locate([row])[0]
    small, large = number(text, mark), number(text, OTHER[mark])
    python = f"pass thousands={mark!r} for the second reading"
    if OTHER[mark] not in shown_marks(texts):
        python += f", or decimal={mark!r} for the first"
    return ReadError(
        f"Column {cells.name!r} holds {text!r} in row {first}, which may be {small:g} or "
        f"{large:g}. Write the column with one kind of decimal mark and no mark for thousands. "
        "If it is so already, show four decimals, or save the file as .xlsx.",
        python,
    )


def mixed_units(
    cells: "pd.Series[Any]", codes: Any, examples: dict[str, int], sheet: Sheet
) -> ReadError:
    """The error for a column with several units, given the code of one cell in each."""
    places = sorted(int(np.argmax(codes == code)) for code in examples.values())
    shown = [
        f"{as_text(cells.iloc[place]).strip()!r} in row {row}"
        for place, row in zip(places, sheet.locate(places)[0], strict=True)
    ]
    if "%" in examples:
        cause = "has only some cells in per cent"
        remedy = (
            "Type the others again as percentages, with the % sign. Changing the format is not "
            "enough, since a spreadsheet keeps 61% as 0.61"
        )
    else:
        cause = "is not all in one currency"
        remedy = "Convert any amounts in another currency, and give all the same sign or none"
    return ReadError(f"Column {cells.name!r} {cause}: {' but '.join(shown[:2])}. {remedy}.")
