from PySide6.QtGui import QGuiApplication

from bandit_gui.widgets.painting import LEFT
from bandit_gui.widgets.table import Heading, ReadOnlyTable

HEADINGS = Heading("Name", LEFT), Heading("Luck")


def test_a_row_is_asked_for_only_when_it_comes_into_sight(show):
    table, asked = show(ReadOnlyTable("Luck", stretch=0)), []
    table.show_rows(HEADINGS, 10_000, lambda row: asked.append(row) or ["A", str(row)])
    assert len(asked) < 50
    table.scrollToBottom()
    assert table.item(9_999, 1).text() == "9999"
    table.scrollToTop()
    table.show_rows(HEADINGS, 10_000, lambda row: ["A", "new"])
    table.scrollToBottom()
    assert table.item(9_999, 1).text() == "new"


def test_copying_gives_a_spreadsheet_the_table_or_the_selected_rows(show, press):
    rows = [["=1+1", "−2.5"], ["a\tb", "+3"], ["<b>Al", "0"]]
    table = show(ReadOnlyTable("Luck"))
    table.show_rows(HEADINGS, 3, rows.__getitem__)
    table.setFocus()
    press("Ctrl+C")
    start = 'Name\tLuck\n\'=1+1\t-2.5\n"a\tb"\t+3\n'
    assert QGuiApplication.clipboard().text() == start + "<b>Al\t0\n"
    table.selectRow(0)
    press("Shift+Down", "Ctrl+C")
    assert QGuiApplication.clipboard().text() == start


def test_a_scrolled_table_can_shrink(show, qtbot):
    table = show(ReadOnlyTable("Luck"))
    table.show_rows(HEADINGS, 500, lambda row: ["A", str(row)])
    qtbot.wait(1)
    table.scrollToBottom()
    table.selectRow(499)
    table.show_rows(HEADINGS[:1], 2, [["B"], ["C"]].__getitem__)
    assert [table.item(row, 0).text() for row in (0, 1)] == ["B", "C"]
