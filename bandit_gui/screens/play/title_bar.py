"""The line above the machines: which game, whose view, and the round."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_core.game.game import Game
from bandit_core.game.hiding import is_hidden
from bandit_core.numerics.formatting import number
from bandit_core.policies.linear import RidgePolicy
from bandit_gui import theme
from bandit_gui.screens.play import goals
from bandit_gui.screens.play.live_number import LiveNumber
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.widgets.text import ElidedLabel


class TitleBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = ElidedLabel(role="heading")
        self.hint = ElidedLabel(role="muted")
        self.round = LiveNumber("Round", 16, Qt.AlignmentFlag.AlignRight)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 0, 4, 0)
        row.setSpacing(14)
        row.addWidget(self.title)
        row.addWidget(self.hint, 1)
        row.addWidget(self.round)
        theme.on_change(self._resize)
        self._resize()

    def refresh(self, model: PlayModel) -> None:
        game = model.game
        last = game.limit if goals.is_puzzle(game) else goals.finish_line(game)
        round = f"Round {model.rounds_shown:,}" + (f" of {last:,}" if last else "")
        self.title.setText(game.setup.title or f"{game.spec.size} machines")
        self.hint.setText(_hint(model))
        self.round.setText(round if game.rounds else "Ready")

    def _resize(self) -> None:
        self.round.setMinimumWidth(theme.px(160))


def _hint(model: PlayModel) -> str:
    game, selected = model.game, model.selected
    if game.backlog:
        return "Catching up…"
    if goals.is_naming(game):
        return "Your pulls are spent. Now name it."
    if goals.is_puzzle(game) and not is_hidden(game):
        return _cost(game, model.counted)
    if goals.is_over(game):
        return "The race is over." if model.racing else "The game is over."
    if model.racing and model.driver.running:
        return "Pull another machine to switch to it."
    if game.rounds == 0 and selected.human:
        size = game.spec.size
        keys = f"1 to {size}" if size < 10 else "1 to 9 or 0"
        whom = " for this visitor" * bool(game.spec.features)
        return f"Which pays best{whom}? Pull one, or press {keys}."
    if isinstance(selected.policy, RidgePolicy):
        return f"Showing the predictions θ·x and the N of {selected.label}"
    return "Showing your Q and N" if selected.human else f"Showing the Q and N of {selected.label}"


def _cost(game: Game, t: int | None) -> str:
    """What a puzzle's pull in round t added to the regret, or else what they all did."""
    ledger, means = game.players[0].ledger, game.means
    if t is None:
        return f"Your regret: the search cost you {number(float(ledger.regret[-1]))}."
    if t == 0:
        return "What did each pull cost?"
    machine, best = int(ledger.choices[t - 1]), means.max()
    working = f"{number(best)} − {number(means[machine])} = {number(best - means[machine])}"
    return f"Regret of pulling machine {machine + 1}: {working}"
