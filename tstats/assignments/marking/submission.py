"""What is known of one notebook and, once it is chosen to count, of its student."""

from dataclasses import dataclass, field

from ...exercises.questions import Question, Verdict
from .platforms import Sender


@dataclass(eq=False)
class Submission:
    """One notebook and how it fared. `reason` is for the student too; `notes` are not."""

    file: str
    id: str = ""  # whose work it is
    status: str = "ok"
    reason: str = ""
    notes: list[str] = field(default_factory=list)
    typed: str = ""  # the ID in the notebook, which decided its data
    sender: Sender | None = None
    late: str = ""
    source: int = 0
    time: float = 0
    answers: dict[int, str] = field(default_factory=dict)
    elsewhere: list[str] = field(default_factory=list)  # what was typed outside the answers
    questions: dict[int, Question] = field(default_factory=dict)
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    held: dict[int, str] = field(default_factory=dict)  # why each of these is left to the marker
    points: dict[int, float] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # on the total, for the student
    total: float | None = None  # nothing for unmarked work, so that it does not pass for a zero
    to_mark: int = 0
    final: bool = False

    @property
    def marked(self) -> bool:
        return bool(self.answers)
