import pytest

from bandit_core.errors import InputError
from bandit_core.explain.history_text import parse_history
from bandit_core.numerics.parsing import parse_number, split_numbers
from bandit_core.tables import read_table


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", 0.1), ("0,1", 0.1), (" ,5 ", 0.5), ("0,999", 0.999), ("1,125", 1.125), ("−2", -2),
        ("1E-3", 0.001), ("7 %", 0.07), ("1/128", 1 / 128), ("2^-7", 1 / 128), ("-2^2", -4),
        ("1,000.5", 1000.5), ("1.000,5", 1000.5), ("1 000", 1000), ("1,000,000", 1e6),
    ],
)  # fmt: skip
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["2,000", "2.000", "2 000", "2e3", "2000.0"])
def test_a_whole_number_may_group_its_thousands(text):
    assert repr(parse_number(text, whole=True)) == "2000"


@pytest.mark.parametrize(
    "text", ["", "x", "nan", "inf", "1e999", "9^9999999", "1/0", "1/2/3", "1 2", "0.1.2", "1,2,3"]
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [("50%", 0.5), ("1 000", 1000), ("−1.234,5", -1234.5), ("1'234.5", 1234.5), ("2E-3", 0.002)],
)
def test_a_box_a_history_and_a_table_agree(tmp_path, text, value):
    (tmp_path / "t.csv").write_text(f"a;b\n{text};0\n{text};0\n", encoding="utf-8")
    assert parse_number(text) == value
    assert parse_history(f"machine;reward\n1;{text}", "ab")[0].reward == value
    assert read_table(tmp_path / "t.csv").means[0] == value


@pytest.mark.parametrize("text", ["(5)", "5-", "5,10,100"])
def test_what_only_a_spreadsheet_writes_is_not_guessed_at_when_typed(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


def test_a_list_of_whole_numbers():
    assert split_numbers("5,10,100 1,2 1,000", whole=True) == ["5", "10", "100", "1", "2", "1,000"]


@pytest.mark.parametrize("text", ["9007199254740993.5", "1.00000000000000000001", "1e-999"])
def test_a_fraction_too_fine_for_a_float_does_not_pass_as_whole(text):
    with pytest.raises(InputError, match="not a whole number"):
        parse_number(text, whole=True)
