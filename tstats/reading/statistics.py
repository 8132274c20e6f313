"""Whether a row's numbers are statistics of other rows, and the chance that they are so by luck."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from .._checks.arrays import Array
from .labels import Labels
from .odd_rows import FOOT

PLACES = 10.0 ** -np.arange(13)


class Table(NamedTuple):
    """A file's measurements, with a row of `numbers` for each of its columns."""

    numbers: Array
    labels: list[Labels]
    data: Any  # the places of the rows that are taken for data
    apart: Any  # and of those that may be summaries


def sources(table: Table, run: Any, row: int) -> list[Any]:
    """The rows that a row of this run may sum up: all of the data, its block, or a group."""
    data, apart = table.data, table.apart
    rows = data[: data.searchsorted(run[0])] if run[0] > data[0] else data[data > run[-1]]
    parts = []
    if len(earlier := apart[apart < run[0]]):
        block = rows[rows > earlier[-1]]
        parts = [block, np.concatenate([rows, earlier])]  # a row with no label may be data too
    for codes in (labels.codes for labels in table.labels if labels.texts and len(rows)):
        own = rows[codes[rows] == codes[row]]
        # "Mean of a" and "Mean of b" start with the first group.
        parts.append(own if len(own) else rows[codes[rows] == codes[rows[0]]])
    parts = [rows, *(part for part in parts if len(part) != len(rows))]
    return [part for part in parts if len(part) > 1]


def is_statistic(table: Table, run: Any) -> bool:
    """Whether a short run starts with a statistic of other rows. The mean may follow the count."""
    for row in run[:2] if len(run) <= FOOT else ():
        values = table.numbers[:, row]
        for rows in sources(table, run, row):
            misses = miss_of_any(values, table.numbers.take(rows, axis=1))
            if is_rounding(values, misses).mean() > 1 / 2 and not is_common(table, row):
                return True
    return False


def is_common(table: Table, row: int) -> bool:
    """Whether many rows of data have these very numbers, as with a rating of 3 or a yes."""
    same = (table.numbers[:, table.data] == table.numbers[:, [row]]).all(axis=0)
    return bool(same.sum() > 1 + len(same) / 10)


def miss_of_total_or_mean(values: Array, source: Array) -> Array:
    """How far each value is from its column's total or mean, whichever is nearer."""
    known = np.isfinite(source)
    total = source.sum(axis=1, where=known)
    return np.asarray(np.minimum(abs(values - total), abs(values - total / known.sum(axis=1))))


def miss_of_any(values: Array, source: Array) -> Array:
    """The same with the median and, for a value unlike the data, the measures of spread and n."""
    misses = miss_of_total_or_mean(values, source)
    for place, (value, column) in enumerate(zip(values, source, strict=True)):
        if (n := len(column := column[np.isfinite(column)])) > 1:
            sd, statistics = column.std(ddof=1), [np.median(column)]
            if not column.min() <= value <= column.max():
                statistics += [sd, sd / np.sqrt(n), sd**2, n]
            misses[place] = min(misses[place], abs(np.subtract(statistics, value)).min())
    return misses


def is_rounding(values: Array, misses: Array) -> Any:
    """For each value that is given, whether it misses by no more than its rounding."""
    return (misses <= 0.501 * last_place(values) + 1e-12 * abs(values))[np.isfinite(values)]


def chance(table: Table, run: Any) -> float:
    """The chance that a row of data would come as near the totals or means as this run's first."""
    values, tries = table.numbers[:, run[0]], sources(table, run, run[0])
    for rows in tries:
        misses = miss_of_total_or_mean(values, table.numbers.take(rows, axis=1))
        if is_rounding(values, misses).all():
            data = table.numbers[:, np.setdiff1d(table.data, run, assume_unique=True)]
            return len(tries) * prod(map(chance_of_value, values, misses, data))
    return 1


def chance_of_value(value: float, miss: float, data: Array) -> float:
    """The height of a t curve through the data at this value, times the width of the target.

    The curve has 5 degrees of freedom, for long tails. The chance is taken five times over, since
    one column of a real row tells something of the next.
    """
    data = data[np.isfinite(data)]
    if not np.isfinite(value) or len(data) < 2:
        return 1
    step = last_place(np.unique(data)).min()
    if last_place(np.array([value]))[0] < step:  # no measurement has so many decimals
        return 0
    sd = max(data.std(), step)
    height = 0.38 / sd / (1 + ((value - data.mean()) / sd) ** 2 / 5) ** 3
    return float(min(5 * height * max(step, 2 * miss), 1))


def last_place(values: Array) -> Array:
    """What each value's last digit is worth: 1 for 12, and 0.1 for 14.2."""
    steps = values[:, np.newaxis] / PLACES
    whole = abs(steps - steps.round()) <= 1e-12 * abs(steps)
    return np.asarray(np.where(whole, PLACES, PLACES[-1]).max(axis=1))
