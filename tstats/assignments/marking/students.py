"""From notebooks to students: whose each one is, which one counts, and which are alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Container

from ...exercises import Number, Written
from ..records import plain_id
from .overrides import meant
from .roster import Roster, words_in
from .sheets import Row
from .submission import Submission
from .words import ELSEWHERE, NOT_FOUND


def find_owners(works: list[Submission], roster: Roster, moves: list[Row]) -> None:
    """Give each notebook the ID of its student: who sent it, rather than whose ID it bears."""
    _check_senders(works, roster)
    for work in works:
        listed = roster.sent(work.sender, work.typed)
        work.id, work.confirmed = listed or roster.aliases.get(work.id, work.id), bool(listed)
    # A sender is one student: whom the roster confirms or, failing that, their best notebook names.
    ranked = sorted(works, key=lambda work: (work.confirmed, _rank(work)))
    claims = {work.sender.label: work.id for work in ranked if work.sender}
    for work in works:
        work.id = claims[work.sender.label] if work.sender else work.id
    _follow_paths(works, roster)
    _move(works, roster, moves)
    for work, id in _told_apart(works, roster).items():
        work.id = id
        if work.sender and not work.confirmed and (roster.names or "(" in id):
            work.notes.append(f"Sent by {work.sender.label}, a name that no roster confirms.")
    # A roster may have no column of the IDs that students type, and then they all differ from it.
    most_listed = 2 * sum(work.typed in roster.aliases for work in works) > len(works)
    users = Counter(typed for typed, _ in {(work.typed, work.id) for work in works})
    for work in works:
        bearer = roster.aliases.get(work.typed, work.typed)
        is_slip = most_listed or bearer in roster.students or not (roster.students and work.sender)
        if work.marked and bearer != work.id and (is_slip or users[work.typed] > 1):
            whose = ", as was another" if users[work.typed] > 1 else ""
            whose = ", a classmate's ID" if bearer in roster.students else whose
            work.notes.append(f"It was run as {work.typed}{whose}, and is marked on those data.")


def _check_senders(works: list[Submission], roster: Roster) -> None:
    """Forget names that only look like Canvas's, and refuse the roster of another class."""
    sent = {w: w.sender for w in works if w.sender and w.sender.platform == "Canvas"}
    numbers, labels = {s.number for s in sent.values()}, {s.label for s in sent.values()}
    # Numbers that do not tell the students apart are something else, such as a date.
    if len(numbers) < len(labels) or 2 * len(numbers) <= len({w.typed for w in sent} - {""}):
        for work in sent:
            if roster.platform != "Canvas" or not roster.sent(work.sender):
                work.sender = None
    numbers = {w.sender.number for w in works if w.sender and w.sender.platform == roster.platform}
    if len(numbers) > 1 and not numbers & roster.numbers.keys():
        remedy = f"Export it from {roster.platform} again, for this course and assignment."
        raise ValueError(f"Nobody who sent this work is in the roster. {remedy}")


def _follow_paths(works: list[Submission], roster: Roster) -> None:
    """Without a platform, give a notebook to the one student whom its path names."""
    ids = roster.students.keys() or {work.id for work in works}
    named = {work: _named_in(work.file, roster, ids) for work in works if not work.sender}
    # A name that is in several students' paths, such as a year, says nothing.
    mentions = Counter(id for id, _ in {(id, work.id) for work in named for id in named[work]})
    taken = {work.id for work in works if not named.get(work)}
    for work in named:
        if len(named[work]) == 1 and mentions[id := min(named[work])] == 1 and id != work.id:
            if id in taken:
                work.notes.append(f"Its path names {id}, whose ID is in another notebook.")
            else:
                work.id = id


def _named_in(path: str, roster: Roster, ids: Container[str] = ()) -> set[str]:
    """The students whose ID or name is in a path. Short ones would be there by chance."""
    words = words_in(path)
    runs = {"".join(words[at : at + n]) for at in range(len(words)) for n in range(1, 7)}
    named = {id for run in runs if len(run) > 5 for id in roster.names.get(run, [])}
    return named | {word for word in words if len(word) > 3 and word in ids}


def _move(works: list[Submission], roster: Roster, moves: list[Row]) -> None:
    ids = _told_apart(works, roster)
    for move in moves:
        source = meant(move, "student", {*ids.values(), *(work.file for work in works)})
        target = meant(move, "value", roster.aliases or [plain_id(move["value"])])
        target = roster.aliases.get(target, target)
        for work in (work for work in works if source in (ids[work], work.file)):
            if roster.sent(work.sender, work.typed) not in (None, target):
                work.sender = None  # so that the page does not go back to them
            work.id, work.confirmed = target, True
            work.notes.append(f"Moved here from {ids[work] or 'no ID'} by an override.")


