"""Input as people bring it gives SciPy's answer for the clean numbers, or a clear error."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tstats as ts

X, Y = np.array([12.0, 15, 9, 20, 17, 11]), np.array([14.0, 11, 8, 13, 18, 5])
WELCH, PAIRED = stats.ttest_ind(X, Y, equal_var=False), stats.ttest_rel(X, Y)

CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "unsigned bytes": lambda v: v.astype("uint8"),
    "float16": lambda v: v.astype("float16"),
    "float32 far from zero": lambda v: (v + 1e7).astype("float32"),
    "objects": lambda v: v.astype(object),
    "decimals": lambda v: [Decimal(each) for each in v],
    "nullable integers": lambda v: pd.Series(v, dtype="Int64"),
    "one-column frame": lambda v: pd.DataFrame({"score": v}),
    "column": lambda v: v[:, None],
    "integers beyond 2 ** 53": lambda v: v.astype("int64") * 10**17,
    "offset of 1e9": lambda v: v + 1e9,
    **{f"units of 1e{k}": lambda v, k=k: v * 10.0**k for k in (-300, -160, -100, 100, 160, 300)},
}
WITH_A_GAP = {
    "NaN": lambda v: [*v, np.nan],
    "None": lambda v: [*v, None],
    "NA in a list": lambda v: [*v, pd.NA],
    "nullable floats": lambda v: pd.Series([*v, pd.NA], dtype="Float64"),
    "nullable frame": lambda v: pd.DataFrame({"a": [*v, pd.NA]}, dtype="Int64"),
    "masked": lambda v: np.ma.masked_equal([*v, -999], -999),
    "masked integers": lambda v: np.ma.masked_equal([*v.astype(int), -999], -999),
    "masked infinity": lambda v: np.ma.masked_invalid([*v, np.inf]),
}


@pytest.mark.parametrize("form", CONTAINERS.values(), ids=CONTAINERS)
def test_the_form_of_the_numbers_does_not_matter(form):
    pooled = stats.ttest_ind(X, Y)
    for test, expected in [(ts.welch, WELCH), (ts.pooled, pooled), (ts.paired, PAIRED)]:
        result = test(form(X), form(Y))
        assert (result.statistic, result.pvalue) == pytest.approx(tuple(expected))
        assert "nan" not in f"{result} {result.report()} {result.steps()}"


@pytest.mark.parametrize("form", WITH_A_GAP.values(), ids=WITH_A_GAP)
def test_missing_values_are_left_out_and_counted(form):
    welch, paired = ts.welch(form(X), form(Y)), ts.paired(form(X), [*Y, 3])
    assert (welch.statistic, welch.dropped) == (pytest.approx(WELCH.statistic), 2)
    assert (paired.statistic, paired.dropped) == (pytest.approx(PAIRED.statistic), 1)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([np.nan, *X, 3], [4, *Y, np.nan]),
        (X[:, None], Y),
        (pd.DataFrame({"a": X}), pd.DataFrame({"b": Y})),
        (pd.Series(X, index=range(6, 12)), pd.Series(Y)),
    ],
)
def test_pairs_go_by_position(x, y):
    assert ts.paired(x, y).statistic == pytest.approx(PAIRED.statistic)


def test_booleans_count_as_ones_and_zeros():
    expected = stats.ttest_ind(1.0 * (X > 11), 1.0 * (Y > 11), equal_var=False).statistic
    assert ts.welch(X > 11, pd.Series(Y > 11, dtype="boolean")).statistic == pytest.approx(expected)


def test_a_summary_stands_in_for_a_sample():
    summary = ts.Summary(X.mean(), X.std(ddof=1), 6)
    assert ts.welch(summary, Y).statistic == pytest.approx(WELCH.statistic)


def test_one_constant_group_leaves_a_one_sample_test():
    result, expected = ts.welch(X, [0.1] * 7), stats.ttest_1samp(X, 0.1)
    assert (result.statistic, result.df) == pytest.approx((expected.statistic, 5))


def test_a_far_tail_keeps_its_p_value():
    x, y = np.tile(X, 5) + 99, np.tile(Y, 5)
    expected = stats.ttest_ind(x, y, equal_var=False).pvalue
    assert ts.welch(x, y).pvalue == pytest.approx(expected, rel=1e-9, abs=0)


def test_input_and_result_do_not_share_memory():
    x = np.ma.masked_equal([*X, -999], -999)
    y = Y.copy()
    result = ts.welch(x, y)
    y[:] = 0
    assert x.data.tolist() == [*X, -999]
    assert result._samples[1].values.tolist() == Y.tolist()


REFUSED = {
    "both constant": (lambda: ts.welch([0.1] * 3, [0.7] * 3), "spread"),
    "one constant, two sizes": (lambda: ts.welch([0.1] * 10, [0.1] * 30), "spread"),
    "constant up to rounding": (lambda: ts.one_sample([0.3, 0.1 + 0.2, 0.3]), "spread"),
    "paired with itself": (lambda: ts.paired(X, X), "differences"),
    "rounded differences": (
        lambda: ts.paired([1000.1, 1000.2, 1000.3], [1000.2, 1000.3, 1000.4]),
        "spread",
    ),
    "rounded float32": (
        lambda: ts.paired(*np.float32([[0.1, 0.2, 0.7], [0.2, 0.3, 0.8]])),
        "spread",
    ),
    "empty": (lambda: ts.one_sample([]), "x has 0"),
    "one value": (lambda: ts.welch(X, [1.0]), "y has 1"),
    "all missing": (lambda: ts.one_sample([np.nan] * 4), "4 missing"),
    "one complete pair": (lambda: ts.paired([1, 2, None], [None, 5, 6]), "complete pairs"),
    "infinity": (lambda: ts.welch([*X, np.inf], Y), "x holds infinity"),
    "infinity in a pair": (lambda: ts.paired([*X, np.nan], [*Y, np.inf]), "y holds infinity"),
    "decimal commas": (lambda: ts.welch(pd.Series(["1,5", "2,5"]), Y), "'1,5'"),
    "one word among numbers": (lambda: ts.welch(["1.5", "n/a", "2"], Y), "'n/a'"),
    "a word in a list": (lambda: ts.welch([1.5, "lost", 2], Y), "'lost'"),
    "a column's name": (lambda: ts.welch("f1", Y), "list, array or Series"),
    "a set": (lambda: ts.welch({1, 2, 3}, Y), "list, array or Series"),
    "complex": (lambda: ts.one_sample([1j, 2, 3]), "real number"),
    "dates": (lambda: ts.one_sample(pd.Series(pd.date_range("2020", periods=4))), "dates"),
    "durations": (lambda: ts.one_sample(pd.to_timedelta([1, 2, 4], unit="s")), "durations"),
    "labels": (lambda: ts.one_sample(pd.Series([1, 2, 4], dtype="category")), "categorical"),
    "yes and no": (lambda: ts.welch(["yes", "no", None], Y), "word_for_yes"),
    "nanoseconds that float64 would merge": (
        lambda: ts.mann_whitney(17 * 10**17 + np.arange(5, 10), 17 * 10**17 + np.arange(5)),
        "common origin",
    ),
    "no second sample": (lambda: ts.welch(X, None), "y must be a list"),
    "ragged": (lambda: ts.one_sample([[1, 2], [3]], axis=1), "unequal length"),
    "a table": (lambda: ts.one_sample(np.c_[X, Y]), "axis"),
    "no such axis": (lambda: ts.one_sample(X, axis=1), "axis=1"),
    "unmatched rows": (lambda: ts.welch(np.eye(3), np.eye(4), axis=1), r"\(3,\).*\(4,\)"),
    "unequal pairs": (lambda: ts.paired(X, Y[:5]), "6.*5"),
    "one partner for all": (lambda: ts.paired(X, Y[:1]), "6.*1"),
    "another order": (lambda: ts.paired(pd.Series(X), pd.Series(Y)[::-1]), "label"),
    "separate gaps": (lambda: ts.paired(pd.Series(X).drop(1), pd.Series(Y).drop(4)), "label"),
    "paired summaries": (lambda: ts.paired(ts.Summary(1, 1, 6), Y), "Summary"),
    "a negative SD": (lambda: ts.Summary(1, -1, 6), "sd"),
    "half a value": (lambda: ts.Summary(1, 1, 6.5), "whole"),
    "a second sample as mu": (lambda: ts.one_sample(X, Y), "mu"),
    "mu is None": (lambda: ts.one_sample(X, None), "mu"),
    "mu is NaN": (lambda: ts.one_sample(X, np.nan), "mu"),
    "a percentage": (lambda: ts.welch(X, Y, level=95), "level=0.95"),
    "one-sided": (lambda: ts.welch(X, Y, alternative="one-sided"), "greater"),
    "a word for a flag": (lambda: ts.cohens_d(X, Y, paired="no"), "True or False"),
    "an unknown data set": (lambda: ts.datasets.load("iris"), "penguins"),
}


@pytest.mark.parametrize(("call", "message"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
