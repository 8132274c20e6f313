"""One description of a quiz's question, from which each format is written."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

import numpy as np
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...exercises import Choice, Exercise, Number
from ...exercises.data import as_csv, as_table
from ...exercises.dealing import deal
from ..templates import render

TRIES = 20
Typesetter = Callable[[str, dict[str, Any]], str]


def as_tex(formula: str, options: dict[str, Any]) -> str:
    """A formula as the platforms' MathJax looks for it."""
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(formula))


@dataclass(frozen=True)
class Item:
    """One variant of an exercise, with the `Question` that was dealt unless it is written."""

    exercise: Exercise
    variant: int = 1
    question: Any = None

    @property
    def kind(self) -> str:
        if not self.question:
            return "written"
        return ["choice", "number", "interval"][int(self.question.form.numbers)]

    @property
    def group(self) -> str:
        """What all the variants are filed under."""
        name = f"{self.exercise.label or self.exercise.name} {self.exercise.title}"
        return name + " (needs Python)" * self.exercise.python

    @property
    def name(self) -> str:
        return f"{self.group}, variant {self.variant}"

    @property
    def advice(self) -> str:
        """How far a numerical answer may be rounded and still pass, unless the prompt has said."""
        if self.question.form.whole:
            return "Give a whole number."
        if "decimal" in self.exercise.prompt:
            return "Round only at the end."
        for digits in range(4, 18):
            if self.question.accepts([float(f"{x:.{digits}g}") for x in self.question.right]):
                break
        return f"Round only at the end, and keep {digits} significant digits or more."

    @property
    def mistakes(self) -> dict[str, Any]:
        """Those whose results can be told from the right answer."""
        return {m: at for m, at in self.question.mistakes.items() if not self.question.accepts(at)}

    def html(self, math: Typesetter = as_tex) -> str:
        """The prompt and all the data, without the options."""
        data = self.question.data if self.kind in ("number", "interval") else {}
        prompt = _as_html(self.exercise.prompt, math)
        tools = {"as_table": as_table, "as_csv": as_csv, "ndim": np.ndim}
        return render("quiz/question.html", item=self, prompt=prompt, data=data, **tools)

    def accepted(self, place: int) -> list[tuple[float, float]]:
        """The ranges in which one of the answer's numbers is right."""
        return list(dict.fromkeys(bounds[place] for bounds, _ in self.question.accepted))


def variants_of(exercise: Exercise, seed: str, count: int) -> list[Item]:
    """The variants, whose data repeat only when fresh ones are hard to find."""
    if not isinstance(exercise, Number | Choice):
        return [Item(exercise)]
    items, seen = [], set[str]()
    for variant in range(1, count + 1):
        question = None
        for attempt in range(TRIES):
            try:
                question = deal(exercise, "quiz", seed, str(variant), str(attempt))
            except ValueError as error:  # an instructor's data may at times have no answer
                failure = error
            if question and question.fingerprint not in seen:
                break
        if not question:
            raise failure
        if question.fingerprint in seen:  # they have run out, so another round begins
            seen.clear()
        seen.add(question.fingerprint)
        items.append(Item(exercise, variant, question))
    return items


@cache
def _as_html(prompt: str, math: Typesetter) -> str:
    markdown = MarkdownIt("js-default")  # with tables, and with HTML kept as text
    markdown.use(dollarmath_plugin, allow_digits=False, double_inline=True, renderer=math)
    return str(markdown.render(prompt))
