"""What `quap` returns: draws of the parameters, and the questions that they answer."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._checks.arrays import Array
from .._checks.options import check_choice, probability, whole
from .._display import text
from . import describe
from .averaging import Question, check_question, contrast_draws, logged_outcome, refuse_far_rows
from .contrast import Contrast, Words, summarize
from .links import LINKS
from .model import Model

Scale = Literal["response", "link"]
MOST_NUMBERS = 50_000_000  # 400 MB
MOST_DRAWN = 10_000_000  # fewer, since making draws takes several tables of their size


@dataclass(frozen=True, repr=False, eq=False)
class Draws(text.Shown):
    """Draws of a model's parameters, from its prior or its posterior.

    Attributes
    ----------
    draws : DataFrame
        A row for each draw and a column for each parameter.
    dropped : int
        How many rows with a missing value were left out.
    """

    draws: pd.DataFrame
    dropped: int
    _model: Model
    _source: str

    def summary(self, *, level: float = 0.97) -> pd.DataFrame:
        """Each parameter's mean, sd, and the low and high limit of its interval."""
        tail = (1 - probability("level", level)) / 2
        low, high = np.quantile(self.draws, [tail, 1 - tail], axis=0)
        return pd.DataFrame(dict(mean=self.draws.mean(), sd=self.draws.std(), low=low, high=high))

    def contrast(
        self,
        column: str,
        level_1: Hashable,
        level_0: Hashable,
        *,
        scale: Scale | Literal["ratio"] = "response",
        at: Mapping[Hashable, Any] | None = None,
        level: float = 0.97,
    ) -> Contrast:
        """Compare level_1 with level_0, averaged over the other predictors in the data.

        Parameters
        ----------
        column : str
            A column of groups in the formula.
        level_1, level_0
            Two of its labels.
        scale : {"response", "ratio", "link"}
            Whether to subtract the two means, divide them, or subtract their logits or
            logarithms. A mean is a rate per unit of an exposure, or a probability per trial.
            For an outcome such as ``np.log(y)``, the ratio is the fold change in y.
        at : dict, optional
            Values at which to hold other predictors, such as ``{"dose": 1}``.
        level : float
            The probability that the interval holds.

        Examples
        --------
        >>> import tstats as ts
        >>> fit = ts.quap("f1 ~ model", ts.datasets.load("f1_scores"), rng=1)
        >>> low, high = fit.contrast("model", "B", "A").interval
        >>> print(f"{low:.2f} to {high:.2f}")
        0.01 to 0.03
        """
        check_choice("scale", scale, ("response", "ratio", "link"))
        level, model = probability("level", level), self._model
        at = check_question(model.design, column, level_1, level_0, at)
        logged = logged_outcome(model) if scale == "ratio" else None
        question = Question(column, (level_1, level_0), at, scale, level, logged)
        coefficients = self._coefficients()
        draws = contrast_draws(model, question, coefficients)
        if self._source == "posterior" and scale == "response" and model.family.link == "log":
            refuse_far_rows(model.design, question, coefficients, draws)
        subject = describe.subject(model, column, (level_1, level_0), scale, at, logged)
        method = describe.method(model) + (", plain Gaussian approximation" if self._plain else "")
        words = Words(subject, self._source, describe.rows_used(model), method)
        return summarize(draws, level, self.dropped, scale == "ratio", words)

    def predict(
        self,
        data: pd.DataFrame | None = None,
        *,
        scale: Scale = "response",
        draws: int | None = None,
    ) -> Array:
        """The mean of each row of data (a column) in each draw (a row).

        Parameters
        ----------
        data : DataFrame, optional
            The predictors, and any exposure or trials: the mean is then the count to expect.
            By default, the fitted rows.
        scale : {"response", "link"}
            Whether to return the mean, or its logarithm, or the logit of a probability.
        draws : int, optional
            Use at most this many draws. By default all, or as many as give 50 million numbers.

        Examples
        --------
        >>> import tstats as ts
        >>> fit = ts.quap("f1 ~ model", ts.datasets.load("f1_scores"), rng=1)
        >>> fit.predict(pd.DataFrame({"model": ["B"]})).mean(axis=0).round(3).tolist()
        [0.84]
        """
        check_choice("scale", scale, ("response", "link"))
        eta, size = self._linear(data, draws, len(self.draws))
        if scale == "link":
            return eta if self._model.design.exposure is None else eta + np.log(size)
        mu = LINKS[self._model.family.link].inverse(eta)
        return np.asarray(np.multiply(mu, size, out=mu))

    def simulate(
        self, data: pd.DataFrame | None = None, *, draws: int | None = None, rng: Any = None
    ) -> Array:
        """New outcomes: for each draw (a row), one for each row of data (a column).

        The arguments are those of `predict`, and a seed or generator. By default it uses 1,000
        draws. A dispersion gives each new row a rate or a probability of its own.

        Examples
        --------
        >>> import tstats as ts
        >>> fit = ts.quap("f1 ~ model", ts.datasets.load("f1_scores"), rng=1)
        >>> fit.simulate(draws=50, rng=1).shape
        (50, 12)
        """
        model, (eta, size) = self._model, self._linear(data, draws, 1000)
        mu, spread = LINKS[model.family.link].inverse(eta), None
        if model.spread:
            spreads = self.draws[model.terms[model.spread]].to_numpy()[: len(mu)]
            if (spreads < model.lower_bound).any():
                raise ValueError(
                    f"The plain Gaussian has drawn an impossible {model.spread}. Use correct=True."
                )
            group = model.groups.find(data)
            spread = np.c_[spreads, spreads.mean(axis=1)][:, group]  # the last is for new groups
        return np.asarray(model.family.simulate(own_generator(rng), mu, spread, size))

    def _linear(
        self, data: pd.DataFrame | None, draws: int | None, usual: int
    ) -> tuple[Array, Array]:
        """The linear predictor of each row in each draw, and the rows' sizes."""
        design = self._model.design
        if data is None:
            matrix, size = design.fitted_rows
        else:
            table, size = design.read(data)
            matrix = design.rows(table, len(size))
        most = max(1, MOST_NUMBERS // max(len(matrix), 1))
        n = min(usual, most) if draws is None else min(whole("draws", draws, 1), len(self.draws))
        if n > most:
            raise ValueError(
                f"{n:,} draws for {len(matrix):,} rows are more than {MOST_NUMBERS:,} numbers. "
                "Pass fewer rows, or a smaller draws=."
            )
        return self._coefficients()[:, :n].T @ matrix.T, size

    def _coefficients(self) -> Array:
        return np.array([self.draws[name].to_numpy() for name in self._model.design.names])

    def _table(self) -> tuple[str, list[tuple[str, str]]]:
        title = f"{self._model.design.formula.text}: {len(self.draws):,} {self._source} draws"
        title += " (plain Gaussian)" if self._plain else ""
        return title, describe.model_table(self._model)

    @property
    def _plain(self) -> bool:
        return False


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Draws):
    """A fitted model. It prints as the whole model, with its priors and what it assumes.

    Attributes
    ----------
    mode : Series
        The peak of the posterior, with sigma on its own scale. A dispersion's peak is that of
        log(dispersion - 1), which keeps it off its bound.
    cov : DataFrame
        The covariance of the Gaussian that has the posterior's curvature at the peak.
    ess : float or None
        The effective sample size of the weighted proposals; None with ``correct=False``.
    draws : DataFrame
        A row for each draw and a column for each parameter.
    dropped : int
        How many rows with a missing value were left out.
    """

    mode: pd.Series[float]
    cov: pd.DataFrame
    ess: float | None

    def prior(self, *, draws: int = 10_000, rng: Any = None) -> Draws:
        """The same model with draws from its priors, for prior predictive checks.

        Examples
        --------
        >>> import tstats as ts
        >>> trial = ts.datasets.load("streptomycin")
        >>> priors = {"arm": ts.Normal(0, 1.5)}
        >>> fit = ts.quap("improved ~ 0 + arm", trial, family="bernoulli", priors=priors)
        >>> print(f"{fit.prior(rng=1).simulate(rng=1).mean():.1f}")
        0.5
        """
        values = self._model.prior_draws(check_draws(draws, self._model), own_generator(rng))
        table = pd.DataFrame(values.T, columns=self._model.names)
        return Draws(table, self.dropped, self._model, "prior")

    @property
    def _plain(self) -> bool:
        return self.ess is None


def check_draws(draws: object, model: Model) -> int:
    """A number of draws that fits in memory."""
    n, most = whole("draws", draws, 2), MOST_DRAWN // len(model.names)
    if n > most:
        raise ValueError(
            f"draws is {n:,}, and with {text.count(len(model.names), 'parameter')} at most "
            f"{most:,} fit in memory. The default of 10,000 is enough for an interval."
        )
    return n


def own_generator(rng: Any) -> np.random.Generator:
    """A generator seeded by one number from rng.

    Reusing a seed then cannot tie the draws to the data that it simulated, and what the caller
    draws next does not depend on how many numbers were needed here.
    """
    return np.random.default_rng(np.random.default_rng(rng).integers(2**63))
