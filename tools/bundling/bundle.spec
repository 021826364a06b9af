"""PyInstaller's recipe, which `tools/bundle.py` runs. PyInstaller supplies the capitalised names."""

import sys
from importlib.metadata import version

from bundling import BUILD, NAME, PROGRAM, contents, macos

found = Analysis(
    ["entry.py"],
    pathex=[str(folder.parent) for folder in contents.OURS.values()],
    hiddenimports=contents.modules(),
    excludes=contents.excluded_modules(),
    datas=contents.library_data(),
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
)
found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
modules = PYZ([entry for entry in found.pure if entry[0].split(".")[0] not in contents.OURS])

# Every process runs PyInstaller's start-up hooks. matplotlib's would search for fonts at each
# start, and leave a folder behind at each kill. Qt's would load Qt where there is no window.
skipped = {"pyi_rth_mplconfig", "pyi_rth_pyqtgraph_multiprocess"}
if sys.platform != "darwin":
    skipped.add("pyi_rth_pyside6")
scripts = [entry for entry in found.scripts if entry[0] not in skipped]
# A bundle ignores PYTHONHASHSEED and PYTHONUTF8, which marking sets so that marks repeat.
options = [("hash_seed=0", None, "OPTION"), ("X utf8", None, "OPTION")]

has_console = {
    "linux": {PROGRAM: True},
    "darwin": {PROGRAM: False},
    "win32": {NAME: False, PROGRAM: True},
}[sys.platform]
# With Pillow, PyInstaller converts the picture to the platform's format.
icon = None if sys.platform == "linux" else str(BUILD / "icon.png")
executables = [
    EXE(modules, scripts, options, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in has_console.items()
]
folder = COLLECT(
    *executables,
    [entry for entry in found.binaries + found.datas if contents.is_wanted_file(entry)],
    [*contents.our_packages(), *contents.icon_font(), *contents.xcb_libraries()],
    name=NAME,
)
BUNDLE(  # which does nothing but on macOS
    folder,
    name=f"{NAME}.app",
    icon=icon,
    version=version(PROGRAM),
    bundle_identifier=macos.IDENTIFIER,
    info_plist=macos.INFO,
)
