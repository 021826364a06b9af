"""File > Mark a class's code, and folders or zip files of code that are dropped on the window."""

from functools import partial
from pathlib import Path

from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action


def install(context: AppContext) -> None:
    def ask() -> None:
        context.files.ask_for_folder("The class's folder", partial(open_class, context))

    context.add_action("file", add_action(context.window, "Mar&k a class's code…", ask))


def open_class(context: AppContext, path: Path) -> None:
    """Nothing runs until the user says so."""
    from bandit_core.homework.submissions import find_submissions
    from bandit_gui.features.homework.dialog import MarkDialog

    in_background(
        context,
        partial(find_submissions, path),
        lambda handed: MarkDialog(context, handed).show(),
        context.files.report,
    )
