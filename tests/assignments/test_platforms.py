"""A class with every slip, from each platform's download to its upload.

The layouts and importers below follow our reading of these files. Nothing has met a live platform.

github.com/instructure/canvas-lms
  lib/gradebook_exporter.rb (0140a2ef): the header, the two rows under it, "EX"
  lib/gradebook_importer.rb (01c4c24f): `header?`, `update_column_count`, `process_student`
  lib/content_zipper.rb (05e9653c): `get_filename`, `add_upload_submission`
  app/models/abstract_assignment.rb (026bcd1a): `infer_comment_context_from_filename`, whose
    `display_name` gives a returned file the name of the student's own
github.com/moodle/moodle
  mod/assign/gradingtable.php (003699db): the worksheet's columns, and lateness in `col_status`
  mod/assign/feedback/offline/importgradeslib.php (452e36fc): `init`, `next`
  mod/assign/feedback/offline/locallib.php (070d4317): a grade out of range is skipped, as is one
    whose record is newer than the worksheet's "Last modified (grade)"
  mod/assign/feedback/file/importziplib.php (0203d8f2): `is_valid_filename_for_import`, and
    `import_zip_files`, which creates that record
  grade/import/csv/classes/load_data.php (0289d8c7): a blank ID keeps the student of the row above,
    and `update_grade_item` takes a mark as it stands, whatever the maximum
"""

import csv
import html
import io
import re
import zipfile

import nbformat
import pytest
from classroom import MISTAKEN, RIGHT, fill, hand_in, rows_of, run, save_rows
from markdown_it import MarkdownIt
from nbformat import v4

from tstats.__main__ import main
from tstats.assignments import assign
from tstats.exercises import mistakes as usual
from tstats.exercises.catalogue import find

NAMES = [
    "Ada",
    "Ben",
    "Cyd",
    "Dee",
    "Eli",
    "Fay",
    "Gus",
    "Hal",
    "Ivy",
    "Jon",
    "Kim",
    "Lou",
    "Max",
    "Ned",
    "Oli",
    "Pam",
    "Quin",
    "Roy",
    "Sue",
]
NUMBER = {name: 101 + place for place, name in enumerate(NAMES)}
ID = {name: f"00{7000 + place}" for place, name in enumerate(NAMES)}
LATE = {"Kim"}


