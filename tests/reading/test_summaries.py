"""A row of totals or means is refused by name, and a measurement is not mistaken for one."""

import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tstats.reading import ReadError

WIDE = "id,before,after\n1,10,12\n2,12,15\n3,11,12\n4,14,17\n5,13,15\n"
NAMED = "id,before,after\nAnn,10,12\nBo,12,15\nCy,11,12\nDi,14,17\nEd,13,15\n"
LONG = "g,y\na,4.1\na,5.3\na,3.8\nb,6.2\nb,7.9\nb,5.1\n"
PAIRS = {"numbers": ["before", "after"], "labels": ["id"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WIDE + "Mean,12,14.2\nSD,1.58,2.17\nSEM,.71,.97\nMin,10,12\nMax,14,17\nN,5,5\n", "'N'"),
        (WIDE + ",60,71\n", "row 7"),
        (WIDE + "\n,12,14.2\n", "row 8"),
        (WIDE + "Median,12,15\n", "'Median'"),
        (WIDE + ",12,14\n", "row 7, with no label"),
        (WIDE + "Overall,12,14\n", "'Overall'"),
        (WIDE + "Max,14,17\n", "'Max'"),
        (WIDE + "Keskiarvo,12,14\n", "'Keskiarvo'"),
        (WIDE + "Mean (n = 5),12,14.2\n", "'Mean"),
        (WIDE + "Σ,,71\n", "'Σ'"),
        (WIDE + "Total,59,70\n", "'Total'"),
        (WIDE + "Yhteensä,60,71\n6,11,12\n7,12,14\n", "row 7, .*Yhteensä"),
        (WIDE.replace("after\n", "after\nAll,60,71\n"), "row 2, .*'All'"),
        (NAMED + "Average,12,14\n", "'Average'"),
        (NAMED + "合計,60,71\n", "'合計'"),
        (NAMED + "Yhteensä,60,71\n", "'Yhteensä'"),
        (NAMED + "Keskiarvo,12,14.2\nHajonta,1.6,2.2\n", "rows 7, 8"),
        (NAMED.replace("after\n", "after\nKaikki,60,71\n"), "row 2, .*'Kaikki'"),
        (NAMED.replace("Bo", "") + ",12,14\n", "7, with no label"),
    ],
)
def test_summaries_of_a_wide_table(read, content, message):
    with pytest.raises(ValueError, match=f"summary.*{message}"):
        read(content, **PAIRS)


@pytest.mark.parametrize(
    "content",
    [
        LONG + "Összesen,32.4\n",
        LONG + ",5.4\n",
        LONG + "Total,31\n",
        LONG + "Mean,5.2\n",
        "g,y\n" + "".join(f"P{i},1\n" if i != 3000 else "Total,7\n" for i in range(6000)),
        "g,y\n" + "".join(f"P{i},1\n" if i != 3000 else "Alle,3000\n" for i in range(6000)),
        LONG + "Mean of a,4.4\nMean of b,6.4\n",
        LONG.replace("3.8\n", "3.8\nKokku,13.2\n") + "Kokku,19.2\n",
        LONG.replace("3.8\n", "3.8\n,4.4\n") + ",6.4\n",
        "id,g,y\n1,a,10\n2,a,12\n3,a,14\nTotal,a,36\n4,b,15\n5,b,17\n6,b,11\nTotal,b,43\n",
        "id,g,y\n1,a,10\n2,b,15\n3,a,12\n4,b,18\nØ,a,11\nØ,b,16.5\n",
        "id,g,y\n1,a,10\n2,a,13\n3,a,14\n,a,37\n4,b,15\n5,b,17\n6,b,11\n,b,43\n",
        "g,y\n" + "a,1\nb,2\n" * 20_000 + "Total,60000\n",
        "g,y\n" + "".join(f"P{i},1\n" if i != 900 else "Alle,900\n" for i in range(2000)),
    ],
    ids=range(14),
)
def test_summaries_of_a_long_table(read, content):
    with pytest.raises(ValueError, match="summary"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        WIDE + "6,60,71\n",
        WIDE + "5b,12,15\n",
        WIDE + "pilot,9,11\n",
        WIDE + ",13,12\n",
        NAMED + "Flo,12,14\n",
        NAMED + "Flo,60,17\n",
        NAMED + "Max,14,17\n",
        NAMED + "Sum Yi,9,13\n",
        NAMED + "Mary Ann,,\n",
    ],
)
def test_neither_arithmetic_nor_a_label_alone_condemns_a_row(read, content):
    assert len(read(content, **PAIRS)) == 6


