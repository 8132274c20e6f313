"""From a long table to the test that its outcome and its design call for."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._checks.arrays import ROUNDING, Array, numbers, refuse_infinity
from ._checks.designs import arrange
from ._checks.frames import column, labels, listed
from ._checks.options import Alternative, Scale, check_choice, check_test
from ._checks.samples import Sample
from .binary import Coding, share_test
from .ratios import ratio_test
from .results.proportions import Proportions
from .results.ttest import TTest
from .ttests import t_test


def compare(
    data: pd.DataFrame,
    outcome: Hashable,
    *,
    by: Hashable,
    pair: Hashable | None = None,
    unit: Hashable | None = None,
    groups: Sequence[Hashable] | None = None,
    scale: Scale = "difference",
    mu: float | None = None,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
) -> TTest | Proportions:
    """Compare two groups in a long table: by Welch's test, the paired test or `proportions`.

    An outcome that takes only two values, such as 0 and 1 or False and True, is compared as
    `proportions` would compare it, in its own units. Any other gets a t-test.

    Parameters
    ----------
    data : DataFrame
        One row for each measurement.
    outcome : str
        The column of measurements.
    by : str
        The column of group labels. The difference is the second group minus the first, in
        sorted or categorical order.
    pair : str, optional
        The column that names what is measured in both groups: a patient, a seed.
    unit : str, optional
        The column that names what was sampled or assigned, if that has several rows: a mouse, a
        litter, a class. Each unit's rows are averaged, and every unit counts alike. If the units
        are in both groups, name the column as `pair` too.
    groups : pair of labels, optional
        ``("B", "A")`` asks for B - A, and picks these two if there are more. A one-sided test
        requires it.
    scale : {"difference", "ratio", "log"}
        ``"ratio"`` estimates the ratio of the means, or of the risks. ``"log"`` takes the
        logarithm of every row, and estimates the ratio of the geometric means.
    mu : float, optional
        The true difference or ratio under the null hypothesis; by default 0 or 1. With
        `alternative`, a margin here tests non-inferiority.
    alternative : {"two-sided", "less", "greater"}
        Where the truth lies, relative to `mu`, if the null hypothesis is false.
    level : float
        The confidence level of the interval.

    Returns
    -------
    TTest or Proportions
        Rows that lack an outcome or a label, and units that lack a partner, are left out and
        counted in ``dropped``.

    Examples
    --------
    >>> import tstats as ts
    >>> ts.compare(ts.datasets.load("f1_scores"), "f1", by="model", pair="seed")
    Paired t-test, two-sided
      mean difference, B - A  0.0235
      95% CI                  0.0185 to 0.0285
      standard error          0.00193
      t(5)                    12.190
      p-value                 6.57e-05
      n                       6 pairs
    """
    check_choice("scale", scale, ("difference", "ratio", "log"))
    mu, level = check_test(mu, alternative, level, scale)
    measured, group = column(data, outcome, "outcome"), labels(column(data, by, "by"))
    pairs = None if pair is None else column(data, pair, "pair")
    units = None if unit is None else column(data, unit, "unit")
    if outcome == by or {pair, unit} & {outcome, by}:
        raise ValueError("outcome, by and pair or unit must each name a different column.")
    chosen = _two_groups(list(group.categories), groups, by)
    if groups is None and alternative != "two-sided":
        raise ValueError(
            f"A one-sided test needs its direction stated: groups=({listed(chosen)}) tests "
            f"whether the first of these is {alternative} than the second."
        )

    in_x, in_y = (np.asarray(group == label) for label in chosen)
    used = slice(None) if (in_x | in_y).all() else in_x | in_y  # a slice copies nothing
    values, rounding = _values(measured.iloc[used], scale)
    if codes := _two_codes(values, scale):
        values, rounding = np.where(np.isnan(values), np.nan, values == codes[1]), ROUNDING
    elif scale == "log":
        values, rounding = np.log(values), ROUNDING
    x, y = (Sample(_name(label, by), None, rounding, str(outcome)) for label in chosen)
    unlabelled = group.isna()  # such rows are counted as left out
    if pairs is not None and units is None and unlabelled.any():
        unlabelled &= ~pairs.isin(pairs.iloc[used].dropna())  # or as an incomplete pair
    pairs, units = (None if ids is None else ids.iloc[used] for ids in (pairs, units))
    x = x._replace(dropped=int(unlabelled.sum()))
    samples = arrange(x, y, values, in_y[used], by, pairs, units)

    if codes:
        return share_test(samples, Coding(scale, *codes), mu, alternative, level)
    if scale == "difference":
        return t_test(samples, mu, alternative, level)
    return ratio_test(t_test(samples, 0, alternative, level), scale, mu, alternative, level)


def _values(measured: "pd.Series[Any]", scale: Scale) -> tuple[Array, float]:
    """The outcome as numbers that make sense on this scale, and their rounding error."""
    name = f"Column {measured.name!r}"
    values, rounding = numbers(measured, name)
    refuse_infinity(values, name)
    if scale != "difference" and (values < 0).any():
        raise ValueError(
            f"{name} has negative values, such as {np.nanmin(values):g}, and a ratio needs a scale "
            "that starts at zero. Leave scale out, to compare the difference."
        )
    if scale == "log" and (values == 0).any():
        raise ValueError(
            f"{name} has zeros, which have no logarithm. Use scale='ratio', for the ratio of the "
            "means. Adding 1 or dropping the zeros would change the answer."
        )
    return values, rounding


def _two_codes(values: Array, scale: Scale) -> tuple[float, float] | None:
    """The values that stand for no and for yes, if there are no others."""
    if len(set(values[:50][~np.isnan(values[:50])])) > 2 or np.isnan(values).all():
        return None
    no, yes = float(np.nanmin(values)), float(np.nanmax(values))
    if yes - no <= 1e-9 * abs(yes):
        return (0, 1) if no == yes and yes in (0, 1) and scale != "log" else None
    return None if ((no < values) & (values < yes)).any() else (no, yes)


def _two_groups(found: list[Any], groups: Any, by: Hashable) -> list[Any]:
    """The labels of x and y."""
    if groups is None:
        if len(found) != 2:
            hint = "Pick two with groups=(first, second)." if len(found) > 2 else "Two are needed."
            raise ValueError(f"Column {by!r} holds these groups: {listed(found)}. {hint}")
        return found[::-1]
    ordered = pd.api.types.is_list_like(groups, allow_sets=False) and not isinstance(groups, dict)
    chosen = list(groups) if ordered else []
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise ValueError(
            f"groups is {groups!r}; give two different labels in order, as ('B', 'A')."
        )
    for label in chosen:
        if label not in found:
            raise ValueError(f"groups: column {by!r} has no {label!r}. It holds {listed(found)}.")
    return chosen


def _name(label: Any, by: Hashable) -> str:
    """A number needs its column's name: "drug 2 - drug 1" rather than "2 - 1"."""
    if isinstance(label, str) and not label.isdigit():
        return label
    return f"{by} {label}".removesuffix(".0")
