"""What each exercise has given out, so that no later change can alter it unnoticed.

`python tests/exercises/pins.py NAME` adds a chapter's new exercises to `pinned/NAME.json`, and
leaves the others alone. The entries for the exercises of 0.1.0 were made by that release, and
include students for whom it drew again because two results coincided.
"""

import json
import sys
from functools import cache
from pathlib import Path

from tstats.exercises import Draw, Number, Written
from tstats.exercises.catalogue import chapters, in_chapter
from tstats.exercises.data import fingerprint
from tstats.exercises.dealing import BOOK, deal, suitable

FOLDER = Path(__file__).with_name("pinned")
STUDENTS = [f"s{student:03}" for student in range(40)]


@cache
def dealt(exercise, student):
    return deal(exercise, BOOK) if student == BOOK else deal(exercise, "week1", student)


def whole_class(exercise):
    return fingerprint({"draws": "".join(dealt(exercise, s).fingerprint for s in STUDENTS)})


def self_checking(number):
    return [e for e in in_chapter(number).values() if not isinstance(e, Written)]


def read(number):
    path = FOLDER / f"{chapters()[number]}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def write(number, pins):
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(pin)}" for name, pin in pins.items())
    (FOLDER / f"{chapters()[number]}.json").write_text(f"{{\n{lines}\n}}\n", newline="\n")


def pin(exercise):
    """The data of a class, and the right answers of a few students, some of them drawn again."""
    again = [
        student
        for student in (f"s{student:03}" for student in range(500))
        if isinstance(exercise, Number)
        and not suitable(exercise, exercise.data(Draw("week1", student, exercise.name, 0)))
    ]
    questions = {s: dealt(exercise, s) for s in [BOOK, *STUDENTS[:3], *again[:8]]}
    students = {s: [question.fingerprint, question.right] for s, question in questions.items()}
    return {"label": exercise.label, "class": whole_class(exercise), "students": students}


if __name__ == "__main__":
    numbers = {name: number for number, name in chapters().items()}
    for number in (numbers[name] for name in sys.argv[1:]):
        old = read(number)
        write(number, old | {e.name: pin(e) for e in self_checking(number) if e.name not in old})
