"""The totals for the platform's gradebook. They replace no mark that someone else put there."""

import re
from dataclasses import dataclass, replace

from ..._display.text import count
from ..plan import Plan
from .overrides import to_add
from .roster import ID, NAME, Roster
from .sheets import Row, as_csv, as_number, as_text, heading
from .stamp import Stamp
from .submission import Submission

# Canvas's importer knows its columns by their order.
CANVAS = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section"]
ITEM = re.compile(r"\(\d+\)$|^Assignment: .*\(Real\)$")  # a column of Canvas's, or of Moodle's
MOODLES = re.compile(r"\((Real|Percentage|Letter)\)$")  # any column of marks in its gradebook
EXCUSED = "EX"
NO_MARK = ("", "-", "N/A", EXCUSED)


@dataclass(frozen=True)
class Column:
    """A column of the gradebook, and its maximum if the roster gives one."""

    name: str
    most: float | None
    passed_over: str = ""  # the title of one that might have been meant, but holds other marks
    needs_most: bool = False  # no total can be scaled until the instructor gives the maximum

    @property
    def takes_marks(self) -> bool:
        return self.most != 0 and not self.needs_most

    def scaled(self, total: float, points: float) -> float:
        """The mark here for a total out of so many points."""
        return round(total if self.most is None else total * self.most / points, 2)

    def held(self, row: Row) -> str:
        """The mark that a student had when the roster was exported, if any."""
        return "" if row[self.name].strip() in NO_MARK else row[self.name].strip()

    def holds(self, row: Row, totals: list[list[float]]) -> list[bool]:
        """For each total and what it is out of, whether that is the mark that the student has."""
        mark = _exported_number(row[self.name])
        return [mark is not None and abs(mark - self.scaled(*each)) < 0.011 for each in totals]


def find_column(roster: Roster, plan: Plan, named: str | None, stamp: Stamp) -> Column:
    """The column that is named, has the notebook's name or was used before; or else a guess."""
    if roster.platform == "Moodle":
        return _column(roster, "grade")
    items = {name: _words(title) for name, title in roster.titles.items() if ITEM.search(title)}
    sought = _words(named or plan.name)
    same = [name for name in items if items[name] == sought]
    near = [name for name in items if sought in items[name]]
    if named:
        found = [name for name in roster.titles if name == heading(named)] or same or near
        if len(found) != 1:
            choices = ", ".join(repr(roster.titles[name]) for name in items) or "none"
            raise ValueError(f"--column is {named!r}; the assignments in the roster are {choices}.")
        return _column(roster, found[0])
    if len(same) == 1 or stamp.column in items:
        return _column(roster, same[0] if len(same) == 1 else stamp.column)

    if not near and len(items) == 1:  # the only one, unless it has another week's number
        [(only, words)] = items.items()
        ours, theirs = set(re.findall(r"\d+", sought)), set(re.findall(r"\d+", words))
        near = [only] if ours == theirs or not ours or not theirs else []
    new = f"{plan.name} total" if plan.name in roster.titles else plan.name
    if len(near) != 1:
        return Column(new, None)
    guess = _column(roster, near[0])
    if _holds_other_marks(guess, roster, stamp):
        return Column(new, None, passed_over=roster.titles[guess.name])
    return guess


def with_maximum(column: Column, roster: Roster, out_of: float | None) -> Column:
    """The column, with the maximum that the instructor gave if the roster has none."""
    if out_of is None:
        # Moodle imports a mark as it stands, and its assignments are out of 100 unless changed.
        is_moodle = roster.platform == "Moodle" or any(map(MOODLES.search, roster.titles.values()))
        return replace(column, needs_most=is_moodle and column.most is None)
    if column.most not in (None, out_of):
        raise ValueError(
            f"--out-of is {out_of:g}, but the roster says that the assignment is out of "
            f"{column.most:g}. Leave --out-of out, or export the roster again."
        )
    return replace(column, most=out_of)


def _column(roster: Roster, name: str) -> Column:
    if roster.platform == "Moodle":
        return Column(name, _exported_number(next(iter(roster.students.values()))["maximum grade"]))
    # Canvas leaves the cell empty for an assignment that was given no points.
    return Column(name, _exported_number(roster.possible[name] or "0") if roster.possible else None)


def _holds_other_marks(column: Column, roster: Roster, stamp: Stamp) -> bool:
    """Whether it has marks, unless the stamp names no column and most are totals from here."""
    offered = {} if stamp.column else stamp.offered
    filled = {id: row for id, row in roster.students.items() if column.held(row)}
    ours = sum(any(column.holds(row, offered.get(id, []))) for id, row in filled.items())
    return 2 * ours < len(filled)


