"""The phrases that results share, worded to fit their samples and a paper's house style."""

from collections.abc import Callable, Iterable
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from .._checks.samples import Sample, Samples, groups
from . import text

Rounding = Callable[[float], str]


class Fact(NamedTuple):
    """Something to say: as a row of the table, as a phrase of the report, or as both."""

    label: str = ""
    cell: str = ""
    phrase: str = ""


class Wording:
    """Words for one sample, pairs or two groups: plain, or in the style of APA 7."""

    def __init__(self, samples: Samples, apa: bool = False) -> None:
        self.samples, self.apa = samples, apa
        self.paired = bool(samples[0].pair)
        self.groups = groups(samples)
        self.names = [group.name for group in self.groups]
        self.outcome = "" if self.groups[0].outcome == "value" else self.groups[0].outcome

    def subject(self, mu: float = 0, ratio: bool = False) -> str:
        """What is compared with what: "B - A", "B / A", or "x against 0.8"."""
        names = (" / " if ratio else " - ").join(self.names)
        return f"{names} against {mu:.15g}" if mu or len(self.names) == 1 else names

    def quantity(self) -> str:
        """What the estimate is: "mean of x", or "mean difference, B - A"."""
        if len(self.names) == 1:
            return f"mean of {self.names[0]}"
        return f"mean difference, {self.subject()}"

    def sides(self, alternative: str, mu: float = 0, ratio: bool = False) -> str:
        """The hypotheses in a few words: "two-sided", or "one-sided for B > A"."""
        usual = len(self.names) == 2 and mu == float(ratio)
        if alternative == "two-sided":
            return "two-sided" if usual else f"two-sided against {mu:.15g}"
        sides = (
            self.names if usual else [(" / " if ratio else " - ").join(self.names), f"{mu:.15g}"]
        )
        return "one-sided for " + (" < " if alternative == "less" else " > ").join(sides)

    def average(self, kind: str = "mean") -> str:
        """The start of a sentence: "Mean weight", or "The mean" if the outcome has no name."""
        return f"{kind.capitalize()} {self.outcome}" if self.outcome else f"The {kind}"

    def compared(self, lean: float, describe: Callable[[Sample], str]) -> str:
        """Which way two groups differ: "was higher for B (...) than for A (...)"."""
        x, y = (f"{group.name} ({describe(group)})" for group in self.groups)
        if not lean:
            return f"was the same for {x} as for {y}"
        return f"was {'higher' if lean > 0 else 'lower'} for {x} than for {y}"

    def moments(self, group: Sample, se: float) -> str:
        """A mean, to the place that its comparison's standard error warrants, and an SD."""
        mean, sd = text.number(group.mean, se, 2), text.number(group.sd, max(se, group.sd / 100), 2)
        if len(self.groups) == 1:
            return f"M = {mean} (SD = {sd})" if self.apa else f"{mean}, with an SD of {sd}"
        return f"M = {mean}, SD = {sd}" if self.apa else f"mean {mean}, SD {sd}"

    def means(self, estimate: float, se: float) -> str:
        """Each group's mean and SD, and their difference with its direction in words."""
        x = self.groups[0]
        if len(self.groups) == 1:
            return f"The mean of {x.name} was {self.moments(x, se)}"
        # One digit at least, since a difference that is small beside its error is not thereby zero.
        real = abs(estimate) > x.rounding * (abs(x.mean) + x.sd)
        shown = text.number(estimate, min(se, 10 * abs(estimate)), 2) if real else "0"
        way = self.compared(real * estimate, lambda group: self.moments(group, se))
        return f"{self.average()} {way}, a difference of {shown}"

    def median(self, group: Sample) -> str:
        """A median, which is usually a value as typed, or one of an ordered scale's levels."""
        median = np.median(group.values)
        shown = min(f"{median:.12g}", text.number(median, digits=4), key=len)
        if group.levels:
            shown = " to ".join(group.levels[floor(median) - 1 : ceil(median)])
        return f"Mdn = {shown}" if self.apa else f"median {shown}"

    def bounded(self, value: float, decimals: int = 2) -> str:
        """A number that cannot exceed 1, which the APA writes without its leading zero."""
        shown = f"{value:z.{decimals}f}"
        return shown.replace("0.", ".", 1) if self.apa else shown

    def interval(
        self, ci: Iterable[float], level: float, rounded: Rounding, quoted: Rounding | None = None
    ) -> Fact:
        """An interval. Its limits are `rounded`, or in the report `quoted` if that differs."""
        label, (low, high) = f"{text.percent(level)} CI", map(quoted or rounded, ci)
        limits = f"[{low}, {high}]" if self.apa else f"{low} to {high}"
        return Fact(label, " to ".join(map(rounded, ci)), f"{label} {limits}")

    def t(self, df: float, t: float) -> Fact:
        """A t statistic with its degrees of freedom."""
        degrees = f"{df:.{2 if self.apa else 1}f}".rstrip("0").removesuffix(".")
        phrase = f"t({degrees}) = {text.number(t, 1)}"
        return Fact(f"t({text.degrees(df)})", text.number(t, 1, 4), phrase)

    def p(self, p: float) -> Fact:
        """A p-value. A report gives three decimals, or more if that would put it on 0.05."""
        decimals = next((k for k in range(3, 7) if round(p, k) != 0.05), 3)
        sign = "<" if p < 0.001 else ">" if p > 0.999 else "="
        shown = self.bounded(min(max(p, 0.001), 0.999), decimals)
        return Fact("p-value", text.p_value(p), f"p {sign} {shown}")

    def sizes(self) -> str:
        """The sample sizes: "6 and 24", "6 pairs", or "6 and 6 units, from 60 and 60 rows"."""
        sizes = " and ".join(str(sample.n) for sample in self.samples)
        if not self.samples[0].rows:
            return f"{sizes} pairs" if self.paired else sizes
        rows = " and ".join(str(sample.rows) for sample in self.samples)
        return f"{sizes} {'paired units' if self.paired else 'units'}, from {rows} rows"

    def left_out(self, count: int) -> Fact:
        """What was left out, if anything: "2 missing values", or "1 incomplete pair"."""
        noun = "incomplete pair" if self.paired else "missing value"
        missing = text.count(count, "row" if self.samples[0].rows else noun)
        return Fact("left out", missing, f"{missing} left out") if count else Fact()


def in_sentence(title: str) -> str:
    """A method's name in mid-sentence, where only a person's name keeps its capital."""
    names = ("Welch", "BCa", "Mann", "Wilcoxon", "Brunner")
    return title if title.startswith(names) else title[0].lower() + title[1:]
