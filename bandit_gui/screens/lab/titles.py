"""A preset's title and description stay only while they describe the experiment."""

from bandit_core.config.presets import preset_cards
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_preset

_SIZES = ("runs", "rounds", "seed", "window")  # of which a title says nothing
_CARDS = preset_cards()  # The Lab is imported while the window is idle.


def _preset_titled(title: str) -> Setup | None:
    return next((load_preset(card.name) for card in _CARDS if card.title == title), None)


def has_presets_title(setup: Setup) -> bool:
    """Whether it is a preset under that preset's title, whatever its size and seed."""
    preset = _preset_titled(setup.title)
    return preset is not None and preset.digest(_SIZES) == setup.digest(_SIZES)


def without_stale_title(setup: Setup, titled: Setup | None = None) -> Setup:
    """`titled` is what the title was written for: by default, the preset that has it."""
    titled = titled or _preset_titled(setup.title)
    if titled is None or titled.digest(_SIZES) == setup.digest(_SIZES):
        return setup
    borrowed = any(card.description == setup.description for card in _CARDS)
    return setup.changed(title="", description="" if borrowed else setup.description)
