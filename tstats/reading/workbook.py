"""An Excel workbook, with what pandas would take for empty cells put back."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

MERGED = " (merged)"  # ends a number that a merge repeats: a label, but no second measurement


def open_workbook(path: Path) -> Any:
    """Error codes and formulas without a result become text, and a merged cell fills its rows."""
    from openpyxl import load_workbook

    try:
        book, results = load_workbook(path), None
    except (BadZipFile, KeyError, SyntaxError):
        cause = "is damaged, has a password or is no workbook. Save it again as .xlsx or as CSV."
        raise ValueError(f"{path.name} {cause}") from None
    for sheet in book:
        for cell in (cell for row in sheet for cell in row if cell.data_type in "ef"):
            if cell.data_type == "f":
                results = results or load_workbook(path, data_only=True)
                result = results[sheet.title][cell.coordinate]
                unsaved = result.value is None and result.data_type == "n"
                cell.value = "a formula with no saved result" if unsaved else result.value
            if cell.data_type == "e":
                cell.data_type = "s"
        for block in list(sheet.merged_cells.ranges):
            sheet.unmerge_cells(block.coord)
            value = block.start_cell.value
            if isinstance(value, int | float):
                for row, column in list(block.cells)[1:]:
                    sheet.cell(row, column, f"{value}{MERGED}")
            else:
                for row, column in block.left:
                    sheet.cell(row, column, value)
    return book


def sheet_rows(book: Any, name: str | int) -> Iterator[list[str]]:
    for place, sheet in enumerate(book):
        if name in (place, sheet.title):
            return ([as_text(cell) for cell in row] for row in sheet.values)
    raise ValueError(f"The workbook has no sheet {name!r}. Its sheets are {book.sheetnames}.")


def as_text(cell: Any) -> str:
    """A cell as a CSV file would spell it."""
    if isinstance(cell, str):
        return cell.removesuffix(MERGED)
    return "" if cell is None else str(cell).removesuffix(" 00:00:00").removesuffix(".0")
