"""The Help menu's dialogs: About, and the list of shortcuts."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from bandit_gui import theme
from bandit_gui.widgets.controls import Card, open_once
from bandit_gui.widgets.messages import show_message
from bandit_gui.widgets.text import label

ABOUT = """Bandit Arcade {version}

Learn and teach multi-armed bandits by playing them.

The course's policies follow Tim Miller's chapter on multi-armed bandits and Thomas Moerland's \
Leiden lecture notes.

Built with Qt (PySide6), pyqtgraph, NumPy and Numba. Icons: Material Design Icons."""


def program_version() -> str:
    from importlib.metadata import version

    return version("bandit-arcade")


def show_about(parent: QWidget) -> None:
    box = show_message(parent, ABOUT.format(version=program_version()), "About Bandit Arcade")
    box.setIconPixmap(theme.app_icon().pixmap(theme.px(72)))


def show_shortcuts(parent: QWidget, groups: Mapping[str, Sequence[tuple[str, str]]]) -> None:
    """A card of (keys, meaning) rows for each group."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keyboard shortcuts")
    cards = QHBoxLayout()
    for title, rows in groups.items():
        if rows:
            cards.addWidget(_shortcut_card(title, rows))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addLayout(cards)
    note = "A text field keeps what you type, and a control reached with Tab keeps its own keys. "
    layout.addWidget(label(note + "Esc hands them back to the game.", "muted", wrap=True))
    layout.addWidget(buttons)
    open_once(dialog)


def _shortcut_card(title: str, rows: Sequence[tuple[str, str]]) -> Card:
    card = Card(title)
    grid = QGridLayout()
    grid.setHorizontalSpacing(theme.px(16))
    for row, (keys, meaning) in enumerate(rows):
        grid.addWidget(label(keys, "caption"), row, 0)
        grid.addWidget(label(meaning), row, 1)
    card.body.addLayout(grid)
    card.body.addStretch()
    return card
