"""The sheet in which the instructor marks written answers, and questions that were held back.

A row is found by its key, never by the ID, which a spreadsheet may turn into a number or a date.
No cell that the instructor filled is ever changed or removed.
"""

import re
from pathlib import Path

from ...exercises import Written
from ...exercises.data import as_lines
from ...exercises.questions import RIGHT
from ..plan import INTERPRETATION, Plan
from ..records import digest
from .answers import as_shown
from .sheets import Row, Sheet, as_csv, as_number, as_text, heading, read_sheet, saved_beside
from .submission import Submission
from .words import ELSEWHERE, shortened

COLUMNS = [
    *("id", "question", "mark", "out of", "comment", "answer", "rubric", "their result"),
    *("their data", "typed elsewhere", "prompt", "check", "key"),
]
# Whose answer to which question, then which text. The letters keep a spreadsheet from reformatting.
KEY = re.compile(r"k[0-9a-f]{12}[tu][0-9a-f]{6}")
CHANGED = "The answer or its points changed after marking. Check the mark, then clear this cell."
ANY_RUBRIC = (
    "Half for saying correctly what the result or the evidence is, in the terms of the problem. "
    "Half for answering the rest with a sound reason, claiming no more than the data show."
)


def add_marks(path: Path, works: list[Submission], plan: Plan) -> bytes | None:
    """Give the students their marks from the sheet and its copies. Return it, if it has changed."""
    sheet = _read(path) if path.exists() else Sheet(path, {}, {})
    before = [list(row.values()) for row in sheet.rows.values()]
    sheet.columns |= {name: name for name in COLUMNS if name not in sheet.columns}
    try:
        copies = [_read(copy) for copy in saved_beside(path)]
    except ValueError as error:
        raise ValueError(f"{error} Then move the unreadable file out of {path.parent}.") from None
    rows = _join(sheet, copies)
    wanted = [(w, n) for n in plan.counted for w in works if w.marked and n not in w.verdicts]
    found: dict[tuple[Submission, int], Row] = {}
    # A mark follows its answer when that turns out to be the work of someone else.
    for place, if_same in [(0, True), (1, True), (0, False)]:
        for work, number in (each for each in wanted if each not in found):
            row = rows.get(whose := _owners(work, number, plan)[place])
            if row and (not if_same or _is_same(row, work, number, plan)):
                found[work, number] = rows.pop(whose)
    for row in rows.values():  # an answer that no longer counts stays only if it was worked on
        if not any(row[name].strip() for name in _own(sheet)):
            row.clear()

    table = list(sheet.rows.values())
    for work, number in wanted:
        if (row := found.get((work, number))) is None:
            table.append(row := dict.fromkeys(sheet.columns, ""))
        most, entered = plan.questions[number].points, row["mark"].strip()
        if entered and not _is_same(row, work, number, plan):
            row["check"] = CHANGED
        key = f"{_owners(work, number, plan)[0]}u{_version(work, number, plan)}"
        if row["key"].strip().lower() != key or work.id != work.typed:
            row |= {"id": as_text(work.id), "answer": as_text(work.answers[number]), "key": key}
        row |= {name: as_text(text) for name, text in _context(work, number, plan).items()}
        if row["check"].strip() == CHANGED:
            work.notes.append(f"Q{number} changed after it was marked: see {path.name}.")
            continue
        work.comments[number] = row["comment"].strip()
        if entered:
            if (mark := as_number(entered)) is None or not 0 <= mark <= most:
                cause = f"the mark is {entered!r:.40}; it must be a number from 0 to {most:g}."
                raise ValueError(f"{row['#where']}: {cause}")
            work.points[number] = mark
        elif not work.answers[number] and number not in work.held:
            work.points[number] = 0
    body = [[row[name] for name in sheet.columns] for row in table if row]
    return as_csv([sheet.columns.values(), *body], sheet.separator) if body != before else None


def _own(sheet: Sheet) -> set[str]:
    """The columns that the instructor fills."""
    return {"mark", "comment"} | (sheet.columns.keys() - COLUMNS)


def _read(path: Path) -> Sheet:
    sheet = read_sheet(path, {"mark", "check", "key"}.issubset, "'mark', 'check' and 'key'")
    if any(name.startswith("mark #") for name in sheet.columns):
        raise ValueError(f"{path} has two columns called 'mark'. Rename one.")
    return sheet


