"""The instructor's own questions, of which a student's notebook gets the data and nothing else.

The notebook must draw data for any ID, so it receives a copy of each `data` function. It cannot
tell whether a draw meets `require` and has an answer. That is settled beforehand for a stock of
numbered draws, and the notebook is told which to use.
"""

import ast
import re
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from itertools import permutations
from keyword import kwlist
from os import PathLike
from pathlib import Path
from typing import Any

from ..exercises import Choice, Draw, Exercise, Number
from ..exercises.data import fingerprint
from ..exercises.dealing import shuffle, solve, suitable
from ..exercises.questions import Question

STOCK = 2000
FEWEST_USABLE = 200
MOST_COPYING = 0.5
# The notebook's own names, which a question's data must not replace.
RESERVED = {"answer", "work", "student_id", "np", "pd", "plt", "smf", "stats", "ts", *kwlist}
# How repr shows what Python makes of TeX's \bar, \frac or \theta in a string that is not raw.
MANGLED_TEX = re.compile(r"(?<!\\)\\(x[01]|tau|text|theta|times|rho|right)")
IMPORTS = "import numpy as np, pandas as pd, scipy.stats as stats, tstats as ts"  # for `data`


def load(path: str | PathLike[str] | None) -> list[Exercise]:
    """Run the instructor's file, if there is one. It defines a list called `EXERCISES`."""
    if not path:
        return []
    source = Path(path).read_bytes()
    names: dict[str, Any] = {"__name__": "questions", "__file__": str(path)}
    with blamed_on(path):
        exec(compile(source, str(path), "exec"), names)
    found = names.get("EXERCISES")
    if not (isinstance(found, list | tuple) and found):
        raise ValueError(f"{path} must define a list of questions called EXERCISES.")
    if not all(isinstance(exercise, Exercise) and "." not in exercise.name for exercise in found):
        raise ValueError(
            f"In {path}, EXERCISES may hold only Number, Choice and Written questions, with no "
            "dot in their names."
        )
    return list(found)


@contextmanager
def blamed_on(path: str | PathLike[str] | None) -> Iterator[None]:
    """Report an error in the instructor's code by its line."""
    try:
        yield
    except Exception as error:
        if not path:
            raise
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        raise ValueError(f"{path}{lines[-1] if lines else ''}: {kind}{error}") from error


def deal_own(
    exercise: Number | Choice, tag: str, student: str, given: Mapping[str, Any]
) -> Question:
    """A student's question, by what their notebook was `given` of it."""
    draw = Draw(tag, student, exercise.name)
    if isinstance(exercise, Choice):
        options = given["options"]
        return shuffle(_as_worded(exercise, options), draw, options, known_as=options)
    if bits := int(given.get("usable") or "0", 16):
        draw = Draw(exercise.name, draw.choice([n for n in range(STOCK) if bits >> n & 1]))
    return solve(exercise, exercise.data(draw))


def _as_worded(exercise: Choice, options: Sequence[str]) -> Choice:
    """A choice with the options of its notebook, which the instructor may since have reworded."""
    rights = [exercise.right]
    if exercise.right not in options:
        gone = [text for text in options if text not in exercise.options]
        # A wrong guess here would cost marks, so only a plain likeness will do.
        rights = gone if len(gone) == 1 else get_close_matches(exercise.right, gone, cutoff=0.75)
    if len(rights) != 1:
        raise ValueError(
            f"In {exercise.name}, it is not clear which of the options that students were given "
            "is the right one. Put `right` back in the words of their notebook."
        )
    new = [text for text in exercise.wrong if text not in options] or list(exercise.wrong)
    told = {}
    for text in options:
        [meant] = [text] if text in exercise.options else get_close_matches(text, new, 1, cutoff=0)
        if text != rights[0]:
            told[text] = exercise.wrong[meant]
    return replace(exercise, right=rights[0], wrong=told)


