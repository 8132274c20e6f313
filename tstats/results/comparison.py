"""An estimate tested against a null value, and the same estimate tested against two bounds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf

from .._checks.arrays import Number
from .._checks.options import Alternative, Scale
from .._checks.samples import groups
from .._display import estimates, text
from .._display.estimates import Mark
from .._display.wording import Fact, Wording, in_sentence, points
from . import Description, Interval, Result


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """What the t-tests and the tests of proportions share."""

    estimate: Number
    pvalue: Number
    mu: float
    alternative: Alternative
    level: float
    # The same test of another mu, alternative and level. Equivalence needs two such.
    _again: Callable[[float, Alternative, float], "Comparison"] = field(compare=False)
    # The interval often costs more than the test, so it waits until `ci` is asked for.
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

    @property
    def _has_margin(self) -> bool:
        """Whether two groups are tested against something other than no difference."""
        return len(groups(self._samples)) == 2 and self.mu != self._ratio

    def _title(self, say: Wording) -> str:
        return f"{self.method}, {say.sides(self.alternative, self.mu, self._ratio)}"

    def _statistic(self, say: Wording) -> Fact:
        return Fact()

    def _describe(self, say: Wording) -> Description:
        if not self._has_margin or self._experiments():
            return self._describe_test(say)
        # The p-value is about the margin, and must not be read as evidence of a difference.
        about = self._describe_test(replace(say, neutral=True))
        if self.alternative == "two-sided":
            return about
        lenient = (self.mu < self._ratio) == (self.alternative == "greater")
        claim = "non-inferiority" if lenient else "superiority"
        pvalue, alpha = say.corrected or (self.pvalue, 1 - self.level)
        verdict = "shown" if pvalue < alpha else "not shown"
        margin = f"{self.mu:.10g}"
        if self._samples[0].binary and not self._ratio:
            margin = f"{100 * self.mu:.10g} percentage points"
        return about._replace(
            finding=f"{claim.capitalize()} {'at' if lenient else 'by'} a margin of {margin} was "
            f"{verdict}: {in_sentence(about.finding)}",
            evidence=[*about.evidence, Fact(claim, f"{verdict} at alpha = {alpha:.3g}")],
        )

    def _describe_test(self, say: Wording) -> Description:
        raise NotImplementedError

    def _describe_estimate(self, say: Wording, se: float, *evidence: Fact) -> Description:
        """The groups, the estimate and its interval. `se` is the difference's, for the digits."""
        first = self._samples[0]
        kind = "share" if first.binary else "geometric mean" if self.scale == "log" else "mean"
        summary = {"share": say.share, "geometric mean": say.geometric, "mean": say.moments}[kind]
        describe = partial(summary, se=se)
        rounded = quoted = partial(text.number, scale=se, digits=2)
        if self._ratio:
            relative = se if self.scale == "log" else se / max(g.mean or se for g in say.groups)
            rounded = quoted = partial(text.ratio, se=relative)
            finding = say.finding(kind, self._direction(), describe, "ratio", quoted(self.estimate))
        elif first.binary:
            quoted = partial(points, se=se)
            size = f"{quoted(self.estimate)} percentage points"
            finding = say.finding(kind, self.estimate, describe, "difference", size)
        else:
            finding = say.means(self.estimate, se)
        mark = self._mark()
        label = f"{mark.label}, {say.subject(ratio=self._ratio)}"
        estimate = [
            *(Fact(group.name, describe(group)) for group in say.groups if first.binary),
            Fact(label if self._ratio or first.binary else say.quantity(), rounded(self.estimate)),
            say.interval(self.ci, self.level, rounded, quoted, self.alternative),
        ]
        facts = [*evidence, Fact("adjusted for", say.covariates())]
        draw = partial(estimates.beside_data, self._samples, mark)
        return Description(self._title(say), estimate, facts, finding, draw)

    def _direction(self) -> float:
        """Above zero if x is the higher, even where their ratio is undefined."""
        x, y = groups(self._samples)
        return float(x.mean - y.mean)

    def _mark(self) -> Mark:
        """The estimate and its interval, as a plot needs them."""
        first, two = self._samples[0], len(groups(self._samples)) == 2
        low = -inf if self.alternative == "less" else self.ci.low
        high = inf if self.alternative == "greater" else self.ci.high
        kind = "shares" if first.binary else "geometric means" if self.scale == "log" else "means"
        label = f"{'ratio' if self._ratio else 'difference'} of {kind}" if two else "mean"
        label = f"adjusted {label}" if first.adjusted_for else label
        null = float(self._ratio) if two else self.mu
        margins = (self.mu,) if self._has_margin else ()
        return Mark(self.estimate, (low, high), self.level, null, self.scale, label, margins)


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
        weaker = replace(weaker, _interval=lambda: self.ci)
        about = weaker._describe_test(replace(say, neutral=True))
        bounds = f"{self.lower.mu:.10g} to {self.upper.mu:.10g}"
        verdict = "shown" if self.pvalue < self.alpha else "not shown"
        t = Fact(phrase=weaker._statistic(say).phrase)
        outcome = Fact("equivalence", f"{verdict} at alpha = {self.alpha:g}")
        evidence = [Fact("bounds", bounds), t, say.p(self.pvalue), outcome]
        evidence.append(Fact("adjusted for", say.covariates()))
        if self._samples[0].binary and not weaker._ratio:
            bounds = f"{100 * self.lower.mu:.10g} to {100 * self.upper.mu:.10g} percentage points"
        finding = f"Equivalence within {bounds} was {verdict}: {in_sentence(about.finding)}"
        mark = weaker._mark()._replace(margins=(self.lower.mu, self.upper.mu))
        draw = partial(estimates.beside_data, self._samples, mark)
        return Description(self.method, about.estimate, evidence, finding, draw)
