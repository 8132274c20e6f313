"""Units, limits, times and ratings give their values, or advice that leads to them."""

from datetime import time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import tstats as ts
from tstats.reading import ReadError


def column(*cells, sep=";"):
    return f"g{sep}y\n" + "".join(f'a{sep}"{cell}"\n' for cell in cells)


def workbook(cells, formats=()):
    book = openpyxl.Workbook()
    for row in [("g", "y"), *(("a", cell) for cell in cells)]:
        book.active.append(row)
    for row, style in enumerate(formats, 2):
        book.active.cell(row, 2).number_format = style
    return book


@pytest.mark.parametrize(
    ("content", "values"),
    [
        (column("45%", "52.5%", "", "0", sep=","), [0.45, 0.525, np.nan, 0]),
        (column("45 %", "−2,5\u00a0%"), [0.45, -0.025]),
        (column("$950", "$1,200.50", "-$80", sep=","), [950, 1200.5, -80]),
        (column("$950", "$1,200", "($80)", " $-  ", sep=","), [950, 1200, -80, 0]),
        (column("£1,200", "£2,500", sep="\t"), [1200, 2500]),
        (column("1.200 €", "80 €"), [1200, 80]),
        (column("1.200,50 €", "80,00 €"), [1200.5, 80]),
        (column("CHF 1'200.50", "CHF 80"), [1200.5, 80]),
        (column("R$ 5,50", "NA"), [5.5, np.nan]),
        (workbook([0.45, 0.525, 0], ["0%", "0.0%"]), [0.45, 0.525, 0]),
        (workbook(["45%", "52.5%"]), [0.45, 0.525]),
        (workbook([45, 52], ['0"%"']), [45, 52]),
        (workbook([950, 1.234, 3], ['"$"#,##0', "[$$-409]0.00"]), [950, 1.234, 3]),
    ],
)
def test_a_column_in_one_unit(read, content, values):
    np.testing.assert_allclose(read(content).y, values)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (column("45", "61%"), "per cent: '45' in row 2 but '61%' in row 3"),
        (column("0.45", "61%", sep=","), "per cent"),
        (workbook([45, 0.61], ["General", "0%"]), "per cent: '45' in row 2 but '61%' in row 3"),
        (column("$950", "€80"), r"currency: '\$950' in row 2 but '€80'"),
        (column("US$9", "A$8"), "currency"),
        (workbook([950, 80], ['"$"0', "0 [$€-407]"]), "currency"),
        (column("5€50", "3€"), "'5€50'"),
        (column("12 kg", "900 g"), "one unit"),
        (column("1", "2", "Mean", "1.5"), "^(?!.*na_values).*Delete that label"),
        (column("2.1", "01-May"), "date"),
    ],
)
def test_refusal_names_the_cause(read, content, message):
    with pytest.raises(ReadError, match=message):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        column("101,5", "99.125", "98,25"),
        column("101,5", "99.125", "98,25", sep="\t"),
        column("101.5", "99,125", "98.25", sep=","),
        column(*["101,5"] * 200, "99.125"),
        column("101,5%", "99.125%"),
        workbook([101.5, "99,125", 98.25]),
    ],
    ids=range(6),
)
def test_a_slip_of_the_decimal_mark_is_no_thousand(read, content):
    with pytest.raises(ReadError, match="99.125 or 99125"):
        read(content)


def test_thousands_do_not_swallow_a_decimal_point(read):
    with pytest.raises(ReadError, match="'3.45'.*one kind of decimal mark"):
        read(column("1.200", "3.45"), thousands=".")


@pytest.mark.parametrize(
    "word", ["OVER", "OVRFLW", "<0.5", "> 60000", "≥100", "10+", "<LOD", "BDL"]
)
@pytest.mark.parametrize("saved", [lambda cells: column(*cells), workbook])
def test_a_reading_off_the_scale_is_never_called_missing(read, saved, word):
    for cells in ([word, 12, 15], [12, 15, word]):
        with pytest.raises(ReadError, match="not missing.*by ranks") as error:
            read(saved(cells))
        assert not error.value.python


