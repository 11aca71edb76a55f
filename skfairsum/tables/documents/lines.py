"""A page's lines, from where its letters stand. Lengths are in points, from the top left."""

from __future__ import annotations

import re
from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from skfairsum.text.stops import BULLETS

MARKER = re.compile(rf"[{BULLETS}*–·-]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)]")  # of a list's item
# In heights of the line, the gap that parts two cells. A drawn space stretches in justified text.
_CELL_GAP, _CELL_GAP_AFTER_SPACE = 0.7, 2.5


class Glyph(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


class Line(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Page(NamedTuple):
    height: float
    lines: list[Line]  # in the order that they are drawn


def are_level(one: Glyph | Line, other: Glyph | Line) -> bool:
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return overlap >= 0.4 * min(one.bottom - one.top, other.bottom - other.top)


def lines_of(glyphs: list[Glyph | None]) -> list[Line]:
    """The lines, cut where a gap parts two cells. None is a space that was not drawn."""
    draws_spaces = any(glyph and glyph.text == " " for glyph in glyphs)
    runs: list[tuple[list[Glyph], list[str]]] = []
    has_space = has_drawn_space = False
    for glyph in glyphs:
        if glyph is None or glyph.text.isspace():
            has_space, has_drawn_space = True, has_drawn_space or glyph is not None
            continue
        widest = _CELL_GAP_AFTER_SPACE if has_drawn_space or not draws_spaces else _CELL_GAP
        if not runs or _starts_line(*runs[-1], glyph, widest):
            runs.append(([], []))
        elif has_space:
            runs[-1][1].append(" ")
        runs[-1][0].append(glyph)
        runs[-1][1].append(glyph.text)
        has_space = has_drawn_space = False
    return [_line(*run) for run in runs]


def _starts_line(before: list[Glyph], pieces: list[str], glyph: Glyph, widest: float) -> bool:
    last = before[-1]
    if not are_level(last, glyph):
        return True
    height = max(last.bottom - last.top, glyph.bottom - glyph.top)
    is_far = glyph.left - last.right > widest * height
    return is_far and not (len(pieces) < 7 and MARKER.fullmatch("".join(pieces)))


def _line(glyphs: list[Glyph], pieces: Iterable[str]) -> Line:
    # PDFium gives a character past U+FFFF as its two halves.
    text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    _, lefts, tops, rights, bottoms = zip(*glyphs, strict=True)
    return Line(text, min(lefts), median(tops), max(rights), median(bottoms))
