"""The final totals, in the form that the roster's platform imports.

A total that is not final has no row, since an empty cell would erase a mark on the platform.
"""

import re

from ..._display.text import count
from ..plan import Plan
from .roster import ID, NAME, Roster
from .sheets import Row, as_csv, as_number, as_text, heading
from .submission import Submission

# Canvas's importer knows its columns by their order.
CANVAS = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section"]
ITEM = re.compile(r"\(\d+\)$|^Assignment: .*\(Real\)$")  # a column of Canvas's, or of Moodle's


def as_upload(
    works: list[Submission], plan: Plan, roster: Roster, named: str | None
) -> tuple[bytes, str]:
    """The file, and a sentence about what it holds."""
    students = roster.students or {work.id: Row(id=work.id) for work in works}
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
