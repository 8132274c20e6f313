"""What `proportions` returns."""

from dataclasses import dataclass, field
from functools import partial

from .._checks.samples import Sample
from .._display import plots, text
from .._display.wording import Fact, Wording
from . import Description
from .comparison import Comparison


@dataclass(frozen=True, repr=False)
class Proportions(Comparison):
    """The result of comparing two shares of yeses.

    Attributes
    ----------
    estimate : float
        The difference x - y, or the ratio x / y, which is NaN if neither group has a yes.
    pvalue : float
        The p-value. It is below 1 - level exactly when ``ci`` leaves out `mu`.
    scale, mu, alternative, level
        The options that the test was run with.
    """

    _codes: tuple[float, float]  # the values that stand for no and for yes
    _se: float = field(compare=False)  # roughly, of the shares' difference: it decides the digits

    @property
    def method(self) -> str:
        """The name of the test."""
        first = self._samples[0]
        name = "Score test of paired proportions" if first.pair else "Mid-p test of two proportions"
        return name + (" and t-test of units" if first.rows else "")

    def _describe(self, say: Wording) -> Description:
        kind = "geometric mean" if self.scale == "log" else "mean"
        start, gap = say.average(kind), "ratio" if self._ratio else "difference"
        if self._codes == (0, 1):
            kind, start = "share", f"The share with {say.outcome}" if say.outcome else "The share"
        quoted, unit = self._rounded, ""
        if kind == "share" and not self._ratio:
            quoted, unit = self._points, " percentage points"
        x, y = say.groups
        shares = [Fact(group.name, self._share(group)) for group in (x, y)]
        label = f"{gap} of {kind}s, {say.subject(ratio=self._ratio)}"
        interval = say.interval(self.ci, self.level, self._rounded, quoted)
        way = say.compared(x.mean - y.mean, self._share)
        return Description(
            self._title(say),
            [*shares, Fact(label, self._rounded(self.estimate)), interval],
            [say.p(self.pvalue)],
            finding=f"{start} {way}, a {gap} of {quoted(self.estimate)}{unit}",
            draw=partial(plots.number_line, label, self._mark()),
        )

    def _rounded(self, value: float) -> str:
        if self._ratio:
            return text.ratio(value, self._se)
        return text.number(value, self._se * (self._codes[1] - self._codes[0]), 2)

    def _points(self, value: float) -> str:
        return text.number(100 * value, 100 * self._se, 2)

    def _share(self, group: Sample) -> str:
        count = "" if group.rows else f"{round(group.mean * group.n)} of {group.n}, "
        code = "" if self._codes == (0, 1) else f" with {self._codes[1]:.15g}"
        return f"{count}{self._points(group.mean)}%{code}"
