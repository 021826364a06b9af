"""The user's choice of theme, zoom and motion, applied and remembered."""

from PySide6.QtCore import QObject

from bandit_gui import theme
from bandit_gui.services.context import AppContext

ZOOMS = (0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5)
PRESENTING_ZOOM = 1.25
# The least room, in pixels at scale 1, in which a screen's machines and charts can still be read.
LEAST_WIDTH, LEAST_HEIGHT = 850, 440


class Look(QObject):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context = context
        # The file may have been edited: whatever is not understood falls back to the default.
        remembered = context.settings.value
        self.light = remembered("look/theme") == "light"
        self.motion = remembered("look/motion") != "off"
        self.zoom = next((zoom for zoom in ZOOMS if str(zoom) == remembered("look/zoom")), 1.0)
        context.presentation_changed.connect(self._apply)
        self._apply()

    def refit(self) -> None:
        """The window has another size, and may hold more or less of the chosen zoom."""
        if self._fitting_scale() != self._scale:
            self._apply()

    def set_light(self, light: bool) -> None:
        self.light = light
        self._remember("theme", "light" if light else "dark")

    def set_motion(self, motion: bool) -> None:
        self.motion = motion
        self._remember("motion", "on" if motion else "off")

    def zoom_by(self, steps: int) -> None:
        largest = self._largest()
        place = ZOOMS.index(min(self.zoom, largest)) + steps
        if place > ZOOMS.index(largest):
            self._context.toast(f"Zoom {largest:.0%} is the most that this window holds.")
        else:
            self.set_zoom(ZOOMS[max(place, 0)])

    def set_zoom(self, zoom: float) -> None:
        self.zoom = zoom
        self._remember("zoom", str(zoom))
        self._context.toast(f"Zoom {zoom:.0%}")

    def _remember(self, key: str, value: str) -> None:
        self._context.settings.setValue(f"look/{key}", value)
        self._apply()

    def _apply(self) -> None:
        self._scale = self._fitting_scale()
        theme.apply("light" if self.light else "dark", self._scale, self.motion)

    def _fitting_scale(self) -> float:
        return min(
            self.zoom * (PRESENTING_ZOOM if self._context.presenting else 1), self._largest()
        )

    def _largest(self) -> float:
        window = self._context.window
        room = min(window.width() / LEAST_WIDTH, window.height() / LEAST_HEIGHT)
        return max(zoom for zoom in ZOOMS if zoom <= max(room, 1))
