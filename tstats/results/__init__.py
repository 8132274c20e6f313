"""What the statistics return. Each describes itself once, for its table, report and plot.

A result's `_describe` lists its `Fact`s, in the words of a `Wording`. `Result` then lays them out:
as rows in `_table`, and as a sentence in `_sentence`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from .._checks.arrays import Number
from .._checks.options import check_choice
from .._checks.samples import Samples
from .._display import plots, text
from .._display.wording import Fact, Wording, in_sentence

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Interval(NamedTuple):
    """The two ends of an interval. It unpacks as ``low, high``."""

    low: Number
    high: Number


class Description(NamedTuple):
    """All that a result says and draws."""

    title: str
    estimate: Sequence[Fact]  # what was found
    evidence: Sequence[Fact]  # the test's statistic, its p-value and the like
    finding: str = ""  # the report's main clause
    draw: Callable[..., "Axes"] = plots.axes
    method: str = ""  # for the report, if the title does not name it


@dataclass(frozen=True, repr=False)
class Result(text.Shown):
    """What all results share. Each adds its numbers, and `_describe`."""

    _samples: Samples = field(compare=False)

    @property
    def dropped(self) -> int:
        """How many missing values, or incomplete pairs, were left out."""
        return sum(sample.dropped + sample.unlabelled for sample in self._samples)

    def report(self, style: Literal["plain", "apa"] = "plain") -> str:
        """A sentence for a paper. ``style="apa"`` follows APA 7, but for its italics."""
        self._require_one("report")
        check_choice("style", style, ("plain", "apa"))
        return self._sentence(Wording(self._samples, apa=style == "apa"))

    def _sentence(self, say: Wording, with_method: bool = True) -> str:
        about = self._describe(say)
        method = (about.method or in_sentence(about.title)) if with_method else ""
        interval = _joined(", ", *(fact.phrase for fact in about.estimate))
        evidence = _joined(", ", *(fact.phrase for fact in about.evidence))
        n = _joined(", ", f"n = {say.sizes()}", say.left_out().phrase)
        if say.apa:  # which sets the numbers off by commas, and not by brackets
            return (
                f"{_joined(', ', about.finding, interval, evidence)} ({_joined('; ', method, n)})."
            )
        return f"{about.finding} ({_joined('; ', interval, _joined(', ', method, evidence), n)})."

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the result and return the axes.

        A comparison draws the data and, beside them, the estimate with its interval. An effect size
        is drawn alone, `permutation` draws its null distribution and `bootstrap` its resamples.
        """
        self._require_one("plot")
        return self._describe(Wording(self._samples)).draw(ax)

    def _table(self) -> tuple[str, list[tuple[str, str]]]:
        say = Wording(self._samples)
        about = self._describe(say)
        if self._experiments():
            facts = [Fact("experiments", f"{self._experiments():,}"), *about.evidence]
        else:
            facts = [*about.estimate, *about.evidence, Fact("n", say.sizes())]
        facts.append(say.left_out())
        return about.title, [(fact.label, fact.cell) for fact in facts if fact.cell]

    def _describe(self, say: Wording) -> Description:
        raise NotImplementedError

    def _experiments(self) -> int:
        """How many experiments ``axis=`` ran at once, or 0 for a single one."""
        return max(getattr(sample.mean, "size", 0) for sample in self._samples)

    def _require_one(self, method: str) -> None:
        if self._experiments():
            raise ValueError(
                f"{method}() describes one experiment, but this result holds "
                f"{self._experiments()}. Run the test on one of them, without axis=."
            )


def _joined(separator: str, *phrases: str) -> str:
    return separator.join(filter(None, phrases))
