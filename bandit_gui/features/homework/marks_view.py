"""A row for each student, and below it the feedback of the one selected."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from bandit_core.homework.report import Gradebook, shown
from bandit_core.numerics.formatting import NOTHING, counted, number
from bandit_gui import theme
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.painting import CENTRE, LEFT
from bandit_gui.widgets.table import Cell, Heading, ReadOnlyTable
from bandit_gui.widgets.text import ElidedLabel

_LOOKS = {
    "pass": ("check-circle", "good"),
    "fail": ("close-circle", "bad"),
    "unsure": ("help-circle", "gold"),
}
_REGRET = "Mean total regret per run, with its standard error."
_TIME = "Microseconds on the processor to choose and update, with the few that the app adds."


class MarksView(Card):
    def __init__(self) -> None:
        super().__init__()
        self.title = ElidedLabel(role="heading")
        self.table = ReadOnlyTable("Marks", stretch=-1, least=200)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.feedback = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.feedback.setAccessibleName("Feedback")
        self.feedback.setFont(theme.font(12, mono=True))
        self.body.addWidget(self.title)
        self.body.addWidget(self.table, 2)
        self.body.addWidget(self.feedback, 1)
        self.table.itemSelectionChanged.connect(self._show_feedback)

    def show_book(self, book: Gradebook, started: bool) -> None:
        self._book, self._started = book, started
        count = len(book.handed.submissions)
        headings = [Heading("Name", LEFT), Heading("Id", LEFT), Heading("Files", LEFT)]
        if started:
            headings[1:] = [
                *(Heading(title, LEFT) for title in ("Result", "Verdict")),
                *(Heading(label or "Regret", tip=_REGRET) for label in book.assignment.problems),
                Heading("µs a pull", CENTRE, _TIME),
                Heading("Remarks", LEFT),
            ]
        found = counted(count, "submission")
        self.title.setText(book.title if started else f"{found} in {book.handed.path.name}")
        self.table.show_rows(headings, count, self._row)
        self._show_feedback()

    def _row(self, index: int) -> list[Cell | str]:
        book, submission = self._book, self._book.handed.submissions[index]
        name, site_id = submission.student
        if not self._started:
            files = ", ".join(submission.files)
            return [name, site_id, Cell(files, tip=files) if files else Cell("No code", ink="bad")]
        name = book.name(submission.student)
        if (mark := book.marks.get(index)) is None:
            return [Cell(name, ink="muted"), *[""] * (len(self.table.headings) - 1)]
        result, remarks = book.judge(mark)[0], book.remarks(mark)
        return [
            Cell(name, tip=mark.file),
            Cell(result, theme.icon(*_LOOKS[result])),
            book.verdict(mark),
            *map(shown, book.regrets(mark).values()),
            NOTHING if mark.microseconds is None else number(mark.microseconds, 0),
            Cell(remarks, tip=remarks, ink="muted"),
        ]

    def _show_feedback(self) -> None:
        book, rows = self._book, self.table.selected_rows()
        if rows and rows[-1] in book.marks:
            text = book.feedback(book.marks[rows[-1]])
        else:
            lines = [f"Skipped {each.short}: {each.reason}" for each in book.handed.skipped]
            text = "\n".join(["Select a marked student to read their feedback.\n", *lines])
        if text != self.feedback.toPlainText():
            self.feedback.setPlainText(text)
