"""Where a table stands in a file: the sheet, the line and the separator that yield its header."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, cast

import pandas as pd
from pandas.io.common import get_handle  # type: ignore[import-not-found]

from .._checks.frames import listed
from .workbook import open_workbook, sheet_rows

IsHeader = Callable[[list[str]], float]  # the share of the wanted names that a row holds
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet", ".sav", ".dta", ".rds"}
UNUSUAL = {"usecols", "engine", "skipfooter", "comment", "quoting", "escapechar", "dialect"}
TOO_LONG = "Name every column, and put quotes around a cell that holds the separator"


class Sheet:
    """A table in a file: its `header`, the row `top` that holds it, and pandas' `options`."""

    def __init__(
        self, path: Path, is_header: IsHeader, wanted: str, options: dict[str, Any] | None = None
    ) -> None:
        self.path, self.takes_options, self.options = path, options is not None, options or {}
        if (suffix := path.suffix.lower()) in OTHER_FORMATS:
            raise self.refusal(f"is a {suffix} file. Save it as .xlsx or as 'CSV UTF-8'")
        self.book = open_workbook(path) if suffix in (".xlsx", ".xlsm") else None
        if not self.book:  # blank lines can set off a summary, but these options do not count them
            sep = self.options.get("sep", ",") or ""
            skip = len(sep) != 1 or bool({"header", "nrows", "skipfooter"} & self.options.keys())
            usual = {"index_col": False, "skipinitialspace": sep != " ", "skip_blank_lines": skip}
            self.options = usual | self.options
        self.top, self.header, best, layout = -1, [""], (0.0, -1), dict[str, Any]()
        for tried, top, row in self.candidates():
            if best == (1, 2) or (best[0] == 1 and self.book and tried["header"] == 0):
                break
            # A name that stands alone may be a title, with the header a few rows further down.
            merit = is_header(row), min(2, sum(name[:1].isalpha() for name in row))
            if merit > best:
                self.top, self.header, best, layout = top, row, merit, tried
        # With these options, pandas may find a header where there was no candidate.
        if best[0] < 1 and (layout or not {"header", "names", "sep"} & self.options.keys()):
            if not any(self.header):
                raise self.refusal("is empty")
            held = listed((name[:60] for name in self.header if name), 40)
            cause = f"needs a header with {wanted}, but holds {held}. Check its spelling and quotes"
            option = "sheet_name=" if self.book else "sep= or its encoding, as encoding='utf-16'"
            raise self.refusal(cause, f"pass its {option}")
        self.options |= layout

    def candidates(self) -> Iterator[tuple[dict[str, Any], int, list[str]]]:
        """The top rows that the user's options allow as the header, with the layout of each."""
        given, key, choices = self.options, "sep", list(",;\t|")
        if self.book:
            sheets = sorted(self.book, key=lambda sheet: sheet.sheet_state != "visible")
            key, choices = "sheet_name", [sheet.title for sheet in sheets]
        for choice in [given[key]] if key in given else choices:
            with self.explained(), suppress(csv.Error, TypeError):  # a wrong separator, or a regex
                for place, (top, row) in enumerate(islice(self.rows(choice), 100)):
                    if given.get("header", place) == place and "names" not in given:
                        yield {key: choice, "header": place}, top, row

    def sample(self) -> list[list[str]]:
        """The first rows under the header, if pandas' fast parser will find the same cells."""
        unusual = UNUSUAL & self.options.keys()
        if self.book or unusual or self.top < 0 or self.options["index_col"] is not False:
            return []
        start = self.options["header"] + 1
        return [row for _, row in islice(self.rows(self.options["sep"]), start, start + 30)]

    def rows(self, choice: Any, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """The rows that pandas will see in this sheet or with this separator, numbered from 0."""
        given = self.options
        if self.book:
            rows = sheet_rows(self.book, choice)
        else:
            style = {key: given[key] for key in ("quotechar", "skipinitialspace") if key in given}
            rows = csv.reader(self.lines(), delimiter=choice, strict=strict, **style)
        for number, row in enumerate(rows):
            blank = given.get("skip_blank_lines") and len(row) < 2 and not "".join(row).strip()
            comment = "".join(row).startswith(given.get("comment") or ())
            if not (blank or comment or self.skipped(number)):
                yield number, row

    def lines(self) -> Iterator[str]:
        encoding, errors = self.options.get("encoding"), self.options.get("encoding_errors")
        with get_handle(self.path, "r", encoding=encoding, errors=errors, compression="infer") as f:
            yield f.handle.readline().removeprefix("\ufeff")
            yield from f.handle

    def read(self, **options: Any) -> pd.DataFrame:
        read: Any = pd.read_excel if self.book else pd.read_csv
        source = pd.ExcelFile(self.book, "openpyxl") if self.book else self.path
        options = {"keep_default_na": False} | self.options | options
        with self.explained(), warnings.catch_warnings(action="ignore"):
            warnings.filterwarnings("error", "Length of header")  # pandas would cut the rows
            return cast(pd.DataFrame, read(source, **options))

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a parser's complaint into its cause and remedy."""
        try:
            yield
        except UnicodeError:
            raise self.refusal(
                f"is not {self.options.get('encoding') or 'UTF-8'} text. Save it as 'CSV UTF-8'",
                "pass its encoding: encoding='utf-16' for Excel's Unicode text, or "
                "encoding='cp1252' for its plain CSV in western Europe",
            ) from None
        except pd.errors.EmptyDataError:
            raise self.refusal("is empty") from None
        except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
            line = "".join(re.findall(r" in line \d+", str(error)))
            by_r = "pass index_col=0 if each row starts with its name, as R's write.table has it"
            cause = f"has more fields than its header, or an open quote{line}. {TOO_LONG}"
            raise self.refusal(cause, by_r if isinstance(error, Warning) else "") from None

    def refusal(self, cause: str, option: str = "") -> ValueError:
        remedy = f", or {option}" if option and self.takes_options else ""
        return ValueError(f"{self.path.name} {cause}{remedy}.")

    def skipped(self, row: int) -> bool:
        skip: Any = self.options.get("skiprows")
        if pd.api.types.is_list_like(skip):
            return row in skip
        return bool(skip(row) if callable(skip) else row < (skip or 0))

    def locate(self, places: list[int]) -> tuple[int, str]:
        """The spreadsheet's number for the first of these rows, and the option that skips them."""
        given = self.options
        choice = given.get("sheet_name", 0) if self.book else (given.get("sep") or ",")[0]
        header = given.get("header", None if "names" in given else 0)
        start = header + 1 if isinstance(header, int) else 0
        numbers = [number for number, _ in self.rows(choice)][start:]
        rows = [numbers[place] for place in places]
        already = filter(self.skipped, range(numbers[-1] + 1000))
        return rows[0] + 1, f"skiprows={sorted([*rows, *already])}"


def read_cells(path: Path, is_header: IsHeader, wanted: str) -> pd.DataFrame:
    """Every cell under the first row that `is_header`, as the text that was saved.

    The columns have the header's spelling, the index is the spreadsheet's row number, and
    ``attrs["sep"]`` is the separator. Blank rows are left out.
    """
    sheet = Sheet(path, is_header, wanted)
    sep, width, cells = sheet.options.get("sep", ","), len(sheet.header), {}
    with sheet.explained():  # a strict reader notices a quote that swallows the rows below it
        rows = list(sheet.rows(sheet.options.get("sheet_name", sep), strict=True))
    for number, (_, row) in enumerate(rows[sheet.top + 1 :], sheet.top + 2):
        if "".join(row[width:]).strip():
            raise sheet.refusal(f"has more cells in row {number} than in its header. {TOO_LONG}")
        if "".join(row).strip():
            cells[number] = row[:width] + [""] * (width - len(row))
    table = pd.DataFrame(list(cells.values()), list(cells), sheet.header, object)
    table.attrs["sep"] = sep
    return table
