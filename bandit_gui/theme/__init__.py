"""The program's look: colours, sizes, fonts and icons, all of which can change while it runs."""

from bandit_gui.theme.current import (
    MAX_SCALE,
    MIN_SCALE,
    apply,
    colour,
    colours,
    exact_font,
    export_look,
    exporting,
    faded,
    font,
    motion,
    name,
    player_colour,
    player_style,
    px,
    scale,
    set_role,
    window_look,
)
from bandit_gui.theme.icons import app_icon, icon, player_icon
from bandit_gui.theme.markers import draw_marker, marker_shape
from bandit_gui.theme.restyling import on_change

__all__ = [
    "MAX_SCALE",
    "MIN_SCALE",
    "app_icon",
    "apply",
    "colour",
    "colours",
    "draw_marker",
    "exact_font",
    "export_look",
    "exporting",
    "faded",
    "font",
    "icon",
    "marker_shape",
    "motion",
    "name",
    "on_change",
    "player_colour",
    "player_icon",
    "player_style",
    "px",
    "scale",
    "set_role",
    "window_look",
]
