"""What the three formats share: the variants of a question, and its text as HTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any
from xml.etree import ElementTree

import numpy as np
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...exercises import Choice, Exercise, Number
from ...exercises.data import as_csv, as_table
from ...exercises.dealing import deal
from ...exercises.questions import RIGHT, Question, Verdict

TRIES = 20


def as_tex(formula: str, options: dict[str, Any]) -> str:
    """A formula as the platforms' MathJax looks for it."""
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(formula))


@dataclass(frozen=True)
class Item:
    """One variant of an exercise. A written one has no `question`, since nothing is dealt."""

    exercise: Exercise
    variant: int
    question: Question | None = None

    @property
    def group(self) -> str:
        """What all the variants are filed under."""
        name = f"{self.exercise.label or self.exercise.name} {self.exercise.title}"
        return name + " (needs Python)" * self.exercise.python

    @property
    def name(self) -> str:
        return f"{self.group}, variant {self.variant}"

    def html(self, math: Callable[[str, dict[str, Any]], str] = as_tex) -> str:
        """The prompt and all the data, without the options."""
        parts = ["<p><em>This question needs Python.</em></p>"] * self.exercise.python
        parts.append(_rendered(self.exercise.prompt, math))
        if starter := getattr(self.exercise, "starter", ""):
            parts.append(f"<pre>{escape(starter)}</pre>")
        if self.question and not self.question.options:
            parts += [_shown(self.question, name) for name in self.question.data]
        return "\n".join(parts)


def variants_of(exercise: Exercise, seed: str, count: int) -> list[Item]:
    """The variants, whose data repeat only when fresh ones are hard to find."""
    if stray := re.search(r"[\0-\x08\v\f\x0e-\x1f]", exercise.prompt + exercise.title):
        raise ValueError(
            f"The text of {exercise.name} holds the control character {stray[0]!r}. If it has "
            'a formula, write it as a raw string, as in r"$\\bar x$".'
        )
    if not isinstance(exercise, Number | Choice):
        return [Item(exercise, 1)]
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
        seen = (set() if question.fingerprint in seen else seen) | {question.fingerprint}
        items.append(Item(exercise, variant, question))
    return items


def ranges(question: Question, place: int) -> list[tuple[float, float, Verdict]]:
    """The question's ranges for one of its numbers, in order."""
    return list(dict.fromkeys((*each.bounds[place], each.verdict) for each in question.ranges))


def advice(question: Question) -> str:
    """How far a numerical answer may be rounded and still pass, unless the prompt has said."""
    if question.form.whole or "decimal" in question.exercise.prompt:
        return "Give a whole number." if question.form.whole else "Round only at the end."
    for digits in range(4, 18):
        if question.judge([f"{value:.{digits}g}" for value in question.right]) == RIGHT:
            break
    return f"Round only at the end, and keep {digits} significant digits or more."


def tag(kind: str, /, *content: ElementTree.Element | str, **attributes: str) -> Any:
    """An XML element that holds either a text or other elements."""
    element = ElementTree.Element(kind, attributes)
    element.extend(part for part in content if not isinstance(part, str))
    element.text = "".join(part for part in content if isinstance(part, str))
    return element


def as_xml(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True))


def as_html_table(rows: list[list[str]]) -> str:
    """Rows of text, of which the first holds the headings."""
    lines = [
        "".join(f"<{kind}>{escape(cell)}</{kind}>" for cell in row)
        for row, kind in zip(rows, ["th"] + ["td"] * len(rows), strict=False)
    ]
    return '<table border="1" cellpadding="4"><tr>' + "</tr>\n<tr>".join(lines) + "</tr></table>"


def _shown(question: Question, name: str) -> str:
    """One of the data: a list of values, a table to read, or one to copy into Python."""
    alone = {name: question.data[name]}
    label = f"<code>{escape(name)}</code>"
    if np.ndim(question.data[name]) < 2:
        return f"<p>{label}: {escape(', '.join(cell for [cell] in as_table(alone)[1:]))}</p>"
    if question.exercise.python:
        return f"<p>{label}, as CSV:</p>\n<pre>{escape(as_csv(alone))}</pre>"
    return f"<p>{label}:</p>\n{as_html_table(as_table(alone))}"


@cache
def _rendered(prompt: str, math: Callable[[str, dict[str, Any]], str]) -> str:
    markdown = MarkdownIt("js-default")  # with tables, and with HTML kept as text
    markdown.use(dollarmath_plugin, allow_digits=False, double_inline=True, renderer=math)
    return str(markdown.render(prompt))
