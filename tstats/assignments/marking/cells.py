"""Reading a notebook: the one that was set, or a student's. Nothing in it is run."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..plan import Plan, resolve
from ..private import load
from ..records import LABEL, PREFIX, TYPE_HERE, TYPED_ID
from .files import parse_notebook

HEADING = re.compile(r"^## (?:Question (\d{1,4}):|Before you hand in)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell, the number of the question `under` whose heading it stands, and what it printed."""

    source: str
    is_code: bool
    under: int
    count: int
    has_output: bool
    records: list[str]

    @property
    def code(self) -> str:
        return re.sub("#.*", "", self.source) if self.is_code else ""


def read_cells(content: bytes) -> list[Cell]:
    cells, under = [], 0
    for cell in parse_notebook(content):
        source, code = "".join(cell["source"]).replace("\r\n", "\n"), cell["cell_type"] == "code"
        if not code and (found := HEADING.findall(source)):
            under = int(found[-1] or 0)
        outputs = cell.get("outputs") or []
        printed = "".join("".join(o["text"]) for o in outputs if o.get("name") == "stdout")
        count = int(cell.get("execution_count") or 0)
        records = re.findall(PREFIX + r"(\{.*)", printed)
        cells.append(Cell(source, code, under, count, bool(outputs), records))
    return cells


def read_assignment(path: Path, file: Path | None) -> tuple[Plan, list[str]]:
    """The plan behind a notebook that `assign` wrote, and the text of its cells."""
    content = path.read_bytes()
    try:
        sources = [cell.source for cell in read_cells(content)]
        [setup] = [source for source in sources if "work = Assignment(" in source]
        call: Any = ast.parse(setup[setup.index("work = Assignment(") :]).body[0]
        tag = ast.literal_eval(call.value.args[1])
        # The names of the data functions are all that is not a plain value.
        texts = {word.arg: ast.unparse(word.value) for word in call.value.keywords}
        given = ast.literal_eval(re.sub(r"'data': data_\d+, ", "", texts.get("private", "{}")))
        names = ast.literal_eval(texts["questions"])
    except Exception as error:
        raise ValueError(
            f"{path} is not a notebook that `tstats assign` wrote, or its set-up cell was changed."
        ) from error
    if b'"grade_id"' in content:
        raise ValueError(f"{path} was written for nbgrader. Mark it with `nbgrader autograde`.")
    # Its text is what marking ignores, so a student's words in it would be lost from their work.
    if (
        PREFIX.encode() in content
        or any(typed for source in sources for _, typed in TYPED_ID.findall(source))
        or any(s.partition(":**")[2].strip() != TYPE_HERE for s in filter(LABEL.match, sources))
    ):
        raise ValueError(
            f"{path} is a filled-in copy. Give the notebook as `tstats assign` wrote it; the same "
            "command, with the same file name, writes it again."
        )
    return Plan(tag, resolve(names, load(file)), file, given), sources
