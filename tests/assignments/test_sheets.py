"""The sheet of marks and the roster, as spreadsheets save them."""

import re
import shutil

import pandas as pd
import pytest
from classroom import MISTAKEN, hand_in, rows_of, save_rows
from scipy import stats

from tstats.assignments import assign, grade
from tstats.exercises.catalogue import find


@pytest.fixture
def marked(course):
    """A class whose sheet has been filled in, but not saved."""
    for student in ("007", "123456789012345", "mar1"):
        course.submit(student, words=f"Für {student}; a mean,\nover two lines")
    course.grade()
    course.rows = rows_of(course.sheet)
    for row, mark in zip(course.rows, ["1.5", "0", "2"], strict=True):
        row["mark"] = mark
    return course


def totals(course):
    return [row["total"] for row in course.grade().values()]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_marks_survive_a_spreadsheet(marked, delimiter, encoding):
    for row, rewritten in zip(marked.rows, ["7", "1,23457E+14", "01-Mar"], strict=True):
        row.update(id=rewritten, mark=row["mark"].replace(".", ",") + " ", mine="keep this")
    rows = [{name.title(): row[name] for name in reversed(row)} for row in reversed(marked.rows)]
    save_rows(marked.sheet, [*rows, {}], delimiter, encoding)
    saved = marked.sheet.read_bytes()
    assert totals(marked) == ["5.5", "4", "6"]
    assert marked.sheet.read_bytes() == saved

    marked.submit("zed")
    assert totals(marked) == ["5.5", "4", "6", "4"]
    after = rows_of(marked.sheet, delimiter)
    assert after[:3] == rows and after[-1]["Id"] == "zed"


def test_a_mark_outlasts_its_notebooks_absence(marked):
    save_rows(marked.sheet, marked.rows)
    away = (marked.submissions / "007.ipynb").rename(marked.folder / "007.ipynb")
    marked.submit("zed")
    assert [row["total"] for row in marked.grade(force=True).values()] == ["4", "6", "4"]
    away.rename(marked.submissions / "renamed.ipynb")
    assert totals(marked)[0] == "5.5"


def test_a_changed_answer_keeps_its_mark_which_counts_once_it_is_read_again(marked):
    save_rows(marked.sheet, marked.rows)
    marked.submit("007", words="Second thoughts.")
    for _ in range(2):
        row = marked.grade()["007"]
        assert (row["total"], row["to mark"]) == ("4", "1")
        assert row["notes"].startswith("Q5 changed after it was marked")
    rows = rows_of(marked.sheet)
    assert (rows[0]["answer"], rows[0]["mark"]) == ("Second thoughts.", "1.5")
    rows[0]["check"] = ""
    save_rows(marked.sheet, rows)
    row = marked.grade()["007"]
    assert (row["total"], row["to mark"], row["notes"]) == ("5.5", "0", "")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mark": "3"}, "row 2: the mark is '3'; it must be a number from 0 to 2"),
        ({"mark": "-1"}, "from 0 to 2"),
        ({"mark": "01-Feb"}, "'01-Feb'"),
        ({"mark": "nan"}, "from 0 to 2"),
        ({"key": ""}, "row 2: the 'key' cell"),
        ("twice", "row 2 and .*row 5 give one answer two different marks"),
        ("cp1252", "not UTF-8"),
        (".ods", "written.ods.*(xlsx|CSV)"),
        ("no key", "needs a header with 'mark', 'check' and 'key'"),
    ],
)
def test_a_sheet_in_doubt_is_refused_and_nothing_is_touched(marked, change, cause):
    if isinstance(change, dict):
        marked.rows[0].update(change)
    elif change == "twice":
        marked.rows.append({**marked.rows[0], "mark": "1"})
    elif change == "no key":
        for row in marked.rows:
            del row["key"]
    save_rows(marked.sheet, marked.rows, encoding="cp1252" if change == "cp1252" else "utf-8")
    if change == ".ods":
        marked.sheet.with_suffix(change).touch()
    marked.submit("zed")
    before = {path: path.read_bytes() for path in marked.marks.rglob("*.*")}
    with pytest.raises(ValueError, match=cause):
        marked.grade()
    assert {path: path.read_bytes() for path in marked.marks.rglob("*.*")} == before