@pytest.mark.parametrize(
    "content",
    [
        "g,y\nLaw,3\nLaw,5\nArts,4\nArts,9\nMedia,7\n",
        "g,y\na,2\na,4\nb,3\nb,2\nb,4\nNA,3\n",
        "y,g,\n1,a,Mean\n2,a,\n3,b,\n4,b,\n",
        "g,y,taste\na,1,good\na,2,poor\nb,4,average\nb,5,good\n",
        "g,y,taste\na,1,poor\na,5,good\nb,4,good\nb,2,poor\nb,3,average\n",
        "g,y,removal\na,1,partial\na,2,partial\nb,4,partial\nb,5,total\n",
        "g,y\ngood,5\npoor,1\ngood,4\npoor,2\ngood,5\npoor,2\naverage,4\n",
        "g,y\ngood,5\npoor,1\naverage,3\ngood,4\naverage,2\npoor,2\ngood,5\n",
        "g,y\nShell,4\nShell,6\nTotal,5\nTotal,7\nEsso,5\nEsso,3\n",
        "g,y\na,2\na,4\nb,3\n,3\nb,2\nb,4\n,4\n",
        "g,y\n5,2\n5,4\n10,3\n10,3\ncontrol,3\ncontrol,3\n",
    ],
)
def test_ratings_and_missing_labels_are_data(read, content):
    assert len(read(content)) == content.count("\n") - 1


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (LONG + ",5.4\n,1.5\n", [7, 8]),
        (LONG + "Keskiarvo,5.4\nHajonta,1.5\n", [7, 8]),
        ("g,y\nKeskiarvo,25.4\nHajonta,1.5\n" + LONG[4:].replace(",", ",2"), [1, 2]),
        (LONG + LONG[4:] + "Anzahl,12\n", [13]),
        (LONG + "Varianz,2.25\n", [7]),
        (LONG + "Ka a,4.4\nKa b,6.4\n", [7, 8]),
        (LONG + "\na,4.4\nb,6.4\n", [8, 9]),
        (LONG + "Keskiarvot,\na,4.4\nb,6.4\n", [8, 9]),
        (
            LONG.replace("3.8\n", "3.8\na,4.4\nMW,4.4\nSTABW,0.65\n")
            + "b,6.4\nMW,6.4\nSTABW,1.15\n",
            [5, 6, 11, 12],
        ),
    ],
    ids=range(9),
)
def test_every_row_of_a_block_of_statistics_is_named(read, content, rows):
    with pytest.raises(ValueError, match="summary") as error:
        read(content)
    assert f"skiprows={rows}" in str(error.value)


def test_rows_after_an_empty_one_are_data_if_they_sum_up_nothing(read):
    assert len(read(LONG + "\na,4.6\nb,7.2\n")) == 8


def test_a_measurement_with_an_odd_label_is_seldom_refused(read):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(200):
        pairs = rng.normal(20, 3, (rng.integers(8, 40), 2)).round()
        ids = [*range(1, len(pairs)), "pilot"]
        rows = "".join(f"{i},{a},{b}\n" for i, (a, b) in zip(ids, pairs, strict=True))
        try:
            read("id,before,after\n" + rows, **PAIRS)
        except ValueError:
            refused += 1
    assert refused <= 5  # a rate of 1% gives more than this once in sixty seeds


@pytest.mark.parametrize("label", ["", "Keskiarvo", "Whole class", "x̄"])
@pytest.mark.parametrize("digits", [0, 1, 3])
def test_a_mean_at_the_foot_is_refused_however_it_is_rounded(read, label, digits):
    rng = np.random.default_rng(digits)
    for _ in range(5):
        pairs = rng.normal(20, 3, (rng.integers(5, 40), 2)).round(1)
        rows = "".join(f"P{i},{a},{b}\n" for i, (a, b) in enumerate(pairs))
        a, b = pairs.mean(axis=0).round(digits)
        with pytest.raises(ValueError, match=rf"skiprows=\[{len(pairs) + 1}\]"):
            read(f"id,before,after\n{rows}{label},{a},{b}\n", **PAIRS)


