"""From a long table to the test that its outcome and its design call for."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from ._checks.arrays import ROUNDING
from ._checks.covariates import read_covariates, refuse_equal_differences
from ._checks.designs import arrange
from ._checks.frames import Grouping, column, column_names, listed
from ._checks.options import Alternative, Scale, check_choice, check_test
from ._checks.outcomes import read_outcome, refuse_rare, two_values
from ._checks.samples import Sample, Samples
from .ancova import adjusted_difference, adjusted_test
from .binary import share_test
from .coding import Coding
from .ranks import superiority_test
from .ratios import ratio_of_geometric_means, ratio_of_means
from .results.proportions import Proportions
from .results.ranks import Superiority
from .results.ttest import TTest
from .skew import allow_for_skew
from .ttests import t_test


def compare(
    data: pd.DataFrame,
    outcome: Hashable,
    *,
    by: Hashable,
    pair: Hashable | None = None,
    unit: Hashable | None = None,
    groups: Sequence[Hashable] | None = None,
    adjust: Hashable | Sequence[Hashable] | None = None,
    scale: Scale | Literal["ranks"] = "difference",
    mu: float | None = None,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
) -> TTest | Proportions | Superiority:
    """Compare two groups in a long table: by the test that the outcome and the design call for.

    Measurements get Welch's t-test, or in pairs the paired t-test. If they are clearly skewed and
    the groups differ in size, one limit of Welch's interval can be much too near; it is then
    moved, the p-value with it, and the method's name says "allowing for skew". An outcome that
    takes only two values, such as 0 and 1 or False and True, is compared as `proportions` would
    compare it, in its own units.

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
        requires it, and so does a margin.
    adjust : str or list of str, optional
        Covariates, for an analysis of covariance (ANCOVA): a baseline, an age, a site. Numbers
        enter as straight lines, and labels as categories. The estimate is the group's coefficient
        in least squares, with the HC2 standard error and Satterthwaite's degrees of freedom. With
        `unit` the covariates are averaged too. With `pair` their differences count, so
        ``adjust=["period"]`` analyses a crossover. A yes-or-no outcome gives a difference of
        risks, and needs five of each in each group.
    scale : {"difference", "ratio", "log", "ranks"}
        ``"ratio"`` estimates the ratio of the means, or of the risks. ``"log"`` takes the
        logarithm of every row, and estimates the ratio of the geometric means. ``"ranks"`` is
        `brunner_munzel`, and takes an ordered categorical too.
    mu : float, optional
        The true difference or ratio under the null hypothesis; by default 0 or 1. With
        `alternative`, a margin here tests non-inferiority.
    alternative : {"two-sided", "less", "greater"}
        Where the truth lies, relative to `mu`, if the null hypothesis is false.
    level : float
        The confidence level of the interval.

    Returns
    -------
    TTest, Proportions or Superiority
        Rows that lack an outcome, a label or a covariate, and units that lack a partner, are left
        out and counted in ``dropped``.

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
    check_choice("scale", scale, ("difference", "ratio", "log", "ranks"))
    covariates = [] if adjust is None else column_names(adjust, "adjust")
    _refuse_combination(scale, pair, covariates, mu)
    mu, level = check_test(mu, alternative, level, "difference" if scale == "ranks" else scale)
    design = {"pair": pair, "unit": unit, "adjust": covariates, "groups": groups}
    measured = column(data, outcome, "outcome")
    grouping = by if isinstance(by, Grouping) else Grouping(data, by)  # `compare_many` has read it
    samples, codes = _samples(data, measured, grouping, scale, **design)
    if groups is None and (alternative != "two-sided" or mu != (scale in ("ratio", "log"))):
        _refuse_no_direction(grouping.labels, alternative, mu)

    if scale == "ranks":
        return superiority_test(samples, alternative, level)
    if codes and not covariates:
        return _two_valued(samples, Coding(scale, *codes), mu, alternative, level)
    return _of_means(samples, scale, mu, alternative, level)


def _of_means(
    samples: Samples, scale: Scale, mu: float, alternative: Alternative, level: float
) -> TTest:
    """The t-test of a difference, or of a ratio. On the log scale the samples hold logarithms."""
    null = mu if scale == "difference" else 0
    if samples[0].adjusted_for:
        fit = adjusted_difference(samples)
        test = allow_for_skew(adjusted_test(samples, fit, null, alternative, level), fit.residuals)
    elif scale == "ratio":  # which allows for skew in its own way
        return ratio_of_means(t_test(samples, null, alternative, level), mu, alternative, level)
    else:
        test = allow_for_skew(t_test(samples, null, alternative, level))
    return ratio_of_geometric_means(test, mu, alternative, level) if scale == "log" else test


def _two_valued(
    samples: Samples, coding: Coding, mu: float, alternative: Alternative, level: float
) -> TTest | Proportions:
    """The test of shares. A null value beyond the two values' reach says that there are others."""
    least, most = coding.extremes()
    if least < mu < most or samples[0].binary or not any(sample.sd for sample in samples):
        test = share_test(samples, coding, mu, alternative, level)
        return replace(test, _again=partial(_two_valued, samples, coding))
    return _of_means(samples, coding.scale, mu, alternative, level)