@pytest.mark.parametrize("name", ["written.CSV", "written-ana.csv", "Written (2).xlsx", "pasted"])
def test_two_markers_sheets_are_joined(marked, name):
    mine, hers = ([dict(row) for row in marked.rows] for _ in range(2))
    mine[2]["mark"], hers[0]["mark"] = "", ""  # both gave the second a 0
    mine[0]["comment"], hers[2]["comment"] = "Mine.", "Hers."
    header = {name: name for name in mine[0]}
    save_rows(marked.sheet, mine + [header, *hers] * (name == "pasted"))
    if name.endswith("xlsx"):
        pd.DataFrame(hers).assign(mark=[None, 0, 2]).to_excel(marked.marks / name, index=False)
    elif name != "pasted":
        if (marked.marks / name).exists():
            pytest.skip("this file system ignores case")
        save_rows(marked.marks / name, hers, ";")
    for _ in range(2):
        assert totals(marked) == ["5.5", "4", "6"]
        assert [row["comment"] for row in rows_of(marked.sheet)] == ["Mine.", "", "Hers."]
    (marked.marks / name).unlink(missing_ok=True)
    assert totals(marked) == ["5.5", "4", "6"]


def test_markers_who_disagree_are_stopped_until_one_gives_way(marked):
    save_rows(marked.sheet, marked.rows)
    for mark in ("1", ""):
        save_rows(marked.marks / "written-ana.csv", [{**marked.rows[0], "mark": mark}])
        if mark:
            with pytest.raises(ValueError, match="written.csv, row 2 and .*ana.csv, row 2 give"):
                marked.grade()
    assert totals(marked) == ["5.5", "4", "6"]


def test_late_work_joins_the_class_and_never_replaces_it(marked):
    late = hand_in(marked.work("zed"), marked.folder / "late" / "007.ipynb").parent
    before = {path: path.read_bytes() for path in marked.marks.rglob("*.*")}
    with pytest.raises(ValueError, match="submissions: 007, 123456789012345, mar1. Give"):
        marked.grade(late)
    assert {path: path.read_bytes() for path in marked.marks.rglob("*.*")} == before

    download = shutil.make_archive(marked.folder / "download", "zip", marked.submissions)
    rows = marked.grade([download, late, late])
    assert [row["status"] for row in rows.values()] == ["ok"] * 4
    assert rows["007"]["file"].endswith("/download.zip/007.ipynb")
    assert rows["zed"]["file"].endswith("/late/007.ipynb")


def test_the_sheet_holds_what_a_marker_needs_and_the_feedback_no_key(course):
    course.submit("al", MISTAKEN)
    row = course.grade()["al"]
    [written] = rows_of(course.sheet)
    assert "This is about your own answer" in written["prompt"] and "battery" in written["prompt"]
    mean, sd, n = re.fullmatch(r"mean: (.+) \| sd: (.+) \| n: (.+)", written["their data"]).groups()
    low, high = stats.t.interval(0.95, int(n) - 1, float(mean), float(sd) / int(n) ** 0.5)
    assert written["their result"].endswith(f"(should be {low:.5g} to {high:.5g})")
    assert f"{low:.5g}" not in course.feedback(row)
    assert written["rubric"] == " ".join(find("1.5").rubric.split()) != ""
    assert written["rubric"][:40] not in course.assignment.read_text("utf-8") + course.feedback(row)


def test_a_comment_keeps_its_lines(marked):
    marked.rows[0]["comment"] = "- one\n- two"
    save_rows(marked.sheet, marked.rows)
    page = marked.feedback(marked.grade()["007"])
    assert "- one\n- two</p>" in page and re.search(r"\np \{.*white-space: pre-wrap", page)