def respect_platform(
    works: list[Submission], plan: Plan, roster: Roster, column: Column, stamp: Stamp
) -> None:
    """Make a total wait for a decision if it would replace a mark that did not come from here."""
    for work in works:
        row = roster.students.get(work.id, Row())
        held, offered = column.held(row), stamp.offered.get(work.id, [])
        if any(is_there := column.holds(row, offered)):
            # The totals before this one have been replaced, so one that returns is a correction.
            del offered[: is_there.index(True)]
        if work.kept:
            _keep(work, held, column, plan)
        elif held and work.final and column.takes_marks:
            is_ours = any(column.holds(row, [*offered, [work.total or 0, plan.points]]))
            if not is_ours and not _is_same_mark(work.replaces, held):
                ours = column.scaled(work.total or 0, plan.points)
                work.wait(
                    f"The gradebook has {held}, which did not come from here, and the total would "
                    f"make it {ours:g}. Add {to_add('keep', work.id)} "
                    f"or {to_add('replace', work.id, held)}."
                )


def _keep(work: Submission, held: str, column: Column, plan: Plan) -> None:
    if held:
        work.remarks.append(f"The mark of {held} in the gradebook was entered by hand, and stands.")
    if (mark := _exported_number(held)) is not None:
        total = mark * plan.points / column.most if column.most else mark
        work.total, work.to_mark, work.final = total, 0, True


def _is_same_mark(typed: str, held: str) -> bool:
    number = _exported_number(typed)
    return typed.strip() == held or (number is not None and number == _exported_number(held))


def as_upload(
    works: list[Submission], plan: Plan, roster: Roster, column: Column, stamp: Stamp
) -> tuple[bytes, str]:
    """The file that the platform imports, and a sentence about it. The stamp notes its totals."""
    students = roster.students or {work.id: Row(id=work.id) for work in works}
    # A total that is not final has no row, since an empty cell would erase a mark on the platform.
    final = [w for w in works if w.final and not w.kept and w.id in students]
    final = [w for w in final if column.takes_marks and students[w.id][column.name] != EXCUSED]
    titles, top = dict(roster.titles) or {"id": "id"}, []
    if roster.platform == "Moodle":  # the comments that are there stay as they are
        keep = [name for name in titles if name not in ("online text", "feedback comments")]
    elif roster.platform == "Canvas":
        keep = [*(heading(name) for name in CANVAS if heading(name) in titles), column.name]
        titles |= {heading(name): name for name in CANVAS}
        # Canvas takes this row as the assignment's new maximum.
        most = plan.points if column.most is None else column.most
        top = [{keep[0]: "    Points Possible", column.name: f"{most:g}"}]
    else:
        # Moodle gives the mark in a row with a blank ID to the student in the row above.
        rows = [students[work.id] for work in final]
        full = [n for n in titles if ID.fullmatch(n) and all(row[n].strip() for row in rows)]
        keep = [*(n for n in titles if NAME.fullmatch(n) or n in full), column.name]
    body = []
    for work in final:
        total, row = [work.total or 0, plan.points], students[work.id]
        cells = {name: text if text == "-" else as_text(text) for name, text in row.items()}
        body.append(cells | {column.name: f"{column.scaled(*total):g}"})
        if stamp.offered.setdefault(work.id, [])[-1:] != [total]:
            stamp.offered[work.id].append(total)
    if roster.students:
        stamp.column = column.name
    titles.setdefault(column.name, column.name)
    table = [[row.get(name, "") for name in keep] for row in [titles, *top, *body]]
    about = f"{count(len(body), 'final total')} of {len(works)}, {_where(plan, roster, column)}"
    if not roster.students and any(work.sender for work in works):
        about += ", under the IDs that were typed: give --roster to check them and to import it"
    return as_csv(table, excel=not roster.platform), about


def _where(plan: Plan, roster: Roster, column: Column) -> str:
    """In which column the totals go, and on what scale."""
    is_new = bool(roster.students) and column.name not in roster.titles
    title = roster.titles.get(column.name, column.name)
    where = f"in {'a new' if is_new else 'the'} column {title!r}"
    if column.most == 0:
        where += ", which is worth 0 points. To upload any, give it points and export again"
    elif column.needs_most:
        where += (
            ", whose maximum is not in Moodle's export. To upload any, add --out-of 100, or "
            "whatever its maximum grade is there"
        )
    elif column.most not in (None, plan.points):
        where += f", scaled from {plan.points:g} points to its {column.most:g}"
    elif column.most is None and roster.students and roster.platform != "Canvas":
        where += f", out of {plan.points:g}, which must be its maximum unless you give --out-of"
    if column.passed_over:
        where += f", since {column.passed_over!r} holds other marks"
    if is_new and any(map(ITEM.search, roster.titles.values())):
        where += ". To use a column that exists, give its title as --column"
    return where


def _exported_number(text: str) -> float | None:
    """A number as a platform writes it. Canvas separates thousands."""
    return as_number(re.sub(r"[.,\s](?=.*[.,])", "", text))


def _words(title: str) -> str:
    """A title with a space around each word and number, so that week 1 is not in week 10."""
    title = re.sub(r"^Assignment: | \((\d+|Real)\)$", "", title)
    return " ".join(["", *re.findall(r"[^\W\d_]+|\d+", title.casefold()), ""])
