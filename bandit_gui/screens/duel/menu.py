"""The Duel menu. A key presses its button, and so does nothing while that is not on show."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from bandit_gui.screens.duel.debrief.page import DebriefPage
from bandit_gui.screens.duel.match.page import MatchPage
from bandit_gui.widgets.actions import add_action

if TYPE_CHECKING:
    from bandit_gui.screens.duel.screen import DuelScreen

Page = TypeVar("Page", bound=QWidget)


def duel_menu(screen: DuelScreen) -> QMenu:
    menu = QMenu("&Duel", screen)

    def on_page(text: str, key: str, kind: type[Page], act: Callable[[Page], object]) -> None:
        action = add_action(
            menu, text, lambda: isinstance(screen.page, kind) and act(screen.page), key
        )
        screen.abilities_changed.connect(lambda: action.setEnabled(isinstance(screen.page, kind)))
        action.setEnabled(False)

    add_action(menu, "&Challenges", screen.show_lobby, "Ctrl+L")
    add_action(menu, "Open in &Learn", screen.open_in_learn, "L")
    on_page("&Hints on or off", "H", MatchPage, lambda page: _press(page.hints.switch))
    menu.addSeparator()
    on_page("Next &tab of the debrief", "T", DebriefPage, DebriefPage.show_next_tab)
    on_page("Re&match", "M", DebriefPage, lambda page: _press(page.rematch))
    on_page("&Next challenge", "N", DebriefPage, lambda page: _press(page.next))
    menu.addSeparator()
    add_action(menu, "Set a challenge &for a class…", screen.set_a_challenge)
    add_action(menu, "&Score a class's games…", screen.ask_for_games)
    return menu


def _press(control: QAbstractButton) -> None:
    if control.isVisible():
        control.click()