def write(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


class Canvas:
    def __init__(self):
        self.uploads = {}

    def export(self, path, most="6.00", title="Week 1: t tests (55)", delimiter=","):
        person = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows = [
            [*person, "Week 10 (54)", title, "Current Score"],
            [*[""] * 5, "", "Manual Posting", ""],
            ["    Points Possible", *[""] * 4, "9.00", most, "(read only)"],
            *([f"Ö'Neil, {n}", NUMBER[n], ID[n], n.lower(), "A", "8.00", "", "80"] for n in NAMES),
            ["Student, Test", 999, "", "f3a9c0", "A", "", "", ""],
        ]
        return write(path, rows, delimiter)

    def names(self, student, files):
        start = 1 + max(max(self.uploads.values(), default=[5000]))
        self.uploads[NUMBER[student]] = numbers = list(range(start, start + len(files)))
        who = f"öneil{student.lower()}{'_LATE' * (student in LATE)}_{NUMBER[student]}"
        return [f"{who}_{number}_{file}" for number, file in zip(numbers, files, strict=True)]

    def marks(self, path):
        header, points, *rows = csv.reader(io.StringIO(path.read_text("utf-8")))
        assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        assert "Points Possible" in points[0] and len(header) == 6  # no other assignment is touched
        assert header[5].endswith("(55)")
        return {NAMES[int(row[1]) - 101]: float(row[5]) for row in rows}

    def recipient(self, name):
        parts = [part for part in name.rpartition("/")[2].split("_") if part != "LATE"]
        user, upload = [int(part) for part in parts if part.isdigit()][:2]
        assert upload in self.uploads[user] and not parts[-1].startswith("link")
        return NAMES[user - 101]


class Moodle:
    def export(self, path, most="6.00", delimiter=","):
        header = ["Identifier", "Full name", "ID number", "Email address", "Status", "Grade"]
        header += ["Maximum Grade", "Grade can be changed", "Last modified (submission)"]
        header += ["Online text", "Last modified (grade)", "Feedback comments"]
        status = {
            n: "Submitted for grading" + " - 2 hours 5 mins late" * (n in LATE) for n in NAMES
        }
        rest = ["", most, "Yes", "-", "=1+1", "-", "- Keep this."]
        rows = [
            [f"Participant {NUMBER[n]}", f"{n} Ö'Neil", ID[n], f"{n}@example.org", status[n], *rest]
            for n in NAMES
        ]
        return write(path, [header, *rows], delimiter)

    def names(self, student, files):
        return [f"{student} ÖNeil_{NUMBER[student]}_assignsubmission_file/{file}" for file in files]

    def marks(self, path):
        rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
        assert all(row["Last modified (grade)"] == "-" for row in rows)
        assert all(0 <= float(row["Grade"]) <= float(row["Maximum Grade"][:-3]) for row in rows)
        assert all(row.get("Feedback comments", "- Keep this.") == "- Keep this." for row in rows)
        number = len("Participant ")
        return {NAMES[int(row["Identifier"][number:]) - 101]: float(row["Grade"]) for row in rows}

    def recipient(self, name):
        _, number, kind, plugin, file = name.split("_", 4)
        assert (kind, plugin) == ("assignsubmission", "file") and file and name[0] not in ".~"
        return NAMES[int(number) - 101]


@pytest.fixture(params=[Canvas, Moodle])
def platform(request):
    return request.param()


def download(path, platform, sent):
    with zipfile.ZipFile(path, "w") as archive:
        for student, work in sent.items():
            files = {"week1.ipynb": work} if "cells" in work else work
            for name, content in zip(platform.names(student, files), files.values(), strict=True):
                text = isinstance(content, bytes)
                archive.writestr(name, content if text else nbformat.writes(content))
    return path


def returned(course, platform):
    with zipfile.ZipFile(course.marks / "feedback.zip") as archive:
        pages = {platform.recipient(n): archive.read(n).decode() for n in archive.namelist()}
        assert len(pages) == len(archive.namelist())
    return {student: html.unescape(page) for student, page in pages.items()}


def said(name):
    return f"{name} says so."


def with_slips(course):
    """What each student sends. The last sends nothing."""

    def filled(name, answers=RIGHT, words=True, typed=None):
        return fill(course.assignment, typed or ID[name], answers, said(name) * words)

    work = {name: filled(name, words=name not in ("Dee", "Eli", "Fay")) for name in NAMES[:-1]}
    work["Ben"] = filled("Ben", {**RIGHT, 1: MISTAKEN[1]}, typed=ID["Ada"])
    work["Cyd"] = filled("Cyd", typed=ID["Sue"])
    work["Dee"].cells.insert(
        -1, v4.new_code_cell(f'answer = "{said("Dee")}"\nwork.record(5, answer)')
    )
    work["Eli"].cells[10].source += f"  # {said('Eli')}"
    work["Fay"].cells.insert(11, v4.new_code_cell(f'"{said("Fay")}"'))
    picture = f"![image.png](data:image/png;base64,{'iVBO' * 9000})\n"
    work["Gus"].cells[12].source = work["Gus"].cells[12].source.replace("Gus", f"{picture}Gus")
    work["Ivy"].cells[6].source = work["Ivy"].cells[6].source.replace("answer =", "Answer =")
    work["Jon"] = filled("Jon", {})
    key = "from tstats.exercises.catalogue import find\nfrom tstats.exercises.dealing import deal"
    key += "\nfor n, name in enumerate(work.questions[:4], 1):"
    key += "\n    work.record(n, deal(find(name), work.tag, work.id).right)"
    work["Jon"].cells.append(v4.new_code_cell(key))
    work["Ned"] = filled("Ned", typed="typo")
    before_restart = run(filled("Hal", MISTAKEN)).cells[4]
    before_restart.update(id="old", execution_count=40)
    draft = run(filled("Lou", MISTAKEN, words=False))
    sent = {name: run(notebook) for name, notebook in work.items()}
    sent["Hal"].cells.insert(4, before_restart)
    sent["Lou"] = {
        "final.ipynb": sent["Lou"],
        "old.ipynb": draft,
        "x.ipynb": fill(course.assignment, ""),
    }
    sent["Max"] = {"week1.ipynb": sent["Max"], "week1 (1).ipynb": sent["Max"]}
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("hw_2027_01_05.ipynb", nbformat.writes(sent["Oli"]))
    sent["Oli"] = {"work.zip": zipped.getvalue()}
    sent["Pam"] = {"week1.pdf": b"%PDF"}
    sent["Quin"] = fill(course.assignment, ID["Roy"])
    return sent


def test_every_mark_and_page_reaches_its_student(course, platform, capsys):
    first = download(course.folder / "download.zip", platform, with_slips(course))
    roster = platform.export(course.folder / "gradebook.csv")

    def grade(*sources):
        command = ["grade", course.assignment, *sources, "-o", course.marks, "--roster", roster]
        assert main(list(map(str, command))) == 0
        rows = rows_of(course.marks / "grades.csv")
        assert sorted(row["id"] for row in rows) == sorted(ID.values())
        return {name: next(row for row in rows if row["id"] == ID[name]) for name in NAMES}

    rows = grade(first)
    assert platform.marks(course.marks / "upload.csv") == {}
    assert {name: rows[name]["status"] for name in NAMES if rows[name]["status"] != "ok"} == {
        "Ivy": "unclear",
        "Pam": "no notebook",
        "Quin": "never run",
        "Sue": "missing",
    }
    noted = {name: row["notes"] for name, row in rows.items() if row["notes"] and row["total"]}
    assert noted.keys() == {"Ben", "Cyd", "Hal", "Ivy", "Jon", "Lou", "Ned"}
    assert ID["Ada"] in noted["Ben"] and "disagree" in noted["Hal"] and "key" in noted["Jon"]
    assert {name for name in NAMES if rows[name]["late"]} == LATE

    sheet = rows_of(course.sheet)
    for row in sheet:
        [name] = [name for name in NAMES if ID[name] == row["id"]]
        assert said(name) in row["answer"] or (name, row["question"]) == ("Ivy", "Q2")
        row.update(mark=row["out of"], comment=f"For {name}.")
    save_rows(course.sheet, sheet)
    capsys.readouterr()
    grade(first)
    assert "Changed" not in capsys.readouterr().out
    expected = {name: 6 for name in NAMES if name not in ("Pam", "Quin", "Sue")} | {"Ben": 5}
    assert platform.marks(course.marks / "upload.csv") == expected
    pages = returned(course, platform)
    assert pages.keys() == set(NAMES[:-1])
    for name, page in pages.items():
        assert set(re.findall(r"(\w+) says so|For (\w+)\.", page)) == (
            {(name, ""), ("", name)} if name in expected else set()
        )
        assert set(re.findall(r"007\d{3}", page)) == {ID[name]}

    again = {name: course.work(ID[name], words=said(name)) for name in ("Ben", "Quin")}
    again["Ada"] = course.work(ID["Ada"], {**RIGHT, 2: "0.999"}, words=said("Ada"))
    rows = grade(download(course.folder / "again.zip", platform, again), first)
    assert f"{ID['Ada']}: total 6 to 5, Q2 1 to 0" in capsys.readouterr().out
    assert [rows[name]["to mark"] for name in again] == ["1", "1", "0"]
    del expected["Ben"]
    assert platform.marks(course.marks / "upload.csv") == expected | {"Ada": 5}
    assert "5 out of 6" in returned(course, platform)["Ada"]


def small_class(course, platform, **export):
    """Ben types Ada's ID. Nobody writes anything, so every total is final."""
    plain = {n: answer for n, answer in RIGHT.items() if n != 3}
    sent = {
        "Ada": course.work(ID["Ada"], plain, words=""),
        "Ben": course.work(ID["Ada"], {**plain, 1: MISTAKEN[1]}, words=""),
        "Cyd": course.work(ID["Cyd"], {1: MISTAKEN[1]}, words=""),
    }
    zipped = download(course.folder / "download.zip", platform, sent)
    return zipped, platform.export(course.folder / "gradebook.csv", **export)


def override(course, *rows):
    course.marks.mkdir(exist_ok=True)
    return write(course.marks / "overrides.csv", [["action", "student", "value", "comment"], *rows])


def test_totals_are_scaled_to_the_platforms_maximum(course, platform):
    zipped, roster = small_class(course, platform, most="100,00", delimiter=";")
    ada = course.grade(zipped, roster=roster)[ID["Ada"]]
    assert ada["total"] == "3"
    assert "3 out of 6, which is 50 out of 100 in" in re.sub("<.*?>", "", course.feedback(ada))
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 50, "Ben": 33.33, "Cyd": 0}
    assert "scaled from 6 points to its 100" in course.result.upload


