"""Themed charts on pyqtgraph."""

from bandit_gui.widgets.charts.bar_chart import BarChart, Bars
from bandit_gui.widgets.charts.line_chart import LineChart

__all__ = ["BarChart", "Bars", "LineChart"]
