"""The Duel screen: which of its pages is on show, and what each key does there."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QHBoxLayout,
    QMenu,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from bandit_core.config.setup import Setup
from bandit_core.duel import match
from bandit_core.duel.hand_ins import holds_hand_ins
from bandit_core.duel.ladder import Challenge
from bandit_core.duel.records import Records
from bandit_core.duel.sharing import check_fits
from bandit_core.game.game import Game
from bandit_core.policies import Policy
from bandit_gui import theme
from bandit_gui.screens.duel.classroom.page import ClassPage
from bandit_gui.screens.duel.classroom.share_dialog import ShareDialog
from bandit_gui.screens.duel.debrief.page import DebriefPage
from bandit_gui.screens.duel.lobby.page import Lobby
from bandit_gui.screens.duel.match.page import MatchPage
from bandit_gui.screens.duel.model import DuelModel, DuelPage
from bandit_gui.services.context import AppContext
from bandit_gui.services.pictures import PictureMenu
from bandit_gui.services.screen import Hook, Screen
from bandit_gui.widgets.actions import add_action, key_text
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.events import ENTER


class _Pages(QStackedLayout):
    def hasHeightForWidth(self) -> bool:
        """Or one wrapped label would make the tallest page's preferred height the least for all."""
        return False


class DuelScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        records = Records(context.data_folder / "records.jsonl")
        self.model = model = DuelModel(self, records, context.worker, theme.motion)
        self.navigation = Navigation(model)
        self._pages = _Pages()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 10, 10)
        layout.addLayout(self._pages)
        model.changed.connect(self._show_page)
        model.altered.connect(context.autosave)
        model.finished.connect(lambda game: self.debrief.replay(game))
        model.debriefed.connect(lambda *found: self.debrief.show_debrief(*found))
        context.policies_changed.connect(model.reload_policies)
        self._show_page()
        model.find_unfinished(context.autosaver.games())

    @property
    def game(self) -> Game | None:
        return self.model.game

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    # Each page is built when it is first needed.

    @cached_property
    def lobby(self) -> Lobby:
        lobby = Lobby(self.context, self.model)
        lobby.class_bar.joined.connect(self.open_setup)
        lobby.class_bar.make.clicked.connect(self.set_a_challenge)
        lobby.class_bar.score.clicked.connect(self.ask_for_games)
        return lobby

    @cached_property
    def match_page(self) -> MatchPage:
        page = MatchPage(self.model)
        page.learn.clicked.connect(self.open_in_learn)
        return page

    @cached_property
    def debrief(self) -> DebriefPage:
        page = DebriefPage(self.context)
        page.again.connect(self._play_again)
        self._pages.addWidget(page)
        return page

    @cached_property
    def results(self) -> ClassPage:
        return ClassPage(self.context)

    def can(self, hook: Hook) -> bool:
        playing, in_lobby = self.model.playing, self.model.page is DuelPage.LOBBY
        return {
            "pull": playing or in_lobby,
            "drift": self.model.can_drift and not self.context.is_blind(self.game),
            "reveal": playing,  # even when blind, for the window to refuse
            "run_or_pause": in_lobby or self.model.page is DuelPage.DEBRIEF,
            "new": True,
            "save": not in_lobby,
            "save_as": not in_lobby,
        }.get(hook, False)

    def current_game(self) -> Game | None:
        return self.model.game_on_show

    def pull(self, machine: int) -> None:
        (self.lobby.choose if self.model.page is DuelPage.LOBBY else self.model.pull)(machine)

    def drift(self) -> None:
        self.model.drift()

    def reveal(self) -> None:
        self.match_page.reveal.toggle()

    def run_or_pause(self) -> None:
        if self.model.page is DuelPage.DEBRIEF:
            self.debrief.go_on()
        else:
            self.lobby.begin()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.hasFocus() and self.model.page is DuelPage.LOBBY:
            self.lobby.begin()
        elif event.key() == Qt.Key.Key_Escape and self.model.naming:
            self.model.set_naming(False)
        else:
            super().keyPressEvent(event)

    def new(self) -> None:
        self.model.turn_to(DuelPage.LOBBY)

    def save(self, ask: bool = False) -> None:
        if self.model.page is DuelPage.CLASS:
            self.results.ask_to_save_csv()
        elif self.game:
            self.context.save_game(self.game, ask)

    def save_as(self) -> None:
        self.save(ask=True)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        self.model.start(game)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        check_fits(setup := self.context.one_problem(setup))
        self.open_game(match.start_duel(setup))
        if (count := len(setup.entrants())) > match.MAX_OPPONENTS:
            self.context.toast(f"You face the first {match.MAX_OPPONENTS} of its {count} players.")

    def seat_policy(self, policy: Policy) -> None:
        if all(entry.policy != policy.name for entry in self.lobby.opponents.entries):
            self.lobby.opponents.seat(policy)
            self.context.toast(
                f"{policy.title} is among your opponents for {self.lobby.title.text()}."
            )

    def claim_files(self, paths: Sequence[Path]) -> bool:
        """Late returns join the class on show, even one at a time."""
        if joining := self.model.page is DuelPage.CLASS and any(map(holds_hand_ins, paths)):
            self.results.add(paths)
        return joining

    def score_games(self, paths: Sequence[Path]) -> None:
        self.results.score(paths)
        self.model.turn_to(DuelPage.CLASS)

    def header_controls(self) -> QWidget:
        return self.navigation

    def menus(self) -> list[QMenu]:
        menu = QMenu("&Duel", self)

        def on_page(page: DuelPage, text: str, key: str, act: Callable[[], object]) -> None:
            action = add_action(menu, text, act, key)
            self.model.changed.connect(lambda: action.setEnabled(self.model.page is page))
            action.setEnabled(False)

        add_action(menu, "&Challenges", self.new, "Ctrl+L")
        add_action(menu, "Open in &Learn", self.open_in_learn, "L")
        on_page(
            DuelPage.MATCH, "&Hints on or off", "H", lambda: _press(self.match_page.hints.switch)
        )
        on_page(DuelPage.MATCH, "Call the &best machine", "C", lambda: _press(self.match_page.call))
        menu.addSeparator()
        on_page(
            DuelPage.DEBRIEF, "Next &tab of the debrief", "T", lambda: self.debrief.show_next_tab()
        )
        on_page(DuelPage.DEBRIEF, "Next &deal", "M", lambda: _press(self.debrief.rematch))
        on_page(DuelPage.DEBRIEF, "&Next challenge", "N", lambda: _press(self.debrief.next))
        menu.addSeparator()
        add_action(menu, "Set a challenge &for a class…", self.set_a_challenge)
        add_action(menu, "&Score a class's games…", self.ask_for_games)
        PictureMenu(self.context, self).add_to(menu)
        return [menu]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [
            ("1 – 9", "Choose a challenge, on the ladder"),
            ("0", "Choose the next challenge beyond the ladder"),
            ("Space", "Start it, or the next deal, or hand in"),
        ]

    def shutdown(self) -> None:
        self.model.stop()

    def set_a_challenge(self) -> None:
        dialog = ShareDialog(self.context, self.lobby.deal)
        dialog.played.connect(self.open_setup)
        dialog.open()

    def ask_for_games(self) -> None:
        self.model.turn_to(DuelPage.CLASS)
        self.results.ask_for_more()

    def open_in_learn(self) -> None:
        if self.model.page is DuelPage.DEBRIEF:
            self.debrief.open_in_learn()
        elif (game := self.current_game()) is not None:
            self.context.open_game("learn", game, max(game.rounds, 1))

    def _show_page(self) -> None:
        page: QWidget
        match self.model.page:
            case DuelPage.LOBBY:
                page = self.lobby
            case DuelPage.MATCH:
                page = self.match_page
            case DuelPage.DEBRIEF:
                page = self.debrief
            case DuelPage.CLASS:
                page = self.results
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        if self.isVisible():  # A debrief may arrive while the user is on another screen.
            self.setFocus()
        self.abilities_changed.emit()

    def _play_again(self, challenge: Challenge | None) -> None:
        if self.game is not None:
            self.model.start(match.rematch(self.game, challenge))
            if challenge is not None:
                self.lobby.select(challenge)


class Navigation(QWidget):
    """The header's buttons, which lead from one of Duel's pages to another."""

    def __init__(self, model: DuelModel) -> None:
        super().__init__()
        self._model = model
        self.duel = button("Last duel", "sword-cross", tip="Go back to your duel")
        self.results = button("Class results", "podium", tip="Go back to the leaderboard")
        self.ladder = button(
            "Challenges", "stairs-up", tip=f"The ladder. Your duel is kept. ({key_text('Ctrl+L')})"
        )
        self.duel.clicked.connect(model.return_to_game)
        self.results.clicked.connect(lambda: model.turn_to(DuelPage.CLASS))
        self.ladder.clicked.connect(lambda: model.turn_to(DuelPage.LOBBY))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for each in (self.duel, self.results, self.ladder):
            layout.addWidget(each)
        model.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model = self._model
        self.ladder.setVisible(model.page is not DuelPage.LOBBY)
        self.duel.setVisible(model.game is not None and model.game_on_show is None)
        self.results.setVisible(model.class_opened and model.page is not DuelPage.CLASS)


def _press(control: QAbstractButton) -> None:
    """A key presses its button, and so does nothing while that is not on show."""
    if control.isVisible():
        control.click()
