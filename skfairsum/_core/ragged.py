"""Per-text operations on flat arrays that hold one value for each sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skfairsum._core.runtime import cached_property


@dataclass(frozen=True, eq=False)
class Ragged:
    """How many consecutive items belong to each text. A text may have none."""

    counts: np.ndarray

    @classmethod
    def starting_at(cls, is_first: np.ndarray) -> Ragged:
        """Runs of items, each from a marked one up to the next."""
        return cls(np.diff(np.flatnonzero(is_first), append=len(is_first)))

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def offsets(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.counts)]).astype(np.intp)

    @cached_property
    def owner(self) -> np.ndarray:
        """For each item, the number of its text."""
        return np.repeat(np.arange(len(self)), self.counts)

    @property
    def position(self) -> np.ndarray:
        """For each item, its place within its text."""
        return np.arange(self.offsets[-1]) - self.offsets[self.owner]

    def sum(self, values: np.ndarray) -> np.ndarray:
        return self._reduce(np.add, values)

    def max(self, values: np.ndarray) -> np.ndarray:
        return self._reduce(np.maximum, values)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return (self.sum(values).T / np.maximum(self.counts, 1)).T

    def running_total(self, counts: np.ndarray) -> np.ndarray:
        """Within each text. Whole numbers only, or the texts before would change the rounding."""
        totals = np.concatenate([[0], np.cumsum(counts)])
        return totals[1:] - totals[self.offsets[self.owner]]

    def softmax(self, values: np.ndarray) -> np.ndarray:
        powers = np.exp(values.astype(float) - self.max(values)[self.owner])
        return powers / self.sum(powers)[self.owner]

    def filter(self, keep: np.ndarray) -> Ragged:
        """The layout once only the items in `keep` are left."""
        return Ragged(np.bincount(self.owner[keep], minlength=len(self)))

    def take(self, texts: np.ndarray) -> tuple[Ragged, np.ndarray]:
        """The layout of some texts, and where their items are."""
        taken = Ragged(self.counts[texts])
        shifts = np.repeat(self.offsets[texts] - taken.offsets[:-1], taken.counts)
        return taken, shifts + np.arange(len(shifts))

    def _reduce(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        dtype = np.intp if values.dtype == bool else values.dtype
        result = np.zeros((len(self), *values.shape[1:]), dtype)
        filled = self.counts > 0
        if filled.any():
            result[filled] = operation.reduceat(values, self.offsets[:-1][filled], dtype=dtype)
        return result


def runs(sizes: np.ndarray, budget: int) -> Iterator[slice]:
    """Consecutive items whose sizes add up to at most `budget`; a larger one goes alone."""
    ends = np.cumsum(sizes)
    start = 0
    while start < len(sizes):
        limit = ends[start] - sizes[start] + budget
        stop = max(int(np.searchsorted(ends, limit, side="right")), start + 1)
        yield slice(start, stop)
        start = stop