def test_without_a_roster_both_who_typed_one_id_are_marked_until_one_is_moved(course, platform):
    zipped, _ = small_class(course, platform)
    rows = course.grade(zipped)
    ada, ben = (id for id in rows if id.startswith(ID["Ada"]))
    assert (rows[ada]["total"], rows[ben]["total"]) == ("3", "2")
    assert "3 out of 6" in returned(course, platform)["Ada"]
    override(course, ["move", ben, ID["Ben"]])
    assert {id: row["total"] for id, row in course.grade(zipped).items()} == {
        ID["Ada"]: "3",
        ID["Ben"]: "2",
        ID["Cyd"]: "0",
    }


WEEK_1 = "Assignment: Week 1 (Real)"


def moodles_gradebook(course, marks=None):
    zipped, roster = small_class(course, Moodle())
    header = ["First name", "Last name", "ID number", "Email address", WEEK_1]
    header += ["Course total (Real)", "Last downloaded from this course"]
    people = [
        [n, "Ö'Neil", ID[n] * (n != "Ben"), f"{n}@example.org", (marks or {}).get(n, "-"), "-", 1]
        for n in NAMES
    ]
    return zipped, write(roster, [header, *people])


def uploaded_to_week_1(course):
    return {row["First name"]: row[WEEK_1] for row in rows_of(course.marks / "upload.csv")}


def test_moodles_gradebook_is_matched_by_name_and_uploaded_by_a_column_without_blanks(course):
    zipped, roster = moodles_gradebook(course)
    course.grade(zipped, roster=roster, out_of=6)
    columns = list(rows_of(course.marks / "upload.csv")[0])
    assert columns == ["First name", "Last name", "Email address", WEEK_1]
    assert uploaded_to_week_1(course) == {"Ada": "3", "Ben": "2", "Cyd": "0"}


