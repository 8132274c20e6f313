"""A forest plot: a panel of estimates for each outcome, and for a single outcome its data too."""

from __future__ import annotations

from textwrap import fill
from typing import TYPE_CHECKING

from .._checks.samples import Sample, Samples, groups
from . import data_plots, text
from .estimates import Mark, horizontal, in_points
from .plots import axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Line = tuple[Mark, Samples]
MOST_LINES = 100
WIDTH = 26  # of a comparison's name, in letters


def draw(outcomes: list[list[Line]], note: str, ax: Axes | None) -> Axes:
    """`note` says whether the intervals were corrected."""
    if (count := sum(map(len, outcomes))) > MOST_LINES:
        raise ValueError(
            f"A forest plot of {count:,} comparisons could not be read; the limit is {MOST_LINES}. "
            "Draw the rows that matter from .table instead."
        )
    with_data = len(outcomes) == 1
    tallest = max(mark.between(samples, WIDTH).count("\n") for mark, samples in outcomes[0])
    each = 0.3 + 0.22 * tallest
    heights = [2.2] * with_data + [0.1 + each * len(lines) for lines in outcomes]  # in inches
    panels = _divide(axes(ax, sum(heights) + 0.8 * len(heights) + 0.6), heights)
    if with_data:
        scale = outcomes[0][0][0].scale
        data_plots.draw(
            _every_group(outcomes[0]), panels[0], False, scale == "ranks", scale == "log"
        )
    for lines, panel in zip(outcomes, panels[with_data:], strict=True):
        mark, samples = lines[0]
        horizontal([mark for mark, _ in lines], panel)
        names = [literal(mark.between(samples, WIDTH)) for mark, samples in lines]
        panel.set_yticks(range(len(lines)), names)
        label = f"{mark.label} {in_points(panel.xaxis, samples, mark)}"
        if not with_data:
            title = literal(fill(samples[0].outcome, 36))
            panel.set_title(title, loc="left", weight="bold", pad=16 if mark.margins else 4)
        last = panel is panels[-1]
        if last or any(other[0][0].label != mark.label for other in outcomes):
            interval = f"\nwith {text.percent(mark.level)} CI" + (f" ({note})" if note else "")
            panel.set_xlabel(fill(label, 40) + interval * last)
    return panels[0]


def _divide(ax: Axes, heights: list[float]) -> list[Axes]:
    """Panels one above another in the place of these axes, which become the first."""
    if (place := ax.get_subplotspec()) is None:
        raise ValueError("A forest plot needs axes that were made by plt.subplots, or none.")
    grid = place.subgridspec(len(heights), 1, height_ratios=heights)
    ax.set_subplotspec(grid[0])
    return [ax, *(ax.figure.add_subplot(grid[row]) for row in range(1, len(heights)))]


def _every_group(lines: list[Line]) -> Samples:
    """Each group once, with the first comparison's reference last."""
    found: dict[str, Sample] = {}
    for _, samples in lines:
        for group in groups(samples)[::-1]:
            if group.name not in found or group.n > found[group.name].n:  # pairs can differ
                found[group.name] = group
    return tuple(found.values())[::-1]
