"""Apply edits to a text, and map positions between the original and the result."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

Span = tuple[int, int]


class Edit(NamedTuple):
    start: int
    end: int
    new: str
    leads: bool = False  # what is deleted belongs to the text after it, not before it


class _Pass(NamedTuple):
    edits: list[Edit]
    ends: list[int]  # where each edit ends, once all are made

    def to_old(self, position: int, is_before: Callable[[Edit], bool]) -> int:
        """Where a position was. `is_before` says which deletions right there come before it."""
        edits, ends = self.edits, self.ends
        at, size = bisect_left(ends, position), len(ends)
        while at < size and ends[at] == position and (edits[at].new or is_before(edits[at])):
            at += 1
        if at:
            position += edits[at - 1].end - ends[at - 1]
        return position if at == size or position < edits[at].end else edits[at].end

    def to_new(self, position: int, is_end: bool) -> int:
        """Where a position is once the edits are made."""
        at = bisect_left(self.edits, position, key=attrgetter("start")) - 1
        if at < 0:
            return position
        edit, end = self.edits[at], self.ends[at]
        if position >= edit.end:
            return end + position - edit.end
        return end if is_end else end - len(edit.new)


@dataclass(eq=False)  # not frozen, which takes three times as long to make
class Rewriting:
    original: str
    text: str
    passes: tuple[_Pass, ...] = ()  # the latest first

    def edited(self, edits: Iterable[Edit]) -> Rewriting:
        """With further edits of `text`, which are in order and do not overlap."""
        if not (edits := list(edits)):
            return self
        text, pieces, ends, position, length = self.text, list[str](), [], 0, 0
        for edit in edits:
            pieces += (kept := text[position : edit.start], edit.new)
            ends.append(length := length + len(kept) + len(edit.new))
            position = edit.end
        text = "".join(pieces) + text[position:]
        return Rewriting(self.original, text, (_Pass(edits, ends), *self.passes))

    def placed_edits(self) -> list[tuple[Edit, int]]:
        """The latest edits, each with where it ends in `text`."""
        return list(zip(*self.passes[0], strict=True)) if self.passes else []

    def original_span(self, start: int, end: int) -> Span:
        """What `text[start:end]` was, with what was deleted at its edges. No two overlap."""
        for step in self.passes:
            start, end = step.to_old(start, _trails), step.to_old(end, _trails)
        return trimmed(self.original, start, end)

    def new_span(self, start: int, end: int) -> Span:
        """Where `original[start:end]` is now, with all of each edit that it touches."""
        for step in reversed(self.passes):
            start, end = step.to_new(start, is_end=False), step.to_new(end, is_end=True)
        return start, max(start, end)

    def bare_span(self, start: int, end: int) -> Span:
        """What `text[start:end]` was, without what was deleted at its edges."""
        for step in self.passes:
            start, end = step.to_old(start, lambda _: True), step.to_old(end, lambda _: False)
        return start, max(start, end)


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its edges."""
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return start, start + len(piece.rstrip())


def _trails(deletion: Edit) -> bool:
    return not deletion.leads
