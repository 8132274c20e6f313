"""Layouts that have two readings, as CSV files and as workbooks. Each remedy is followed."""

import csv
import pickle
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import tstats as ts
from tstats.reading import ReadError, preview

REPLICATES = (
    ",Control,,,Drug,,\nExp 1,4.1,5.2,5.6,6.9,5.4,5.1\n"
    "Exp 2,3.8,5.0,5.9,7.2,5.8,5.0\nExp 3,4.4,5.5,5.3,6.6,5.2,5.5\n"
)
WIDE = {"numbers": ["Control", "Drug"], "labels": []}
VISITS = [
    (i, "ab"[i % 2], y)
    for i in range(1, 13)
    for y in (140 + i * 7 % 11, 138 - 10 * (i % 2) + i * 5 % 7)
]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for row in csv.reader(text.splitlines()):
            sheet.append([float(c) if c.replace(".", "").isdigit() else c or None for c in row])
    return book


@pytest.fixture(params=["csv", "xlsx"])
def either(request, read):
    """Read the same cells from each kind of file."""
    saved = (lambda text: workbook(data=text)) if request.param == "xlsx" else str
    return lambda text, **options: read(saved(text), **options)


@pytest.mark.parametrize(
    "header",
    [
        ",Control,,,Drug,,",
        ",,Control,,,Drug,",
        ",Control,,,Drug,,\n,1,2,3,1,2,3",
        ",Control,Control,Control,Drug,Drug,Drug",
        ",Control, , ,Drug, , ",
    ],
)
def test_a_heading_over_replicates(either, header):
    with pytest.raises(ReadError, match="replicates, put each row's average"):
        either(header + "\n" + REPLICATES.partition("\n")[2], **WIDE)


@pytest.mark.parametrize("headings", [("Control", "Drug"), (0, 10)])
def test_a_merged_heading(read, headings):
    book = workbook(data=REPLICATES)
    book.active["B1"], book.active["E1"] = headings
    book.active.merge_cells("B1:D1"), book.active.merge_cells("E1:G1")
    with pytest.raises(ReadError, match="replicates"):
        read(book, numbers=list(map(str, headings)), labels=[])


def test_the_averages_of_the_replicates(either):
    header, *rows = REPLICATES.splitlines()
    cells = np.array([row.split(",")[1:] for row in rows], float)
    rows = [f"{row},{c[:3].mean()},{c[3:].mean()}" for row, c in zip(rows, cells, strict=True)]
    table = either("\n".join([f"{header},C,D", *rows]), numbers=["C", "D"], labels=[])
    assert ts.paired(table.D, table.C).estimate == pytest.approx(7.9 / 9)


@pytest.mark.parametrize(
    "content",
    [
        ",y,\n1,4,\n2,5,redone\n3,6,late\n4,7,\n",
        "y,\n4,5.5\n5,\n6,\n7,\n",
        "y,,\n4,,1\n5,,2\n6,,3\n7,,4\n",
    ],
)
def test_row_names_and_margins_are_no_replicates(either, content):
    assert either(content, labels=[]).y.tolist() == [4, 5, 6, 7]


@pytest.mark.parametrize("rows", [VISITS, VISITS[:5] + VISITS[6::2]], ids=["even", "uneven"])
@pytest.mark.parametrize("blanks", [["g"], ["id", "g"]])
def test_labels_on_a_patients_first_row(either, rows, blanks):
    full = pd.DataFrame(rows, columns=["id", "g", "y"])
    typed = full.astype(object)
    typed.loc[full.id.duplicated(), blanks] = None
    text, labels = typed.to_csv(index=False), ["id", "g"]
    with pytest.raises(ReadError, match=rf"row 3.*fill in.*fill_down=\['{blanks[0]}'\]"):
        either(text, labels=labels)
    table = either(text, labels=labels, fill_down=blanks)
    assert table.to_dict("list") == full.to_dict("list")
    means = full.groupby(["g", "id"]).y.mean().groupby("g").mean()
    assert ts.compare(table, "y", by="g", unit="id").estimate == pytest.approx(means.b - means.a)


