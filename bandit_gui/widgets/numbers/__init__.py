"""Number entry that reads either decimal mark in any locale and never rounds what was typed."""

from bandit_gui.widgets.numbers.bounds import Bounds, parse_list
from bandit_gui.widgets.numbers.box import NumberBox, NumberListBox
from bandit_gui.widgets.numbers.slider import NumberSlider

__all__ = ["Bounds", "NumberBox", "NumberListBox", "NumberSlider", "parse_list"]
