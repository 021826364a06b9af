"""`bandit-arcade presets`: a line for each preset, its name first."""

from argparse import ArgumentParser, Namespace

from bandit_core.config.presets import preset_cards


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Run one with `bandit-arcade run NAME`, or open it with `bandit-arcade NAME`."


def main(args: Namespace) -> int:
    cards = preset_cards()
    width = max(len(card.name) for card in cards)
    for card in cards:
        print(f"{card.name:{width}}  {card.title}")
    return 0
