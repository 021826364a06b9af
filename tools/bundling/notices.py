"""The licences of other people's software that must travel with a bundle."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path

from bundling.contents import dependencies

_NOTICE = re.compile(r"\.dist-info/(licen[cs]e|copying|notice|authors)", re.IGNORECASE)


def write_notices(folder: Path) -> None:
    # The default copies through CopyFile2, which Wine 8 lacks.
    shutil.copytree(Path(__file__).with_name("licences"), folder, copy_function=shutil.copyfile)
    homes = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    _join([file for home in homes for file in home.glob("LICENSE*")], folder / "Python.txt")
    for package in dependencies():
        files = package.files or []
        found = [file for file in files if _NOTICE.search(file.as_posix())]
        # A wheel with no licence file names its licence and authors in its metadata.
        found = found or [file for file in files if file.name == "METADATA"]
        _join(
            [Path(file.locate()) for file in found],
            folder / f"{package.name}-{package.version}.txt",
        )


def _join(files: list[Path], notice: Path) -> None:
    if not files:
        sys.exit(f"No licence was found for {notice.stem}.")
    notice.write_bytes(b"\n\n".join(file.read_bytes() for file in files))
