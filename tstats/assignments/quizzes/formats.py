"""The three formats. Each function returns its files; the markup is in `templates/quiz`."""

import math
import re
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from ...exercises.questions import RIGHT, WRONG, Verdict
from ..records import digest
from ..saving import as_zip
from ..templates import render
from .items import Item

Bank = list[list[Item]]  # the variants of each exercise
CANVAS_STEPS = 10_000  # it cuts what a student types to four decimal places


def moodle(output: Path, title: str, bank: Bank) -> dict[Path, bytes]:
    """Moodle XML: a category for each exercise, from which a quiz draws a random question."""
    tools = {"answers": _answers, "box": _box, "inert": _inert}
    return {output: render("quiz/moodle.xml", title=title, bank=bank, **tools).encode()}


def _answers(item: Item, place: int) -> list[tuple[str, str, Verdict]]:
    """Each answer and its tolerance. Moodle takes the first that fits, and "*" fits any."""
    ranges = dict.fromkeys((bounds[place], verdict) for bounds, verdict in item.question.ranges)
    return [
        (f"{(low + high) / 2:.13g}", f"{(high - low) / 2:.13g}", verdict)
        for (low, high), verdict in ranges
    ] + [("*", "0", WRONG)]


def _box(item: Item, place: int) -> str:
    """A box for one limit of an interval. Moodle decodes its feedback once before showing it."""
    answers = (
        f"{'=' if verdict == RIGHT else '%0%'}{centre}{f':{reach}' * (centre != '*')}"
        f"#{escape(_inert(escape(verdict.message)))}"
        for centre, reach, verdict in _answers(item, place)
    )
    return "{1:NUMERICAL:" + "~".join(answers) + "}"


def _inert(html: str) -> str:
    """The same HTML, without the characters that have a meaning in a cloze question."""
    return re.sub(r"[{}~]|\\$", lambda found: f"&#{ord(found[0])};", html)


def canvas(output: Path, title: str, bank: Bank) -> dict[Path, bytes]:
    """QTI 1.2 as Canvas exports it: a group for each exercise, which picks one variant."""
    tools = {"identifier": _identifier, "numerical": _numerical, "ord": ord}
    # Canvas takes things with the same identifier for the same, even in different imports.
    name = _identifier(title, *(item.html() for items in bank for item in items))
    manifest = render("quiz/imsmanifest.xml", name=name).encode()
    test = render("quiz/canvas.xml", name=name, title=title, bank=bank, **tools).encode()
    return {output: as_zip({"imsmanifest.xml": manifest, f"{name}/{name}.xml": test})}


def _identifier(*texts: str) -> str:
    return "g" + digest(*texts, length=32)


def _numerical(item: Item) -> tuple[int, list[tuple[float, float]], dict[str, float]]:
    """The scale on which an answer's last number is asked for, its ranges, and its mistakes.

    Canvas takes one number, and counts every listed range as right, so mistakes are only a note.
    """
    *lower, value = item.question.right
    size = abs(value - sum(lower))
    scale = 1000 ** math.ceil(-math.log10(size) / 3 - 1) if 1e-12 < size < 0.001 else 1
    accepted = []
    for low, high in item.accepted(-1):
        start, end = (round(limit * scale * CANVAS_STEPS, 3) for limit in (low, high))
        accepted.append((math.floor(start) / CANVAS_STEPS, math.ceil(end) / CANVAS_STEPS))
    return scale, accepted, {message: at[-1] * scale for message, at in item.mistakes.items()}


def paper(output: Path, title: str, bank: Bank) -> dict[Path, bytes]:
    """Versions to print, and their key, as pages that need no network."""
    count = max(map(len, bank))
    versions = {n + 1: [items[n % len(items)] for items in bank] for n in range(count)}
    sheet = partial(render, "quiz/version.html", title=title, as_mathml=_as_mathml)
    pages = {f"version-{n:03}.html": sheet(version=n, items=versions[n]) for n in versions}
    pages["all-versions.html"] = "\n".join(pages.values())
    tools = {"accepted": _accepted, "figures": _figures}
    pages["key.html"] = render("quiz/key.html", title=title, versions=versions, **tools)
    page = partial(render, "quiz/paper.html", title=title)
    return {output / name: page(body=body).encode() for name, body in pages.items()}


def _accepted(item: Item) -> str:
    """What to accept for each number of an answer."""
    limits = []
    for place, right in enumerate(item.question.right):
        ranges = [
            " to ".join(dict.fromkeys([f"{low:.6g}", f"{high:.6g}"]))
            + "%" * (item.question.form.rate and low > 1 >= right)
            for low, high in item.accepted(place)
        ]
        limits.append("\nor ".join(ranges))
    return ";\nand ".join(limits)


def _figures(values: tuple[float, ...]) -> str:
    return ", ".join(f"{value:.6g}" for value in values)


def _as_mathml(formula: str, options: dict[str, Any]) -> str:
    try:
        tree = convert_to_element(formula, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # the library's errors share no narrower class
        raise ValueError(f"The formula ${formula}$ cannot be set for paper; check it.") from error
    # The tree's texts hold character references, which writing it out escapes a second time.
    return ElementTree.tostring(tree, "unicode").replace("&amp;#x", "&#x")
