"""Who did best, what that means, and the way into single runs."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedWidget, QTabBar

from bandit_core.lab import PlayerResult
from bandit_core.report import words
from bandit_core.report.ranking_table import RankBy, RankingTable, ranking_table, table_gains
from bandit_core.tables import gain
from bandit_gui import theme
from bandit_gui.screens.lab.model import LabResults
from bandit_gui.screens.lab.preparer import Preparer
from bandit_gui.screens.lab.ranking_view import RankingView
from bandit_gui.screens.lab.table_page import TablePage
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import label, tooltip

RUNS = {"best_run": "&Best", "median_run": "&Median", "worst_run": "&Worst"}
_HINT = "Select a player to compare it with the leader, or two to compare them."


class RankingCard(Card):
    run_chosen = Signal(object, object, str, str)  # LabResults, PlayerResult, one of RUNS, screen
    height_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ranking")
        self._answer: LabResults | None = None  # the one on show
        self._latest: LabResults | None = None  # which may still be being ranked
        self.by: RankBy = "regret"
        self._gains: dict[str, gain.Gain] = {}
        self.table, self.machines = RankingView(), TablePage()
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Ranking or machines")
        self.tabs.addTab("Ranking")
        self.tabs.addTab("The table's machines")
        self.verdict = label(wrap=True)
        self.verdict.setToolTip(tooltip(_HINT))
        self._caveat = label(gain.CAVEAT, "note", wrap=True)
        self._preparer = Preparer(self)
        self.menu = QMenu("&Open a run", self)
        for screen in ("learn", "play"):
            for run, name in RUNS.items():
                name = name if screen == "learn" else name.replace("&", "")
                text = f"{name} run in {screen.title()}"
                add_action(self.menu, text, partial(self._open, run, screen))
            self.menu.addSeparator()
        tip = "The selected player's best, median or worst run by regret, pull for pull"
        self.open = button("Open a run", "motion-play-outline", tip=tip)
        self.open.setMenu(self.menu)
        self._arrange()
        self.table.chosen.connect(self._explain)
        self.table.rank_wanted.connect(self._rank_by)
        self.table.activated.connect(lambda: self._open("median_run", "learn"))
        self.machines.ready.connect(self._explain)
        self.machines.ready.connect(self._ask_for_height)
        theme.on_change(self._ask_for_height)
        self.show_answer(None)

    def _arrange(self) -> None:
        pages = QStackedWidget()
        pages.addWidget(self.table)
        pages.addWidget(self.machines)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._explain)
        self.tabs.currentChanged.connect(self._ask_for_height)
        top = QHBoxLayout()
        top.setSpacing(12)
        top.addWidget(self.tabs)
        top.addWidget(self.verdict, 1)
        top.addWidget(self.open)
        self.body.setContentsMargins(12, 8, 12, 10)
        self.body.addLayout(top)
        self.body.addWidget(pages, 1)
        self.body.addWidget(self._caveat)

    def show_answer(self, answer: LabResults | None) -> None:
        answer = self._latest = answer.chosen if answer else None
        # A gain goes through the whole table, however small the answer.
        slow = answer is not None and answer.results.setup.machines.kind == "data"
        self._preparer.prepare(
            answer, partial(_rank, answer, self.by), partial(self._show, answer), slow=slow
        )

    def _show(self, answer: LabResults | None, found: tuple[RankingTable, list[gain.Gain]]) -> None:
        (table, gains), before = found, self.wanted_height()
        self._answer, self._gains = answer, {each.label: each for each in gains}
        self.table.show_table(table, answer.styles if answer else {})
        self._caveat.setVisible(bool(gains))
        machines = answer.results.setup.machines if answer else None
        self.tabs.setVisible(self.machines.show_machines(machines))
        if self.tabs.isHidden():
            self.tabs.setCurrentIndex(0)
        for part in (self.open, self.menu):
            part.setEnabled(bool(table.standings))
        self._explain()
        if self.wanted_height() != before:
            self._ask_for_height()

    def _rank_by(self, by: RankBy) -> None:
        self.by = by
        self.show_answer(self._latest)

    def _ask_for_height(self) -> None:
        self.height_wanted.emit(self.wanted_height())

    def wanted_height(self) -> int:
        """Room for the first few players, or machines."""
        rest = theme.px(24 if self._caveat.isHidden() else 66) + 6
        rows = self.table.sizeHint().height()
        if self.tabs.currentIndex():
            rows = max(rows, self.machines.height_for(min(self.machines.rowCount(), 5.5)))
        return rows + self.open.sizeHint().height() + rest

    def _subject(self) -> PlayerResult:
        return (self.table.selected() or self.table.players)[0]

    def _explain(self) -> None:
        verdict = self.machines.verdict if self.tabs.currentIndex() else self._verdict()
        problem = self.table.players[0].problem if self.table.players else ""
        self.verdict.setText(f"{problem}: {verdict}" if problem else verdict)

    def _verdict(self) -> str:
        players, selected = self.table.players, self.table.selected()
        if not self._answer or not players:
            return ""
        setup = self._answer.results.setup
        if len(selected) < 2 and (gained := self._gains.get(self._subject().label)):
            return gain.sentence(gained, setup)
        pair = list({player.label: player for player in [*selected[:2], *players[:2]]}.values())
        if len(pair) < 2 and not self._answer.complete and len(setup.entrants()) > 1:
            return "The other players have no runs yet."
        if len(pair) < 2:
            return "Add another player, or sweep a parameter, to compare."
        span = "In rounds {:,} to {:,}, ".format(*setup.window) if setup.window else ""
        return span + words.comparison(pair[0], pair[1], len(players))

    def _open(self, run: str, screen: str) -> None:
        if self.table.players:
            self.run_chosen.emit(self._answer, self._subject(), run, screen)


def _rank(answer: LabResults | None, by: RankBy) -> tuple[RankingTable, list[gain.Gain]]:
    if answer is None or not len(results := answer.results):
        return RankingTable([], []), []
    gains = table_gains(results)
    return ranking_table(results, gains, by), gains
