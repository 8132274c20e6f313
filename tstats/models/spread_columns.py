"""Which columns' groups each get a spread (section 3). The outcome plays no part."""

from collections.abc import Hashable
from functools import cache

import numpy as np

from .._checks.arrays import Array
from .design.cells import crossing
from .design.matrix import Design
from .dispersion import estimate_dispersions
from .families import FAMILIES
from .groups import Groups
from .residuals import residuals_of

MOST_GROUPS = 64  # in a crossing
LEAST_DF = 1.5  # for each group of a crossing, which takes about three rows


def choose_columns(design: Design) -> tuple[list[Hashable], bool]:
    """The formula's columns of groups that get spreads, and whether any lacks the rows for it.

    Units, which cannot have spreads even alone, do not count as that.
    """
    names = [name for name, values in design.factors.items() if len(values.categories) > 1]
    if len(design.cells) <= 1:  # a lone predictor keeps its groups, however small
        return names, False

    @cache
    def df(*columns: Hashable) -> Array:
        return df_of_groups(design, list(columns))

    def has_enough_df(*columns: Hashable) -> bool:
        return bool(len(df(*columns)) < 4 * np.median(df(*columns)))

    if names and not has_enough_df(*names):
        names = [name for name in names if has_enough_df(name)]
    kept = names.copy()
    while len(kept) > 1 and not has_enough_df(*kept):
        kept.pop()
    # A crossing that scatters a small level over cells of a row or two would hide its noise. So the
    # column whose levels are best known goes, and the small level keeps its spread and its few df.
    # An interaction gives each cell a mean of its own, and then its residuals are its own too.
    while len(kept) > 1 and not design.has_term_with(kept) and df(*kept).min() < LEAST_DF:
        kept.remove(max(reversed(kept), key=lambda name: Groups(design, [name]).rows.min()))
    return kept, kept != names


def df_of_groups(design: Design, names: list[Hashable]) -> Array:
    """The df that each group of these columns would have, or 0 if the groups are too many.

    Groups with the same residuals, such as the halves of pairs, have no df after equation 7.
    """
    cells = len(design.counts)
    if crossing([design.factors[name] for name in names], cells).max() >= MOST_GROUPS:
        return np.zeros(1)
    groups = Groups(design, names)
    if groups.rows.min() > 50 * len(design.names):  # the df are all but the numbers of rows
        return groups.rows
    as_if_normal = residuals_of(design, FAMILIES["normal"], np.zeros(cells))
    return estimate_dispersions(as_if_normal, groups).df
