import pytest
from PySide6.QtWidgets import QToolButton, QWidget

from bandit_gui import theme
from bandit_gui.widgets.file_dialogs import ask_folder


@pytest.mark.parametrize("name", ["backButton", "forwardButton", "toParentButton"])
def test_the_arrows_have_the_colour_of_the_themes_text(qtbot, tmp_path, name):
    qtbot.addWidget(parent := QWidget())
    ask_folder(parent, "Folder", tmp_path, print)
    arrow = parent.findChild(QToolButton, name).icon().pixmap(48).toImage()
    assert arrow.pixelColor(arrow.rect().center()) == theme.colour("text")
