"""An estimate tested against a null value, and the same estimate tested against two bounds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf

from .._checks.arrays import Number
from .._checks.options import Alternative, Scale
from .._display.plots import Mark
from .._display.wording import Fact, Wording, in_sentence
from . import Description, Interval, Result


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """What the t-tests and the tests of proportions share."""

    estimate: Number
    pvalue: Number
    mu: float
    alternative: Alternative
    level: float
    _again: Callable[[float, Alternative, float], "Comparison"] = field(compare=False)
    _interval: Callable[[], tuple[Number, Number]] = field(compare=False)
    scale: Scale = field(default="difference", kw_only=True)

    @property
    def method(self) -> str:
        """The name of the test."""
        raise NotImplementedError

    @cached_property
    def ci(self) -> Interval:
        """The estimate's confidence interval. One-sided, it has one end as far as it can go."""
        return Interval(*self._interval())

    @property
    def _ratio(self) -> bool:
        return self.scale != "difference"

    def _title(self, say: Wording) -> str:
        return f"{self.method}, {say.sides(self.alternative, self.mu, self._ratio)}"

    def _statistic(self, say: Wording) -> Fact:
        return Fact()

    def _mark(self) -> Mark:
        low = -inf if self.alternative == "less" else self.ci.low
        high = inf if self.alternative == "greater" else self.ci.high
        return Mark(self.estimate, (low, high), self.level, self.mu, self._ratio)


@dataclass(frozen=True, repr=False)
class Equivalence(Result):
    """The result of two one-sided tests of equivalence.

    Attributes
    ----------
    pvalue : float
        The larger of the two one-sided p-values. Below `alpha`, equivalence is shown.
    estimate : float
        The mean, the difference x - y or the ratio x / y.
    ci : Interval
        Its interval at level 1 - 2 alpha, which lies within the bounds exactly when p < alpha.
    bound, alpha
        The options that the test was run with.
    lower, upper : TTest or Proportions
        The one-sided tests that the truth is above the lower bound and below the upper one.
    """

    pvalue: float
    estimate: float
    ci: Interval
    bound: float | Interval
    alpha: float
    lower: Comparison
    upper: Comparison
    _centre: float

    @property
    def method(self) -> str:
        """The name of the procedure and of the test that it used."""
        return f"{self.lower.method}, two one-sided tests"

    def _describe(self, say: Wording) -> Description:
        # The weaker test decides, so it is the one described, but with both ends of the interval.
        weaker = max(self.lower, self.upper, key=lambda test: test.pvalue)
        weaker = replace(weaker, mu=self._centre, alternative="two-sided", level=1 - 2 * self.alpha)
        about = replace(weaker, _interval=lambda: self.ci)._describe(say)
        bounds = f"{self.lower.mu:.10g} to {self.upper.mu:.10g}"
        verdict = "shown" if self.pvalue < self.alpha else "not shown"
        t = Fact(phrase=weaker._statistic(say).phrase)
        outcome = Fact("equivalence", f"{verdict} at alpha = {self.alpha:g}")
        evidence = [Fact("bounds", bounds), t, say.p(self.pvalue), outcome]
        finding = f"Equivalence within {bounds} was {verdict}: {in_sentence(about.finding)}"
        draw = partial(about.draw, band=(self.lower.mu, self.upper.mu))
        return Description(self.method, about.estimate, evidence, finding, draw)
