"""The rewards that a table recorded for each machine."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Observed:
    names: tuple[str, ...]
    values: tuple[NDArray[np.float64], ...]  # per machine: its distinct rewards, ascending
    counts: tuple[NDArray[np.float64], ...]  # per machine: how often each was seen
    rows: NDArray[np.float64] | None = None  # rounds x machines, only for replay

    @cached_property
    def digest(self) -> str:
        """Equal for equal contents."""
        digest = hashlib.sha256(repr((self.names, [len(row) for row in self.values])).encode())
        for array in (*self.values, *self.counts, *([] if self.rows is None else [self.rows])):
            digest.update(np.ascontiguousarray(array, dtype=np.float64).data)
        return digest.hexdigest()

    @cached_property
    def means(self) -> NDArray[np.float64]:
        pairs = zip(self.values, self.counts, strict=True)
        return np.array([(values * counts).sum() / counts.sum() for values, counts in pairs])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observed) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)
