"""The set-up, as a panel of editors."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QScrollArea, QSlider, QTabWidget, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.environment.machines import Machines
from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.features.table_import import ask_for_table
from bandit_gui.screens.lab.document import LabDocument
from bandit_gui.screens.lab.players_editor import PlayersEditor
from bandit_gui.screens.lab.regret_editor import RegretEditor
from bandit_gui.screens.lab.size_editor import SizeEditor
from bandit_gui.screens.lab.vary_editor import VaryEditor
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.drift_editor import DriftSchedule
from bandit_gui.widgets.late_rewards import LateRewards
from bandit_gui.widgets.machine_editor import MachineEditor
from bandit_gui.widgets.text import ElidedLabel

_WIDTH = 344
PAGES = ("Players", "Machines", "Drift", "Vary")


class Sidebar(Card):
    """Each editor judges its own part, and the document judges the whole."""

    def __init__(self, document: LabDocument) -> None:
        super().__init__()
        self.setAccessibleName("Set-up")
        self._document = document
        self.players, self.size_editor = PlayersEditor(document.seats), SizeEditor()
        self.scope = ElidedLabel(role="muted")
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Parts of the set-up")
        self._pages = [QVBoxLayout(QWidget(self)) for _ in PAGES]
        for title, page in zip(PAGES, self._pages, strict=True):
            page.setContentsMargins(0, 8, 0, 0)
            area = QScrollArea(widgetResizable=True)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(page.parentWidget() or QWidget())
            self.tabs.addTab(area, title)
        self._pages[0].addWidget(self.players)
        # The other editors are built when first seen, so that the Lab opens quickly.
        self.machines: MachineEditor | None = None
        self.drifts: DriftSchedule | None = None
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.scope)
        self.body.addWidget(self.size_editor)
        self.tabs.currentChanged.connect(self._build_editors)
        self.tabs.currentChanged.connect(self._follow)
        self.players.changed.connect(lambda: self.edit(players=list(self.players.entries)))
        self.size_editor.changed.connect(lambda keys: self.edit(**keys))
        document.opened.connect(lambda: self.players.listing.setCurrentRow(0))
        document.reloaded.connect(self._show)
        document.changed.connect(self._follow)
        theme.on_change(self._resize)
        self._resize()
        self._show()

    @property
    def setup(self) -> Setup:
        return self._document.setup

    def edit(self, **keys: Any) -> None:
        held = [slider for slider in self.findChildren(QSlider) if slider.isSliderDown()]
        for slider in held:
            slider.sliderReleased.connect(self._end_drag, Qt.ConnectionType.UniqueConnection)
        self._document.edit(dragging=bool(held), **keys)

    @Slot()
    def _end_drag(self) -> None:
        self._document.end_drag()

    def _show(self) -> None:
        setup = self._document.shown
        self.players.set_entries(setup.players, setup.spec)
        self.size_editor.show_setup(setup)
        if self.machines and self.drifts:
            self.machines.set_machines(setup.machines)
            self.drifts.set_drifts(setup.drift, setup.machines, setup.rounds)
            self.arrival.set_timing(setup.delay, setup.batch)
        self._follow()

    def _follow(self) -> None:
        """What one part's edit means for the others."""
        setup = self._document.shown
        self.players.set_spec(setup.spec)
        if self.drifts:
            self.drifts.rounds = setup.rounds
            self.regret.show_setup(setup)
            for key in ("delay", "batch"):
                getattr(self.arrival, key).setEnabled(not (setup.vary and setup.vary.key == key))
        problems = len(setup.vary.values if setup.vary else setup.problems)
        for page, count in ((2, len(setup.drift)), (3, problems)):
            self.tabs.setTabText(page, f"{PAGES[page]} ({count})" if count else PAGES[page])
        self.scope.setText(scope := self._scope(setup))
        self.scope.setVisible(bool(scope))

    def _scope(self, setup: Setup) -> str:
        """Which problems the page on show is about, where that is not plain."""
        key, row = PAGES[self.tabs.currentIndex()].lower(), self._document.problem
        if setup.problems and key != "vary":
            entry = setup.problems[row]
            label = entry.label or f"Problem {row + 1}"
            return (
                f"{key.title()} of {label} alone"
                if key in entry.keys
                else f"{key.title()} shared by the problems"
            )
        if setup.vary and setup.vary.key == "rounds":
            return "The rounds are set under Vary."
        if setup.vary and key == "machines":
            return f"The {setup.vary.title_of(setup.vary.key).lower()} is set under Vary."
        return ""

    def _build_editors(self) -> None:
        if self.machines is not None:
            return
        setup = self._document.shown
        self.machines = MachineEditor(setup.machines, ask_for_table)
        self.drifts = DriftSchedule(setup.machines, setup.drift, setup.rounds)
        self.arrival, self.regret = LateRewards(setup.delay, setup.batch), RegretEditor()
        self.vary = VaryEditor(self._document)
        for page, editor, foot in ((1, self.machines, self.arrival), (2, self.drifts, self.regret)):
            self._pages[page].addWidget(editor, 1)
            self._pages[page].addWidget(foot)
            foot.changed.connect(lambda keys: self.edit(**keys))
        self._pages[3].addWidget(self.vary)
        self.machines.changed.connect(self._change_machines)
        self.drifts.changed.connect(lambda drifts: self.edit(drift=drifts))

    def _change_machines(self, machines: Machines) -> None:
        assert self.drifts
        keys: dict[str, Any] = {"machines": machines}
        self.drifts.set_machines(machines)
        with suppress(InputError):  # The document then names what does not fit.
            if machines.last_round:
                self.size_editor.limit_rounds(machines.last_round)
                keys |= self.size_editor.value()
            keys["drift"] = self.drifts.drifts()
        self.edit(**keys)

    def _resize(self) -> None:
        self.setFixedWidth(theme.px(_WIDTH))
