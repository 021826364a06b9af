"""The strip across the top: the four screens, and the controls of the one on show."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QWidget

from bandit_gui import theme
from bandit_gui.services.context import ScreenName
from bandit_gui.widgets.controls import button

# Each screen's icon, and the question it answers.
SCREENS: dict[ScreenName, tuple[str, str]] = {
    "play": ("slot-machine", "What happens if I pull this, or let UCB1 pull?"),
    "duel": ("sword-cross", "Can I beat the algorithm, and was it skill?"),
    "learn": ("school", "Why did it choose that machine?"),
    "lab": ("flask", "Which policy is better here, and how sure is that?"),
}


class HeaderBar(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        theme.set_role(self, "bar")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 3, 10, 6)
        self._row.setSpacing(4)
        self._controls: dict[ScreenName, QWidget] = {}
        self.tabs = {name: button(name.title(), SCREENS[name][0], "nav") for name in SCREENS}
        for name, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tab.setToolTip(SCREENS[name][1])
            tab.clicked.connect(lambda _checked=False, name=name: self._choose(name))
            self._row.addWidget(tab)
        self._row.addStretch()

    def add_status(self, status: QWidget) -> None:
        """Shown beside the tabs, on every screen."""
        self._row.insertWidget(len(self.tabs), status)

    def add_controls(self, name: ScreenName, controls: QWidget) -> None:
        self._controls[name] = controls
        controls.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._row.addWidget(controls)

    def select(self, name: ScreenName) -> None:
        """The tabs are no button group, since Tab would then stop at only one of them."""
        for owner, tab in self.tabs.items():
            tab.setChecked(owner == name)
        for owner, controls in self._controls.items():
            controls.setVisible(owner == name)

    def _choose(self, name: ScreenName) -> None:
        self.select(name)
        self.chosen.emit(name)
