"""The set-up, as a panel of editors."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QTabWidget, QVBoxLayout, QWidget

from bandit_core.config.presets import preset_cards
from bandit_core.config.setup import Setup
from bandit_core.environment.machines import Machines
from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.features.table_import import ask_for_table
from bandit_gui.screens.lab.players_editor import PlayersEditor
from bandit_gui.screens.lab.size_editor import SizeEditor
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.drift_editor import DriftSchedule
from bandit_gui.widgets.machine_editor import MachineEditor

_WIDTH = 344


class Sidebar(Card):
    """Each editor judges its own part. Parts that are good alone may clash, which is `refused`."""

    changed = Signal(object)  # a Setup
    refused = Signal(str)

    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.setAccessibleName("Set-up")
        self.setup = setup  # the last one that was valid
        self._keys: dict[str, Any] = {}  # edits since then
        self.clash = ""  # what is wrong with them
        self.players, self.size_editor = PlayersEditor(), SizeEditor()
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Parts of the set-up")
        self._pages = [QWidget() for _ in range(3)]
        for title, page in zip(("Players", "Machines", "Drift"), self._pages, strict=True):
            QVBoxLayout(page).setContentsMargins(0, 8, 0, 0)
            area = QScrollArea(widgetResizable=True)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(page)
            self.tabs.addTab(area, title)
        self._place(0, self.players)
        # The other two editors are built when first seen, so that the Lab opens quickly.
        self.machines: MachineEditor | None = None
        self.drifts: DriftSchedule | None = None
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.size_editor)
        self.tabs.currentChanged.connect(self._build_editors)
        self.players.changed.connect(lambda: self.edit(players=list(self.players.entries)))
        self.size_editor.changed.connect(lambda keys: self.edit(**keys))
        theme.changed.connect(self._resize)
        self._resize()
        self.show_setup(setup)

    def show_setup(self, setup: Setup) -> None:
        self.setup, self._keys, self.clash = setup, {}, ""
        self.players.set_entries(setup.players, setup.spec)
        self.size_editor.show_setup(setup)
        if self.machines and self.drifts:
            self.machines.set_machines(setup.machines)
            self.drifts.set_drifts(setup.drift, setup.machines, setup.rounds)
        self._count_drifts()

    def edit(self, **keys: Any) -> None:
        self._keys |= keys
        try:
            if self._keys.keys() & {"machines", "rounds"}:
                bare = self.setup.changed(**self._keys | {"players": [], "drift": []})
                self.players.set_spec(bare.spec)
            self.setup = self.setup.changed(**self._keys)
        except InputError as error:
            self._refuse(error)
            return
        self._keys, self.clash = {}, ""
        if self.drifts:
            self.drifts.rounds = self.setup.rounds
        self._count_drifts()
        self.changed.emit(self.setup)

    def _refuse(self, error: InputError) -> None:
        self.clash = str(error)
        self.refused.emit(self.clash)

    def _build_editors(self) -> None:
        if self.machines is None:
            self.machines = MachineEditor(self.setup.machines, ask_for_table)
            self.drifts = DriftSchedule(self.setup.machines, self.setup.drift, self.setup.rounds)
            self._place(1, self.machines)
            self._place(2, self.drifts)
            self.machines.changed.connect(self._change_machines)
            self.drifts.changed.connect(lambda drifts: self.edit(drift=drifts))

    def _change_machines(self, machines: Machines) -> None:
        assert self.drifts
        self._keys["machines"] = machines
        self.drifts.set_machines(machines)
        try:
            if machines.last_round:
                self.size_editor.limit_rounds(machines.last_round)
                self._keys |= self.size_editor.value()
            self._keys["drift"] = self.drifts.drifts()
        except InputError as error:
            self._refuse(error)
            return
        # A preset's description is about its own machines. The user's own words stay.
        words = self.setup.description
        borrowed = words and any(card.description == words for card in preset_cards())
        self.edit(description="" if borrowed else words)

    def _place(self, page: int, editor: QWidget) -> None:
        layout = self._pages[page].layout()
        assert layout
        layout.addWidget(editor)

    def _count_drifts(self) -> None:
        count = len(self.setup.drift)
        self.tabs.setTabText(2, f"Drift ({count})" if count else "Drift")

    def _resize(self) -> None:
        self.setFixedWidth(theme.px(_WIDTH))
