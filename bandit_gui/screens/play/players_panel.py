"""The side panel: who is playing, and the selected player's details and parameters."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.game.player import Player
from bandit_core.limits import MAX_GAME_PLAYERS
from bandit_core.numerics.formatting import brief, percent, total
from bandit_core.policies import policy_class
from bandit_gui.screens.play.live_number import LiveNumber
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.screens.play.scoreboard import Scoreboard
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import Card, Scroller, button
from bandit_gui.widgets.game_view.curves import sat_out
from bandit_gui.widgets.parameter_form import ParameterForm
from bandit_gui.widgets.policy_picker import PolicyMenu, default_policy
from bandit_gui.widgets.text import ElidedLabel, label

FIRST_RIVALS = ("epsilon-greedy", "ucb1", "softmax")
RETUNING = "Change a parameter, and it plays the game again on the same luck."
SAT_OUT = "* You sat rounds out, so your totals do not compare with the others'."
YOU = "Q is the average payout you have seen from a machine, and N is how often you pulled it."


class PlayersPanel(Card):
    def __init__(self, context: AppContext, model: PlayModel) -> None:
        super().__init__("Players")
        self._context, self._model = context, model
        self._described: Player | None = None
        self.scoreboard = Scoreboard()
        self.scoreboard.chosen.connect(model.select)
        self.policies = PolicyMenu(self)
        self.policies.picked.connect(model.add)
        self.add = button("Add algorithm", "plus", tip="It plays from round 1, on your luck (A)")
        self.add.setMenu(self.policies)
        self.remove = button(icon="delete-outline", tip="Remove the selected player (Delete)")
        self.remove.clicked.connect(self.remove_selected)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add, 1)
        buttons.addWidget(self.remove)
        self.caveat = label(SAT_OUT, "note", wrap=True)
        self.body.addWidget(self.scoreboard)
        self.body.addWidget(self.caveat)
        self.body.addLayout(buttons)
        self.body.addWidget(self._make_details(), 1)

    def refresh(self) -> None:
        game, player = self._model.game, self._model.selected
        self.scoreboard.show_game(game, player)
        self.caveat.setVisible(any(sat_out(each) and each.ledger.pulls for each in game.players))
        self.policies.spec = game.spec
        self.add.setEnabled(len(game.players) < MAX_GAME_PLAYERS)
        self.remove.setEnabled(len(game.players) > 1)
        self.invitation.setVisible(player.human and len(game.players) == 1)
        if player is not self._described:
            self._describe(player)
        ledger = player.ledger
        self.figures["Pulls"].setText(brief(ledger.pulls))
        self.figures["Best machine"].setText(percent(ledger.best_share) if ledger.pulls else "–")
        sign = "+" if round(ledger.luck, 9) > 0 else ""
        self.figures["Luck"].setText(sign + total(ledger.luck))
        self.fault.setText(player.fault or "")
        self.fault.setVisible(bool(player.fault))

    def remove_selected(self) -> None:
        game, player = self._model.game, self._model.selected
        if len(game.players) < 2:
            return
        place = game.players.index(player)
        news = f"Removed: {player.label}"
        # An algorithm can be seated again and makes the same pulls. These could not be made again.
        if player.ledger.pulls and (not player.automatic or player.forced or player.retunes):
            self._context.autosaver.keep_copy(game, f"with {player.label}")
            news += ". A copy of the game with those pulls is in File > Recent games."
        self._model.remove(player)

        def undo() -> None:
            if game is self._model.game:
                self._model.put_back(player, place)

        self._context.toast(news, "Undo", undo)

    def add_by_name(self, name: str) -> None:
        self._model.add(default_policy(policy_class(name), self._model.game.spec))

    def _describe(self, player: Player) -> None:
        self._described = player
        tunable = player.automatic
        self.name.setText(player.label)
        about = f"{player.policy.summary()}\n\n{RETUNING * bool(player.policy.parameters())}"
        self.summary.setText(about.strip() if tunable else YOU if player.human else "")
        self.form.setVisible(tunable)
        if tunable:
            self.form.set_policy(player.policy, self._model.game.spec)

    def _make_details(self) -> Scroller:
        self.name = ElidedLabel(role="heading")
        self.summary = label(role="muted", wrap=True)
        self.fault = label(role="error", wrap=True)
        self.form = ParameterForm()
        self.form.changed.connect(lambda policy: self._model.retune(self._model.selected, policy))
        self.invitation = self._make_invitation()
        details = QWidget()
        details.setMinimumWidth(1)  # Squeezed by a scroll bar, rather than cut off.
        column = QVBoxLayout(details)
        column.setContentsMargins(0, 6, 0, 0)
        column.addWidget(self.name)
        column.addWidget(self._make_figures())
        for part in (self.fault, self.form, self.summary, self.invitation):
            column.addWidget(part)
        column.addStretch(1)
        return Scroller(details)

    def _make_figures(self) -> QWidget:
        meanings = {
            "Pulls": "The rounds that this player has played",
            "Best machine": "The share of those pulls that went to the best machine",
            "Luck": "What it won beyond what its pulls were expected to pay",
        }
        self.figures = {name: LiveNumber(name, 15) for name in meanings}
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 4)
        grid.setVerticalSpacing(0)
        for column, (name, figure) in enumerate(self.figures.items()):
            caption = label(name, "caption")
            caption.setToolTip(meanings[name])
            figure.setToolTip(meanings[name])
            grid.addWidget(caption, 0, column)
            grid.addWidget(figure, 1, column)
            grid.setColumnStretch(column, 1)
        return holder

    def _make_invitation(self) -> QWidget:
        invitation = QWidget()
        column = QVBoxLayout(invitation)
        column.setContentsMargins(0, 10, 0, 0)
        column.addWidget(label("Play against", "caption"))
        row = QHBoxLayout()
        column.addLayout(row)
        self.rivals = {}
        for name in FIRST_RIVALS:
            kind = policy_class(name)
            add = partial(self.add_by_name, name)
            self.rivals[name] = button(kind.title, tip=kind.summary(), on_click=add)
            row.addWidget(self.rivals[name])
        return invitation
