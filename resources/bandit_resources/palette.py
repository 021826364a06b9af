"""Every colour in the program. No Qt here, so exported figures can use them too."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colours:
    """One theme. Text roles keep a contrast of 4.5:1 on `card`, and players 3:1."""

    window: str
    card: str
    raised: str
    hover: str
    field: str
    border: str
    grid: str
    text: str
    muted: str
    disabled: str
    primary: str
    on_primary: str
    selection: str
    focus: str
    accent: str
    on_accent: str
    drift: str
    good: str
    bad: str
    gold: str
    explore: str  # always hatched or named too
    exploit: str
    cabinet: str
    cabinet_shade: str
    cabinet_edge: str
    players: tuple[str, ...]
    code_style: str

    # A cabinet is an object with its own lights, so these are the same in any room.
    display: str = "#100d2b"
    display_text: str = "#f4f2ff"
    display_muted: str = "#a9a5d6"
    display_good: str = "#5ce6b0"
    display_bad: str = "#ff9aa8"
    lamp: str = "#ffc94d"
    lamp_shade: str = "#c98516"
    gilt: str = "#e0a01e"
    gilt_shade: str = "#8f5a0a"
    gilt_edge: str = "#ffdf8a"
    reel: str = "#fffaf0"
    steel: str = "#b4b9d8"
    knob: str = "#f23a5e"
    symbols: tuple[str, ...] = ("#e5254f", "#e8960c", "#1b8fe0", "#17a06a", "#8b46e0")


# Players start from Okabe and Ito's hues, moved to suit the ground and to stay apart in simulated
# protanopia, deuteranopia and tritanopia. A test holds them to both.
DARK = Colours(
    window="#0f1020",
    card="#191b31",
    raised="#272a48",
    hover="#34385e",
    field="#111226",
    border="#33375a",
    grid="#262945",
    text="#eceefb",
    muted="#a0a5c8",
    disabled="#62668a",
    primary="#6c52f0",
    on_primary="#ffffff",
    selection="#372f78",
    focus="#8fd8ff",
    accent="#ffc94d",
    on_accent="#261a00",
    drift="#ff6aa2",
    good="#4fdca6",
    bad="#ff8291",
    gold="#ffc94d",
    explore="#56d8f5",
    exploit="#ff8a47",
    cabinet="#6650dd",
    cabinet_shade="#33268c",
    cabinet_edge="#9a8aff",
    players=(
        "#ffb330",
        "#51aee7",
        "#27e49b",
        "#cb81a1",
        "#fefd8b",
        "#f06938",
        "#737bee",
        "#c4d8f2",
    ),
    code_style="github-dark",
)

LIGHT = Colours(
    window="#eeeff7",
    card="#ffffff",
    raised="#f3f3fa",
    hover="#e3e3f4",
    field="#ffffff",
    border="#c9cbe0",
    grid="#e7e8f2",
    text="#191a33",
    muted="#565a7c",
    disabled="#9b9eb8",
    primary="#5a3fe0",
    on_primary="#ffffff",
    selection="#e0daff",
    focus="#0a6fd1",
    accent="#ffc233",
    on_accent="#261a00",
    drift="#cc1f6a",
    good="#087a52",
    bad="#c4213b",
    gold="#946200",
    explore="#00709c",
    exploit="#b84300",
    cabinet="#765ff0",
    cabinet_shade="#4a35b8",
    cabinet_edge="#3a2899",
    players=(
        "#d57d00",
        "#1470ba",
        "#09a681",
        "#a53b84",
        "#646c32",
        "#db0001",
        "#3d2bb5",
        "#333443",
    ),
    code_style="default",
)

THEMES = {"dark": DARK, "light": LIGHT}

# Lengths on and off, in line widths.
DASHES: tuple[tuple[float, ...], ...] = ((), (5, 2), (1.2, 1.6), (6, 1.8, 1.2, 1.8), (10, 2.5))
# Named as matplotlib names them. Neighbours, and the two ends, share a colour, so must differ most.
MARKERS = ("o", "s", "^", "D", "v", "P", "*", "h", "X")


@dataclass(frozen=True)
class PlayerStyle:
    """How a player is told apart: by colour, and without colour by marker and dashes."""

    colour: str
    dash: tuple[float, ...]
    marker: str


def style_of(player: int, colours: Colours) -> PlayerStyle:
    """Eight colours, nine markers and a new dash for each lap: 360 players before a repeat."""
    lap, place = divmod(player, len(colours.players))
    return PlayerStyle(
        colours.players[place], DASHES[lap % len(DASHES)], MARKERS[player % len(MARKERS)]
    )
