"""Saved games. docs/files.md describes the format."""

from bandit_core.game.saved.audit import audit
from bandit_core.game.saved.header import SUFFIX
from bandit_core.game.saved.reading import load_game
from bandit_core.game.saved.writing import Snapshot, save_game

__all__ = ["SUFFIX", "Snapshot", "audit", "load_game", "save_game"]
