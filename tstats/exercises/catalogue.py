"""Finding the book's exercises. Each chapter has a module in `bank`, named for its notebook."""

import importlib
import pkgutil
from dataclasses import replace
from functools import cache

from . import bank
from .kinds import Exercise


@cache
def chapters() -> dict[int, str]:
    """Each chapter's number and name: the module `ch01_one_sample` gives 1 and "one_sample"."""
    modules = sorted(module.name for module in pkgutil.iter_modules(bank.__path__))
    return {int(name[2:4]): name[5:] for name in modules if name.startswith("ch")}


@cache
def in_chapter(number: int) -> dict[str, Exercise]:
    """A chapter's exercises by their labels, "1.1" onwards, each name prefixed by the chapter's."""
    if number not in chapters():
        raise ValueError(f"Chapter {number} has no exercises; choose from 1 to {max(chapters())}.")
    chapter = chapters()[number]
    module = importlib.import_module(f"{bank.__name__}.ch{number:02}_{chapter}")
    exercises = [
        replace(exercise, name=f"{chapter}.{exercise.name}", label=f"{number}.{place}")
        for place, exercise in enumerate(module.EXERCISES, start=1)
    ]
    return {exercise.label: exercise for exercise in exercises}


def find(name: str) -> Exercise:
    """An exercise by its name, such as "one_sample.standard_error", or its label, such as "1.1"."""
    for number, chapter in chapters().items():
        if str(name).partition(".")[0] in (chapter, str(number)):
            for label, exercise in in_chapter(number).items():
                if name in (label, exercise.name):
                    return exercise
    raise ValueError(f"There is no exercise {name!r}. The command `tstats list` shows them all.")
