"""From a formula and data to a fitted model."""

import warnings
from collections.abc import Hashable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._checks.options import check_choice, check_flag
from .custom import Family, specify
from .design.matrix import Design
from .families import FAMILIES
from .fit import Fit, check_draws, own_generator
from .inference.peak import laplace_approximation
from .inference.sampling import posterior_draws, standard_normals
from .misfit import conflicts, misfits, refuse_small_units
from .model import Model
from .posteriors import find_peaks, quasi_posterior_draws
from .priors import Prior

YES_NO_CODES = [{1, 2}, {-1, 1}, {0, 100}]
FEWEST_DRAWS = 2000  # that are made, since weights among only a few proposals correct little


def quap(
    formula: str,
    data: pd.DataFrame,
    *,
    family: str | Family | None = None,
    priors: Mapping[str, Prior] | None = None,
    spread: Literal["measured", "assumed"] = "measured",
    sigma_by: Hashable | list[Hashable] | None = None,
    exposure: Hashable | None = None,
    trials: Hashable | None = None,
    draws: int = 10_000,
    correct: bool = True,
    rng: Any = None,
) -> Fit:
    """Fit a Bayesian regression by quadratic approximation, corrected to the real posterior.

    Parameters
    ----------
    formula : str
        ``"y ~ group"`` for a baseline and differences from it, ``"y ~ 0 + group"`` for a mean in
        each group. Numeric predictors and interactions are written as in patsy.
    data : DataFrame
        The columns that the formula names. Rows with a missing value are left out and counted.
    family : {"normal", "bernoulli", "binomial", "beta", "poisson"} or Family, optional
        How the outcome varies about its mean. By default "bernoulli" for an outcome of 0 and 1,
        and otherwise "normal".
    priors : dict, optional
        A prior for each term (``"Intercept"``, ``"group"``, ``"sigma"``) or single parameter
        (``"group[A]"``). Those left out get weak priors scaled to the data.
    spread : {"measured", "assumed"}
        "measured" gives each group a sigma of its own, as Welch's test does, or for counts a
        dispersion, and numeric predictors get robust errors. "assumed" is the textbook model: one
        sigma, or the family's own variance.
    sigma_by : str or list of str, optional
        The columns whose groups each get a spread, in place of the formula's.
    exposure : str, optional
        For counts, the column with the time or area in which each was counted.
    trials : str, optional
        For the binomial family, the column with the n of each k of n.
    draws : int
        How many draws to make.
    correct : bool
        False draws from the plain Gaussian, which is too narrow in small samples.
    rng : int or Generator, optional
        A seed or a generator.

    Examples
    --------
    >>> import tstats as ts
    >>> trial = ts.datasets.load("streptomycin")
    >>> fit = ts.quap("improved ~ 0 + arm", trial, family="bernoulli", rng=1)
    >>> print(f"{fit.contrast('arm', 'streptomycin', 'control').mean:.2f}")
    0.36
    """
    if family is not None and not isinstance(family, Family):
        check_choice("family", family, FAMILIES)
    check_choice("spread", spread, ("measured", "assumed"))
    check_flag("correct", correct)
    by = sigma_by if isinstance(sigma_by, list) else [] if sigma_by is None else [sigma_by]
    kind = specify(family) if isinstance(family, Family) else FAMILIES[family or "normal"]
    if exposure is not None and kind.link != "log":
        raise ValueError(
            "exposure needs a family with a log link. Pass family='poisson', or for k successes "
            "in n trials, family='binomial' and trials=."
        )
    if (trials is not None) != (family == "binomial"):
        raise ValueError(
            "family='binomial' and trials= go together: the outcome counts successes, and trials "
            "names the column that counts attempts. Single yeses and noes are family='bernoulli'."
        )
    design = Design(formula, data, exposure, trials, by)
    if family is None and is_yes_or_no(design):
        kind = FAMILIES["bernoulli"]
    if by and (not kind.spread or (kind.discrete and spread == "assumed")):
        raise ValueError(f"This {kind.name} model has no sigma, so leave out sigma_by.")
    if (odd := design.y[~np.asarray(kind.allows(design.y), bool)]).size:
        raise ValueError(
            f"The outcome {design.outcome} holds {odd[0]:.15g}, but the {kind.name} family can "
            f"only produce {kind.outcomes}."
        )
    if trials is not None and (over := design.y > design.size).any():
        raise ValueError(
            f"The outcome {design.outcome} holds {design.y[over][0]:g} successes in "
            f"{design.size[over][0]:g} trials. trials= counts the failures too."
        )
    with np.errstate(all="ignore"):  # far from the peak, densities overflow and count as zero
        model = Model(design, kind, {} if priors is None else priors, spread == "measured")
        refuse_small_units(model)
        return fit(model, check_draws(draws, model), correct, own_generator(rng))


def is_yes_or_no(design: Design) -> bool:
    """Whether the outcome is 0 or 1. The other usual codes for yes and no are refused."""
    values = {design.y.min(), design.y.max()}
    if not np.isin(design.y, list(values)).all():
        return False
    if values in YES_NO_CODES:
        no, yes = sorted(values)
        raise ValueError(
            f"The outcome {design.outcome} holds only {no:g} and {yes:g}. If {yes:g} means yes, "
            f"write I({design.outcome} == {yes:g}) on the left of the formula, or the same with "
            f"{no:g} if that does. If they are measurements, pass family='normal'."
        )
    return values <= {0, 1}


def fit(model: Model, n: int, correct: bool, rng: np.random.Generator) -> Fit:
    """Find the peak, warn of what the data contradict, and draw from around it."""
    peaks = find_peaks(model)
    mode, root = laplace_approximation(peaks)
    # A prior in the wrong units distorts the residuals, so other warnings would mislead.
    for message in list(conflicts(model, mode)) or misfits(model):
        warnings.warn(message, UserWarning, stacklevel=3)
    enough = max(n, FEWEST_DRAWS)
    if not correct:
        values, ess = mode[:, None] + root @ standard_normals(len(mode), n, rng), None
    elif model.quasi:
        values, ess = quasi_posterior_draws(model, peaks, enough, rng)
    else:
        values, _, ess = posterior_draws(peaks[0], model.names, enough, rng)
    names = pd.Index(model.names)
    table = pd.DataFrame(values.T[:n], columns=names)
    cov = pd.DataFrame(root @ root.T, names, names)
    return Fit(table, model.design.dropped, model, "posterior", pd.Series(mode, names), cov, ess)
