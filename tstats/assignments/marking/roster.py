"""The class list: Canvas's gradebook, Moodle's grading worksheet or gradebook, or any table."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ..records import plain_id
from .sheets import Row, heading, read_sheet
from .submission import Sender

ID = re.compile(
    r"((student|user|sis user|sis login|login) ?)?id( number)?|student (number|no)|user ?name"
    r"|e ?mail( address)?|identifier"
)
NAME = re.compile(r"((first|last|full|given|family|student) ?)?name|surname|student")
# The columns by which a platform's export is known. The first holds the numbers in its file names.
EXPORTS = {"Canvas": ("id", "sis login id", "section"), "Moodle": ("identifier", "grade")}
REWRITTEN = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]0+|\d{1,3}([,. ']\d{3})+")


@dataclass
class Roster:
    """The students' rows by their IDs, and those IDs by whatever else a student goes by."""

    titles: dict[str, str] = field(default_factory=dict)
    platform: str = ""
    possible: Row = field(default_factory=Row)  # what each column is out of
    students: dict[str, Row] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    names: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    numbers: dict[str, str] = field(default_factory=dict)  # those in the platform's file names

    def sent(self, sender: Sender | None, typed: str = "") -> str | None:
        """The student who sent a file. The typed ID decides only between namesakes."""
        if not sender or sender.platform == self.platform:
            return sender and self.numbers.get(sender.number)
        found = self.names.get("".join(words_in(sender.name)), set())
        found = found & {self.aliases.get(typed)} or found
        return min(found) if len(found) == 1 else None


def read_roster(path: Path, id_column: str | None, typed: set[str]) -> Roster:
    """Of several columns of IDs, the one that most students `typed` names them."""

    def is_id(column: str) -> bool:
        return column == heading(id_column) if id_column else bool(ID.fullmatch(column))

    def use(column: str) -> tuple[bool, int, bool, bool]:
        found = sum(_loose(_id(row[column])) in sought for row in rows)
        # The platform's own number is the last choice, since it means nothing to anyone.
        return is_id(column), found, column not in ("id", "identifier"), "mail" not in column

    wanted = f"a column {id_column!r}" if id_column else "a column 'id' (or name it in --id-column)"
    titles, rows, _ = read_sheet(path, lambda columns: any(map(is_id, columns)), wanted)
    roster = Roster(titles, next((name for name in EXPORTS if {*EXPORTS[name]} <= {*titles}), ""))
    # Canvas has rows about its assignments under the header, and this is their last.
    for place, row in enumerate(rows[:3]):
        if "points possible" in heading(" ".join(row.values())):
            roster.possible, rows = row, rows[place + 1 :]
    if not (rows := [row for row in rows if not _is_test_student(row)]):
        raise ValueError(f"{path} lists no students under its header.")
    sought = set(map(_loose, typed))
    kinds = sorted((c for c in titles if is_id(c) or ID.fullmatch(c)), key=use, reverse=True)
    ids = [[_id(row[kind]) for kind in kinds if _id(row[kind])] for row in rows]
    as_typed = _lost_zeros(ids, typed)
    for row, known in zip(rows, ids, strict=True):
        if not known:
            raise row.refusal("the ID is empty. Fill it in or delete the row.")
        if rewritten := next(filter(REWRITTEN.fullmatch, known), None):
            raise row.refusal(
                f"a spreadsheet has rewritten an ID as the number {rewritten}. Export the roster "
                "again, and do not save it from a spreadsheet unless that column is text."
            )
        local, spelt = known[0].partition("@")[0], as_typed.get(known[0], known[0])
        id = local if local in typed else max(known[0], spelt, key=len)
        if (name := name_in(roster.students.setdefault(id, row))) != name_in(row):
            raise row.refusal(f"the ID {known[0]} already belongs to {name}.")
        for alias in [*known, spelt]:
            roster.aliases.setdefault(alias, id)
        roster.aliases[id] = id
        # A platform puts the family name first or last, and may run the words together.
        words = words_in(name)
        for at in range(len(words)):
            roster.names["".join(words[at:] + words[:at])].add(id)
        if roster.platform:
            roster.numbers[re.sub(r"\D", "", row[EXPORTS[roster.platform][0]])] = id
    return roster


def name_in(row: Row) -> str:
    return " ".join(word for name in row if NAME.fullmatch(name) for word in row[name].split())


def words_in(text: str) -> list[str]:
    return heading(plain_id(text)).split()


def _id(cell: str) -> str:
    return plain_id(cell).removeprefix("'")


def _loose(id: str) -> str:
    return id.partition("@")[0].lstrip("0")


def _is_test_student(row: Row) -> bool:
    return sorted(words_in(name_in(row))) == ["student", "test"] and not row["sis user id"]


def _lost_zeros(ids: list[list[str]], typed: set[str]) -> dict[str, str]:
    """What was typed for IDs that differ only in leading zeros, where just one of each fits."""
    listed = {known[0] for known in ids if known and known[0].isdigit()}
    alike = Counter(id.lstrip("0") for id in typed | listed)
    unknown = {id.lstrip("0"): id for id in typed.difference(*ids) if alike[id.lstrip("0")] == 2}
    return {id: unknown.get(id.lstrip("0"), id) for id in listed - typed}
