"""Get the system libraries that Qt lacks. The Makefile and CI run this; the app never does.

It needs only the standard library, so it also runs before there is a virtual environment.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bandit_core.errors import InputError
from bandit_gui.app import system


def install_libraries(window: bool, also: Sequence[str] = ()) -> None:
    """Do what can be done; `check_system` names what is left. `also` holds Debian packages."""
    if (tool := system.installer()) is None:
        return
    debian, missing = tool == "apt-get", system.missing_libraries(window)
    # OpenGL and fontconfig need their drivers and fonts, so they must come from the system.
    if missing and debian and os.geteuid() and not missing.keys() & system.ALWAYS:
        _unpack(missing)
        missing = system.missing_libraries(window)
    extras = [name for name in also if debian and not _is_installed(name)]
    if packages := system.packages_of(missing, tool) + extras:
        _install(tool, packages)


def _unpack(libraries: system.Libraries) -> None:
    """Into the virtual environment, which takes no root and no password."""
    packages = system.packages_of(libraries, "apt-get")
    print(f"Qt needs {', '.join(packages)}. Unpacking into {system.UNPACKED}.", flush=True)
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "lists" / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}"]
        subprocess.run([*apt, "update"], capture_output=True)  # its hooks complain without root
        subprocess.run([*apt, "download", *packages], cwd=folder)
        for archive in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", archive, folder / "files"])
        system.UNPACKED.mkdir(exist_ok=True)
        for library in libraries:
            for file in folder.glob(f"files/**/{library}"):
                shutil.copy(file, system.UNPACKED)


def _install(tool: str, packages: list[str]) -> None:
    sudo = ["sudo"] if os.geteuid() else []
    if sudo and not shutil.which("sudo"):
        return
    print(f"Installing with {' '.join([*sudo, tool])}: {', '.join(packages)}.", flush=True)
    if sudo and subprocess.run(["sudo", "true"]).returncode:
        return
    command = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", tool]
    if tool == "apt-get":  # One dead source fails the update, and need not stop the rest.
        subprocess.run([*command, "update", "-qq"])
    words = system.INSTALLERS[tool].split()
    subprocess.run([*command, *words, *packages], stdout=subprocess.DEVNULL)


def _is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True).stdout == b"installed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--window", action="store_true", help="also what the display needs")
    parser.add_argument("--check", action="store_true", help="fail if the tests cannot run")
    parser.add_argument("also", nargs="*", metavar="PACKAGE", help="other Debian packages")
    args = parser.parse_args()
    install_libraries(args.window, args.also)
    try:
        if args.check:
            system.check_system(window=False)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
