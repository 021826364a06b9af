import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_core.tables.bulk import parse_all
from bandit_core.tables.cells import NUMBER, parse

COUNTS = {"machine": "ad", "trials": "views", "successes": "clicks"}


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1.5", 1.5),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("1\u00a0234,5", 1234.5),
        ("1\u202f234", 1234),
        ("1'234.5", 1234.5),
        ("2,5E-3", 0.0025),
        (" 7 ", 7),
        ("−3", -3),
        ("(1.50)", -1.5),
        ("3-", -3),
        ("-$1,200.50", -1200.5),
        ("1,50 €", 1.5),
        ("1.1%", 0.011),
        ("１２", 12),
        ("TRUE", 1),
        ("no", 0),
    ],
)
def test_spellings_of_a_number(read, cell, value):
    assert read(f"a\tb\n0\t0\n{cell}\t\n")["a"].keys() == {0, value}


@pytest.mark.parametrize(
    "cell", ["inf", "1_000", "1,23,4", "1.2.3", "#DIV/0!", "-", "5²", "1$2", "--3", "about 3"]
)
def test_what_is_not_a_number_is_named_with_its_place(refusal, cell):
    message = refusal(f"Title\n\na\tb\n1\t2\n\n3\t{cell}\n0\t1\n")
    assert message.startswith(f'table.csv, row 6, column B (b): "{cell}" is not a number')


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "NaN", "#N/A", "null"])
def test_a_missing_value_is_not_a_zero(read, cell):
    assert read(f"a,b\n4,1\n{cell},1\n") == {"a": {4: 1}, "b": {1: 2}}


def test_one_plain_cell_settles_the_decimal_mark_for_all_columns(read):
    assert read("a;b\n1.234;2,5\n") == {"a": {1234: 1}, "b": {2.5: 1}}
    assert read("a;b\n1.234;2.5\n") == {"a": {1.234: 1}, "b": {2.5: 1}}


def test_the_settling_cell_may_come_long_after(read):
    assert read("a;b\n" + "1,234;7\n" * 5000 + "0,5;7\n")["a"] == {0.5: 1, 1.234: 5000}


def test_an_ambiguous_number_is_refused_until_the_mark_is_chosen(read, refusal):
    text = "a;b\n7;8\n9;1.234\n"
    assert 'row 3, column B (b): "1.234" could be 1234' in refusal(text)
    assert read(text, decimal=".")["b"] == {1.234: 1, 8: 1}
    assert read(text, decimal=",")["b"] == {8: 1, 1234: 1}


def test_commas_between_cells_imply_a_decimal_point(read, refusal):
    assert read("a,b\n1.234,2.345\n") == {"a": {1.234: 1}, "b": {2.345: 1}}
    assert read('a,b\n"1,234",950\n') == {"a": {1234: 1}, "b": {950: 1}}
    assert "could be 1234" in refusal('a,b\n"1,234","2,345"\n')


def test_counts_are_whole_so_their_marks_group_thousands(read, refusal):
    expected = {"A": {0: 2960, 1: 40}, "B": {0: 1960, 1: 40}}
    assert read("ad;views;clicks\nA;3.000;40\nB;2.000;40\n", **COUNTS) == expected
    assert read('ad,views,clicks\nA,"3,000",40\nB,"2,000",40\n', **COUNTS) == expected
    assert "could be 30000" in refusal("ad;views;clicks\nA;30.000;4.000\nB;20.000;4.000", **COUNTS)


def test_two_decimal_marks_are_refused_with_both_places(refusal):
    message = refusal("a;b\n1,5;2,5\n3.5;4\n")
    assert 'row 3, column A (a): "3.5" has another decimal mark than "1,5" in row 2' in message


def test_a_cell_that_contradicts_the_chosen_mark_is_refused(refusal):
    assert '"1,5" does not fit decimal = "."' in refusal("a;b\n1,5;2\n", decimal=".")


def test_units_must_agree(read, refusal):
    assert '"€5" has another unit than "$5"' in refusal("a,b\n$5,€5\n")
    assert '"5" has another unit than "5%"' in refusal("a,b\n5%,5\n")
    assert read("a,b\n$5,7\n") == {"a": {5: 1}, "b": {7: 1}}


def test_a_huge_reward_is_refused(refusal):
    assert 'row 2, column B (b): "1e999" is beyond' in refusal("a,b\n1,1e999\n")


@given(
    cents=st.lists(st.integers(-(10**10), 10**10), min_size=2, max_size=2),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    separator=st.sampled_from(",;\t"),
)
def test_amounts_read_back_in_any_locale(read, cents, marks, separator):
    cells = [f'"{c / 100:,.2f}"'.translate(str.maketrans(",.", marks)) for c in cents]
    found = read(f"a{separator}b\n{separator.join(cells)}\n")
    assert found == {"a": {cents[0] / 100: 1}, "b": {cents[1] / 100: 1}}


DIGITS = st.text("0012789", min_size=1, max_size=4)
SPELT = st.tuples(
    st.sampled_from(["", "", "", "-", "+", "$", "-€", "(", " ", "−", "\0", "٣", "x"]),
    st.lists(st.tuples(DIGITS, st.sampled_from(["", *".,.,' e", "e-"])).map("".join), max_size=3),
    DIGITS | st.just(""),
    st.sampled_from(["", "", "", "%", " €", ")", "-", "\n"]),
).map(lambda parts: "".join([parts[0], *parts[1], *parts[2:]]))


@given(st.lists(SPELT | st.sampled_from(["NA", "yes", "1e999", "(0)", 2.5]), max_size=30))
def test_many_cells_at_once_read_as_each_does_alone(cells):
    varied, clicks = [f"{number}.5" for number in range(30)], ["0", "1"] * 99
    for each in (cells, cells + varied, ["1", *cells[:2], *clicks], ["1", "", "12", *clicks]):
        assert parse_all(each).tobytes() == np.array(list(map(parse, each)), NUMBER).tobytes()
