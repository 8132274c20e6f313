"""A CSV file or a workbook as rows of text, and as pandas reads it."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import pandas as pd

from .errors import ReadError
from .workbook import open_workbook, sheet_rows

SEPARATORS = ",;\t|"
TOO_LONG = "Give every column a heading, and put quotes around a cell that holds the separator"
SAVE = "Save it as .xlsx or as 'CSV UTF-8'."
EXPORT = (
    "First recode its codes for missing values, such as 99, as {}, or they will pass for "
    "measurements. Then export it as .xlsx or as CSV."
)
SPSS = (
    "is an SPSS file. " + EXPORT.format("system-missing"),
    "pd.read_spss(path, convert_categoricals=False) reads it with those codes as missing, once "
    "the package pyreadstat is installed. Groups come as numbers, so mark any that you adjust for "
    "with .astype('category')",
)
# What to do with each other format: in its own program, and in Python.
OTHER_FORMATS = {
    **{
        suffix: (f"is a {suffix} file. {SAVE}", "")
        for suffix in (".xls", ".xlsb", ".ods", ".fods", ".numbers", ".gsheet")
    },
    **{
        suffix: (f"is a file of {program}. " + EXPORT.format("empty cells"), python)
        for suffix, program, python in [
            (".dta", "Stata", "pd.read_stata(path) reads it"),
            (".sas7bdat", "SAS", "pd.read_sas(path) reads it"),
            (".omv", "jamovi", ""),
            (".jasp", "JASP", ""),
            (".rds", "R", ""),
            (".rda", "R", ""),
            (".rdata", "R", ""),
        ]
    },
    ".sav": SPSS,
    ".zsav": SPSS,
}


class Source:
    """A file, and the `options` with which pandas is to read it. None means no user gives any."""

    def __init__(self, path: Path, options: dict[str, Any] | None) -> None:
        self.path, self.takes_options, self.options = path, options is not None, options or {}
        suffix = path.suffix.lower()
        if suffix in OTHER_FORMATS:
            raise self.refusal(*OTHER_FORMATS[suffix])
        self.book = open_workbook(path) if suffix in (".xlsx", ".xlsm") else None
        if not self.book:  # blank lines can set off a summary, but these options do not count them
            sep = self.options.get("sep", ",") or ""
            skip = len(sep) != 1 or bool({"header", "nrows", "skipfooter"} & self.options.keys())
            usual = {"index_col": False, "skipinitialspace": sep != " ", "skip_blank_lines": skip}
            self.options = usual | self.options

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
        """The lines of text. Pandas unpacks and decodes them, as a table of one column."""
        keys = {"encoding", "encoding_errors", "compression"} & self.options.keys()
        with pd.read_csv(
            self.path,
            sep="\x1f",  # a control character, so that no line is split
            names=["line"],
            dtype=object,
            quoting=csv.QUOTE_NONE,
            na_filter=False,
            skip_blank_lines=False,
            chunksize=1000,
            **{key: self.options[key] for key in keys},
        ) as chunks:
            for chunk in chunks:
                yield from (f"{line}\n" for line in chunk.to_numpy().flat)

    def skipped(self, row: int) -> bool:
        skip: Any = self.options.get("skiprows")
        if pd.api.types.is_list_like(skip):
            return row in skip
        return bool(skip(row) if callable(skip) else row < (skip or 0))

    def read(self, **options: Any) -> pd.DataFrame:
        read: Any = pd.read_excel if self.book else pd.read_csv
        source = pd.ExcelFile(self.book, engine="openpyxl") if self.book else self.path
        options = {"keep_default_na": False} | self.options | options
        with self.explained(), warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # we check every cell
            warnings.simplefilter("ignore", pd.errors.ParserWarning)
            warnings.filterwarnings("error", "Length of header")  # pandas would cut the rows
            return cast(pd.DataFrame, read(source, **options))

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a parser's complaint into its cause and remedy."""
        try:
            yield
        except UnicodeError:
            raise self.refusal(
                f"is not {self.options.get('encoding') or 'UTF-8'} text. {SAVE}",
                "pass its encoding: encoding='utf-16' for Excel's Unicode text, or "
                "encoding='cp1252' for its plain CSV in western Europe",
            ) from None
        except pd.errors.EmptyDataError:
            raise self.refusal("is empty.") from None
        except (csv.Error, pd.errors.ParserError, pd.errors.ParserWarning) as error:
            line = "".join(re.findall(r" in line \d+", str(error)))
            by_r = "pass index_col=0 if each row starts with its name, as R's write.table has it"
            cause = f"has more fields than its header, or an open quote{line}. {TOO_LONG}."
            raise self.refusal(cause, by_r if isinstance(error, Warning) else "") from None

    def refusal(self, plain: str, python: str = "") -> ReadError:
        return ReadError(f"{self.path.name} {plain}", python if self.takes_options else "")
