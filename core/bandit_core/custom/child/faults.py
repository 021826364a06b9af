"""Plain words for what went wrong in a user's code."""

import io
import reprlib
import sys
import traceback
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path
from types import FrameType

import numpy as np

from bandit_core.custom.child.activity import now
from bandit_core.custom.child.driver import Unfit
from bandit_core.custom.child.source import MISSING
from bandit_core.custom.errors import PolicyFault
from bandit_core.process import BUNDLED

_LONGEST = 300
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "PIL": "pillow", "yaml": "pyyaml"}


def quiet() -> AbstractContextManager[object]:
    """For rounds that are only played again: the user has seen what they print."""
    return redirect_stdout(_Sink())


def from_exception(error: BaseException) -> PolicyFault:
    frames = now.own_frames(traceback.walk_tb(error.__traceback__))
    problem = f"{type(error).__name__}: {error}"[:_LONGEST].removesuffix(": ")
    if isinstance(error, Unfit):
        problem = str(error)
    if isinstance(error, NameError) and frames:
        error = frames[-1][0].f_globals.get(MISSING, {}).get(error.name, error)
    if isinstance(error, ModuleNotFoundError) and error.name:
        return now.place(frames[-1][1] if frames else None).fault(_missing(error.name))
    if not frames:
        return now.place(None).fault(problem)
    frame, line = frames[-1]
    if isinstance(error, AttributeError) and isinstance(error.obj, np.ndarray):
        problem += ". It is a NumPy array; list(...) makes a list of it"
    helpers = {str(helper.path) for helper in now.script.helpers} if now.script else set()
    if inner := [f for f in traceback.extract_tb(error.__traceback__) if f.filename in helpers]:
        problem += f" (in {Path(inner[-1].filename).name}, line {inner[-1].lineno})"
    if name := _holding_nan(frame):
        problem += f". At that point {name} holds NaN (not a number)"
    return now.place(line).fault(problem)


def bad_answer(function: str, answer: object, size: int) -> str:
    valid = f"a whole number from 0 to {size - 1}"
    if answer is None:
        return f"{function} returned nothing. End it with `return` and a machine, {valid}."
    answer = answer.item() if isinstance(answer, np.generic) else answer
    if isinstance(answer, float) and answer != answer:
        return f"{function} returned NaN (not a number). A machine is {valid}."
    if isinstance(answer, int) and abs(answer) < 10**30:
        problem = f"{function} returned {answer}, and there is no such machine."
        return f"{problem} The index must be {valid}."
    shown = "a huge number" if isinstance(answer, int) else reprlib.repr(answer)
    return f"{function} returned {shown}, which is not a machine. The index must be {valid}."


def nan_in(function: str, array: str, machine: int) -> str:
    return (
        f"{function} left NaN (not a number) in {array}[{machine}]. "
        "Look for 0 / 0, inf - inf, or the logarithm or root of a negative number."
    )


def _missing(module: str) -> str:
    top = module.partition(".")[0]
    if top in sys.modules:
        return f"{top} has no module {module}."
    remedy = f"install it with: {sys.executable} -m pip install {_PACKAGES.get(top, top)}"
    if BUNDLED:
        remedy = (
            "this download cannot add it. It has NumPy, SciPy, matplotlib and Numba; "
            "for others, see Installing in the manual."
        )
    return (
        f"it needs {top}, which is not installed. If that is a file of your own or of your course, "
        f"put it in the same folder. If it is a package, {remedy}"
    )


def _holding_nan(frame: FrameType) -> str | None:
    for name, value in frame.f_locals.items():
        values = value.ravel().tolist() if isinstance(value, np.ndarray) else value
        values = values if isinstance(values, list) else [values]
        if any(isinstance(item, float) and item != item for item in values):
            return name
    return None


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
