"""A text in other words, and the way back to places in the original."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Rewriting:
    """`text` is made of pieces. Each starts at `starts[i]`, and stands for `sources[i]`."""

    original: str
    text: str
    starts: Sequence[int]
    sources: Sequence[Span]

    def original_span(self, start: int, end: int) -> Span:
        """What `text[start:end]` was, with the words that were deleted at its edges."""
        first = self._source(start - 1)[1] if start else 0
        last = self._source(end)[0] if end < len(self.text) else len(self.original)
        piece = self.original[first:last].lstrip()
        first = last - len(piece)
        return first, first + len(piece.rstrip())

    def _source(self, position: int) -> Span:
        """Where one character came from."""
        piece = bisect_right(self.starts, position) - 1
        first, last = self.sources[piece]
        at = min(first + position - self.starts[piece], last - 1)
        return at, at + 1
