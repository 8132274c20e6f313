"""One number as spreadsheets spell it: with a point or a comma, in per cent or in a currency."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from .workbook import as_text

OTHER = {".": ",", ",": "."}
SIGNS = str.maketrans("−–－．，％\u00a0\u202f\u2009’", "---.,%   '")
EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1.200 is about one, or twelve hundred
UNIT = re.compile(
    r"%|[A-Z]{0,2}[$£¥￥\u20a0-\u20bf]|(?<![^\W\d])"
    r"(USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|kr\.?|Rs\.?|zł|Kč|Ft|円|元)(?![^\W\d])"
)
TIME = re.compile(r"\d+(:[0-5]\d){1,2}([.,]\d+)?")


@cache
def spelling(decimal: str, thousands: str | None) -> tuple[re.Pattern[str], dict[int, Any]]:
    """The pattern of a number with these marks, and the translation that makes it Python's."""
    gaps = thousands or OTHER.get(decimal, "") + " '"
    point, gap = re.escape(decimal), re.escape(gaps)
    # One number has one kind of gap, so the point in 2'514.894 is no gap.
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{gap}])\d{{3}}((?P=gap)\d{{3}})*"
    whole = rf"\d+|{grouped}|(?={point}\d)"  # the last is for .5
    pattern = re.compile(rf"(?i)[-+]?(({whole})({point}\d*)?(e[-+]?\d+)?|inf(inity)?)")
    return pattern, str.maketrans(decimal, ".", gaps)


def number(text: str, decimal: str, thousands: str | None = None) -> float | None:
    """The value of the text with this decimal mark, if it has one."""
    pattern, plain = spelling(decimal, thousands)
    return float(text.translate(plain)) if pattern.fullmatch(text) else None


def split_unit(text: str) -> tuple[str, str]:
    """The text without its per cent sign or currency, and that unit."""
    text = text.translate(SIGNS).strip()
    if not (unit := UNIT.search(text)):
        return text, ""
    before, after = text[: unit.start()].strip(), text[unit.end() :].strip()
    if before.strip("-+(") and after.strip(")"):  # as in 5€50
        return text, ""
    # Accountants write ($5) for a loss, and a dash for zero.
    digits = before + after
    if unit[0] != "%":
        digits = "0" if digits == "-" else re.sub(r"^\((.*)\)$", r"-\1", digits)
    return digits, unit[0]


def is_number(cell: Any) -> bool:
    digits, _ = split_unit(as_text(cell))
    return any(number(digits, mark) is not None for mark in OTHER)


def shown_marks(cells: Iterable[Any]) -> set[str]:
    """Each decimal mark that some cell can only be read with."""
    texts = [cell.translate(SIGNS) for cell in set(cells) if isinstance(cell, str)]
    return {mark for mark in OTHER if any(shows(mark, text) for text in texts)}


def shows(mark: str, text: str) -> bool:
    """Whether only this decimal mark makes the text a number, as a comma does 0,5 and 1.200.000."""
    if mark not in text and text.count(OTHER[mark]) < 2:
        return False
    digits, _ = split_unit(text)
    return number(digits, mark) is not None and number(digits, OTHER[mark]) is None


def usual_mark(options: dict[str, Any]) -> str:
    return str(options.get("decimal", "," if options.get("sep") == ";" else "."))


def seconds(cell: Any) -> Any:
    """A time written as m:ss or h:mm:ss, in seconds. Any other cell is returned as it is.

    It is meant for ``read_table(..., converters={"time": seconds})``.

    Examples
    --------
    >>> seconds("26:52"), seconds("1:02:10.5")
    (1612.0, 3730.5)
    """
    if not TIME.fullmatch(text := as_text(cell).strip()):
        return cell
    total = 0.0
    for part in text.replace(",", ".").split(":"):
        total = 60 * total + float(part)
    return total
