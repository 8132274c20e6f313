"""An exercise as one student meets it: their data, and the verdict on any answer."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from .data import apply
from .forms import Form, Numbers, is_blank
from .kinds import Choice, Data, Number
from .tolerances import Bounds, as_percentages, inside, passing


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
class Question:
    """All that a notebook, a page, a quiz or the marker needs of one student's exercise.

    Examples
    --------
    >>> from tstats.exercises.dealing import in_book
    >>> in_book("2.1").judge(5.51).outcome, in_book("2.1").judge(6.70).outcome
    ('right', 'mistake')
    """

    exercise: Number | Choice
    data: Data  # for a choice, each option under its letter
    form: Form
    fingerprint: str  # of the data, or of the order of the options: rewording does not change it
    right: Numbers | str
    within: float | None = None  # the exercise's own tolerance, for these data
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)  # on each letter of a choice

    @property
    def options(self) -> Mapping[str, str]:
        """Each option under its letter; nothing for a numerical question."""
        return self.data if self.form.options else {}

    @cached_property
    def mistakes(self) -> dict[str, Numbers]:
        """The answer that earns each message. These can be slow, and a right answer needs none."""
        results, form = {}, Form(self.form.numbers)
        for message, formula in getattr(self.exercise, "mistakes", {}).items():
            with suppress(ValueError, ArithmeticError):  # a wrong turn may lead nowhere
                results[message] = form.read_numbers(apply(formula, self.data))
        return results

    @cached_property
    def accepted(self) -> list[tuple[Bounds, Verdict]]:
        """The ranges of right numerical answers."""
        return [] if self.options else self._ranges({RIGHT: self.right})

    @cached_property
    def ranges(self) -> list[tuple[Bounds, Verdict]]:
        """Those, and then the mistakes'. An answer gets the verdict of the first that holds it."""
        mistaken = {Verdict("mistake", message): at for message, at in self.mistakes.items()}
        return self.accepted + self._ranges(mistaken)

    def accepts(self, answer: Any) -> bool:
        """Whether these numbers are right."""
        return any(inside(answer, bounds) for bounds, _ in self.accepted)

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
        if self.accepts(given):
            return RIGHT
        return next((verdict for bounds, verdict in self.ranges if inside(given, bounds)), WRONG)

    def _ranges(self, results: Mapping[Verdict, Any]) -> list[tuple[Bounds, Verdict]]:
        runs = getattr(self.exercise, "runs", None)
        plain = [(b, v) for v, at in results.items() for b in passing(at, self.within, runs)]
        percentages = [(scaled, v) for bounds, v in plain if (scaled := as_percentages(bounds))]
        return plain + percentages if self.form.rate else plain
