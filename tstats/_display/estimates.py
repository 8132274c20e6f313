"""Estimates drawn with their intervals, their null value and any margin."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from .._checks.arrays import Array
from .._checks.samples import Samples, groups
from . import data_plots, text
from .colors import COLORS
from .plots import BAND, INK, NULL, axes, literal, log_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


class Mark(NamedTuple):
    """An estimate to draw."""

    estimate: float
    ci: tuple[float, float]
    level: float
    null: float = 0  # no difference
    scale: str = "difference"
    label: str = ""
    margins: tuple[float, ...] = ()  # one to be passed, or two to stay between

    @property
    def ratio(self) -> bool:
        return self.scale in ("ratio", "log")

    def between(self, samples: Samples, width: int | None = None) -> str:
        """What is measured against what: "B - A", "B / A" or "B > A". Two lines, if too wide."""
        sign = "/" if self.ratio else ">" if self.scale == "ranks" else "-"
        x, y = (group.name for group in groups(samples))
        if width is None or len(f"{x} {sign} {y}") <= width:
            return f"{x} {sign} {y}"
        return f"{fill(x, width)}\n{fill(f'{sign} {y}', width)}"


def beside_data(samples: Samples, mark: Mark, ax: Axes | None) -> Axes:
    """The data, and to their right the estimate with its interval."""
    columns, first = groups(samples), samples[0]
    columns = (columns[0]._replace(binary=first.binary), *columns[1:])
    ax = data_plots.draw(columns, ax, bool(first.pair), mark.scale == "ranks", mark.scale == "log")
    place = len(columns)
    what = "probability" if mark.scale == "ranks" else mark.label.partition(" of ")[0]
    names = [tick.get_text() for tick in ax.get_xticklabels()]
    ax.set_xticks(range(place + 1), [*names, f"{fill(what, 11)},\n{text.percent(mark.level)} CI"])
    ax.set_xlim(-0.5, place + 0.5)

    panel, zero = ax, 0.0
    if place == 2 and _fits_the_data_axis(samples, mark, ax):
        zero = columns[1].mean  # so that the estimate stands level with the other group's mean
        shifts = partial(np.add, -zero), partial(np.add, zero)
        ax.secondary_yaxis("right", functions=shifts).set_ylabel(literal(mark.between(samples, 28)))
    elif place == 2:
        panel = ax.twinx()
        panel.spines[["left", "top", "bottom"]].set_visible(False)
        panel.spines["right"].set_visible(True)
        label = mark.between(samples, 28)
        label = f"P({label})" if mark.scale == "ranks" else label
        panel.set_ylabel(literal(f"{label}\n{in_points(panel.yaxis, samples, mark)}".strip()))
        _set_scale(panel, "y", [mark])
        ax.axvline(place - 0.5, color=COLORS["simulated"], linewidth=0.8)
    span = place - 0.5, place + 0.5
    panel.hlines(zero + mark.null, -0.5 if panel is ax else span[0], span[1], **NULL)
    _vertical(panel, mark, place, zero)
    return ax


def _fits_the_data_axis(samples: Samples, mark: Mark, ax: Axes) -> bool:
    """Whether the estimate is the gap between the two bars, and its interval would be legible."""
    plain = mark.scale == "difference" and not (samples[0].binary or samples[0].adjusted_for)
    reach = min(abs(limit - mark.estimate) for limit in mark.ci)
    legible = reach > np.ptp(ax.get_ylim()) / 40
    return bool(plain and legible and not data_plots.are_ratings(groups(samples)))


def _vertical(ax: Axes, mark: Mark, place: int, zero: float) -> None:
    """One estimate on the vertical axis, where 0 stands at the height `zero`."""
    ends, margins = zero + np.array(mark.ci), zero + np.array(mark.margins)
    if len(margins) == 2:
        ax.fill_between([place - 0.5, place + 0.5], *margins, linewidth=0, **BAND)
    for margin in margins:
        ax.hlines(margin, place - 0.5, place + 0.5, color=COLORS["reject"], linewidth=1.2)
        name = "bound" if len(margins) == 2 else "margin"
        up = margin > zero + mark.null  # the label stands clear of the null value's line
        ax.annotate(
            name,
            (place + 0.5, margin),
            (-2, 3 if up else -3),
            textcoords="offset points",
            ha="right",
            va="bottom" if up else "top",
            color=COLORS["reject"],
            size="small",
        )
    ax.plot(place, zero + mark.estimate, "o", color=INK, markersize=8)
    if ax.get_autoscaley_on():
        ax.update_datalim([(place, end) for end in ends[np.isfinite(ends)]])
        ax.margins(y=0.12 if len(margins) else 0.05)
    drawn = np.clip(ends, *ax.set_ylim(ax.get_ylim()))
    ax.vlines(place, *drawn, color=INK, linewidth=2.5)
    for side in np.flatnonzero(drawn != ends):
        ax.plot(place, drawn[side], "v^"[side], color=INK, clip_on=False)


def alone(mark: Mark, ax: Axes | None) -> Axes:
    """One estimate on a number line."""
    ax = horizontal([mark], axes(ax, height=2))
    label = fill(f"{mark.label}, with {text.percent(mark.level)} CI", 44)
    ax.set(yticks=[], xlabel=literal(label))
    return ax


def horizontal(marks: Sequence[Mark], ax: Axes) -> Axes:
    """Estimates of one kind on a horizontal axis, the first at the top."""
    _set_scale(ax, "x", marks)
    ax.axvline(marks[0].null, **NULL)
    for margin in marks[0].margins:
        ax.axvline(margin, color=COLORS["reject"], linewidth=1.2)
        top: dict[str, Any] = {
            "xycoords": ("data", "axes fraction"),
            "ha": "center",
            "va": "bottom",
        }
        ax.annotate("margin", (margin, 1), color=COLORS["reject"], size="small", **top)
    for place, mark in enumerate(marks):
        drawn = np.clip(mark.ci, *ax.get_xlim())
        ax.hlines(place, *drawn, color=INK, linewidth=2.5)
        ax.plot(mark.estimate, place, "o", color=INK, markersize=8)
        for side in np.flatnonzero(drawn != mark.ci):
            ax.plot(drawn[side], place, "<>"[side], color=INK, clip_on=False)
    ax.set_ylim(len(marks) - 0.5, -0.5)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.tick_params(axis="y", length=0, pad=8)
    return ax


def _set_scale(ax: Axes, along: Literal["x", "y"], marks: Sequence[Mark]) -> None:
    """Fit an axis to the marks. That of a ratio is logarithmic, and a probability's is 0 to 1."""
    first = marks[0]
    points: Array = np.array([(*m.ci, m.estimate, m.null, *m.margins) for m in marks]).ravel()
    points = points[np.isfinite(points) & ((points > 0) | (not first.ratio))]
    low, high = points.min(), points.max()
    if first.ratio:
        room = max(high / low, 1.0001 if low < high else 1e4) ** 0.2
        ax.set(**{f"{along}scale": "log", f"{along}lim": (low / room, high * room)})
        log_ticks(getattr(ax, f"{along}axis"), low / room, high * room)
    else:
        room = (high - low) / 5 or 1
        limits = (-0.04, 1.04) if first.scale == "ranks" else (low - room, high + room)
        ax.set(**{f"{along}lim": limits})
        ax.locator_params(axis=along, nbins=6, steps=[1, 2, 5, 10])


def in_points(axis: Axis, samples: Samples, mark: Mark) -> str:
    """Show a difference of shares in percentage points, and return the words that say so."""
    if not samples[0].binary or mark.scale != "difference":
        return ""
    axis.set_major_formatter(lambda gap, _: f"{100 * gap:z.4g}".replace("-", "\N{MINUS SIGN}"))
    return "(percentage points)"
