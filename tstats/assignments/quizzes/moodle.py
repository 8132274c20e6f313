"""Moodle XML: a category for each exercise, from which a quiz draws a random question."""

import re
from html import escape
from pathlib import Path
from typing import Any

from ...exercises.questions import RIGHT, WRONG, Question, Verdict
from .items import Item, advice, as_xml, ranges, tag


def files(output: Path, title: str, bank: list[list[Item]]) -> dict[Path, bytes]:
    root = tag("quiz")
    for items in bank:
        path = "/".join(name.replace("/", "-") for name in (title, items[0].group))
        root.append(tag("question", tag("category", tag("text", path)), type="category"))
        root.extend(map(_question, items))
    return {output: as_xml(root)}


def _question(item: Item) -> Any:
    question, text, parts = item.question, item.html(), []
    if not question:
        kind, parts = "essay", [_html("graderinfo", f"<pre>{escape(item.exercise.rubric)}</pre>")]
    elif question.options:
        kind, parts = "multichoice", [tag("single", "true"), tag("shuffleanswers", "false")]
        for letter, option in question.options.items():
            parts.append(_answer(escape(option), question.verdicts[letter]))
    elif question.form.numbers == 1:
        kind, text = "numerical", f"{text}\n<p>{advice(question)}</p>"
        for centre, reach, verdict in _numbers(question, 0):
            parts.append(_answer(centre, verdict, tag("tolerance", reach)))
    else:
        low, high = (_box(question, place) for place in (0, 1))
        boxes = f"From {low} to {high}"
        kind, text = "cloze", f"{_inert(text)}\n<p>{advice(question)}</p>\n<p>{boxes}</p>"
    name, worth = tag("name", tag("text", item.name)), f"{item.exercise.points:g}"
    header = name, _html("questiontext", text), tag("defaultgrade", worth)
    return tag("question", *header, *parts, type=kind)


def _numbers(question: Question, place: int) -> list[tuple[str, str, Verdict]]:
    """Each answer and its tolerance. Moodle takes the first that fits, and "*" fits any."""
    return [
        (f"{(low + high) / 2:.13g}", f"{(high - low) / 2:.13g}", verdict)
        for low, high, verdict in ranges(question, place)
    ] + [("*", "0", WRONG)]


def _answer(text: str, verdict: Verdict, *more: Any) -> Any:
    feedback = _html("feedback", escape(verdict.message))
    fraction = "100" if verdict == RIGHT else "0"
    return tag("answer", tag("text", text), feedback, *more, fraction=fraction, format="html")


def _box(question: Question, place: int) -> str:
    """A box for one limit of an interval. Moodle decodes its feedback once before showing it."""
    answers = (
        f"{'=' if verdict == RIGHT else '%0%'}{centre}{f':{reach}' * (centre != '*')}"
        f"#{escape(_inert(escape(verdict.message)))}"
        for centre, reach, verdict in _numbers(question, place)
    )
    return "{1:NUMERICAL:" + "~".join(answers) + "}"


def _inert(html: str) -> str:
    """The same HTML, without the characters that have a meaning in a cloze question."""
    return re.sub(r"[{}~]|\\$", lambda found: f"&#{ord(found[0])};", html)


def _html(kind: str, html: str) -> Any:
    return tag(kind, tag("text", html), format="html")
