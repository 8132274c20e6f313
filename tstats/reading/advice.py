"""What to do about cells that are not numbers. No remedy may drop a value that was measured."""

import re
from typing import Any

import pandas as pd

from .._checks.frames import listed
from .columns import folded
from .errors import ReadError
from .numbers import TIME, is_number
from .odd_rows import SUMMARY_WORDS
from .sheet import Sheet
from .workbook import MERGED, NO_RESULT, as_text

OFF_SCALE = re.compile(
    r"(?i)^[<>≤≥]|\d ?\+$|\b(over|under|above|below|or (more|less)|too \w+|not detected|high|low|"
    r"ove?rflo?w|saturated|undetect\w+|trace|time ?out|out of range|oor|bdl|blq|[lu]?lo[dq]|tntc)\b"
)
DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|^\d+[-. ]+[A-Z][a-z]{2}$")
RANK_THEM = (
    "dropping it would bias the result. Give all readings beyond the limit one and the same "
    "number, further out than any other, and compare the groups by ranks, not by means"
)


def not_numbers(cells: "pd.Series[Any]", rows: list[int], sheet: Sheet, alone: bool) -> ReadError:
    """The error for these rows of a column. They are `alone` if it holds no number at all."""
    distinct = cells.iloc[rows].unique().tolist()
    words = [cell.strip() if isinstance(cell, str) else as_text(cell) for cell in distinct]
    numbers, skipping = sheet.locate(rows)
    at_top = rows == [0, 1, 2][: len(rows)] and not alone
    if {*map(folded, words)} == {folded(cells.name)}:
        plain = (
            "The header is repeated there. If one table goes on below it, delete that row. If "
            "another table starts, move it to a file of its own"
        )
        python = f"{skipping} joins the parts"
    else:
        plain, python = remedy(words, cells.name, alone)
        if at_top and not any(map(OFF_SCALE.search, words)):
            plain += ". If these are extra header rows, delete them"
            python += f"{', or ' if python else ''}pass {skipping} for extra header rows"
    return ReadError(
        f"Column {cells.name!r} holds {listed((word[:60] for word in words), 3)} where numbers "
        f"are needed, first in row {numbers[0]}. {plain}.",
        python,
    )


def remedy(words: list[str], name: Any, alone: bool) -> tuple[str, str]:
    """What to do in the spreadsheet, and in Python, for the first kind that is among the words."""
    as_missing = f"pass na_values={words[:10]} if that means not measured"
    if NO_RESULT in words:
        return "Open the workbook in a spreadsheet program, and save it again", ""
    if any(word.endswith(MERGED) for word in words):
        return "One measurement cannot count twice. Unmerge the cells, and keep it in one", ""
    if all(word.startswith("#") for word in words):
        plain = "Correct the formula or, if nothing was measured there, empty the cell"
        return plain, as_missing
    if times := [word for word in words if TIME.fullmatch(word)]:
        return remedy_for_times(times, name)
    if any(map(DATE.search, words)):
        return (
            "If a spreadsheet has turned a number such as 1.5 into a date, format the cell as a "
            "number and type it again. If dates are meant, subtract a starting date to get days"
        ), ""
    if any(map(is_number, words)):
        return "Write the whole column with one kind of decimal mark", ""
    if alone and not all(re.fullmatch(r"[-\d.,]+ ?[^\d]{1,6}", word) for word in words):
        return (
            "If they are ratings, replace each by its place on the scale, from 1 for the lowest, "
            "and compare the groups by ranks. Write yes and no as 1 and 0. If they name groups, "
            "use the column as labels"
        ), (
            f"pass dtype={{{name!r}: pd.CategoricalDtype([...], ordered=True)}} with the ratings "
            "from lowest to highest, and give compare scale='ranks'; or pass true_values=['yes'] "
            "and false_values=['no']"
        )
    if any(map(OFF_SCALE.search, words)):
        return f"A reading too high or too low to measure is not missing, and {RANK_THEM}", ""
    if any(folded(word).strip(":") in SUMMARY_WORDS for word in words):
        return "Delete that label, and the totals or means that go with it", ""
    if re.search(r"\d", "".join(words)):
        return "Convert all values to one unit, and keep units and notes in another column", ""
    return (
        "If that means not measured, empty the cell, and if it means none, write 0. If it means "
        f"too high or too low to measure, {RANK_THEM}"
    ), as_missing


def remedy_for_times(times: list[str], name: Any) -> tuple[str, str]:
    plain = (
        "Write each time as one number of seconds, so that 26 minutes and 52 seconds is 1612. "
        "For a time in B2, the formula =B2*86400, formatted as a number, does that. If the "
        "spreadsheet has taken your minutes for hours, as it does when you type 26:52, use "
        "=B2*1440"
    )
    # Such a spreadsheet saves 26:52 as 26:52:00, which would come out sixty times too long.
    long = [time for time in times if time.count(":") == 2]
    if long and all(time.endswith(":00") for time in long):
        return plain, ""
    return plain, f"pass converters={{{name!r}: ts.reading.seconds}} for m:ss or h:mm:ss"
