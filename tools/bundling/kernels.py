"""The compiled kernels that a bundle ships, kept between builds."""

import hashlib
import shutil

from bandit_core.compiled.cache import key
from bandit_core.lab.kernels import ship
from bundling import BUILD, ROOT

FOLDER = BUILD / "kernels"


def compile_kernels() -> None:
    """Unless the engine, the presets and the compiler are as they were last time."""
    sources = sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("resources/*/presets/*")])
    wanted = key([hashlib.sha256(file.read_bytes()).digest() for file in sources])
    stamp = FOLDER / f"{wanted}.stamp"
    if not stamp.exists():
        print("Compiling the kernels. This takes a few minutes.", flush=True)
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.move(
            ship(), FOLDER
        )  # Left in the checkout, they would hide the compiler from tests.
        stamp.touch()