def test_moodles_gradebook_gets_no_totals_until_its_maximum_is_given(course, capsys):
    zipped, roster = moodles_gradebook(course)
    assert course.grade(zipped, roster=roster)[ID["Ada"]]["total"] == "3"
    assert uploaded_to_week_1(course) == {}
    advice = re.search(r"add (--out-of 100)", course.result.upload)[1].split()
    command = ["grade", course.assignment, zipped, "-o", course.marks, "--roster", roster, *advice]
    assert main(list(map(str, command))) == 0
    assert "scaled from 6 points to its 100" in capsys.readouterr().out
    assert uploaded_to_week_1(course) == {"Ada": "50", "Ben": "33.33", "Cyd": "0"}

    zipped, roster = moodles_gradebook(course, {"Ada": "50.00", "Ben": "40.00"})
    course.grade(zipped, roster=roster, out_of=100)
    assert uploaded_to_week_1(course) == {"Ada": "50", "Cyd": "0"}  # Ben's was entered by hand


@pytest.mark.parametrize(
    ("out_of", "words"), [(20, "out of 100"), (0, "maximum"), (float("nan"), "finite")]
)
def test_a_maximum_that_cannot_be_right_is_refused(course, platform, out_of, words):
    zipped, roster = small_class(course, platform, most="100")
    with pytest.raises(ValueError, match=words):
        course.grade(zipped, roster=roster, out_of=out_of)
    assert not course.marks.exists()


def test_a_namesake_is_known_by_any_notebook_that_has_their_id(course):
    files = {"draft.ipynb": course.work("one", {}), "final.ipynb": course.work("other")}
    zipped = download(course.folder / "download.zip", Moodle(), {"Ada": files})
    people = [["id", "name"], ["one", "Ada Ö'Neil"], ["two", "Ada Ö'Neil"], ["other", "Ben"]]
    rows = course.grade(zipped, roster=write(course.folder / "r.csv", people))
    assert {id: row["total"] for id, row in rows.items()} == {"one": "4", "two": "", "other": ""}


def test_canvas_gets_a_new_column_rather_than_another_assignments(course):
    zipped, roster = small_class(course, Canvas(), title="Homework (55)")
    roster.write_bytes(roster.read_bytes().replace(b"cyd,A,8.00,,", b"cyd,A,8.00,EX,"))
    course.grade(zipped, roster=roster)
    assert list(rows_of(course.marks / "upload.csv")[0])[-1] == "week1"
    with pytest.raises(ValueError, match=r"are 'Week 10 \(54\)', 'Homework \(55\)'"):
        course.grade(zipped, roster=roster, column="Quiz")
    for name in ("Homework (55)", "homework"):
        course.grade(zipped, roster=roster, column=name)
        assert Canvas().marks(course.marks / "upload.csv") == {"Ada": 3, "Ben": 2}


@pytest.mark.parametrize(
    ("title", "mark", "column"),
    [
        ("Homework (55)", "", "Homework (55)"),
        ("Homework 1 (55)", "", "Homework 1 (55)"),
        ("Week 1 (55)", "4.00", "Week 1 (55)"),
        ("Week 0 (55)", "", "week1"),
        ("Homework (55)", "4.00", "week1"),
    ],
)
def test_the_only_column_is_not_used_if_it_is_another_weeks(course, title, mark, column):
    course.submit("al")
    header = ["Student", "ID", "SIS Login ID", "Section", title]
    course.grade(roster=write(course.folder / "r.csv", [header, ["Al", 1, "al", "A", mark]]))
    assert list(rows_of(course.marks / "upload.csv")[0])[-1] == column


def test_an_upload_never_changes_canvass_maximum(course):
    zipped, roster = small_class(course, Canvas(), most="1,000.00")
    course.grade(zipped, roster=roster)
    assert list(rows_of(course.marks / "upload.csv")[0].values())[-1] == "1000"
    assert Canvas().marks(course.marks / "upload.csv")["Ada"] == 500


@pytest.mark.parametrize(("kind", "most"), [(Canvas, "0.00"), (Canvas, ""), (Moodle, "0.00")])
def test_an_assignment_worth_no_points_gets_none(course, kind, most):
    zipped, roster = small_class(course, kind(), most=most)
    rows = course.grade(zipped, roster=roster)
    assert kind().marks(course.marks / "upload.csv") == {}
    assert "worth 0 points" in course.result.upload
    assert "3 out of 6</strong>. It carries no points" in course.feedback(rows[ID["Ada"]])


def enter(roster, **marks):
    """Put marks into the assignment's column of an export."""
    rows = rows_of(roster)
    [column] = [name for name in rows[0] if name == "Grade" or name.endswith("(55)")]
    for name, mark in marks.items():
        next(row for row in rows if ID[name] in row.values())[column] = mark
    save_rows(roster, rows)


def uploaded_to(course):
    return list(rows_of(course.marks / "upload.csv")[0])[-1]


@pytest.mark.parametrize("marks", [{"Ada": "3.00", "Ben": "2.00"}, {"Sue": "complete"}])
def test_a_column_that_holds_other_marks_is_never_guessed(course, marks):
    zipped, roster = small_class(course, Canvas(), title="Week 1 reading quiz (55)")
    enter(roster, **marks)
    for _ in range(2):  # the marks may even be the totals of the run before
        course.grade(zipped, roster=roster)
        assert uploaded_to(course) == "week1"
        assert "'Week 1 reading quiz (55)' holds other marks" in course.result.upload


