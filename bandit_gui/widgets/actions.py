"""Menu actions, made in one line."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

Keys = str | QKeySequence.StandardKey


def key_text(keys: str) -> str:
    """As this system writes them: "Ctrl+N" is ⌘N on a Mac."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def add_action(
    owner: QWidget,
    text: str,
    slot: Callable[..., object],
    *keys: Keys,
    checked: bool | None = None,
) -> QAction:
    """Add an action to a menu or a window. With `checked` it is a switch; `slot` gets its state."""
    action = QAction(text, owner)
    sequences: dict[str, QKeySequence] = {}
    for key in keys:
        found = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        # A sequence given twice would be ambiguous, and Qt would then ignore it.
        sequences |= {sequence.toString(): sequence for sequence in found}
    action.setShortcuts(list(sequences.values()))
    action.setAutoRepeat(False)
    if checked is None:
        action.triggered.connect(lambda: slot())
    else:
        action.setCheckable(True)
        action.setChecked(checked)
        action.triggered.connect(lambda: slot(action.isChecked()))
    owner.addAction(action)
    return action
