"""Finding a student's written answers. Whatever they added, wherever, reaches the marker."""

import keyword
import re
from collections import defaultdict
from collections.abc import Sequence

from ..records import LABEL, TYPE_HERE, marker
from .cells import HEADING, Cell

LONGEST_TEXT = 10_000
NOT_FOUND = "(The cell for this answer is gone. Look in the notebook.)"
ELSEWHERE = "(The cell for this answer is empty. This was typed elsewhere in the notebook.)"

SECTION_START = re.compile(r"(?=^## Question \d|^## Before you|\*\*Your answer to)", re.MULTILINE)
PICTURE = re.compile(r"""data:[\w/+.;=-]{1,80},[^\s)"'>]*(\n[\w+/=]{20,})*""")
WORD = rf"\b(?!(?:{'|'.join(keyword.kwlist)})\b)\w+"
QUOTED = r"""^(?!student_id)(\w+ *= *)?["']+\w\w|["']\w+\W? \w"""
# A comment, a text in quotes, two words in a row or another script: more than a calculation needs.
WORDY = re.compile(rf"#\W{{0,9}}\w|{QUOTED}|{WORD} {WORD}|[^\x00-\x7f]")
HINT = re.compile(r"# (a (whole )?number|a letter, in quotes|\(low, high\)|your ID, .*? quotes)")


def typed_answers(
    cells: list[Cell], issued: Sequence[str], numbers: set[int]
) -> tuple[dict[int, str], list[str]]:
    """What the student added under each of these questions, and outside the marked cells."""
    prompts = {part.strip() for text in issued for part in SECTION_START.split(text)}
    known = {line.strip() for text in issued for line in text.split("\n")}
    sections: dict[int, list[str]] = defaultdict(list)
    heading, label, strays = 0, 0, []
    for cell in cells:
        if cell.is_code and ("work.record(" in cell.source or "student_id" in cell.source):
            named = set(map(int, re.findall(r"work\.record\( *(\d{1,4})", cell.source))) & numbers
            for number in named:
                sections[number].append(cell.source.strip())
            lines = (line.strip() for line in cell.source.split("\n"))
            strays += [s for s in lines if s not in known and WORDY.search(HINT.sub("#", s))]
            continue
        for part in filter(str.strip, SECTION_START.split(cell.source)):
            text = part.strip()
            if start := HEADING.match(text):
                heading = label = int(start[1] or 0)
            elif start := LABEL.match(text):
                label = int(start[1])
            in_its_cell = LABEL.match(text) and label in numbers and not any(sections[label])
            if start:
                for prompt in (prompt for prompt in prompts if prompt.startswith(start[0])):
                    text = text.removeprefix(prompt)
            text = "" if text in prompts else text.replace(marker(label), "").replace(TYPE_HERE, "")
            text = text.strip()
            if text and not in_its_cell:  # it may be the answer to any question
                strays.append(text)
            # If the label and the heading disagree, the marker sees the text under both.
            if text and label != heading and heading in numbers:
                text = f"(Under question {heading}, but labelled as question {label}.) {text}"
                sections[heading].append(text)
            sections[label].append(text)
    elsewhere = "\n\n".join([ELSEWHERE, *strays]) if strays else ""
    texts = {n: "\n\n".join(filter(None, sections.get(n, [NOT_FOUND]))) for n in numbers}
    answers = {n: shortened(text or elsewhere) for n, text in texts.items()}
    return answers, [shortened(text) for text in strays[:1000]]


def shortened(text: str) -> str:
    """The text without the pictures that are pasted into it, and of a length for a spreadsheet."""
    text = PICTURE.sub("a picture, which is in the notebook", text)
    if len(text) <= LONGEST_TEXT:
        return text
    half = LONGEST_TEXT // 2
    return f"{text[:half]} (Cut short here. The whole is in the notebook.) {text[-half:]}"
