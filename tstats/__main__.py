"""The command line: `tstats list`, `assign`, `grade` and `quiz`."""

import argparse
import io
import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import __version__
from ._display.text import count
from .assignments import assign, grade
from .assignments.marking.sheets import printable
from .exercises import Written
from .exercises.catalogue import LETTERED, chapters, in_chapter

SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an ID may not fit a Windows console
    try:
        for name, read in [("chapters", chapter_numbers), ("exercises", _items)]:
            if name in options:
                setattr(options, name, read(getattr(options, name)))
        commands = {"list": _list, "assign": _assign, "grade": _grade, "quiz": _quiz}
        commands[vars(options).pop("command")](options)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `tstats list | head`; Python flushes once more as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, ValueError) as error:
        print(f"tstats: {error}", file=sys.stderr)
        return 1
    return 0


def chapter_numbers(words: Sequence[str]) -> list[int]:
    """The chapters in a list such as "1-3,5", or "A,B" for the pages before chapter 1."""
    numbers: list[int] = []
    for part in _items([re.sub(r"\s*[-–]\s*", "-", " ".join(words))]):
        if part.upper() in LETTERED:
            numbers.append(LETTERED[part.upper()])
            continue
        found = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise ValueError(f"--chapters has {part!r}; write chapters as in 1-3 or A,B,1,5-7.")
        first, *rest = range(int(found[1]), int(found[2] or found[1]) + 1)
        numbers += [first, *(number for number in rest if number in chapters())]
    return numbers


def _items(words: Sequence[str]) -> list[str]:
    return " ".join(words).replace(",", " ").split()


def _list(options: argparse.Namespace) -> None:
    for number in options.chapters or chapters():
        for label, exercise in in_chapter(number).items():
            kind = type(exercise).__name__.lower()
            print(f"{label:<5} {kind:<8} {exercise.name:<45} {exercise.title}")


def _assign(options: argparse.Namespace) -> None:
    plan = assign(**vars(options))
    by_hand = sum(isinstance(exercise, Written) for exercise in plan.questions.values())
    print(
        f"Wrote {options.output}: {count(len(plan.questions), 'question')}, {by_hand} to mark by "
        f"hand, {plan.points:g} points."
    )
    if options.nbgrader:
        print("It holds solutions: give students the version that nbgrader releases.")
    else:
        print("Give it to your students, and keep a copy for `tstats grade`.")


def _grade(options: argparse.Namespace) -> None:
    grades = grade(**vars(options))
    rows, output = grades.submissions, options.output
    statuses = Counter(row.status for row in rows).most_common()
    print(f"Wrote {output / 'grades.csv'}: {', '.join(f'{n} {name}' for name, n in statuses)}.")
    _show("Not marked", [f"{r.file} ({r.status})" for r in rows if r.file and not r.marked])
    _show("Missing", [row.id for row in rows if not row.file])
    _show("Not on the roster", grades.not_on_roster)
    _show("Late", [row.id for row in rows if row.late])
    _show("Marked, but see the notes", [r.id for r in rows if r.marked and (r.notes or r.reason)])
    _show("Skipped, as they are not notebooks", grades.other_files)
    _show("Changed since the last run", grades.changes, most=len(grades.changes))
    decisions = [f"{row.id}: {decision}" for row in rows for decision in row.decisions]
    _show(f"For you to decide, in {output / 'overrides.csv'}", decisions, most=len(decisions))
    if grades.set_aside:
        print(f"grades.csv had been edited. Your version is kept as {grades.set_aside}.")
    if grades.to_mark:
        answers = count(grades.to_mark, "answer")
        print(f"{answers} to mark: fill in {output / 'written.csv'} and run this again.")
    print(f"{output / 'upload.csv'}: {printable(grades.upload)}.")
    if any(row.sender for row in rows):
        pages = output / "feedback"
        print(f"{output / 'feedback.zip'} returns the pages in {pages}. Upload it after the marks.")
        _show("Return by hand", [row.id for row in rows if row.id and row.file and not row.sender])
    else:
        print(f"Feedback pages are in {output / 'feedback'}.")
    if options.roster:
        print("After an upload, export the roster again, so that marks corrected there are seen.")
    print(f"{output / 'report.html'} shows what to teach again.")


def _quiz(options: argparse.Namespace) -> None:
    from .assignments.quiz import quiz  # the other commands need not load a Markdown parser

    exercises, left_off, seed_file = quiz(**vars(options))
    questions, variants = count(len(exercises), "question"), count(options.variants, "variant")
    print(f"Wrote {options.output}: {questions} in {variants}. It holds the answers.")
    _show("Left off, as they need Python", [f"{e.label or e.name} {e.title}" for e in left_off])
    print(f"Keep {seed_file} secret. With it, this command writes the same quiz again.")


def _show(title: str, items: Sequence[str], most: int = 10) -> None:
    if items:
        more = [f"and {len(items) - most} more"] * (len(items) > most)
        lines = [" ".join(printable(item).split()) for item in items[:most]] + more
        print(f"{title}:", *lines, sep="\n  ")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tstats", description="Set and mark assignments.")
    parser.add_argument("--version", action="version", version=f"tstats {__version__}")
    command = parser.add_subparsers(required=True, dest="command", metavar="COMMAND").add_parser

    add = (choosing := argparse.ArgumentParser(add_help=False)).add_argument
    add("--chapters", **SEVERAL, metavar="1-3", help="set their self-checking exercises")
    add("--exercises", **SEVERAL, metavar="1.2", help="by label or name: see `tstats list`")
    add("--questions", type=Path, metavar="FILE", help="your own, in Python")

    add = command("list", help="list the book's exercises").add_argument
    add("--chapters", **SEVERAL, metavar="1-3", help="only these")

    add = command("assign", help="write an assignment's notebook", parents=[choosing]).add_argument
    add("-o", "--output", type=Path, required=True, metavar="NOTEBOOK", help="such as week1.ipynb")
    add("--install-from", metavar="ADDRESS", help="a wheel or repository, for use in Colab")
    add("--nbgrader", action="store_true", help="write an nbgrader source notebook")
    add("--force", action="store_true", help="replace the notebook if it exists")

    add = command("grade", help="mark the notebooks that came back").add_argument
    add("assignment", type=Path, help="the notebook that `tstats assign` wrote")
    add("submissions", type=Path, nargs="+", help="folders or zips of the students' notebooks")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="where the marks go")
    add("--roster", type=Path, metavar="FILE", help="the platform's export, or a list of IDs")
    add("--id-column", metavar="HEADING", help="which column of the roster holds the IDs")
    add("--column", metavar="NAME", help="the assignment's name in the gradebook")
    add("--out-of", type=float, metavar="100", help="its maximum there, if the roster has none")
    add("--force", action="store_true", help="drop students marked before who are now absent")
    add("--questions", type=Path, metavar="FILE", help="the file that `assign` was given")

    add = command("quiz", help="write a supervised test", parents=[choosing]).add_argument
    add("--format", required=True, choices=["moodle", "canvas", "paper"])
    add("-o", "--output", type=Path, required=True, help="an .xml file, a .zip or a folder")
    add("--variants", type=int, default=30, metavar="N", help="of each question; 30 by default")
    add("--seed", metavar="SECRET", help="by default, made at random and kept beside the output")
    add("--force", action="store_true", help="replace a different quiz of that name")
    return parser


if __name__ == "__main__":
    sys.exit(main())
