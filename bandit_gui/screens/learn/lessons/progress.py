"""How far the student has come in each lesson."""

import json
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QSettings

_KEY = "learn/progress"
_EXPLORED = "learn/explored"


class LessonPlace(NamedTuple):
    step: int = 0
    done: bool = False


class LessonProgress:
    """Read afresh each time, so that two windows do not undo each other's."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    @property
    def newcomer(self) -> bool:
        """Until a lesson is finished, or the student has chosen to step through an algorithm."""
        finished = any(place.done for place in self._all().values())
        return not (finished or self._settings.contains(_EXPLORED))

    def note_exploring(self) -> None:
        self._settings.setValue(_EXPLORED, True)

    def of(self, lesson: str) -> LessonPlace:
        return self._all().get(lesson, LessonPlace())

    def reach(self, lesson: str, step: int, done: bool = False) -> None:
        self._settings.sync()
        place = LessonPlace(step, done or self.of(lesson).done)
        self._settings.setValue(_KEY, json.dumps(self._all() | {lesson: place}))
        self._settings.sync()

    def forget(self) -> None:
        self._settings.remove(_KEY)
        self._settings.remove(_EXPLORED)

    def _all(self) -> dict[str, LessonPlace]:
        # The file may have been edited.
        with suppress(ValueError, TypeError, AttributeError, OverflowError):
            kept = json.loads(str(self._settings.value(_KEY, "{}")))
            return {
                key: LessonPlace(max(int(step), 0), bool(done))
                for key, (step, done) in kept.items()
            }
        return {}
