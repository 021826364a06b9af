"""Saving a duel under the student's name."""

import re
from pathlib import Path

from PySide6.QtWidgets import QInputDialog

from bandit_core.duel.match import NAMELESS
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX, Snapshot
from bandit_gui.jobs.threads import in_background
from bandit_gui.services.autosave import file_stem
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import open_once

_LONGEST_NAME = 100


def ask_to_hand_in(context: AppContext, game: Game) -> None:
    def named(name: str) -> None:
        name = " ".join(name.split())[:_LONGEST_NAME]
        context.settings.setValue("duel/name", name)
        stem = " ".join([file_stem(game), *re.findall(r"[\w-]+", name[:40])])
        suggestion = f"{stem}{SUFFIX}"
        context.files.ask_to_save("Hand in", suggestion, lambda p: hand_in(context, game, name, p))

    dialog = QInputDialog(context.window)
    dialog.setWindowTitle("Hand in")
    dialog.setLabelText("Your name, as the leaderboard should show it:")
    dialog.setTextValue(str(context.settings.value("duel/name", "")))
    dialog.setOkButtonText("Save…")
    dialog.textValueSelected.connect(named)
    open_once(dialog)


def hand_in(context: AppContext, game: Game, name: str, path: Path) -> None:
    signed = game.copy()
    assert signed.person is not None
    signed.person.label = name or NAMELESS
    snapshot, message = Snapshot(signed), f"Saved {path.name}. Send this file to your lecturer."
    in_background(context, lambda: snapshot.write(path), lambda _: context.toast(message))
