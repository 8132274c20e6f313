"""The form that an answer takes, and reading what a student hands over as numbers or a letter."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from ..results import Interval

Numbers = tuple[float, ...]  # one, or the two limits of an interval
LETTERS = "ABCDEFGH"
# Why an answer cannot be read. The book's pages fill in the braces too.
COMPLAINTS = {
    "letter": 'The answer should be one letter from "A" to "{}", in quotes.',
    "one": "The answer should be one number, but yours has {}.",
    "two": "The answer should be two numbers, as in (low, high), but yours has {}.",
    "comma": " Decimals take a point, not a comma.",
    "digits": "The answer could not be read as a number. Give digits alone, with a decimal point.",
    "percent": "The answer is not a rate or a probability, so give it without a per cent sign.",
    "infinite": "The answer is {}. Look for a missing value or a division by zero.",
    "fraction": "The answer should be a whole number, but yours is {}. If it needs rounding, "
    "think about which way.",
    "type": "The answer should be a number, but yours is of type {}. If it holds several results, "
    "pick out the one that was asked for.",
}


def is_blank(answer: object) -> bool:
    """Whether the placeholder, or nothing, stands where the answer should be."""
    if isinstance(answer, tuple | list):
        return all(map(is_blank, answer))
    return answer is ... or answer is None or (isinstance(answer, str) and not answer.strip(". \n"))


@dataclass(frozen=True)
class Form:
    """What a question takes: some `numbers`, or the letter of one of its `options`.

    Examples
    --------
    >>> Form(numbers=2).read("1.5 to 4"), Form(rate=True).read("5%"), Form(options=3).read("b")
    ((1.5, 4.0), (0.05,), 'B')
    """

    numbers: int = 1
    whole: bool = False
    rate: bool = False
    options: int = 0

    @property
    def wanted(self) -> str:
        """The form in words."""
        if self.options:
            return "a letter, in quotes"
        return "a whole number" if self.whole else ("a number", "(low, high)")[self.numbers - 1]

    def read(self, answer: object) -> Numbers | str:
        """The answer as a letter or as plain numbers. A ValueError says what else it was."""
        if not self.options:
            return self.read_numbers(answer)
        letter = answer.strip("(). ").upper() if isinstance(answer, str) else ""
        if letter not in list(LETTERS[: self.options]):
            raise _complaint("letter", LETTERS[self.options - 1])
        return letter

    def read_numbers(self, answer: object) -> Numbers:
        """One number, or the two limits of an interval."""
        if isinstance(answer, np.ndarray | pd.Series | pd.DataFrame):
            parts = np.ravel(answer).tolist()
        elif hasattr(answer, "pvalue"):  # SciPy's results would pass for a pair of numbers
            raise _complaint("type", type(answer).__name__)
        elif isinstance(answer, tuple | list | Interval):
            parts = list(answer)
        elif isinstance(answer, str) and self.numbers == 2:
            parts = re.split(r",|;| to ", answer.strip("()[] "))
        else:
            parts = [answer]
        if len(parts) != self.numbers:
            count = COMPLAINTS["one" if self.numbers == 1 else "two"].format(len(parts))
            raise ValueError(count + COMPLAINTS["comma"] * (len(parts) == 2 * self.numbers))
        return tuple(map(self._number, parts))

    def _number(self, part: object) -> float:
        if isinstance(part, bool) or not isinstance(part, str | Real | Decimal):
            raise _complaint("type", type(part).__name__)
        percent = False
        if isinstance(part, str):
            text = part.partition("±")[0].replace("−", "-").strip()  # as `style.rate` prints it
            part, percent = text.removesuffix("%"), text.endswith("%")
        try:
            number = float(part) / (100 if percent else 1)
        except (ValueError, OverflowError):
            raise _complaint("digits") from None
        if percent and not self.rate:
            raise _complaint("percent")
        if not math.isfinite(number):
            raise _complaint("infinite", number)
        if self.whole and not math.isclose(number, round(number), abs_tol=1e-12):
            raise _complaint("fraction", f"{number:.10g}")
        return float(round(number)) if self.whole else number


def _complaint(kind: str, detail: object = "") -> ValueError:
    return ValueError(COMPLAINTS[kind].format(detail))
