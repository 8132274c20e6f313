"""Versions to print, and their key, as pages that need no network."""

from html import escape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from ...exercises.questions import RIGHT
from .items import Item, advice, as_html_table, ranges

VERSIONS = "version-*.html"
PAGE = """\
<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>{}</title>
<style>
body {{ font: 11pt/1.4 serif; max-width: 44em; margin: auto }}
h1 {{ font-size: 15pt }} h2 {{ font-size: 12pt; margin-bottom: 0 }} p {{ margin: .4em 0 }}
article + article {{ break-before: page }} section {{ break-inside: avoid }}
table {{ border-collapse: collapse }} td {{ white-space: pre-line; vertical-align: top }}
tr {{ break-inside: avoid }} .key {{ font-size: 9pt }} .key td:nth-child(3) {{ white-space: pre }}
pre {{ white-space: pre-wrap }} .room {{ height: 7em }} .room + .room {{ height: 9em }}
.line {{ display: inline-block; width: 11em; height: 2em; border-bottom: 1px solid }}
</style>
{}
</html>
"""
LINE, ROOM = '<span class="line"></span>', '<div class="room"></div>'


def files(output: Path, title: str, bank: list[list[Item]]) -> dict[Path, bytes]:
    sheets, keys, title = {}, [], escape(title)
    for version in range(1, max(map(len, bank)) + 1):
        items = dict(enumerate((each[(version - 1) % len(each)] for each in bank), start=1))
        heading = f"{title}, version {version}"
        questions = "\n".join(_question(number, item, version) for number, item in items.items())
        sheets[VERSIONS.replace("*", f"{version:03}")] = (
            f"<article><h1>{heading}</h1><p>Name {LINE} ID {LINE}</p>\n{questions}</article>"
        )
        rows = [["Question", "Answer", "Accept", "Usual mistakes, or rubric"]]
        rows += [[str(number), *_key(item)] for number, item in items.items()]
        table = as_html_table(rows)
        keys.append(f'<section class="key"><h2>Key to {heading}</h2>{table}</section>')
    pages = sheets | {"all-versions.html": "\n".join(sheets.values()), "key.html": "\n".join(keys)}
    return {output / name: PAGE.format(title, body).encode() for name, body in pages.items()}


def _question(number: int, item: Item, version: int) -> str:
    question, points = item.question, item.exercise.points
    if not question:
        answer = ROOM * 2
    elif question.options:
        options = (f"<p><b>{k}.</b> {escape(option)}</p>" for k, option in question.options.items())
        answer = f"{''.join(options)}<p>Letter {LINE}</p>"
    else:
        lines = f"Answer {LINE}" if question.form.numbers == 1 else f"From {LINE} to {LINE}"
        answer = f"<p>{advice(question)}</p>{ROOM}<p>{lines}</p>"
    # Every question names its version, so that a loose page can still be marked.
    about = f"{points:g} point{'s' * (points != 1)}, version {version}"
    heading = f"<h2>{number}. {escape(item.exercise.title)} <small>({about})</small></h2>"
    return f"<section>{heading}\n{item.html(_as_mathml)}\n{answer}</section>"


def _key(item: Item) -> list[str]:
    """The answer, what to accept for it, and the mistakes or the rubric."""
    if not (question := item.question):
        return ["", "", item.exercise.rubric]
    if isinstance(question.right, str):
        return [question.right, "", ""]
    accepted = [
        "\nor ".join(
            " to ".join(dict.fromkeys(f"{end:.6g}" for end in (low, high)))
            + "%" * (question.form.rate and low > 1 >= question.right[place])
            for low, high, verdict in ranges(question, place)
            if verdict == RIGHT
        )
        for place in range(question.form.numbers)
    ]
    mistakes = (f"{_figures(at)}: {message}" for message, at in question.mistakes.items())
    return [_figures(question.right), ";\nand ".join(accepted), "\n".join(mistakes)]


def _figures(values: tuple[float, ...]) -> str:
    return ", ".join(f"{value:.6g}" for value in values)


def _as_mathml(formula: str, options: dict[str, Any]) -> str:
    try:
        tree = convert_to_element(formula, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # the library's errors share no narrower class
        raise ValueError(f"The formula ${formula}$ cannot be set for paper; check it.") from error
    # The tree's texts hold character references, which writing it out escapes a second time.
    return ElementTree.tostring(tree, "unicode").replace("&amp;#x", "&#x")
