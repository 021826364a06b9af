"""Learn's sentences count the machines. Where a machine has a name, this puts it in."""

import re

from bandit_core.game.game import Game

_NUMBERED = re.compile(r"\b[Mm]achine (\d+)\b")
_LONGEST = 24  # A longer name would crowd the sentence.


def with_names(sentence: str, game: Game) -> str:
    """A name that starts with a figure, such as a price, would read as one of the numbers."""
    names = dict(enumerate(game.setup.machines.labels, 1))

    def named(found: re.Match[str]) -> str:
        name = names.get(int(found[1]), "")
        usable = name[:1].isalpha() and len(name) <= _LONGEST and not _NUMBERED.fullmatch(name)
        return name if usable and list(names.values()).count(name) == 1 else found[0]

    return _NUMBERED.sub(named, sentence)
