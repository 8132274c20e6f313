"""Marking a class: from a folder of notebooks to a sheet of marks."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from os import PathLike
from pathlib import Path

from tqdm import tqdm

from ..._checks.options import finite
from ..plan import Plan
from ..saving import save
from .answers import mark
from .choosing import one_each, weigh_rivals
from .files import handed_in, names_in
from .notebook import read_assignment
from .overrides import TEMPLATE, Overrides, add_totals, meant, read_overrides, without
from .pages import feedback_files, report
from .roster import Roster, read_roster
from .sheets import as_csv, printable
from .stamp import STAMP, read_stamp
from .students import find_owners, note_likenesses
from .submission import Submission
from .tables import as_row, changes_since
from .upload import as_upload, find_column, respect_platform, with_maximum
from .written import add_marks


@dataclass(frozen=True)
class Grades:
    """What a run found. `submissions` has one for each student, even one who sent nothing."""

    submissions: list[Submission]
    to_mark: int
    not_on_roster: list[str]
    other_files: list[str]
    set_aside: Path | None
    changes: list[str]
    upload: str


def grade(
    assignment: str | PathLike[str],
    submissions: str | PathLike[str] | Iterable[str | PathLike[str]],
    output: str | PathLike[str],
    *,
    roster: str | PathLike[str] | None = None,
    id_column: str | None = None,
    column: str | None = None,
    out_of: float | None = None,
    questions: str | PathLike[str] | None = None,
    force: bool = False,
) -> Grades:
    """Mark a class's notebooks without running them, as `tstats grade` does.

    Parameters
    ----------
    assignment : path
        The notebook that `assign` wrote.
    submissions : path or list of paths
        Folders, nested or not, or zips, which together hold the whole class's work.
    output : path
        The folder for the marks, the feedback and the sheets that you fill in.
    roster : path, optional
        Canvas's gradebook, Moodle's grading worksheet, or any table with a column of IDs.
    id_column : str, optional
        That column's heading, if it is an unusual one.
    column : str, optional
        The assignment's name in the gradebook, if it is not the notebook's.
    out_of : float, optional
        The assignment's maximum in the gradebook, if the roster does not give it.
    questions : path, optional
        The private file that `assign` was given.
    force : bool
        Drop students who were marked in `output` before, if their notebooks are now absent.
    """
    output = Path(output)
    if output.is_file() or output.suffix.lower() == ".csv":
        raise ValueError(f"The output is {output}; give a folder for the marks, not a file.")
    if (id_column or column) and not roster:
        raise ValueError("--id-column and --column name columns of the roster; give --roster too.")
    if out_of is not None and finite("--out-of", out_of) <= 0:
        raise ValueError(f"--out-of is {out_of:g}; give the assignment's maximum, such as 100.")
    paths = [submissions] if isinstance(submissions, str | PathLike) else submissions
    sources = list({Path(path).resolve(): Path(path) for path in paths}.values())
    plan, issued = read_assignment(Path(assignment), Path(questions) if questions else None)
    stamp = read_stamp(output, plan.tag)
    overrides = read_overrides(output / "overrides.csv")
    plan = without(plan, overrides["drop"])
    works = _mark_each(sources, [Path(assignment), output], plan, issued, overrides)
    others = [work.file for work in works if work.status == "no notebook"]

    # Find the notebook that counts for each student, and add what the instructor entered.
    typed = {work.typed for work in works} - {""}
    listed = read_roster(Path(roster), id_column, typed) if roster else Roster()
    senders = {work.sender.label for work in works if work.sender}
    find_owners(works, listed, overrides["move"])
    works = [work for work in works if work.sender or work.status != "no notebook"]
    earlier, present = set(stamp.marked), {*typed, *senders, *(w.id for w in works)}
    if (gone := sorted(earlier - present)) and not force:
        raise ValueError(
            f"{output} holds marks for students who are not among these submissions: "
            f"{printable(', '.join(gone))}. Give the earlier folders or zips too, or drop those "
            "students with --force."
        )
    marked = {w.sender.label if w.sender else w.typed for w in works if w.marked}
    works = one_each(works, listed)
    note_likenesses(works)
    written = add_marks(output / "written.csv", works, plan)
    add_totals(works, plan, listed, overrides)
    for work in works:
        weigh_rivals(work, plan)
    target = with_maximum(find_column(listed, plan, column, stamp), listed, out_of)
    respect_platform(works, plan, listed, target, stamp)

    # Work out every file before any is written, so that a refusal changes none.
    table, grades = [as_row(work, plan, listed) for work in works], output / "grades.csv"
    content = as_csv([table[0], *(row.values() for row in table)])
    changes = changes_since(grades, table) if grades.exists() else []
    upload, about = as_upload(works, plan, listed, target, stamp)
    files: dict[Path, bytes | None] = {output / "written.csv": written} if written else {}
    set_aside = None
    # A grades.csv that is not as it was written may hold marks that were entered by hand.
    if grades.exists() and not stamp.is_as_written(grades):
        copies = (output / f"grades-edited-{number}.csv" for number in itertools.count(1))
        set_aside = next(copy for copy in copies if not copy.exists())
        files[set_aside] = grades.read_bytes()
    if not (output / "overrides.csv").exists():
        files[output / "overrides.csv"] = TEMPLATE
    stamp.marked, stamp.grades = sorted(marked | earlier & present), sha256(content).hexdigest()
    files |= {grades: content, output / STAMP: stamp.as_json()}
    files |= {output / "upload.csv": upload, output / "report.html": report(works, plan, changes)}
    save(files | feedback_files(output, works, plan, target))
    strangers = [w.id for w in works if listed.students and w.id and w.id not in listed.students]
    to_mark = sum(work.to_mark for work in works)
    return Grades(works, to_mark, strangers, others, set_aside, changes, about)


def _mark_each(
    sources: list[Path], ignore: list[Path], plan: Plan, issued: set[str], overrides: Overrides
) -> list[Submission]:
    """Every file, marked by itself."""
    names, works = names_in(sources, ignore), []
    chosen = {meant(row, "value", names) for row in overrides["choose"]}
    sent = ((work, file) for work, file in handed_in(sources, ignore) if work.file in names)
    for work, file in tqdm(sent, desc="Marking", total=len(names), unit=" files"):
        work.chosen = work.file in chosen
        mark(work, file, plan, issued)
        works.append(work)
    works.sort(key=lambda work: work.file)
    if all(work.status == "no notebook" for work in works):
        raise ValueError(f"There are no notebooks in {', '.join(map(str, sources))}.")
    read = [work for work in works if work.status not in ("corrupt", "too large", "no notebook")]
    if {work.status for work in read} == {"other assignment"}:
        example = printable(f"See {read[0].file}: {read[0].reason}")
        raise ValueError(f"No submission is for {plan.name}. {example}")
    return works
