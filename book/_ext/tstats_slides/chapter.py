"""Finding things in a chapter by quoting it. A quotation must fit one thing, or it is refused."""

import base64
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import lxml.html
import nbformat
from docutils.nodes import make_id  # type: ignore[import-untyped]

from tstats.exercises import Choice, Number, catalogue

from .deck import DeckError, Figure, Link
from .markup import table_rows

T = TypeVar("T")

NUMBER = r"(?<![\d.])([-−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?)(?!\.?\d)"
MINUS = re.compile(r"(?<=\| )-(?=\d)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
BELIEF = re.compile(r'^\*\*"(.*?)"\*\*', re.MULTILINE | re.DOTALL)


def tidy(text: str) -> str:
    return " ".join(text.split())


def _entry(text: str) -> str:
    """Plain text as Markdown that shows it unchanged, but for true minus signs."""
    return re.sub(r"[$*_`\\]", r"\\\g<0>", re.sub(r"(?<!\w)-(?=\d)", "−", tidy(text)))


def only(found: Iterable[tuple[str, T]], what: str, words: str) -> T:
    """The one thing found. Each comes with a description, for the message if there are more."""
    matches = list(found)
    if not matches:
        raise DeckError(f"no {what} has the words {words!r}.")
    if len(matches) > 1:
        rivals = "; ".join(repr(tidy(text)[:70]) for text, _ in matches[:4])
        raise DeckError(f"{words!r} fits more than one {what}, so quote more: {rivals}.")
    return matches[0][1]


@dataclass
class Cell:
    """A code cell with its stored outputs."""

    code: str
    outputs: list[Any]
    section: Link

    def form(self, kind: str) -> str:
        return "".join(output.get("data", {}).get(kind, "") for output in self.outputs)

    @property
    def printed(self) -> str:
        return "".join(output.get("text", "") for output in self.outputs)

    @property
    def text(self) -> str:
        return "\n".join([self.code, self.printed, self.form("text/plain")])

    @property
    def link(self) -> Link:
        slider = self.form("image/png") and self.form("text/html")
        return Link(self.section.heading, self.section.anchor, "slider" if slider else "cell")

    def figure(self) -> Figure:
        picture = next(output for output in self.outputs if "image/png" in output.get("data", {}))
        png = base64.b64decode(picture.data["image/png"])
        setting = ""
        if slider := self.form("text/html"):
            setting = lxml.html.fromstring(slider).findtext("div").rpartition(". To move")[0]
        return Figure(png, picture.metadata["image/png"]["alt"], setting)

    def table(self) -> list[list[str]]:
        """The rows of a result's steps, of a result, or of a data frame."""
        if markdown := self.form("text/markdown"):
            return table_rows(MINUS.sub("−", markdown))
        tables = lxml.html.fromstring(f"<div>{self.form('text/html')}</div>").findall(".//table")
        if not tables:
            raise DeckError("that cell shows no table. For printed text, use Output.")
        rows = [[_entry(entry.text_content()) for entry in row] for row in tables[0].iter("tr")]
        width = max(map(len, rows))
        rows = [row + [""] * (width - len(row)) for row in rows]
        if len(tables[0].findall("thead/tr")) == 2:  # pandas gives the index's name its own row
            rows[:2] = [[below or above for above, below in zip(*rows[:2], strict=True)]]
        return rows


class Chapter:
    """A notebook without its exercises."""

    def __init__(self, book: Path, name: str) -> None:
        paths = [path for path in book.glob(f"*/{name}.ipynb") if path.parent.name != "solutions"]
        if len(paths) != 1:
            raise DeckError(f"a deck is named for its notebook, and there is no {name}.ipynb.")
        self.book = book
        self.page = paths[0].relative_to(book.parent).with_suffix("").as_posix()
        self.number = {name: n for n, name in catalogue.chapters().items()}.get(name)
        self.cells: list[Cell] = []
        self.sections: list[Link] = []
        self.guesses: dict[str, Link] = {}
        for cell in nbformat.read(paths[0], as_version=4).cells:
            if "exercise" in cell.metadata.get("tags", []):
                continue
            if cell.cell_type == "code":
                self.cells.append(Cell(cell.source, cell.outputs, self.sections[-1]))
                continue
            prose = re.sub(r"```.*?```", "", cell.source, flags=re.DOTALL)
            self.sections += [Link(title, make_id(title)) for title in HEADING.findall(prose)]
            if (last := prose.strip().split("\n\n")[-1]).startswith("**Guess"):
                self.guesses[tidy(last)] = self.sections[-1]

    def cell(self, words: str, form: str = "") -> Cell:
        """The cell whose code or output has these words, among those that show a given form."""
        cells = [cell for cell in self.cells if not form or cell.form(form)]
        found = ((cell.text, cell) for cell in cells if tidy(words) in tidy(cell.text))
        return only(found, "figure" if form else "cell", words)

    def number_at(self, quotation: str) -> tuple[str, Cell]:
        """The number at the # of "words of the cell | a line with # and ... in it"."""
        scope, _, line = quotation.rpartition(" | ")
        if line.count("#") != 1:
            raise DeckError(f"{line!r} needs one # to stand for the number.")
        pattern = re.escape(tidy(line)).replace(r"\#", NUMBER)
        pattern = re.sub(r"(\\ )?(\\\.){3}(\\ )?", ".*?", pattern)
        if line.endswith("$"):
            pattern = pattern.removesuffix(r"\$") + "$"
        found = {
            match[1]: (match[0], (match[1], cell))
            for cell in reversed([self.cell(scope)] if scope else self.cells)
            for text in cell.text.splitlines()
            if (match := re.search(r"(?<!\w)" + pattern, tidy(text)))
        }
        return only(found.values(), "line", quotation)

    def guess(self, words: str) -> str:
        return only(((text, text) for text in self.guesses if tidy(words) in text), "guess", words)

    def link(self, words: str) -> Link:
        """To the section with this heading, or else to the cell with these words."""
        named = [section for section in self.sections if section.heading == words]
        return named[0] if named else self.cell(words).link

    def mistake(self, words: str) -> str:
        """A belief on the page of misconceptions, or else what an exercise says of a mistake."""
        page = (self.book / "teaching/misconceptions.md").read_text(encoding="utf-8")
        beliefs = {f"“{tidy(belief)}”" for belief in BELIEF.findall(page)}
        replies: set[str] = set()
        for exercise in catalogue.in_chapter(self.number).values() if self.number else []:
            if isinstance(exercise, Number):
                replies |= set(map(tidy, exercise.mistakes))
            elif isinstance(exercise, Choice):
                replies |= set(map(tidy, exercise.wrong.values()))
        found = [[(m, m) for m in sorted(named) if words in m] for named in (beliefs, replies)]
        return only(found[0] or found[1], "named mistake", words)
