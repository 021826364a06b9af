"""Machines from a user's own table: wide, a log, or counts."""

from typing import TYPE_CHECKING

__all__ = ["read_table"]

if TYPE_CHECKING:
    from bandit_core.tables.reader import read_table
else:

    def __getattr__(name: str) -> object:
        """Every set-up imports `observed`, and few need the reader, which is slow to import."""
        if name != "read_table":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from bandit_core.tables.reader import read_table

        return read_table