@pytest.mark.parametrize(
    "content",
    [
        "g,y\na,1\n,2\n,4\nb,5\n,7\n,8\n",
        "g,y\na,\n,1\n,2\n,4\n\nb,\n,5\n,7\n,8\n",
        "id,g,y\n1,a,1\n2,,2\n3,,4\n4,b,5\n5,,7\n6,,8\n",
    ],
)
def test_a_group_named_once(either, content):
    with pytest.raises(ReadError, match="fill_down"):
        either(content)
    table = either(content, fill_down=["g"])
    assert ts.compare(table, "y", by="g").estimate == pytest.approx(13 / 3)


def test_labels_in_the_middle_of_their_blocks_are_not_to_be_filled_down(either):
    with pytest.raises(ReadError, match="^(?!.*fill_down).*fill in"):
        either("g,y\n,1\na,2\n,4\n,5\nb,7\n,8\n")


def test_labels_that_really_are_missing(either):
    text = "g,y\na,1\n,2\nb,4\n,5\na,7\n,9\n"
    gaps = [False, True] * 3
    assert either(text, na_values={"g": [""]}).g.isna().tolist() == gaps
    assert either(text.replace("\n,", "\nNA,")).g.isna().tolist() == gaps
    assert either("g,y\na,1\n,2\na,4\nb,5\nb,7\nb,9\n").y.count() == 6
    unknown = either("g,y\na,1\n,2\nNA,4\n,5\nb,7\n", fill_down="g")
    assert unknown.g.isna().tolist() == [False, False, True, True, False]


def test_only_labels_are_filled_down(read):
    with pytest.raises(ValueError, match="among the labels"):
        read("g,y\na,1\n", fill_down=["y"])


def test_two_sheets_that_both_fit(read):
    book = workbook(pilot="g,y\na,1", notes="g\nthe group", final="Title\nG,Y\na,2")
    with pytest.raises(ReadError, match="'pilot', 'final'.*sheet_name="):
        read(book)
    assert read(book, sheet_name="final").y.tolist() == [2]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("g,y\na,1.5\nb,2\n", ["g", "y"]),
        ("Trial, spring\n\ng;y;dose\na;1,5;2\nb;2,5;3\n", ["g", "y", "dose"]),
        ("Control\tDrug\n1,5\t2,5\n3,5\t\n", ["Control", "Drug"]),
        ("Title,,\n,A ,B\nx,1,2\n", ["A", "B"]),
        ("height, cm;y\n1,5;2\n2,5;3\n", ["height, cm", "y"]),
        ("y\n1,5\n2,5\n", ["y"]),
        ("y\n1\n2\n", ["y"]),
        ("0\t10\n1\t2\n", ["0", "10"]),
        ("\n2024\n1\n2\n", ["2024"]),
        ("Doses,\ng,10\na,2\n", ["g", "10"]),
    ],
)
def test_a_preview_lists_columns_that_can_be_read(save, content, columns):
    [top] = preview(path := save(content))
    assert (top.sheet, top.columns, len(top.rows)) == (None, columns, content.count("\n"))
    assert ts.read_table(path, numbers=columns[-1:]).shape[1] == 1


def test_a_preview_of_a_workbook(save):
    book = workbook(one="Title\ng,y\na,1.5", empty="", two="A,B\n1,2", hidden="g,y")
    book["hidden"].sheet_state = "hidden"
    one, two = preview(save(book))
    assert one == ("one", [["Title", ""], ["g", "y"], ["a", "1.5"]], 1)
    assert (two.sheet, two.columns) == ("two", ["A", "B"])
    with pytest.raises(ReadError, match="empty"):
        preview(save("\n"))


def test_an_error_keeps_python_apart(read):
    with pytest.raises(ReadError) as caught:
        read("g,y\na,1\nb,lost\n")
    error = pickle.loads(pickle.dumps(caught.value))
    assert "na_values" not in error.plain
    assert str(error) == f"{error.plain} In Python, {error.python}."


def test_a_csv_file_loads_no_openpyxl(save):
    path = str(save("y\n1\n"))
    code = f"ts.read_table({path!r}, numbers='y'); ts.reading.preview({path!r})"
    code = f"import sys, tstats as ts; {code}; sys.exit('openpyxl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "content",
    ["g,y,\na,1,2\nb,3,4\n", "g,y,\n" + "a,1,2\n" * 3 + "b,3,\n" * 7],
    ids=["two rows", "a few rows of many"],
)
def test_a_second_replicate_with_no_heading(either, content):
    with pytest.raises(ReadError, match="replicates"):
        either(content)
