"""A page's lines, from where its letters stand. Lengths are in points, from the top left."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from statistics import median
from typing import NamedTuple

from skfairsum.text.stops import BULLETS

MARKER = re.compile(rf"[{BULLETS}*–·-]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})[.)]")  # of a list's item


class Glyph(NamedTuple):
    text: str  # empty where it is struck out, and only takes room
    left: float
    top: float
    right: float
    bottom: float


_Word = list[Glyph]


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
    rows: list[list[_Word]] = []
    follows_space = False
    for glyph in glyphs:
        if glyph is None or glyph.text.isspace():
            follows_space = True
            continue
        if not rows or not are_level(last := rows[-1][-1][-1], glyph):
            rows.append([[]])
        elif follows_space or glyph.left - last.right > last.bottom - last.top:
            rows[-1].append([])
        rows[-1][-1].append(glyph)
        follows_space = False
    lines = (_line(cell) for row in rows for cell in _cells(row))
    return [line for line in lines if line.text]


def _cells(words: list[_Word]) -> Iterator[list[_Word]]:
    """Justified text has wide gaps too, but they are all alike."""
    height = max(word[0].bottom - word[0].top for word in words)
    spans = [(min(g.left for g in word), max(g.right for g in word)) for word in words]
    gaps = [max(after[0] - before[1], before[0] - after[1]) for before, after in pairwise(spans)]
    start = int(bool(MARKER.fullmatch("".join(glyph.text for glyph in words[0]))))
    least, most = min(gaps[start:], default=0), max(gaps[start:], default=0)
    is_justified = len(gaps) > 1 and most < 1.1 * least
    widest = max(0.7 * height, 2.5 * min(least, height))
    cuts = [at for at, gap in enumerate(gaps, 1) if gap > widest and at > start]
    for first, stop in pairwise([0, *([] if is_justified else cuts), len(words)]):
        yield words[first:stop]


def _is_right_to_left(text: str) -> bool:
    return unicodedata.bidirectional(text[:1] or " ") in ("R", "AL")


def _line(words: list[_Word]) -> Line:
    # Words that run from right to left may be drawn from the left.
    runs = (
        sorted(run, key=lambda word: -word[0].left) if is_reversed else run
        for is_reversed, run in groupby(words, lambda word: _is_right_to_left(word[0].text))
    )
    words = [word for run in runs for word in run]
    text = " ".join(filter(None, ("".join(glyph.text for glyph in word) for word in words)))
    # PDFium gives a character past U+FFFF as its two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    _, lefts, tops, rights, bottoms = zip(*chain.from_iterable(words), strict=True)
    return Line(text, min(lefts), median(tops), max(rights), median(bottoms))
