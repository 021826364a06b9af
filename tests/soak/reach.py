"""What the walk has met, so that it can say what it never did."""

import pkgutil
from importlib import import_module
from itertools import product

from PySide6.QtWidgets import QApplication, QMenu, QWidget

import bandit_gui
from bandit_core.environment.machines import MACHINE_KINDS
from bandit_core.errors import InputError

TRAITS = {
    "several problems": lambda setup: setup.varied,
    "a swept parameter": lambda setup: any(entry.sweeps() for entry in setup.players),
    "named contexts": lambda setup: setup.machines.named_contexts,
    "a labelled table": lambda setup: getattr(setup.machines, "label", None),
    "late rewards": lambda setup: setup.delay,
    "batches": lambda setup: setup.batch > 1,
    "drift": lambda setup: setup.drift,
    "a call": lambda setup: setup.call,
    "a policy that stops": lambda setup: any(each.policy.stops for each in setup.entrants()),
    "an own policy": lambda setup: any(hasattr(each.policy, "script") for each in setup.entrants()),
    **{
        f"{kind} machines": lambda setup, kind=kind: setup.machines.kind == kind
        for kind in MACHINE_KINDS
    },
}
SCREENS = ("play", "duel", "learn", "lab")
ONLY_ON = {"several problems": "lab", "a swept parameter": "lab", "a call": "duel"}


class Reach:
    def __init__(self, window, on_new_kind):
        self.window, self.kinds, self.met = window, set(), set()
        self._last, self._on_new_kind = None, on_new_kind

    def look(self):
        shown = {type(each) for each in QApplication.allWidgets() if each.isVisible()}
        for kind in {base for new in shown - self.kinds for base in new.__mro__} - self.kinds:
            self.kinds.add(kind)
            self._on_new_kind(kind)
        screen, setup = self.window.current_name, setup_on_show(self.window)
        if setup and (screen, setup) != self._last:
            self._last = screen, setup
            self.met |= {(screen, trait) for trait, has in TRAITS.items() if has(setup)}

    def report(self, used):
        """`used` has the texts of the menu items that were chosen."""
        menus = [each for each in QApplication.allWidgets() if isinstance(each, QMenu)]
        texts = {item.iconText() for menu in menus for item in menu.actions()}
        items = {text for text in texts if text and "\t" not in text}  # but no dated entries
        missed = {
            "Widgets never on show": sorted(
                kind.__name__ for kind in _widget_classes() - self.kinds
            ),
            "Menu items never chosen": sorted(items - set(used)),
            "Set-ups never met": [
                f"{screen} with {trait}"
                for screen, trait in product(SCREENS, TRAITS)
                if ONLY_ON.get(trait, screen) == screen and (screen, trait) not in self.met
            ],
        }
        for what, names in missed.items():
            print(f"\n{what} ({len(names)}): {', '.join(names)}")


def setup_on_show(window):
    """In the Lab, the one whose results are drawn."""
    if window.current_name == "lab":
        answer = window.current.model.answer
        return answer.results.setup if answer and len(answer.results) else None
    game = window.current.current_game()
    try:
        return game.to_setup() if game else None
    except InputError as error:
        if "plans at most" not in str(error):
            raise
        return game.setup  # Play has gone on past Bayes-optimal's limit, and the Lab says so.


def _widget_classes():
    modules = pkgutil.walk_packages(bandit_gui.__path__, "bandit_gui.")
    return {
        thing
        for module in modules
        for thing in vars(import_module(module.name)).values()
        if isinstance(thing, type) and issubclass(thing, QWidget)
        if thing.__module__ == module.name
    }
