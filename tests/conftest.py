"""Every test runs with no display and with user folders of its own."""

import ctypes
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings
from platformdirs import user_data_path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# One kernel cache for all tests and runs: compiling is by far their largest cost.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".numba_cache"))
# And one list of fonts, which matplotlib would otherwise make again in each test's home.
os.environ.setdefault("MPLCONFIGDIR", str(Path(__file__).parents[1] / ".matplotlib_cache"))

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def give_qt_fonts():
    """Offscreen on Windows, Qt has only the fonts of one folder, and takes the first by default."""
    import matplotlib

    (folder := Path(matplotlib.get_cachedir(), "qt-fonts")).mkdir(exist_ok=True)
    for style in ("", "-Bold", "-Oblique", "Mono"):
        if not (copy := folder / f"DejaVuSans{style}.ttf").exists():
            shutil.copy(Path(matplotlib.get_data_path(), "fonts", "ttf", copy.name), copy)
    os.environ["QT_QPA_FONTDIR"] = str(folder)


def times_of_threads(process):
    """Asked for another process's times, Wine 8 gives the asker's own. Its threads' are right."""
    threads = process.threads()
    return sum(t.user_time for t in threads), sum(t.system_time for t in threads), 0.0, 0.0


if sys.platform == "win32":
    give_qt_fonts()
    if hasattr(ctypes.windll.ntdll, "wine_get_version"):
        psutil.Process.cpu_times = times_of_threads
        vars(sys.modules["_winapi"]).pop("CopyFile2", None)  # Wine 8 lacks it; shutil does without.


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile before the workers start. A kernel that fails here is reported by its own test."""
    subprocess.run([sys.executable, Path(__file__).with_name("warm_kernels.py")], check=False)


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """Point the home folder and platformdirs, here and in child processes, at an empty folder."""
    home = tmp_path_factory.mktemp("home")
    # File dialogs open at home, and wait for an answer if the name that they suggest is taken.
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for kind in ("DATA", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "data"))
    # An old platformdirs ignores these on macOS and Windows, and would write among real games.
    assert user_data_path().is_relative_to(home), "install the versions in constraints.txt"
    return home


@pytest.fixture(autouse=True)
def unloading():
    """Forget the users' policies that a test loads."""
    from bandit_core.policies import POLICIES

    before = dict(POLICIES)
    yield
    POLICIES.clear()
    POLICIES.update(before)


@pytest.fixture
def held_open(monkeypatch):
    """`with held_open(path) as release` has it open, which on Windows bars replacing it."""
    from bandit_core import files

    held, replace = {}, Path.replace

    def as_on_windows(self, target):
        if target in held and not held[target].closed:
            raise PermissionError(13, "Access is denied")
        return replace(self, target)

    @contextmanager
    def hold(path):
        with path.open("rb") as held[path.resolve()]:
            yield held[path.resolve()].close

    if sys.platform != "win32":
        monkeypatch.setattr(files, "ON_WINDOWS", True)
        monkeypatch.setattr(Path, "replace", as_on_windows)
    return hold