def test_each_subjects_average_is_refused(read):
    rows = "".join(f"S{i},1,{i}\nS{i},2,{i + 4}\nS{i},Average,{i + 2}\n" for i in range(8))
    with pytest.raises(ValueError, match=r"skiprows=\[3, 6, 9, 12, 15, 18, 21, 24\]"):
        read("g,trial,y\n" + rows)


def test_a_margin_counts_at_the_foot_only(read):
    wide = {"numbers": ["A", "B"], "labels": []}
    assert len(read("A,B,,\n1,5,Mean,3\n2,6,SD,1\n3,9,,\n4,7,,\n5,5,,\n9,8,,\n", **wide)) == 6
    for content in ["A,B,\n1,5,\n2,6,\n3,9,\n2,7,mean\n", ",A,B\n,1,5\n,2,6\n,3,9\nMean,2,7\n"]:
        with pytest.raises(ValueError, match="summary.*row 5"):
            read(content, **wide)


def names(n):
    return [f"N{chr(97 + i % 26)}{chr(97 + i // 26)}" for i in range(n)]


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
@pytest.mark.parametrize(("digits", "shown"), [(0, 4), (2, 2), (2, 3)])
def test_an_unknown_word_among_names_is_refused_by_its_numbers(read, statistic, digits, shown):
    rng = np.random.default_rng(digits)
    for _ in range(5):
        pairs = rng.normal(20, 3, (n := rng.integers(5, 40), 2)).round(digits)
        rows = [*zip(names(n), pairs, strict=True), ("Klasse", statistic(pairs, 0).round(shown))]
        with pytest.raises(ValueError, match=rf"skiprows=\[{n + 1}\]"):
            read("id,before,after\n" + "".join(f"{i},{a},{b}\n" for i, (a, b) in rows), **PAIRS)


def test_a_mean_under_bare_numbers_is_refused(read):
    with pytest.raises(ValueError, match="summary.*row 5"):
        read("A,B\n1,5\n2,6\n4,9\n2.33,6.67\n", numbers=["A", "B"], labels=[])


def test_each_groups_mean_among_names_is_named(read):
    rows = "Ann,a,10\nBo,a,13\nCy,a,16\nKa,a,13\nDi,b,15\nEd,b,17\nFlo,b,11\nKa,b,14.33\n"
    with pytest.raises(ValueError, match=r"skiprows=\[4, 8\]"):
        read("name,g,y\n" + rows)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, size: rng.normal(60, 15, size).round(),
        lambda rng, size: rng.normal(20, 3, size).round(1),
        lambda rng, size: rng.integers(1, 6, size),
        lambda rng, size: rng.poisson(0.3, size),
    ],
    ids=["marks", "one decimal", "ratings", "rare counts"],
)
def test_a_list_of_names_is_seldom_refused(read, draw):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(100):
        y = draw(rng, n := rng.integers(6, 60))
        try:
            read("g,y\n" + "".join(f"{g},{v}\n" for g, v in zip(names(n), y, strict=True)))
        except ValueError:
            refused += 1
    assert refused <= 1  # a rate of 0.2% gives more than this once in sixty seeds


@pytest.mark.parametrize("y", [[0, 0, 1, 0, 0, 1, 0, 0, 0], [3, 4, 3, 2, 3, 5, 3, 1, 3]])
def test_a_common_answer_with_no_label_is_data(read, y):
    assert (
        len(
            read("g,y\n" + "".join(f"{g},{v}\n" for g, v in zip([*"aaaabbbb", ""], y, strict=True)))
        )
        == 9
    )


def test_a_gap_among_gaps_is_data(read):
    rows = "1,,2.1\n2,a,3.4\n3,,5.9\n4,a,1.2\n5,b,4.4\n6,,2.6\n7,b,3.6\n8,b,4.9\n9,,3.5\n"
    assert len(read("id,g,y\n" + rows)) == 9


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "a", "b", "Ann", "Bo", "P1", "P2", "P3", "Average"]),
            *[st.sampled_from(["", "0", "1", "2", "0.5", "1e300", "inf", "-1"])] * 2,
        ),
        min_size=1,
        max_size=12,
    )
)
def test_any_small_table_is_read_or_refused_in_our_words(read, rows):
    content = "id,before,after\n" + "".join(f"{','.join(row)}\n" for row in rows)
    with suppress(ReadError), warnings.catch_warnings(action="error"):
        assert len(read(content, **PAIRS)) == sum(map(any, rows))


