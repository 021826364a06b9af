"""What a bundle's executables run: the program, or one of its child processes."""

import multiprocessing
import os
import runpy
import site
import sys


def main() -> int:
    multiprocessing.freeze_support()  # for users' own code
    _restore_environment()
    site.setquit()  # A user's file may call exit(), as it can under any other Python.
    words = sys.argv[1:]
    if words[:2] == ["-P", "-m"]:  # as `ChildProcess` starts Python
        sys.argv = words[2:]
        runpy.run_module(words[2], run_name="__main__", alter_sys=True)
        return 0

    from bandit_gui.__main__ import OPEN
    from bandit_gui.__main__ import main as program

    # Windows gives the executable without a console the files that are dropped on it.
    if sys.stderr is None and words and all(map(os.path.exists, words)):
        words.insert(0, OPEN)
    return program(words)


def _restore_environment() -> None:
    """The file manager that the program starts must not load the bundle's libraries."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so a child process finds them for itself
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    sys.exit(main())
