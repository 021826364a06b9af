import sys

import pytest
from PySide6.QtWidgets import QApplication

from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.app.crash import ErrorReporter
from bandit_gui.services.folders import data_folder


def brightness(window):
    return window.grab().toImage().pixelColor(3, 300).lightness()


def test_theme_zoom_motion_speed_and_chart_are_remembered(make_window, press):
    first = make_window()
    assert brightness(first) < 60
    press("Ctrl+T", "Ctrl+=", "Ctrl+=", "Ctrl+-", "C")
    first.look.set_motion(False)
    first.current.transport.slider.setValue(0)
    first.close()
    theme.apply("dark", 1.0, True)
    second = make_window()
    assert brightness(second) > 200
    assert (theme.scale(), theme.motion()) == (1.1, False)
    assert (second.current.model.driver.speed, second.current.chart.tab) == (1, "Winnings")
    theme.apply("dark", 1.0, True)


def test_nonsense_in_the_settings_gives_the_defaults(make_window):
    first = make_window()
    first.close()
    for key in ("look/zoom", "look/theme", "play/speed", "play/chart", "window/geometry"):
        first.context.settings.setValue(key, "1, 2")
    first.context.settings.sync()
    assert make_window().current.model.driver.speed == 20
    assert (theme.name(), theme.scale()) == ("dark", 1.0)


def test_zooming_never_grows_the_window(window, qtbot):
    window.look.set_zoom(2.0)
    qtbot.wait(20)
    size = window.size().toTuple()
    window.look.set_zoom(1.0)
    assert size == (1280, 720)


def test_zoom_stops_at_what_the_window_holds(window, press, qtbot):
    press(*["Ctrl+="] * 8)
    qtbot.wait(20)
    assert theme.scale() == 1.5 and "the most" in window.toaster.message.text()
    assert window.current.width() <= window.width()
    window.resize(1100, 600)
    qtbot.waitUntil(lambda: theme.scale() == 1.25)
    window.resize(1920, 1080)
    qtbot.waitUntil(lambda: theme.scale() == 1.5)
    press("Ctrl+=", "Ctrl+=")
    assert theme.scale() == 2
    press("Ctrl+0")


@pytest.fixture
def report(window):
    reporter = ErrorReporter(window.context)

    def raise_and_report(error):
        try:
            raise error
        except Exception:
            reporter(*sys.exc_info())

    return raise_and_report


def test_an_unexpected_error_saves_the_game_and_offers_its_details(window, press, report):
    press("1")
    report(ZeroDivisionError("the very cause"))
    assert len(list(data_folder().glob("*.bandit"))) == 1
    dialog = QApplication.activeModalWidget()
    dialog.copy_button.click()
    assert "ZeroDivisionError: the very cause" in QApplication.clipboard().text()
    dialog.close()
    report(ZeroDivisionError("the very cause"))
    assert QApplication.activeModalWidget() is None


def test_bad_input_gets_its_message_alone(report, messages):
    report(InputError("<b>p</b> is too large"))
    assert messages() == ["<b>p</b> is too large"]
