"""Dealing an exercise: first the data, which owe nothing to the key, and then the key for them."""

import inspect
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import numpy as np

from ..results import Interval
from .bank import FIRST_WORDING
from .data import fingerprint
from .draw import Draw
from .forms import LETTERS, Form
from .kinds import Choice, Data, Formula, Number
from .questions import RIGHT, Question, Range, Verdict

ATTEMPTS = 300
BOOK = "book"


def deal(exercise: Number | Choice, *key: str, listed: Sequence[str] = ()) -> Question:
    """The question that belongs to a key: an assignment and a student's ID, or `BOOK`.

    `listed` is for an instructor's own choice: its options as the assignment's notebook has them.
    """
    if isinstance(exercise, Choice):
        return _choice(exercise, Draw(*key, exercise.name), listed)
    if key == (BOOK,) and exercise.book:
        return solve(exercise, exercise.book())
    for attempt in range(ATTEMPTS):
        if suitable(exercise, data := exercise.data(Draw(*key, exercise.name, attempt))):
            return solve(exercise, data)
    raise ValueError(f"In {exercise.name}, none of {ATTEMPTS} draws of data met `require`.")


def suitable(exercise: Number, data: Data) -> bool:
    """Whether these data may be given out."""
    return not exercise.require or bool(_apply(exercise.require, data))


def solve(exercise: Number, data: Data) -> Question:
    """The question on these data. A ValueError says that they have no right answer."""
    answer = _apply(exercise.answer, data)
    within = _apply(exercise.within, data) if callable(exercise.within) else exercise.within
    whole = within is None and isinstance(answer, Integral)
    numbers = 2 if isinstance(answer, Interval) or np.size(answer) == 2 else 1
    try:
        right = Form(numbers).read_numbers(answer)
    except ValueError as error:
        raise ValueError(f"In {exercise.name}, a formula failed. {error}") from None
    mistakes = {}
    for message, formula in exercise.mistakes.items():
        with suppress(ValueError, ArithmeticError):  # a wrong turn may lead nowhere on these data
            mistakes[message] = Form(numbers).read_numbers(_apply(formula, data))

    results = {RIGHT: right} | {Verdict("mistake", text): at for text, at in mistakes.items()}
    ranges = [
        Range(bounds, verdict)
        for verdict, values in results.items()
        for bounds in _accepted(values, 0 if whole else within, exercise.runs)
    ]
    if exercise.rate:
        ranges += list(_percentages(ranges))
    ranges.sort(key=lambda each: each.verdict != RIGHT)
    form = Form(numbers, whole, exercise.rate)
    return Question(exercise, data, form, fingerprint(data), right, mistakes, tuple(ranges))


def lettered(options: Sequence[Any], draw: Draw) -> dict[str, Any]:
    """The options, shuffled, each under its letter."""
    return dict(zip(LETTERS, draw.shuffled(options), strict=False))


def _accepted(values: tuple[float, ...], within: float | None, runs: int | None) -> Iterator[Any]:
    """The bounds of the answers that count as having reached a number or an interval."""
    scale, rounded = abs(values[0] if len(values) == 1 else values[1] - values[0]), values
    if within is not None:
        tolerance = float(within) * (1 + 1e-9)
    elif runs:
        # An honest simulation misses by four standard errors about once in 16,000 tries. The last
        # term allows for rounding to a tenth of a per cent.
        tolerance = 4 * math.sqrt(max(values[0] * (1 - values[0]), 1 / runs) / runs) + 0.0005
    elif scale < 1e-300:
        tolerance = 1e-9
    else:
        two_digits = 1 - math.floor(math.log10(scale) + 1e-9)
        tolerance, rounded = scale / 100, tuple(round(value, two_digits) for value in values)

    def around(value: float, reach: float) -> tuple[float, float]:
        reach = max(reach, 1e-12 * abs(value))  # room for the last digits of a calculation
        return value - reach, value + reach

    each = [
        [around(value, tolerance)] + [around(short, 0)] * (abs(short - value) > 0.999 * tolerance)
        for value, short in zip(values, rounded, strict=True)
    ]
    return itertools.product(*each)


def _percentages(ranges: list[Range]) -> Iterator[Range]:
    """The same ranges as percentages. A number up to 1 is never read as one."""
    for each in ranges:
        bounds = [(max(100 * low, 1 + 1e-9), min(100 * high, 100)) for low, high in each.bounds]
        if all(low <= high for low, high in bounds):
            yield Range(tuple(bounds), each.verdict)


def _choice(exercise: Choice, draw: Draw, listed: Sequence[str]) -> Question:
    options = list(exercise.wrong)
    options.insert(exercise.place, exercise.right)
    meant = _reworded(listed, exercise) if listed else options
    order = lettered(range(len(meant)), draw)
    verdicts = {
        letter: Verdict("mistake", exercise.wrong[text]) if text in exercise.wrong else RIGHT
        for letter, text in zip(order, (meant[place] for place in order.values()), strict=True)
    }
    right = next(letter for letter in verdicts if verdicts[letter] == RIGHT)
    shown = {letter: (listed or options)[place] for letter, place in order.items()}
    first = dict(enumerate(listed or FIRST_WORDING.get(exercise.name, ())))
    seen = fingerprint({letter: first.get(place, place) for letter, place in order.items()})
    return Question(exercise, shown, Form(0, options=len(shown)), seen, right, verdicts=verdicts)


def _reworded(listed: Sequence[str], exercise: Choice) -> list[str]:
    """What each option in a notebook has become in the instructor's file."""
    gone = [text for text in listed if text not in exercise.options]
    new = [text for text in exercise.wrong if text not in listed] or list(exercise.wrong)
    became = {text: get_close_matches(text, new, n=1, cutoff=0)[0] for text in gone}
    if exercise.right not in listed:
        # A wrong guess here would cost marks, so only a plain likeness will do.
        alike = gone if len(gone) == 1 else get_close_matches(exercise.right, gone, cutoff=0.75)
        if len(alike) != 1:
            raise ValueError(
                f"In {exercise.name}, it is not clear which of the options that students were "
                "given is the right one. Put `right` back in the words of their notebook."
            )
        became[alike[0]] = exercise.right
    return [became.get(text, text) for text in listed]


def _apply(formula: Formula, data: Data) -> Any:
    wanted = inspect.signature(formula).parameters
    return formula(**{name: value for name, value in data.items() if name in wanted})
