"""What stands in for a picture that would give an answer away."""

from bandit_gui import theme
from bandit_gui.screens.learn.growth import growth
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.painting import CENTRE
from bandit_gui.widgets.text import label


class Cover(Card):
    def __init__(self) -> None:
        super().__init__()
        self.mark, self.words = label("?", "muted"), label(role="muted", wrap=True)
        self.body.addStretch()
        for text in (self.mark, self.words):
            text.setAlignment(CENTRE)
            self.body.addWidget(text)
        self.body.addStretch()

    def resizeEvent(self, _event: object) -> None:
        self.mark.setFont(theme.exact_font(max(self.height() // 5, 12), bold=True))
        self.words.setFont(theme.font(16 * growth(self)))
