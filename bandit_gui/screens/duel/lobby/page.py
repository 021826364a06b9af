"""The lobby: the ladder, the line-up and Start."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QHBoxLayout,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from bandit_core.config.setup import Setup
from bandit_core.duel.ladder import Challenge, challenges
from bandit_core.duel.match import is_over, start_duel
from bandit_core.duel.records import rating
from bandit_gui import theme
from bandit_gui.screens.duel.classroom.bar import ClassBar
from bandit_gui.screens.duel.lobby.opponents import Opponents
from bandit_gui.screens.duel.lobby.run_view import RunView
from bandit_gui.screens.duel.lobby.tile import Tile
from bandit_gui.screens.duel.model import DuelModel, DuelPage
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Card, ProgressLine, button
from bandit_gui.widgets.text import ElidedLabel, label, literal, tooltip

_ACROSS = 3
_MORE = "Beyond the ladder: late rewards, visitors, and when to stop"
_BEYOND = "Three more challenges, with stars of their own. They add nothing to your rating. (0)"
_RATING = "Each rung adds up to 100: your mean accuracy over its latest deals."


class Lobby(QWidget):
    def __init__(self, context: AppContext, model: DuelModel) -> None:
        super().__init__()
        self._context, self._model = context, model
        self._every = [Tile(challenge) for challenge in challenges()]
        self.tiles = [tile for tile in self._every if not tile.challenge.beyond]
        self.beyond = [tile for tile in self._every if tile.challenge.beyond]
        self.more = button(_MORE, "chevron-down", "flat", _BEYOND)
        self.more.setCheckable(True)
        self.more.toggled.connect(self._show_beyond)
        self.challenge = self.tiles[0].challenge
        self.total, self.rating = label(role="heading"), label(role="heading")
        self.rating.setToolTip(tooltip(_RATING))
        self.rating_line = ProgressLine("Rating", 90)
        self.rating_line.setRange(0, 100 * len(self.tiles))
        self.run = RunView()
        self.resume = button(icon="history", role="accent", on_click=self._resume)
        self.title, self.blurb = label(role="title"), label(wrap=True)
        self.opponents = Opponents()
        self.scored = QRadioButton("Scored: blind, and counts for stars")
        self.scored.setChecked(True)
        self.practice = QRadioButton("Practice: open, with hints and Drift")
        self.start = button("Start", "sword-cross", "primary", "Deal and play (Space)", self.begin)
        self.class_bar = ClassBar()
        group = QButtonGroup(self)
        for tile in self._every:
            group.addButton(tile)
            tile.toggled.connect(partial(self._chosen, tile.challenge))
            tile.pressed.connect(partial(self._pressed, tile))
        self._lay_out()
        self._show_beyond(False)
        model.changed.connect(self._refresh)
        model.found_unfinished.connect(self._refresh)
        self._refresh()
        unfinished = (place for place, tile in enumerate(self.tiles) if not tile.record.runs)
        self.choose(next(unfinished, 0))

    def choose(self, place: int) -> None:
        """By number key. The 0 key takes the challenges beyond the ladder in turn."""
        if place == len(self.tiles):
            later = (t for t in self.beyond if t.challenge.number > self.challenge.number)
            self.select(next(later, self.beyond[0]).challenge)
        elif place < len(self.tiles):
            self.select(self.tiles[place].challenge)

    def select(self, challenge: Challenge) -> None:
        if challenge.beyond:
            self.more.setChecked(True)
        self._every[challenge.number - 1].setChecked(True)

    def _show_beyond(self, shown: bool) -> None:
        for tile in self.beyond:
            tile.setVisible(shown)
        self.more.setIcon(theme.icon("chevron-up" if shown else "chevron-down"))
        if self.challenge.beyond and not shown:
            self.choose(0)

    def deal(self) -> Setup:
        return self.challenge.deal().changed(players=self.opponents.entries)

    def begin(self) -> None:
        practice = self.practice.isChecked()
        self._model.start(start_duel(self.deal(), practice=practice, challenge=self.challenge.key))

    def _refresh(self) -> None:
        if self._model.page is not DuelPage.LOBBY:
            return
        records = self._model.records.by_challenge()
        for tile in self._every:
            tile.set_record(records[tile.challenge.key])
        stars = sum(tile.record.stars for tile in self.tiles)
        self.run.set_record(records[self.challenge.key])
        points = rating(tile.record for tile in self.tiles)
        self.rating.setText(f"Rating {points}")
        self.rating_line.setValue(points)
        self.total.setText(f"★ {stars} of {3 * len(self.tiles)}")
        game, saved = self._model.game, self._model.unfinished
        if game is None:
            what = saved.title[:40] if saved else ""
        else:
            under_way = game.rounds and not is_over(game)
            what = f"at round {min(game.rounds + 1, game.limit):,}" if under_way else ""
        self.resume.setVisible(bool(what))
        self.rating_line.setVisible(not what)
        self.resume.setText(literal(f" Resume {what}"))

    def _resume(self) -> None:
        if self._model.game is not None:
            self._model.return_to_game()
        elif saved := self._model.unfinished:
            self._context.open_files([saved.path])

    def _pressed(self, tile: Tile) -> None:
        """Enter or Space starts the challenge that Tab has reached. The mouse only chooses."""
        if tile.isChecked() and tile.hasFocus() and not QGuiApplication.mouseButtons():
            self.begin()

    def _chosen(self, challenge: Challenge, checked: bool) -> None:
        if checked:
            self.challenge = challenge
            self.title.setText(challenge.setup.title)
            self.blurb.setText(challenge.setup.description)
            self.run.set_record(self._every[challenge.number - 1].record)
            self.opponents.set_setup(challenge.setup)

    def _lay_out(self) -> None:
        head = QHBoxLayout()
        head.setSpacing(12)
        head.addWidget(ElidedLabel("Can you beat the algorithms?", role="title"), 1)
        head.addWidget(self.resume)
        head.addWidget(self.rating)
        head.addWidget(self.rating_line)
        head.addWidget(self.total)
        grid = QGridLayout()
        grid.setSpacing(8)
        for place, tile in enumerate(self.tiles):
            grid.addWidget(tile, *divmod(place, _ACROSS))
        below = -(-len(self.tiles) // _ACROSS)
        grid.addWidget(self.more, below, 0, 1, _ACROSS, Qt.AlignmentFlag.AlignLeft)
        for place, tile in enumerate(self.beyond, (below + 1) * _ACROSS):
            grid.addWidget(tile, *divmod(place, _ACROSS))
        left = QVBoxLayout()
        left.setSpacing(10)
        left.addLayout(head)
        left.addLayout(grid, 1)
        left.addWidget(self.class_bar)
        self._card = self._details()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        layout.addLayout(left, 1)
        layout.addWidget(self._card)
        theme.on_change(self._resize)
        self._resize()

    def _details(self) -> Card:
        card = Card()
        card.setAccessibleName("The chosen challenge")
        card.body.addWidget(self.title)
        card.body.addWidget(self.blurb)
        card.body.addSpacing(6)
        card.body.addWidget(label("Opponents", "caption"))
        card.body.addWidget(self.opponents, 1)
        card.body.addSpacing(6)
        card.body.addWidget(label("Stars are for decisions, not luck", "caption"))
        card.body.addWidget(self.run)
        card.body.addSpacing(4)
        for widget in (self.scored, self.practice, self.start):
            card.body.addWidget(widget)
        return card

    def _resize(self) -> None:
        self._card.setFixedWidth(theme.px(320))
        self.run.set_record(self.run.record)
        self.start.setStyleSheet(f"font-size: {theme.px(19)}px; min-height: {theme.px(38)}px")