def test_a_column_is_named_once(course):
    zipped, roster = small_class(course, Canvas(), title="Homework (55)")
    enter(roster, Sue="0.00")
    course.grade(zipped, roster=roster, column="Homework")
    course.grade(zipped, roster=roster)
    assert uploaded_to(course) == "Homework (55)"


@pytest.fixture
def corrected(course, platform):
    """Marks out of 10 were uploaded, and then Ben's was corrected on the platform."""
    zipped, roster = small_class(course, platform, most="10.00")
    course.grade(zipped, roster=roster)
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 5, "Ben": 3.33, "Cyd": 0}
    enter(roster, Ada="5.00", Ben="7.50", Cyd="0.00")

    def again(*overrides, **marks):
        override(course, *overrides)
        enter(roster, **marks)
        course.rows = course.grade(zipped, roster=roster)
        return platform.marks(course.marks / "upload.csv")

    return again


def test_a_mark_corrected_on_the_platform_waits_for_a_decision(course, corrected):
    for _ in range(2):
        assert corrected() == {"Ada": 5, "Cyd": 0}
        ben = course.rows[ID["Ben"]]
        assert ben["status"] == "undecided" and "has 7.50" in ben["notes"]
        assert f"`keep,{ID['Ben']}` or `replace,{ID['Ben']},7.50`" in ben["notes"]
        assert "This total is not final." in course.feedback(ben)


def test_a_kept_mark_becomes_the_total_and_is_left_alone(course, corrected):
    assert corrected(["keep", ID["Ben"]]) == {"Ada": 5, "Cyd": 0}
    ben = course.rows[ID["Ben"]]
    assert (ben["status"], ben["total"]) == ("ok", "4.5")
    assert "7.5 out of 10" in course.feedback(ben)


def test_leave_to_replace_one_mark_is_not_leave_to_replace_the_next(corrected):
    assert corrected(["replace", ID["Ben"], "7,5"])["Ben"] == 3.33
    assert "Ben" not in corrected(["replace", ID["Ben"], "7,5"], Ben="8.00")


def test_a_total_that_came_from_here_is_replaced_without_asking(corrected):
    # Each was 3, 2 and 0 of 6, and is now that of 5. Ada's first total is then put back by hand.
    drop = ["drop", "", "Q3"]
    for _ in range(2):  # whether or not the new totals were uploaded in between
        assert corrected(drop, Ben="3.33") == {"Ada": 6, "Ben": 4, "Cyd": 0}
    assert corrected(drop, Ada="6.00") == {"Ada": 6, "Ben": 4, "Cyd": 0}
    assert corrected(drop, Ada="5.00") == {"Ben": 4, "Cyd": 0}


def test_a_new_folder_of_marks_reverts_nothing_either(course, platform):
    zipped, roster = small_class(course, platform)
    enter(roster, Ada="3.00", Ben="5.00")
    course.grade(zipped, roster=roster, column="Week 1" if isinstance(platform, Canvas) else None)
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 3, "Cyd": 0}


def test_canvas_returns_a_file_that_opens_under_the_students_own_name(course):
    words = "</main><b>$5 or $6\n\n# Größe\\"
    sent = {"Ada": {"a.ipynb": course.work("al", words=words), "a.pdf": b"%PDF"}}
    course.grade(download(course.folder / "download.zip", Canvas(), sent))
    assert "give --roster" in course.result.upload
    with zipfile.ZipFile(course.marks / "feedback.zip") as archive:
        notebook = nbformat.reads(archive.read("öneilada_101_5001_feedback.ipynb"), 4)
    nbformat.validate(notebook)
    [cell] = notebook.cells
    page = MarkdownIt().render(cell.source)
    assert page == cell.source and "4 out of 6" in page and not re.search(r"[$\\]|<b>", page)
    assert words in html.unescape(re.sub("<.*?>", "", page.replace("<br>", "\n")))


def test_moodles_students_go_by_their_addresses_if_it_has_no_ids(course):
    zipped, roster = small_class(course, Moodle())
    course.grade(zipped)
    save_rows(roster, [{**row, "ID number": ""} for row in rows_of(roster)])
    assert course.grade(zipped, roster=roster)["ben@example.org"]["total"] == "2"
    assert course.result.changes == []


def test_a_date_in_the_downloads_own_name_hides_no_sender(course, platform):
    zipped, roster = small_class(course, platform)
    zipped = zipped.rename(course.folder / "download_2027_01_05_a.zip")
    course.submit(ID["Dee"], {1: RIGHT[1]}, words="")
    course.grade([zipped, course.submissions], roster=roster)
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 3, "Ben": 2, "Cyd": 0, "Dee": 1}


