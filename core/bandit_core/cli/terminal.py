"""Tables and a progress bar for the terminal, in which users' text stays text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def plain_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Call it with what is being done and the share that is. It vanishes at the end."""
    from rich import progress as bars  # not needed where no one is watching

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    numbers = bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, *numbers, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda doing, share: bar.update(task, description=doing, completed=share)


def text_table(
    title: str, words: Sequence[str], numbers: Sequence[str], rows: Iterable[Sequence[str]]
) -> Table:
    """`words` head the columns that may wrap, and `numbers` those after them."""
    heading = Text(printable(title), "bold")
    table = Table(title=heading, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for name in words:
        table.add_column(name, overflow="fold")
    for name in numbers:
        table.add_column(name, justify="right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def printable(text: str) -> str:
    """A name from someone else's file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
