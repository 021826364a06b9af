"""The two lists of a class's results."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from bandit_core.duel.marking import Marks
from bandit_core.duel.verification import Score
from bandit_core.numerics.formatting import number, percent, signed
from bandit_gui import theme
from bandit_gui.widgets.painting import RIGHT
from bandit_gui.widgets.text import tooltip

_HEADINGS = ("Rank", "Name", "Regret", "Winnings", "Luck", "Best machine")
_NAME = 1
_MOST_SKIPPED = 500
_MEDALS = {1: "gold", 2: "muted", 3: "lamp_shade"}
_FILE = Qt.ItemDataRole.UserRole


class Leaderboard(QTreeWidget):
    """People, with the algorithms standing where their regret puts them."""

    opened = Signal(object)  # a HandIn

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Leaderboard")
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderLabels(_HEADINGS)
        self.header().setStretchLastSection(False)
        self.header().setResizeContentsPrecision(30)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        _align(self.headerItem())
        self.itemActivated.connect(self._open)

    def show_marks(self, marks: Marks) -> None:
        entries = []
        for seat, rival in enumerate(marks.algorithms, 1):
            entries.append((rival.regret, item := _item("", rival.label, rival)))
            item.setIcon(0, theme.player_icon(seat))
        for game in marks.ranked:
            assert game.person is not None
            entries.append(
                (game.person.regret, item := _item(str(game.rank), game.name, game.person))
            )
            item.setData(0, _FILE, game.file)
            item.setToolTip(_NAME, tooltip(f"{game.path}\nDouble-click for the debrief."))
            if game.rank in _MEDALS:
                item.setIcon(0, theme.icon("trophy", _MEDALS[game.rank]))
        self.clear()
        self.addTopLevelItems([item for _, item in sorted(entries, key=lambda entry: entry[0])])

    def _open(self, item: QTreeWidgetItem) -> None:
        if file := item.data(0, _FILE):
            self.opened.emit(file)


class FlagList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Files that are not counted")
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(300), theme.px(100))

    def show_marks(self, marks: Marks) -> None:
        self.clear()
        for game in marks.flagged:
            short = game.file.short
            who = short if game.name == game.file.stem else f"{short} ({game.name})"
            icon = theme.icon("flag", "gold" if game.verified else "bad")
            item = QListWidgetItem(icon, f"{who}: {game.remarks}")
            item.setToolTip(tooltip(str(game.path)))
            self.addItem(item)
        for each in marks.skipped[:_MOST_SKIPPED]:
            icon = theme.icon("file-question-outline", "muted")
            item = QListWidgetItem(icon, f"{each.short}: Skipped. {each.reason}")
            item.setToolTip(tooltip(str(each.path)))
            self.addItem(item)
        if (more := len(marks.skipped) - _MOST_SKIPPED) > 0:
            self.addItem(f"{more:,} more were skipped. The CSV lists them all.")


def _item(rank: str, name: str, score: Score) -> QTreeWidgetItem:
    amounts = number(score.regret, 1), number(score.reward, 1), signed(score.luck, 1)
    item = QTreeWidgetItem([rank, name, *amounts, percent(score.best_share)])
    _align(item)
    return item


def _align(item: QTreeWidgetItem) -> None:
    for column in range(_NAME + 1, len(_HEADINGS)):
        item.setTextAlignment(column, RIGHT)
