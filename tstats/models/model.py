"""A model: a design, a family, its spreads and the priors (sections 1 to 4)."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from .._checks.arrays import Array
from . import defaults
from .design.matrix import Design
from .dispersion import Dispersions, estimate_dispersions
from .families import FamilySpec
from .first_fit import first_fit, observed_means
from .groups import Groups
from .inference.posterior import NormalPrior
from .no_spread import refuse_without_spread
from .priors import Prior, assign
from .residuals import Residuals, residuals_of
from .spread_columns import choose_columns


class Model:
    """Everything that a fit assumes. Its p coefficients come first, and then its spreads.

    Attributes
    ----------
    measured : bool
        Whether the spread is measured from the residuals.
    quasi : bool
        Whether the fit is a quasi-posterior. A normal model needs none.
    robust : bool
        Whether the noise may follow more than the groups of the spreads: a numeric predictor, or
        a column of groups that was left out of the spreads.
    spread, lower_bound
        The name of the spread, or "" if this model has none, and the least that it can be.
    names, terms
        The parameters, and those of each term.
    written, given, free
        The user's priors, by key and by place, and whether each parameter has the default instead.
    """

    def __init__(
        self, design: Design, family: FamilySpec, priors: Mapping[str, Prior], measured: bool
    ) -> None:
        self.design, self.family, self.p = design, family, len(design.names)
        # A row of one trial is a yes or a no, and those have no spread of their own to measure.
        yes_or_no = family.discrete and family.link == "logit" and design.size.max() == 1
        self.measured = measured and family.quasi_likelihood is not None and not yes_or_no
        self.quasi = self.measured and family.link != "identity" and len(design.y) > self.p
        self.spread, self.lower_bound = "", 0
        if family.spread and (self.quasi or not family.discrete):
            self.spread, self.lower_bound = family.spread.name, family.spread.lower_bound

        observed, overall = observed_means(design, family)
        self.first_fit = first_fit(design, family, observed)

        columns, left_out = design.sigma_by, False
        if self.measured and self.spread and not design.sigma_by:
            columns, left_out = choose_columns(design)
        self.groups = Groups(design, columns if self.spread else [])
        self.robust = bool(self.measured and self.spread and (design.numeric or left_out))

        self.terms = self._terms()
        self.names = design.names + self.terms.get(self.spread, [])
        self.given = assign(priors, self.terms, self.spread, self.lower_bound)
        self.written = dict(priors)
        self.free = np.array([i not in self.given for i in range(len(self.names))])

        free_means, free_spreads = self.free[: self.p], self.free[self.p :]
        self.rough_spreads = self._rough_spreads()
        self.prior_of_means = defaults.for_means(
            design, family.link, observed, overall, self.first_fit.information, free_means
        )
        several_sigmas = self.measured and not self.quasi and len(free_spreads) > 1
        df = self.dispersions.df.min() if several_sigmas else None
        self.prior_of_spreads = defaults.for_spreads(
            self.rough_spreads, family.link, df, free_spreads
        )

    @cached_property
    def residuals(self) -> Residuals:
        return residuals_of(self.design, self.family, self.first_fit.mu)

    @cached_property
    def dispersions(self) -> Dispersions:
        return estimate_dispersions(self.residuals, self.groups)

    def _terms(self) -> dict[str, list[str]]:
        design, spread = self.design, self.spread
        terms = {term: design.names[at] for term, at in design.info.term_name_slices.items()}
        if spread in terms:
            raise ValueError(f"formula has a predictor with the reserved name {spread}. Rename it.")
        if spread:
            terms[spread] = [f"{spread}[{label}]" for label in self.groups.labels] or [spread]
        return terms

    def _rough_spreads(self) -> Array:
        """Each group's spread as its residuals show it, or an error if a sigma would be 0."""
        if not (self.spread and self.family.spread):
            return np.zeros(0)
        found = self.dispersions
        refuse_without_spread(found, self.free[self.p :], self.measured)
        variance = self.family.variance(self.first_fit.mu).max()  # turns phi into squared units
        varies = found.sum_of_squares * variance > self.residuals.rounding
        return self.family.spread.from_dispersion(np.where(varies, found.mean_square, 1))

    def default_prior(self) -> NormalPrior:
        """That of the coefficients and the log spreads together."""
        return self.prior_of_means.normal.beside(self.prior_of_spreads.normal)

    def prior_draws(self, n: int, rng: np.random.Generator) -> Array:
        """Parameters drawn from the priors, a column a draw."""
        p, free, values = self.p, self.free, np.zeros((len(self.names), n))
        for i, prior in self.given.items():
            values[i] = prior.sample(n, rng=rng)
            while i >= p and (impossible := values[i] < self.lower_bound).any():
                values[i, impossible] = prior.sample(int(impossible.sum()), rng=rng)
        # Given those, solve for the others at which the default prior's z is a standard normal.
        root, scaled_mean = self.default_prior()
        root[:, :p] = root[:, :p] @ np.linalg.inv(self.design.to_coefficients)
        z = rng.standard_normal((len(root), n))
        values[free] = np.linalg.solve(root[:, free], scaled_mean[:, None] + z - root @ values)
        log_spreads = p + np.flatnonzero(free[p:])
        values[log_spreads] = self.lower_bound + np.exp(values[log_spreads])
        return values
