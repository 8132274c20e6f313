"""Results print, report, plot and show their working."""

import dataclasses
import pickle
import re
import subprocess
import sys

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tstats as ts
from tstats._display import text as _text

X, Y = np.array([12.0, 15, 9, 20, 17, 11]), np.array([14.0, 11, 8, 13, 18, 5])
LABEL = r"<b>$\oops{$"


def long(x, y, **options):
    return ts.compare(pd.concat([x, y], axis=1).melt(), "value", by="variable", **options)


T_TESTS = {
    "one sample": lambda x, y: ts.one_sample(x, -3),
    "welch": ts.welch,
    "pooled, less": lambda x, y: ts.pooled(x, y, mu=1, alternative="less"),
    "paired, greater": lambda x, y: ts.paired(x, y, alternative="greater"),
    "cross-validation": lambda x, y: ts.corrected_cv(x, y, n_train=90, n_test=10),
}
CALLS = T_TESTS | {
    "d": ts.cohens_d,
    "g": lambda x, y: ts.hedges_g(x, y, paired=True),
    "equivalence": lambda x, y: ts.equivalence(x, y, bound=5),
    "equivalence of a ratio": lambda x, y: ts.equivalence(long(x, y, scale="log"), bound=2),
    "ratio of means": lambda x, y: long(x, y, scale="ratio"),
    "proportions": lambda x, y: ts.proportions(x % 2, y % 2, scale="ratio"),
    "paired proportions": lambda x, y: ts.proportions(
        x % 2, y % 2, paired=True, alternative="less"
    ),
    "brunner_munzel": ts.brunner_munzel,
    "mann_whitney": ts.mann_whitney,
    "wilcoxon": ts.wilcoxon,
    "wilcoxon of differences": lambda x, y: ts.wilcoxon(x),
    "permutation": ts.permutation,
    "sign flips": lambda x, y: ts.permutation(x, y, paired=True),
    "bootstrap": lambda x, y: ts.bootstrap(x, y, rng=1),
    "bootstrap of d": lambda x, y: ts.bootstrap(x, y, of="d", method="bca", rng=1),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_result_shows_itself(call):
    settings, state = dict(mpl.rcParams), np.random.get_state()[1].copy()  # noqa: NPY002
    result = call(pd.Series([*X, None], name=LABEL), pd.Series([*Y, 1], name="plain"))

    for words in (repr(result), result.report(), result.report(style="apa")):
        assert words.isascii()
        assert LABEL in words
        assert re.search(r"1 (missing value|incomplete pair)", words)
    assert "<b>" not in result._repr_html_()
    assert not re.search(r"\$[^<]", result._repr_html_())

    figure, ax = plt.subplots()
    assert result.plot(ax) is ax
    figure.canvas.draw()  # fails if the label is read as math
    plt.close(figure)
    assert dict(mpl.rcParams) == settings
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002

    assert {type(limit) for limit in getattr(result, "ci", [0.0])} == {float}
    for field in dataclasses.fields(result):
        assert field.name[0] == "_" or not isinstance(getattr(result, field.name), np.generic)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.dropped = 0
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_report_reads_as_a_sentence():
    # R: t.test(extra ~ group, sleep, paired = TRUE) gives t = -4.0621, p = 0.002833.
    sleep = ts.datasets.load("sleep")
    assert ts.compare(sleep, "extra_hours", by="drug", pair="patient", groups=(1, 2)).report() == (
        "Mean extra_hours was lower for drug 1 (mean 0.75, SD 1.79) than for drug 2 (mean 2.33, "
        "SD 2.00), a difference of -1.58 (95% CI -2.46 to -0.70; paired t-test, two-sided, "
        "t(9) = -4.06, p = 0.003, Cohen's d_z = -1.28; n = 10 pairs)."
    )


def test_apa_style():
    # R: t.test(extra ~ group, sleep) gives t = -1.8608, df = 17.776, p = 0.07939.
    result = ts.compare(ts.datasets.load("sleep"), "extra_hours", by="drug")
    words = result.report(style="apa")
    assert "(M = 2.33, SD = 2.00)" in words
    assert "95% CI [-0.21, 3.37], t(17.78) = 1.86, p = .079" in words
    assert "p < .001" in ts.welch(X + 99, Y).report(style="apa")
    with pytest.raises(ValueError, match="'plain', 'apa'"):
        result.report(style="APA7")


@pytest.mark.parametrize(
    ("p", "shown"), [(0.0496, "0.0496"), (0.05004, "0.05004"), (0.0312, "0.031")]
)
def test_a_reported_p_stays_on_its_side_of_five_per_cent(p, shown):
    t = stats.t.isf(p / 2, 99)
    assert f"p = {shown}," in ts.one_sample(ts.Summary(t, 10, 100)).report()


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (ts.welch(ts.Summary(100, 15, 3), ts.Summary(100.4, 15, 3)), "lower .* of -0.4 "),
        (ts.welch([0.1, 0.2], [0.3, 0]), "the same .* of 0 "),
        (ts.one_sample(ts.Summary(3.14159, 27.1828, 10**8)), "3.1416, with an SD of 27.18 "),
        (ts.mann_whitney([1 / 3, 0.1, 0.9], [2, 3, 4]), r"median 0.3333\)"),
        (
            ts.proportions(ts.Count(500_900, 10**6), ts.Count(500_000, 10**6), scale="ratio"),
            "ratio of 1.002 ",
        ),
        (ts.welch([0.1, 0.2, 0.6], [0.3, 0.4, 0.2]), "the same .* of 0 "),
        (ts.welch(ts.Summary(5, 1, 9), ts.Summary(0, 7, 90)), "unpooled Cohen's d = 1.00;"),
        (ts.pooled(ts.Summary(0, 1, 9), ts.Summary(1, 1, 9), mu=-3), "from -3 = 2.00;"),
        (ts.corrected_cv(X, Y, n_train=90, n_test=10), r"p = [\d.]+, each fold had 90 training"),
    ],
)
def test_report_says_what_its_numbers_are(result, words):
    assert re.search(words, result.report())


