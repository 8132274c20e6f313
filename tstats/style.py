"""How the book shows things: one plot style, one colour for each thing, alt text, and rates."""

import base64
import io
import re
import textwrap
from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ._display.colors import COLORS

__all__ = ["COLORS", "plot_rates", "rate", "show", "use_style"]


def use_style() -> None:
    """Give all later Matplotlib figures the book's style."""
    plt.get_backend()  # a notebook's backend applies its own settings as it loads
    plt.style.use("tstats.book")  # book.mplstyle, beside this file
    groups = cycler(color=[COLORS[group] for group in "ABC"])
    plt.rc("axes", edgecolor=COLORS["reference"], prop_cycle=groups)


def show(alt: str) -> None:
    """Show the current figure and close it. `alt` describes it for a reader who cannot see it."""
    figure = plt.gcf()
    _display(*_still(figure), alt, str(figure.get_label()))  # where plot_rates leaves its values
    plt.close(figure)


def _still(figure: Figure) -> tuple[str, int]:
    """The figure as a PNG in base 64, and the width in pixels at which to show it."""
    figure.savefig(picture := io.BytesIO(), format="png", dpi=160, metadata={"Software": None})
    return base64.b64encode(picture.getvalue()).decode(), round(90 * figure.get_figwidth())


def _display(still: str, width: int, alt: str, values: str, html: str = "") -> None:
    """The text form holds the figure's values: nbval compares it, and ignores the drawings."""
    from IPython.display import display  # present wherever a notebook runs

    forms = {"text/html": html, "image/png": still, "text/plain": f"{alt}\n{values}".strip()}
    filled = {kind: content for kind, content in forms.items() if content}
    display(filled, metadata={"image/png": {"alt": alt, "width": width}}, raw=True)


def rate(events: ArrayLike) -> str:
    """The share of independent experiments in which `events` is True, with its Monte Carlo error.

    Examples
    --------
    >>> rate([True] * 500 + [False] * 9500)
    '5.0% ± 0.22%'
    """
    return "{:.1%} ± {:.2%}".format(*_share(events))


def _share(events: ArrayLike) -> tuple[float, float]:
    happened = np.asarray(events)
    if happened.dtype != bool or not happened.size:
        raise TypeError("events must hold True or False for each experiment, as p < 0.05 does.")
    return happened.mean(), happened.std() / happened.size**0.5


def plot_rates(
    rates: Mapping[str, Any],
    *,
    target: float | None = None,
    xlabel: str = "share of experiments",
    colors: Mapping[str, str] | None = None,
) -> Axes:
    """Draw simulated rates, ± 2 Monte Carlo errors. `show` stores them as text with the picture.

    `rates` gives each label its events, as `rate` takes them, or holds one such dict for each of
    several settings. `target`, such as 0.05, is drawn as a line. A label's colour is its entry in
    `colors`, or else that of the first of its words that is in `COLORS`.

    Examples
    --------
    >>> plot_rates({"Welch": [True] * 5 + [False] * 95}, target=0.05).figure.get_label()
    'Welch: 5.0% ± 2.18%'
    >>> plt.close()
    """
    if not isinstance(rates, Mapping) or not rates:
        raise TypeError('rates must give each label its events, as {"Welch": p < 0.05} does.')
    if target is not None and not 0 <= target <= 1:
        raise ValueError(f"target is {target}; it must be a share from 0 to 1, such as 0.05.")
    settings = rates if all(isinstance(v, Mapping) for v in rates.values()) else {"": rates}
    figure, ax = plt.subplots(layout="constrained")
    y, names, shares, lines = 0.0, {}, [], []
    for setting, methods in settings.items():
        if setting != "":
            at_the_edge = ("figure fraction", "data")
            heading = ax.annotate(str(setting), (0.015, y + 0.8), xycoords=at_the_edge, va="center")
            heading.set(weight="bold", in_layout=False, annotation_clip=False)
            y += 1.4
        top = y
        for label, events in methods.items():
            name, (share, error) = textwrap.fill(str(label), 20), _share(events)
            height = 1 + 0.8 * name.count("\n")
            known = [COLORS[word] for word in re.findall(r"\w+", name.lower()) if word in COLORS]
            color = (colors or {}).get(label, [*known, COLORS["estimate"]][0])
            ax.errorbar(share, y + height / 2, xerr=2 * error, fmt="o", markersize=7, color=color)
            names[y + height / 2] = name
            shares.append(f"{share:.1%}")
            lines.append(f"{setting}, {label}: {rate(events)}".removeprefix(", "))
            y += height
        if target is not None:  # beside these rows only, so that it crosses no heading
            ax.plot([target] * 2, [top, y], "--", color=COLORS["reference"], lw=1.2, zorder=0)
    for side, labels in [(ax, list(names.values())), (ax.secondary_yaxis("right"), shares)]:
        side.set_yticks(list(names), labels)
        side.tick_params(axis="y", length=0)
        side.spines[["left", "right"]].set_visible(False)
    figure.set(size_inches=(6, 1 + 0.27 * y), label="\n".join(lines))
    ax.grid(axis="y", color=COLORS["simulated"], linewidth=0.5)
    ax.set(ylim=(y + 0.2, -0.2), xlabel=f"{xlabel}\n(bars: ± 2 simulation SEs)")
    ax.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
    ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:z.4g}%")
    return ax
