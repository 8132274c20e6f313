"""`compare` finds the right two groups, and the right pairs, in a long table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tstats as ts

B, A = np.array([12.0, 15, 9, 20, 17, 11]), np.array([14.0, 11, 8, 13, 18, 5])
LONG = pd.DataFrame({"score (%)": [*A, *B], "group": list("AAAAAABBBBBB"), "unit": [*range(6)] * 2})
WELCH, PAIRED = stats.ttest_ind(B, A, equal_var=False).statistic, stats.ttest_rel(B, A).statistic
FIVE_PAIRS = stats.ttest_rel(B[1:], A[1:]).statistic


def compare(data, **options):
    return ts.compare(data, "score (%)", by="group", **options)


def labelled(first, second):
    return LONG.assign(group=[first] * 6 + [second] * 6)


def without(column):
    return LONG.assign(**{column: LONG[column].mask(LONG.index == 0)})


ACCEPTED = {
    "shuffled": (LONG.sample(frac=1, random_state=0), {"pair": "unit"}, PAIRED, 0),
    "repeated index": (LONG.set_axis([0] * 12), {"pair": "unit"}, PAIRED, 0),
    "an empty row": (LONG.reindex(range(13)), {}, WELCH, 1),
    "an empty row, paired": (LONG.reindex(range(13)), {"pair": "unit"}, PAIRED, 1),
    "a blank label": (LONG.reindex(range(13)).fillna({"group": " "}), {}, WELCH, 1),
    "a unit in one group": (LONG.iloc[1:], {"pair": "unit"}, FIVE_PAIRS, 1),
    "a unit without a score": (without("score (%)"), {"pair": "unit"}, FIVE_PAIRS, 1),
    "a unit without a group": (without("group"), {"pair": "unit"}, FIVE_PAIRS, 1),
    "direction on request": (LONG, {"groups": ("A", "B")}, -WELCH, 0),
    "categorical order": (LONG.astype({"group": pd.CategoricalDtype(list("CBA"))}), {}, -WELCH, 0),
    "two of three": (pd.concat([LONG, LONG.assign(group="C")]), {"groups": ["B", "A"]}, WELCH, 0),
    "numbers sort as numbers": (labelled(2, 10), {}, WELCH, 0),
    "booleans": (labelled(False, True), {"groups": (True, False)}, WELCH, 0),
    "dates": (labelled(*pd.to_datetime(["2020", "2021"])), {"pair": "unit"}, PAIRED, 0),
    "genotypes": (labelled("AA", "Aa").astype({"group": "category"}), {}, WELCH, 0),
    "nullable columns": (LONG.convert_dtypes(), {"pair": "unit"}, PAIRED, 0),
}


@pytest.mark.parametrize(("data", "options", "t", "dropped"), ACCEPTED.values(), ids=ACCEPTED)
def test_table_gives_the_clean_result(data, options, t, dropped):
    before = data.copy()
    result = compare(data, **options)
    assert (result.statistic, result.dropped) == (pytest.approx(t), dropped)
    pd.testing.assert_frame_equal(data, before)


def test_columns_may_be_numbered():
    result = ts.compare(LONG.set_axis([2, 1, 0], axis=1), 2, by=1, pair=0)
    assert result.statistic == pytest.approx(PAIRED)


REFUSED = {
    "not a table": (LONG.to_dict(), {}, "DataFrame"),
    "unknown column": (LONG, {"pair": "id"}, r"'id'.*'score \(%\)'"),
    "column in the index": (LONG.set_index("group"), {}, "reset_index"),
    "column twice": (pd.concat([LONG, LONG["group"]], axis=1), {}, "2 columns"),
    "pair is by": (LONG, {"pair": "group"}, "different column"),
    "one group": (labelled("A", "A"), {}, "'A'"),
    "three groups": (LONG.assign(group=["red", "green", "blue"] * 4), {}, "'blue', 'green', 'red'"),
    "unknown group": (LONG, {"groups": ("B", "Z")}, "no 'Z'.*'A', 'B'"),
    "groups as a word": (LONG, {"groups": "BA"}, "two different labels"),
    "groups without order": (LONG, {"groups": {"B", "A"}}, "in order"),
    "one tail, no direction": (LONG, {"alternative": "greater"}, "groups"),
    "a unit twice": (LONG.assign(unit=[7, 7, 1, 2, 3, 4] * 2), {"pair": "unit"}, ": 7"),
    "no unit in both": (LONG.assign(unit=range(12)), {"pair": "unit"}, "independent"),
    "a mistyped label": (
        LONG.assign(group=["ctl"] * 5 + ["Ctl "] + ["new"] * 6),
        {"groups": ("new", "ctl")},
        "'Ctl ', 'ctl'",
    ),
    "a number and its text": (labelled(1, "1"), {}, "1, '1'"),
    "a mistyped unit": (LONG.assign(unit=list("abcdefabcdeF")), {"pair": "unit"}, "'F', 'f'"),
    "units in both groups": (LONG, {"unit": "unit"}, "pair='unit'.*own label"),
    "crossed units": (
        LONG.assign(item=list("xyz") * 4, unit=[1, 1, 1, 2, 2, 2] * 2),
        {"unit": "unit", "pair": "item"},
        "Neither",
    ),
    "one unit a group": (LONG.assign(unit=LONG.group), {"unit": "unit"}, "2 units"),
    "yes and no": (LONG.assign(**{"score (%)": ["yes", "no"] * 6}), {}, "word_for_yes: 1"),
    "a ratio across zero": (
        LONG.assign(**{"score (%)": range(-1, 11)}),
        {"scale": "ratio"},
        "negative",
    ),
    "a log of zero": (LONG.assign(**{"score (%)": range(12)}), {"scale": "log"}, "scale='ratio'"),
    "a ratio of zero": (LONG, {"scale": "ratio", "mu": 0}, "1 for no difference"),
    "text as outcome": (LONG.assign(**{"score (%)": "1,5"}), {}, r"score \(%\).*1,5"),
}


@pytest.mark.parametrize(("data", "options", "message"), REFUSED.values(), ids=REFUSED)
def test_refusal_lists_what_was_found(data, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        compare(data, **options)


def test_pups_are_averaged_by_litter():
    pups = ts.datasets.load("rat_pups")
    result = ts.compare(pups, "weight_g", by="dose", unit="litter", groups=("high", "control"))
    assert result.pvalue == pytest.approx(0.2544, rel=1e-3)  # R, on the litters' means
    assert "7 and 10 units, from 65 and 131 rows" in result.report()


def repeated(data):
    """Three rows for each, about the same mean, shuffled, and one more that has no score."""
    rows = [data.assign(**{"score (%)": data["score (%)"] + e}, item=e) for e in (-1, 0, 1)]
    return pd.concat([*rows, data.head(1).assign(**{"score (%)": np.nan}, item=2)]).sample(
        frac=1, random_state=0
    )


@pytest.mark.parametrize(
    ("change", "options", "t"),
    [
        (lambda d: d, {"pair": "unit"}, PAIRED),
        (
            lambda d: d.assign(unit=d.unit.astype("string") + " " + d.group.astype("string")),
            {},
            WELCH,
        ),
        (
            lambda d: d.assign(block=d.unit, unit=d.unit + 6 * (d.group == "B")),
            {"pair": "block"},
            PAIRED,
        ),
        (lambda d: d.assign(cell=10 * d.unit + d.item), {"pair": "cell"}, PAIRED),
    ],
    ids=["the same units", "relabelled", "units within pairs", "pairs within units"],
)
def test_rows_of_a_unit_count_once(change, options, t):
    result = compare(change(repeated(LONG)), unit="unit", **options)
    assert (result.statistic, result.dropped) == (pytest.approx(t), 1)


@pytest.mark.parametrize("yeses", [[0, 0, 1, 1], [0, 0, 0, 0], [0, 1, 1, 1]])
@pytest.mark.parametrize("pair", [None, "cage"])
def test_copies_of_a_yes_or_no_add_no_evidence(yeses, pair):
    cages = [0, 1, 0, 1] if pair else range(4)
    once = pd.DataFrame({"y": yeses, "g": list("aabb"), "cage": cages})
    expected = ts.compare(once, "y", by="g", pair=pair)
    found = ts.compare(pd.concat([once] * 50), "y", by="g", pair=pair, unit="cage")
    assert found.pvalue >= expected.pvalue - 1e-9
    assert found.ci.low <= expected.ci.low + 1e-6 and found.ci.high >= expected.ci.high - 1e-6


def test_missing_values_are_counted_by_group():
    gaps = pd.DataFrame({"group": ["A"] * 7 + ["B"] * 11 + [None]})
    result = compare(pd.concat([LONG, gaps]))
    assert result.dropped == 19
    assert "11 missing values in B, 7 in A and 1 row with no group left out" in result.report()


def test_crossed_columns_are_told_what_each_choice_would_claim():
    data = LONG.assign(benchmark=list("xyz") * 4, seed=[1, 1, 1, 2, 2, 2] * 2)
    with pytest.raises(ValueError, match=r"new benchmark \(there are 3.*new seed \(there are 2"):
        compare(data, pair="benchmark", unit="seed")


def test_ranks_from_a_long_table():
    scale = pd.CategoricalDtype([f"step {i}" for i in range(21)], ordered=True)
    steps = pd.Categorical.from_codes(LONG["score (%)"].astype(int), dtype=scale)
    expected = stats.mannwhitneyu(B, A).statistic / 36
    units = repeated(LONG).assign(unit=lambda d: d.unit + 6 * (d.group == "B"))
    for data, unit in [(LONG, None), (LONG.assign(**{"score (%)": steps}), None), (units, "unit")]:
        result = compare(data, scale="ranks", unit=unit)
        assert result.estimate == pytest.approx(expected)
        assert "higher for B (median" in result.report()


def test_the_advice_for_ratings_in_pairs_ends_in_the_paired_t_test():
    scale = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    a, b = np.array([1, 2, 1, 3, 2, 1]), np.array([2, 3, 1, 3, 3, 3])
    words = pd.Series(pd.Categorical.from_codes([*a - 1, *b - 1], dtype=scale)).mask(LONG.unit == 0)
    with pytest.raises(ValueError, match="ratings in pairs, leave scale out"):
        compare(LONG.assign(**{"score (%)": words}), scale="ranks", pair="unit")
    with pytest.raises(TypeError, match=r"rename_categories\(range\(1, 4\)\).astype\(float\)"):
        compare(LONG.assign(**{"score (%)": words}), pair="unit")
    numbered = words.cat.rename_categories(range(1, 4)).astype(float)
    result = compare(LONG.assign(**{"score (%)": numbered}), pair="unit")
    assert result.pvalue == pytest.approx(stats.ttest_rel(b[1:], a[1:]).pvalue)


def test_the_advice_for_bands_does_not_leave_their_order_to_the_alphabet():
    bands = pd.Series(["0-4", "5-9"] * 3 + ["10+"] * 6, dtype="category")
    with pytest.raises(TypeError, match=r"CategoricalDtype\(\[lowest, ..., highest\]"):
        compare(LONG.assign(**{"score (%)": bands}), scale="ranks")
    ordered = bands.astype(object).astype(pd.CategoricalDtype(["0-4", "5-9", "10+"], ordered=True))
    assert compare(LONG.assign(**{"score (%)": ordered}), scale="ranks").estimate == 1


@pytest.mark.parametrize("kind", [object, "category"])
@pytest.mark.parametrize(
    "call",
    [
        lambda words: compare(LONG.assign(**{"score (%)": words}), scale="ranks"),
        lambda words: ts.brunner_munzel(words[6:], words[:6]),
    ],
)
def test_ratings_in_words_get_advice_that_ends(kind, call):
    order = ["Disagree", "Neutral", "Agree"]
    words = pd.Series(np.repeat(order * 2, [3, 2, 1, 1, 2, 3])).astype(kind)
    with pytest.raises(TypeError, match="ordered=True"):
        call(words)
    ordered = words.astype(object).astype(pd.CategoricalDtype(order, ordered=True))
    assert call(ordered).estimate == pytest.approx(26 / 36)


def test_a_sample_with_only_two_of_the_ratings_gets_that_advice_too():
    with pytest.raises(TypeError, match="word_for_yes.*ordered=True"):
        ts.brunner_munzel(pd.Series(["Agree", "Neutral"] * 3), pd.Series(["Disagree", "Agree"] * 3))
