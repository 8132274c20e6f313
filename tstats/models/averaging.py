"""From draws of the coefficients to draws of a contrast, by standardisation (section 8).

Every row is given first the one label and then the other, and the two average means are compared.
"""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._checks.arrays import Array
from .._checks.frames import listed
from .design.cells import sums
from .design.columns import among
from .design.logarithms import Logarithm, logarithm
from .design.matrix import Design
from .inference.shortcuts import eta_variance, is_far, weighted_sum
from .links import LINKS
from .model import Model


class Question(NamedTuple):
    """The arguments of `Fit.contrast`, and the logarithm that a ratio has to undo."""

    column: str
    labels: tuple[Hashable, Hashable]
    at: dict[Hashable, Any]
    scale: str
    level: float
    logged: Logarithm | None


def check_question(
    design: Design, column: str, level_1: Hashable, level_0: Hashable, at: object
) -> dict[Hashable, Any]:
    """Refuse a contrast that the model cannot give, and return the predictors to hold."""
    at = {} if at is None else at
    if not isinstance(at, Mapping):
        raise TypeError("at must be a dict from predictors to values, such as {'dose': 1}.")
    for argument, name in [("column is", column), *(("at names", name) for name in at)]:
        if not isinstance(name, Hashable) or name not in design.cells:
            raise ValueError(
                f"{argument} {name!r:.60}, which is not a predictor in the formula. "
                f"Its predictors are {listed(design.cells)}."
            )
    if column in at:
        raise ValueError(f"at names {column!r}, whose groups are being compared. Leave it out.")
    if column not in design.groups:
        raise ValueError(
            f"The formula treats {column!r} as a number, so it has no groups to compare. "
            f"If its values are labels, write C({column}) in the formula."
        )
    if len(among([level_1, level_0], design.groups[column], column).unique()) == 1:
        raise ValueError(f"level_1 and level_0 are both {level_1!r}. Name two groups.")
    return dict(at)


def logged_outcome(model: Model) -> Logarithm | None:
    """The logarithm that a ratio has to undo, if the formula took one of a measurement."""
    design = model.design
    if model.family.link != "identity":
        return None
    return logarithm(design.outcome, [str(name) for name in design.formula.outcome_columns])


def contrast_draws(model: Model, question: Question, coefficients: Array) -> Array:
    """The difference or the ratio of the two average means, in each draw (equation 16)."""
    design = model.design
    link = "identity" if question.scale == "link" else model.family.link
    settings = [question.at | {question.column: label} for label in question.labels]
    if link == "identity" and (question.logged or question.scale != "ratio"):
        difference = linear_difference(design, question.column, settings) @ coefficients
        if question.logged:  # a difference of mean logarithms is the log of a fold change
            log_ratio = np.log(question.logged.base) * difference
            return np.asarray(np.exp(log_ratio.clip(-300, 300)))
        return difference
    with np.errstate(all="ignore"):
        first, second = (average_mean(design, values, link, coefficients) for values in settings)
        if not np.all(abs(first) + abs(second) < 1e150):
            raise ValueError(
                "In some draws a mean is too large to compute. Use scale='link' or narrower priors."
            )
        if question.scale != "ratio":
            return first - second
        could_be_zero = np.mean(second <= 0) >= (1 - question.level) / 2
        if link == "identity" and (design.y.min() < 0 or could_be_zero):
            raise ValueError(
                "A ratio needs positive means, but the outcome has negative values, or the second "
                "mean could well be zero. Compare the difference, or use a family with a log link."
            )
        # As the second mean falls to zero, the ratio grows without limit; it does not change sign.
        return np.asarray(first / np.maximum(second, 1e-100 * abs(first) + 1e-300))


def refuse_far_rows(design: Design, question: Question, coefficients: Array, draws: Array) -> None:
    """Refuse a difference that a far row's exp(eta) has blown up, and name that row."""
    low, high = np.quantile(draws, [0.015, 0.985])
    if not draws.std() > high - low:  # a bell curve's SD is under a quarter of that
        return
    lines = [name for name in design.numeric if name not in question.at]
    middle = {name: float(np.median(design.cells[name][design.cell])) for name in lines}
    for label in question.labels:
        values = question.at | {question.column: label}
        distance = design.holding(values) - design.holding(values | middle)
        variance = eta_variance(distance, coefficients)
        if is_far(variance).any():
            row = " and ".join(f"{n} = {design.cells[n][variance.argmax()]:g}" for n in lines)
            at = question.at | {name: float(f"{value:.4g}") for name, value in middle.items()}
            raise ValueError(
                f"The row with {row} lies so far from the others that the model cannot say what "
                "its mean is, and that swamps the average over the rows. If a code stands for a "
                "missing value there, make it NaN. If the value is real, consider its logarithm, "
                f"or compare the groups at typical values, with at={at}."
            )


def cell_shares(design: Design) -> Array:
    """Each cell's share of the rows, or of the trials."""
    sizes = design.counts if design.trials is None else sums(design.cell, design.size)
    return np.asarray(sizes / sizes.sum())


def linear_difference(design: Design, column: str, settings: list[dict[Hashable, Any]]) -> Array:
    """How the average row of the design matrix differs between two settings of the predictors."""
    if not design.interacting(column):  # every cell has the same difference, so one will do
        first, second = (design.holding(values, cells=slice(1)) for values in settings)
        return np.asarray(first[0] - second[0])
    first, second = (design.holding(values) for values in settings)
    return np.asarray(cell_shares(design) @ (first - second))


def average_mean(
    design: Design, values: dict[Hashable, Any], link: str, coefficients: Array
) -> Array:
    """In each draw, the mean outcome averaged over the rows, if all of them had these values."""
    matrix, shares = design.holding(values), cell_shares(design)
    if link == "identity":
        return np.asarray(shares @ matrix @ coefficients)
    return weighted_sum(LINKS[link].inverse, matrix, shares, design.strata, coefficients)
