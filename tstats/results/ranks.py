"""What the rank tests return."""

from dataclasses import dataclass
from functools import partial

from .._checks.options import Alternative
from .._display import plots, text
from .._display.wording import Fact, Wording
from . import Description, Interval, Result


@dataclass(frozen=True, repr=False)
class RankTest(Result):
    """The result of the Mann-Whitney or the Wilcoxon test.

    Attributes
    ----------
    method : str
        The name of the test, and whether its p-value is exact.
    statistic : float
        U of x for Mann-Whitney; W+, the sum of the positive differences' ranks, for Wilcoxon.
    pvalue : float
        The p-value. Two-sided, it is twice the smaller tail, at most 1.
    effect_size : float
        The rank-biserial correlation, from -1 (y always wins) to 1 (x always wins).
    alternative : str
        The alternative hypothesis.
    exact : bool
        Whether the p-value is exact, rather than from a saddlepoint approximation.
    zeros : int
        How many zero differences Wilcoxon's test left out.
    """

    method: str
    statistic: float
    pvalue: float
    effect_size: float
    alternative: Alternative
    exact: bool
    zeros: int

    def _describe(self, say: Wording) -> Description:
        symbol, value = "U" if len(self._samples) == 2 else "W+", f"{self.statistic:.15g}"
        name, r = "rank-biserial r", self.effect_size
        evidence = [
            Fact(f"{symbol} of {self._samples[0].name}", value, f"{symbol} = {value}"),
            say.p(self.pvalue),
            Fact(name, text.number(r, 1), f"{name} = {say.bounded(r)}"),
        ]
        if self.zeros:
            zeros = text.count(self.zeros, "zero difference")
            evidence.append(Fact("zeros left out", str(self.zeros), f"{zeros} left out"))
        of = f"{say.outcome} in " if say.outcome not in ("", *say.names) else ""
        x, y, *_ = *(f"{of}{group.name} ({say.median(group)})" for group in say.groups), "zero"
        lean = "above" if r > 0 else "below" if r else "level with"
        title = f"{self.method}, {say.sides(self.alternative)}"
        draw = partial(plots.data, self._samples, medians=True)
        return Description(title, [], evidence, f"By rank, {x} was {lean} {y} on balance", draw)


@dataclass(frozen=True, repr=False)
class Superiority(RankTest):
    """The result of the Brunner-Munzel test.

    Attributes
    ----------
    estimate : float
        The chance that a random x exceeds a random y, plus half the chance of a tie.
    ci : Interval
        Its confidence interval, which leaves out one half exactly when p < 1 - level.
    statistic, pvalue : float
        The estimate's distance from one half in standard errors, and the p-value.
    effect_size : float
        The rank-biserial correlation: twice the estimate, less 1.
    alternative, level
        The options that the test was run with.
    """

    estimate: float
    ci: Interval
    level: float

    def _describe(self, say: Wording) -> Description:
        estimate = Fact(f"P({' > '.join(say.names)}), ties half", f"{self.estimate:.3f}")
        interval = say.interval(self.ci, self.level, "{:.3f}".format, say.bounded)
        z = Fact("z", text.number(self.statistic, 1, 4), f"z = {text.number(self.statistic, 1)}")
        ranks, chance = super()._describe(say), say.bounded(self.estimate)
        finding = f"{ranks.finding}, with a probability of superiority of {chance}"
        evidence = [z, say.p(self.pvalue)]
        return Description(ranks.title, [estimate, interval], evidence, finding, ranks.draw)
