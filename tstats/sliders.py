"""Figures with sliders. Every frame is drawn beforehand, so they need no kernel and no network."""

import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from .style import _display, _still

__all__ = ["slider"]

MAX_FRAMES = 125
MAX_BYTES = 350_000
TEMPLATES = Environment(loader=PackageLoader("tstats", "."), autoescape=True)


def slider(
    draw: Callable[..., str],
    controls: Mapping[str, Iterable[Any]],
    *,
    alt: str,
    start: Mapping[str, Any] | None = None,
) -> None:
    """Show a figure in a notebook, with a slider for each control.

    Parameters
    ----------
    draw : callable
        Takes one value for each control, draws one new Matplotlib figure, and returns a line of
        plain text to show under it. Every frame keeps the layout of the first one shown, so
        give the axes fixed limits.
    controls : dict
        Each slider's label and its values. Every combination is a frame, up to 125 in all.
    alt : str
        What the figure shows and how it changes, for a reader who cannot see it.
    start : dict, optional
        The value at which each slider starts, by label; otherwise its first. This frame is the
        still for print.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import tstats as ts
    >>> def draw(n):
    ...     test = ts.one_sample(ts.Summary(0.5, 1, n))
    ...     fig, ax = plt.subplots()
    ...     ax.hlines(0, *test.ci)
    ...     ax.set(xlim=(-2, 3), xlabel="mean")
    ...     return f"t = {test.statistic:.1f}"
    >>> slider(draw, {"n": [4, 16]}, alt="The interval narrows as n grows.")  # doctest: +ELLIPSIS
    {...The interval narrows as n grows.\\nn = 4: t = 1.0\\nn = 16: t = 2.0...}
    """
    values = _values(controls)
    shown = {label: [_text(value) for value in stops] for label, stops in values.items()}
    positions = _start(shown, start or {})
    first = [values[label][position] for label, position in positions.items()]

    with _drawn(draw, first) as (figure, readout):
        still, width = _still(figure)
        layout = [axes.get_position(original=True) for axes in figure.axes]

    svgs, readouts, lines = [], [], []
    for setting in product(*values.values()):
        with _drawn(draw, setting) as (figure, line):
            if len(figure.axes) != len(layout):
                raise ValueError("draw must make the same number of panels for every value.")
            figure.set_layout_engine("none")  # or the axes would jump about between frames
            for axes, position in zip(figure.axes, layout, strict=True):
                axes.set_position(position)
            svgs.append(_svg(figure))
            readouts.append(line)
            lines.append(f"{_setting(values, setting)}: {line}")

    html = TEMPLATES.get_template("sliders.html").render(
        width=width,
        still=still,
        alt=alt,
        setting=_setting(values, first),
        readout=readout,
        sliders=[[label, shown[label], positions[label]] for label in shown],
        readouts=readouts,
        drawings=_shared(svgs),
    )
    _display(still, width, alt, "\n".join(lines), html)


def _values(controls: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    if not isinstance(controls, Mapping) or not controls:
        raise TypeError('controls must give each label its values, as {"n": [5, 10, 20]} does.')
    values = {}
    for label, stops in controls.items():
        if isinstance(stops, str) or not isinstance(stops, Iterable):
            raise TypeError(f"controls[{label!r}] is {stops!r}; it must be a list of values.")
        values[label] = list(stops)
        if len(values[label]) < 2:
            raise ValueError(f"controls[{label!r}] needs at least two values to slide between.")
    if (frames := math.prod(map(len, values.values()))) > MAX_FRAMES:
        raise ValueError(
            f"controls make {frames} frames; use fewer values, for {MAX_FRAMES} at most."
        )
    return values


def _start(shown: dict[str, list[str]], start: Mapping[str, Any]) -> dict[str, int]:
    """Where each slider starts. Values match as shown, so 0.3 finds 0.30000000000000004."""
    if not isinstance(start, Mapping):
        raise TypeError(f"start must be a dict by label, such as {{{next(iter(shown))!r}: ...}}.")
    positions = dict.fromkeys(shown, 0)
    for label, value in start.items():
        if _text(value) not in shown.get(label, []):
            raise ValueError(f"start has {label!r} at {_text(value)}; choose from {shown}.")
        positions[label] = shown[label].index(_text(value))
    return positions


def _text(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        return f"{number:z.0f}" if number.is_integer() else f"{round(number, 12):zg}"
    return str(value)


def _setting(labels: Iterable[str], values: Iterable[Any]) -> str:
    return ", ".join(f"{k} = {_text(value)}" for k, value in zip(labels, values, strict=True))


@contextmanager
def _drawn(draw: Callable[..., str], setting: Iterable[Any]) -> Iterator[tuple[Figure, str]]:
    """One frame's figure and readout. The figure is closed afterwards, whatever happens."""
    before = set(plt.get_fignums())
    try:
        readout = draw(*setting)
        if len(set(plt.get_fignums()) - before) != 1:
            raise ValueError("draw must open one new figure, with plt.subplots(), and not show it.")
        if not isinstance(readout, str):
            raise TypeError(f"draw returned {readout!r:.60}; it must return a line of text.")
        yield plt.gcf(), readout
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _svg(figure: Figure) -> str:
    """The figure as SVG, with its coordinates rounded to a tenth of a point."""
    # Letters as outlines need no font, and a fixed salt names a shape alike in every frame.
    with plt.rc_context({"svg.fonttype": "path", "svg.hashsalt": "tstats"}):
        figure.savefig(buffer := io.StringIO(), format="svg")
    svg = buffer.getvalue()
    svg = re.sub(r"<!--.*?-->|<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.S)
    svg = re.sub(r' [dxy]="[^"]*"', _rounded, svg)
    return re.sub(r"\s+", " ", svg).replace("> <", "><").replace('"', "'")


def _rounded(attribute: re.Match[str]) -> str:
    return re.sub(r"\d+\.\d+", lambda number: f"{round(float(number[0]), 1):g}", attribute[0])


def _shared(svgs: list[str]) -> str:
    """Cut the frames into pieces and store each piece once, since most of a figure stays put."""
    pieces: dict[str, int] = {}
    cut = r"(?<=<g) id='[^']*'|(?=<defs>| clip-path=)|(?<=</defs>)"
    frames = [[pieces.setdefault(p, len(pieces)) for p in re.split(cut, svg)] for svg in svgs]
    stored = json.dumps({"pieces": list(pieces), "frames": frames}, separators=(",", ":"))
    if len(stored) > MAX_BYTES:
        raise ValueError(
            f"The frames take {len(stored) // 1000} kB, and the limit is {MAX_BYTES // 1000} kB. "
            "Give controls fewer values, or draw fewer points."
        )
    return stored.replace("</", r"<\/")
