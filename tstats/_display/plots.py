"""Pictures of results. Matplotlib is slow to load, so it waits until one is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._checks.arrays import Array
from .._checks.samples import Samples, groups
from . import text
from .colors import COLORS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LINES = 200  # more lines between pairs than this would be a solid block
NULL: dict[str, Any] = {"color": COLORS["reference"], "linestyle": "--", "linewidth": 1}
BAND: dict[str, Any] = {"color": COLORS["simulated"], "alpha": 0.5}
INK = COLORS["estimate"]


class Mark(NamedTuple):
    """An estimate to draw, with its interval and the null value."""

    estimate: float
    ci: tuple[float, float]
    level: float
    null: float = 0
    ratio: bool = False


def literal(label: str) -> str:
    """A label that Matplotlib draws as it stands, rather than as math."""
    return label.replace("$", r"\$")


def axes(ax: Axes | None, height: float = 3.6) -> Axes:
    """The axes to draw on: the caller's, or those of a new figure."""
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=(6, height), layout="constrained")[1] if ax is None else ax


def data(samples: Samples, ax: Axes | None, medians: bool = False) -> Axes:
    """Each group as a column of points with a bar at its mean, baseline first, pairs joined."""
    ax, columns, places = axes(ax), groups(samples)[::-1], []
    for place, group in enumerate(columns):
        color = COLORS["AB"[place]]
        if group.values is None:
            ax.errorbar(place, group.mean, group.sd, color=color, capsize=5)
        else:
            # Steps of the golden ratio spread points evenly, with no random numbers.
            places.append(place + 0.24 * ((np.arange(group.n) * 0.618 + 0.5) % 1 - 0.5))
            size, alpha = (36, 0.85) if group.n <= 50 else (12, 0.5)
            ax.scatter(places[-1], group.values, size, color, alpha=alpha, linewidths=0, zorder=3)
        centre = np.median(group.values) if medians else group.mean
        ax.hlines(centre, place - 0.22, place + 0.22, color=color, linewidth=2)
    if samples[0].pair and samples[0].n <= MOST_LINES:
        heights = np.array([group.values for group in columns])
        ax.plot(np.array(places), heights, color=COLORS["simulated"], linewidth=1)
    names = [literal(g.name) + ("\n(mean ± SD)" if g.values is None else "") for g in columns]
    ax.set_xticks(range(len(columns)), names)
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylabel=literal(columns[0].outcome))
    if levels := columns[0].levels:
        ax.set_yticks(range(1, len(levels) + 1), [literal(level) for level in levels])
    if medians:
        ax.set_xlabel("bars mark the medians")
    return ax


def beside_data(samples: Samples, mark: Mark, ax: Axes | None, band: Sequence[float] = ()) -> Axes:
    """The data, and to their right the estimate with its interval and the null value."""
    ax, place, zero, what = data(samples, ax), len(groups(samples)), 0.0, "mean"
    if place == 2:  # a difference has its own scale, whose zero is the baseline group's mean
        x, y = groups(samples)
        zero, what = y.mean, "difference"
        shifts = partial(np.add, -zero), partial(np.add, zero)
        ax.secondary_yaxis("right", functions=shifts).set_ylabel(literal(f"{x.name} - {y.name}"))
    names = [tick.get_text() for tick in ax.get_xticklabels()]
    ax.set_xticks(range(place + 1), [*names, f"{what},\n{text.percent(mark.level)} CI"])
    ax.set_xlim(-0.5, place + 0.5)
    ax.axhline(zero + mark.null, **NULL)
    if band:
        ax.fill_between([place - 0.4, place + 0.4], zero + band[0], zero + band[1], **BAND)

    ends = zero + np.array(mark.ci)
    ax.plot(place, zero + mark.estimate, "o", color=INK, markersize=8)
    ax.update_datalim([(place, end) for end in ends[np.isfinite(ends)]])
    ax.autoscale_view(scalex=False)
    drawn = np.clip(ends, *ax.set_ylim(ax.get_ylim()))
    ax.vlines(place, *drawn, color=INK, linewidth=2.5)
    for side in np.flatnonzero(np.isinf(ends)):
        ax.plot(place, drawn[side], "v^"[side], color=INK, clip_on=False)
    return ax


def number_line(label: str, mark: Mark, ax: Axes | None, band: Sequence[float] = ()) -> Axes:
    """An estimate and its interval on a number line, logarithmic for a ratio, and the null."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    ax = axes(ax, height=2)
    points = np.array([*mark.ci, mark.estimate, mark.null, *band])
    shown = np.isfinite(points) & ((points > 0) | (not mark.ratio))
    low, high = points[shown].min(), points[shown].max()
    if mark.ratio:
        room = max(high / low, 1.05 if low < high else 1e4) ** 0.2
        ax.set(xscale="log", xlim=(low / room, high * room))
        wide = high / low * room**2 > 10
        ticks = LogLocator(subs=(1, 2, 5)) if wide else MaxNLocator(6, steps=[1, 2, 5])
        ax.xaxis.set(major_locator=ticks, major_formatter="{x:g}")
        ax.minorticks_off()
    else:
        ax.set_xlim(low - (high - low) / 5, high + (high - low) / 5)
    if band:
        ax.axvspan(*band, **BAND)
    ax.axvline(mark.null, **NULL)
    drawn = np.clip(mark.ci, *ax.get_xlim())
    ax.hlines(0, *drawn, color=INK, linewidth=2.5)
    ax.plot(mark.estimate, 0, "o", color=INK, markersize=8)
    for side in np.flatnonzero(~shown[:2]):
        ax.plot(drawn[side], 0, "<>"[side], color=INK, clip_on=False)
    ax.set(yticks=[], xlabel=literal(fill(f"{label}, with {text.percent(mark.level)} CI", 44)))
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax


def histogram(draws: Array, lines: Sequence[float], label: str, of: str, ax: Axes | None) -> Axes:
    """A histogram of the finite draws, with vertical lines."""
    ax = axes(ax)
    ax.hist(draws[np.isfinite(draws)], bins=50, color=COLORS["resampling"], alpha=0.6)
    for line in lines:
        ax.axvline(line, color=INK, linewidth=1.5)
    ax.set(xlabel=literal(label), ylabel=of)
    return ax
