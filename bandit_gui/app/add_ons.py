"""Features that belong to no one screen."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bandit_gui.app.context import AppContext

ADD_ONS: tuple[str, ...] = (
    "bandit_gui.features.table_import.add_on",
    "bandit_gui.features.own_policy",
    "bandit_gui.screens.duel.add_on",
)
"""Modules with an `install(context)`. They are imported as the window opens, so must be light."""


def install_add_ons(context: AppContext) -> None:
    for name in ADD_ONS:
        import_module(name).install(context)
