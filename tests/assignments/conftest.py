from functools import cache

import pytest
from classroom import EXERCISES, RIGHT, fill, hand_in, rows_of, run

from tstats.assignments import assign, grade, plan
from tstats.exercises.dealing import deal

remembered = cache(deal)


class Course:
    """An assignment, a folder of submissions and a folder of marks."""

    def __init__(self, folder):
        self.folder = folder
        self.assignment = folder / "week1.ipynb"
        self.submissions = folder / "submissions"
        self.marks = folder / "marks"
        self.sheet = self.marks / "written.csv"
        self.submissions.mkdir()
        assign(self.assignment, exercises=EXERCISES)

    def work(self, student_id, answers=RIGHT, **options):
        return run(fill(self.assignment, student_id, answers, **options))

    def submit(self, student_id, answers=RIGHT, file=None, **options):
        path = self.submissions / (file or f"{student_id}.ipynb")
        return hand_in(self.work(student_id, answers, **options), path)

    def grade(self, source=None, by="id", **options):
        self.result = grade(self.assignment, source or self.submissions, self.marks, **options)
        return {row[by]: row for row in rows_of(self.marks / "grades.csv")}

    def feedback(self, row):
        return (self.marks / row["feedback"]).read_text(encoding="utf-8")


@pytest.fixture
def course(tmp_path, monkeypatch):
    # The same few students are dealt the same questions thousands of times.
    monkeypatch.setattr(plan, "deal", remembered)
    return Course(tmp_path)