@pytest.mark.parametrize("file", ["week1.ipynb", f"{ID['Ada']}.ipynb", "Ada O'Neil/week1.ipynb"])
def test_an_emailed_notebook_never_displaces_an_upload(course, platform, file):
    sent = {"Ada": course.work(ID["Ada"], words="Her own.")}
    zipped = download(course.folder / "download.zip", platform, sent)
    roster = platform.export(course.folder / "gradebook.csv")
    course.grade(zipped, roster=roster)
    save_rows(course.sheet, [{**row, "mark": "2"} for row in rows_of(course.sheet)])
    course.submit(ID["Ada"], {**RIGHT, 1: MISTAKEN[1]}, file=file, words="A classmate's.")
    row = course.grade([zipped, course.submissions], roster=roster)[ID["Ada"]]
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 6}
    assert f"{file} has this ID too" in row["notes"]
    assert "Her own." in returned(course, platform)["Ada"]
    override(course, ["move", f"{course.submissions}/{file}", ID["Ben"]])
    rows = course.grade([zipped, course.submissions], roster=roster)
    assert [rows[ID[name]]["total"] for name in ("Ada", "Ben")] == ["6", "3"]


@pytest.mark.parametrize("upload", ["worse", "never run", "PDF"])
def test_an_emailed_notebook_that_could_score_more_waits_to_be_chosen(course, platform, upload):
    sent = {
        "worse": course.work(ID["Ada"], MISTAKEN, words=""),
        "never run": fill(course.assignment, ID["Ada"]),
        "PDF": {"week1.pdf": b"%PDF"},
    }
    zipped = download(course.folder / "download.zip", platform, {"Ada": sent[upload]})
    roster = platform.export(course.folder / "gradebook.csv")
    course.submit(ID["Ada"], {1: RIGHT[1]}, file="again.ipynb", words="")
    row = course.grade([zipped, course.submissions], roster=roster)[ID["Ada"]]
    assert "download.zip" in row["file"] and "again.ipynb could score more" in row["notes"]
    assert platform.marks(course.marks / "upload.csv") == {}
    override(course, re.search("`(.*?)`", row["notes"])[1].split(","))  # the row that it offers
    course.grade([zipped, course.submissions], roster=roster)
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 1}


@pytest.mark.parametrize(("right", "marks"), [([1, 2], {}), ([1], {"Ada": 1})])
def test_a_resubmission_with_a_blank_waits_if_it_scores_higher(course, platform, right, marks):
    tries = [{1: RIGHT[1], 2: MISTAKEN[2], 4: MISTAKEN[4]}, {n: RIGHT[n] for n in right}]
    zips = [
        download(course.folder / name, platform, {"Ada": course.work(ID["Ada"], answers, words="")})
        for name, answers in zip(["first.zip", "second.zip"], tries, strict=True)
    ]
    roster = platform.export(course.folder / "gradebook.csv")
    row = course.grade(zips, roster=roster)[ID["Ada"]]
    assert platform.marks(course.marks / "upload.csv") == marks
    assert (row["status"] == "undecided") == (not marks)
    override(course, ["total", ID["Ada"], "2"])
    assert course.grade(zips, roster=roster)[ID["Ada"]]["status"] == "ok"
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 2}


def test_a_typed_id_alone_displaces_nothing_that_came_earlier(course):
    course.submit("ab007", file="week1.ipynb")
    hand_in(course.work("ab007", MISTAKEN), course.folder / "late" / "week1.ipynb")
    [row] = course.grade([course.submissions, course.folder / "late"]).values()
    assert row["status"] == "duplicate" and rows_of(course.marks / "upload.csv") == []


@pytest.mark.parametrize("username", ["cyoung", "c.young", "ada.young", "cy_2@example.org"])
def test_a_file_belongs_to_the_first_username_in_its_name(course, username):
    people = [["Student ID", "Username"], ["7001", "young"], ["7002", username], ["7003", "dunn"]]
    start = f"Week 1_{username.partition('@')[0]}_attempt_2027-01-05"
    course.submit("7001", file="Week 1_young_attempt_2027-01-04_week1.ipynb")
    course.submit("7003", file="Week 1_dunn_attempt_2027-01-04_week1.ipynb")
    course.submit("7020", {}, file=f"{start}_draft.ipynb")
    course.submit("7001", MISTAKEN, file=f"{start}_young.ipynb")
    (course.submissions / f"{start}.txt").write_text("A receipt.")
    course.submit("7003", MISTAKEN, file="emailed.ipynb")
    rows = course.grade(roster=write(course.folder / "r.csv", people))
    assert {id: row["total"] for id, row in rows.items()} == {"7001": "4", "7002": "0", "7003": "4"}


def test_a_files_own_name_cannot_change_its_sender(course, platform):
    sent = {"Ben": {"Ada_101_assignsubmission_file_101_5001_.ipynb": course.work(ID["Ada"])}}
    zipped = download(course.folder / "download.zip", platform, sent)
    rows = course.grade(zipped, roster=platform.export(course.folder / "gradebook.csv"))
    assert (rows[ID["Ada"]]["status"], rows[ID["Ben"]]["total"]) == ("missing", "4")


def test_a_rearranged_gradebook_is_uploaded_as_canvas_wants_it(course):
    zipped, roster = small_class(course, Canvas())
    header, *rows = csv.reader(io.StringIO(roster.read_text("utf-8-sig")))
    write(roster, [row[::-1] for row in [[f"{name.upper()} " for name in header], *rows]])
    course.grade(zipped, roster=roster)
    assert Canvas().marks(course.marks / "upload.csv") == {"Ada": 3, "Ben": 2, "Cyd": 0}


