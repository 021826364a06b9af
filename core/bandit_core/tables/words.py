"""What the usual names of columns and rows mean."""

import re
import string
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from bandit_core.tables.cells import Cell, Row, text_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a person or an experiment picks. These outrank the other names for a machine.
CHOICE = _words("machine slot arm action bandit variant variation choice chosen option deck")
MACHINE = CHOICE | _words(
    "version item ad advert banner headline group treatment condition creative campaign page "
    "design product offer button"
)
PERSON = _words("subject subj sub participant pid ppt player worker")
TRIALS = _words(
    "trials impressions impr views pageviews visitors visits sessions users pulls plays attempts "
    "sent sends delivered recipients shown samples exposures patients n total count freq frequency"
)
FREQUENCY = _words("n count freq frequency")
SUCCESSES = _words(
    "successes success clicks clicked conversions converted wins won purchases orders sales "
    "signups opens opened yes true passed hits correct"
)
FAILURES = _words("false failures failure failed fail losses lost misses errors incorrect")
NEGATION = _words("not no non didn without")
RATIO = _words("rate ratio ctr percent pct per cost value avg average mean share %")
COMPARISON = _words("lift uplift change difference diff delta vs")
REWARD = _words(
    "reward rewards payout payoff click clicked clicks converted conversion conversions success "
    "outcome result win won revenue profit gain loss value score points"
)
MEASURE = TRIALS | SUCCESSES | FAILURES | REWARD
INDEX = _words(
    "index idx id row round step trial episode iteration period date day weekday week month year "
    "hour time timestamp datetime datum user visitor customer session participant unnamed0"
)
# These also name machines (A to Z, T against C), so they count only above 1, 2, 3, ...
SHORT_INDEX = _words("t n i no nr #")
_SERIAL = _words("id uid uuid no nr num number code")
LABEL = _words("label class target category species diagnosis y")
REMARK = _words("note notes comment comments remark remarks description")

_TOTAL = re.compile(
    r"\s*(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:summe|ergebnis)?|totaal|totale|合计|合計)"
    r"\s*(?:[:.(].*)?",
    re.IGNORECASE,
)
# The further words also name machines, so there the arithmetic or the position must agree.
_SUMMARY = re.compile(
    rf"{_TOTAL.pattern}|\s*(?:all|overall|average|avg|mean)[\s:.]*", re.IGNORECASE
)
_NO_LETTERS = str.maketrans("", "", string.digits + string.punctuation + " ")


def fold(cell: Cell) -> str:
    """A column's name without what typists vary: `Item ID ` is `item_id`."""
    return re.sub(r"[\s_:-]", "", unicodedata.normalize("NFKC", text_of(cell)).casefold())


def means(name: str, words: frozenset[str]) -> bool:
    """Whether the name is one of the words, give or take `id`, `name` or a unit in brackets."""
    return not words.isdisjoint(_stems(name))


@lru_cache(maxsize=4096)
def _stems(name: str) -> tuple[str, str]:
    trimmings = r"^(?:number|num|n|total)(?:of)?|(?:id|name|no|number|count|\(.*\))$"
    return fold(name), re.sub(trimmings, "", fold(name))


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str]:
    """The words of `# of Impressions`, `link_clicks` or `uniqueVisitors`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return frozenset(re.findall(r"[^\W\d_]+|%", spaced.casefold()))


def names_a_row(name: str) -> bool:
    """Such as `PassengerId` or `Sample number`, but not `Number of visits`."""
    serial = any(fold(name).rstrip(".").endswith(word) for word in words_in(name) & _SERIAL)
    return serial or fold(name) in PERSON | {"user", "customer", "index", "row"}


def is_total(cell: Cell) -> bool:
    return isinstance(cell, str) and _TOTAL.fullmatch(cell) is not None


def is_summary(cell: Cell) -> bool:
    return isinstance(cell, str) and _SUMMARY.fullmatch(cell) is not None


def summary_places(cells: Row, *, totals_only: bool) -> list[int]:
    """Where in a column a cell says "Total" or the like. Cells without a letter are passed over."""
    texts = set(cells)
    if set(map(type, texts)) == {str} and not "".join(map(str, texts)).translate(_NO_LETTERS):
        return []
    found = set(filter(is_total if totals_only else is_summary, texts))
    return [place for place, cell in enumerate(cells) if cell in found] if found else []


def quote(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def listed(names: list[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + rest


def no_such(thing: str, name: str, choices: list[str]) -> str:
    folded = {fold(choice): choice for choice in choices}
    nearest = get_close_matches(fold(name), folded, n=1)
    hint = f" Did you mean {quote(folded[nearest[0]])}?" if nearest else ""
    return f"there is no {thing} {quote(name)}.{hint} The {thing}s are {listed(choices)}."
