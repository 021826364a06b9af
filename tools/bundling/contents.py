"""Which modules, libraries and data go into a bundle."""

import py_compile
import re
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from importlib.util import cache_from_source, find_spec
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from bandit_gui.app import system
from bundling import BUILD, PROGRAM, ROOT, kernels

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the file, and its kind

OURS = {
    "bandit_gui": ROOT / "bandit_gui",
    "bandit_core": ROOT / "core" / "bandit_core",
    "bandit_resources": ROOT / "resources" / "bandit_resources",
}
# Users' policies may import any part of these, and of the standard library.
_FOR_USERS = ("numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab")
# These load modules and data by name.
_DYNAMIC = ("chardet", "latex2mathml", "rich", "ziafont", "ziamath")
# Windows, terminals, installers, jokes, and the two modules that link to code under the GPL.
_UNWANTED = """
    tkinter _tkinter turtle turtledemo idlelib curses _curses _curses_panel
    distutils ensurepip lib2to3 venv pydoc_data test antigravity this nis crypt _crypt
    readline _gdbm _dbm
    numpy.distutils numpy._pyinstaller matplotlib.sphinxext matplotlib.testing
    numba.np.ufunc.tbbpool numba.np.ufunc.omppool
    PySide6.QtNetwork PySide6.QtDBus PySide6.QtTest PySide6.QtUiTools qtawesome qtpy
""".split()  # noqa: SIM905
_UNWANTED_MODULE = re.compile(
    r"\.(tests?|conftest|__main__)(\.|$)"
    r"|^matplotlib\.backends\.(?!_?backend_(agg|mixed|pdf|pdf_ps|ps|svg)$|registry$)"
)
_UNWANTED_FILE = re.compile(
    r"""/translations/ | /sample_data/ | ^matplotlib/mpl-data/images/ | opengl32sw
    | direct_url\.json  # which names the builder's folder
    | /plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland-graphics[\w-]*)/
    | /plugins/platforms/(lib)?q(?!xcb|wayland|windows|cocoa|offscreen)
    | /plugins/imageformats/(lib)?q(?!svg|jpeg)
    | virtualkeyboard | Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard)
    | \.(pyi|pxd|pyx|h|c|a|lib)$""",
    re.VERBOSE,
)
# The rest must be the user's own: an older libstdc++, glib or fontconfig breaks a newer desktop.
SYSTEM_LIBRARIES = ["libbz2*", "libffi*"]


def dependencies() -> list[Distribution]:
    """All that the program needs, directly or not."""
    found: dict[str, Distribution] = {}
    waiting = [distribution(PROGRAM)]
    while waiting:
        for need in map(Requirement, waiting.pop().requires or []):
            if not need.marker or need.marker.evaluate({"extra": ""}):
                package = distribution(need.name)
                if found.setdefault(package.name, package) is package:
                    waiting.append(package)
    return sorted(found.values(), key=lambda package: package.name.casefold())


def excluded_modules() -> list[str]:
    """Also whatever else is installed, which an optional import would bring along."""
    needed = {PROGRAM, "pyinstaller", *(package.name for package in dependencies())}
    spare = [name for name, homes in packages_distributions().items() if needed.isdisjoint(homes)]
    return sorted({*_UNWANTED, *filter(str.isidentifier, spare)} - {"__pycache__", *OURS})


def modules() -> list[str]:
    """Those that no import statement leads to from the entry point."""
    names: list[str] = []
    for name in sorted({*sys.stdlib_module_names, *_FOR_USERS, *_DYNAMIC}):
        if _is_wanted(name) and (spec := find_spec(name)):
            is_package = spec.submodule_search_locations is not None
            names += collect_submodules(name, _is_wanted) if is_package else [name]
    for path, _ in _our_files():
        if path.suffix == ".py":
            names.append(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    return sorted(names)


def library_data() -> list[tuple[str, str]]:
    return [pair for name in _DYNAMIC for pair in collect_data_files(name)]


def is_wanted_file(entry: Entry) -> bool:
    return not _UNWANTED_FILE.search(PurePath(entry[0]).as_posix())


def our_packages() -> Iterator[Entry]:
    """As files, like a wheel's: the compiler and Learn read the source, and Help the manual."""
    for name, file in _our_files():
        yield str(name), str(file), "DATA"
        if name.suffix == ".py":
            # Unpacking changes a file's time, and the folder may be read-only.
            cached = cache_from_source(str(name))
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
            target = str(BUILD / "bytecode" / cached)
            py_compile.compile(str(file), target, str(name), True, invalidation_mode=unchecked)
            yield cached, target, "DATA"
    for file in [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/images/*.png")]:
        yield str("bandit_resources" / file.relative_to(ROOT)), str(file), "DATA"
    for file in kernels.FOLDER.glob("*.kernel"):
        yield str(Path("bandit_resources", "kernels", file.name)), str(file), "DATA"
    for listed in distribution(PROGRAM).files or []:
        if listed.name == "METADATA":  # for the version
            yield str(listed), str(listed.locate()), "DATA"


def icon_font() -> Iterator[Entry]:
    """The one font that `theme/icons.py` takes from QtAwesome, in a package with no code."""
    empty = BUILD / "empty.py"
    empty.touch()
    yield "qtawesome/__init__.py", str(empty), "DATA"
    for file in distribution("qtawesome").files or []:
        if file.name.startswith("materialdesignicons6"):
            yield str(file), str(file.locate()), "DATA"


def xcb_libraries() -> Iterator[Entry]:
    """Where `app/system.py` looks for those that a desktop lacks.

    libxkbcommon-x11 is not among them, as it crashes beside another version of libxkbcommon.
    """
    for name in system.FOR_DISPLAY["xcb"]:
        if sys.platform == "linux" and name.startswith("libxcb-"):
            if not (file := resolve_library_path(name, [str(system.UNPACKED)])):
                raise SystemExit(f"{name} is missing. `make bundle` gets it.")
            yield f"{system.UNPACKED.name}/{name}", file, "DATA"


def _is_wanted(module: str) -> bool:
    unwanted = any(f"{module}.".startswith(f"{name}.") for name in _UNWANTED)
    return not (unwanted or _UNWANTED_MODULE.search(module))


def _our_files() -> Iterator[tuple[Path, Path]]:
    """Each one's name in the bundle, and its place in the checkout."""
    for folder in OURS.values():
        for file in sorted(folder.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                yield file.relative_to(folder.parent), file
