"""The header's buttons, which lead from one of Duel's pages to another."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_gui.widgets.controls import button


class Navigation(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.duel = button("Last duel", "sword-cross", tip="Go back to your duel")
        self.results = button("Class results", "podium", tip="Go back to the leaderboard")
        self.ladder = button(
            "Challenges", "stairs-up", tip="The ladder. Your duel is kept. (Ctrl+L)"
        )
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for each in (self.duel, self.results, self.ladder):
            layout.addWidget(each)

    def offer(self, *, ladder: bool, duel: bool, results: bool) -> None:
        self.ladder.setVisible(ladder)
        self.duel.setVisible(duel)
        self.results.setVisible(results)
