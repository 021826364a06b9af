"""Asking for files and folders. No dialog blocks: each calls `then` if the user chooses."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from bandit_gui import theme
from bandit_gui.widgets.controls import open_once

FIGURE_SUFFIXES = [".png", ".svg", ".pdf"]
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def ask_file_to_open(
    parent: QWidget, title: str, folder: Path, kinds: str, then: Callable[[Path], object]
) -> None:
    """`kinds` is a Qt name filter, such as "Lessons (*.toml)"."""
    dialog = QFileDialog(parent, title, str(folder), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    _open(dialog)


def ask_files_to_open(
    parent: QWidget, folder: Path, filters: Sequence[str], then: Callable[[list[Path]], object]
) -> None:
    dialog = QFileDialog(parent, "Open", str(folder))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters(filters)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    _open(dialog)


def ask_file_to_save(
    parent: QWidget, title: str, suggestion: Path, then: Callable[[Path], object]
) -> None:
    """The name gets the suggestion's suffix if it lacks it. Replacing a file is confirmed."""
    suffix = suggestion.suffix.lower()

    def chosen(name: str) -> None:
        path = Path(name)
        if path.suffix.lower() not in (FIGURE_SUFFIXES if suffix in FIGURE_SUFFIXES else [suffix]):
            # "Monday 10.30" has a suffix of sorts, so the dialog added none and checked no clash.
            path = path.with_name(path.name + suffix)
            if path.exists():
                ask_file_to_save(parent, title, path, then)
                return
        then(path)

    dialog = QFileDialog(parent, title, str(suggestion.parent), f"*{suggestion.suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    dialog.fileSelected.connect(chosen)
    _open(dialog)


def ask_folder(parent: QWidget, title: str, start: Path, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    _open(dialog)


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def _open(dialog: QFileDialog) -> None:
    """Where the system has no dialog, Qt's own has black arrows, which the dark theme hides."""
    for button in dialog.findChildren(QToolButton):
        if arrow := _ARROWS.get(button.objectName()):
            button.setIcon(theme.icon(arrow))
    open_once(dialog)
