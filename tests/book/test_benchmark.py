"""The benchmark leaves out no public function, and its rows hold what their headings say."""

import inspect

from benchmark.__main__ import COLUMNS, row
from benchmark.jobs import JOBS, Job
from benchmark.race import Race

import tstats as ts


def test_every_public_function_has_a_job():
    names = " ".join(job.name for jobs in JOBS.values() for job in jobs)
    functions = [name for name in ts.__all__ if inspect.isfunction(getattr(ts, name))]
    assert [name for name in functions if f"`{name}`" not in names] == []


def test_a_row_sets_our_time_against_the_fastest_peers(monkeypatch):
    def race(n):
        return Race(lambda: n, {"slow": lambda: n, "fast": lambda: n}, traced=False)

    def seconds(ours, *peers):
        return [ours() * 1e-5, *[9, 0.003][: len(peers)]]

    monkeypatch.setattr("benchmark.__main__.seconds", seconds)
    cells = [cell.replace("\xa0", " ") for cell in row(Job("job", race, 3, 1000))]
    assert cells == ["job", "fast", "30 µs for 3", "100×", "10 ms for 1,000", "0.3×", "10×"]
    assert len(cells) == len(COLUMNS)
