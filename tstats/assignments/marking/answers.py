"""Marking one notebook from what it printed. A question in doubt is held back for the marker."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...exercises import Choice, Number
from ...exercises.questions import RIGHT, Question, Verdict
from ..plan import Plan
from ..records import LONGEST_ID, TYPED_ID, Fault, Record, plain_id, read_record
from .cells import Cell, read_cells
from .files import File
from .submission import Submission
from .words import shortened, typed_answers

NOT_RUN = Verdict(
    "blank",
    "No answer was recorded: this cell was not run, stopped at an error, or does not call "
    "work.record with this question's number.",
)
SETS_ANSWER = re.compile(r"\banswer\b[\w ,:)\]]{0,40}=(?!=| *\.\.\.)|record\(\d+,(?! *answer *\))")
READS_KEY = re.compile(r"exercises\.[a-z_]|\b(deal|verify)\(|\.answer\(|work\._|tstats-record")


class Try(NamedTuple):
    """A record, its cell, and the question under whose heading it stands: its own if under none."""

    record: Record
    cell: Cell
    under: int


def mark(file: File, plan: Plan, issued: Sequence[str], chosen: bool) -> Submission:
    """Mark a notebook, or say why not. `issued` holds the text of the assignment's own cells."""
    work = Submission(file.name, sender=file.sender, source=file.source)
    try:
        cells, tries, damaged = _read(file, plan)
        _identify(work, cells, [each.record for each in tries], plan, chosen)
    except Fault as fault:
        work.status, work.reason = fault.args
        return work
    known = {line.strip() for source in issued for line in source.split("\n")}
    sections, by_number = defaultdict(list), defaultdict(list)
    for cell in cells:
        for number in {cell.under, *map(int, re.findall(r"work\.given\((\d{1,4})\)", cell.source))}:
            sections[number].append(cell)
    for each in tries:
        for number in {each.record.question, each.under}:
            by_number[number].append(each)
    # Execution counts give the order only if no restart or rerun has left a gap or a repeat.
    counts = sorted(cell.count for cell in cells if cell.count)
    in_order = bool(counts) and counts == list(range(counts[0], counts[0] + len(counts)))

    for number, exercise in plan.questions.items():
        if not isinstance(exercise, Number | Choice):
            continue
        lines = (line for cell in sections[number] for line in cell.source.split("\n"))
        added = "\n".join(line for line in lines if line.strip() not in known)
        try:
            question = work.questions[number] = _deal(plan, exercise, work.typed)
            if number in damaged:
                raise damaged[number]
            counted = _counted(work, number, by_number[number], in_order)
            shown, verdict = _judge(number, question, counted, by_number[number])
            if counted:
                _check_data(counted.record, question, plan, work.typed)
                _check_code(work, counted, verdict, sections[number], added)
            work.answers[number], work.verdicts[number] = shown, verdict
            work.points[number] = exercise.points if verdict == RIGHT else 0
        except Fault as fault:
            work.status, work.held[number] = fault.args
            work.answers[number] = shortened(added)
            work.notes.append(f"Q{number} is held back. {work.held[number]}")
    words, work.elsewhere = typed_answers(cells, issued, plan.questions.keys() - work.answers)
    work.answers |= words
    work.notes += _slips(tries)
    if any(READS_KEY.search(cell.code) for cell in cells):
        work.notes.append("Its code seems to read the answer key or to write its own records.")
    if unread := [str(n) for n, v in work.verdicts.items() if v.outcome == "unreadable"]:
        work.notes.append(f"Answers in the wrong form, which got 0: {', '.join(unread)}.")
    if unrun := [str(n) for n, verdict in work.verdicts.items() if verdict is NOT_RUN]:
        work.status = work.status if work.held else "partly run"
        work.reason = f"These questions left no record: {', '.join(unrun)}."
    elif not work.held and not any(work.answers.values()):
        work.status, work.reason = "blank", "It was run, but nothing is answered."
    return work


def _read(file: File, plan: Plan) -> tuple[list[Cell], list[Try], dict[int, Fault]]:
    """The cells, the records in the order in which they were made, and any damaged ones."""
    try:
        cells = read_cells(file.read())
    except Fault:
        raise
    except Exception as error:  # a damaged file can fail in any way, and must not stop the rest
        raise Fault("corrupt", f"It cannot be read as a notebook. {error!s:.100}") from None
    tries, damaged = [], {}
    for cell in cells:
        for text in cell.records:
            try:
                record = read_record(text)
                tries.append(Try(record, cell, cell.under or record.question))
            except Fault as fault:
                damaged[cell.under] = fault
    if damaged and not tries:
        raise next(iter(damaged.values()))
    # A cell pasted from last week's notebook brings its record along.
    tries = [each for each in tries if each.record.assignment == plan.tag] or tries
    return cells, sorted(tries, key=lambda each: (each.record.time, each.cell.count)), damaged


