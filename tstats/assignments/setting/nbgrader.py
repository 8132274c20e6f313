"""The same assignment as an nbgrader source notebook, with solutions and hidden tests."""

from pathlib import Path
from typing import Any

from nbformat import v4

from ...exercises import Choice, Number
from ...exercises.questions import RIGHT
from ..plan import Plan, resolve
from ..private import load
from ..student import Assignment
from .notebook import EXAMPLE_ID, data_line, opening_cells, prompt_cells, setup_cell

CLOSING = """\
## Before you hand in

Restart the kernel and run all the cells. Check that each answer is shown as recorded, then save \
and hand in. Your code is run again to mark it, so it must work from top to bottom."""


def source_cells(plan: Plan, install_from: str | None) -> list[Any]:
    """The cells, answered for an example ID so that nbgrader can validate them."""
    identity = "# Set student_id to your ID, in quotes.\n" + _solved(f"student_id = {EXAMPLE_ID!r}")
    cells = opening_cells(plan, install_from)
    cells.append(_marked(v4.new_code_cell(identity), "student_id", solution=True))
    cells.append(_marked(setup_cell(plan), "setup"))
    for number, exercise in plan.questions.items():
        prompt, *starter = prompt_cells(number, exercise)
        cells += [_marked(prompt, f"q{number}_prompt"), *starter]
        if not isinstance(exercise, Number | Choice):
            cell = v4.new_markdown_cell("Marked by hand.")
            cells.append(_marked(cell, f"q{number}", solution=True, points=exercise.points))
            continue
        question = plan.deal(exercise, EXAMPLE_ID)
        right = question.right[0] if len(question.right) == 1 else question.right
        # A name for each answer keeps an unanswered question from inheriting the one before.
        answer = f"answer_{number}"
        source = f"{data_line(question, number)}\n\n# Set {answer} to {question.form.wanted}.\n"
        source += _solved(f"{answer} = {right!r}")
        cells.append(_marked(v4.new_code_cell(source), f"q{number}_answer", solution=True))
        # nbgrader shows hidden tests in its feedback, so they name the private file, not its code.
        own = exercise.name in plan.given
        file = f", {str(plan.file.resolve())!r}" if plan.file and own else ""
        test = (
            f"work.record({number}, {answer})\n### BEGIN HIDDEN TESTS\n"
            f"from tstats.assignments import verify\n\nverify(work, {number}, {answer}{file})\n"
            "### END HIDDEN TESTS"
        )
        cells.append(_marked(v4.new_code_cell(test), f"q{number}", points=exercise.points))
    return [*cells, v4.new_markdown_cell(CLOSING)]


def verify(work: Assignment, question: int, answer: object, questions: str | None = None) -> None:
    """Raise an AssertionError that names the mistake, unless the answer is right.

    nbgrader's hidden tests call this. `questions` is the private file, for a question from it.
    """
    [exercise] = resolve([work.questions[question - 1]], load(questions)).values()
    assert isinstance(exercise, Number | Choice)
    plan = Plan(work.tag, {}, Path(questions) if questions else None, work.private)
    if (verdict := plan.deal(exercise, work.id).judge(answer)) != RIGHT:
        raise AssertionError(verdict.message)


def _solved(code: str) -> str:
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def _marked(cell: Any, name: str, *, solution: bool = False, points: float | None = None) -> Any:
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": name,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
        **({} if points is None else {"points": points}),
    }
    return cell