def _told_apart(works: list[Submission], roster: Roster) -> dict[Submission, str]:
    """The IDs, with the name of any sender who must not pass for the student whose ID it is."""
    ids = {work: work.id for work in works}
    senders = Counter(id for id, _ in {(w.id, w.sender.label) for w in works if w.sender})
    for work in works:
        in_doubt = not work.id or senders[work.id] > 1
        sender = None if work.confirmed else work.sender
        if sender and (in_doubt or sender.platform == roster.platform):
            ids[work] = f"{work.id} ({sender.label})".lstrip()
    return ids


def _given(work: Submission) -> set[tuple[int, str]]:
    return {(n, a.text) for n, a in work.answers.items() if a.text and ELSEWHERE not in a.text}


def _rank(work: Submission) -> tuple[float, ...]:
    """The fullest notebook counts and, of those, the latest; if that is unknown, the best."""
    upload = work.sender.upload if work.sender else 0
    order = work.time, work.source, upload, sum(a.points or 0 for a in work.answers.values())
    return work.marked, len(_given(work)), work.status != "no notebook", bool(work.typed), *order


def one_each(works: list[Submission], roster: Roster) -> list[Submission]:
    """The notebook that counts for each student, and an empty one for each who sent nothing."""
    groups = defaultdict(list)
    for work in sorted(works, key=lambda work: (work.chosen, _rank(work)), reverse=True):
        groups[work.id or work].append(work)
    for best, *others in groups.values():
        notebooks = [work for work in others if work.status != "no notebook"]
        if not best.chosen:
            _note_rivals(best, [work for work in notebooks if _texts(work) != _texts(best)], roster)
        # A PDF that came with the notebook is no upload to return a page under.
        sent = [best, *notebooks, *(work for work in others if work.source != best.source)]
        best.late = "yes" if best.sender and best.sender.late else ""
        # Canvas returns a page only with the number of an upload from the latest attempt.
        senders = (work.sender for work in sent if work.sender)
        best.sender = max(senders, key=lambda sender: sender.upload, default=None)
    rows = sorted((group[0] for group in groups.values()), key=lambda row: (not row.id, row.id))
    rows += [Submission("", id, "missing") for id in roster.students if id not in groups]
    for row in (row for row in rows if roster.platform == "Moodle" and row.id in roster.students):
        late = re.search(r"\d[^-]* late\b", roster.students[row.id]["status"])
        row.late = late[0] if late else ""
    return rows


def _texts(work: Submission) -> list[str]:
    return [answer.text for answer in work.answers.values()]


def _note_rivals(best: Submission, rivals: list[Submission], roster: Roster) -> None:
    """Say what a notebook displaced, and whether that could be another student's work."""

    def is_signed(work: Submission) -> bool:
        in_path = work.id in words_in(work.file) or _named_in(work.file, roster) == {work.id}
        return in_path or bool(work.sender)

    if rivals:
        files = ", ".join(f"{rival.file} ({rival.status})" for rival in rivals[:5])
        best.notes.append(f"It counts in place of {files}.")
    if not is_signed(best) and any(rival.sender for rival in rivals):
        best.notes.append("Only the typed ID says that it is theirs.")
    rivals = [w for w in rivals if w.source == best.source and not _given(w) <= _given(best)]
    if rivals and not all(map(is_signed, [best, *rivals])):
        best.status, best.reason = "duplicate", "More than one notebook has this ID."
        best.notes.append("Choose or move one in overrides.csv.")


def note_likenesses(works: list[Submission]) -> None:
    """Note work that is the same as another student's."""
    alike = defaultdict(list)
    for work in works:
        judged = [a for a in work.answers.values() if a.verdict and isinstance(a.exercise, Number)]
        numbers = [answer.text for answer in judged if answer.text[-1:].isdigit()]
        if len(numbers) > 1:  # a single number can agree by chance
            alike["numbers", *numbers].append(work)
        for answer in work.answers.values():
            words = answer.text.replace(ELSEWHERE, "").replace(NOT_FOUND, "").casefold().split()
            if isinstance(answer.exercise, Written) and len(words) >= 8:
                alike[f"words in question {answer.number}", *words].append(work)
    for (what, *_), group in sorted(alike.items()):
        for work in group:
            if others := ", ".join(other.id for other in group[:5] if other is not work):
                work.notes.append(f"Same {what} as {others}.")
