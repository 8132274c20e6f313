"""The phrases that results share, worded to fit their samples and a paper's house style."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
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


@dataclass(frozen=True)
class Wording:
    """Words for one sample, pairs or two groups: plain, or in the style of APA 7."""

    samples: Samples
    apa: bool = False
    neutral: bool = False  # whether to leave unsaid which group was higher
    corrected: tuple[float, float] | None = None  # in a family of tests: this one's p, and alpha

    @property
    def paired(self) -> bool:
        return bool(self.samples[0].pair)

    @property
    def groups(self) -> Samples:
        return groups(self.samples)

    @property
    def names(self) -> list[str]:
        return [group.name for group in self.groups]

    @property
    def outcome(self) -> str:
        return "" if self.groups[0].outcome == "value" else self.groups[0].outcome

    def subject(self, mu: float = 0, ratio: bool = False) -> str:
        """What is compared with what: "B - A", "B / A", or "x against 0.8"."""
        names = (" / " if ratio else " - ").join(self.names)
        return f"{names} against {mu:.15g}" if mu or len(self.names) == 1 else names

    def quantity(self) -> str:
        """What the estimate is: "mean of x", or "mean difference, B - A"."""
        if len(self.names) == 1:
            return f"mean of {self.names[0]}"
        return f"{'adjusted' if self.covariates() else 'mean'} difference, {self.subject()}"

    def covariates(self) -> str:
        """What was adjusted for, if anything: "age (as a line) and site (as categories)"."""
        return listing(
            f"{covariate.name} (as {'categories' if covariate.categorical else 'a line'})"
            for covariate in self.samples[0].adjusted_for
        )

    def sides(self, alternative: str, mu: float = 0, ratio: bool = False) -> str:
        """The hypotheses in a few words: "two-sided", or "one-sided for B > A"."""
        usual = len(self.names) == 2 and mu == float(ratio)
        if alternative == "two-sided":
            return "two-sided" if usual else f"two-sided against {mu:.15g}"
        sides = (
            self.names if usual else [(" / " if ratio else " - ").join(self.names), f"{mu:.15g}"]
        )
        return "one-sided for " + (" < " if alternative == "less" else " > ").join(sides)

    def finding(
        self, kind: str, direction: float, describe: Callable[[Sample], str], gap: str, size: str
    ) -> str:
        """How two groups' means or shares, the `kind`, differ: by a `gap` of this `size`."""
        x, y = (f"{group.name} ({describe(group)})" for group in self.groups)
        what = f"the share with {self.outcome}" if kind == "share" else f"{kind} {self.outcome}"
        what = what if self.outcome else f"the {kind}"
        if self.neutral or self.covariates():  # the groups' own means are not adjusted
            adjusted = f", adjusted for {self.covariates()}," if self.covariates() else ""
            link = "of" if gap == "ratio" else "in"
            return f"For {x} against {y}, the {gap} {link} {what}{adjusted} was {size}"
        way = "higher" if direction > 0 else "lower"
        way = f"{way} for {x} than" if direction else f"the same for {x} as"
        return f"{what[0].upper()}{what[1:]} was {way} for {y}, a {gap} of {size}"

    def share(self, group: Sample, se: float) -> str:
        """A share of yeses: "31 of 1200, 2.6%"."""
        count = "" if group.rows else f"{round(group.mean * group.n)} of {group.n}, "
        return f"{count}{points(group.mean, se)}%"

    def geometric(self, logs: Sample, se: float) -> str:
        """A geometric mean and SD, from a sample of logarithms."""
        mean, sd = (text.ratio(np.exp(value), se) for value in (logs.mean, logs.sd))
        return f"{mean}, geometric SD {sd}"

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
        moments = partial(self.moments, se=se)
        return self.finding("mean", real * estimate, moments, "difference", shown)

    def median(self, group: Sample) -> str:
        """A median, which is usually a value as typed, or one of an ordered scale's levels."""
        median = np.median(group.values)
        shown = min(f"{median:.12g}", text.number(median, digits=4), key=len)
        if group.levels:
            shown = " to ".join(group.levels[floor(median) - 1 : ceil(median)])
        return shown

    def bounded(self, value: float, decimals: int = 2) -> str:
        """A number that cannot exceed 1, which the APA writes without its leading zero."""
        shown = f"{value:z.{decimals}f}"
        return shown.replace("0.", ".", 1) if self.apa else shown

    def interval(
        self,
        ci: Iterable[float],
        level: float,
        rounded: Rounding,
        quoted: Rounding | None = None,
        alternative: str = "two-sided",
    ) -> Fact:
        """An interval. Its limits are `rounded`, or in the report `quoted` if that differs."""
        label, (low, high) = f"{text.percent(level)} CI", map(quoted or rounded, ci)
        phrase = {
            "two-sided": f"{label} [{low}, {high}]" if self.apa else f"{label} {low} to {high}",
            "greater": f"lower {text.percent(level)} confidence limit {low}",
            "less": f"upper {text.percent(level)} confidence limit {high}",
        }[alternative]
        return Fact(label, " to ".join(map(rounded, ci)), phrase)

    def t(self, df: float, t: float) -> Fact:
        """A t statistic with its degrees of freedom."""
        degrees = f"{df:.{2 if self.apa else 1}f}".rstrip("0").removesuffix(".")
        phrase = f"t({degrees}) = {text.number(t, 1)}"
        return Fact(f"t({text.degrees(df)})", text.number(t, 1, 4), phrase)

    def p(self, p: float) -> Fact:
        """A p-value, and in a family of tests the corrected one before it."""
        phrase = self._p(p)
        if self.corrected:
            phrase = f"corrected {self._p(self.corrected[0])}, uncorrected {phrase}"
        return Fact("p-value", text.p_value(p), phrase)

    def _p(self, p: float) -> str:
        """Three decimals, or more if that would put it on 0.05."""
        decimals = next((k for k in range(3, 7) if round(p, k) != 0.05), 3)
        sign = "<" if p < 0.001 else ">" if p > 0.999 else "="
        return f"p {sign} {self.bounded(min(max(p, 0.001), 0.999), decimals)}"

    def sizes(self) -> str:
        """The sample sizes: "6 and 24", "6 pairs", or "6 and 6 units, from 60 and 60 rows"."""
        sizes = " and ".join(str(sample.n) for sample in self.samples)
        if not self.samples[0].rows:
            return f"{sizes} pairs" if self.paired else sizes
        rows = " and ".join(str(sample.rows) for sample in self.samples)
        return f"{sizes} {'paired units' if self.paired else 'units'}, from {rows} rows"

    def left_out(self) -> Fact:
        """What was left out, if anything: "2 missing values in B", or "1 incomplete pair"."""
        first = self.samples[0]
        noun = "incomplete pair" if self.paired else "missing value"
        if first.rows or (first.adjusted_for and not self.paired):
            noun = "incomplete row"
        places = [f" in {sample.name}" * (len(self.samples) > 1) for sample in self.samples]
        counts = [(s.dropped, place) for s, place in zip(self.samples, places, strict=True)]
        parts = [f"{text.count(n, noun)}{place}" for n, place in counts if n]
        if len(parts) == 2:
            parts[1] = "{}{}".format(*counts[1])
        if first.unlabelled:
            parts.append(f"{text.count(first.unlabelled, 'row')} with no group")
        return Fact("left out", listing(parts), f"{listing(parts)} left out") if parts else Fact()


def listing(items: Iterable[str]) -> str:
    """Items in a sentence: "a", "a and b", or "a, b and c"."""
    *most, last = [*items] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def points(share: float, se: float) -> str:
    """A share, or a difference of shares, in per cent."""
    return text.number(100 * share, 100 * se, 2)


def in_sentence(title: str) -> str:
    """A method's name in mid-sentence, where only a name or an acronym keeps its capital."""
    names = ("Welch", "BCa", "Mann", "Wilcoxon", "Brunner", "McNemar", "ANCOVA")
    return title if title.startswith(names) else title[0].lower() + title[1:]
