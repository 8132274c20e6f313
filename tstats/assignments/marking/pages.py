"""A page for each student, with their mistakes but not the key, and a report on the class."""

import html
import re
from collections import Counter
from importlib import resources
from pathlib import Path
from string import Template

from ..._display.text import count
from ...exercises import Exercise, Written
from ...exercises.questions import RIGHT
from ..plan import Plan
from ..records import digest
from .sheets import printable
from .submission import Submission

PAGE = Template(resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
GENERATOR = b'<meta name="generator" content="tstats grade">'
DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # names that Windows keeps for itself
OUTCOMES = {
    "wrong": "None of the usual mistakes.",
    "unreadable": "In the wrong form.",
    "blank": "Not answered.",
}


def page_name(student: str) -> str:
    """A file name that is safe on every system, and different for each ID."""
    safe = re.sub(r"[^a-z0-9]+", "_", student).strip("_")[:40]
    plain = safe == student and not DEVICES.fullmatch(safe)
    return f"{safe}.html" if plain else f"{safe or 'id'}-{digest(student)}.html"


def earlier_pages(folder: Path) -> list[Path]:
    """The pages that an earlier run wrote, as opposed to the instructor's own files."""
    return [path for path in folder.glob("*.html") if GENERATOR in path.read_bytes()]


def feedback(work: Submission, plan: Plan) -> bytes:
    shown = work.marked and work.status != "duplicate"  # or the words may be someone else's
    if work.total is not None and (shown or work.final):
        waiting = ", with some answers still to mark" * (not work.final)
        parts = [f"<p><strong>{work.total:g} out of {plan.points:g}</strong>{waiting}.</p>"]
    else:
        parts = ["<p><strong>Not marked.</strong> Please speak to your instructor.</p>"]
    about = [f"About your notebook: {work.reason}"] * bool(work.reason)
    parts += [_tag("p", text) for text in about + work.remarks]
    for number, exercise in plan.counted.items() if shown else []:
        points, answer = work.points.get(number), work.answers[number]
        score = "Not marked yet" if points is None else f"{points:g} out of {exercise.points:g}"
        remark = work.comments.get(number) or ("" if answer else "Not answered.")
        remark = work.verdicts[number].message if number in work.verdicts else remark
        body = _tag("blockquote", answer) * bool(answer)
        body += f"<p><strong>{score}.</strong> {_escaped(remark)}</p>"
        parts.append(_section(number, exercise, points and points / exercise.points, 1, body))
    parts += [f"<p>Question {number} does not count.</p>" for number in sorted(plan.dropped)]
    return _page(f"{plan.name}: feedback for {work.id.partition(' (')[0]}", parts)


def report(rows: list[Submission], plan: Plan, changes: list[str]) -> bytes:
    """Each question's success rate and mistakes, with the section that meets them."""
    totals = [row.total for row in rows if row.total is not None and row.final]
    marked = [row for row in rows if row.marked]
    summary = f"{len(marked)} of {count(len(rows), 'student')} marked. {len(totals)} final"
    if totals:
        summary += f", with a mean of {sum(totals) / len(totals):.1f} out of {plan.points:g}"
    parts = [f"<p>{summary}.</p>"]
    rates = {}
    for number, exercise in plan.counted.items():
        points = [row.points[number] for row in marked if number in row.points]
        rate = sum(points) / len(points) / exercise.points if points else None
        body = "Nothing is marked yet."
        if rate is not None:
            rates[f"question {number} ({rate:.0%})"] = rate
            what = f"right: {points.count(exercise.points)} of {len(points)}"
            if isinstance(exercise, Written) or set(points) - {0, exercise.points}:
                what = f"of the points, over {count(len(points), 'answer')}"
            body = f"<strong>{rate:.0%}</strong> {what}."
        waiting = len(marked) - len(points)
        body = f"<p>{body}{f' {waiting} still to mark.' * bool(waiting and points)}</p>"
        verdicts = (row.verdicts.get(number, RIGHT) for row in marked)
        made = Counter(OUTCOMES.get(v.outcome, v.message) for v in verdicts if v != RIGHT)
        if lines := [f"<tr><td>{n}</td>{_tag('td', text)}</tr>" for text, n in made.most_common()]:
            body += f"<table><tr><th>Students</th><th>Mistake</th></tr>{''.join(lines)}</table>"
        if exercise.section and rate is not None and rate < 1:
            chapter = f"chapter {exercise.label.partition('.')[0]}, " * bool(exercise.label)
            body += _tag("p", f"To teach again: {chapter}“{exercise.section}”")
        parts.append(_section(number, exercise, rate, 0.7, body))
    hardest = ", ".join(sorted((q for q in rates if rates[q] < 1), key=rates.__getitem__)[:3])
    parts.insert(1, f"<p>Hardest: {hardest}.</p>" * bool(hardest))
    if changes:
        parts += ["<h2>Marks that this run changed</h2>", *(_tag("p", text) for text in changes)]
    return _page(f"{plan.name}: report on the class", parts)


def _section(number: int, exercise: Exercise, share: float | None, good: float, body: str) -> str:
    look = "waiting" if share is None else "full" if share >= good else "short"
    title = _tag("h2", f"Question {number}: {exercise.title}")
    return f'<section class="{look}">{title}{body}</section>'


def _page(title: str, parts: list[str]) -> bytes:
    return PAGE.substitute(title=_escaped(title), body="\n".join(parts)).encode()


def _tag(name: str, text: str) -> str:
    return f"<{name}>{_escaped(text)}</{name}>"


def _escaped(text: str) -> str:
    return html.escape(printable(text))