def test_marks_typed_into_grades_csv_are_kept_aside(marked):
    grades = marked.marks / "grades.csv"
    for number in (1, 2):
        rows = rows_of(grades)
        rows[0]["total"] = f"{number}0"
        save_rows(grades, rows)
        marked.grade()
        assert marked.result.set_aside.name == f"grades-edited-{number}.csv"
    marked.grade()
    kept = sorted(marked.marks.glob("grades-*"))
    assert [rows_of(path)[0]["total"] for path in kept] == ["10", "20"]


def test_one_assignments_marks_are_not_replaced_by_anothers(marked):
    assign(marked.folder / "week2.ipynb", exercises=["1.1"])
    with pytest.raises(ValueError, match="holds the marks of week1"):
        grade(marked.folder / "week2.ipynb", marked.submissions, marked.marks)


def with_roster(course, content, **options):
    path = course.folder / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return course.grade(roster=path, **options)


@pytest.mark.parametrize(
    "roster",
    [
        "id,name\n007,Zoë Roy\nab1,Al Bo\n",
        "\ufeffStudent ID;Name\r\n007;Zoë Roy\r\nAB1\u00a0;Al Bo\r\n;\r\n",
        "sep=;\nName;student_id\nZoë Roy;007\nAl Bo;ab1",
        "Statistics 101\t\t\n\nFirst name\tSurname\tID number\nZoë\tRoy\t007\nAl\tBo\tab1\n",
        'name, id\n"Zoë Roy", "007"\nAl Bo, ab1\nAl Bo, ab1\n',
        "Student,ID,Quiz\n,,Manual Posting\n    Points Possible,,6\nZoë Roy,007,\nAl Bo,ab1,\n",
        "id,name\n7,Zoë Roy\nab1,Al Bo\n",
        "id,name\n'007,Zoë Roy\nab1,Al Bo\n",
    ],
)
def test_a_roster_shows_who_is_missing_and_who_is_unknown(course, roster):
    course.submit("007")
    course.submit("stranger")
    rows = with_roster(course, roster)
    assert [(id, row["name"], row["on roster"], row["status"]) for id, row in rows.items()] == [
        ("007", "Zoë Roy", "yes", "ok"),
        ("stranger", "", "no", "ok"),
        ("ab1", "Al Bo", "yes", "missing"),
    ]


def test_lost_zeros_are_matched_and_never_guessed_between_two_students(course):
    for student in ("007", "08", "008"):
        course.submit(student)
    rows = with_roster(course, "id\n7\n8\n")
    assert rows["007"]["on roster"] == "yes"
    assert (course.result.not_on_roster, rows["8"]["status"]) == (["008", "08"], "missing")


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("007\nab1\n", "needs a header with a column 'id'"),
        ("id\n", "lists no students"),
        ("id\n1.23457E+14\n", "row 2: a spreadsheet has rewritten an ID"),
        ("id,name\n7,Al\n7,Bo\n", "row 3: the ID 7 already belongs to Al"),
        ("id,name\n,Al\n", "row 2: the ID is empty"),
        ("name,id\nRoy, Zoë,007\n", "more cells in row 2"),
        ('id,name\n1,"Al\n2,Bo\n', "quot"),
        ("id,name\n7,Zoë\n".encode("cp1252"), "not UTF-8"),
        ("id\n7\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_roster_in_doubt_is_refused(course, roster, cause):
    course.submit("007")
    with pytest.raises(ValueError, match=cause):
        with_roster(course, roster)


@pytest.mark.parametrize(
    ("roster", "named"),
    [
        ("ID,SIS User ID\n1,007\n", None),
        ("Email address\n007@example.org\n", None),
        ("ID,Matrikel\n1,007\n", "matrikel"),
    ],
)
def test_the_id_column_is_the_one_that_students_typed_or_the_one_named(course, roster, named):
    course.submit("007")
    rows = with_roster(course, roster, id_column=named)
    assert list(rows) == ["007"] and rows["007"]["on roster"] == "yes"
