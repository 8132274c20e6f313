"""The outcome column of a long table: numbers that suit the scale, and whether there are two."""

from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array, numbers, refuse_infinity
from .frames import listed


def read_outcome(measured: "pd.Series[Any]", scale: str) -> tuple[Array, float, tuple[str, ...]]:
    """The values, their rounding error and, for an ordered scale, the names of its steps."""
    name, kind = f"Column {measured.name!r}", measured.dtype
    if scale == "ranks" and isinstance(kind, pd.CategoricalDtype) and kind.ordered:
        steps = measured.cat.codes.to_numpy()
        return np.where(steps < 0, np.nan, steps + 1.0), 0, tuple(map(str, kind.categories))
    values, rounding = numbers(measured, name)
    refuse_infinity(values, name)
    if scale == "log" and (values < 0).any():
        raise ValueError(
            f"{name} has negative values, such as {np.nanmin(values):g}, which have no logarithm. "
            "If they are a few refunds or the like, use scale='ratio'. Otherwise leave scale out, "
            "to compare the difference."
        )
    if scale == "log" and (values == 0).any():
        raise ValueError(
            f"{name} has zeros, which have no logarithm. Use scale='ratio', for the ratio of the "
            "means. Adding 1 or dropping the zeros would change the answer."
        )
    return values, rounding, ()


def two_values(values: Array, scale: str, name: object) -> tuple[float, float] | None:
    """The lower and the higher value, if there are no others."""
    if len(set(values[:50][~np.isnan(values[:50])])) > 2 or np.isnan(values).all():
        return None
    no, yes = float(np.nanmin(values)), float(np.nanmax(values))
    if yes - no <= 1e-9 * abs(yes):
        return (0, 1) if no == yes and yes in (0, 1) and scale != "log" else None
    if ((no < values) & (values < yes)).any():
        return None
    if scale in ("ratio", "log") and ((no, yes) == (1, 2) or no < 0):
        raise ValueError(
            f"Column {name!r} holds only {no:g} and {yes:g}, which look like codes for no and yes. "
            f"A ratio of risks needs 0 and 1. If {yes:g} means yes, recode them with "
            f"data[{name!r}] = data[{name!r}].map({{{yes:g}: 1, {no:g}: 0}}), and use "
            "scale='ratio'. If they are measurements, leave scale out, to compare the difference."
        )
    return no, yes


def refuse_rare(yes: Array, in_y: Any, names: list[str], codes: tuple[float, float]) -> None:
    """Least squares on two values is sound only if each group has a handful of both."""
    for name, own in zip(names, (yes[~in_y], yes[in_y]), strict=True):
        counts = [(own == value).sum() for value in (0, 1)]
        if min(counts) < 5:
            rarer = f"{codes[int(np.argmin(counts))]:g}"
            recode = "" if codes == (0, 1) else f"recode {listed(codes)} as 0 and 1, and "
            raise ValueError(
                f"The outcome takes two values, and group {name} has only {min(counts)} of the "
                f"value {rarer}. Adjusting needs at least 5 of each in each group. If chance "
                f"assigned the groups, leave adjust out. Otherwise {recode}fit a logistic "
                "regression, by quap with family='bernoulli', if each row is an independent unit. "
                "Pairs or clusters need a mixed model, as in R's package lme4."
            )
