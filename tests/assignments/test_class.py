"""A small class, played through a real kernel and marked from the command line."""

import json
import re

import nbformat
import pytest
from classroom import MISTAKEN, RIGHT, fill, hand_in, rows_of, save_rows
from jupyter_client import KernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import v4

from tstats.__main__ import main
from tstats.exercises import mistakes as usual


@pytest.fixture
def run_all():
    """Runs a notebook as "Restart and run all" does, in one kernel that is wiped each time."""
    manager = KernelManager()

    def run(notebook):
        notebook.cells.insert(0, v4.new_code_cell("%reset -f"))
        client = NotebookClient(notebook, km=manager)
        try:
            client.execute()
        except CellExecutionError:
            pass  # the student hands it in all the same
        finally:
            client.kc.stop_channels()
        del notebook.cells[0]
        return notebook

    yield run
    manager.shutdown_kernel(now=True)


def points(row):
    return [value for name, value in row.items() if re.match(r"Q\d", name)]


def test_a_class_gets_the_marks_that_it_should(course, run_all, capsys):
    def student(file, *work, **options):
        notebook = run_all(fill(course.assignment, *work, **options))
        hand_in(notebook, course.submissions / file)
        return notebook

    ada = student("Ada L_101_assignsubmission_file/week1.ipynb", " Ada007 ", RIGHT)
    printed = "".join(o.get("text", "") for cell in ada.cells for o in cell.get("outputs", []))
    assert printed.count("Recorded for question") == 4 and "Right" not in printed
    records = [json.loads(line) for line in re.findall(r"tstats-record (.*)", printed)]
    adas = {r["question"]: repr(r["answer"]) for r in records if r.get("question") in (1, 2, 4)}
    student("week1 (1).ipynb", "00042", MISTAKEN)
    student("copied.ipynb", "cy", adas)
    student("blank.ipynb", "di", {}, words="")
    student("broken.ipynb", "ed", {**RIGHT, 2: "1 / 0"})
    # Corrected after it was run, edited though it was right, and only given a comment.
    stale = student("stale.ipynb", "hal", {**RIGHT, 1: MISTAKEN[1]}, words="")
    stale.cells[4].source = stale.cells[4].source.replace(MISTAKEN[1], RIGHT[1])
    stale.cells[6].source = stale.cells[6].source.replace(".pvalue", "[1]")
    stale.cells[10].source += "  # Wide."
    hand_in(stale, course.submissions / "stale.ipynb")
    student("anonymous.ipynb", "", RIGHT)
    hand_in(fill(course.assignment, "flo"), course.submissions / "unrun.ipynb")
    (course.submissions / "cut.ipynb").write_text(nbformat.writes(ada)[:900], encoding="utf-8")
    roster = course.folder / "roster.csv"
    roster.write_text("id\nada007\n00042\ncy\ndi\ned\ngus\n", encoding="utf-8")

    command = ["grade", course.assignment, course.submissions, "-o", course.marks]
    command = [*map(str, command), "--roster", str(roster)]
    assert main(command) == 0
    rows = {row["id"] or row["file"]: row for row in rows_of(course.marks / "grades.csv")}
    assert {name: (row["status"], row["total"], points(row)) for name, row in rows.items()} == {
        "ada007": ("ok", "4", ["1", "1", "1", "1", ""]),
        "00042": ("ok", "0", ["0", "0", "0", "0", ""]),
        "cy": ("ok", "0", ["0", "0", "0", "0", ""]),
        "di": ("blank", "0", ["0", "0", "0", "0", "0"]),
        "ed": ("partly run", "1", ["1", "0", "0", "0", ""]),
        "hal": ("unclear", "3", ["", "1", "1", "1", ""]),
        "flo": ("never run", "", [""] * 5),
        "anonymous.ipynb": ("no ID", "", [""] * 5),
        "cut.ipynb": ("corrupt", "", [""] * 5),
        "gus": ("missing", "", [""] * 5),
    }
    assert rows["cy"]["notes"] == (
        "Same numbers as ada007. Same words in question 5 as 00042, ada007, ed."
    )
    assert rows["hal"]["notes"] == (
        "Q1 is held back. Its cell was changed after it was run, and not run again. "
        "Q2 is right, but its cell changed after it was run."
    )
    assert rows["flo"]["on roster"] == "no"
    page = course.feedback(rows["00042"]).replace("&#39;", "'")
    for explanation in (usual.SD_WITH_N, usual.ONE_TAIL, usual.Z_FOR_T, "cannot also be"):
        assert explanation in page
    said = capsys.readouterr()
    assert "6 answers to mark" in said.out and "Missing:\n  gus" in said.out
    assert "9/9" in said.err

    sheet = rows_of(course.sheet)
    next(row for row in sheet if row["id"] == "ada007").update(mark="1.5", comment="Nearly.")
    save_rows(course.sheet, sheet)
    assert main(command) == 0
    [row] = [row for row in rows_of(course.marks / "grades.csv") if row["id"] == "ada007"]
    assert (row["total"], row["out of"], row["to mark"]) == ("5.5", "6", "0")
    assert "1.5 out of 2.</strong> Nearly." in course.feedback(row)
