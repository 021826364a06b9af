import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QLocale, Qt

from bandit_core.errors import InputError
from bandit_core.numerics.formatting import editable
from bandit_gui.widgets.numbers import Bounds, NumberBox, NumberListBox, NumberSlider, parse_list

finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1, 0.2", [0.1, 0.2]), ("0.1,0.2", [0.1, 0.2]), ("0,1; 0,2", [0.1, 0.2]),
        ("0,1 0,2", [0.1, 0.2]), ("0,1, 0,2", [0.1, 0.2]), ("[1,2,4]", [1, 2, 4]), ("0,5", [0.5]),
        ("0.1,0.2, 0.3", [0.1, 0.2, 0.3]), ("0,0.5", [0, 0.5]),
        ("5,10,100.5", [5, 10, 100.5]), ("1,000.5", [1000.5]),
    ],
)  # fmt: skip
def test_lists(text, values):
    assert parse_list(text, Bounds()) == values


@given(st.lists(finite, min_size=1, max_size=5))
def test_what_is_shown_reads_back_exactly(values):
    assert parse_list(", ".join(map(editable, values)), Bounds()) == values


@pytest.mark.parametrize("locale", ["en_GB", "de_DE"])
@pytest.mark.parametrize("text", ["0.99912345", "0,99912345"])
def test_a_box_takes_both_marks_and_rounds_nothing(show, type_into, locale, text):
    box = show(NumberBox(0.5, 0, 1))
    box.setLocale(QLocale(locale))
    type_into(box, text)
    assert box.value() == 0.99912345


def test_a_seed_beyond_a_float_is_exact(qtbot, show, type_into):
    box = show(NumberBox(1, 0, 2**63 - 1, whole=True))
    with qtbot.waitSignal(box.changed) as change:
        type_into(box, str(2**63 - 1))
    assert change.args == [2**63 - 1]


def test_a_bad_number_is_neither_clamped_nor_lost(qtbot, show, type_into):
    box = show(NumberBox(0.5, 0, 1, name="Chance"))
    with qtbot.assertNotEmitted(box.changed), qtbot.waitSignal(box.refused):
        box.setText("70")
        box.commit()
    assert (box.text(), box.value()) == ("70", 0.5)
    with pytest.raises(InputError, match=r"Chance: 70 .* from 0 to 1"):
        box.checked()
    qtbot.keyClick(box, Qt.Key.Key_Escape)
    assert (box.text(), box.problem) == ("0.5", "")


def test_what_might_be_thousands_is_not_guessed_at():
    with pytest.raises(InputError, match=r"type 2\.5 or 2500"):
        Bounds(0).read("2,500")
    assert Bounds(0, 10).read("2,500") == 2.5


def test_a_german_thousand_is_not_read_as_one():
    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    try:
        with pytest.raises(InputError, match="type 1 or 1000"):
            Bounds(0).read("1.000")
        assert Bounds(0, whole=True).read("1.000") == 1000
        assert [Bounds(0).read(text) for text in ("0,1", "0.1", "0.100")] == [0.1] * 3
        QLocale.setDefault(QLocale("en_GB"))
        assert Bounds(0).read("1.000") == 1
    finally:
        QLocale.setDefault(usual)


def test_arrows_step_without_float_dust(qtbot, show):
    box = show(NumberBox(0.28, 0, 1))
    for _ in range(3):
        qtbot.keyClick(box, Qt.Key.Key_Up)
    assert box.text() == "0.31"


def test_a_list_box_reports_its_values(qtbot, show, type_into):
    box = show(NumberListBox([1]))
    with qtbot.waitSignal(box.changed) as change:
        type_into(box, "2^-1 3")
    assert change.args == [[0.5, 3]]


def test_a_slider_follows_the_keyboard_and_keeps_typed_values(qtbot, show, type_into):
    number = show(NumberSlider(0.1, 0, 1))
    qtbot.keyClick(number.slider, Qt.Key.Key_Right)
    assert number.value() == 0.11
    type_into(number.box, "0,123456")
    assert number.value() == 0.123456


def test_a_log_slider_has_its_geometric_mean_in_the_middle(show):
    number = show(NumberSlider(0.01, 0.01, 100, log=True))
    number.slider.setValue(number.slider.maximum() // 2)
    assert number.value() == 1


def test_a_slider_skips_an_excluded_end(qtbot, show):
    number = show(NumberSlider(0.5, 0, 1, bounds=Bounds(0, 1, low_open=True)))
    qtbot.keyClick(number.slider, Qt.Key.Key_Home)
    assert number.value() == 0.01
