"""Exercises that check themselves and name the mistake.

A reader needs `given` and `check`. An author writes a `Number`, a `Choice` or a `Written`.

Examples
--------
>>> from tstats.exercises import check, given
>>> times = given("one_sample.standard_error")  # doctest: +ELLIPSIS
times: ...
>>> check("one_sample.standard_error", times.std() / len(times) ** 0.5)
Not yet. Your SD seems to divide by n, as NumPy does by default. How many
degrees of freedom does a sample's SD have?
"""

from typing import Any

from . import mistakes
from .data import hand_over, say
from .dealing import in_book
from .draw import Draw
from .kinds import Choice, Exercise, Number, Written

__all__ = ["Choice", "Draw", "Exercise", "Number", "Written", "check", "given", "mistakes"]


def given(name: str) -> Any:
    """Print an exercise's data and return them: one value alone, or several in a tuple.

    Examples
    --------
    >>> scores, benchmark = given("one_sample.p_value")
    scores: 0.812, 0.821, 0.808, 0.819, 0.815, 0.824
    benchmark: 0.81
    """
    return hand_over(in_book(name).data)


def check(name: str, answer: object) -> None:
    """Say whether an answer is right and, if it is one of the usual mistakes, which.

    Parameters
    ----------
    name : str
        The exercise, as its cell in the chapter names it.
    answer : number, (low, high) or str
        A rate or a probability may be a percentage. For a choice, give the letter.

    Examples
    --------
    >>> check("one_sample.p_value", 0.044)
    Right.
    >>> check("one_sample.p_value", ...)
    Not answered yet.
    """
    say(str(in_book(name).judge(answer)))
