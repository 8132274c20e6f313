"""Rows that sum up other rows. `odd_rows.py` says which rows are labelled unlike the others.

1. An odd row is a summary if its label says so, as "Total" does.
2. An odd row at the top or the foot is one if its numbers are a statistic of other rows.
3. Whatever a row is called, it is one if it holds their totals or means too exactly for luck.
4. Where block after block ends in such a statistic, each of those is a summary.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from .._checks.arrays import Array
from .labels import Labels
from .odd_rows import FOOT, SEVERAL, marked_rows
from .statistics import Table, chance, is_statistic

LUCK = 0.001  # a chance below this, however many rows were tried, is no accident


@np.errstate(all="ignore")  # what is missing or infinite fits nothing
def summary_rows(numbers: Array, labels: list[Labels]) -> list[int]:
    """The places of the summaries and footnotes. `numbers` has a row for each measured column."""
    measured = np.isfinite(numbers).any(axis=0)
    if not measured.any():
        return []
    odd, found, doubtful, named = marked_rows(labels, measured)  # rule 1
    apart = odd | doubtful
    if (apart | named).any() and np.count_nonzero(measured & ~apart) > 1:
        table = Table(numbers, labels, np.flatnonzero(measured & ~apart), np.flatnonzero(apart))
        runs = runs_of(table)
        for run in at_the_ends(table, runs, odd) + too_exact(table, runs, named):
            found[run] = True
        for run in block_after_block(table, runs, found.any()):
            found[run] = True
        for run in runs if found.any() else ():  # an SD or a maximum goes with the mean beside it
            found[run] |= found[run].any() and len(run) <= FOOT
    return list(map(int, np.flatnonzero(found)))


def runs_of(table: Table) -> list[Any]:
    """The rows that are set apart, in runs that have no row of data inside them."""
    data_above = np.searchsorted(table.data, table.apart)
    starts = np.flatnonzero(np.diff(data_above, prepend=-1)).tolist()
    return [table.apart[start:end] for start, end in pairwise([*starts, None])]


def at_the_ends(table: Table, runs: list[Any], odd: Any) -> list[Any]:
    """Rule 2."""
    outside = [run for run in runs[:1] + runs[-1:] if not table.data[0] < run[0] < table.data[-1]]
    return [run for run in outside if odd[run].any() and is_statistic(table, run)]


def too_exact(table: Table, runs: list[Any], named: Any) -> list[Any]:
    """Rule 3. Among names nothing shows where the data end, so each of the last rows is tried."""
    found = [r for r in runs[-FOOT:] if len(r) <= FOOT and chance(table, r) * len(runs) < LUCK]
    last = table.data[-FOOT:]
    for run in [*(last[start:] for start in range(len(last))), table.data[:1]]:
        if named[run].all() and chance(table, run) * len(run) < LUCK:
            return [*found, run, *(namesakes(table.labels, row) for row in run)]
    return found


def namesakes(labels: list[Labels], row: int) -> Any:
    """The rows that share this one's rarest label, as the mean of each group does."""
    alike = [np.flatnonzero(codes == codes[row]) for codes, texts, _ in labels if texts]
    return min(alike, key=len, default=[])


def block_after_block(table: Table, runs: list[Any], one_is_known: bool) -> list[Any]:
    """Rule 4, judged by the last few runs: most must fit if one summary is known, or else all."""
    fits = (is_statistic(table, run) for run in runs[-FOOT:])
    if one_is_known:
        alike = sum(fits) > len(runs[-FOOT:]) / 2
    else:
        alike = len(runs) >= SEVERAL and all(fits)
    # Thousands would be slow to check.
    return [run for run in runs if len(runs) > 1000 or is_statistic(table, run)] if alike else []
