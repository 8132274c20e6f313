"""Tables that pass through a spreadsheet. Every cell is text."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ...reading import read_cells

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Row(dict[str, str]):
    """Cells under their `heading`s, and `where` they were read. A cell that it lacks is empty."""

    where = ""

    def __missing__(self, column: str) -> str:
        return ""

    def refusal(self, cause: str) -> ValueError:
        return ValueError(f"{self.where}: {cause}")


class Sheet(NamedTuple):
    titles: dict[str, str]  # each column's `heading`, and how the file spells it
    rows: list[Row]
    separator: str = ","


def heading(text: str) -> str:
    """A column's name without regard to case, spaces or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def read_sheet(path: Path, is_header: Callable[[set[str]], bool], wanted: str) -> Sheet:
    """The table under the row that `is_header`. A repeat of that row is passed over."""
    table = read_cells(path, lambda names: is_header(set(map(heading, names))), wanted)
    sheet = Sheet({}, [], table.attrs["sep"])
    for place, title in enumerate(table.columns):
        name = heading(title)
        sheet.titles[f"{name} #{place}" if name in sheet.titles else name] = title.strip()
    for line, *cells in table.itertuples(name=None):
        if [cell.lstrip("\ufeff") for cell in cells] != list(table.columns):
            sheet.rows.append(Row(zip(sheet.titles, cells, strict=True)))
            sheet.rows[-1].where = f"{path}, row {line}"
    return sheet


def saved_beside(path: Path) -> list[Path]:
    """Other tables in its folder whose names start as this one's does."""
    name = re.compile(rf"{path.stem}.*\.(csv|xlsx?|ods|numbers)", re.IGNORECASE)
    return sorted(p for p in path.parent.glob("*") if name.fullmatch(p.name) and p != path)


def as_number(text: str) -> float | None:
    """A mark as people type it, with a decimal point or comma."""
    text = text.strip().removeprefix("'").replace(",", ".").replace("−", "-")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else None


def as_csv(rows: Iterable[Iterable[str]], separator: str = ",", excel: bool = True) -> bytes:
    """A CSV file. Without a byte-order mark Excel garbles accents."""
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig" if excel else "utf-8")


def printable(text: str) -> str:
    """The text without control characters or broken Unicode. Line breaks stay."""
    return UNPRINTABLE.sub("", text.replace("\t", "    "))


def as_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, even if it splits rows at semicolons."""
    return re.sub(r'(^\s*|[;\n]"*)(?=[=+\-@])', r"\1'", printable(text))
