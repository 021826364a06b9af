"""Where the user's settings and autosaved games are kept."""

from pathlib import Path

from platformdirs import user_config_path, user_data_path
from PySide6.QtCore import QObject, QSettings

APP = "bandit-arcade"


def data_folder() -> Path:
    """Holds the autosaved games. It may not exist yet."""
    return user_data_path(APP, appauthor=False).resolve()


def open_settings(parent: QObject) -> QSettings:
    file = user_config_path(APP, appauthor=False) / "settings.ini"
    return QSettings(str(file), QSettings.Format.IniFormat, parent)
