"""Build Bandit Arcade as a download that needs no Python, for this platform, in dist/.

First: pip install -c constraints.txt -e ".[bundle]"
"""

import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from bundling import BUILD, DIST, NAME, ROOT
from bundling.archive import deliver, pack
from bundling.kernels import compile_kernels
from bundling.notices import write_notices

# These have many symbols to lose. Stripping can break a library that a wheel's tools have patched.
_STRIPPED = ("libpython*", "python3*/**/*.so", "llvmlite/**/*.so", "typst/*.so", "kiwisolver/*.so")


def draw_icon() -> None:
    reader = QImageReader(str(ROOT / "resources" / "bandit_resources" / "icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(BUILD / "icon.png")):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")


def freeze() -> Path:
    """Returns the folder that users get."""
    spec, frozen = ROOT / "tools" / "bundling" / "bundle.spec", BUILD / "frozen"
    places = [f"--workpath={BUILD / 'work'}", f"--distpath={frozen}"]
    PyInstaller.__main__.run([str(spec), "--noconfirm", "--log-level=WARN", *places])
    folder = frozen / NAME
    if sys.platform == "linux":
        libraries = [file for each in _STRIPPED for file in folder.glob(f"_internal/{each}")]
        subprocess.run(["strip", *libraries], check=True)
    elif sys.platform == "darwin":  # The app has its own copy of the folder's contents.
        shutil.rmtree(folder)
        folder.mkdir()
        app = (frozen / f"{NAME}.app").rename(folder / f"{NAME}.app")
        # PyInstaller signs it ad hoc, but only warns if that fails.
        subprocess.run(["codesign", "--verify", "--deep", "--strict", app], check=True)
        (folder / "Applications").symlink_to("/Applications")
    return folder


def main() -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    compile_kernels()
    print("Collecting the program and its libraries.", flush=True)
    draw_icon()
    folder = freeze()
    write_notices(folder / "Licences")
    print("Compressing.", flush=True)
    archive = deliver(pack(folder), DIST)
    print(f"Wrote {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
