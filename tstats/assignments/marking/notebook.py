"""Reading a notebook: the one that was set, or a student's. Nothing in it is run."""

import ast
import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from ..plan import Plan, resolve
from ..private import load
from ..records import LABEL, PREFIX, TYPE_HERE, TYPED_ID, Fault, marker

MOST_BRACKETS = 500_000  # each can become an object of a few hundred bytes
HEADING = re.compile(r"## (?:Question (\d{1,4}):|Before you hand in)")
ANSWER_CELL = re.compile(r"work\.record\(|student_id")
PART = re.compile(r"(?=^## Question \d|^## Before you|\*\*Your answer to)", re.MULTILINE)


class Cell(NamedTuple):
    """A cell. One that holds several headings or labels is read as several."""

    source: str
    code: str  # without its comments
    added: str  # what the student typed in it
    under: int  # the question of the last heading
    label: int  # that of the last heading or "Your answer to question"
    run: int  # its execution count
    records: list[str] | None  # as it printed them; None if it has no output at all


def read_cells(content: bytes, issued: Collection[str] = ()) -> list[Cell]:
    """The cells, unvalidated, since editors break the schema. `issued` has the assignment's."""
    if content.startswith(b"PK"):
        raise ValueError("It is a zip that is empty, damaged, misnamed or nested too deep.")
    if content.count(b"{") + content.count(b"[") > MOST_BRACKETS:
        raise Fault("too large", f"It has over {MOST_BRACKETS:,} opening brackets.")
    known = {line.strip() for source in issued for line in source.split("\n")}
    prompts = [source for source in issued if HEADING.match(source)]
    cells, under, label = [], 0, 0
    for cell in json.loads(content)["cells"]:
        whole = "".join(cell["source"]).replace("\r\n", "\n")
        is_code, outputs = cell["cell_type"] == "code", cell.get("outputs") or []
        printed = "".join("".join(o["text"]) for o in outputs if o.get("name") == "stdout")
        records = re.findall(PREFIX + r"(\{.*)", printed) if outputs else None
        run = int(cell.get("execution_count") or 0)
        for source in map(str.strip, [whole] if is_code else PART.split(whole)):
            added = "" if source in issued else source
            if is_code and ANSWER_CELL.search(source):
                added = "\n".join(line for line in added.split("\n") if line.strip() not in known)
            elif not is_code and (found := HEADING.match(source)):
                under = label = int(found[1] or 0)
                added = added.removeprefix(next(filter(source.startswith, prompts), ""))
            elif found := LABEL.match(source):
                label = int(found[1])
            added = added.replace(marker(label), "").replace(TYPE_HERE, "").strip()
            code = re.sub("#.*", "", source) if is_code else ""
            cells.append(Cell(source, code, added, under, label, run, records))
    return cells


def read_assignment(path: Path, file: Path | None) -> tuple[Plan, set[str]]:
    """The plan behind a notebook that `assign` wrote, and the text of its cells."""
    content = path.read_bytes()
    try:
        cells = read_cells(content)
        [setup] = [cell.source for cell in cells if "work = Assignment(" in cell.source]
        call: Any = ast.parse(setup[setup.index("work = Assignment(") :]).body[0]
        tag = ast.literal_eval(call.value.args[1])
        # The names of the data functions are all that is not a plain value.
        texts = {word.arg: ast.unparse(word.value) for word in call.value.keywords}
        given = ast.literal_eval(re.sub(r"'data': data_\d+, ", "", texts.get("private", "{}")))
        names = ast.literal_eval(texts["questions"])
    except Exception as error:
        cause = "is not a notebook that `tstats assign` wrote, or its set-up cell was changed"
        raise ValueError(f"{path} {cause}.") from error
    if b'"grade_id"' in content:
        raise ValueError(f"{path} was written for nbgrader. Mark it with `nbgrader autograde`.")
    # Its text is what marking ignores, so a student's words in it would be lost from their work.
    has_words = any(cell.added for cell in cells if LABEL.match(cell.source))
    has_id = any(typed for cell in cells for _, typed in TYPED_ID.findall(cell.source))
    if has_words or has_id or PREFIX.encode() in content:
        raise ValueError(
            f"{path} is a filled-in copy. Give the notebook as `tstats assign` wrote it; the same "
            "command, with the same file name, writes it again."
        )
    return Plan(tag, resolve(names, load(file)), file, given), {cell.source for cell in cells}
