"""Files as spreadsheets save them give the clean table, or a message that names the cause."""

import gzip
import re
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

import tstats as ts

CLEAN = "seed,A,B\n1,0.5,1\n2,0.25,2.5\n3,-1.5,4\n"
EXPECTED = {"seed": [1, 2, 3], "A": [0.5, 0.25, -1.5], "B": [1, 2.5, 4]}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SCORES = {"numbers": ["A", "B"], "labels": ["seed"]}
BODY = CLEAN.partition("\n")[2]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace("\n", "\n,,\n\n"), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        (CLEAN.replace("\n", ",\n").replace("B,", "B"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace("-", "−"), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", ";"), {}),
        (CLEAN.replace(",", "|"), {}),
        (CLEAN.replace("seed,A,B", "Seed ,a,B"), {}),
        (EUROPEAN, {}),
        (EUROPEAN.replace(";", "\t"), {}),
        (re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN), {}),
        ("sep=;\n" + EUROPEAN, {}),
        ("\n\n" + CLEAN, {}),
        ("Results,,\n,,\n" + CLEAN, {}),
        ('Results\n"Two\nlines"\nJune, July, August, September, October\n\n' + CLEAN, {}),
        (CLEAN.replace("\n", ",x\n").replace("B,x", "B,A.1"), {}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (EUROPEAN, {"sep": ";", "decimal": ","}),
        (EUROPEAN, {"delimiter": ";"}),
        (EUROPEAN, {"sep": None, "engine": "python"}),
        ("\n" + CLEAN.replace(",", "  "), {"sep": r"\s+"}),
        (f"Résultats;;\n;;\n{EUROPEAN}".encode("cp1252"), {"skiprows": 2, "encoding": "cp1252"}),
        (CLEAN.replace("B\n", "B\n,cm,kg\n"), {"skiprows": [1]}),
        (CLEAN.replace("B\n", "B\n,cm,kg\n"), {"skiprows": lambda row: row == 1}),
        ("Results\n\n" + CLEAN, {"header": 1}),
        (re.sub(r"\n(?=(\d))", r'\n"\1",', CLEAN), {"index_col": 0}),
        (BODY, {"names": ["seed", "A", "B"]}),
        (CLEAN, {"usecols": [0, 1, 2], "dtype": {"A": float}}),
        (EUROPEAN, {"skipfooter": 0, "decimal": ",", "dtype": {"A": float}}),
        ("x,y,z\n" + BODY, {"names": ["seed", "A", "B"], "header": 0}),
        ("Results\n" + CLEAN, {"usecols": ["seed", "A", "B"]}),
        ("# by Ann\n" + CLEAN.replace("\n2", "\n# redone\n2"), {"comment": "#"}),
        (CLEAN.replace("\n2", "\n\n2") + "Mean,-0.25,2.5\n", {"nrows": 3}),
        (EUROPEAN + "Mean;-0,25;2,5\n", {"skipfooter": 1}),
        (CLEAN.replace(",4", ",4 kg"), {"converters": {"B": lambda text: text.strip("kg")}}),
    ],
)
def test_gives_the_clean_table(read, content, options):
    assert read(content, **SCORES, **options).to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("seed,A,B\n1,0,5,1,5\n2,0,25,2,5\n", {}, "more fields"),
        ("seed,A,B\n0,0,5,1\n1,0,25,2\n", {}, "more fields"),
        (CLEAN + "4,1,5,2\n", {}, "more fields.*line 5"),
        (CLEAN + '4,"1,2\n', {}, "open quote"),
        (CLEAN + '",1,2\n",3,4\n', {}, "quote"),
        (CLEAN + "1.23457E+17,1,2\n", {}, "rounded"),
        (CLEAN + "4,lost,1\n", {}, "'lost'.*row 5.*na_values"),
        (CLEAN + "4,12 kg,1\n", {}, "^(?!.*na_values).*'12 kg'"),
        (CLEAN + "4,10²,1\n", {}, "10²"),
        (CLEAN + "Source: lab book 7\n", {}, "row 5.*'Source: lab book 7'"),
        (CLEAN.replace("B", "B,A"), {}, "two columns"),
        (CLEAN.replace("B", "C"), {}, "'B'.*'seed', 'A', 'C'"),
        (EUROPEAN, {"sep": ","}, "'seed;A;B'"),
        (EUROPEAN, {"decimal": "."}, "'0,5'"),
        (CLEAN.encode("utf-16"), {}, "CSV UTF-8.*encoding='utf-16'"),
        ((CLEAN + "é,1,2\n").encode("cp1252"), {}, "CSV UTF-8.*encoding='cp1252'"),
        (re.sub(r"\n(?=(\d))", r'\n"\1",', CLEAN), {}, "index_col=0"),
        (CLEAN, {"na_values": {"AA": [-99]}}, "no column 'AA', which na_values"),
        ("", {}, "empty"),
        ("", {"sep": r"\s+"}, "empty"),
        ('"Results\n' + CLEAN, {}, "quotes"),
        ("seed,A,B\n", {}, "no values"),
    ],
)
def test_refusal_names_the_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **SCORES, **options)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Survey\n\n" + CLEAN.replace("B\n", 'B\nWho?,How far?,Why?\n"{""id"":1}",{},{}\n'), {}),
        ("Survey\n\n" + CLEAN.replace("B\n", "B\n,cm,kg\n"), {"skiprows": 1}),
        (CLEAN.replace("\n3", "\nseed,A,B\n3"), {}),
        ("Scores\n\n" + CLEAN.replace("\n2", "\n\n2") + "\nTotal,0,7\n", {"header": 1}),
        ("# by Ann\n" + CLEAN + "# sums\nTotal,0,7\n", {"comment": "#"}),
        ("Scores\n" + CLEAN + "\nMean,-0.25,2.5\nSD,1.09,1.5\nn,3,3\n", {}),
    ],
)
def test_the_advised_skiprows_give_the_clean_table(read, content, options):
    with pytest.raises(ValueError, match="skiprows") as error:
        read(content, **SCORES, **options)
    rows = [int(row) for row in re.search(r"skiprows=\[(.*?)\]", str(error.value))[1].split(",")]
    assert read(content, **SCORES, **options | {"skiprows": rows}).to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("g,y\na,950\nb,1.200\n", [950, 1.2]),
        ("g;y\na;1,200\nb;3,456\n", [1.2, 3.456]),
        ("g;y\na;950\nb;1,200\nb;0,125\n", [950, 1.2, 0.125]),
        ("g;y\na;1.200\nb;3.45\n", [1.2, 3.45]),
        ("g\ty\na\t1.200\nb\t3.456\n", [1.2, 3.456]),
        ("g;y\na;1.200\nb;1.234,5\n", [1200, 1234.5]),
        ('g,y\na,"1,200"\nb,"1,234,567"\n', [1200, 1234567]),
        ("g;y\na;1\u00a0200\nb;1'300\n", [1200, 1300]),
        ("g;y\n" + "a;7\n" * 150 + "b;1,200\nb;1,5\n", [7] * 150 + [1.2, 1.5]),
        ("g,y\na,TRUE\na,\nb,FALSE\n", [1, np.nan, 0]),
    ],
)
def test_numbers_with_one_reading(read, content, values):
    np.testing.assert_array_equal(read(content).y, values)


