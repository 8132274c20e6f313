"""The marks as tables: grades.csv for the instructor, and upload.csv for their platform."""

import re
from pathlib import Path

from ..._display.text import count
from ..plan import Plan
from .pages import page_name
from .roster import ID, NAME, Roster, name_in
from .sheets import Row, as_csv, as_number, as_text, heading, read_sheet
from .submission import Submission

# Canvas's importer knows its columns by their order.
CANVAS = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section"]
ITEM = re.compile(r"\(\d+\)$|^Assignment: .*\(Real\)$")  # a column of Canvas's, or of Moodle's


def as_row(work: Submission, plan: Plan, roster: Roster) -> Row:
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


def changes_since(path: Path, table: list[Row]) -> list[str]:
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


def as_upload(
    works: list[Submission], plan: Plan, roster: Roster, named: str | None
) -> tuple[bytes, str]:
    """The file that the roster's platform imports, and a sentence about what it holds."""
    students = roster.students or {work.id: Row(id=work.id) for work in works}
    # A total that is not final has no row, since an empty cell would erase a mark on the platform.
    final = [(students[w.id], w.total or 0) for w in works if w.final and w.id in students]
    titles, top = dict(roster.titles) or {"id": "id"}, []
    column = "grade" if roster.platform == "Moodle" else _column(roster, plan, named)
    if roster.platform == "Moodle":  # the comments that are there stay as they are
        keep = [name for name in titles if name not in ("online text", "feedback comments")]
        most = as_number(next(iter(students.values()))["maximum grade"])
    elif roster.platform == "Canvas":
        keep = [*(heading(name) for name in CANVAS if heading(name) in titles), column]
        titles |= {heading(name): name for name in CANVAS}
        # Canvas separates thousands, and takes this row as the assignment's new maximum.
        most = as_number(re.sub(r"[.,\s](?=.*[.,])", "", roster.possible[column]))
        most = plan.points if most is None else most
        top = [{keep[0]: "    Points Possible", column: f"{most:g}"}]
    else:
        # Moodle gives the mark in a row with a blank ID to the student in the row above.
        full = [n for n in titles if ID.fullmatch(n) and all(row[n].strip() for row, _ in final)]
        keep, most = [*(n for n in titles if NAME.fullmatch(n) or n in full), column], None
    scale, body = most / plan.points if most else 1, []
    for row, total in final:
        if row[column] != "EX":  # excused in Canvas
            cells = {name: text if text == "-" else as_text(text) for name, text in row.items()}
            body.append(cells | {column: f"{round(total * scale, 2):g}"})
    title = titles.setdefault(column, column)
    about = f"{count(len(body), 'final total')} of {len(works)}, in the column {title!r}"
    if scale != 1:
        about += f", scaled from {plan.points:g} points to its {most:g}"
    elif roster.students and most is None:
        about += f", out of {plan.points:g}, which must be its maximum"
    elif not roster.students and any(work.sender for work in works):
        about += ", under the IDs that were typed: give --roster to check them and to import it"
    table = [[row.get(name, "") for name in keep] for row in [titles, *top, *body]]
    return as_csv(table, excel=not roster.platform), about


def _column(roster: Roster, plan: Plan, named: str | None) -> str:
    """The gradebook's column for this assignment, or the name of a new one."""
    items = {name: _words(title) for name, title in roster.titles.items() if ITEM.search(title)}
    sought = _words(named or plan.name)
    same = [name for name in items if items[name] == sought]
    near = [name for name in items if sought in items[name]]
    found = [name for name in roster.titles if named and name == heading(named)] or same or near
    if named and len(found) != 1:
        choices = ", ".join(repr(roster.titles[name]) for name in items) or "none"
        raise ValueError(f"--column is {named!r}; the assignments in the roster are {choices}.")
    if not found and len(items) == 1:
        # An export from an earlier week has only that week's column, whose marks must stay.
        [(only, words)] = items.items()
        ours, theirs = set(re.findall(r"\d+", sought)), set(re.findall(r"\d+", words))
        is_empty = all(as_number(row[only]) is None for row in roster.students.values())
        found = [only] if is_empty and (ours == theirs or not ours or not theirs) else []
    new = f"{plan.name} total" if plan.name in roster.titles else plan.name
    return found[0] if len(found) == 1 else new


def _words(title: str) -> str:
    """A title with a space around each word and number, so that week 1 is not in week 10."""
    title = re.sub(r"^Assignment: | \((\d+|Real)\)$", "", title)
    return " ".join(["", *re.findall(r"[^\W\d_]+|\d+", title.casefold()), ""])