def _samples(
    data: pd.DataFrame,
    measured: "pd.Series[Any]",
    grouping: Grouping,
    scale: str,
    *,
    pair: Any,
    unit: Any,
    adjust: Any,
    groups: Any,
) -> tuple[Samples, tuple[float, float] | None]:
    """The two groups or their pairs, and the outcome's values if it has only two."""
    outcome, by = measured.name, grouping.by
    pairs = None if pair is None else column(data, pair, "pair")
    units = None if unit is None else column(data, unit, "unit")
    covariates = [column(data, name, "adjust") for name in adjust]
    if outcome == by or {pair, unit} & {outcome, by} or {outcome, by, pair, unit} & {*adjust}:
        raise ValueError("outcome, by, adjust and pair or unit must each name a different column.")
    chosen = _two_groups(grouping.labels, groups, by)
    names = [_name(label, by) for label in chosen]

    unlabelled = grouping.unlabelled  # such rows are counted as left out
    if len(grouping.labels) == 2 and not unlabelled.size:
        in_y = grouping.codes == grouping.labels.index(chosen[1])
    else:
        kept = np.concatenate([grouping.rows(label) for label in chosen])
        in_y = np.arange(len(kept)) >= len(grouping.rows(chosen[0]))
        if pairs is not None and units is None and unlabelled.size:  # or as incomplete pairs
            unlabelled = unlabelled[~pairs.take(unlabelled).isin(pairs.take(kept).dropna())]
        measured, covariates = measured.take(kept), [values.take(kept) for values in covariates]
        pairs, units = (None if ids is None else ids.take(kept) for ids in (pairs, units))

    values, rounding, levels = read_outcome(measured, scale)
    rows, adjusted_for = read_covariates(covariates) if covariates else (values[:0], ())
    if covariates:
        values = np.where(np.isnan(rows).any(axis=0), np.nan, values)
    codes = None if scale == "ranks" else two_values(values, scale, outcome)
    if codes and covariates:
        refuse_rare((values - codes[0]) / (codes[1] - codes[0]), in_y, names, codes)
    if scale == "log":
        values, rounding = np.log(values), ROUNDING

    about: dict[str, Any] = {"by": str(by), "alphabetical": groups is None, "levels": levels}
    about |= {"binary": codes == (0, 1), "adjusted_for": adjusted_for}
    x, y = (Sample(name, None, rounding, str(outcome), **about) for name in names)
    x = x._replace(unlabelled=len(unlabelled))
    columns = np.vstack([values, rows]) if covariates else values[np.newaxis]
    samples = arrange(x, y, columns, in_y, pairs, units)
    refuse_equal_differences(samples)
    return samples, codes


def _refuse_combination(scale: str, pair: object, adjust: list[Hashable], mu: object) -> None:
    if scale == "ranks" and pair is not None:
        raise ValueError(
            "scale='ranks' is for independent groups. For ratings in pairs, leave scale out, which "
            "gives the paired t-test. For measurements with wild values or some off the scale, "
            f"make a column for each group with wide = data.pivot(index={pair!r}, columns=..., "
            "values=...), and pass the two to wilcoxon."
        )
    if scale == "ranks" and adjust:
        raise ValueError(
            "Ranks cannot be adjusted for covariates. If chance assigned the groups, leave adjust "
            "out. Otherwise keep adjust, give the outcome as numbers, and leave scale out or, for "
            "skewed positive values, use scale='log'."
        )
    if scale == "ranks" and mu is not None:
        raise ValueError(
            "scale='ranks' tests whether x wins half the time, so leave mu out. To judge a margin, "
            "see whether the interval lies beyond it."
        )
    if scale == "ratio" and adjust:
        raise ValueError(
            "A ratio of means cannot be adjusted here. For positive measurements use scale='log'; "
            "for a difference leave scale out. For a ratio of risks or of counts, with one row "
            "for each independent unit, use quap with family='bernoulli' or 'poisson', and then "
            "contrast(..., scale='ratio')."
        )


def _refuse_no_direction(labels: list[Any], alternative: str, mu: float) -> None:
    """Which group is x decides these tests, so the alphabet must not choose it."""
    order = listed(labels[::-1])
    if alternative == "two-sided":
        raise ValueError(
            f"A null value of {mu:g} needs its direction stated: groups=({order}) measures the "
            "first of these against the second."
        )
    raise ValueError(
        f"A one-sided test needs its direction stated: groups=({order}) tests whether the first "
        f"of these is {alternative} than the second."
    )


def _two_groups(found: list[Any], groups: Any, by: Hashable) -> list[Any]:
    """The labels of x and y."""
    if groups is None:
        if len(found) != 2:
            hint = "Two are needed."
            if len(found) > 2:
                hint = "Pick two with groups=(first, second), or use compare_many."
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