@pytest.mark.parametrize(
    ("content", "mark"),
    [
        ("g;y\na;950\nb;1.200\n", "."),
        ("g;y\na;950\nb;1,200\n", ","),
        ("g\ty\na\t950\nb\t1.200\n", "."),
        ('g,y\na,950\nb,"1,200"\n', ","),
        ("g;y\n" + "a;950\n" * 150 + "b;1.200\n", "."),
    ],
)
@pytest.mark.parametrize("options", [{}, {"engine": "python"}])
def test_two_readings_are_refused_and_each_can_be_had(read, content, mark, options):
    message = f"1.2 or 1200.*thousands='{mark}' for the second.*decimal='{mark}' for the first"
    with pytest.raises(ValueError, match=message):
        read(content, **options)
    assert read(content, decimal=mark, **options).y.iloc[-1] == 1.2
    assert read(content, thousands=mark, **options).y.iloc[-1] == 1200


def test_a_stray_point_among_small_decimal_commas_is_not_thousands(read):
    with pytest.raises(ValueError, match="1.234 or 1234"):
        read("g;y\na;0,5\na;2,25\nb;1.234\n")


def test_decimal_commas_in_an_unread_column_put_points_in_doubt(read):
    with pytest.raises(ValueError, match="1.2 or 1200"):
        read(content := "g\ty\tx\na\t1.200\t0,5\nb\t2.350\t1\n")
    assert read(content, thousands=".").y.tolist() == [1200, 2350]


def test_another_column_settles_the_decimal_mark(read):
    assert read("g;x;y\na;0,5;950\nb;1;1,200\n", numbers=["x", "y"]).y.tolist() == [950, 1.2]


def test_yes_and_no_are_not_called_missing(read):
    with pytest.raises(ValueError, match="^(?!.*na_values).*true_values="):
        read(content := "g,y\na,yes\na,\nb,no\n")
    table = read(content, true_values=["yes"], false_values=["no"])
    np.testing.assert_array_equal(table.y, [1, np.nan, 0])


def test_one_column(read):
    assert read("y\n1,5\n2\n", labels=[]).y.tolist() == [1.5, 2]
    assert read("Y\n\ng,y\na,3\n", labels=[]).y.tolist() == [3]


