"""A family that the user writes."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._checks.arrays import Array, Number
from .._checks.options import check_choice, check_flag
from .design.columns import Index
from .families import LINKS, Gaussian


@dataclass(frozen=True, repr=False)
class Family:
    """A likelihood for `quap`.

    Parameters
    ----------
    name : str
        What to call it when a fit is printed.
    link : {"identity", "log", "logit"}
        The scale on which the predictors act on the mean mu.
    log_density : callable
        ``log_density(y, mu, sigma)``, for arrays that broadcast.
    simulate : callable
        ``simulate(rng, mu, sigma)`` draws one outcome for each element of mu.
    has_sigma : bool
        Whether there is a positive parameter for the spread. If not, sigma is None. Its default
        prior expects it in the outcome's units with the identity link, and otherwise near 1.
    allows : callable
        ``allows(y)`` is True for each outcome that the family can produce.
    outcomes : str
        Those outcomes in words, for the error message.

    Examples
    --------
    >>> import pandas as pd
    >>> import tstats as ts
    >>> waiting = ts.Family(
    ...     "exponential",
    ...     link="log",
    ...     log_density=lambda y, mu, sigma: -np.log(mu) - y / mu,
    ...     simulate=lambda rng, mu, sigma: rng.exponential(mu),
    ...     allows=lambda y: y > 0,
    ...     outcomes="positive numbers",
    ... )
    >>> fit = ts.quap("minutes ~ 1", pd.DataFrame({"minutes": [1, 2, 9]}), family=waiting)
    >>> print(f"{np.exp(fit.mode['Intercept']):.1f}")
    4.0
    """

    name: str
    _: KW_ONLY
    link: str
    log_density: Callable[[Any, Any, Any], Any]
    simulate: Callable[[np.random.Generator, Any, Any], Any]
    has_sigma: bool = False
    allows: Callable[[Any], Any] = np.isfinite
    outcomes: str = "the values that its allows= accepts"

    def __post_init__(self) -> None:
        check_choice("link", self.link, LINKS)
        check_flag("has_sigma", self.has_sigma)
        for argument in ("log_density", "simulate", "allows"):
            if not callable(getattr(self, argument)):
                raise TypeError(f"{argument} must be a function; see help(tstats.Family).")

    def __repr__(self) -> str:
        return f"Family({self.name!r}, link={self.link!r})"


class Custom(Gaussian):
    """A user's `Family`, with the methods of the built-in ones."""

    def __init__(self, given: Family) -> None:
        self.given, self.name, self.link = given, given.name, given.link
        self.outcomes, self.spread = given.outcomes, "sigma" if given.has_sigma else ""

    def allows(self, y: Array) -> Any:
        return np.asarray(self.given.allows(y), bool)

    def sums(self, y: Array, cell: Index, size: Array) -> tuple[Index, Array]:
        """With no sums known to suffice, only identical rows can be merged."""
        rows = pd.DataFrame({"cell": cell, "y": y, "size": size}).value_counts(sort=False)
        table = np.ascontiguousarray(rows.reset_index().to_numpy(float).T)
        return table[0].astype(np.intp), table[1:]

    def log_likelihood(self, sums: Array, eta: Array, sigma: Number) -> Number:
        (y, size, n), link = sums, LINKS[self.link]
        mu, sigma = np.broadcast_arrays(link.inverse(np.clip(eta, *link.reach)) * size, sigma)
        each = self.given.log_density(y, mu, sigma if self.spread else None)
        if np.shape(each) != mu.shape:
            raise ValueError("log_density must return a value for each outcome, not their sum.")
        return np.asarray(n * each)

    def simulate(self, rng: np.random.Generator, mu: Array, spread: Any, size: Array) -> Number:
        return np.asarray(self.given.simulate(rng, mu * size, spread))

    def spread_for(self, factor: Array) -> Number:
        return np.sqrt(factor) if self.link == "identity" else np.ones_like(factor)