def _identify(
    work: Submission, cells: list[Cell], records: list[Record], plan: Plan, chosen: bool
) -> None:
    """Find which ID the notebook was run with, and whether it is this assignment's."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    typed = [plain_id(text) for _, text in TYPED_ID.findall(code)][-1:]
    run_as = [plain_id(record.id) for record in reversed(records)]
    work.id = work.typed = next(filter(None, [*typed, *run_as]), "")[:LONGEST_ID]
    work.time = max((record.time for record in records), default=0)
    tags = {record.assignment for record in records}
    if tags and plan.tag not in tags:
        raise Fault("other assignment", f"It is for {min(tags):.60}, and this is {plan.tag}.")
    if not tags and plan.tag not in code:
        raise Fault("other assignment", f"It is not a copy of {plan.tag}.")
    if not any(cell.has_output for cell in cells):
        raise Fault("never run", "It was not run, or was saved without its outputs.")
    if not work.typed:
        raise Fault("no ID", "No ID was entered in quotes, so no data were drawn.")
    if not records:
        raise Fault("never run", "Its set-up cell was not run, or stopped at an error.")
    if work.typed not in run_as:
        work.typed = run_as[0][:LONGEST_ID]
        if not chosen:
            work.notes.append(f"It was run as {work.typed}.")
            raise Fault("ID changed", "The ID was changed after the cells had been run.")


def _counted(work: Submission, number: int, tries: list[Try], in_order: bool) -> Try | None:
    """The last try. A blank copy of a cell never displaces an answer, nor does a stray one."""

    def standing(each: Try) -> tuple[bool, ...]:
        record = each.record
        return record.tried, record.id == work.typed, each.under == number, not record.unreadable

    tries = [each for each in tries if each.record.question == number]
    best = max(map(standing, tries), default=None)
    rivals = list({each.cell: each for each in tries if standing(each) == best}.values())
    if len({str(each.record.answer) for each in rivals}) > 1:
        outcome = "The latest counts."
        if not in_order and not all(each.record.time for each in rivals):
            outcome = "Their order is unknown, so the best counts."
            rivals.sort(key=lambda each: work.questions[number].judge(each.record.answer) == RIGHT)
        work.notes.append(f"Q{number} has records that disagree. {outcome}")
    return rivals[-1] if rivals else None


def _judge(
    number: int, question: Question, counted: Try | None, tries: list[Try]
) -> tuple[str, Verdict]:
    """The answer as text, and the verdict on it."""
    shown, verdict = _answer(counted.record, question) if counted else ("", NOT_RUN)
    misnumbered = [each for each in tries if each.record.tried and each.record.question != number]
    if misnumbered and not shown:  # this question's answer, or another's cell that was moved here
        shown, verdict = _answer(misnumbered[-1].record, question)
        if verdict != RIGHT:
            shown, verdict = "", Verdict("wrong", "No answer has this question's number.")
    if verdict != RIGHT and (slips := _slips(tries)):
        verdict = Verdict(verdict.outcome, " ".join([*slips, verdict.message]))
    return shown, verdict


def _deal(plan: Plan, exercise: Number | Choice, student: str) -> Question:
    try:
        return plan.deal(exercise, student)
    except Exception as error:  # one formula that fails must not stop the rest
        raise Fault("no key", f"The right answer could not be computed. {error}") from None


def _check_data(record: Record, question: Question, plan: Plan, typed: str) -> None:
    if record.tried and record.id != typed:
        verdict = _deal(plan, question.exercise, record.id).judge(record.answer)
        raise Fault("ID changed", f"It was answered as {record.id:.100}. For that ID: {verdict}")
    if record.tried and record.data != question.fingerprint:
        raise Fault(
            "data differ",
            f"Its answer, {record.answer!s:.60}, is for other data than this ID gets. First check "
            "that the question has not changed. If it has not, the notebook's set-up cell or a "
            "record was edited.",
        )


def _check_code(
    work: Submission, counted: Try, verdict: Verdict, cells: list[Cell], added: str
) -> None:
    """Hold a question back, or note it, if its record does not fit what was typed."""
    record, number = counted.record, counted.record.question
    if verdict.outcome == "blank" and added.strip():
        raise Fault("unclear", "Something was typed, but no answer was recorded.")
    code = "\n".join(cell.code for cell in cells)
    if record.tried and not SETS_ANSWER.search(code):
        if "answer = ..." not in code and not SETS_ANSWER.search(counted.cell.code):
            raise Fault("unclear", "Its cell never sets `answer`, which kept an earlier value.")
        if verdict == RIGHT:
            work.notes.append(f"Q{number} is right, but its answer cell is not filled in.")


def _slips(tries: list[Try]) -> list[str]:
    astray = {(t.under, t.record.question) for t in tries if t.record.tried}
    text = "A cell under question {} calls work.record for question {}."
    return [text.format(under, named) for under, named in sorted(astray) if under != named][:20]


def _answer(record: Record, question: Question) -> tuple[str, Verdict]:
    if record.unreadable:
        return "(not recorded)", Verdict("unreadable", record.unreadable[:200])
    verdict = question.judge(record.answer)
    if verdict.outcome == "blank":
        return "", Verdict("blank", "Not answered.")
    if verdict.outcome == "unreadable":
        return "(not recorded)", verdict
    return as_shown(question.form.read(record.answer), question), verdict


def as_shown(answer: Sequence[float] | str, question: Question, digits: int = 7) -> str:
    """A number, an interval or an option as text."""
    if isinstance(answer, str):
        return f"{answer}: {question.options[answer]}"
    return " to ".join(f"{number:.{digits}g}" for number in answer)
