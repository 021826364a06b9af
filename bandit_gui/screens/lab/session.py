"""The last set-up, kept between sittings, and the earlier ones whose place it took."""

import json
import tomllib
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSettings, QTimer

import bandit_core.config.toml_writing  # noqa: F401  # slow, so not left to the first edit
from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.config.toml import parse_setup, setup_text
from bandit_core.numerics.formatting import counted
from bandit_core.policies import POLICIES, Policy
from bandit_core.policies.registry import BUILT_IN
from bandit_gui.jobs.threads import Task, in_background

EARLIER_EXPERIMENTS = 15
_KEY, _OWN_KEY, _EARLIER_KEY = "lab/setup", "lab/own_players", "lab/earlier"


@dataclass(frozen=True)
class Remembered:
    text: str  # the set-up as TOML, with its built-in players
    own: str  # the other players, as JSON
    replaced: str = field(default="", compare=False)  # the date and time

    @property
    def summary(self) -> str:
        """Enough to know it by, without reading a table that it may name."""
        try:
            keys = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError:
            return "Damaged"
        players = len(keys.get("players", [])) + len(json.loads(self.own))
        title = " ".join(keys.get("title", "Untitled").split())[:48]
        sizes = f"{keys.get('rounds', 0):,} rounds, seed {keys.get('seed')}"
        return f"{title}: {counted(players, 'player')}, {sizes}"


def is_built_in(entry: PlayerEntry) -> bool:
    return any(kind.name == entry.policy for kind in BUILT_IN)


class LabSession(QObject):
    """What is stored is overwritten only by an edit of itself. Anything else sets it aside."""

    def __init__(self, settings: QSettings, owner: QObject) -> None:
        super().__init__(owner)
        self._settings = settings
        self._setup: Setup | None = None
        # Players of the user's own policies, which wait here until their files are loaded.
        self.absent: list[dict[str, Any]] = json.loads(str(settings.value(_OWN_KEY, "[]")))
        self._continued: Remembered | None = None  # what the set-up on show is an edit of
        self._reading: Task | None = None
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self.flush)

    def last(self) -> Remembered | None:
        text = str(self._settings.value(_KEY, ""))
        return Remembered(text, str(self._settings.value(_OWN_KEY, "[]"))) if text else None

    def earlier(self) -> list[Remembered]:
        """The newest first."""
        return [Remembered(**e) for e in json.loads(str(self._settings.value(_EARLIER_KEY, "[]")))]

    def recall(
        self, which: Remembered, found: Callable[[Setup], object], lost: Callable[[str], object]
    ) -> None:
        """For machines from a table, this takes a while."""
        self.stop_recalling()
        read = partial(parse_setup, which.text, "Your earlier experiment")
        self._reading = in_background(self, read, found, lambda error: lost(str(error)))

    def resume(self, which: Remembered) -> None:
        """It is on show again, so edits from now on are edits of it."""
        self._continued = which
        expected = [e for e in self.absent if e["policy"] in POLICIES]
        self.absent = json.loads(which.own)
        self.absent += [e for e in expected if all(e["policy"] != a["policy"] for a in self.absent)]
        self._store(which)

    def leave(self, unsaved: bool) -> None:
        """Another experiment is to take the place of the one on show, which may be `unsaved`."""
        self.flush()
        self.absent = []
        if unsaved:
            self._continued = None

    def expect(self, policy: Policy) -> None:
        if all(entry["policy"] != policy.name for entry in self.absent):
            self.absent.append(PlayerEntry.of(policy).model_dump())

    def returning(self) -> list[PlayerEntry]:
        """Unchecked, since a file may have lost a parameter meanwhile."""
        back = [entry for entry in self.absent if entry["policy"] in POLICIES]
        self.absent = [entry for entry in self.absent if entry not in back]
        return [
            PlayerEntry.model_construct(policy=e["policy"], label=e.get("label"), params=e)
            for e in back
        ]

    def stop_recalling(self) -> None:
        if self._reading:
            self._reading.cancel()

    def keep(self, setup: Setup) -> None:
        self.stop_recalling()
        self._setup = setup
        if not self._soon.isActive():
            self._soon.start()

    def flush(self) -> None:
        if self._setup is not None:
            # A user's own policy will not be loaded next time, and must not take the rest with it.
            players = [entry for entry in self._setup.players if is_built_in(entry)]
            kept = self._setup.model_copy(update={"players": players})
            own = [entry.model_dump() for entry in self._setup.players if not is_built_in(entry)]
            self._store(Remembered(setup_text(kept), json.dumps(own + self.absent)))
            self._setup = None

    def _store(self, new: Remembered) -> None:
        self._settings.sync()  # A second window may have stored an experiment of its own.
        earlier, last = self.earlier(), self.last()
        if last and last != self._continued:
            earlier.insert(0, replace(last, replaced=f"{datetime.now():%Y-%m-%d at %H:%M}"))
        earlier = [each for each in dict.fromkeys(earlier) if each != new][:EARLIER_EXPERIMENTS]
        self._settings.setValue(_EARLIER_KEY, json.dumps([asdict(each) for each in earlier]))
        self._settings.setValue(_KEY, new.text)
        self._settings.setValue(_OWN_KEY, new.own)
        self._continued = new