@pytest.mark.parametrize(
    "labels",
    [
        ["3.1", "3.10"],
        ["3.9", "3.10"],
        ["3.10", "3.11"],
        ["2.9", "3.10"],
        [*map(str, range(1, 150)), "07"],
        [*map(str, range(1, 150)), "12345678901234567890"],
        ["042", "42"],
        ["007", "008"],
        ["1", "1.0"],
        ["1E5", "100000"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740992", "9007199254740993"],
        ["None", "null"],
        ["A", "a"],
        ["Bus;Train;", "Bus;"],
        ["7"] * 150 + ["07"],
    ],
)
def test_labels_keep_their_spelling(read, labels):
    assert read("g,y\n" + "".join(f"{label},1\n" for label in labels)).g.tolist() == labels


@pytest.mark.parametrize(
    ("labels", "order"),
    [
        (["10", "5", ""], [5, 10]),
        (["10", " 5 ", "NA"], [5, 10]),
        (["10.0", "0.5", "2.25"], [0.5, 2.25, 10]),
        (["0.50", "0.25"], [0.25, 0.5]),
        (["10,00", "0,50"], [0.5, 10]),
        (["1e-3", "1e-4", "-1"], [-1, 1e-4, 1e-3]),
        (["TRUE", "FALSE"], [False, True]),
    ],
)
def test_labels_that_are_numbers_keep_their_order(read, labels, order):
    table = read("g;y\n" + "".join(f"{label};1\n" for label in labels))
    assert table.g.cat.categories.tolist() == order


def test_many_numbered_ids_keep_their_rows(read):
    ids = [*range(300, 0, -1), None, 10**15 - 1]
    table = read("g,y\n" + "".join(f"{i or ''},{len(str(i))}\n" for i in ids))
    assert [None if pd.isna(i) else i for i in table.g.astype(object)] == ids
    assert table.g.cat.categories.is_monotonic_increasing


def test_labels_can_be_asked_for_as_text(read):
    assert read("g,y\n10,1\n5,2\n", dtype={"g": str}).g.tolist() == ["10", "5"]


def test_labels_that_look_the_same_are_the_same(read):
    assert read("g,y\nné à,1\nne\u0301\u00a0à ,2\n").g.tolist() == ["né à"] * 2
    assert read("g,y\nA,1\nA\u200b,2\n\ufeffA,3\n").g.tolist() == ["A"] * 3


def test_numbered_labels_are_groups_to_a_formula(read):
    table = read("g,y\n1,1\n1,2\n2,7\n2,8\n3,3\n3,4\n")
    fit = ts.quap("y ~ 0 + g", table, rng=1)
    assert fit.mode.iloc[:3].tolist() == pytest.approx([1.5, 7.5, 3.5], abs=1e-3)


@pytest.mark.parametrize(
    ("row", "options", "missing"),
    [
        ("NA;n/a", {}, [True, True]),
        ("-99;-99", {"na_values": [-99]}, [True, True]),
        ("-99;-99", {"na_values": {"y": [-99]}}, [False, True]),
        ("NA;-99", {"na_values": {"Y": -99}}, [True, True]),
        (" -99 ; -99,0 ", {"na_values": -99}, [True, True]),
        ("-99;-99", {"na_values": {1: [-99]}}, [False, True]),
        ("-99,00;-99,00", {"na_values": [-99]}, [True, True]),
        (" -99.0 ;2", {"na_values": [-99]}, [True, False]),
        ("9;9", {"na_values": {"g": ["9"]}}, [True, False]),
        ("a; lost ", {"na_values": "lost"}, [False, True]),
        ("NA;", {"keep_default_na": False}, [False, True]),
        ("NA;", {"na_filter": False}, [False, True]),
        ("None;null", {"keep_default_na": True}, [True, True]),
    ],
)
def test_missing_codes(read, row, options, missing):
    table = read(f"g;y;x\n1;1,5;1\n{row};2\n", numbers=["y", "x"], **options)
    assert table[["g", "y"]].isna().to_numpy().tolist() == [[False, False], missing]


def test_a_compressed_file(read):
    table = read(gzip.compress(EUROPEAN.encode()), "scores.csv.gz", **SCORES)
    assert table.to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    "path",
    [p for p in files("tstats.datasets").iterdir() if p.name.endswith(".csv")],
    ids=lambda path: path.name,
)
def test_real_data_read_as_pandas_reads_them(path):
    expected = pd.read_csv(path)
    numbers = list(expected.select_dtypes("number"))
    for name in numbers:
        assert ts.read_table(path, numbers=name)[name].sum() == pytest.approx(expected[name].sum())
    labels = [name for name in expected if name not in numbers]
    assert len(ts.read_table(path, numbers=numbers, labels=labels)) == len(expected)


def test_a_label_with_a_mark_for_thousands_is_no_decimal(read):
    assert read('g,y\n500,1\n"1,125",2\n').g.tolist() == ["500", "1,125"]
