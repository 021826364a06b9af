"""The row of machines."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from bandit_core.explain.glossary import explained
from bandit_gui import theme
from bandit_gui.widgets.events import shows_focus
from bandit_gui.widgets.machines.belt import Belt, Transit
from bandit_gui.widgets.machines.cabinet import Cabinets
from bandit_gui.widgets.machines.clock import Clock
from bandit_gui.widgets.machines.face import Face, Scene, Scope, Truth
from bandit_gui.widgets.machines.handle import Handle
from bandit_gui.widgets.machines.jolt import draw_jolt, shake
from bandit_gui.widgets.machines.tile import Tiles
from bandit_gui.widgets.machines.visitor_card import Visit, VisitorCard
from bandit_gui.widgets.painting import SMOOTH, write
from bandit_gui.widgets.text import tooltip

MOST_CABINETS = 12
_FAVOURITE = 5  # pulls; with fewer, every machine that was tried would be lit


class Areas(NamedTuple):
    """Those of parts that a game does without are empty."""

    machines: QRectF
    visitor: QRectF
    note: QRectF
    belt: QRectF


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
        self.visitor, self.belt = VisitorCard(self, self.clock), Belt(self, self.clock)
        self._progress = ""
        self._parts: tuple[bool, ...] = (False,) * 5  # which of them `_fit_parts` found
        self.clock.spun.connect(self._repaint)
        self.clock.shaken.connect(self.update)
        self.setAccessibleName("Machines")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        theme.on_change(self._restyle)
        self.set_machines(2)

    @property
    def compact(self) -> bool:
        """Whether the machines are tiles in a grid rather than cabinets in a line."""
        return len(self.faces) > MOST_CABINETS

    @property
    def scope(self) -> Scope | None:
        return self._scene.scope

    @property
    def note(self) -> str:
        """The line under the machines."""
        scope = self.scope.sentence if self.scope and self.compact else ""
        return f"{self._progress} {scope}".strip()

    def areas(self, box: QRectF) -> Areas:
        """How its parts share a box."""
        px, rest, areas = theme.px, QRectF(box), Areas(QRectF(), QRectF(), QRectF(), QRectF())
        if self.belt.transit:
            rest.setBottom(rest.bottom() - px(42))
            areas = areas._replace(
                belt=QRectF(box.left(), box.bottom() - px(38), box.width(), px(38))
            )
        if self.visitor.visit:
            width = round(
                min(px(200 if self.visitor.visit.visitor.features else 170), box.width() * 0.27)
            )
            areas = areas._replace(visitor=QRectF(box.left(), box.top(), width, rest.height()))
            rest.setLeft(rest.left() + width + px(6))
        if self.note:
            rest.setBottom(rest.bottom() - px(22))
            areas = areas._replace(note=QRectF(rest.left(), rest.bottom(), rest.width(), px(22)))
        return areas._replace(machines=rest)

    def draw_note(self, painter: QPainter, box: QRectF) -> None:
        stopped = any(face.recommended for face in self.faces)
        ink = theme.colour("good" if stopped else "muted")
        write(painter, box, self.note, theme.px(14 if stopped else 13), ink, bold=stopped)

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

    def set_visit(self, visit: Visit | None, scope: Scope | None = None) -> None:
        """Who stands at the machines, and whom their Q and N are for."""
        self.visitor.set_visit(visit)
        if scope != self.scope:
            self._scene.scope = scope
            self._refresh(*self.faces)
        self._fit_parts()

    def set_payees(self, looks: Mapping[int, int], pulls: Mapping[int, int]) -> None:
        """By machine: the figure of the visitor whom its payout was for, and the pulls it sums."""
        self._assign("payee", (looks.get(face.index) for face in self.faces))
        self._assign("paid_pulls", (pulls.get(face.index, 1) for face in self.faces))

    def set_transit(
        self, transit: Transit | None, pending: Mapping[int, tuple[int, int]] = {}
    ) -> None:
        """The rewards on their way; by machine, how many and the rounds to the next.

        If some have just landed, the machines that show a payout act it out.
        """
        self._assign("pending", (pending.get(face.index) for face in self.faces))
        if self.belt.set_transit(transit):
            for face in filter(lambda face: face.payout, self.faces):
                face.land(self.clock.spin(face.index))
        self._fit_parts()

    def set_progress(
        self, words: str = "", dropped: Sequence[bool] | None = None, recommended: int | None = None
    ) -> None:
        """How far a policy that stops has got."""
        self._progress = words
        self._assign("dropped", dropped or [False] * len(self.faces))
        self._assign("recommended", (face.index == recommended for face in self.faces))
        self._fit_parts()

    def pull_lever(self, machine: int) -> None:
        """Act out a pull whose reward comes later."""
        self.faces[machine].pulled_at = self.clock.spin(machine)
        self._repaint(machine)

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
        return QSize(300, (190 if len(self.faces) > 40 else 140) + 42 * bool(self.belt.transit))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._scene.now = time.monotonic()
        jolt = self.clock.jolt_progress()
        artist, region = self._art(), event.region()
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            if self.note:
                self.draw_note(painter, self.areas(QRectF(self.rect())).note)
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
            if isinstance(handle, Handle):
                text = f"{handle.accessibleName()}\n{handle.accessibleDescription()}"
                text += f"\n{self.scope.sentence}" if self.scope else ""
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
            area, ratio = self.areas(QRectF(self.rect())).machines, self.devicePixelRatioF()
            self._artist = kind(area, len(self.faces), ratio, self._revealed(), bool(self.scope))
        return self._artist

    def _fit_parts(self) -> None:
        if self.note != self.accessibleDescription():
            self.setAccessibleDescription(self.note)
            self.update(self.areas(QRectF(self.rect())).note.toAlignedRect())
        visit = self.visitor.visit
        parts = visit, visit and visit.visitor.features, self.scope, self.belt.transit, self.note
        if (present := tuple(map(bool, parts))) != self._parts:
            self._parts = present
            self._restyle()

    def _restyle(self) -> None:
        self.updateGeometry()
        self._arrange()

    def _arrange(self) -> None:
        self._artist = None
        areas = self.areas(QRectF(self.rect()))
        for part, area in ((self.visitor, areas.visitor), (self.belt, areas.belt)):
            part.setGeometry(area.toRect())
            part.setVisible(not area.isEmpty())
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
            handle.setAccessibleDescription(face.describe(self.scope))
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
