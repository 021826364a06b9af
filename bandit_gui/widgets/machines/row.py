"""The row of machines."""

import time
from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QEvent, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from bandit_core.explain.glossary import explained
from bandit_gui import theme
from bandit_gui.widgets.events import shows_focus
from bandit_gui.widgets.machines.cabinet import Cabinets
from bandit_gui.widgets.machines.clock import Clock
from bandit_gui.widgets.machines.face import Face, Scene, Truth
from bandit_gui.widgets.machines.handle import Handle
from bandit_gui.widgets.machines.jolt import draw_jolt, shake
from bandit_gui.widgets.machines.tile import Tiles
from bandit_gui.widgets.painting import SMOOTH
from bandit_gui.widgets.text import tooltip

MOST_CABINETS = 12
_FAVOURITE = 5  # pulls; with fewer, every machine that was tried would be lit


class MachineRow(QWidget):
    """Shows what it is told and reports presses; it decides no outcome. Machines count from 0."""

    pulled = Signal(int)
    arranged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.faces: list[Face] = []
        self._handles: list[Handle] = []
        self._scene = Scene()
        self._artist: Cabinets | Tiles | None = None
        self.clock = Clock(self)
        self.clock.spun.connect(self._repaint)
        self.clock.shaken.connect(self.update)
        self.setAccessibleName("Machines")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        theme.changed.connect(self._restyle)
        self.set_machines(2)

    @property
    def compact(self) -> bool:
        """Whether the machines are tiles in a grid rather than cabinets in a line."""
        return len(self.faces) > MOST_CABINETS

    def machine(self, machine: int) -> Handle:
        return self._handles[machine]

    def extents(self) -> list[tuple[float, float]]:
        """Each machine's left and right edge in this widget. `arranged` announces a change."""
        cells = (self._art().cell(face.index) for face in self.faces)
        return [(cell.left(), cell.right()) for cell in cells]

    def set_machines(self, names: Sequence[str] | int) -> None:
        """Calling again with the same names changes nothing."""
        if isinstance(names, int):
            names = [f"Machine {machine + 1}" for machine in range(names)]
        if list(names) == [face.name for face in self.faces]:
            return
        self.faces = [Face(machine, name) for machine, name in enumerate(names)]
        self.clock.forget_spins()
        self._match_handles()
        self._restyle()

    def set_stats(
        self, q: Iterable[float], n: Iterable[float], last: Iterable[float | None]
    ) -> None:
        """One player's view of every machine. NaN stands for no estimate, or no payout yet."""
        counts = list(n)
        for face, estimate, pulls, payout in zip(self.faces, q, counts, last, strict=True):
            if face.set_stats(estimate, pulls, payout):
                self._refresh(face)
        if self.compact:
            most = max(_FAVOURITE, *counts)
            self._assign("heat", (round(pulls / most, 1) if pulls > 0 else 0 for pulls in counts))

    def set_pullable(self, pullable: bool) -> None:
        """While False, presses are ignored and the keys go dark."""
        if pullable != self._scene.pullable:
            self._scene.pullable = pullable
            self._set_cursor()
            self.update()

    def set_pullers(self, pulls: Mapping[int, int]) -> None:
        """Put each player's marker on the machine that it pulled."""
        pullers: dict[int, tuple[int, ...]] = {}
        for player, machine in pulls.items():
            pullers[machine] = (*pullers.get(machine, ()), player)
        self._assign("pullers", (pullers.get(face.index, ()) for face in self.faces))

    def set_highlight(self, machines: Iterable[int]) -> None:
        chosen = set(machines)
        self._assign("highlighted", (face.index in chosen for face in self.faces))

    def set_truths(self, truths: Sequence[Truth] | None) -> None:
        """Reveal the machines, or with None forget everything that was revealed."""
        revealed = self._revealed()
        self._assign("truth", truths or [None] * len(self.faces))
        if truths and self._scene.fit(truths):
            self.update()
        if revealed != self._revealed():
            self._arrange()

    def spin(self, machine: int, payout: float) -> None:
        """Act out a pull that has already happened. A spin in progress is simply overtaken."""
        face = self.faces[machine]
        face.spin(payout, self.clock.spin(machine))
        self._refresh(face)

    def jolt(self) -> None:
        """Show that a drift happened. It looks the same whatever changed."""
        self.clock.jolt()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(760), theme.px(250))

    def minimumSizeHint(self) -> QSize:
        # Not scaled, so that a large scale cannot push the window off a small screen.
        return QSize(300, 190 if len(self.faces) > 40 else 140)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._scene.now = time.monotonic()
        jolt = self.clock.jolt_progress()
        artist, region = self._art(), event.region()
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            for face, handle in zip(self.faces, self._handles, strict=True):
                if jolt < 1:
                    shake(painter, artist.cell(face.index), face.index, jolt)
                if region.intersects(handle.geometry()):
                    artist.paint(painter, face, self._scene)
            if jolt < 1:
                draw_jolt(painter, self.rect(), jolt)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            self._arrange()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            handle = self.childAt(event.pos())
            if handle:
                text = f"{handle.accessibleName()}\n{handle.accessibleDescription()}"
                QToolTip.showText(
                    event.globalPos(), tooltip(f"{text}\n\n{explained('Q', 'N')}"), handle
                )
            return True
        return super().event(event)

    def _revealed(self) -> bool:
        return bool(self.faces[0].truth)

    def _art(self) -> Cabinets | Tiles:
        if self._artist is None:
            kind = Tiles if self.compact else Cabinets
            size, ratio = QSizeF(self.size()), self.devicePixelRatioF()
            self._artist = kind(size, len(self.faces), ratio, self._revealed())
        return self._artist

    def _restyle(self) -> None:
        self.updateGeometry()
        self._arrange()

    def _arrange(self) -> None:
        self._artist = None
        for machine, handle in enumerate(self._handles):
            handle.setGeometry(self._art().cell(machine).toAlignedRect())
        self.update()
        self.arranged.emit()

    def _match_handles(self) -> None:
        """Handles are kept where they can be, and with them the focus and the tab order."""
        while len(self._handles) > len(self.faces):
            spare = self._handles.pop()
            spare.blockSignals(True)
            spare.hide()
            spare.deleteLater()
        for handle in self._handles:
            handle.set_tab_stop(True)  # Qt orders only widgets that take the focus.
        while len(self._handles) < len(self.faces):
            handle = Handle(len(self._handles), self)
            handle.pulled.connect(self._pull)
            handle.touched.connect(self._touch)
            handle.moved.connect(self._move_focus)
            if self._handles:
                self.setTabOrder(self._handles[-1], handle)
            self._handles.append(handle)
            handle.show()
        for face, handle in zip(self.faces, self._handles, strict=True):
            face.focused = shows_focus(handle)
            handle.in_grid = self.compact
            handle.set_tab_stop(face.index == 0 or not self.compact)
            handle.setAccessibleName(face.title)
        self._set_cursor()
        self._refresh(*self.faces)

    def _set_cursor(self) -> None:
        shapes = Qt.CursorShape
        for handle in self._handles:
            handle.setCursor(
                shapes.PointingHandCursor if self._scene.pullable else shapes.ArrowCursor
            )

    def _assign(self, field: str, values: Iterable[object]) -> None:
        for face, value in zip(self.faces, values, strict=True):
            if getattr(face, field) != value:
                setattr(face, field, value)
                self._refresh(face)

    def _refresh(self, *faces: Face) -> None:
        for face in faces:
            handle = self._handles[face.index]
            handle.setAccessibleDescription(face.describe())
            self._repaint(face.index)

    def _repaint(self, machine: int) -> None:
        self.update(self._handles[machine].geometry())

    def _pull(self, machine: int) -> None:
        if self._scene.pullable:
            self.pulled.emit(machine)

    def _touch(self, machine: int) -> None:
        face, handle = self.faces[machine], self._handles[machine]
        face.hovered, face.focused = handle.underMouse(), shows_focus(handle)
        self._refresh(face)

    def _move_focus(self, machine: int, columns: int, rows: int) -> None:
        artist = self._art()
        target = machine + columns + rows * (artist.columns if isinstance(artist, Tiles) else 1)
        if 0 <= target < len(self.faces):
            self._handles[machine].set_tab_stop(not self.compact)
            self._handles[target].set_tab_stop(True)
            self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            self._handles[target].setFocus(Qt.FocusReason.TabFocusReason)
