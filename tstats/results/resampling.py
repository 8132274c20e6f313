"""What `permutation` and `bootstrap` return."""

from dataclasses import dataclass, field
from functools import partial

from .._checks.arrays import Array
from .._checks.options import Alternative
from .._display import plots, text
from .._display.wording import Fact, Wording
from . import Description, Interval, Result


@dataclass(frozen=True, repr=False)
class Permutation(Result):
    """The result of a permutation test.

    Attributes
    ----------
    statistic : float
        Welch's t or, for pairs, the mean difference.
    pvalue : float
        The p-value. Two-sided, it is the share of arrangements at least as far from zero.
    estimate : float
        The difference of means, x - y.
    null : ndarray
        The statistic in each arrangement.
    alternative : str
        The alternative hypothesis.
    exact : bool
        Whether `null` holds every arrangement, rather than a random selection.
    """

    statistic: float
    pvalue: float
    estimate: float
    null: Array = field(compare=False)
    alternative: Alternative
    exact: bool

    @property
    def method(self) -> str:
        """What was permuted, and whether every arrangement was tried."""
        paired = self._samples[0].pair
        name = "Sign-flip permutation test" if paired else "Permutation test of Welch's t"
        return name + (", exact" if self.exact else "")

    def _describe(self, say: Wording) -> Description:
        se = max(sample.sd / sample.n**0.5 for sample in self._samples)  # roughly, for the digits
        what = "mean difference" if say.paired else "Welch's t"
        t = Fact() if say.paired else Fact(what, text.number(self.statistic, 1, 4))
        tried = f"all {self.null.size:,}" if self.exact else f"{self.null.size:,} random"
        label = f"{what} in each arrangement (line: observed)"
        return Description(
            f"{self.method}, {say.sides(self.alternative)}",
            [Fact(say.quantity(), text.number(self.estimate, se, 2)), t],
            [Fact(phrase=f"{tried} arrangements"), say.p(self.pvalue), Fact("arrangements", tried)],
            finding=say.means(self.estimate, se),
            draw=partial(plots.histogram, self.null, [self.statistic], label, "arrangements"),
        )


@dataclass(frozen=True, repr=False)
class Bootstrap(Result):
    """A bootstrap confidence interval.

    Attributes
    ----------
    method : {"studentized", "percentile", "bca"}
        How the interval was made from the resamples.
    of : {"difference", "d"}
        What was estimated.
    estimate : float
        Its value in the data.
    ci : Interval
        The confidence interval.
    level : float
        The confidence level.
    draws : ndarray
        The estimate in each resample. A resample with no spread has an infinite d.
    """

    method: str
    of: str
    estimate: float
    ci: Interval
    level: float
    draws: Array = field(compare=False)
    _se: float = field(compare=False)

    def _describe(self, say: Wording) -> Description:
        name = "BCa" if self.method == "bca" else self.method.capitalize()
        rounded, count = partial(text.number, scale=self._se, digits=2), f"{self.draws.size:,}"
        if self.of == "difference":
            what, finding = say.quantity(), say.means(self.estimate, self._se)
        else:
            what = f"Cohen's {'d_z' if say.paired else 'd'} for {say.subject()}"
            finding = f"{what} was {rounded(self.estimate)}"
        label = f"{what} (lines: {text.percent(self.level)} CI)"
        return Description(
            f"{name} bootstrap" + (" of pairs" if say.paired else ""),
            [Fact(what, rounded(self.estimate)), say.interval(self.ci, self.level, rounded)],
            [Fact("resamples", count, f"{count} resamples")],
            finding=finding,
            draw=partial(plots.histogram, self.draws, self.ci, label, "resamples"),
        )
