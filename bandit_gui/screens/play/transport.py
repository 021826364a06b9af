"""The buttons under the machines."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from bandit_gui import theme
from bandit_gui.jobs.driver import FLAT_OUT, GameDriver
from bandit_gui.widgets.actions import key_text
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label

SPEEDS = (1, 2, 3, 5, 10, 20, 30, 60, 100, 300, 1000, 3000, 10_000, FLAT_OUT)
USUAL_SPEED, RACE_SPEED = 20, 3


class PlayTransport(QWidget):
    def __init__(self, settings: QSettings, driver: GameDriver) -> None:
        super().__init__()
        self._settings, self._driver = settings, driver
        self.run = button("Run", "play", "primary")
        self.step = button("Step", "step-forward")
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
        self.new = button(
            "New game", "restart", tip=f"The same players on fresh luck ({key_text('Ctrl+N')})"
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.run, self.step, self.slider, self.readout):
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(self.drift)
        row.addWidget(self.new)
        theme.on_change(self._resize)
        self._resize()
        self._key = ""
        self.set_racing(False)
        self.slider.valueChanged.connect(self._apply_speed)
        driver.running_changed.connect(self._show_running)

    def set_racing(self, racing: bool) -> None:
        """A race has a speed of its own, at which a person can still steer."""
        key, usual = ("play/race_speed", RACE_SPEED) if racing else ("play/speed", USUAL_SPEED)
        if key == self._key:
            return
        self._key, remembered = key, self._settings.value(key)
        speed = next((speed for speed in SPEEDS if str(speed) == remembered), usual)
        self.slider.setValue(SPEEDS.index(speed))
        self._apply_speed()
        does = "Repeat your last pull" if racing else "Let the algorithms play"
        self.run.setToolTip(f"{does}, round after round (Space)")
        self.step.setToolTip(f"{does} for one round (Right)")

    def _show_running(self, running: bool) -> None:
        self.run.setText("Pause" if running else "Run")
        self.run.setIcon(theme.icon("pause" if running else "play", "on_primary"))

    def _apply_speed(self) -> None:
        self._driver.speed = speed = SPEEDS[self.slider.value()]
        rounds = "1 round" if speed == 1 else f"{speed:,} rounds"
        self.readout.setText("Flat out" if speed == FLAT_OUT else f"{rounds}/s")
        self.slider.setAccessibleDescription(self.readout.text())
        self._settings.setValue(self._key, str(speed))

    def _resize(self) -> None:
        self.run.setMinimumWidth(theme.px(88))
        self.slider.setMaximumWidth(theme.px(170))
        self.drift.setMinimumWidth(theme.px(124))
