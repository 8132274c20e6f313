"""Assignments with data for each student, marked without running anyone's code.

The commands `tstats assign` and `tstats grade` call `assign` and `grade`. A student's notebook uses
`Assignment`, and nbgrader's hidden tests use `verify`.
"""

from .marking.grade import grade
from .setting import assign, verify
from .student import Assignment

__all__ = ["Assignment", "assign", "grade", "verify"]
