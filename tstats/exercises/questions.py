"""An exercise as one student meets it: their data, and the verdict on any answer."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .forms import Form, is_blank
from .kinds import Choice, Data, Number


@dataclass(frozen=True)
class Verdict:
    """How an answer fared, and what to tell the student."""

    outcome: Literal["right", "mistake", "wrong", "unreadable", "blank"]
    message: str

    def __str__(self) -> str:
        return "Not yet. " * (self.outcome in ("mistake", "wrong")) + self.message


RIGHT = Verdict("right", "Right.")
BLANK = Verdict("blank", "Not answered yet.")
WRONG = Verdict(
    "wrong",
    "This is none of the usual mistakes. Check each step, use the data given here, and round only "
    "at the end.",
)


@dataclass(frozen=True)
class Range:
    """Answers that share a verdict. `bounds` has a (low, high), ends included, for each number."""

    bounds: tuple[tuple[float, float], ...]
    verdict: Verdict

    def holds(self, answer: tuple[float, ...]) -> bool:
        return all(low <= x <= high for x, (low, high) in zip(answer, self.bounds, strict=True))


@dataclass(frozen=True)
class Question:
    """An exercise as it was dealt to one student: all that a notebook, a page or a quiz needs.

    Attributes
    ----------
    exercise : Number or Choice
        It has the title, the prompt, the points, and whether the question needs Python.
    data : dict
        What `given` hands over. For a choice, each option under its letter.
    form : Form
        The form that an answer takes.
    fingerprint : str
        Identifies the data, or the order of the options. Rewording does not change it.
    right : tuple of float, or str
        The right number, interval or letter.
    mistakes : dict
        For each message of a numerical question, the answer that earns it.
    ranges : tuple of Range
        A numerical answer gets the verdict of the first that holds it. The right ones come first.
    verdicts : dict
        The verdict on each letter of a choice.

    Examples
    --------
    >>> from tstats.exercises.catalogue import find
    >>> from tstats.exercises.dealing import BOOK, deal
    >>> question = deal(find("2.1"), BOOK)
    >>> list(question.data), question.judge(5.51).outcome, question.judge(6.70).outcome
    (['sd_x', 'n_x', 'sd_y', 'n_y'], 'right', 'mistake')
    """

    exercise: Number | Choice
    data: Data
    form: Form
    fingerprint: str
    right: tuple[float, ...] | str
    mistakes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    ranges: tuple[Range, ...] = ()
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)

    @property
    def options(self) -> Mapping[str, str]:
        """Each option under its letter; nothing for a numerical question."""
        return self.data if self.form.options else {}

    def judge(self, answer: object) -> Verdict:
        """The verdict on anything that a student might hand over."""
        if is_blank(answer):
            return BLANK
        try:
            given = self.form.read(answer)
        except ValueError as error:
            return Verdict("unreadable", str(error))
        if isinstance(given, str):
            return self.verdicts[given]
        return next((each.verdict for each in self.ranges if each.holds(given)), WRONG)


def copying_rate(questions: Sequence[Question]) -> float:
    """How often one student's right answer would also be accepted from another."""
    pairs = list(itertools.permutations(questions, 2))
    return sum(mine.judge(theirs.right) == RIGHT for mine, theirs in pairs) / len(pairs)
