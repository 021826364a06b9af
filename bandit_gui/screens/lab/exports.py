"""The Export menu. The files are made in the worker."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from bandit_core.config.figure_spec import MAX_FIGURES, PLOTS, FigureSpec
from bandit_core.config.toml import save_setup
from bandit_core.lab import Results
from bandit_core.report import export
from bandit_core.report.file_names import file_stem
from bandit_core.report.ranking_table import RankBy
from bandit_gui.screens.lab.model import LabModel, LabResults
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import show_folder

FORMATS = ("png", "svg", "pdf")
_NOTICE_SECONDS = 600  # longer than any export: its end takes the notice away
_SHEETS = {"totals.csv": "&Totals", "curves.csv": "&Curves", "machines.csv": "&Machines"}


class ExportMenu(QMenu):
    """It exports complete results only, as they stand when the action is chosen."""

    def __init__(
        self,
        context: AppContext,
        parent: QWidget,
        model: LabModel,
        view: Callable[[], FigureSpec],
        rank_by: Callable[[], RankBy],
    ) -> None:
        super().__init__("&Export", parent)
        self._context, self._model, self._view = context, model, view
        self._rank_by = rank_by
        add_action(self, "&Everything, into a new folder…", self._ask_folder, "Ctrl+Shift+E")
        self.addSeparator()
        for kind, keys in zip(FORMATS, (["Ctrl+E"], [], []), strict=True):
            add_action(
                self, f"This figure as {kind.upper()}…", partial(self._ask_figure, kind), *keys
            )
        add_action(self, "Cop&y this figure", self._copy_figure, "Ctrl+C")
        self.addSeparator()
        add_action(self, "The ranking as &LaTeX…", self._ask_latex)
        for name, title in _SHEETS.items():
            add_action(self, f"{title} as CSV…", partial(self._ask_sheet, name))
        add_action(self, "The &set-up that reproduces this figure…", self._ask_setup)
        model.state_changed.connect(self._enable)
        self._enable()

    @property
    def _answer(self) -> LabResults:
        assert self._model.answer
        return self._model.answer

    def _enable(self) -> None:
        ready = self._model.up_to_date and bool(len(self._answer.results))
        for action in self.actions():
            action.setEnabled(ready)

    def _ask_figure(self, kind: str) -> None:
        answer, view = self._answer, self._view()
        write = partial(export.save_view, answer.results, view, styles=answer.styles)
        self._ask(f"{file_stem(view.title, view.plot)}.{kind}", PLOTS[view.plot].title, write)

    def _copy_figure(self) -> None:
        def done(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._context.toast("The figure is on the clipboard.")

        draw = partial(export.view_png, self._answer.results, self._view(), self._answer.styles)
        self._context.toast("Copying the figure…")
        self._context.worker.submit(self, draw, done)

    def _ask_latex(self) -> None:
        write = partial(export.save_latex, self._answer.results, by=self._rank_by())
        self._ask("ranking.tex", "the ranking", write)

    def _ask_sheet(self, name: str) -> None:
        self._ask(name, "CSV", partial(export.save_sheet, self._answer.results, name))

    def _ask_setup(self) -> None:
        self._ask(export.SETUP_FILE, "the set-up", partial(save_setup, self._with_view().setup))

    def _ask(self, name: str, what: str, write: Callable[[Path], object]) -> None:
        def chosen(path: Path) -> None:
            self._write(partial(write, path), path, path.parent)

        suggestion = f"{self._stem()}-{name}"
        self._context.files.ask_to_save(f"Export {what}", suggestion, chosen)

    def _ask_folder(self) -> None:
        results, styles, stem = self._with_view(), self._answer.styles, self._stem()

        def chosen(parent: Path) -> None:
            folder = export.free_folder(parent, stem)
            write = partial(export.writing_results, results, folder, FORMATS, styles=styles)
            figures = export.figure_files(results.setup, FORMATS)
            self._write(write, folder, folder, len([export.SETUP_FILE, *export.SHEETS, *figures]))

        self._context.files.ask_for_folder("Choose where to make the new folder", chosen)

    def _with_view(self) -> Results:
        """The results, with the figure on show among their set-up's figures."""
        results, view = self._answer.results, self._view()
        figures = results.setup.figures
        if view not in figures and len(figures) < MAX_FIGURES:
            figures = [*figures, view]
        players = [each.players for each in results.parts]
        return Results.of(results.setup.changed(figures=figures), players)

    def _stem(self) -> str:
        return file_stem(self._answer.results.setup.title, "experiment")

    def _write(self, call: Callable[[], Any], path: Path, folder: Path, files: int = 1) -> None:
        """A call that writes several files yields after each."""
        toaster, written = self._context.toaster, count()

        def tell(_file: object = None) -> None:
            so_far = f" {next(written)} of {files} files" if files > 1 else ""
            toaster.show_message(f"Exporting {path.name}…{so_far}", seconds=_NOTICE_SECONDS)

        def failed(error: Exception) -> None:
            toaster.hide()
            raise error

        def done(_result: object) -> None:
            self._context.toast(f"Exported {path.name}", "Show", partial(show_folder, folder))

        tell()
        self._context.worker.submit(self, call, done, failed, tell, vital=True)
