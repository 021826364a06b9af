"""Your own algorithm: loading a policy file, following it as it is edited, and checking it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bandit_gui.features.own_policy.menu import OwnMenu

if TYPE_CHECKING:
    from bandit_gui.app.context import AppContext


def install(context: AppContext) -> None:
    menu = OwnMenu(context)
    context.add_action("file", menu.menuAction())
    context.policy_requested.connect(menu.load)
    context.file_openers[".py"] = menu.offer