def _join(sheet: Sheet, copies: list[Sheet]) -> dict[str, Row]:
    """One row of the sheet for each answer, with the marks from repeated rows and from copies."""
    rows: dict[str, Row] = {}
    for each, line, row in [(s, *item) for s in (sheet, *copies) for item in s.rows.items()]:
        where, key = f"{each.path}, row {line}", row["key"].strip().lower()
        row |= {name: "" for name in sheet.columns if name not in row}
        if not KEY.fullmatch(key):
            if row["mark"].strip() or key:
                raise ValueError(
                    f"{where}: the 'key' cell is empty or changed, so the mark belongs to nobody. "
                    "Restore it from a copy, or delete the row and mark the answer again."
                )
            continue
        first = rows.setdefault(key[:13], row)
        first.setdefault("#where", where)
        if first is row:
            if each is not sheet:
                sheet.rows[-len(rows)] = row
            continue
        mark, other = (
            text and as_number(text) for text in (r["mark"].strip() for r in (first, row))
        )
        if mark == "" and other != "":
            first |= {"#where": where} | {n: row[n] for n in ("mark", "key", "check", "answer")}
        # A copy that was made before the answer changed has nothing to say about it.
        if each is sheet or key == first["key"].strip().lower():
            if "" not in (mark, other) and mark != other:
                raise ValueError(
                    f"{first['#where']} and {where} give one answer two different marks. Make them "
                    "agree, or clear one."
                )
            for name in _own(sheet) - {"mark"}:
                if row[name].strip() not in first[name] and (each is sheet or not first[name]):
                    first[name] = f"{first[name]}\n{row[name]}".strip()
        if each is sheet:
            row.clear()
    return rows


def _owners(work: Submission, number: int, plan: Plan) -> list[str]:
    """The start of this answer's key, and the one that it would have had as another's work."""
    owners = [work.typed, [work.typed, work.sender.number if work.sender else work.id]]
    keys = ["k" + digest(plan.tag, owner, number, length=12) for owner in owners]
    return keys if work.id == work.typed else keys[::-1]


def _version(work: Submission, number: int, plan: Plan) -> str:
    """A hash of all that a mark is given for."""
    exercise = plan.questions[number]
    result = work.answers[number - 1] if exercise.name.endswith(INTERPRETATION) else ""
    return digest(work.answers[number], result, float(exercise.points), length=6)


def _is_same(row: Row, work: Submission, number: int, plan: Plan) -> bool:
    """Whether the row was marked on the answer as it is now."""
    if (version := row["key"].strip().lower()[13:]).startswith("u"):
        return version == f"u{_version(work, number, plan)}"
    # A row of 0.1.0. Where that showed too little, a marker who gave points has seen the notebook.
    unseen = re.search(rf"^$|base64,|Cut short|{ELSEWHERE[1:35]}", row["answer"])
    same = heading(row["answer"]) == heading(as_text(work.answers[number]))
    worth = as_number(row["out of"]) in (None, plan.questions[number].points)
    return worth and (same or bool(unseen and as_number(row["mark"])))


def _context(work: Submission, number: int, plan: Plan) -> Row:
    """What was asked and, for a result of the student's own, that result and their data."""
    exercise, about = plan.questions[number], number
    prompt, result, data = exercise.prompt, "", ""
    if exercise.name.endswith(INTERPRETATION):
        about = number - 1
        prompt += f" Question {about} was: {plan.questions[about].prompt}"
    if question := work.questions.get(about):
        data, answer = " | ".join(as_lines(question.data)), work.answers[about]
        should = f" (should be {as_shown(question.right, question, digits=5)})"
        if work.verdicts.get(about) == RIGHT:
            result = f"right: {answer}"
        else:
            wrong = f"wrong: {answer}" if answer else "none"
            result = ("held back" if about in work.held else wrong) + should
    rubric = exercise.rubric or ANY_RUBRIC if isinstance(exercise, Written) else work.held[number]
    others = "\n\n".join(text for text in work.elsewhere if text not in work.answers[number])
    return {
        **{"question": f"Q{number}", "out of": f"{exercise.points:g}", "their result": result},
        **{"rubric": " ".join(rubric.split()), "prompt": " ".join(prompt.split())},
        **{"their data": data, "typed elsewhere": shortened(others)},
    }
