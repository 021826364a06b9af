"""The switch that makes the file manager open saved games with a bundle, for this user alone.

macOS needs none: the Finder reads the bundle's Info.plist.
"""

import ctypes
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction

from bandit_core.cli import PROGRAM
from bandit_core.errors import InputError
from bandit_core.files import replacing
from bandit_core.game.saved import SUFFIX
from bandit_gui.app.window import TITLE
from bandit_gui.services.context import AppContext

GAME = f"{TITLE} game"
MIME_TYPE = "application/x-bandit-arcade-game"
_DESKTOP_ENTRY = f"""[Desktop Entry]
Type=Application
Name={TITLE}
Comment=Learn and teach multi-armed bandits by playing them
Exec={{command}} --open %F
Icon={PROGRAM}
Categories=Education;Math;
MimeType={MIME_TYPE};
StartupWMClass={TITLE}
"""
_MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{GAME}</comment>
    <icon name="{PROGRAM}"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""
_CLASS = "BanditArcade.Game"
_ASSOCIATIONS_CHANGED = 0x08000000  # SHCNE_ASSOCCHANGED


class DesktopEntry:
    """Linux's association. It also puts the program in the list of applications."""

    def __init__(self, program: Path) -> None:
        self._folder = user_data_path()
        # The entry's own escapes are undone first, and then those of a quoted argument.
        quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("\\", "\\\\")
        # GLib looks for the first word without undoing the escape of a per cent sign.
        command = f'env "{quoted.replace("%", "%%")}"' if "%" in quoted else f'"{quoted}"'
        entry = _DESKTOP_ENTRY.format(command=command)
        icon = (files("bandit_resources") / "icon.svg").read_bytes()
        self._files = {
            self._folder / f"applications/{PROGRAM}.desktop": entry.encode(),
            self._folder / f"mime/packages/{PROGRAM}.xml": _MIME_PACKAGE.encode(),
            self._folder / f"icons/hicolor/scalable/apps/{PROGRAM}.svg": icon,
        }

    def is_set(self) -> bool:
        return all(path.is_file() and path.read_bytes() == v for path, v in self._files.items())

    def set(self, on: bool) -> None:
        self._write(on)
        for tool, folder in (("mime", "mime"), ("desktop", "applications")):
            command = [f"update-{tool}-database", str(self._folder / folder)]
            try:
                subprocess.run(command, capture_output=True, check=True)
            except (OSError, subprocess.CalledProcessError):
                self._write(False)
                raise InputError(
                    f"The file manager could not be told: {command[0]} is missing or failed. "
                    "It needs the packages shared-mime-info and desktop-file-utils."
                ) from None

    def _write(self, on: bool) -> None:
        for path, content in self._files.items():
            if on:
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path, path.suffix) as file:
                    file.write(content)
            else:
                path.unlink(missing_ok=True)


class RegistryEntry:
    """Windows's association. To QSettings, "." is a key's default value."""

    def __init__(self, program: Path, classes: str = r"HKEY_CURRENT_USER\Software\Classes") -> None:
        windowed = program.with_name(f"{TITLE}.exe")
        self._classes = QSettings(classes, QSettings.Format.NativeFormat)
        self._values = {
            f"{SUFFIX}/.": _CLASS,
            f"{_CLASS}/.": GAME,
            f"{_CLASS}/DefaultIcon/.": f'"{windowed}",0',
            f"{_CLASS}/shell/open/command/.": f'"{windowed}" --open "%1"',
        }

    def is_set(self) -> bool:
        return all(self._classes.value(key) == value for key, value in self._values.items())

    def set(self, on: bool) -> None:
        if on:
            for key, value in self._values.items():
                self._classes.setValue(key, value)
        else:
            self._classes.remove(f"{SUFFIX}/.")
            self._classes.remove(_CLASS)
        self._classes.sync()
        if self._classes.status() != QSettings.Status.NoError:
            raise InputError("The file manager could not be told: the registry refused the change.")
        if sys.platform == "win32":
            ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)


def install(context: AppContext) -> None:
    """The switch shows as off once the bundle has moved, and switching it on mends that."""
    kind = RegistryEntry if sys.platform == "win32" else DesktopEntry
    association = kind(Path(sys.executable))
    action = QAction("Open games by &double-click", context)
    action.setCheckable(True)
    action.setChecked(association.is_set())

    def switch(on: bool) -> None:
        try:
            association.set(on)
        except (InputError, OSError) as error:
            action.setChecked(association.is_set())
            context.error(error)
        else:
            context.toast(
                f"A double-click on a saved game {'now' if on else 'no longer'} opens it here."
            )

    action.triggered.connect(switch)
    context.add_action("file", action)
