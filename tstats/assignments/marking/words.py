"""Finding a student's written answers. Whatever they added, wherever, reaches the marker."""

import keyword
import re
from collections import defaultdict

from ..records import LABEL
from .notebook import ANSWER_CELL, Cell

LONGEST_TEXT = 10_000
NOT_FOUND = "(The cell for this answer is gone. Look in the notebook.)"
ELSEWHERE = "(The cell for this answer is empty. This was typed elsewhere in the notebook.)"
PICTURE = re.compile(r"""data:[\w/+.;=-]{1,80},[^\s)"'>]*(\n[\w+/=]{20,})*""")
WORD = rf"\b(?!(?:{'|'.join(keyword.kwlist)})\b)\w+"
QUOTED = r"""^(?!student_id)(\w+ *= *)?["']+\w\w|["']\w+\W? \w"""
# A comment, a text in quotes, two words in a row or another script: more than a calculation needs.
WORDY = re.compile(rf"#\W{{0,9}}\w|{QUOTED}|{WORD} {WORD}|[^\x00-\x7f]")
HINT = re.compile(r"# (a (whole )?number|a letter, in quotes|\(low, high\)|your ID, .*? quotes)")


def typed_answers(cells: list[Cell], numbers: set[int]) -> tuple[dict[int, str], list[str]]:
    """What the student added under each of these questions, and outside the marked cells."""
    sections: dict[int, list[str]] = defaultdict(list)
    strays = []  # each may be the answer to any question
    for cell in (cell for cell in cells if cell.source):
        text, label = cell.added, cell.label
        if cell.code and ANSWER_CELL.search(cell.source):
            for number in set(re.findall(r"work\.record\( *(\d{1,4})", cell.source)):
                sections[int(number)].append(cell.source)
            lines = map(str.strip, text.split("\n"))
            strays += [line for line in lines if WORDY.search(HINT.sub("#", line))]
            continue
        in_its_cell = LABEL.match(cell.source) and label in numbers and not sections[label]
        if text and not in_its_cell:
            strays.append(text)
        # If the label and the heading disagree, the marker sees the text under both.
        if text and label != cell.under and cell.under in numbers:
            text = f"(Under question {cell.under}, but labelled as question {label}.) {text}"
            sections[cell.under].append(text)
        sections[label] += [text] if text else []
    elsewhere = "\n\n".join([ELSEWHERE, *strays]) if strays else ""
    texts = {n: "\n\n".join(sections.get(n, [NOT_FOUND])) for n in numbers}
    answers = {n: shortened(text or elsewhere) for n, text in texts.items()}
    return answers, [shortened(text) for text in strays[:1000]]


def shortened(text: str) -> str:
    """The text without the pictures that are pasted into it, and of a length for a spreadsheet."""
    text, half = PICTURE.sub("a picture, which is in the notebook", text), LONGEST_TEXT // 2
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:half]} (Cut short here. The whole is in the notebook.) {text[-half:]}"
