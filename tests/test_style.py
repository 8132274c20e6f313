"""The plot of simulated rates, and what `show` stores."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tstats.style import COLORS, plot_rates, show


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def events(share):
    return np.arange(400) < 400 * share


def test_each_rate_has_its_dot_bar_and_colour():
    rates = {"Welch's test": events(0.1), "mine": events(0.5), "other": events(0.2)}
    ax = plot_rates(rates, target=0.05, colors={"mine": "#123456"})
    dots = [bar.lines[0] for bar in ax.containers]
    assert [dot.get_xdata()[0] for dot in dots] == [0.1, 0.5, 0.2]
    assert [dot.get_color() for dot in dots] == [COLORS["welch"], "#123456", COLORS["estimate"]]
    # The standard error is the square root of 0.1 * 0.9 / 400, which is 0.015.
    assert ax.containers[0].lines[2][0].get_segments()[0][:, 0] == pytest.approx([0.07, 0.13])
    assert list(ax.lines[-1].get_xdata()) == [0.05, 0.05]


def test_the_target_passes_every_rate_and_no_heading():
    ax = plot_rates({"one": {"t": events(0.1)}, "two": {"t": events(0.5)}}, target=0.05)
    spans = [line.get_ydata() for line in ax.lines if line.get_linestyle() == "--"]
    assert all(any(top < y < bottom for top, bottom in spans) for y in ax.get_yticks())
    for heading in ax.texts:
        assert all(not top - 0.5 < heading.xy[1] < bottom + 0.5 for top, bottom in spans)


def test_show_stores_the_rates_of_each_setting_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda forms, **_: shown.append(forms))
    plot_rates({"n = 5": {"t": events(0.1)}, "n = 50": {"t": events(0.5)}})
    show("Two rates.")
    assert shown[0]["text/plain"] == "Two rates.\nn = 5, t: 10.0% ± 1.50%\nn = 50, t: 50.0% ± 2.50%"
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    ("rates", "target", "complaint"),
    [
        ({}, None, "give each label its events"),
        ({"t": [0.03, 0.4]}, None, "True or False"),
        ({"t": events(0.1)}, 5, "from 0 to 1"),
    ],
)
def test_anything_else_is_refused(rates, target, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        plot_rates(rates, target=target)
