"""The presets, by course."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from bandit_core.config.presets import preset_cards
from bandit_core.config.toml import load_preset
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.text import literal, tooltip

_SUBMENU_FROM = 3  # presets in a family


class PresetMenu(QMenu):
    """Filled when first shown, after any actions that its owner has added."""

    chosen = Signal(object)  # a Setup

    def __init__(self, parent: QWidget) -> None:
        super().__init__("&Presets", parent, toolTipsVisible=True)
        self._filled = False
        self.aboutToShow.connect(self.fill)

    def fill(self) -> None:
        if self._filled:
            return
        self._filled = True
        for family, members in groupby(preset_cards(), lambda card: card.family):
            cards = list(members)
            menu = self.addMenu(family) if len(cards) >= _SUBMENU_FROM else self
            menu.setToolTipsVisible(True)
            for card in cards:
                action = add_action(menu, literal(card.title), partial(self._choose, card.name))
                action.setToolTip(tooltip(card.description))
                action.setData(card.name)

    def _choose(self, name: str) -> None:
        self.chosen.emit(load_preset(name))