def test_the_export_of_another_class_is_refused(course, platform):
    zipped, roster = small_class(course, platform)
    roster.write_text(re.sub(r"\b1(\d\d)\b", r"3\1", roster.read_text("utf-8")), encoding="utf-8")
    with pytest.raises(ValueError, match="Nobody who sent this work is in the roster"):
        course.grade(zipped, roster=roster)


def test_a_sender_who_is_not_on_the_roster_takes_nobodys_place(course, platform):
    zipped, roster = small_class(course, platform)
    lines = [line for line in roster.read_text("utf-8").splitlines() if "Ben" not in line]
    roster.write_text("\n".join(lines), encoding="utf-8")
    course.grade(zipped, roster=roster)
    assert platform.marks(course.marks / "upload.csv") == {"Ada": 3, "Cyd": 0}
    assert len(course.result.not_on_roster) == 1


@pytest.mark.parametrize("pattern", ["hw_2027_01_{}.ipynb", "{}_2027_01_05.ipynb", "week_1_2_{}"])
def test_a_date_in_a_name_is_not_taken_for_canvass_numbers(course, pattern):
    for student in ("al", "bo"):
        course.submit(student, file=pattern.format(student))
    assert {id: row["total"] for id, row in course.grade().items()} == {"al": "4", "bo": "4"}
    assert not (course.marks / "feedback.zip").exists()


def test_overrides_survive_marking_again(course, platform):
    zipped, roster = small_class(course, platform)
    course.grade(zipped, roster=roster)
    path = override(
        course,
        ["Drop", "", "Q3"],
        ["adjust", "7000", "-0,5", "A day <b>late</b>."],  # as a spreadsheet saves the ID
        ["adjust", ID["Cyd"], "-1"],
        ["total", ID["Sue"], "5"],
        ["move", ID["Ben"], ID["Dee"]],
    )
    saved = path.read_bytes()
    for _ in range(2):
        rows = course.grade(zipped, roster=roster)
        assert [rows[ID[n]]["total"] for n in ("Ada", "Ben", "Cyd", "Dee")] == ["2.5", "", "0", "2"]
        uploaded = platform.marks(course.marks / "upload.csv")
        assert uploaded == {"Ada": 3, "Cyd": 0, "Dee": 2.4, "Sue": 6} and path.read_bytes() == saved
    assert returned(course, platform).keys() == {"Ada", "Cyd"}
    assert "adjusted by -0.5. A day &lt;b&gt;late" in course.feedback(rows[ID["Ada"]])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["remove", "al", "1"], "the action must be one of"),
        (["drop", "", "Q9"], "the questions are Q1 to Q5"),
        (["drop", "al", "Q1"], "a question is dropped for everyone"),
        (["adjust", "al", "10%"], "the value is '10%'; it must be a number of points"),
        (["adjust", "zed", "1"], "'zed' matches nobody"),
        (["total", "al", "7"], "a total must be from 0 to 6"),
        (["choose", "al", "other.ipynb"], "'other.ipynb' matches nobody and nothing"),
        (["replace", "al", ""], "give as the value the mark in the gradebook"),
        (["move", "al", ""], "'' matches nobody"),
    ],
)
def test_an_override_that_cannot_be_followed_is_named(course, row, cause):
    course.submit("al")
    override(course, row)
    with pytest.raises(ValueError, match=f"overrides.csv, row 2: {cause}"):
        course.grade()


def test_two_unsigned_notebooks_with_one_id_wait_for_a_choice(course):
    course.submit("al", file="one.ipynb", words="First.")
    course.submit("al", MISTAKEN, file="two.ipynb", words="Second.")
    [row] = course.grade().values()
    assert row["status"] == "duplicate" and not re.search("First|Second", course.feedback(row))
    save_rows(course.sheet, [{**row, "mark": "2"} for row in rows_of(course.sheet)])
    course.grade()
    assert rows_of(course.marks / "upload.csv") == []
    override(course, ["choose", "al", "one.ipynb"])
    assert [(r["status"], r["file"]) for r in course.grade().values()] == [("ok", "one.ipynb")]


def test_a_mark_follows_its_answer_to_the_student_whose_it_is(course):
    course.submit("al", MISTAKEN, file="two.ipynb", words="Second.")
    course.grade()
    save_rows(course.sheet, [{**row, "mark": "2"} for row in rows_of(course.sheet)])
    course.submit("al", file="one.ipynb", words="First.")
    override(course, ["move", "two.ipynb", "bo"])
    rows = course.grade()
    assert [(r["id"], r["total"], r["to mark"]) for r in rows.values()] == [
        ("al", "4", "1"),
        ("bo", "2", "0"),
    ]


@pytest.mark.parametrize("file", ["Week 1_cd311_attempt.ipynb", "Cy Young/week1.ipynb"])
def test_on_any_other_platform_a_name_in_the_path_says_who_sent_it(course, file):
    course.submit("ab007")
    course.submit("ab007", MISTAKEN, file=file)
    roster = write(
        course.folder / "r.csv", [["id", "name"], ["ab007", "Ada"], ["cd311", "Cy Young"]]
    )
    rows = course.grade(roster=roster)
    assert {id: row["total"] for id, row in rows.items()} == {"ab007": "4", "cd311": "0"}