@pytest.mark.parametrize("test", [ts.brunner_munzel, ts.mann_whitney, ts.wilcoxon])
def test_a_report_of_ranks_uses_the_names_that_it_has(test):
    x, y = pd.Series(X, name="grade"), pd.Series(Y, name="grade")
    assert "grade tended to be higher for x (median 13.5) than for y" in test(x, y).report()
    words = test(x.rename("B"), y.rename("A")).report()
    assert "B (median 13.5) than for A (median 12)" in words


def against_a_summary(x, y):
    return ts.welch(x, ts.Summary(-10, 2, 30))


def test_a_summary_is_drawn_as_mean_and_sd():
    ax = against_a_summary(X, Y).plot()
    plt.close(ax.figure)
    assert ax.collections[0].get_segments()[0][:, 1].tolist() == [-12, -8]


@pytest.mark.parametrize("call", [*T_TESTS.values(), against_a_summary], ids=[*T_TESTS, "summary"])
def test_each_steps_values_give_its_result(call):
    result = call(X, Y)
    steps = result.steps()
    assert list(steps.columns) == ["Phase", "Formula", "Values", "Result"]
    assert all(line.count("|") == 5 for line in steps._repr_markdown_().splitlines())
    for step in steps.itertuples():
        if step.Phase == "p-value":
            twice, df, side, t = re.match(r"(2 )?P\(T_(\S+) (.)= (\S+)\)", step.Values).groups()
            tail = (stats.t.sf if side == ">" else stats.t.cdf)(float(t), float(df))
            assert step.Result == pytest.approx(tail * (2 if twice else 1), rel=0.01)
        elif step.Phase != "Critical value" and step.Values != "given":
            by_hand = eval(step.Values.replace("^", "**"), {"sqrt": np.sqrt})
            assert step.Result == pytest.approx(by_hand, rel=0.005)


def test_plot_puts_the_interval_on_the_baseline_groups_mean():
    ax = ts.welch(X, Y).plot()
    drawn = ax.collections[-1].get_segments()[0][:, 1]
    plt.close(ax.figure)
    expected = stats.ttest_ind(X, Y, equal_var=False).confidence_interval()
    assert drawn - Y.mean() == pytest.approx(tuple(expected))


def test_many_experiments_print_but_do_not_report():
    result = ts.one_sample(np.array([X, Y]), axis=1)
    assert re.search(r"experiments +2", repr(result))
    with pytest.raises(ValueError, match="holds 2"):
        result.report()


@pytest.mark.parametrize(
    ("p", "shown"), [(0, "< 1e-300"), (4.277e-5, "4.28e-05"), (0.001059, "0.00106"), (1, "1.00")]
)
def test_a_p_value_never_prints_as_zero(p, shown):
    assert _text.p_value(p) == shown


def test_an_exact_p_value_is_not_rounded_off_by_a_half():
    assert "0.03125" in repr(ts.wilcoxon([1, 2, 3, 4, 5, 6]))  # 2 of 64 patterns of signs


@pytest.mark.parametrize(
    ("value", "scale", "shown"),
    [
        (0.0235, 0.0019, "0.02350"),
        (1e9 + 0.25, 1.5, "1000000000.25"),
        (-1e-17, 0.5, "0.000"),
        (2.5e-100, 2e-100, "2.50e-100"),
        (2.5e100, 2e100, "2.50e+100"),
        (0, 2e-100, "0"),
        (0.0235, 0.00099999999999, "0.02350"),
    ],
)
def test_a_number_is_rounded_to_its_precision(value, scale, shown):
    assert _text.number(value, scale) == shown


def test_import_loads_no_plotting_or_modelling_library():
    code = "import sys, tstats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tstats" in loaded
    assert not {"matplotlib", "seaborn", "statsmodels", "scipy.stats", "patsy"} & set(loaded)


@pytest.mark.parametrize(
    ("level", "shown"), [(1 - 0.05 / 3, "98.33%"), (0.975, "97.5%"), (0.999999, "99.9999%")]
)
def test_a_level_is_rounded(level, shown):
    assert f"({shown} CI" in ts.one_sample([1, 2, 4], level=level).report()


def test_summaries_and_counts_lend_their_names():
    means = ts.welch(ts.Summary(5, 1, 9, name="drug"), ts.Summary(3, 1, 9, name="placebo"))
    shares = ts.proportions(ts.Count(8, 9, name="drug"), ts.Count(2, 9, name="placebo"))
    for result in (means, shares):
        assert re.search(r"higher for drug \(.*than for placebo \(", result.report())
