"""Marking a class: from a folder of notebooks to a sheet of marks."""

import itertools
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from os import PathLike
from pathlib import Path

from tqdm import tqdm

from ..plan import Plan
from ..saving import as_zip, save
from .answers import mark
from .files import handed_in, names_in
from .notebook import read_assignment
from .overrides import TEMPLATE, add_totals, meant, read_overrides, without
from .pages import feedback, page_name, report, returned
from .roster import Roster, name_in, read_roster
from .sheets import Row, as_csv, as_number, as_text, printable, read_sheet
from .students import find_owners, note_likenesses, one_each
from .submission import Submission
from .upload import as_upload
from .written import add_marks

GENERATOR = b'<meta name="generator" content="tstats grade">'  # in every page that it writes
# Which assignment a folder of marks is for, who was marked, and a hash of its grades.csv.
STAMP = ".tstats.json"


@dataclass(frozen=True)
class Grades:
    """What a run found. `submissions` has one for each student, even one who sent nothing."""

    submissions: list[Submission]
    to_mark: int
    not_on_roster: list[str]
    other_files: list[str]
    set_aside: Path | None
    changes: list[str]
    upload: str


def grade(
    assignment: str | PathLike[str],
    submissions: str | PathLike[str] | Iterable[str | PathLike[str]],
    output: str | PathLike[str],
    *,
    roster: str | PathLike[str] | None = None,
    id_column: str | None = None,
    column: str | None = None,
    questions: str | PathLike[str] | None = None,
    force: bool = False,
) -> Grades:
    """Mark a class's notebooks without running them, as `tstats grade` does.

    Parameters
    ----------
    assignment : path
        The notebook that `assign` wrote.
    submissions : path or list of paths
        Folders, nested or not, or zips, which together hold the whole class's work.
    output : path
        The folder for the marks, the feedback and the sheets that you fill in.
    roster : path, optional
        Canvas's gradebook, Moodle's grading worksheet, or any table with a column of IDs.
    id_column : str, optional
        That column's heading, if it is an unusual one.
    column : str, optional
        The assignment's name in the gradebook, if it is not the notebook's.
    questions : path, optional
        The private file that `assign` was given.
    force : bool
        Drop students who were marked in `output` before, if their notebooks are now absent.
    """
    output = Path(output)
    if output.is_file() or output.suffix.lower() == ".csv":
        raise ValueError(f"The output is {output}; give a folder for the marks, not a file.")
    if (id_column or column) and not roster:
        raise ValueError("--id-column and --column name columns of the roster; give --roster too.")
    paths = [submissions] if isinstance(submissions, str | PathLike) else submissions
    sources = list({Path(path).resolve(): Path(path) for path in paths}.values())
    plan, issued = read_assignment(Path(assignment), Path(questions) if questions else None)
    stamp = json.loads((output / STAMP).read_bytes()) if (output / STAMP).exists() else {}
    if stamp.setdefault("assignment", plan.tag) != plan.tag:
        raise ValueError(f"{output} holds the marks of {stamp['assignment']}. Use another folder.")
    overrides = read_overrides(output / "overrides.csv")
    plan = without(plan, overrides["drop"])

    # Mark each notebook by itself.
    names, works = names_in(sources, ignore := [Path(assignment), output]), []
    chosen = {meant(row, "value", names) for row in overrides["choose"]}
    sent = ((work, file) for work, file in handed_in(sources, ignore) if work.file in names)
    for work, file in tqdm(sent, desc="Marking", total=len(names), unit=" files"):
        mark(work, file, plan, issued, work.file in chosen)
        works.append(work)
    works.sort(key=lambda work: work.file)
    others = [work.file for work in works if work.status == "no notebook"]
    if len(others) == len(works):
        raise ValueError(f"There are no notebooks in {', '.join(map(str, sources))}.")
    read = [work for work in works if work.status not in ("corrupt", "too large", "no notebook")]
    if {work.status for work in read} == {"other assignment"}:
        example = printable(f"See {read[0].file}: {read[0].reason}")
        raise ValueError(f"No submission is for {plan.name}. {example}")

    # Find the one that counts for each student, and add what the instructor entered.
    typed = {work.typed for work in works} - {""}
    listed = read_roster(Path(roster), id_column, typed) if roster else Roster()
    senders = {work.sender.label for work in works if work.sender}
    find_owners(works, listed, overrides["move"])
    works = [work for work in works if work.sender or work.status != "no notebook"]
    earlier, present = set(stamp.get("marked", [])), {*typed, *senders, *(w.id for w in works)}
    if (gone := sorted(earlier - present)) and not force:
        raise ValueError(
            f"{output} holds marks for students who are not among these submissions: "
            f"{printable(', '.join(gone))}. Give the earlier folders or zips too, or drop those "
            "students with --force."
        )
    marked = {w.sender.label if w.sender else w.typed for w in works if w.marked}
    works = one_each(works, listed, chosen)
    note_likenesses(works)
    written = add_marks(output / "written.csv", works, plan)
    add_totals(works, plan, listed, overrides)

    # Work out every file before any is written, so that a refusal changes none.
    table, grades = [_as_row(work, plan, listed) for work in works], output / "grades.csv"
    content = as_csv([table[0], *(row.values() for row in table)])
    changes = _changes(grades, table) if grades.exists() else []
    upload, about = as_upload(works, plan, listed, column)
    files = {output / "written.csv": written} if written else {}
    set_aside = None
    # A grades.csv that is not as it was written may hold marks that were entered by hand.
    if grades.exists() and sha256(grades.read_bytes()).hexdigest() != stamp.get("grades"):
        copies = (output / f"grades-edited-{number}.csv" for number in itertools.count(1))
        set_aside = next(copy for copy in copies if not copy.exists())
        files[set_aside] = grades.read_bytes()
    if not (output / "overrides.csv").exists():
        files[output / "overrides.csv"] = TEMPLATE
    stamp |= {"marked": sorted(marked | earlier & present), "grades": sha256(content).hexdigest()}
    files |= {grades: content, output / STAMP: json.dumps(stamp).encode()}
    results = {output / "upload.csv": upload, output / "report.html": report(works, plan, changes)}
    save(files | results | _feedback(output, works, plan))
    strangers = [w.id for w in works if listed.students and w.id and w.id not in listed.students]
    to_mark = sum(work.to_mark for work in works)
    return Grades(works, to_mark, strangers, others, set_aside, changes, about)


