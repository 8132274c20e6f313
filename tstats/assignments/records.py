"""The line that a notebook prints for each answer, which is all that marking trusts."""

import hashlib
import json
import re
import unicodedata
from dataclasses import asdict, dataclass
from typing import Any

FORMAT = 2  # a record of format 1 is the same without `time` and `code`
PREFIX = "tstats-record "
LONGEST_ID = 100
TYPE_HERE = "*Double-click this cell and type your answer in place of this line.*"
LABEL = re.compile(r"\*\*Your answer to question (\d{1,4}):")
TYPED_ID = re.compile(r"""^student_id *= *(["'])([^\\\n]{0,500}?)\1 *(?:#.*)?$""", re.MULTILINE)


class Fault(Exception):
    """Why a notebook or a question cannot be marked: a status, and the reason in a sentence."""


@dataclass(frozen=True)
class Record:
    """One answer. Question 0 is the record that entering an ID leaves."""

    tstats: str
    assignment: str
    id: str
    question: int = 0
    data: str = ""  # the fingerprint of the data that the student was given
    answer: list[float] | str | None = None
    unreadable: str = ""  # why the answer could not be recorded
    time: float = 0.0  # in seconds since 1970, since cells are counted afresh after a restart
    code: str = ""  # the `code_digest` of its cell as it was run, if a notebook's kernel ran it

    @property
    def tried(self) -> bool:
        return self.answer is not None or bool(self.unreadable)

    def line(self) -> str:
        fields = {name: value for name, value in asdict(self).items() if value}
        return PREFIX + json.dumps({"format": FORMAT, **fields}, separators=(",", ":"))


def read_record(text: str) -> Record:
    """The record that follows the prefix."""
    try:
        fields = json.loads(text)
        if (found := fields.pop("format")) not in (1, FORMAT):
            version = f"tstats {fields.get('tstats')!s:.20}"
            raise Fault("other format", f"A record has format {found!r:.20}. Mark with {version}.")
        record = Record(**fields)
        plain = vars(Record("", "", ""))
        if all(type(v) is type(plain[name]) for name, v in fields.items() if name != "answer"):
            return record
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise Fault("corrupt", "A record has been altered.")


def marker(number: int) -> str:
    return f"**Your answer to question {number}:**"


def plain_id(text: str) -> str:
    """An ID without regard to case, spacing, or the invisible marks that pasting brings along."""
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def digest(*parts: Any, length: int = 8) -> str:
    """A short hash."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]


def code_digest(source: str) -> str:
    """A hash of a cell that stays the same if only comments, spaces or quotes are changed."""
    return digest(re.sub(r"""#.*|[\s'"]""", "", source))
