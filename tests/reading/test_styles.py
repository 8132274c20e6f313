"""A random table saved in a random style comes back, or is refused. It is never another table."""

import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

LABELS = [
    ["a", "b", "low, then high", "né;e", "None"],
    ["3.1", "3.10", "3.2"],
    ["042", "42", "7"],
    ["5", "10", "200"],
    ["90071992547409920", "90071992547409921"],
]
# The separator, the decimal mark and the thousands mark. No separator stands for a workbook.
LOCALES = [
    (",", ".", ""),
    (",", ".", ","),
    (",", ",", ""),
    (";", ",", ""),
    (";", ",", "."),
    (";", ",", "\u00a0"),
    (";", ".", ""),
    (";", ".", "'"),
    ("\t", ".", ""),
    ("\t", ",", ""),
    ("\t", ".", ","),
    ("", ".", ""),
]


@st.composite
def tables(draw):
    labels, digits = draw(st.sampled_from(LABELS)), draw(st.integers(0, 4))
    whole = st.integers(-(10 ** draw(st.integers(1, 7))), 10 ** draw(st.integers(1, 7)))
    row = st.tuples(st.sampled_from(labels), whole.map(lambda n: n / 10**digits))
    return draw(st.lists(row, min_size=3, max_size=8)), digits


def saved(cells, sep, quoting, ending):
    if not sep:
        book = openpyxl.Workbook()
        for row in cells:
            book.active.append(row)
        return book
    text = io.StringIO()
    csv.writer(text, delimiter=sep, quoting=quoting, lineterminator=ending).writerows(cells)
    return text.getvalue().encode("utf-8-sig")


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    table=tables(),
    locale=st.sampled_from(LOCALES),
    above=st.sampled_from([[], [["Trial, spring; y"], []], [["y"]], [[""] * 2]]),
    header=st.sampled_from([["g", "y"], ["G ", " Y"], ["g", "y", ""]]),
    missing=st.sampled_from([None, "", "NA", " n/a "]),
    total=st.sampled_from([None, None, None, "Total"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_never_another_table(read, table, locale, above, header, missing, total, quoting, ending):
    (rows, digits), (sep, decimal, thousands) = table, locale

    def spelt(value):
        marks = str.maketrans({",": thousands, ".": decimal})
        return f"{value:,.{digits}f}".translate(marks) if sep else value

    cells = [[label, spelt(value)] for label, value in rows]
    if missing is not None:
        cells, rows = [*cells, [rows[0][0], missing]], [*rows, (rows[0][0], float("nan"))]
    if total:
        cells += [[], [total, spelt(round(pd.Series([y for _, y in rows]).sum(), digits))]]
    try:
        found = read(saved([*above, header, *cells], sep, quoting, ending))
    except ValueError as error:
        assert "summary" in str(error) or ("reading" in str(error) and (digits == 3 or thousands))
    else:
        labels = [label for label, _ in rows]
        assert found.g.astype(str).tolist() == labels
        pd.testing.assert_series_equal(found.y, pd.Series([y for _, y in rows], name="y"))


@pytest.mark.parametrize("text", ["g;y\na;2'514.894\n", "g\ty\na\t2 514,894\n"])
def test_three_decimals_after_another_thousands_mark(read, text):
    assert read(text.encode()).y.tolist() == [2514.894]