@pytest.mark.parametrize("labels", [["g"], ["id", "g"]])
@pytest.mark.parametrize("prefix", ["", "P"])
def test_a_gap_beside_an_id_is_data(read, labels, prefix):
    rows = ["1,a,12.5", "2,a,14", "3,a,11", "4,b,18.5", "5,b,17", "6,b,16", "7,,15"]
    content = "id,g,y\n" + "".join(f"{prefix}{row}\n" for row in rows)
    assert len(read(content, labels=labels)) == 7


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (LONG + "Mediaani,5.2\n", [7]),
        (LONG + "Anzahl,20\nMittel,5.4\n", [7, 8]),
        (LONG + "Mean,9.9\nIQR,1.7\n", [7, 8]),
        ("g,y\nP1,4\nP2,6\nP3,9\nTotal 2024,19\n", [4]),
        ("g,y\nAnn,4\nBo,6\nCy,9\nClass average,6\n", [4]),
        ("g,y\n" + "0 min,4.1\n30 min,5.9\n" * 3 + ",5\n", [7]),
        ("name,g,y\nAnn,a,4.1\nBo,a,5.3\nCy,b,3.8\nDi,b,7.9\nKlasse,,5.3\n", [5]),
        ("g,y\na,4.1\n,9.9\na,3.8\nb,6.2\nb,7.9\nb,5.1\n,37\n", [7]),
        ("y,g,\n1,a,\n2,a,\n7,a,\n3.33,a,mean\n4,b,\n5,b,\n9,b,\n6,b,mean\n", [4, 8]),
        ("g,y\n" + "none,1\nnone,2\n" + "all,3\n" * 9 + ",30\n", [12]),
        # A real row with no label stays, though it is the mean of the two above it.
        ("g,y\na,1\na,3\n,2\na,7\n,20\nb,4\nb,5\n,30\nb,1\nTotal,73\n", [10]),
        # It stays among subtotals too, and hides none of them.
        ("g,y\n,9\na,1\na,5\n,3\nb,4\nb,8\n,6\nc,2\nc,6\n,4\n", [4, 7, 10]),
    ],
    ids=range(12),
)
def test_just_the_summaries_are_named(read, content, rows):
    with pytest.raises(ValueError, match="summary") as error:
        read(content)
    assert f"skiprows={rows}" in str(error.value)


def test_one_stale_figure_does_not_hide_a_row_of_means(read):
    with pytest.raises(ValueError, match="summary"):
        read("id,a,b,c\n1,1,2,3\n2,2,6,4\n3,6,7,8\n,3,5,77\n", numbers=[*"abc"], labels=["id"])


@pytest.mark.parametrize(
    "content",
    [
        "g,y\n1,1\n1,2\n1,3\n5,4\n5,6\n5,7\n10,8\n10,9\n10,5\ncontrol,5\ncontrol,2\ncontrol,4\n",
        "g,y\nAnn,2\nAnn,4\nAnn,9\nBo,1\nBo,8\nBo,6\nCy,5\nCy,3\n",
        "g,y\nAnn,2\nSuma,4\nSem,9\nBo,1\n",
        "name,g,y\nAnn,,1\nBo,a,7\nCy,,2\nDi,a,9\nEd,b,4\nFlo,,3\nGus,b,8\nHal,b,6\nIda,,5\n",
    ],
    ids=["a control among doses", "a short last group", "first names", "names with gaps"],
)
def test_ordinary_labels_are_data_though_the_last_row_is_the_mean(read, content):
    assert len(read(content)) == content.count("\n") - 1


def test_a_total_with_no_labels_is_not_to_be_filled_down(read):
    with pytest.raises(ValueError, match="summary"):
        read("id,g,y\n1,a,4\n2,a,6\n3,b,9\n4,b,5\n,,24\n", labels=["id", "g"])
