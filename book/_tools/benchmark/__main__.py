"""Write the table of book/reference/speed.md or, given words, print the jobs that they name."""

import platform
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import numpy as np

from .jobs import JOBS, Job
from .race import Race, memory, seconds

PAGE = Path(__file__).parents[2] / "reference" / "measured" / "speed.md"
COLUMNS = ["Job", "Peer", "Small", "Speed-up", "Large", "Speed-up", "Growth: time, memory"]


def two_digits(value: float) -> str:
    return f"{float(f'{value:.2g}'):g}"


def run(race: Race, size: int) -> tuple[float, str, list[str]]:
    """Our time, the fastest peer, and the cells for this size."""
    for name, peer in race.peers.items():
        np.testing.assert_allclose(race.ours(), peer(), 0, race.tolerance, err_msg=name)
    ours, *others = seconds(race.ours, *race.peers.values())
    best, fastest = min(zip(others, race.peers, strict=True), default=(0, ""))
    unit, factor = ("s", 1) if ours >= 1 else ("ms", 1e3) if ours >= 1e-3 else ("µs", 1e6)
    time = f"{two_digits(ours * factor)}\N{NO-BREAK SPACE}{unit}" + f" for {size:,}" * (size > 1)
    return ours, fastest, [time, f"{two_digits(best / ours)}×" if fastest else ""]


def row(job: Job) -> list[str]:
    small_time, small_peer, small_cells = run(small := job.race(job.small), job.small)
    if not job.large:
        return [job.name, small_peer, *small_cells]
    large_time, large_peer, large_cells = run(large := job.race(job.large), job.large)
    growth = []
    if job.grows:
        tenth = small if job.small * 10 == job.large else job.race(job.large // 10)
        growth.append(large_time / (small_time if tenth is small else seconds(tenth.ours)[0]))
        if large.traced:
            growth.append(memory(large.ours) / memory(tenth.ours))
    peers = "; ".join(dict.fromkeys([small_peer, large_peer]))
    return [job.name, peers, *small_cells, *large_cells, ", ".join(f"{g:.0f}×" for g in growth)]


def lines(words: list[str]) -> Iterator[str]:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells + [''] * (len(COLUMNS) - len(cells)))} |"

    for heading, jobs in JOBS.items():
        if chosen := [job for job in jobs if not words or any(w in job.name for w in words)]:
            yield from [f"### {heading}\n", line(COLUMNS), line(["---"] * len(COLUMNS))]
            yield from (line(row(job)) for job in chosen)
            yield ""
    libraries = ", ".join(f"{n} {version(n)}" for n in ("numpy", "scipy", "pandas", "statsmodels"))
    yield f"On {platform.machine()} with Python {platform.python_version()}, {libraries}."


if __name__ == "__main__":
    page = ""
    for line in lines(sys.argv[1:]):
        print(line, flush=True)
        page += line + "\n"
    if not sys.argv[1:]:
        PAGE.write_text(page, encoding="utf-8")
