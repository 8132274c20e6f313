"""The assignment's notebook. All that grading needs is in its text, since editors drop metadata."""

import textwrap
from typing import Any
from urllib.parse import urlsplit

from nbformat import v4

from ... import __version__
from ...exercises import Choice, Exercise, Number, Written
from ...exercises.questions import Question
from ..plan import Plan
from ..private import IMPORTS, data_source
from ..records import TYPE_HERE, marker

EXAMPLE_ID = "instructor"
INSTRUCTIONS = """\
1. Type your student ID in the cell that asks for it. You get data of your own, so nobody else's \
numbers will be right for you.
2. In each question's cell, work out the answer and run the cell. It tells you that the answer was \
recorded, not whether it is right.
3. Round only at the end, or not at all: `answer` can be a calculation. If you type a number, give \
four significant digits or more.
4. Type each written answer in the cell marked for it."""
CLOSING = """\
## Before you hand in

Restart the kernel and run all the cells. Check that each answer is shown as recorded, save, and \
hand in this `.ipynb` file with its outputs: they are what is marked. In Colab, use File, \
Download, Download .ipynb."""
INSTALL = """\
import importlib.metadata
import importlib.util
import subprocess
import sys

# Install tstats if it is missing, or older than this assignment.
found = [each.version.split(".")[:2] for each in importlib.metadata.distributions(name="tstats")]
if not importlib.util.find_spec("tstats") or (found and list(map(int, found[0])) < [{}, {}]):
    address = {address!r}
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", address], check=True)
    importlib.invalidate_caches()"""


def student_cells(plan: Plan, install_from: str | None) -> list[Any]:
    """The cells of the notebook that students get."""
    cells = opening_cells(plan, install_from)
    cells += [v4.new_code_cell('student_id = ""  # your ID, between the quotes'), setup_cell(plan)]
    for number, exercise in plan.questions.items():
        cells += prompt_cells(number, exercise)
        if isinstance(exercise, Number | Choice):
            question = plan.deal(exercise, EXAMPLE_ID)
            source = f"{data_line(question, number)}\n\n{question.form.placeholder}"
            cells.append(v4.new_code_cell(f"{source}\nwork.record({number}, answer)"))
        else:
            cells.append(v4.new_markdown_cell(f"{marker(number)}\n\n{TYPE_HERE}"))
    return [*cells, v4.new_markdown_cell(CLOSING)]


def opening_cells(plan: Plan, install_from: str | None) -> list[Any]:
    title = f"# {plan.name}\n\n{len(plan.questions)} questions, {plan.points:g} points."
    cells = [v4.new_markdown_cell(f"{title}\n\n{INSTRUCTIONS}")]
    if install_from is not None:
        source = INSTALL.format(*__version__.split("."), address=for_pip(install_from))
        cells.append(v4.new_code_cell(source))
    return cells


def prompt_cells(number: int, exercise: Exercise) -> list[Any]:
    worth = f"{exercise.points:g} point{'s' * (exercise.points != 1)}"
    heading = f"## Question {number}: {exercise.title} ({worth})"
    hint = "\n\nRun the cell to see the options." if isinstance(exercise, Choice) else ""
    cells = [v4.new_markdown_cell(f"{heading}\n\n{exercise.prompt}{hint}")]
    if isinstance(exercise, Written) and exercise.starter:
        cells.append(v4.new_code_cell(exercise.starter))
    return cells


def data_line(question: Question, number: int) -> str:
    names = "" if question.options else ", ".join(question.data)
    return f"{names} = work.given({number})" if names else f"work.given({number})"


def setup_cell(plan: Plan) -> Any:
    """The cell that names the questions and holds what private ones need to draw their data."""
    parts = [f"# Run this cell as it is.\n{IMPORTS}\nfrom tstats.assignments import Assignment"]
    entries = []
    for number, exercise in plan.questions.items():
        given = plan.given.get(exercise.name, {})
        if "options" in given:
            entries.append(f"{exercise.name!r}: {given!r}")
        elif given and plan.file and isinstance(exercise, Number):
            parts.append(data_source(exercise, plan.file, f"data_{number}"))
            form = plan.deal(exercise, EXAMPLE_ID).form
            fields = f"'data': data_{number}, 'numbers': {form.numbers}, 'rate': {form.rate}"
            if usable := given["usable"]:
                lines = "".join(f"\n            {line!r}" for line in textwrap.wrap(usable, 72))
                fields += f", 'usable':{lines}"
            entries.append(f"{exercise.name!r}: {{{fields}}}")
    names = "".join(f"        {exercise.name!r},\n" for exercise in plan.questions.values())
    arguments = f"    student_id,\n    {plan.tag!r},\n    questions=[\n{names}    ],\n"
    if entries:
        arguments += "    private={\n" + "".join(f"        {e},\n" for e in entries) + "    },\n"
    return v4.new_code_cell("\n\n".join([*parts, f"work = Assignment(\n{arguments})"]))


def for_pip(address: str) -> str:
    """A wheel's or a repository's address, as pip wants it."""
    url = urlsplit(address := address.strip())
    archive = url.path.endswith((".whl", ".tar.gz", ".zip"))
    if address.startswith("-") or not (archive or "://" in address):
        raise ValueError(
            f"--install-from is {address!r}; give the address of a wheel or a git repository. "
            "The bare name would fetch someone else's package."
        )
    if "http" in url.scheme and url.username:
        raise ValueError("--install-from holds a user name or token, which students would see.")
    return address if archive or address.startswith("git+") else f"git+{address}"
