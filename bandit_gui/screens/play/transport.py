"""The buttons under the machines."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from bandit_gui import theme
from bandit_gui.jobs.driver import FLAT_OUT, GameDriver
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label

SPEEDS = (1, 2, 3, 5, 10, 20, 30, 60, 100, 300, 1000, 3000, 10_000, FLAT_OUT)
USUAL_SPEED = 20


class PlayTransport(QWidget):
    def __init__(self, settings: QSettings, driver: GameDriver) -> None:
        super().__init__()
        self._settings, self._driver = settings, driver
        self.run = button("Run", "play", "primary", "Let the algorithms play (Space)")
        self.step = button("Step", "step-forward", tip="Let the algorithms play one round (Right)")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(SPEEDS) - 1)
        self.slider.setPageStep(2)
        self.slider.setAccessibleName("Speed")
        self.readout = label(role="muted")
        self.drift = QToolButton()
        self.drift.setText("DRIFT")
        self.drift.setIcon(theme.icon("lightning-bolt", "card"))
        self.drift.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.drift.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.drift.setAccessibleName("Drift")
        self.drift.setToolTip("Change the machines without telling anyone how (D)")
        theme.set_role(self.drift, "drift")
        self.new = button("New game", "restart", tip="The same machines and players, fresh luck")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.run, self.step, self.slider, self.readout):
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(self.drift)
        row.addWidget(self.new)
        theme.changed.connect(self._resize)
        self._resize()
        remembered = settings.value("play/speed")
        speed = next((speed for speed in SPEEDS if str(speed) == remembered), USUAL_SPEED)
        self.slider.setValue(SPEEDS.index(speed))
        self._apply_speed()
        self.slider.valueChanged.connect(self._apply_speed)
        driver.running_changed.connect(self._show_running)

    def _show_running(self, running: bool) -> None:
        self.run.setText("Pause" if running else "Run")
        self.run.setIcon(theme.icon("pause" if running else "play", "on_primary"))

    def _apply_speed(self) -> None:
        self._driver.speed = speed = SPEEDS[self.slider.value()]
        rounds = "1 round" if speed == 1 else f"{speed:,} rounds"
        self.readout.setText("Flat out" if speed == FLAT_OUT else f"{rounds}/s")
        self.slider.setAccessibleDescription(self.readout.text())
        self._settings.setValue("play/speed", str(speed))

    def _resize(self) -> None:
        self.run.setMinimumWidth(theme.px(88))
        self.slider.setMaximumWidth(theme.px(170))
        self.drift.setMinimumWidth(theme.px(124))
