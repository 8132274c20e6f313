"""Several outcomes or several groups: `compare` in a loop, corrected for the number of looks."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ._checks.arrays import Array
from ._checks.frames import Grouping, column_names, listed
from ._checks.options import check_choice, probability
from .results.many import Comparisons, Correction, Row
from .tables import compare

MOST_COMPARISONS = 10_000


def compare_many(
    data: pd.DataFrame,
    outcomes: Hashable | Sequence[Hashable],
    *,
    by: Hashable,
    control: Hashable | None = None,
    correction: Correction | None = "bonferroni",
    **options: Any,
) -> Comparisons:
    """Compare several groups, several outcomes or both, and correct for the number of tests.

    Parameters
    ----------
    data : DataFrame
        One row for each measurement, with a column for each outcome.
    outcomes : str or list of str
        The columns to compare.
    by : str
        The column of group labels.
    control : label, optional
        Compare each other group with this one. Without it every pair is compared, as in a post hoc
        test: the later group minus the earlier, in sorted or categorical order. A margin or a
        one-sided test requires it.
    correction : {"bonferroni", "holm", "fdr", None}
        Bonferroni's method corrects the p-values and the intervals, so the two agree. Holm's has
        more power, and ``"fdr"`` (Benjamini and Hochberg's) controls the share of false
        discoveries; both correct the p-values alone.
    **options
        Those of `compare`, for every comparison. ``level`` is that of the whole family. ``groups``
        may list two or more groups to keep, each to be measured against those after it.

    Returns
    -------
    Comparisons

    Examples
    --------
    >>> import tstats as ts
    >>> plants = ts.datasets.load("plant_growth")
    >>> ts.compare_many(plants, "weight", by="group", control="ctrl").table.pvalue.round(3).tolist()
    [0.501, 0.096]
    """
    if correction is not None:
        check_choice("correction", correction, ("bonferroni", "holm", "fdr"))
    names = column_names(outcomes, "outcomes")
    groups = options.pop("groups", None)
    grouping = Grouping(data, by)
    pairs = _pairs(grouping.labels, groups, control, by)
    none = options.get("scale") in ("ratio", "log")
    directed = options.get("alternative", "two-sided") != "two-sided"
    if (directed or options.get("mu") not in (None, none)) and control is None:
        raise ValueError(
            "A margin or a one-sided test needs control=, the group that the others are measured "
            "against. Otherwise the order of the labels would decide the verdicts."
        )
    if not 0 < (count := len(names) * len(pairs)) <= MOST_COMPARISONS:
        raise ValueError(
            f"There are {len(names):,} outcomes and {len(pairs):,} pairs of groups, which makes "
            f"{count:,} comparisons. There must be from 1 to {MOST_COMPARISONS:,}."
        )

    level = probability("level", options.pop("level", 0.95))
    each = 1 - (1 - level) / count if correction == "bonferroni" else level
    options |= {"by": grouping, "level": each}
    jobs = [(outcome, pair) for outcome in names for pair in pairs]
    tests = [_compare(data, name, groups=pair, **options) for name, pair in jobs]
    pvalues = corrected(np.array([test.pvalue for test in tests]), correction).tolist()
    rows = (
        Row(name, *pair, test, p)
        for (name, pair), test, p in zip(jobs, tests, pvalues, strict=True)
    )
    return Comparisons(tuple(rows), correction, level, control)


def corrected(pvalues: Array, correction: Correction | None) -> Array:
    """The p-values, each to be held against the same alpha as a single test's."""
    m, order = len(pvalues), np.argsort(pvalues)
    ascending, rank = pvalues[order], np.arange(1, len(pvalues) + 1)
    if correction == "bonferroni":
        ascending = ascending * m
    elif correction == "holm":  # no p-value may pass a smaller one
        ascending = np.maximum.accumulate(ascending * (m + 1 - rank))
    elif correction == "fdr":
        ascending = np.minimum.accumulate((ascending * m / rank)[::-1])[::-1]
    return np.minimum(ascending, 1)[np.argsort(order)]


def _pairs(found: list[Any], groups: Any, control: Any, by: Hashable) -> list[tuple[Any, Any]]:
    """The labels of x and y in each comparison."""
    if groups is not None and not pd.api.types.is_list_like(groups, allow_sets=False):
        raise ValueError(f"groups is {groups!r}; give a list of labels, such as ['B', 'C', 'A'].")
    kept = found if groups is None else list(dict.fromkeys(groups))
    for label in kept if control is None else [control, *kept]:
        if label not in found:
            raise ValueError(f"Column {by!r} has no {label!r}. It holds {listed(found)}.")
    if control is not None:
        return [(label, control) for label in kept if label != control]
    if len(kept) * (len(kept) - 1) > 2 * MOST_COMPARISONS:
        raise ValueError(
            f"Column {by!r} holds {len(kept):,} groups, and the limit is {MOST_COMPARISONS:,} "
            "comparisons. Check that it is the column of groups, or name one as control=."
        )
    return [pair if groups is not None else pair[::-1] for pair in combinations(kept, 2)]


def _compare(data: pd.DataFrame, outcome: Hashable, **options: Any) -> Any:
    """One comparison. If it is refused, the message says which it was."""
    try:
        return compare(data, outcome, **options)
    except ValueError as error:
        x, y = options["groups"]
        raise ValueError(f"In {outcome!r}, for {x!r} against {y!r}: {error}") from None
