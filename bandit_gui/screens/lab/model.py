"""The set-up last run, and its results so far."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from bandit_core.config.figure_spec import FigureSpec
from bandit_core.config.setup import Setup
from bandit_core.custom.errors import PolicyFault
from bandit_core.errors import InputError
from bandit_core.lab import ProblemResults, Results
from bandit_core.tables.gain import with_even_split
from bandit_gui.jobs.batch import Batch
from bandit_gui.jobs.cache import outcome_keys
from bandit_gui.jobs.client import Worker
from bandit_gui.screens.lab.document import LabDocument


@dataclass(frozen=True)
class LabResults:
    results: Results
    styles: dict[str, int]
    complete: bool
    problem: int = 0  # the chosen one, where there are several
    worst: bool = True  # whether the parameter plot takes the worst of them

    @property
    def chosen(self) -> "LabResults":
        """Those of the chosen problem alone."""
        problems = self.results.problems
        return (
            replace(self, results=problems[min(self.problem, len(problems) - 1)])
            if problems
            else self
        )

    def aimed(self, view: FigureSpec) -> FigureSpec:
        """The view, of the chosen problem unless it spans them all."""
        results = self.chosen.results
        spans = view.plot == "problem" or (view.plot == "parameter" and self.worst)
        label = results.label if isinstance(results, ProblemResults) and not spans else None
        return view.model_copy(update={"problem": label})


class LabModel(QObject):
    answered = Signal()
    state_changed = Signal()

    def __init__(self, worker: Worker, owner: QObject, document: LabDocument) -> None:
        super().__init__(owner)
        self.answer: LabResults | None = None
        self.problem = ""
        self.setup: Setup | None = None  # as last asked, with any player that the Lab adds
        self._document, self._worst = document, True
        # By name, the user's policies that sit out: what they were asked, and what went wrong.
        self._faults: dict[str, tuple[list[Hashable], str]] = {}
        # By the identity of each set-up that may still be answered, which is kept alive here.
        self._asked: dict[int, tuple[Setup, dict[str, int]]] = {}
        self.batch = Batch(worker, self)
        self.batch.advanced.connect(lambda results: self._take(results, complete=False))
        self.batch.finished.connect(lambda results: self._take(results, complete=True))
        self.batch.failed.connect(self._fail)
        document.opened.connect(self.forget)
        document.changed.connect(self.run)
        document.problem_chosen.connect(self._aim)

    @property
    def up_to_date(self) -> bool:
        """Whether the results are complete, and are those of the set-up on show."""
        answer = self.answer
        return bool(
            answer and answer.complete and answer.results.setup is self.setup and not self.problem
        )

    @property
    def faults(self) -> list[str]:
        return [message for _, message in self._faults.values()]

    def retry(self) -> None:
        """Give the policies that failed another chance when next asked."""
        self._faults.clear()

    def run(self) -> None:
        """The document's set-up, unless its parts clash."""
        if self._document.clash:
            self.refuse(self._document.clash)
        else:
            self.ask(self._document.setup)

    def take_worst(self, worst: bool) -> None:
        self._worst = worst
        self._aim()

    def _aim(self) -> None:
        if self.answer:
            self.answer = replace(self.answer, problem=self._document.problem, worst=self._worst)
            self.answered.emit()

    def ask(self, setup: Setup) -> None:
        if setup.machines.kind == "data" and setup.players:
            setup = with_even_split(setup)
        problems = setup.each_problem()
        # The editor has seated the chosen problem's players. Only listed problems have others.
        casts = [problems[self._document.problem], *(problems if setup.problems else [])]
        entrants = [entrant for problem in casts for entrant in problem.setup.entrants()]
        self.setup, self.problem = setup, ""
        self._asked[id(setup)] = setup, self._document.seats.styles(entrants)
        self._faults = {
            name: fault
            for name, fault in self._faults.items()
            if fault[0] == _asked_of(name, setup)
        }
        if entrants and self.answer and not len(self.answer.results):
            self.answer = None  # or the plot would ask for a player while the first one runs
            self.answered.emit()
        self.batch.run(setup, without=set(self._faults))
        self.state_changed.emit()

    def forget(self) -> None:
        """Before another experiment altogether, whose plots must not show this one's curves."""
        self.batch.drop()
        self.answer, self.setup, self.problem = None, None, ""
        self._faults.clear()
        self.answered.emit()
        self.state_changed.emit()

    def stop(self) -> None:
        self.batch.cancel()
        self.state_changed.emit()

    def refuse(self, problem: str) -> None:
        """The set-up on show cannot be run."""
        self.batch.drop()
        self.problem = problem
        self.state_changed.emit()

    def _take(self, results: Results, complete: bool) -> None:
        self.answer = LabResults(results, self._asked[id(results.setup)][1], complete)
        if not self.batch.busy:
            self._asked.clear()
        self._aim()
        self.state_changed.emit()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, PolicyFault) and error.policy and self.setup:
            self._faults[error.policy] = _asked_of(error.policy, self.setup), str(error)
            self.ask(self.setup)
            return
        known = isinstance(error, InputError | MemoryError)
        self.refuse(str(error) or "There is not enough memory for this experiment.")
        if not known:
            raise error


def _asked_of(name: str, setup: Setup) -> list[Hashable]:
    """While this stays the same, the policy would only fail in the same way again."""
    setups = [problem.setup for problem in setup.each_problem()]
    own = [(each, [e.policy for e in each.entrants() if e.policy.name == name]) for each in setups]
    return [key for job in own for key in outcome_keys(*job)]
