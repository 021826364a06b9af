import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument

from bandit_core.explain.glossary import TERMS
from bandit_gui.app.manual import Manual
from bandit_gui.app.manual_page import FOLDER


@pytest.fixture
def manual(window, press, qtbot):
    press("Shift+F1")
    manual = window.findChild(Manual)
    qtbot.waitUntil(manual.isActiveWindow)
    return manual


def heading(manual):
    return manual.page.toPlainText().partition("\n")[0]


def follow(manual, qtbot, words):
    page = manual.page
    assert page.find(words)
    cursor = page.textCursor()
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect().center())


def test_links_lead_between_pages_and_to_headings_and_back(manual, qtbot):
    assert heading(manual) == "Play"
    picture = manual.page.document().resource(
        QTextDocument.ResourceType.ImageResource, QUrl("images/play.png")
    )
    assert picture.width() > 500
    follow(manual, qtbot, "glossary")
    assert heading(manual) == manual.contents.currentItem().text() == "Glossary"
    qtbot.mouseClick(manual.back, Qt.MouseButton.LeftButton)
    follow(manual, qtbot, "hides the answer")
    top = manual.page.cursorForPosition(manual.page.rect().topLeft()).block()
    assert "Hiding the answer" in (top.text(), top.next().text())


def test_every_page_is_listed_after_the_four_guides(manual):
    listed = [manual.contents.item(row).text() for row in range(manual.contents.count())]
    titles = [page.read_text("utf-8").partition("\n")[0][2:] for page in FOLDER.glob("*.md")]
    assert listed[:4] == ["Play", "Learn", "Do an assignment", "Teach a class"]
    assert sorted(listed) == sorted(titles)


def test_the_glossary_says_what_the_window_says(window, press):
    press("Ctrl+G")
    assert TERMS["Regret"] in window.findChild(Manual).page.toPlainText()
    assert TERMS["Regret"] in window.current.players.summary.text()


def test_search_goes_to_the_page_that_has_the_words(manual, press, qtbot):
    press("Ctrl+F")
    qtbot.keyClicks(manual.search, "import-linter")
    press("Return")
    assert manual.page.textCursor().selectedText() == "import-linter"
    assert manual.contents.isRowHidden(0) and manual.isVisible()
    qtbot.keyClicks(manual.search, "zz")
    assert manual.nothing.isVisible()


def test_no_link_or_picture_needs_more_than_the_manual():
    for page in FOLDER.glob("*.md"):
        for target in re.findall(r"\]\(([\w./:-]+)[#)]", page.read_text("utf-8")):
            assert re.fullmatch(r"[\w-]+\.md|images/[\w-]+\.png", target), page.name


def test_a_right_aligned_cell_has_its_borders(manual):
    manual.open_page("performance")
    tables = manual.page.document().rootFrame().childFrames()
    cells = [table.cellAt(1, column) for table in tables for column in range(table.columns())]
    sides = {cell.firstCursorPosition().blockFormat().alignment() for cell in cells}
    assert any(side & Qt.AlignmentFlag.AlignRight for side in sides)
    assert {cell.format().toTableCellFormat().leftBorder() for cell in cells} == {1}
