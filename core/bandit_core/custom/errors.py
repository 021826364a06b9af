"""What can go wrong with a user's policy, and where."""

from dataclasses import dataclass
from pathlib import Path

from bandit_core.errors import InputError


class PolicyFault(InputError):
    """The user's code failed. The message names the file, the line and the round."""

    round = 0  # if it is known
    policy = ""  # its name, if it failed in a batch


class NoPolicy(InputError):
    """The file is sound Python, but holds no policy, or not the one that was named."""


class SeveralClasses(InputError):
    """A file holds several policies, and none was named."""

    names: list[str]

    @classmethod
    def of(cls, path: Path, names: list[str]) -> "SeveralClasses":
        error = cls(
            f"{path} has several policies: {', '.join(names)}. Name one, as in "
            f"{path.name}:{names[-1]}."
        )
        error.names = names
        return error


class NotReady(InputError):
    """A non-blocking thread asked a host for an answer that has not yet come. Ask again soon."""


class Forgotten(Exception):
    """A host lost a history or a batch, by restarting or evicting it. Send the whole again."""


@dataclass(frozen=True)
class Place:
    """Where the user's code is at work."""

    file: str
    line: int | None = None
    round: int = 0  # 0 before the first
    run: int | None = None  # of a batch, from 0
    code: str = ""
    where: str = ""  # the line in words, which in a notebook name its cell
    importing: bool = False  # the line is waiting for a library to load

    def fault(self, problem: str) -> PolicyFault:
        parts = [self.file]
        if self.line:
            parts.append(self.where or f"line {self.line}")
        parts.append(f"round {self.round:,}" if self.round else "before round 1")
        if self.run is not None and self.round:
            parts[-1] += f" of run {self.run + 1:,}"
        quoted = f"\n    {self.code}" if self.code else ""
        fault = PolicyFault(f"{', '.join(parts)}: {problem}{quoted}")
        fault.round = self.round
        return fault
