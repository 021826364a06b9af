"""Challenge files and zipped hand-ins open in Duel, whichever screen they are dropped on."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bandit_gui.hub import Hub


def install(hub: Hub) -> None:
    def open_challenge(path: Path) -> None:
        from bandit_core.duel.sharing import load_challenge

        hub.open_setup("duel", load_challenge(path))

    hub.file_openers[".duel"] = open_challenge
    hub.file_openers[".zip"] = lambda path: hub.show_screen("duel").score_games([path])
