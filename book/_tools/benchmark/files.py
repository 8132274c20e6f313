"""Reading tables, and the commands, each of which starts a Python of its own."""

import contextlib
import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

import tstats as ts

from .race import SCRATCH, Call, Race, long_table


def read_table(suffix: str, rows: int) -> Race:
    path = Path(SCRATCH.name, f"{rows}.{suffix}")
    table = long_table(rows // 2).round(3)[["G", "pair", "y"]]
    write: Any = table.to_csv if suffix == "csv" else table.to_excel
    read: Any = pd.read_csv if suffix == "csv" else pd.read_excel
    write(path, index=False)
    return Race(
        lambda: ts.read_table(path, numbers=["y"], labels=["G"]).y.mean(),
        {"pandas": lambda: read(path).y.mean()},
    )


def load(rows: int) -> Race:
    """There is no peer: after its first call, ours only copies a table that it has kept."""
    name = {12: "f1_scores", 1314: "smokers"}[rows]
    return Race(lambda: ts.datasets.load(name))


def python(*arguments: object) -> Call:
    """Each run has an empty folder to write in, so that none finds the work done."""

    def run() -> int:
        words, folder = [sys.executable, *map(str, arguments)], tempfile.mkdtemp(dir=SCRATCH.name)
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        assert not done.returncode, done.stderr
        return done.returncode

    return run


def command(*arguments: object) -> Race:
    return Race(python("-m", "tstats", *arguments), traced=False)


def importing(_: int) -> Race:
    return Race(python("-c", "import tstats"), {"pingouin": python("-c", "import pingouin")})


def listing(_: int) -> Race:
    return command("list")


def site(_: int) -> Race:
    """The whole site, with its decks and its search index. No notebook is run."""
    make = partial(subprocess.run, ["make", "book"], capture_output=True, check=True)
    return Race(make, traced=False)


def assign(chapters: int) -> Race:
    return command("assign", "--chapters", f"1-{chapters}", "-o", "week.ipynb")


def quiz(kind: str, variants: int) -> Race:
    output = {"moodle": "quiz.xml", "canvas": "quiz.zip", "paper": "quiz"}[kind]
    return command("quiz", "--chapters", 1, "--variants", variants, "--format", kind, "-o", output)


def grade(students: int) -> Race:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    assignment, submissions = folder / "week.ipynb", folder / "submissions"
    submissions.mkdir()
    command("assign", "--chapters", 1, "-o", assignment).ours()
    for student in range(students):
        nbformat.write(completed(assignment, f"s{student}"), submissions / f"s{student}.ipynb")
    return command("grade", assignment, submissions, "-o", "marks")


def completed(assignment: Path, student: str) -> Any:
    """The notebook as a student hands it in, with an answer to each question."""
    notebook, names = nbformat.read(assignment, 4), dict[str, Any]()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = cell.source.replace('student_id = ""', f'student_id = "{student}"')
            cell.source = cell.source.replace("answer = ...", "answer = 0.5")
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(cell.source, names)
            cell.outputs = [
                nbformat.NotebookNode(output_type="stream", name="stdout", text=printed.getvalue())
            ]
    return notebook
