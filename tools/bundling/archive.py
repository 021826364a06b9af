"""The one file that users download."""

import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from bundling import NAME, PROGRAM

MAX_BYTES = 250 * 10**6


def pack(folder: Path) -> Path:
    """In a format that the platform opens by itself."""
    system = platform.system().replace("Darwin", "macOS")
    stem = folder.parent / f"{PROGRAM}-{version(PROGRAM)}-{system}-{platform.machine()}".lower()
    if sys.platform == "win32":
        # Explorer puts the contents in a folder named after the archive.
        return Path(shutil.make_archive(str(stem), "zip", folder))
    if sys.platform == "darwin":
        create = ["hdiutil", "create", "-ov", "-format", "ULFO", "-volname", NAME]
        subprocess.run([*create, "-srcfolder", folder, f"{stem}.dmg"], check=True)
        return Path(f"{stem}.dmg")
    with tarfile.open(f"{stem}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(folder, PROGRAM)
    return Path(f"{stem}.tar.gz")


def deliver(archive: Path, folder: Path) -> Path:
    if (size := archive.stat().st_size) >= MAX_BYTES:
        sys.exit(f"{archive} is {size / 1e6:.0f} MB, and must be under {MAX_BYTES / 1e6:.0f} MB.")
    folder.mkdir(exist_ok=True)
    return archive.replace(folder / archive.name)
