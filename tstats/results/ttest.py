"""What a t-test returns: of a difference, of a ratio, or as an effect size."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from .._checks.arrays import Number
from .._checks.samples import plain
from .._display import estimates, text
from .._display.estimates import Mark
from .._display.steps import Solved, worked_steps
from .._display.steps_table import Steps
from .._display.wording import Fact, Wording
from ..distributions.t import t_critical
from . import Description, Interval, Result
from .comparison import Comparison

Kind = Literal["one-sample", "welch", "pooled", "paired", "corrected", "adjusted"]
NAMES = {
    "welch": "Welch's t-test{}",
    "corrected": "Corrected cross-validation t-test{}",
    "adjusted": "ANCOVA{} with robust (HC2) errors",
}


@dataclass(frozen=True, repr=False)
class TTest(Comparison):
    """The result of a t-test. With ``axis=``, its numbers are arrays.

    Attributes
    ----------
    statistic, df, pvalue : float
        t, its degrees of freedom and the p-value. If the method allows for skew, t and df are
        Welch's, but the p-value and one limit of ``ci`` are not.
    estimate, se : float
        The mean or the difference x - y, and its standard error.
    scale : {"difference", "ratio", "log"}
        With the last two, `estimate`, `ci` and `mu` are ratios x / y, of the means or of the
        geometric means, and `se` is the standard error of the ratio's natural logarithm.
    mu, alternative, level
        The options that the test was run with.
    """

    statistic: Number
    df: Number
    se: Number
    _kind: Kind
    _effect: Callable[[], "EffectSize"] = field(compare=False)
    _difference: "TTest | None" = field(default=None, compare=False)  # the test behind a ratio
    _skewed: bool = False

    @property
    def method(self) -> str:
        """The name of the test."""
        of = {"difference": "", "ratio": " of a ratio of means", "log": " on logarithms"}
        name = NAMES.get(self._kind, self._kind.capitalize() + " t-test{}").format(of[self.scale])
        name += ", allowing for skew" if self._skewed else ""
        return f"Paired {name}" if self._kind == "adjusted" and self._samples[0].pair else name

    @cached_property
    def critical(self) -> Number:
        """The t beyond which p < 1 - level. It is negative for ``alternative="less"``."""
        t = plain(t_critical(self.df, 1 - self.level, self.alternative))
        return -t if self.alternative == "less" else t

    @cached_property
    def effect_size(self) -> "EffectSize":
        """Cohen's d, which is d_z for pairs, pooled for `pooled` and not pooled for `welch`.

        With covariates it is the adjusted difference over the unadjusted SD.
        """
        return self._effect()

    def steps(self) -> Steps:
        """The calculation by hand: a DataFrame with columns Phase, Formula, Values, Result.

        For a ratio, this and `effect_size` are of the difference of the values or their logarithms.
        """
        self._require_one("steps")
        test = self._difference or self
        numbers = {name: getattr(test, name) for name in Solved._fields if hasattr(test, name)}
        return worked_steps(Solved(test._samples, test._kind, test._skewed, **numbers))

    def _describe_test(self, say: Wording) -> Description:
        if self._experiments():
            alpha = 1 - self.level
            found = Fact(f"with p < {alpha:.10g}", f"{(self.pvalue < alpha).sum():,}")
            arrays = Fact("arrays", "statistic, df, pvalue, estimate, se, ci")
            return Description(self._title(say), [], [found, arrays])
        se = Fact("SE of its log" if self._ratio else "standard error", text.number(self.se))
        se = Fact() if self._skewed else se  # the interval does not follow from it
        size = Fact() if self._ratio or self._samples[0].binary else self._size()
        error = self.se * max(g.mean for g in say.groups) if self.scale == "ratio" else self.se
        return self._describe_estimate(
            say, error, se, self._statistic(say), say.p(self.pvalue), size
        )

    def _statistic(self, say: Wording) -> Fact:
        # With an allowance for skew, the p-value is not the one that t would give.
        return Fact() if self._skewed else say.t(self.df, self.statistic)

    def _size(self) -> Fact:
        if fold := self._samples[0].fold:  # whose scatter depends on its size, so it is no ruler
            cases = "{:.10g} training to {:.10g} test cases".format(*fold)
            return Fact("each fold", cases, f"each fold had {cases}")
        unpooled = len(self._samples) == 2 and self._kind != "pooled"
        name = ("unpooled " if unpooled else "") + self.effect_size.name
        if self.mu and self._kind != "one-sample":
            name += f" measured from {self.mu:.15g}"
        return Fact(phrase=f"{name} = {text.number(self.effect_size.estimate, 1)}")


@dataclass(frozen=True, repr=False)
class EffectSize(Result):
    """A difference measured in standard deviations.

    Attributes
    ----------
    estimate : float
        Its value, signed like x - y.
    level : float
        The confidence level of ``ci``.
    """

    estimate: Number
    level: float
    _mu: float
    _unit: str  # which SD
    _sd: Number
    _df: Number  # of that SD
    _interval: Callable[[], Interval] = field(compare=False)
    _unbiased: bool = False

    @property
    def name(self) -> str:
        """Which effect size this is."""
        return ("Hedges' g" if self._unbiased else "Cohen's d") + "_z" * bool(self._samples[0].pair)

    @cached_property
    def ci(self) -> Interval:
        """The two-sided interval from the noncentral t distribution."""
        return self._interval()

    def _describe(self, say: Wording) -> Description:
        title = f"{self.name} for {say.subject(self._mu)}"
        if self._experiments():
            return Description(title, [], [Fact("arrays", "estimate, ci")])
        interval = say.interval(self.ci, self.level, partial(text.number, scale=1))
        return Description(
            title,
            [Fact("estimate", text.number(self.estimate, 1, 4)), interval],
            [Fact("unit", f"{self._unit}, {text.number(self._sd)}")],
            finding=f"{title} was {text.number(self.estimate, 1)}",
            draw=partial(estimates.alone, Mark(self.estimate, self.ci, self.level, label=title)),
            method=f"in units of the {self._unit}",
        )
