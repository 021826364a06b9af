"""The look in force: theme, scale and motion. Sizes are given in pixels at scale 1."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from bandit_gui.theme.restyling import repolish, restyle_all
from bandit_gui.theme.stylesheet import stylesheet
from bandit_resources.palette import THEMES, Colours, PlayerStyle, style_of

MIN_SCALE, MAX_SCALE = 0.7, 2.5


@dataclass
class _Look:
    name: str = "dark"
    scale: float = 1.0
    motion: bool = True


_look = _window_look = _Look()


def apply(name: str | None = None, scale: float | None = None, motion: bool | None = None) -> None:
    """Dress the application. What is left out stays as it is."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    before = _look.name, _look.scale
    if name in THEMES:
        _look.name = name
    if scale is not None:
        _look.scale = min(max(scale, MIN_SCALE), MAX_SCALE)
    if motion is not None:
        _look.motion = motion
    if not app.styleSheet():
        app.setStyle("Fusion")
    elif (_look.name, _look.scale) == before:
        return
    app.setPalette(_palette(colours()))
    app.setFont(font())
    # A new sheet restyles every widget that the style remembers, so it first forgets them all.
    app.style().unpolish(app)
    app.setStyleSheet(stylesheet(colours(), _look.scale))
    restyle_all()


def export_look(name: str, scale: float) -> AbstractContextManager[None]:
    """Another look for what is painted meanwhile. Nobody is told, so the window stays as it is."""
    return _in_force(_Look(name, scale, motion=False))


def window_look() -> AbstractContextManager[None]:
    return _in_force(_window_look)


def exporting() -> bool:
    return _look is not _window_look


@contextmanager
def _in_force(look: _Look) -> Iterator[None]:
    global _look
    before, _look = _look, look
    try:
        yield
    finally:
        _look = before


def name() -> str:
    return _look.name


def scale() -> float:
    return _look.scale


def motion() -> bool:
    return _look.motion


def colours() -> Colours:
    return THEMES[_look.name]


def colour(role: str, alpha: float = 1.0) -> QColor:
    """The colour of a field of `Colours`."""
    return faded(getattr(colours(), role), alpha)


def faded(base: QColor | str, alpha: float) -> QColor:
    result = QColor(base)
    result.setAlphaF(alpha)
    return result


def player_style(player: int) -> PlayerStyle:
    return style_of(player, colours())


def player_colour(player: int) -> QColor:
    return QColor(player_style(player).colour)


def px(size: float) -> int:
    return round(size * _look.scale)


def font(size: float = 13, bold: bool = False, mono: bool = False) -> QFont:
    return QFont(exact_font(px(size), bold, mono))


@cache
def exact_font(pixels: int, bold: bool = False, mono: bool = False) -> QFont:
    """A shared font that ignores the scale, for drawings that fit their own box."""
    kinds = QFontDatabase.SystemFont
    result = QFontDatabase.systemFont(kinds.FixedFont if mono else kinds.GeneralFont)
    result.setPointSizeF(pixels * 72 / QGuiApplication.primaryScreen().logicalDotsPerInch())
    result.setBold(bool(bold))
    return result


def set_role(widget: QWidget, role: str | None) -> None:
    """Give a widget one of the stylesheet's looks."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        repolish(widget)


def _palette(theme: Colours) -> QPalette:
    roles = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    texts = (roles.WindowText, roles.Text, roles.ButtonText)
    for role, value in {
        **dict.fromkeys((*texts, roles.ToolTipText), theme.text),
        roles.Base: theme.field,
        roles.AlternateBase: theme.raised,
        roles.ToolTipBase: theme.raised,
        roles.PlaceholderText: theme.muted,
        roles.Highlight: theme.primary,
        roles.Accent: theme.primary,
        roles.HighlightedText: theme.on_primary,
        roles.Link: theme.focus,
        roles.Mid: theme.border,
    }.items():
        palette.setColor(role, QColor(value))
    for role in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.disabled))
    return palette
