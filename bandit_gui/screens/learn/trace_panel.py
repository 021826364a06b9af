"""The pseudocode with its current line lit, the formula, and the formula with numbers."""

from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from bandit_core.explain.description import three_choices
from bandit_core.explain.formulas import formula, worked
from bandit_core.explain.pseudocode import Listing, pseudocode, source
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_gui import theme
from bandit_gui.screens.learn.pseudocode_view import PseudocodeView
from bandit_gui.screens.learn.worked_lines import WorkedLines, lit_machines
from bandit_gui.widgets.code_view import CodeView
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.text import label

_MOST_CODE = 0.44  # of the panel's height


class TracePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.choices = label(role="muted", wrap=True)
        self.code = PseudocodeView()
        self.own_code = CodeView(size=12)  # a user's policy is its own best description
        self.formula = Formula(size=21)
        self.formula.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.lines = WorkedLines()
        self.legend = label(role="note", wrap=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.choices, self.code, self.own_code, self.formula, self.lines):
            column.addWidget(widget, {self.own_code: 2, self.lines: 1}.get(widget, 0))
        column.addWidget(self.legend)
        self.own_code.hide()
        theme.on_change(self._fit)

    def show_trace(self, trace: RoundTrace | None, phase: Phase, hiding: bool = False) -> None:
        """While `hiding`, the scores are left for the student to work out."""
        if trace is None:  # What is on show was of another round, or of another player.
            self.lines.set_lines([], [])
            self.code.show_listing(Listing(()), [])
            self.choices.clear()
            for part in (self.own_code, self.formula, self.legend):
                part.hide()
            return
        policy = trace.policy
        start, select, update = three_choices(policy, trace.spec)
        select = select if trace.chooses else "as it was played"
        self.choices.setText(f"Start: {start}. Select: {select}. Update: {update}.")
        self._show_code(trace, phase)
        self.formula.set_latex(latex := formula(trace, phase))
        self.formula.setVisible(bool(latex))
        lit = lit_machines(trace, phase)
        self.lines.set_lines([] if hiding else worked(trace, phase), lit, trace.decision.scores)
        self.legend.setText(policy.teaching.legend)
        self.legend.setVisible(bool(policy.teaching.legend) and phase is Phase.SCORE)

    def resizeEvent(self, _event: object) -> None:
        self._fit()

    def _show_code(self, trace: RoundTrace, phase: Phase) -> None:
        own, explored = trace.teaching.own_code, trace.decision.explored
        self.code.setVisible(not own)
        self.own_code.setVisible(own)
        if own:
            listing = source(trace)
            self.own_code.set_code(listing.text)
            self.own_code.set_lit(listing.lit(phase, explored))
            self.own_code.centerCursor()
        else:
            listing = pseudocode(trace)
            self.code.show_listing(listing, listing.lit(phase, explored))
            self._fit()

    def _fit(self) -> None:
        """Each part keeps its height from phase to phase, so nothing jumps."""
        self.code.fit(self.width(), self.height() * _MOST_CODE)
        self.formula.setFixedHeight(min(theme.px(64), self.height() // 8))
