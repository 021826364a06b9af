"""A class's marks as a gradebook's CSV, as JSON, and as a feedback file for each student."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.files import check_not_in_use, check_replaceable, replacing, storable
from bandit_core.homework.marking import Assignment, Mark, Regret, Result, Stopping, Thresholds
from bandit_core.homework.sites import Student
from bandit_core.homework.submissions import Handed
from bandit_core.numerics.formatting import NOTHING, counted, number
from bandit_core.report.spreadsheet import csv_bytes, write_csv

_FIRST_COLUMNS = ("name", "id", "result", "verdict")
_FEEDBACK = "Feedback for "


@dataclass
class Gradebook:
    handed: Handed
    assignment: Assignment
    thresholds: Thresholds
    marks: dict[int, Mark] = field(default_factory=dict)  # so far, by the submission's index

    @property
    def rows(self) -> list[Mark]:
        return [self.marks[index] for index in sorted(self.marks)]

    @property
    def title(self) -> str:
        problems = list(self.assignment.problems.values())
        first, against = problems[0], self.assignment.against
        size = _size(first) if len(problems) == 1 else f"{len(problems)} problems"
        return f"Against {against}, with {size}" if against else size

    @property
    def summary(self) -> str:
        results = Counter(self.judge(mark)[0] for mark in self.marks.values())
        counts = [f"{results[r]:,} {r}" for r in ("pass", "fail", "unsure") if results[r]]
        done = f"{len(self.marks):,} of {len(self.handed.submissions):,} marked"
        return f"{done}: {', '.join(counts)}" if counts else done

    def name(self, student: Student) -> str:
        """With the id, if there is a namesake."""
        return f"{student.name} ({student.id})" if self._names[student.name] > 1 else student.name

    def judge(self, mark: Mark) -> tuple[Result, list[str]]:
        return self.thresholds.judge(mark, self.assignment)

    def regrets(self, mark: Mark) -> dict[str, Regret | None]:
        """By problem, with None for those that it did not finish."""
        labels = self.assignment.problems
        return dict.fromkeys(labels) | dict(zip(labels, mark.regrets, strict=False))

    def verdict(self, mark: Mark) -> str:
        """For people. Code that was not compared is only known to run."""
        verdict = mark.finding.verdict
        return "runs" if verdict == "unsure" and not self.assignment.against else verdict

    def remarks(self, mark: Mark) -> str:
        """Why it is no pass, its conventions, and any doubt about its file."""
        finding, reasons = mark.finding, self.judge(mark)[1]
        why = f"It fails because {' and '.join(reasons)}." if reasons else ""
        why = why if self.verdict(mark) in ("agrees", "runs") else finding.detail
        conventions = f"Conventions: {'; '.join(finding.conventions)}." * bool(finding.conventions)
        return " ".join(filter(None, (why, conventions, *self._stop_lines(mark), mark.note)))

    def as_json(self) -> dict[str, Any]:
        return {
            "submissions": list(map(self._json_row, self.rows)),
            "unmarked": len(self.handed.submissions) - len(self.marks),
            "skipped": [{"file": s.short, "reason": s.reason} for s in self.handed.skipped],
        }

    def check_csv(self, path: Path) -> None:
        if not path.parent.is_dir():
            raise InputError(f"{path}: cannot be saved: there is no folder {path.parent}.")
        check_replaceable(path, ".csv", [self.handed.path], csv_bytes([_FIRST_COLUMNS]).rstrip())
        check_not_in_use(path)

    def save_csv(self, path: Path) -> None:
        self.check_csv(path)
        write_csv(path, self._csv_rows())

    def check_feedback(self, folder: Path) -> None:
        """It is kept out of the submissions, where it would also be taken for a student's."""
        if Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(self.handed.path)):
            raise InputError(f"{folder}: that is among the submissions. Put feedback elsewhere.")
        for path in self._feedback_files(folder):
            check_replaceable(path, ".txt", heading=_FEEDBACK.encode())

    def save_feedback(self, folder: Path) -> None:
        self.check_feedback(folder)
        folder.mkdir(parents=True, exist_ok=True)
        paths = self._feedback_files(folder)
        for index, mark in self.marks.items():
            with replacing(paths[index], ".txt") as file:
                file.write(self.feedback(mark).encode(errors="replace"))

    def feedback(self, mark: Mark) -> str:
        result, reasons = self.judge(mark)
        because = f", because {' and '.join(reasons)}" if reasons else ""
        lines = [_FEEDBACK + mark.student.name, f"File: {mark.file}", f"Result: {result}{because}."]
        for label, regret in self.regrets(mark).items():
            if regret:
                size = f"over {_size(self.assignment.problems[label])}"
                lines.append(f"Regret{f' on {label}' if label else ''}: {shown(regret)}, {size}")
        lines += self._stop_lines(mark)
        if mark.microseconds is not None:
            lines.append(f"Time a pull: {number(mark.microseconds, 0)} µs")
        parts = "\n".join(lines), mark.finding.report or mark.finding.detail, mark.note
        return "\n\n".join(filter(None, parts)) + "\n"

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(name for name, _ in {each.student for each in self.handed.submissions})

    def _stop_lines(self, mark: Mark) -> Iterator[str]:
        for label, (error, stopped) in mark.stops.items():
            when = f"stops after {number(stopped, 0)} rounds on average"
            if stopped == self.assignment.problems[label].rounds:
                when = "never stops before the last round"
            subject = f"On {label} it" if label else "It"
            yield f"{subject} {when}, and names a wrong machine in {error:.1%} of runs."

    def _feedback_files(self, folder: Path) -> list[Path]:
        """Each has a name of its own, even on a disk that ignores letter case."""
        paths, seen = [], Counter[str]()
        for name, site_id in (each.student for each in self.handed.submissions):
            stem = f"{name} {site_id}" if site_id != name else name
            stem = storable(re.sub(r"[^\w.-]+", "_", stem).strip("._-")[:60] or "student")
            seen[stem.casefold()] += 1
            again = f" ({seen[stem.casefold()]})" if seen[stem.casefold()] > 1 else ""
            paths.append(folder / f"{stem}{again}.txt")
        return paths

    def _json_row(self, mark: Mark) -> dict[str, Any]:
        regrets = {label: each and each._asdict() for label, each in self.regrets(mark).items()}
        result, reasons = self.judge(mark)
        return {
            "file": mark.file,
            **mark.student._asdict(),
            "verdict": mark.finding.verdict,
            "conventions": mark.finding.conventions,
            "detail": mark.detail,
            "reference": mark.finding.reference,
            "regret": next(iter(regrets.values())),
            "problems": [{"label": label, "regret": r} for label, r in regrets.items() if label],
            "stops": [{"label": label, **stop._asdict()} for label, stop in mark.stops.items()],
            "microseconds": mark.microseconds,
            "result": result,
            "reasons": reasons,
        }

    def _csv_rows(self) -> Iterator[list[object]]:
        labels = [f" {label}".rstrip() for label in self.assignment.problems]
        regrets = [f"{column}{label}" for label in labels for column in ("regret", "se")]
        stopping = [p for p in self.assignment.problems if any(p in m.stops for m in self.rows)]
        stops = [f"{column} {label}".rstrip() for label in stopping for column in Stopping._fields]
        last = ("microseconds", "reasons", "detail", "reference", "file")
        yield [*_FIRST_COLUMNS, "conventions", *regrets, *stops, *last]
        for mark in self.rows:
            row = self._json_row(mark)
            row["reasons"] = "; ".join(row["reasons"])
            yield [
                *(row[column] for column in _FIRST_COLUMNS),
                "; ".join(mark.finding.conventions),
                *(x for each in self.regrets(mark).values() for x in each or (None, None)),
                *(x for label in stopping for x in mark.stops.get(label, (None, None))),
                *(row[column] for column in last),
            ]


def _size(problem: Setup) -> str:
    return f"{counted(problem.runs, 'run')} of {counted(problem.rounds, 'round')}"


def shown(regret: Regret | None) -> str:
    """The mean, and its standard error."""
    if regret is None:
        return NOTHING
    return number(regret.mean, 1) + ("" if regret.se is None else f" ± {number(regret.se, 1)}")
