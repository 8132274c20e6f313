"""The rows of a long table, arranged as two samples of independent values or of pairs."""

from typing import Any

import numpy as np

from .arrays import Array
from .frames import listed, numbered
from .samples import Sample, Samples, pair_up, summarize


def arrange(
    x: Sample, y: Sample, values: Array, in_y: Any, by: object, pairs: Any, units: Any
) -> Samples:
    """Give x and y their rows' values. `pairs` and `units` are columns of IDs, or None."""
    if pairs is None and units is None:
        x, y = x._replace(values=values[~in_y]), y._replace(values=values[in_y])
    else:
        means, rows, lost = _by_unit(values, in_y, (x.name, y.name), by, pairs, units)
        x, y = _of_units(x, means, rows, 0), _of_units(y, means, rows, 1)
        x = x._replace(dropped=x.dropped + lost)
    return (summarize(x), summarize(y)) if pairs is None else (pair_up(x, y),)


def _by_unit(
    values: Array, in_y: Any, names: Any, by: object, pairs: Any, units: Any
) -> tuple[Array, Array, int]:
    """Each unit's mean and number of rows, in x and in y, and how much could not be used."""
    nested = pairs is not None and units is not None and pairs.name != units.name
    pair, ids = numbered(units if pairs is None else pairs)
    unit = numbered(units)[0] if nested else pair
    if not (known := (unit >= 0) & (pair >= 0)).all():
        values, in_y, unit, pair = values[known], in_y[known], unit[known], pair[known]
    seen = _totals(pair, in_y)
    _check_design(seen, ids, names, by, pairs, units)

    inner, outer = _nesting(unit, pair, pairs, units) if nested else (pair, None)
    means, rows = _means(values, inner, in_y)
    if pairs is not None and inner is pair:
        rows *= rows.all(axis=0)  # only complete pairs count
    if outer is not None:  # average once more, within each outer unit
        places, sides = np.tile(outer, 2), np.repeat([0, 1], len(outer))
        means = _means(np.where(rows, means, np.nan).ravel(), places, sides)[0]
        rows = _totals(places, sides, rows.ravel())
        rows *= rows.all(axis=0)
    if units is None:  # what is lost is counted in pairs, and otherwise in rows
        return means, rows, int((~known).sum() + seen.any(axis=0).sum() - rows[0].sum())
    return means, rows, int(len(known) - rows.sum())


def _of_units(sample: Sample, means: Array, rows: Array, side: int) -> Sample:
    present = rows[side] > 0
    sample, own = sample._replace(values=means[side][present]), rows[side][present]
    if rows.max() <= 1 or not own.size:  # nothing was averaged
        return sample
    return sample._replace(rows=int(own.sum()), rows_each=1 / np.mean(1 / own))


def _totals(place: Any, side: Any, weights: Any = None) -> Any:
    """The number of rows, or the sum of their weights, by group and then by place."""
    size = place.max(initial=0) + 1
    return np.bincount(place + size * side, weights, 2 * size).reshape(2, -1)


@np.errstate(invalid="ignore")
def _means(values: Array, place: Any, side: Any) -> tuple[Array, Array]:
    """The mean of the values that are not missing, and their number, in the same layout."""
    present = ~np.isnan(values)
    rows = _totals(place, side, present)
    return _totals(place, side, np.where(present, values, 0)) / rows, rows


def _check_design(seen: Any, ids: Any, names: Any, by: object, pairs: Any, units: Any) -> None:
    """Refuse IDs that contradict the design. `seen` counts the rows of each in each group."""
    shared = np.flatnonzero(seen.all(axis=0))
    if pairs is None and shared.size:
        name = units.name
        raise ValueError(
            f"unit: {listed(ids[shared], 4)} of column {name!r} are in both groups. If they are "
            f"the same units, measured in both, add pair={name!r}. If each group numbers its own "
            f"afresh, give every unit its own label: data[{name!r}] = "
            f"data[{name!r}].astype('string') + ' ' + data[{by!r}].astype('string')"
        )
    for name, times in zip(names, seen, strict=True):
        if units is None and times.max() > 1:
            raise ValueError(
                f"pair: these units are in group {name} more than once: "
                f"{listed(ids[np.flatnonzero(times > 1)])}. Correct the labels or, to average "
                f"each one's rows, add unit={pairs.name!r}."
            )
    if pairs is not None and not shared.size:
        one, other = (listed(ids[np.flatnonzero(times)], 4) for times in seen)
        raise ValueError(
            f"No unit in column {pairs.name!r} is in both groups: one has {one} and the other has "
            f"{other}. If the groups are independent, leave pair out."
        )


def _nesting(unit: Any, pair: Any, pairs: Any, units: Any) -> tuple[Any, Any]:
    """The one that lies within the other, and its place there. The outer is the independent one."""
    for inner, outer in ((unit, pair), (pair, unit)):
        places = np.zeros(inner.max() + 1, int)
        places[inner] = outer
        if (places[inner] == outer).all():
            return inner, places
    raise ValueError(
        f"Neither of the columns {pairs.name!r} and {units.name!r} lies within the other. Name the "
        f"one that was sampled as both: pair={units.name!r}, unit={units.name!r}, say."
    )