def vet(exercise: Exercise) -> None:
    """Refuse a question that would go wrong in students' hands, in an assignment or a quiz."""
    if MANGLED_TEX.search(repr(exercise)):
        raise ValueError(
            f"The text of {exercise.name} holds a control character. If it has a formula, write "
            'it as a raw string, as in r"$\\bar x$".'
        )
    if not isinstance(exercise, Number):
        return
    data = exercise.data(Draw(exercise.name))
    if not (isinstance(data, dict) and data and all(str(name).isidentifier() for name in data)):
        raise ValueError(
            f"The data function of {exercise.name} must return a dict of Python names and "
            'values, such as {"x": draw.normal(0, 1, size=8, decimals=2)}.'
        )
    if taken := sorted(RESERVED & data.keys()):
        raise ValueError(f"In {exercise.name}, the notebook needs the name {taken[0]}; rename it.")
    if _trials(exercise.data) != _trials(exercise.data):
        raise ValueError(
            f"In {exercise.name}, the data must take all their randomness from `draw`."
        )


def usable_draws(exercise: Number) -> str:
    """Which draws of the stock may be given out, as hexadecimal bits; nothing if all may."""
    stock, reason = {}, f"In {exercise.name}, the data do not meet `require`."
    for number in range(STOCK):
        if suitable(exercise, data := exercise.data(Draw(exercise.name, number))):
            try:
                stock[number] = solve(exercise, data)
            except ValueError as error:
                reason = str(error)
    if len(stock) < FEWEST_USABLE:
        raise ValueError(
            f"{reason} Only {len(stock)} of {STOCK} draws would do, and {FEWEST_USABLE} are "
            "needed. Change the data or that formula."
        )
    sample = list(stock.values())[:40]
    told = Counter(text for q in sample for text, at in q.mistakes.items() if not q.accepts(at))
    if hidden := [text for text in exercise.mistakes if told[text] < len(sample) / 10]:
        raise ValueError(
            f"In {exercise.name}, {hidden[0]!r} cannot be told from the right answer. Change the "
            "data or that formula."
        )
    if (rate := copying_rate(sample)) > MOST_COPYING:
        raise ValueError(
            f"In {exercise.name}, a friend's answer would pass {rate:.0%} of the time. Let the "
            "data vary more between students, or set a smaller tolerance with `within`."
        )
    return "" if len(stock) == STOCK else f"{sum(1 << number for number in stock):x}"


def copying_rate(questions: Sequence[Question]) -> float:
    """How often one student's right answer would also be accepted from another."""
    pairs = list(permutations(questions, 2))
    return sum(mine.accepts(theirs.right) for mine, theirs in pairs) / len(pairs)


def data_source(exercise: Number, path: Path, name: str) -> str:
    """The code of an exercise's `data` function under a new name, shown to work on its own."""
    line = getattr(getattr(exercise.data, "__code__", None), "co_firstlineno", None)
    reason = "it is not a plain function of this file"
    for node in ast.walk(ast.parse(path.read_bytes())):
        if not isinstance(node, ast.Lambda | ast.FunctionDef) or node.lineno != line:
            continue
        source = _bare(node, name)
        names: dict[str, Any] = {}
        try:
            exec(f"{IMPORTS}\n{source}", names)
            if _trials(names[name]) == _trials(exercise.data):
                return source
        except NameError as error:
            reason = f"it uses {error.name}, which should be defined inside it"
        except Exception:  # another function that starts on the same line
            continue
    raise ValueError(f"The data function of {exercise.name} cannot be given to students: {reason}.")


def _trials(data: Any) -> list[str]:
    return [fingerprint(data(Draw(trial))) for trial in range(50)]


def _bare(node: ast.Lambda | ast.FunctionDef, name: str) -> str:
    """A function without its name, comments, docstring or annotations, which could hold hints."""
    for argument in node.args.args:
        argument.annotation = None
    if isinstance(node, ast.Lambda):
        return f"def {name}({ast.unparse(node.args)}):\n    return {ast.unparse(node.body)}"
    node.name, node.returns = name, None
    if ast.get_docstring(node) is not None:
        del node.body[0]
    return ast.unparse(node)
