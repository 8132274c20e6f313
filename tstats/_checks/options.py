"""The options that many calls share, and their checks."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Literal

import numpy as np

Alternative = Literal["two-sided", "less", "greater"]
Scale = Literal["difference", "ratio", "log"]


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the choices."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} is {value!r}; choose from {', '.join(map(repr, choices))}.")


def check_alternative(alternative: object) -> None:
    """Refuse anything but the three alternative hypotheses."""
    check_choice("alternative", alternative, ("two-sided", "less", "greater"))


def check_flag(name: str, value: object) -> None:
    """Refuse anything but True and False, since Python takes the text "no" for true."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} is {value!r}; it must be True or False.")


def finite(name: str, value: object) -> float:
    """One finite number, as a plain float."""
    if not isinstance(value, (float, int, Real)) or isinstance(value, bool):
        raise TypeError(f"{name} must be a single number, but it is {value!r:.60}.")
    if not math.isfinite(value):
        raise ValueError(f"{name} is {value}; it must be a finite number.")
    return float(value)


def probability(name: str, value: object) -> float:
    """One number strictly between 0 and 1, such as a confidence level."""
    number = finite(name, value)
    if not 0 < number < 1:
        hint = f" For {number:g}%, write {name}={number / 100:g}." if 1 < number < 100 else ""
        raise ValueError(f"{name} is {number:g}; it must lie between 0 and 1.{hint}")
    return number


def whole(name: str, value: object, least: int) -> int:
    """One whole number that is no smaller than `least`."""
    number = finite(name, value)
    if number < least or not number.is_integer():
        raise ValueError(f"{name} is {number:g}; it must be a whole number, at least {least}.")
    return int(number)


def check_test(mu: object, alternative: object, level: object, scale: Scale) -> tuple[float, float]:
    """A test's null value, by default a difference of 0 or a ratio of 1, and its level."""
    check_alternative(alternative)
    value = float(scale != "difference") if mu is None else finite("mu", mu)
    if scale != "difference" and value <= 0:
        raise ValueError(
            f"mu is {value:g}, but with scale={scale!r} it is a ratio: 1 for no difference, or "
            "0.9 for a tenth less."
        )
    return value, probability("level", level)
