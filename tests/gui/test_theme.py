import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QLabel, QMenu, QStackedWidget
from shiboken6 import delete

from bandit_gui import theme
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.text import label
from bandit_resources.palette import THEMES, style_of

# On linear RGB, at full severity (Machado, Oliveira and Fernandes 2009).
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# The two steps from linear RGB to Oklab, in which distance follows perceived difference.
TO_CONES = [[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]]
TO_OKLAB = [[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]]
OKABE_ITO = ["#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7", "#000000"]


@pytest.fixture(autouse=True)
def usual_look(qapp):
    theme.apply("dark", 1.0, True)
    yield
    theme.apply("dark", 1.0, True)


def linear(name):
    rgb = np.array(QColor(name).getRgbF()[:3])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def contrast(one, other):
    """As WCAG 2 defines it."""
    darker, lighter = sorted(linear(name) @ (0.2126, 0.7152, 0.0722) for name in (one, other))
    return (lighter + 0.05) / (darker + 0.05)


def closest_pair(colours):
    distances = []
    for vision in VISIONS.values():
        seen = (np.dot(vision, linear(colour)).clip(0, 1) for colour in colours)
        places = [np.dot(TO_OKLAB, np.cbrt(np.dot(TO_CONES, rgb))) for rgb in seen]
        distances += [np.linalg.norm(a - b) for a, b in combinations(places, 2)]
    return min(distances)


def colours_in(pixmap):
    image = pixmap.toImage()
    points = ((x, y) for x in range(image.width()) for y in range(image.height()))
    return {colour.name() for x, y in points if (colour := image.pixelColor(x, y)).alpha() == 255}


@pytest.mark.parametrize("name", THEMES)
def test_text_and_players_stand_out_from_their_ground(name):
    c = THEMES[name]
    for ink in (c.text, c.muted, c.good, c.bad, c.gold, c.drift, c.explore, c.exploit):
        assert min(contrast(ink, ground) for ground in (c.card, c.window)) >= 4.5, ink
    assert contrast(c.on_primary, c.primary) >= 4.5
    assert contrast(c.on_accent, c.accent) >= 4.5
    assert min(contrast(player, c.card) for player in c.players) >= 3


@pytest.mark.parametrize("name", THEMES)
def test_players_are_as_far_apart_as_okabe_and_itos_for_any_eyes(name):
    assert closest_pair(THEMES[name].players) >= closest_pair(OKABE_ITO)


@pytest.mark.parametrize("name", THEMES)
def test_exploring_and_exploiting_differ_for_any_eyes(name):
    assert closest_pair([THEMES[name].explore, THEMES[name].exploit]) > 2 * closest_pair(OKABE_ITO)


@pytest.mark.parametrize("name", THEMES)
def test_sixteen_players_differ_without_colour(name):
    styles = [style_of(player, THEMES[name]) for player in range(16)]
    assert all((a.marker, a.dash) != (b.marker, b.dash) for a, b in combinations(styles, 2))
    assert len({style_of(player, THEMES[name]) for player in range(360)}) == 360


def test_widgets_and_icons_follow_a_change_of_theme(qtbot):
    run, icon = button("Run", role="primary"), theme.icon("stop")
    qtbot.addWidget(run)
    for name in ("light", "dark"):
        theme.apply(name)
        assert THEMES[name].primary in colours_in(run.grab())
        assert THEMES[name].text in colours_in(icon.pixmap(24))


@pytest.mark.parametrize("role", [None, "title"])
def test_text_grows_with_the_scale(qtbot, role):
    words = label("Regret", role)
    qtbot.addWidget(words)
    before = words.sizeHint().width()
    theme.apply(scale=2)
    assert words.sizeHint().width() == pytest.approx(2 * before, rel=0.12)


class Page(QLabel):
    def __init__(self):
        super().__init__("Regret")
        self.widths = []
        theme.on_change(self.measure)

    def measure(self):
        self.widths.append(self.sizeHint().width())


@pytest.fixture
def pages(qtbot):
    qtbot.addWidget(stack := QStackedWidget())
    for _ in range(3):
        stack.addWidget(Page())
    with qtbot.waitExposed(stack):
        stack.show()
    yield stack


def test_a_hidden_widget_is_restyled_when_shown_or_else_soon(qtbot, pages):
    first, second, third = map(pages.widget, range(3))
    before = first.sizeHint().width()
    theme.apply(scale=2)
    assert first.widths == [pytest.approx(2 * before, rel=0.12)]
    assert second.widths == third.widths == []
    pages.setCurrentWidget(third)
    assert (second.widths, third.widths) == ([], first.widths)
    qtbot.waitUntil(lambda: second.widths == first.widths)
    assert third.widths == first.widths


def test_a_hidden_widget_skips_to_the_last_look_and_may_be_deleted_meanwhile(qtbot, pages):
    theme.apply(scale=2)
    theme.apply(scale=1.5)
    delete(pages.widget(1))
    qtbot.waitUntil(lambda: pages.widget(1).widths == pages.widget(0).widths[1:])


def test_a_widget_that_once_had_its_own_sheet_still_grows(pages):
    before = pages.widget(0).sizeHint().width()
    pages.setStyleSheet("QLabel { font-size: 40px }")
    pages.setStyleSheet("")
    theme.apply(scale=2)
    assert pages.widget(0).sizeHint().width() == pytest.approx(2 * before, rel=0.12)


def test_a_closed_menu_is_restyled_at_once(pages):
    menu = QMenu(pages)
    menu.addAction("Regret")
    before = menu.sizeHint().width()
    theme.apply(scale=2)
    assert menu.sizeHint().width() == pytest.approx(2 * before, rel=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("screen", ["duel", "learn"])
def test_a_hidden_screen_looks_as_if_built_in_the_new_look(qtbot, make_window, screen):
    def picture(window):
        window.show_screen(screen).setFocus()
        qtbot.waitUntil(lambda: all(each.is_ready() for each in window.findChildren(Formula)))
        qtbot.wait(200)
        return window.current.grab().toImage()

    changed = make_window(screen)
    changed.show_screen("play")
    changed.look.set_light(True)
    changed.look.set_zoom(1.25)
    changed.toaster.hide()
    assert picture(changed) == picture(make_window())


def test_the_scale_stays_usable():
    theme.apply(scale=0)
    assert theme.scale() == theme.MIN_SCALE


def test_a_copy_of_an_icon_can_be_changed():
    copy = QIcon(theme.icon("stop"))
    copy.setIsMask(True)
    assert colours_in(copy.pixmap(24))


def test_the_app_icon_is_drawn():
    assert len(colours_in(theme.app_icon().pixmap(48))) > 10


@pytest.mark.slow
def test_the_palette_needs_no_qt():
    code = "import sys, bandit_resources.palette; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