def _feedback(output: Path, works: list[Submission], plan: Plan) -> dict[Path, bytes | None]:
    """The pages and their zip. Those of an earlier run go, and the instructor's own files stay."""
    pages = {work: feedback(work, plan) for work in works if work.id and work.file}
    zipped = dict(returned(page, work.sender) for work, page in pages.items() if work.sender)
    old = [path for path in output.glob("feedback/*.html") if GENERATOR in path.read_bytes()]
    new = {output / "feedback" / page_name(work.id): page for work, page in pages.items()}
    return dict.fromkeys(old) | new | {output / "feedback.zip": as_zip(zipped) if zipped else None}


def _as_row(work: Submission, plan: Plan, roster: Roster) -> Row:
    """A student's row of grades.csv."""
    row = {"id": work.id}
    if roster.students:
        row["name"] = name_in(roster.students.get(work.id, Row()))
        row["on roster"] = "yes" if work.id in roster.students else "no"
    row["status"] = work.status
    for name, n in {"total": work.total, "out of": plan.points, "to mark": work.to_mark}.items():
        row[name] = "" if work.total is None else f"{n:g}"
    for n, exercise in plan.questions.items():
        row[f"Q{n} {exercise.name}"] = f"{work.points[n]:g}" if n in work.points else ""
    notes = " ".join([work.reason, *work.notes, *work.remarks]).strip()
    row |= {"late": work.late, "notes": notes, "typed id": work.typed, "file": work.file}
    row["feedback"] = f"feedback/{page_name(work.id)}" if work.id and work.file else ""
    return Row((name, as_text(text)) for name, text in row.items())


def _changes(path: Path, table: list[Row]) -> list[str]:
    """Each mark that differs from the last run's, save a written answer's first."""
    try:
        before = read_sheet(path, {"id", "total"}.issubset, "'id' and 'total'").rows
    except ValueError as error:
        return [f"The earlier marks could not be compared with these. {error}"]
    # Of several rows with one ID, the one with marks is kept.
    earlier = {row["id"]: row for row in sorted(before, key=lambda row: bool(row["total"]))}
    # A roster or an override can give the same work another ID.
    rows = {row[name]: row for name in ("typed id", "file", "id") for row in table if row[name]}
    changes = []
    for id, old in earlier.items():
        new = rows.get(id) or rows.get(old["file"], Row(id=id))
        was, now = _marks(old), _marks(new)
        differ = [name for name in was if was[name] != now[name]]
        differ = [name for name in differ if was[name] or not was["total"]]
        first_marks = differ == ["total"] and old["to mark"] != new["to mark"]
        if id and differ and not first_marks and old["status"] != "missing":
            shown = (f"{name} {was[name] or 'none'} to {now[name] or 'none'}" for name in differ)
            changes.append(f"{new['id']}: {', '.join(shown)}")
    return changes


def _marks(row: Row) -> Row:
    """The total and each question's points, however a spreadsheet has written them."""
    found = {m[0]: as_number(row[n]) for n in row if (m := re.match(r"(?i)q\d+|total$", n))}
    return Row((name.replace("q", "Q"), "" if n is None else f"{n:g}") for name, n in found.items())
