"""The columns named in ``adjust=``, checked and turned into rows of numbers."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd

from .arrays import Array, numbers, refuse_infinity
from .frames import in_order, listed
from .samples import Covariate, Samples

MOST_CELLS = 50_000_000  # rows times categories: 400 MB


def read_covariates(columns: "list[pd.Series[Any]]") -> tuple[Array, tuple[Covariate, ...]]:
    """A row of numbers for each quantity and for each category, NaN where the value is missing."""
    blocks, covariates, start = [], [], 0
    for values in columns:
        categorical = _holds_labels(values)
        blocks.append(_indicators(values) if categorical else _quantity(values))
        rows = slice(start, start := start + len(blocks[-1]))
        covariates.append(Covariate(str(values.name), categorical, rows))
    return np.vstack(blocks), tuple(covariates)


def _holds_labels(values: "pd.Series[Any]") -> bool:
    if isinstance(values.dtype, pd.CategoricalDtype) or values.dtype.kind == "b":
        return True
    if values.dtype.kind != "O":
        return False
    # One "n/a" turns a column of ages into text, and those are no categories.
    first = pd.Series(values.iloc[:1000].dropna().unique())
    if pd.api.types.infer_dtype(first) == "boolean":
        return True
    numeric = pd.to_numeric(first.astype(str).str.replace(",", ""), errors="coerce").notna()
    return pd.api.types.infer_dtype(first) in ("string", "mixed-integer") and numeric.mean() <= 0.5


def _indicators(values: "pd.Series[Any]") -> Array:
    """For each category, 1 in its rows and 0 in the others."""
    codes, found = in_order(values)
    if (count := len(found)) > 2000 or count * len(codes) > MOST_CELLS:
        raise ValueError(
            f"adjust: column {values.name!r} has {count:,} categories in {len(codes):,} rows. The "
            f"limit is 2,000, and {MOST_CELLS:,} for categories times rows. To compare the groups "
            f"within each, use pair={values.name!r}, unit={values.name!r} instead."
        )
    rows: Array = (codes == np.arange(max(count, 1))[:, np.newaxis]).astype(float)
    rows[:, codes < 0] = np.nan
    return rows


def _quantity(values: "pd.Series[Any]") -> Array:
    """The numbers, rescaled to run from 0 to 1, which changes no fit and keeps it accurate."""
    name = values.name
    floats, rounding = numbers(values, f"Column {name!r}")
    refuse_infinity(floats, f"Column {name!r}")
    _refuse_possible_codes(values, floats)
    low, high = np.fmin.reduce(floats), np.fmax.reduce(floats)
    span = high - low if high - low > rounding * abs(high) else np.inf
    scaled: Array = (floats[np.newaxis] - low) / span
    return scaled


def _refuse_possible_codes(values: "pd.Series[Any]", floats: Array) -> None:
    """A few whole numbers may be codes, unless the user has made them floats.

    One gap makes pandas read whole numbers as floats, so then only its "Float64" shows a choice.
    """
    name, has_gap = values.name, np.isnan(floats).any()
    floats_by_accident = has_gap and isinstance(values.dtype, np.dtype)
    if not floats_by_accident and pd.api.types.infer_dtype(values) != "integer":
        return
    if 3 <= len(codes := _few(floats)) <= 9 and not (codes % 1).any():
        kind = "'Float64'" if has_gap else "float"
        raise ValueError(
            f"Column {name!r} holds only the whole numbers {listed(map(int, codes))}, which may "
            "be codes or quantities. If they are codes, as for sites, make them categories: "
            f"data.astype({{{name!r}: 'category'}}). If they are quantities, whose effect is a "
            f"straight line, make them floats: data.astype({{{name!r}: {kind}}})."
        )


def _few(values: Array) -> Array:
    """The distinct values, or at least ten of them."""
    found = np.unique(values[:200])
    found = found if found.size > 10 else np.unique(values)
    return found[~np.isnan(found)]


def refuse_equal_differences(samples: Samples) -> None:
    """In pairs only a covariate's changes count, and equal changes are the groups over again."""
    for covariate in samples[0].adjusted_for if samples[0].pair else ():
        changes = samples[0].covariates[covariate.rows]
        if np.ptp(changes, axis=1).max() > 1e-9:
            continue
        if abs(changes).max() > 1e-9:
            raise ValueError(
                f"Column {covariate.name!r} changes by the same amount in every pair, so its "
                "effect cannot be told from that of the groups. Leave it out of adjust, and say "
                "that the difference includes it."
            )
        raise ValueError(
            f"Column {covariate.name!r} is the same within every pair, so pairing has already "
            "allowed for it. Leave it out of adjust."
        )


def refuse_confounded(samples: Samples) -> NoReturn:
    """The covariates tell which group a row is in. Name the one that does so alone, if one does."""
    rows = np.hstack([sample.covariates for sample in samples])
    group = np.repeat([1, 0][: len(samples)], [sample.n for sample in samples])
    intercept = np.full((1, len(group)), len(samples) - 1)
    culprits = names = [covariate.name for covariate in samples[0].adjusted_for]
    for covariate in samples[0].adjusted_for:
        design = np.vstack([intercept, rows[covariate.rows]]).T
        if np.allclose(design @ np.linalg.lstsq(design, group)[0], group, atol=1e-6):
            culprits = [covariate.name]
    them = "it" if len(culprits) == 1 else "one of them"
    remedy = f"Leave {them} out of adjust." if len(names) > 1 else "Leave adjust out."
    if len(culprits) == 1 and len(samples) == 2:
        remedy += f" If it names units that each have several rows, add unit={culprits[0]!r}."
    raise ValueError(
        f"The group of every row can be told from {listed(culprits)}, so no rows are alike in that "
        f"and differ in group, and the two effects cannot be told apart. {remedy}"
    )