@pytest.mark.parametrize(
    ("files", "listed"),
    [
        (["ab007.ipynb", "cd311.ipynb"], True),
        (["ab007.ipynb", "cd311.ipynb"], False),
        (["O'Brien, Zoë/week1.ipynb", "María del Carmen Núñez - week1.ipynb"], True),
    ],
)
def test_swapped_ids_are_put_right_by_the_paths(course, files, listed):
    course.submit("cd311", file=files[0])
    course.submit("ab007", MISTAKEN, file=files[1])
    people = [["id", "name"], ["ab007", "Zoë O'Brien"], ["cd311", "Núñez, María del Carmen"]]
    rows = course.grade(roster=write(course.folder / "r.csv", people) if listed else None)
    assert {id: row["total"] for id, row in rows.items()} == {"ab007": "4", "cd311": "0"}
    assert "run as cd311" in rows["ab007"]["notes"]


def test_a_classmates_id_in_a_path_does_not_displace_their_work(course):
    course.submit("ab007", file="week1.ipynb")
    course.submit("cd311", MISTAKEN, file="thanks to ab007.ipynb")
    rows = course.grade()
    assert {id: row["status"] for id, row in rows.items()} == {"ab007": "ok", "cd311": "ok"}
    assert "Its path names ab007" in rows["cd311"]["notes"]


def test_a_year_in_everyones_path_is_nobodys_id(course):
    for student in ("2025", "2026"):
        course.submit(student, file=f"spring 2027/{student[::-1]}.ipynb")
    rows = course.grade(roster=write(course.folder / "r.csv", [["id"], [2025], [2026], [2027]]))
    assert [row["total"] for row in rows.values()] == ["4", "4", ""]


def test_a_notebook_whose_id_was_corrected_is_marked_once_it_is_chosen(course):
    notebook = course.work("la")
    notebook.cells[1].source = "student_id = 'al'"
    hand_in(notebook, course.submissions / "x.ipynb")
    assert course.grade()["al"]["status"] == "ID changed"
    override(course, ["choose", "al", "x.ipynb"])
    assert course.grade()["al"]["total"] == "4"


def test_the_report_counts_each_mistake_and_names_its_section(course, platform):
    zipped, roster = small_class(course, platform)
    course.grade(zipped, roster=roster)
    report = html.unescape((course.marks / "report.html").read_text("utf-8"))
    first = " ".join(re.sub("<.*?>", " ", report.split("<section")[1]).split())
    assert "33% right: 1 of 3." in first and f"2 {usual.SD_WITH_N}" in first
    lead = report.split("<section")[0]  # questions 3 and 5 have 0%, 1 has 33%, and 2 and 4 have 67%
    assert re.findall(r"Question (\d)", lead) == ["3", "5", "1"]
    assert f"chapter 1, “{find('1.1').section}”" in lead and usual.SD_WITH_N in lead
    assert find("1.5").section in lead  # its interpretation
    assert report.count("teach again") == 1


def test_the_report_sends_nobody_back_to_what_the_class_can_do(course):
    for student in range(10):
        course.submit(str(student), RIGHT if student else MISTAKEN)
    course.grade()
    report = (course.marks / "report.html").read_text("utf-8")
    assert "Nothing so far" in report and find("1.1").section not in report


def test_the_report_counts_a_mistake_whatever_slip_came_with_it(course):
    course.submit("al", MISTAKEN)
    course.submit("bo", {**MISTAKEN, 2: f"1; work.record(1, {MISTAKEN[1]})"})
    course.grade()
    report = html.unescape((course.marks / "report.html").read_text("utf-8"))
    assert f"<td>2</td><td>{usual.SD_WITH_N}" in report


def test_students_text_stays_text_in_every_file(course, platform):
    assign(course.assignment, exercises=["1.1"], force=True)
    sent = {"Ada": {"=<i>.ipynb": course.work("=<i>", {1: "'<i>'"}, words="=1+1 <i>")}}
    sent["Ada"]["=<i>.ipynb"].cells.append(v4.new_markdown_cell("@SUM(A1)"))
    roster = platform.export(course.folder / "gradebook.csv")
    text = roster.read_text("utf-8").replace("Ö'Neil, Ada", "=<i>").replace("Ada Ö'Neil", "=<i>")
    roster.write_text(text, encoding="utf-8")
    override(course, ["total", ID["Ada"], "1"])
    course.grade(download(course.folder / "download.zip", platform, sent), roster=roster)
    for name in ("grades.csv", "written.csv", "upload.csv"):
        cells = [cell for row in rows_of(course.marks / name) for cell in row.values()]
        assert any(cell.startswith("'=") for cell in cells)
        assert not [cell for cell in cells if re.match(r"\s*[=+@]|-.", cell)]
    with zipfile.ZipFile(course.marks / "feedback.zip") as archive:
        [name] = archive.namelist()
        pages = archive.read(name) + (course.marks / "report.html").read_bytes()
    assert b"<i>" not in pages and b"&lt;i&gt;" in pages and re.fullmatch(r"[\w .]+", name)
