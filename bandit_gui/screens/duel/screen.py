"""The Duel screen: which of its pages is on show, and what each key does there."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QStackedLayout, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.custom import renew_players
from bandit_core.duel import match
from bandit_core.duel.debrief import Debrief, duellist
from bandit_core.duel.hand_ins import holds_hand_ins
from bandit_core.duel.ladder import Challenge
from bandit_core.duel.sharing import check_fits
from bandit_core.game.game import Game
from bandit_core.policies import Policy
from bandit_gui.jobs.driver import GameDriver
from bandit_gui.jobs.threads import in_background
from bandit_gui.screens.duel.classroom.page import ClassPage
from bandit_gui.screens.duel.classroom.share_dialog import ShareDialog
from bandit_gui.screens.duel.debrief.page import DebriefPage
from bandit_gui.screens.duel.ending import Ending
from bandit_gui.screens.duel.lobby.page import Lobby
from bandit_gui.screens.duel.lobby.resume import unfinished_duel
from bandit_gui.screens.duel.match.page import MatchPage
from bandit_gui.screens.duel.menu import duel_menu
from bandit_gui.screens.duel.navigation import Navigation
from bandit_gui.services.autosave import Autosaved
from bandit_gui.services.context import AppContext
from bandit_gui.services.screen import Hook, Screen


class DuelScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.game: Game | None = None
        self.driver, self.ending, self.navigation = (
            GameDriver(self),
            Ending(context, self),
            Navigation(),
        )
        self._awaited: bool | None = None  # an ending that waits for rivals: was it just played?
        self._debriefed: Game | None = None
        self._class_scored = False
        self._pages = QStackedLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 10, 10)
        layout.addLayout(self._pages)
        self.driver.advanced.connect(self._caught_up)
        self.ending.ready.connect(self._show_debrief)
        self.navigation.ladder.clicked.connect(self.show_lobby)
        self.navigation.duel.clicked.connect(self._return_to_match)
        self.navigation.results.clicked.connect(lambda: self._show(self.results))
        context.policies_changed.connect(self._renew_players)
        self.show_lobby()
        self.lobby.choose_first_unplayed()
        in_background(
            self, partial(unfinished_duel, context.autosaver.games()), self._offer_autosave
        )

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    # Each page is built when it is first needed.

    @cached_property
    def lobby(self) -> Lobby:
        lobby = Lobby()
        lobby.started.connect(self.open_game)
        lobby.class_bar.joined.connect(self.open_setup)
        lobby.class_bar.make.clicked.connect(self.set_a_challenge)
        lobby.class_bar.score.clicked.connect(self.ask_for_games)
        return lobby

    @cached_property
    def match_page(self) -> MatchPage:
        page = MatchPage()
        page.machines.pulled.connect(self.pull)
        page.drift.clicked.connect(self.drift)
        page.learn.clicked.connect(self.open_in_learn)
        page.gave_up.connect(self._give_up)
        self._pages.addWidget(page)
        return page

    @cached_property
    def debrief(self) -> DebriefPage:
        page = DebriefPage(self.context)
        page.again.connect(self._play_again)
        self._pages.addWidget(page)
        return page

    @cached_property
    def results(self) -> ClassPage:
        self._class_scored = True
        return ClassPage(self.context)

    def can(self, hook: Hook) -> bool:
        game, page = self.game, self.page
        playing = game is not None and isinstance(page, MatchPage) and not game.finished
        if hook in ("drift", "reveal"):  # Reveal stays live when blind, for the window to refuse.
            return playing and (hook == "reveal" or not self.context.is_blind(game))
        if hook in ("save", "save_as"):
            return isinstance(page, MatchPage | DebriefPage | ClassPage)
        in_lobby = isinstance(page, Lobby)
        return {"pull": playing or in_lobby, "run_or_pause": in_lobby, "new": True}.get(hook, False)

    def current_game(self) -> Game | None:
        return self.game if isinstance(self.page, MatchPage | DebriefPage) else None

    def pull(self, machine: int) -> None:
        if isinstance(self.page, Lobby):
            self.lobby.choose(machine)
        elif (game := self.game) and self.can("pull") and machine < game.spec.size:
            match.pull(game, machine)
            self.context.autosave(game)
            self.match_page.pulled()
            self.driver.catch_up()
            if game.finished:
                self._end(just_played=True)

    def drift(self) -> None:
        if self.game and self.can("drift"):
            self.game.drift()
            self.context.autosave(self.game)
            self.match_page.machines.jolt()
            self.match_page.refresh()

    def reveal(self) -> None:
        self.match_page.reveal.toggle()

    def run_or_pause(self) -> None:
        self.lobby.begin()

    def new(self) -> None:
        self.show_lobby()

    def save(self, ask: bool = False) -> None:
        if isinstance(self.page, ClassPage):
            self.results.ask_to_save_csv()
        elif self.game:
            self.context.save_game(self.game, ask)

    def save_as(self) -> None:
        self.save(ask=True)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        duellist(game)
        self.game, self._awaited, self._debriefed = game, None, None
        self.ending.abandon()
        self.driver.set_game(game)
        self.match_page.set_game(game)
        self._show(self.match_page)
        if game.finished:
            self._end(just_played=False)
        else:
            self.ending.prepare(game)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        check_fits(setup)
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
        if joining := isinstance(self.page, ClassPage) and any(map(holds_hand_ins, paths)):
            self.results.add(paths)
        return joining

    def score_games(self, paths: Sequence[Path]) -> None:
        self.results.score(paths)
        self._show(self.results)

    def header_controls(self) -> QWidget:
        return self.navigation

    def menus(self) -> list[QMenu]:
        return [duel_menu(self)]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("1 – 9", "Choose a challenge, on the ladder"), ("Space", "Start it")]

    def shutdown(self) -> None:
        self.driver.stop()
        self.ending.abandon()

    def show_lobby(self) -> None:
        self.lobby.show_records(self.ending.records.by_challenge())
        if (game := self.game) is not None:
            unfinished = f"at round {game.rounds + 1:,}" if 0 < game.rounds < game.limit else None
            self.lobby.offer_resume(unfinished, self._return_to_match)
        self._show(self.lobby)

    def set_a_challenge(self) -> None:
        dialog = ShareDialog(self.context, self.lobby.deal)
        dialog.played.connect(self.open_setup)
        dialog.open()

    def _show(self, page: QWidget) -> None:
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        self.navigation.offer(
            ladder=not isinstance(page, Lobby),
            duel=self.game is not None and isinstance(page, Lobby | ClassPage),
            results=self._class_scored and not isinstance(page, ClassPage),
        )
        if self.isVisible():  # A debrief may arrive while the user is on another screen.
            self.setFocus()
        self.abilities_changed.emit()

    def _end(self, just_played: bool) -> None:
        self._awaited = just_played
        self.abilities_changed.emit()
        self._caught_up()

    def _caught_up(self) -> None:
        if (game := self.game) is None:
            return
        self.match_page.refresh()
        if self._awaited is not None and not game.backlog:
            just_played, self._awaited = self._awaited, None
            if just_played:
                self.context.autosave(game)
            self.ending.begin(game, just_played)
            self.debrief.replay(game)

    def _show_debrief(self, game: Game, account: Debrief, note: str) -> None:
        self.debrief.show_debrief(game, account, note)
        self._debriefed = game
        if isinstance(self.page, MatchPage):
            self._show(self.debrief)

    def _return_to_match(self) -> None:
        self._show(self.debrief if self._debriefed is self.game else self.match_page)

    def _play_again(self, challenge: Challenge | None) -> None:
        if self.game is not None:
            self.open_game(match.rematch(self.game, challenge))
            if challenge is not None:
                self.lobby.choose(challenge.number - 1)

    def _give_up(self) -> None:
        if self.game is not None and self.context.is_blind(self.game):
            match.give_up(self.game)
            self.context.autosave(self.game)
            self.open_game(self.game)
            self.match_page.reveal.setChecked(True)

    def ask_for_games(self) -> None:
        self._show(self.results)
        self.results.ask_for_more()

    def _offer_autosave(self, saved: Autosaved | None) -> None:
        if saved is not None and self.game is None:
            self.lobby.offer_resume(saved.title, partial(self.context.open_files, [saved.path]))

    def open_in_learn(self) -> None:
        if (game := self.current_game()) is not None:
            self.context.open_game("learn", game, max(game.rounds, 1))

    def _renew_players(self) -> None:
        game = self.game
        if game and not game.finished and renew_players(game):
            self.match_page.set_game(game)
            self.driver.catch_up()
