"""What Qt needs of a Linux system. Qt aborts without it, so this is checked first, without Qt.

This is the one list of those libraries. `install_libraries.py` gets the missing ones.
"""

import ctypes
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from bandit_core.errors import InputError

Libraries = dict[str, tuple[str, ...]]

INSTALLERS = {
    "apt-get": "install -y --no-install-recommends",
    "dnf": "install -y",
    "pacman": "-S --needed --noconfirm",
}
# Each library's package for each installer, in the order above.
ALWAYS: Libraries = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
# By Qt's name for the platform. A library follows those that it needs, to load from UNPACKED.
FOR_DISPLAY: dict[str, Libraries] = {
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
        "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
        "libxcb-render.so.0": ("libxcb-render0", "libxcb", "libxcb"),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
        "libxcb-shm.so.0": ("libxcb-shm0", "libxcb", "libxcb"),
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
        "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
        "libxcb-render-util.so.0": ("libxcb-render-util0", *["xcb-util-renderutil"] * 2),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    },
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "libwayland-client", "wayland"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor", "wayland"),
    },
}
UNPACKED = Path(sys.prefix) / "qt-libraries"  # those that were got without root
NO_DISPLAY = (
    "Start it from a desktop, or connect with `ssh -X`. "
    "`bandit-arcade run`, `explain` and `score` need no display."
)


def check_system(window: bool = True) -> None:
    """Raise an InputError that names whatever is missing and how to get it."""
    if missing := missing_libraries(window):
        tool = installer()
        how = "your system's package manager."
        if tool:
            how = f" sudo {tool} {INSTALLERS[tool]} {' '.join(packages_of(missing, tool))}"
        raise InputError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
            f"Install them with: {how}"
        )
    if window and sys.platform == "linux" and not _platforms():
        raise InputError(f"There is no display to open the window on. {NO_DISPLAY}")


def missing_libraries(window: bool) -> Libraries:
    """Loads the others, so that Qt finds them. It needs only one of its platforms to be whole."""
    if sys.platform != "linux":
        return {}
    platforms = (_platforms() or ["xcb"]) if window else ["offscreen"]
    lacking = [_missing(ALWAYS | FOR_DISPLAY.get(platform, {})) for platform in platforms]
    return lacking[0] if all(lacking) else {}


def installer() -> str | None:
    return next((tool for tool in INSTALLERS if shutil.which(tool)), None)


def packages_of(libraries: Libraries, tool: str) -> list[str]:
    column = list(INSTALLERS).index(tool)
    return list(dict.fromkeys(row[column] for row in libraries.values()))


def _platforms() -> list[str]:
    """Those that Qt will try, in its order, without X11 if that has no display."""
    get = os.environ.get
    on_wayland = get("WAYLAND_DISPLAY") or get("XDG_SESSION_TYPE") == "wayland"
    named = get("QT_QPA_PLATFORM") or ("wayland;xcb" if on_wayland else "xcb")
    platforms = [re.split("[-:]", name)[0] for name in named.lower().split(";") if name]
    return [platform for platform in platforms if platform != "xcb" or get("DISPLAY")]


def _missing(libraries: Libraries) -> Libraries:
    return {name: packages for name, packages in libraries.items() if not _loads(name)}


def _loads(library: str) -> bool:
    for place in (library, str(UNPACKED / library)):
        with suppress(OSError):
            ctypes.CDLL(place)
            return True
    return False