def test_an_unknown_word_may_be_off_the_scale_too(read):
    with pytest.raises(ReadError, match="not measured.*too high or too low.*ranks"):
        read(column(3, "ND"))


def test_one_number_for_all_beyond_the_limit_keeps_the_share_of_wins(read):
    low, high = [12, 15, 31, 22, 40, 18], [52, 75, 35, 90, 20, 66]
    cells = [("a", y) for y in low] + [("b", "OVER" if y > 60 else y) for y in high]
    text = "g,y\n" + "".join(f"{g},{y}\n" for g, y in cells)
    table = read(text.replace("OVER", "999"))
    found = ts.brunner_munzel(table.y[table.g == "b"], table.y[table.g == "a"])
    assert found.estimate == pytest.approx(stats.mannwhitneyu(high, low).statistic / 36)


@pytest.mark.parametrize(
    "content",
    [
        column("26:52", "", "1:02:10"),
        workbook([time(0, 26, 52), None, timedelta(seconds=3730)]),
    ],
)
def test_times_become_seconds(read, content):
    with pytest.raises(ReadError, match=r"seconds.*converters=\{'y': ts.reading.seconds\}"):
        read(content)
    table = read(content, converters={"y": ts.reading.seconds})
    np.testing.assert_array_equal(table.y, [1612, np.nan, 3730])


@pytest.mark.parametrize(
    "content",
    [column("26:52:00", "23:10"), workbook([timedelta(hours=26, minutes=52), time(23, 10)])],
)
def test_minutes_that_a_spreadsheet_took_for_hours_are_mended_there(read, content):
    with pytest.raises(ReadError, match=r"'26:52:00'.*\*1440") as error:
        read(content)
    assert not error.value.python


@pytest.mark.parametrize("saved", [lambda cells: column(*cells), workbook])
def test_ratings_in_words_become_ranks(read, saved):
    content = saved(["Agree", "Neutral ", "Disagree", "NA", "Agree"])
    with pytest.raises(ReadError, match="ratings.*ranks.*CategoricalDtype.*ordered=True"):
        read(content)
    scale = pd.CategoricalDtype(["Disagree", "Neutral", "Agree"], ordered=True)
    ratings = read(content, dtype={"y": scale}).y
    assert (ratings.dtype, ratings.cat.codes.tolist()) == (scale, [2, 1, 0, -1, 2])
    with pytest.raises(ReadError, match="'Agre', besides"):
        read(saved(["Agre", "Neutral"]), dtype={"y": scale})


@pytest.mark.parametrize(("name", "reader"), [("a.sav", "read_spss"), ("a.dta", "read_stata")])
def test_other_programs_missing_codes_are_not_lost_on_the_way(read, name, reader):
    with pytest.raises(ReadError, match=f"codes for missing values.*{reader}"):
        read(bytes(200), name)


def test_yes_and_no_are_read_in_any_letter_case(read):
    content = "g,y\na,Yes\na,no\nb,YES\nb,No\nb,\n"
    with pytest.raises(ValueError, match=r"true_values=\['yes'\] and false_values=\['no'\]"):
        read(content)
    table = read(content, true_values=["yes"], false_values=["no"])
    assert table["y"].fillna(-1).tolist() == [1, 0, 1, 0, -1]


def test_a_decimal_comma_in_one_column_explains_the_thousands_in_another(read):
    assert read("x;y\n0,5;950\n1,5;1.200\n", numbers=["x", "y"], labels=[]).y.sum() == 2150


def test_money_with_three_decimals_is_in_doubt(read):
    with pytest.raises(ReadError, match="1.2 or 1200"):
        read("g;y\na;$1,200\nb;$3,456\n")
