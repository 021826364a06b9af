"""One page of the manual, drawn from its Markdown file."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser

import bandit_resources
from bandit_gui import theme

_RESOURCES = Path(bandit_resources.__file__).parent
# A wheel has docs/ among the resources, and a checkout has it at the top.
FOLDER = _RESOURCES / "docs" if (_RESOURCES / "docs").is_dir() else _RESOURCES.parents[1] / "docs"
Resource = QTextDocument.ResourceType

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_PICTURE_WIDTH = 660
_STYLE = """
a {{ color: {c.focus} }}
h2, h3 {{ margin-top: 22px }}
p, li {{ line-height: {line}px }}
table {{ border-collapse: collapse; margin: 6px 0 }}
th, td {{ border: 1px solid {c.border}; padding: 5px 8px }}
th {{ background-color: {c.raised}; text-align: left }}
.right {{ text-align: right }}
.center {{ text-align: center }}
pre {{ background-color: {c.raised}; white-space: pre-wrap; font-size: {small}px }}
img {{ max-width: 100% }}
code {{ font-family: "{mono}" }}
"""


class ManualPage(QTextBrowser):
    """Qt's own Markdown has no anchors and takes no style sheet, so it is given HTML."""

    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setAccessibleName("Page")
        self.document().setDocumentMargin(18)
        theme.on_change(self._restyle)
        self._restyle()

    def doSetSource(self, name: QUrl | str, /, type: Resource = Resource.UnknownResource) -> None:
        super().doSetSource(name, Resource.HtmlResource)

    def loadResource(self, type: int, name: QUrl | str, /) -> object:
        path = FOLDER / (QUrl(name).toLocalFile() or QUrl(name).path())
        if path.suffix == ".md":
            return _html(path.read_text("utf-8"))
        ratio = self.devicePixelRatioF()
        width = round(_PICTURE_WIDTH * ratio)
        picture = QImage(path).scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _restyle(self) -> None:
        self.setFont(theme.font(14))
        mono = theme.font(mono=True).family()
        style = _STYLE.format(c=theme.colours(), mono=mono, line=theme.px(20), small=theme.px(12))
        self.document().setDefaultStyleSheet(style)
        if not self.source().isEmpty():
            self.reload()


def _html(markdown: str) -> str:
    """Each heading gets the anchor that links give it: its words, joined by hyphens."""
    tokens = _MARKDOWN.parse(markdown)
    for opening, words in pairwise(tokens):
        if opening.type == "heading_open":
            opening.attrSet("id", re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
        # As a class, because a cell with a style of its own loses its borders.
        elif style := opening.attrs.pop("style", None):
            opening.attrSet("class", str(style).removeprefix("text-align:"))
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return html.replace("\n</code>", "</code>")  # which Qt would show as an empty line
